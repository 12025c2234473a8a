//! A profile's trees as the report has them.

use super::findings::root_row;
use super::report::{CostByRate, Profile, ProfileNode};
use crate::derive::Run;
use crate::derive::profile::{self, Branch, BranchLimits, FrameId, FrameKind, ProfileMeasure, Tree};
use crate::derive::totals::Totals;
use crate::names::name_of;
use crate::secrets::Masker;
use crate::snapshot::Bound;

const LIMITS: BranchLimits = BranchLimits { depth: usize::MAX, children: 500, smallest: 0.0 };
/// A node lists only its first rows.
const MOST_INDEXES: usize = 1000;

pub(super) fn profile(run: Run, profile: &profile::Profile) -> Profile {
    let usd = profile.totals.cost_by_rate;
    let cost_by_rate =
        CostByRate { input: usd.fresh, cache_read: usd.cache_read, cache_write: usd.cache_write, output: usd.output };
    let [time, cost, tokens] = ProfileMeasure::ALL.map(|measure| tree_of_run(run, profile, measure));
    Profile { time, cost_by_rate: cost.is_some().then_some(cost_by_rate), cost, tokens }
}

/// `None` if the run's total is unknown.
pub fn tree_of_run(run: Run, profile: &profile::Profile, measure: ProfileMeasure) -> Option<ProfileNode> {
    let frames = &profile.tree.frames;
    let mut indexes = vec![Vec::new(); frames.ids().len()];
    for charge in profile.charges.iter().filter(|charge| charge.measure == measure) {
        let Some(index) = charge.node.and_then(|node| root_row(run, node)) else { continue };
        for frame in frames.outwards(charge.frame) {
            let listed: &mut Vec<u32> = &mut indexes[frame.index()];
            if listed.len() < MOST_INDEXES && listed.last() < Some(&index) {
                listed.push(index);
            }
        }
    }
    root(&profile.tree, &profile.totals, measure, &mut indexes)
}

/// The tree of many sessions, which has no rows.
pub fn tree_of_set(tree: &Tree, totals: &Totals, measure: ProfileMeasure) -> Option<ProfileNode> {
    root(tree, totals, measure, &mut [])
}

impl ProfileNode {
    #[doc(hidden)]
    pub fn mask(&mut self, masker: &mut Masker) {
        if self.kind == FrameKind::Target {
            masker.mask_string(&mut self.name);
        }
        for child in &mut self.children {
            child.mask(masker);
        }
    }
}

fn root(tree: &Tree, totals: &Totals, measure: ProfileMeasure, indexes: &mut [Vec<u32>]) -> Option<ProfileNode> {
    let bound = match measure {
        ProfileMeasure::Time => totals.time()?.bound,
        ProfileMeasure::Cost => totals.cost()?.bound,
        ProfileMeasure::Tokens => totals.tokens()?.bound,
    };
    let root = node(tree.branch(FrameId::ROOT, measure, LIMITS), measure, indexes);
    Some(ProfileNode { at_least: bound == Bound::AtLeast, ..root })
}

/// `indexes` are by frame.
fn node(branch: Branch, measure: ProfileMeasure, indexes: &mut [Vec<u32>]) -> ProfileNode {
    let Branch { frame, kind, name, amount, count, children, .. } = branch;
    let own_indexes = frame.and_then(|frame| indexes.get_mut(frame.index())).map(std::mem::take);
    ProfileNode {
        kind,
        name: if kind == FrameKind::Target { name.into() } else { name_of(kind).into() },
        value: if measure == ProfileMeasure::Time { amount.length().milliseconds() } else { amount.value },
        estimated: amount.is_estimate || amount.bound == Bound::About,
        at_most: amount.bound == Bound::AtMost,
        at_least: amount.bound == Bound::AtLeast,
        count,
        indexes: own_indexes.unwrap_or_default(),
        children: children.into_iter().map(|child| node(child, measure, indexes)).collect(),
    }
}
