//! A profile's charges summed by their causes, wherever in the tree they lie.

use super::finding::{FindingKind, ScopeFinding, TargetAmount};
use super::scope_size::ScopeSize;
use crate::derive::Run;
use crate::derive::cost::Prices;
use crate::derive::profile::{Amount, Charge, FrameId, FrameKind, Frames, Profile, ProfileMeasure};
use crate::derive::totals::Totals;
use crate::pace::Pace;
use crate::snapshot::NodeId;
use rustc_hash::FxHashMap;

/// What a charge is for, whichever agent or program it arose in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Cause<'a> {
    pub kind: FrameKind,
    /// `None` stands for all the targets of the kind.
    pub target: Option<&'a str>,
}

impl<'a> Cause<'a> {
    pub fn of_kind(kind: FrameKind) -> Self {
        Self { kind, target: None }
    }

    fn of_frame(frames: &'a Frames, id: FrameId) -> Self {
        let frame = &frames[id];
        let group = frames.group_kind(id);
        match (frame.kind, group) {
            (_, FrameKind::Setup) => Self::of_kind(FrameKind::Setup),
            // A program's own time goes with its calls.
            (FrameKind::Target, FrameKind::Program) => Self { kind: FrameKind::Other, target: Some(&frame.name) },
            (FrameKind::Target, FrameKind::Approval | FrameKind::Question) => {
                Self { kind: group, target: Some(&frame.name) }
            }
            (FrameKind::Target, _) if frames.is_of_calls(id) => Self { kind: group, target: Some(&frame.name) },
            (FrameKind::Target, _) => Self::of_kind(FrameKind::Arguments),
            // Time in no part is not that of calls of no kind.
            (FrameKind::Other, _) => Self::of_kind(FrameKind::Total),
            (kind, _) => Self::of_kind(kind),
        }
    }

    fn includes(self, other: Self) -> bool {
        self.kind == other.kind && self.target.is_none_or(|target| Some(target) == other.target)
    }
}

/// What a cause took and what was spent on it.
#[derive(Clone, Copy, Default)]
pub(super) struct CauseAmounts {
    pub time: Amount,
    pub spent: Amount,
}

/// What one node was charged.
#[derive(Clone, Copy)]
pub(super) struct NodeAmount {
    pub node: NodeId,
    pub amount: Amount,
}

pub(super) struct Causes<'a> {
    pub run: Run<'a>,
    pub scope: Option<NodeId>,
    pub profile: &'a Profile,
    pub prices: &'a Prices,
    pub scope_size: ScopeSize,
    by_frame: Vec<Cause<'a>>,
    amounts: FxHashMap<Cause<'a>, CauseAmounts>,
}

impl<'a> Causes<'a> {
    pub async fn of(
        run: Run<'a>,
        scope: Option<NodeId>,
        profile: &'a Profile,
        prices: &'a Prices,
        pace: &Pace<'_>,
    ) -> Self {
        let scope_size = ScopeSize::of(profile);
        let tree = &profile.tree;
        let mut by_frame = Vec::new();
        let mut amounts: FxHashMap<Cause, CauseAmounts> = FxHashMap::default();
        for frame in tree.frames.ids() {
            let cause = Cause::of_frame(&tree.frames, frame);
            by_frame.push(cause);
            let target = cause.target.map(|_| cause);
            for summed in [Some(Cause::of_kind(cause.kind)), target].into_iter().flatten() {
                let sums = amounts.entry(summed).or_default();
                sums.time += tree.own(frame, ProfileMeasure::Time);
                sums.spent += tree.own(frame, scope_size.spending_measure);
            }
            pace.tick().await;
        }
        Self { run, scope, profile, prices, scope_size, by_frame, amounts }
    }

    pub fn amounts(&self, cause: Cause) -> CauseAmounts {
        self.amounts.get(&cause).copied().unwrap_or_default()
    }

    /// What a node, and all beneath it, was charged.
    pub fn amounts_beneath(&self, id: NodeId) -> CauseAmounts {
        let outline = self.run.outline();
        let charges = &self.profile.charges;
        let count_before = |position: u32| {
            charges.partition_point(|charge| charge.node.is_none_or(|node| outline[node].position < position))
        };
        let mut amounts = CauseAmounts::default();
        for charge in &charges[count_before(outline[id].position)..count_before(outline[id].end)] {
            if charge.measure == ProfileMeasure::Time {
                amounts.time += charge.amount;
            } else if charge.measure == self.scope_size.spending_measure {
                amounts.spent += charge.amount;
            }
        }
        // However the time is split beneath the node, its sum was observed.
        amounts.time = Amount { bound: self.run.work_bound(id), ..Amount::exact(amounts.time.value) };
        amounts
    }

    pub fn cause_of(&self, charge: &Charge) -> Cause<'a> {
        self.by_frame[charge.frame.index()]
    }

    /// The targets of a kind that have some time, or else some spending. The largest comes first.
    pub fn targets(&self, kind: FrameKind, measure: ProfileMeasure) -> Vec<(&'a str, Amount)> {
        let mut targets = Vec::new();
        for (cause, amounts) in self.amounts.iter().filter(|(cause, _)| cause.kind == kind) {
            let amount = if measure == ProfileMeasure::Time { amounts.time } else { amounts.spent };
            targets.extend(cause.target.filter(|_| amount.value > 0.0).map(|target| (target, amount)));
        }
        targets.sort_by(|first, second| second.1.value.total_cmp(&first.1.value).then(first.0.cmp(second.0)));
        targets
    }

    pub fn largest_target(&self, kind: FrameKind, measure: ProfileMeasure) -> Option<TargetAmount> {
        let (name, amount) = *self.targets(kind, measure).first()?;
        Some(TargetAmount { name: name.into(), measure, amount })
    }

    /// The nodes that were charged for a cause, the largest first.
    pub async fn nodes(&self, cause: Cause<'_>, measure: ProfileMeasure, pace: &Pace<'_>) -> Vec<NodeAmount> {
        pace.pause_if_due().await;
        let charges = self.profile.charges.iter();
        let mut nodes: Vec<NodeAmount> = Vec::new();
        for charge in charges.filter(|charge| charge.measure == measure && cause.includes(self.cause_of(charge))) {
            match (nodes.last_mut(), charge.node) {
                (Some(last), Some(node)) if last.node == node => last.amount += charge.amount,
                (_, Some(node)) => nodes.push(NodeAmount { node, amount: charge.amount }),
                (_, None) => {}
            }
        }
        pace.pause_if_due().await;
        nodes.sort_by(|first, second| second.amount.value.total_cmp(&first.amount.value));
        nodes
    }

    /// A finding for what a cause took, if that is notable.
    pub async fn time_finding(&self, kind: FindingKind, cause: Cause<'_>, pace: &Pace<'_>) -> Option<ScopeFinding> {
        let time = self.amounts(cause).time;
        if !self.scope_size.is_notable_time(time.length()) {
            return None;
        }
        let nodes = self.nodes(cause, ProfileMeasure::Time, pace).await;
        Some(ScopeFinding::new(kind, time.time_figure(), nodes.iter().map(|charged| charged.node).collect()))
    }

    /// A finding for what was spent on a cause, if that is notable.
    pub async fn spending_finding(&self, kind: FindingKind, cause: Cause<'_>, pace: &Pace<'_>) -> Option<ScopeFinding> {
        let spent = self.amounts(cause).spent.value;
        if !self.scope_size.is_notable_spending(spent) {
            return None;
        }
        let nodes = self.nodes(cause, self.scope_size.spending_measure, pace).await;
        Some(ScopeFinding::new(kind, None, nodes.iter().map(|charged| charged.node).collect()).with_spent(spent))
    }

    /// What the nodes' own tokens come to, input and output.
    pub fn spent_by(&self, nodes: impl Iterator<Item = NodeId>) -> f64 {
        let totals = Totals::of_nodes(self.run, nodes, self.prices);
        match self.scope_size.spending_measure {
            ProfileMeasure::Cost => totals.cost().map_or(0.0, |cost| cost.value),
            _ => totals.tokens().map_or(0.0, |tokens| tokens.value as f64),
        }
    }
}
