//! Finds the calls whose settle was held back. Most agents log parallel results in submission order, so a quick call
//! behind a slow one is logged as slow too.

use super::outline::Outline;
use crate::snapshot::{Bound, Instant, Length, NodeId, NoteKind, Paged, Revision, Snapshot, Stamps};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::RangeInclusive;

/// A start this close before the previous settle is back to back with it, not an overlap.
pub(crate) const BACK_TO_BACK: Length = Length::from_milliseconds(5);
/// A settle this soon after another was released by it. Within these limits, the window is a fifth of its logged length.
const RELEASE: RangeInclusive<Length> = Length::from_milliseconds(15)..=Length::from_milliseconds(150);
/// How far to look along siblings. Ten calls run at once, so a settled neighbour is always nearer.
const REACH: usize = 32;

#[derive(Clone, Copy, Default, PartialEq)]
struct Hold {
    holder: Option<NodeId>,
    /// It settled before an earlier sibling did.
    overtook: bool,
}

#[derive(Clone, Default)]
pub(super) struct Holds {
    holds: Paged<Hold>,
    /// For each parent, how many of its calls overtook another.
    overtakes: FxHashMap<NodeId, u32>,
    /// For each parent, when its calls were approved, in order of time.
    approvals: FxHashMap<NodeId, Vec<(Instant, NodeId)>>,
}

impl Holds {
    /// The call that this one waited behind.
    pub fn holder(&self, id: NodeId, snapshot: &Snapshot) -> Option<NodeId> {
        let holder = self.holds[id.index()].holder?;
        let node = &snapshot[id];
        let in_order = node.links.parent.and_then(|parent| self.overtakes.get(&parent)).is_none_or(|count| *count == 0);
        let is_retimed = node.call()?.details.as_ref().is_some_and(|details| details.logged.is_some());
        // A call of which only the start is better known was still held, unless it began after its holder had ended.
        let has_true_time =
            is_retimed && (node.bound != Bound::AtMost || node.span.start() >= snapshot[holder].span.end());
        (in_order && !has_true_time).then_some(holder)
    }

    /// `from` is the first position of the outline that changed.
    pub fn update(&mut self, snapshot: &Snapshot, seen: Revision, outline: &Outline, from: u32) {
        for _ in self.holds.len()..snapshot.len() {
            self.holds.push(Hold::default());
        }
        if snapshot.about.stamps == Stamps::TrueSpans {
            return;
        }
        let is_old = |id: &NodeId| id.index() < seen.nodes;
        // An approval can be logged after a settle that it released, when the two share a stamp or the clock steps back.
        let approved: FxHashSet<_> =
            snapshot.touched_since(seen).filter_map(|id| self.note_approval(id, snapshot)).collect();
        for id in approved.into_iter().flat_map(|parent| snapshot.children(Some(parent)).take_while(is_old)) {
            if snapshot[id].call().is_some() {
                self.refresh(id, snapshot);
            }
        }
        for id in snapshot.touched_since(seen).take_while(is_old).filter(|id| snapshot[*id].call().is_some()) {
            self.refresh(id, snapshot);
            let mut unsettled = 0;
            let reach = if settles_late(snapshot, id) { REACH } else { usize::MAX };
            for later in std::iter::successors(snapshot[id].links.next, |id| snapshot[*id].links.next)
                .take_while(is_old)
                .take(reach)
            {
                let is_settled = snapshot[later].call().is_some() && snapshot[later].logged_span().end().is_some();
                unsettled += usize::from(!is_settled);
                if unsettled > REACH
                    || (is_settled
                        && !self.refresh(later, snapshot)
                        && !settles_late(snapshot, id)
                        && !settles_late(snapshot, later))
                {
                    break;
                }
            }
        }
        for &id in &outline.order()[from as usize..] {
            if !is_old(&id) && snapshot[id].call().is_some() {
                self.refresh(id, snapshot);
            }
        }
    }

    /// If the node is an approval that has just been decided, gives the parent of the call that it was for.
    fn note_approval(&mut self, id: NodeId, snapshot: &Snapshot) -> Option<NodeId> {
        let node = &snapshot[id];
        let call = node.note().filter(|note| note.kind == NoteKind::Approval)?.about?;
        let decided = node.span.end()?;
        let parent = snapshot[call].links.parent?;
        let approvals = self.approvals.entry(parent).or_default();
        approvals.insert(approvals.binary_search(&(decided, call)).err()?, (decided, call));
        Some(parent)
    }

    /// Works out one call's hold again, and says whether it changed.
    fn refresh(&mut self, id: NodeId, snapshot: &Snapshot) -> bool {
        let hold = self.work_out(id, snapshot).unwrap_or_default();
        let old = std::mem::replace(&mut self.holds[id.index()], hold);
        if let Some(parent) = snapshot[id].links.parent.filter(|_| old.overtook != hold.overtook) {
            let count = self.overtakes.entry(parent).or_default();
            *count = *count + u32::from(hold.overtook) - u32::from(old.overtook);
        }
        old != hold
    }

    fn work_out(&self, id: NodeId, snapshot: &Snapshot) -> Option<Hold> {
        let node = &snapshot[id];
        let span = snapshot[id].logged_span();
        let links = snapshot[id].links;
        // Among written lines, a call that is no bound has stamps of its own.
        let end = span.end().filter(|_| snapshot.about.stamps == Stamps::InOrder || node.bound == Bound::AtMost)?;
        let fifth = Length::from_nanoseconds(span.length().unwrap_or_default().nanoseconds() as u64 / 5);
        let window = fifth.clamp(*RELEASE.start(), *RELEASE.end())
            + node.details().map_or(Length::ZERO, |details| details.hooks);
        let waited_until =
            |release: Instant| span.measured().and_then(|span| release.since(span.start())) > Some(BACK_TO_BACK);
        let released_at =
            |release: Instant| waited_until(release) && end.since(release).is_some_and(|delay| delay <= window);
        let earlier = std::iter::successors(links.previous, |id| snapshot[*id].links.previous).take(REACH);
        let settled = earlier
            .filter(|id| snapshot[*id].call().is_some())
            .filter_map(|id| Some((id, snapshot[id].logged_span().end()?)));
        let mut behind = None;
        let mut last_settle = None;
        for (sibling, settle) in settled {
            let is_late = settles_late(snapshot, sibling);
            // Saving a large result holds up the settles around it, even those that get ahead of its own.
            let was_held_up =
                is_late && waited_until(settle) && settle.since(end).is_some_and(|lead| lead <= *RELEASE.end());
            if behind.is_none() && (released_at(settle) || was_held_up) {
                behind = Some(self.holds[sibling.index()].holder.unwrap_or(sibling));
            }
            if !is_late {
                last_settle = Some(settle);
                break;
            }
        }
        let holder = behind.or_else(|| {
            let approvals = self.approvals.get(&links.parent?)?;
            let before = &approvals[..approvals.partition_point(|(decided, _)| *decided <= end)];
            before
                .iter()
                .rev()
                .take(REACH)
                .find(|(decided, call)| *call != id && released_at(*decided))
                .map(|(_, call)| *call)
        });
        Some(Hold {
            holder: holder.filter(|holder| *holder != id),
            overtook: last_settle.is_some_and(|settle| settle > end),
        })
    }
}

fn settles_late(snapshot: &Snapshot, id: NodeId) -> bool {
    snapshot[id].details().is_some_and(|details| details.settles_late)
}
