//! Finds the calls whose result was logged late. Most agents log parallel results in submission order, so a quick call
//! behind a slow one is logged as slow too. A call *settles* when its result is logged.

use super::outline::Outline;
use super::siblings::{earlier_siblings, later_siblings};
use crate::snapshot::{Bound, Instant, Length, Node, NodeId, NoteKind, PagedVec, Revision, Snapshot, Span, Stamps};
use rustc_hash::{FxHashMap, FxHashSet};

/// A start this close before the previous settle is back to back with it, not an overlap.
pub(super) const BACK_TO_BACK: Length = Length::from_milliseconds(5);
/// A call's release window is its logged length divided by this, kept between the shortest and the longest.
const RELEASE_WINDOW_DIVISOR: u64 = 5;
const SHORTEST_RELEASE_WINDOW: Length = Length::from_milliseconds(15);
const LONGEST_RELEASE_WINDOW: Length = Length::from_milliseconds(150);
/// How far to look along siblings. Ten calls run at once, so a settled neighbour is always nearer.
const REACH: usize = 32;

#[derive(Clone, Copy, Default, PartialEq)]
struct Hold {
    holder: Option<NodeId>,
    /// The call settled before an earlier sibling did.
    overtook: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct CallApproval {
    decided: Instant,
    call: NodeId,
}

/// A call that has settled, to be tested against the events that may have released it.
#[derive(Clone, Copy)]
struct SettledCall {
    id: NodeId,
    logged_span: Span,
    end: Instant,
    /// A settle this soon after another event was released by that event.
    release_window: Length,
}

impl SettledCall {
    /// `None` if the call has not settled, or cannot have been held.
    fn of(id: NodeId, snapshot: &Snapshot) -> Option<Self> {
        let node = &snapshot[id];
        // Unless results are logged in order, only a call whose duration is an upper bound can have been held.
        if snapshot.about.stamps != Stamps::InOrder && node.bound != Bound::AtMost {
            return None;
        }
        let logged_span = node.logged_span();
        let end = logged_span.end()?;
        let length = logged_span.length().unwrap_or_default();
        let share = Length::from_nanoseconds(length.nanoseconds() as u64 / RELEASE_WINDOW_DIVISOR);
        let hooks = node.details().map_or(Length::ZERO, |details| details.hooks);
        let release_window = share.clamp(SHORTEST_RELEASE_WINDOW, LONGEST_RELEASE_WINDOW) + hooks;
        Some(Self { id, logged_span, end, release_window })
    }

    fn began_well_before(&self, event: Instant) -> bool {
        let Some(interval) = self.logged_span.measured() else { return false };
        event.since(interval.start()).is_some_and(|wait| wait > BACK_TO_BACK)
    }

    fn was_released_at(&self, event: Instant) -> bool {
        self.began_well_before(event) && self.end.since(event).is_some_and(|delay| delay <= self.release_window)
    }

    /// Whether this call settled just before a sibling that was saving a large result to a file. The saving delays this
    /// call too.
    fn was_held_up_by_saving(&self, late_settle: Instant) -> bool {
        let lead = late_settle.since(self.end);
        self.began_well_before(late_settle) && lead.is_some_and(|lead| lead <= LONGEST_RELEASE_WINDOW)
    }
}

#[derive(Clone, Default)]
pub(super) struct Holds {
    by_node: PagedVec<Hold>,
    /// For each parent, how many of its calls overtook another.
    overtakes: FxHashMap<NodeId, u32>,
    /// For each parent, the approvals of its calls, in order of time.
    approvals: FxHashMap<NodeId, Vec<CallApproval>>,
}

impl Holds {
    /// The call that this one waited behind.
    pub fn holder(&self, id: NodeId, snapshot: &Snapshot) -> Option<NodeId> {
        let holder = self.by_node[id.index()].holder?;
        let node = &snapshot[id];
        let overtakes = node.links.parent.and_then(|parent| self.overtakes.get(&parent));
        let siblings_settle_in_order = overtakes.is_none_or(|count| *count == 0);
        let is_retimed = node.call()?.details.as_ref().is_some_and(|details| details.logged.is_some());
        // A corrected span is the true time if its end is known too, or if it begins after the holder ended.
        let has_corrected_end = node.bound != Bound::AtMost;
        let began_after_holder = node.span.start() >= snapshot[holder].span.end();
        let has_true_time = is_retimed && (has_corrected_end || began_after_holder);
        (siblings_settle_in_order && !has_true_time).then_some(holder)
    }

    /// `from` is the first position of the outline that changed.
    pub fn update(&mut self, snapshot: &Snapshot, seen: Revision, outline: &Outline, from: u32) {
        for _ in self.by_node.len()..snapshot.len() {
            self.by_node.push(Hold::default());
        }
        if snapshot.about.stamps == Stamps::TrueSpans {
            return;
        }
        self.update_approvals(snapshot, seen);
        for id in snapshot.touched_since(seen).take_while(|id| is_old(*id, seen)) {
            if snapshot[id].call().is_some() {
                self.refresh(id, snapshot);
                self.refresh_later_siblings(id, snapshot, seen);
            }
        }
        for &id in &outline.order()[from as usize..] {
            if !is_old(id, seen) && snapshot[id].call().is_some() {
                self.refresh(id, snapshot);
            }
        }
    }

    /// An approval can be logged after a settle that it released, when the two share a stamp or the clock steps back.
    fn update_approvals(&mut self, snapshot: &Snapshot, seen: Revision) {
        let parents: FxHashSet<NodeId> =
            snapshot.touched_since(seen).filter_map(|id| self.record_approval(id, snapshot)).collect();
        for parent in parents {
            for id in snapshot.children(Some(parent)).take_while(|id| is_old(*id, seen)) {
                if snapshot[id].call().is_some() {
                    self.refresh(id, snapshot);
                }
            }
        }
    }

    /// If the node is an approval that has just been decided, returns the parent of the call that it was for.
    fn record_approval(&mut self, id: NodeId, snapshot: &Snapshot) -> Option<NodeId> {
        let node = &snapshot[id];
        let note = node.note().filter(|note| note.kind == NoteKind::Approval)?;
        let approval = CallApproval { call: note.about?, decided: node.span.end()? };
        let parent = snapshot[approval.call].links.parent?;
        let approvals = self.approvals.entry(parent).or_default();
        let Err(index) = approvals.binary_search(&approval) else { return None };
        approvals.insert(index, approval);
        Some(parent)
    }

    /// Passes a call's change on to the calls after it, as far as their holds can depend on it.
    fn refresh_later_siblings(&mut self, id: NodeId, snapshot: &Snapshot, seen: Revision) {
        let is_late = settles_late(&snapshot[id]);
        let reach = if is_late { REACH } else { usize::MAX };
        let old_siblings = later_siblings(snapshot, id).take_while(|sibling| is_old(*sibling, seen));
        let mut unsettled = 0;
        for sibling in old_siblings.take(reach) {
            if logged_settle(&snapshot[sibling]).is_some() {
                let has_changed = self.refresh(sibling, snapshot);
                if !has_changed && !is_late && !settles_late(&snapshot[sibling]) {
                    break;
                }
            } else {
                unsettled += 1;
                if unsettled > REACH {
                    break;
                }
            }
        }
    }

    /// Works out one call's hold again, and says whether it changed.
    fn refresh(&mut self, id: NodeId, snapshot: &Snapshot) -> bool {
        let new = match SettledCall::of(id, snapshot) {
            Some(call) => self.find_hold(&call, snapshot),
            None => Hold::default(),
        };
        let old = std::mem::replace(&mut self.by_node[id.index()], new);
        if old.overtook != new.overtook
            && let Some(parent) = snapshot[id].links.parent
        {
            let count = self.overtakes.entry(parent).or_default();
            if new.overtook {
                *count += 1;
            } else {
                *count -= 1;
            }
        }
        old != new
    }

    fn find_hold(&self, call: &SettledCall, snapshot: &Snapshot) -> Hold {
        let mut holder = None;
        let mut overtook = false;
        for sibling in earlier_siblings(snapshot, call.id).take(REACH) {
            let Some(settle) = logged_settle(&snapshot[sibling]) else { continue };
            let is_late = settles_late(&snapshot[sibling]);
            let was_held_up = is_late && call.was_held_up_by_saving(settle);
            if holder.is_none() && (call.was_released_at(settle) || was_held_up) {
                let siblings_holder = self.by_node[sibling.index()].holder;
                holder = Some(siblings_holder.unwrap_or(sibling));
            }
            if !is_late {
                overtook = settle > call.end;
                break;
            }
        }
        let holder = holder.or_else(|| self.holder_by_approval(call, snapshot));
        Hold { holder: holder.filter(|holder| *holder != call.id), overtook }
    }

    /// The sibling whose approval released the call.
    fn holder_by_approval(&self, call: &SettledCall, snapshot: &Snapshot) -> Option<NodeId> {
        let parent = snapshot[call.id].links.parent?;
        let approvals = self.approvals.get(&parent)?;
        let decided_by_end = approvals.partition_point(|approval| approval.decided <= call.end);
        let mut latest = approvals[..decided_by_end].iter().rev().take(REACH);
        let release = latest.find(|approval| approval.call != call.id && call.was_released_at(approval.decided))?;
        Some(release.call)
    }
}

fn is_old(id: NodeId, seen: Revision) -> bool {
    id.index() < seen.nodes
}

/// When the log says that a call settled. `None` for any other node.
fn logged_settle(node: &Node) -> Option<Instant> {
    if node.call().is_some() { node.logged_span().end() } else { None }
}

fn settles_late(node: &Node) -> bool {
    node.details().is_some_and(|details| details.settles_late)
}
