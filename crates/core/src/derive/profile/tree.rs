//! The sums of a profile, frame by frame.

use super::frames::{FrameId, FrameKey, FrameKind, Frames};
use crate::derive::figure::Figure;
use crate::snapshot::{Bound, Length};
use serde::{Deserialize, Serialize};
use std::ops::AddAssign;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ProfileMeasure {
    /// In nanoseconds.
    #[default]
    Time,
    /// In US dollars.
    Cost,
    Tokens,
}

impl ProfileMeasure {
    pub const ALL: [Self; 3] = [Self::Time, Self::Cost, Self::Tokens];
}

/// Some time, dollars or tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Amount {
    pub value: f64,
    pub bound: Bound,
    /// The value is a share of something that was measured only as a whole.
    pub is_estimate: bool,
    /// For time: the bound of the whole part of the account that it lies in.
    pub part_bound: Bound,
}

impl Amount {
    pub fn exact(value: f64) -> Self {
        Self { value, ..Self::default() }
    }

    /// For an amount of time.
    pub fn length(self) -> Length {
        Length::from_nanoseconds(self.value as u64)
    }

    /// For an amount of time. `None` if there is none.
    pub fn time_figure(self) -> Option<Figure> {
        let bound = if self.is_estimate { Bound::About } else { self.bound };
        (self.value > 0.0).then(|| Figure { value: self.length(), bound })
    }
}

impl AddAssign for Amount {
    fn add_assign(&mut self, other: Self) {
        if other.value > 0.0 {
            self.value += other.value;
            self.bound = self.bound.and(other.bound);
            self.part_bound = self.part_bound.and(other.part_bound);
            self.is_estimate |= other.is_estimate;
        }
    }
}

/// An amount that a session adds to one frame of a set's tree.
pub(super) struct AddedAmount {
    pub frame: FrameId,
    pub measure: ProfileMeasure,
    pub amount: Amount,
    pub count: u32,
}

/// One frame's figures in one measure.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct FrameSums {
    own: Amount,
    total: Amount,
    count: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tree {
    pub frames: Frames,
    /// By frame, and then by measure.
    sums: Vec<[FrameSums; ProfileMeasure::ALL.len()]>,
}

/// A frame in one measure, with the frames beneath it. Its amount is the sum of its children's, if it has any.
#[derive(Clone, Debug, PartialEq)]
pub struct Branch {
    pub key: FrameKey,
    /// `None` for a branch of the kind `Own` or `More`, which is no frame.
    pub frame: Option<FrameId>,
    pub kind: FrameKind,
    pub parent_kind: Option<FrameKind>,
    pub name: Box<str>,
    pub amount: Amount,
    /// How many calls, requests or messages. For `More`, how many branches.
    pub count: u32,
    /// True too where `children` is empty for a limit on the depth.
    pub has_children: bool,
    /// The largest first.
    pub children: Vec<Branch>,
}

#[derive(Clone, Copy)]
pub struct BranchLimits {
    pub depth: usize,
    /// Of more children than this, the smallest become one.
    pub children: usize,
    /// The children that are smaller than this become one too.
    pub smallest: f64,
}

impl Tree {
    pub(super) fn of_frames(frames: Frames) -> Self {
        Self { frames, sums: Vec::new() }
    }

    fn sums(&self, frame: FrameId, measure: ProfileMeasure) -> FrameSums {
        self.sums.get(frame.index()).map(|sums| sums[measure as usize]).unwrap_or_default()
    }

    fn sums_mut(&mut self, frame: FrameId, measure: ProfileMeasure) -> &mut FrameSums {
        if frame.index() >= self.sums.len() {
            self.sums.resize_with(self.frames.ids().len(), Default::default);
        }
        &mut self.sums[frame.index()][measure as usize]
    }

    /// With all that is beneath the frame.
    pub fn total(&self, frame: FrameId, measure: ProfileMeasure) -> Amount {
        self.sums(frame, measure).total
    }

    /// Without what is beneath the frame.
    pub fn own(&self, frame: FrameId, measure: ProfileMeasure) -> Amount {
        self.sums(frame, measure).own
    }

    /// Dollars, unless more of the tokens than of the dollars are known by their causes, as where a model has no price.
    pub fn spending_measure(&self) -> ProfileMeasure {
        let unsplit = self.frames.find_group(FrameId::ROOT, FrameKind::Unsplit);
        let placed_share = |measure: ProfileMeasure| {
            let total = self.total(FrameId::ROOT, measure).value;
            let unplaced = unsplit.map_or(0.0, |unsplit| self.total(unsplit, measure).value);
            if total > 0.0 { 1.0 - unplaced / total } else { -1.0 }
        };
        let is_cost_telling = placed_share(ProfileMeasure::Cost) * 2.0 >= placed_share(ProfileMeasure::Tokens);
        if is_cost_telling { ProfileMeasure::Cost } else { ProfileMeasure::Tokens }
    }

    pub(super) fn add_count(&mut self, frame: FrameId, measure: ProfileMeasure, count: u32) {
        self.sums_mut(frame, measure).count += count;
    }

    pub(super) fn add(&mut self, frame: FrameId, measure: ProfileMeasure, mut amount: Amount) {
        self.sums_mut(frame, measure).own += amount;
        let mut next = Some(frame);
        while let Some(id) = next {
            next = self.frames[id].parent;
            // The parts have the account's bounds, and add up to a time that was measured as a whole.
            match (measure, next) {
                (ProfileMeasure::Time, Some(FrameId::ROOT)) => amount.bound = amount.part_bound,
                (ProfileMeasure::Time, None) => amount.bound = Bound::Exact,
                _ => {}
            }
            // These were measured as wholes, however they are split.
            if matches!(self.frames[id].kind, FrameKind::Total | FrameKind::Model | FrameKind::Setup) {
                amount.is_estimate = false;
            }
            self.sums_mut(id, measure).total += amount;
        }
    }

    pub fn branch(&self, id: FrameId, measure: ProfileMeasure, limits: BranchLimits) -> Branch {
        let frame = &self.frames[id];
        let sums = self.sums(id, measure);
        let has_children = self.frames.children(id).any(|child| self.total(child, measure).value > 0.0);
        let children =
            if has_children && limits.depth > 0 { self.child_branches(id, measure, limits) } else { Vec::new() };
        Branch {
            key: frame.key,
            frame: Some(id),
            kind: frame.kind,
            parent_kind: frame.parent.map(|parent| self.frames[parent].kind),
            name: frame.name.clone(),
            amount: sums.total,
            count: sums.count,
            has_children,
            children,
        }
    }

    fn child_branches(&self, id: FrameId, measure: ProfileMeasure, limits: BranchLimits) -> Vec<Branch> {
        let value_of = |frame: FrameId| self.total(frame, measure).value;
        let largest_first =
            |first: &FrameId, second: &FrameId| value_of(*second).total_cmp(&value_of(*first)).then(first.cmp(second));
        let mut children: Vec<FrameId> = self.frames.children(id).filter(|child| value_of(*child) > 0.0).collect();
        let large_count = children.iter().filter(|child| value_of(**child) >= limits.smallest).count();
        let kept_count = large_count.min(limits.children);
        let mut smallest = Vec::new();
        // One child alone keeps its name.
        if kept_count + 1 < children.len() {
            children.select_nth_unstable_by(kept_count, largest_first);
            smallest = children.split_off(kept_count);
        }
        children.sort_by(largest_first);

        let child_limits = BranchLimits { depth: limits.depth - 1, ..limits };
        let mut branches: Vec<Branch> =
            children.iter().map(|child| self.branch(*child, measure, child_limits)).collect();
        let own = self.sums(id, measure).own;
        if own.value > 0.0 {
            let position = branches.partition_point(|branch| branch.amount.value >= own.value);
            branches.insert(position, self.leftover(id, FrameKind::Own, own, 0));
        }
        if !smallest.is_empty() {
            let mut amount = Amount::default();
            for child in &smallest {
                amount += self.total(*child, measure);
            }
            branches.push(self.leftover(id, FrameKind::More, amount, smallest.len() as u32));
        }
        branches
    }

    fn leftover(&self, parent: FrameId, kind: FrameKind, amount: Amount, count: u32) -> Branch {
        let key = self.frames[parent].key.of_child(kind, "");
        let parent_kind = Some(self.frames[parent].kind);
        Branch {
            key,
            frame: None,
            kind,
            parent_kind,
            name: "".into(),
            amount,
            count,
            has_children: false,
            children: Vec::new(),
        }
    }
}
