//! What the model's own calls and sub-calls have in common: how one is found, and what follows when it settles.

use super::call_lookup::{OwnCallLookup, SubCallLookup, was_abandoned};
use super::event::DshEvent;
use super::launches::Launches;
use super::true_times::TrueTimes;
use crate::read::fields::length;
use crate::snapshot::{Bound, Instant, Length, NodeId, Snapshot, Span};

/// A hook that takes no longer than this is ignored.
const QUICK_HOOK: Length = Length::from_milliseconds(2);

/// All that the reader keeps about calls.
#[derive(Default)]
pub(super) struct DshTools {
    pub own_calls: OwnCallLookup,
    pub sub_calls: SubCallLookup,
    pub true_times: TrueTimes,
    pub launches: Launches,
    /// How long hooks have run since the last settle.
    hook_time: Length,
    /// When the latest slow hook ended.
    last_hook_end: Option<Instant>,
    /// Crash repair has written a result in this turn, so the step's end is its work too.
    pub is_repairing: bool,
}

impl DshTools {
    /// The call or sub-call that an id most likely means now.
    pub fn find_call(&mut self, id: u64, snapshot: &Snapshot) -> Option<NodeId> {
        self.own_calls
            .running(id)
            .or_else(|| self.own_calls.next_or_last(id))
            .or_else(|| self.sub_calls.latest_with_id(id, snapshot))
    }

    pub fn close_call(&mut self, node: NodeId, span: Span, snapshot: &mut Snapshot) {
        let may_have_open_children = snapshot[node].links.first_child.is_some() && self.sub_calls.any_open();
        // Nothing runs beneath a call that was given up on, and looking again would cost a deep chain its depth each time.
        if may_have_open_children && !was_abandoned(node, snapshot) {
            snapshot.abandon_beneath(node);
        }
        snapshot.set_span(node, span);
        let includes_hook = self.last_hook_end.is_some() && self.last_hook_end >= span.start();
        if includes_hook {
            let hook_time = std::mem::take(&mut self.hook_time);
            snapshot.edit(node).bound = Bound::AtMost;
            snapshot.edit_call(node, |call| call.details_mut().hooks = hook_time);
        }
        if snapshot[node].details().is_some_and(|details| details.settles_late) {
            snapshot.edit(node).bound = Bound::AtMost;
        }
        self.launches.call_returned(node, snapshot);
        self.true_times.apply_to(node, snapshot);
    }

    /// A hook runs between a call's two stamps, and is no part of the call.
    pub fn read_hook(&mut self, event: DshEvent) {
        if let Some(duration) = length(event.data.get("durationMs"))
            && duration > QUICK_HOOK
        {
            self.hook_time += duration;
            self.last_hook_end = event.time;
        }
    }
}
