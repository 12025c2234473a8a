//! The calls that have been seen, by id, so that each result and sub-call finds its own.

use super::fields::new_call;
use super::launches::Launches;
use super::true_times::TrueTimes;
use crate::json::{Text, Value};
use crate::snapshot::{Body, Bound, Call, Instant, Length, NodeId, Reason, Snapshot, Span};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

#[derive(Default)]
pub(super) struct Tools {
    pub calls: Calls,
    pub sub_calls: SubCalls,
    pub true_times: TrueTimes,
    pub launches: Launches,
    /// How long hooks have run since the last settle, and when the latest slow one ended.
    hooks: (Length, Option<Instant>),
    /// Crash repair has written a result in this turn, so the step's end is its work too.
    pub repairing: bool,
}

impl Tools {
    /// The call or sub-call that an id most likely means now.
    pub fn find_call(&mut self, id: u64, snapshot: &Snapshot) -> Option<NodeId> {
        self.calls
            .running(id)
            .or_else(|| self.calls.nearest(id))
            .or_else(|| self.sub_calls.latest_with_id(id, snapshot))
    }

    pub fn close_call(&mut self, node: NodeId, span: Span, snapshot: &mut Snapshot) {
        // Nothing runs beneath a call that was given up on, and looking again would cost a deep chain its depth each time.
        let was_abandoned = snapshot[node].span.reason() == Some(Reason::NeverSettled);
        if snapshot[node].links.first_child.is_some() && self.sub_calls.any_open() && !was_abandoned {
            snapshot.abandon_beneath(node);
        }
        snapshot.set_span(node, span);
        if self.hooks.1.is_some() && self.hooks.1 >= span.start() {
            let hooks = std::mem::take(&mut self.hooks.0);
            snapshot.edit(node).bound = Bound::AtMost;
            snapshot.edit_call(node, |call| call.details_mut().hooks = hooks);
        }
        if snapshot[node].details().is_some_and(|details| details.settles_late) {
            snapshot.edit(node).bound = Bound::AtMost;
        }
        self.launches.call_returned(node, snapshot);
        self.true_times.apply_to(node, snapshot);
    }

    /// A hook runs between a call's two stamps, and is no part of the call.
    pub fn read_hook(&mut self, data: Value, time: Option<Instant>) {
        let length = data.get("durationMs").number().and_then(Length::from_fractional_milliseconds);
        if let Some(length) = length.filter(|length| *length > Length::from_milliseconds(2)) {
            self.hooks = (self.hooks.0 + length, time);
        }
    }
}

/// The calls that share one id.
#[derive(Default)]
pub(super) struct Namesakes {
    /// Which reply they are from. Calls left open by an earlier one must not take this one's results.
    reply: u32,
    pub announced: VecDeque<NodeId>,
    pub started: VecDeque<NodeId>,
    pub settled: Option<NodeId>,
}

#[derive(Default)]
pub(super) struct Calls {
    pub by_id: FxHashMap<u64, Namesakes>,
    /// By the `seq` of its `tool/call` or its `tool/result`.
    pub by_event: FxHashMap<u64, NodeId>,
    reply: u32,
}

impl Calls {
    pub fn begin_reply(&mut self) {
        self.reply += 1;
    }

    pub fn namesakes_in_reply(&mut self, id: u64) -> &mut Namesakes {
        let namesakes = self.by_id.entry(id).or_default();
        if namesakes.reply != self.reply {
            *namesakes = Namesakes { reply: self.reply, settled: namesakes.settled, ..Namesakes::default() };
        }
        namesakes
    }

    /// Adds a call that a reply asks for.
    pub fn announce(&mut self, block: Value, step: NodeId, snapshot: &mut Snapshot) {
        let call = new_call(block.get("id"), block.get("name"), block.get("arguments").payload(), snapshot);
        let node = snapshot.add(Some(step), Span::unknown(Reason::NotStarted), Body::Call(call));
        self.namesakes_in_reply(block.get("id").hash()).announced.push_back(node);
    }

    /// The call with this id that is running now.
    pub fn running(&self, id: u64) -> Option<NodeId> {
        self.by_id.get(&id)?.started.front().copied()
    }

    /// The call with this id, when none is known to be running.
    pub fn nearest(&self, id: u64) -> Option<NodeId> {
        let namesakes = self.by_id.get(&id)?;
        namesakes.announced.front().copied().or(namesakes.settled)
    }
}

/// Forgets the calls that were given up on, so that they cannot take the result of a namesake that starts now.
pub(super) fn forget_abandoned(open: &mut VecDeque<NodeId>, snapshot: &Snapshot) {
    let stale = open.iter().take_while(|node| snapshot[**node].span.reason() == Some(Reason::NeverSettled)).count();
    open.drain(..stale);
}

#[derive(Default)]
pub(super) struct SubCalls {
    /// Those that have started and not settled, by their parent's id and their own.
    pub open: FxHashMap<(u64, u64), VecDeque<NodeId>>,
    /// Emptied queues, kept so that a sub-call costs no allocation.
    pub spare: Vec<VecDeque<NodeId>>,
    /// Every call by id, up to `indexed`. It is filled only when a parent is not a running call, which is rare.
    by_id: FxHashMap<u64, NodeId>,
    indexed: usize,
    pub missing_parents: FxHashMap<u64, NodeId>,
}

impl SubCalls {
    pub fn any_open(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn latest_with_id(&mut self, id: u64, snapshot: &Snapshot) -> Option<NodeId> {
        for node in (std::mem::replace(&mut self.indexed, snapshot.len())..snapshot.len()).map(NodeId::from_index) {
            self.by_id.extend(snapshot[node].call().map(|call| (call.id.hash(), node)));
        }
        self.by_id.get(&id).copied()
    }

    /// Turns the stand-in for a parent into the call itself, now that the call has been seen.
    pub fn claim_missing_parent(&mut self, id_hash: u64, id: Text, snapshot: &mut Snapshot) -> Option<NodeId> {
        let node = self.missing_parents.remove(&id_hash)?;
        snapshot.edit(node).body = Body::Call(Call { id, ..Call::default() });
        snapshot.reshape();
        self.by_id.insert(id_hash, node);
        Some(node)
    }
}
