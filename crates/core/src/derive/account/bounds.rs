//! A part that is made of bounds is a bound, even where the parts add up to an exact time.

use super::claims::{PartTime, take_claimed};
use super::intervals::possible_interval;
use super::part::{PART_COUNT, Part};
use crate::derive::Run;
use crate::snapshot::{Bound, Interval, NodeId};

/// In the order of [`Part::ALL`].
#[derive(Default)]
pub(super) struct PartBounds {
    /// How the time that a part's nodes claim stands to their true time.
    of_claims: [Bound; PART_COUNT],
    /// Some of the part's nodes have an unknown time, which is unattributed.
    lacks_time: [bool; PART_COUNT],
}

impl PartBounds {
    pub fn add_node(&mut self, run: Run, id: NodeId, part: Part) {
        let node = run.node(id);
        let of_claims = &mut self.of_claims[part as usize];
        if node.background().is_some() {
            *of_claims = of_claims.and(run.work_bound(id));
        } else if node.span.measured().is_some() {
            // A hold adds nothing to its part: the holder fills the same time.
            *of_claims = of_claims.and(node.bound);
        } else if possible_interval(run, id).is_some() {
            self.lacks_time[part as usize] = true;
        }
    }

    /// A part gets what the earlier parts leave of the time that it claims, so their bounds bear on its own.
    pub fn of_part(&self, part: Part, claimed: &[Interval], earlier_parts: &[PartTime]) -> Bound {
        let mut bound = self.of_claims[part as usize];
        if self.lacks_time[part as usize] {
            bound = bound.and(Bound::AtLeast);
        }
        // An approval of unknown length lies within the time of its call.
        if part == Part::Tools && self.lacks_time[Part::Person as usize] {
            bound = bound.and(Bound::AtMost);
        }
        for (earlier, time) in Part::ALL.into_iter().zip(earlier_parts) {
            // Work of unknown timing may have filled all of the unattributed time, or none.
            let taken = if earlier == Part::Unattributed { Bound::AtMost } else { self.of_claims[earlier as usize] };
            if taken != Bound::Exact && overlap(&time.intervals, claimed) {
                bound = bound.and(taken.opposite());
            }
        }
        bound
    }
}

fn overlap(first: &[Interval], second: &[Interval]) -> bool {
    !take_claimed(&mut first.to_vec(), second).is_empty()
}
