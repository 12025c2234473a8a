//! The time that one part of the account gets, and the nodes that claim it.

use crate::snapshot::{Instant, Interval, NodeId};

/// A stretch of time in which a node was at work, or may have been.
#[derive(Clone, Copy)]
pub(in crate::derive) struct Claim {
    pub node: NodeId,
    pub interval: Interval,
    /// The work is a child session's, or went on in the background.
    pub is_detached: bool,
}

#[derive(Default)]
pub(in crate::derive) struct PartTime {
    /// These may overlap one another, and the time of other parts.
    pub claims: Vec<Claim>,
    /// The time that counts as this part, in order.
    pub intervals: Vec<Interval>,
}

impl PartTime {
    pub(super) fn claimed_intervals(&self) -> impl Iterator<Item = Interval> {
        self.claims.iter().map(|claim| claim.interval)
    }
}

/// Takes out of `unclaimed` the time that `claims` cover. All three lists are in order and disjoint.
pub(super) fn take_claimed(unclaimed: &mut Vec<Interval>, claims: &[Interval]) -> Vec<Interval> {
    let mut taken = Vec::new();
    let mut next_claim = 0;
    for free in std::mem::take(unclaimed) {
        let mut from = free.start();
        while let Some(claim) = claims.get(next_claim)
            && claim.start() < free.end()
        {
            if let Some(common) = Interval::new(from.max(claim.start()), free.end().min(claim.end())) {
                push_unless_empty(unclaimed, from, common.start());
                push_unless_empty(&mut taken, common.start(), common.end());
                from = common.end();
            }
            if claim.end() > free.end() {
                break;
            }
            next_claim += 1;
        }
        push_unless_empty(unclaimed, from, free.end());
    }
    taken
}

fn push_unless_empty(intervals: &mut Vec<Interval>, start: Instant, end: Instant) {
    if start < end {
        intervals.extend(Interval::new(start, end));
    }
}
