//! The calls that have been seen, by the hash of their id, so that each result and sub-call finds its own.

use super::fields::new_call;
use crate::json::{Text, Value};
use crate::snapshot::{Body, Call, NoLengthReason, NodeId, Snapshot, Span};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::collections::hash_map::Entry;

/// The model's own calls that share one id.
#[derive(Default)]
pub(super) struct CallsWithId {
    /// Which reply the calls are from. Calls left open by an earlier one must not take this one's results.
    reply_number: u32,
    /// Asked for by the reply, and not yet started.
    pub announced: VecDeque<NodeId>,
    pub started: VecDeque<NodeId>,
    pub last_settled: Option<NodeId>,
}

/// Finds the calls that the model itself made.
#[derive(Default)]
pub(super) struct OwnCallLookup {
    by_id: FxHashMap<u64, CallsWithId>,
    /// By the `seq` of the call's `tool/call` or its `tool/result`.
    by_event: FxHashMap<u64, NodeId>,
    reply_number: u32,
}

impl OwnCallLookup {
    pub fn begin_reply(&mut self) {
        self.reply_number += 1;
    }

    pub fn with_id(&mut self, id: u64) -> &mut CallsWithId {
        self.by_id.entry(id).or_default()
    }

    /// Like [`Self::with_id`], but forgets the calls that an earlier reply left open.
    pub fn in_current_reply(&mut self, id: u64) -> &mut CallsWithId {
        let reply_number = self.reply_number;
        let same_id = self.with_id(id);
        if same_id.reply_number != reply_number {
            *same_id = CallsWithId { reply_number, last_settled: same_id.last_settled, ..CallsWithId::default() };
        }
        same_id
    }

    /// Adds a call that a reply asks for.
    pub fn announce(&mut self, block: Value, step: NodeId, snapshot: &mut Snapshot) {
        let id = block.get("id");
        let call = new_call(id, block.get("name"), block.get("arguments").payload(), snapshot);
        let node = snapshot.add(Some(step), Span::unknown(NoLengthReason::NotStarted), Body::Call(call));
        self.in_current_reply(id.hash()).announced.push_back(node);
    }

    pub fn note_event(&mut self, sequence: Option<u64>, call: NodeId) {
        if let Some(sequence) = sequence {
            self.by_event.insert(sequence, call);
        }
    }

    pub fn of_event(&self, sequence: u64) -> Option<NodeId> {
        self.by_event.get(&sequence).copied()
    }

    /// The call with this id that is running now.
    pub fn running(&self, id: u64) -> Option<NodeId> {
        self.by_id.get(&id)?.started.front().copied()
    }

    /// The call with this id, when none is known to be running.
    pub fn next_or_last(&self, id: u64) -> Option<NodeId> {
        let same_id = self.by_id.get(&id)?;
        same_id.announced.front().copied().or(same_id.last_settled)
    }
}

/// The hashes of a sub-call's parent's id and of its own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct SubCallKey {
    pub parent_id: u64,
    pub id: u64,
}

/// Finds open sub-calls, and parents that are not running calls of the model's.
#[derive(Default)]
pub(super) struct SubCallLookup {
    /// The sub-calls that have started and not settled, oldest first.
    open: FxHashMap<SubCallKey, VecDeque<NodeId>>,
    /// Emptied queues, kept so that a sub-call costs no allocation.
    spare_queues: Vec<VecDeque<NodeId>>,
    /// Every call among the first `nodes_indexed` nodes. Filled only when a parent is not a running call, which is rare.
    by_id: FxHashMap<u64, NodeId>,
    nodes_indexed: usize,
    /// The stand-ins for parents that have not been seen.
    pub missing_parents: FxHashMap<u64, NodeId>,
}

impl SubCallLookup {
    pub fn any_open(&self) -> bool {
        !self.open.is_empty()
    }

    #[inline]
    pub fn add_open(&mut self, key: SubCallKey, node: NodeId, snapshot: &Snapshot) {
        let queue = self.open.entry(key).or_insert_with(|| self.spare_queues.pop().unwrap_or_default());
        forget_abandoned(queue, snapshot);
        queue.push_back(node);
    }

    #[inline]
    pub fn take_oldest_open(&mut self, key: SubCallKey) -> Option<NodeId> {
        let Entry::Occupied(mut queue) = self.open.entry(key) else { return None };
        let oldest = queue.get_mut().pop_front();
        if queue.get().is_empty() {
            self.spare_queues.push(queue.remove());
        }
        oldest
    }

    pub fn latest_with_id(&mut self, id: u64, snapshot: &Snapshot) -> Option<NodeId> {
        for node in (self.nodes_indexed..snapshot.len()).map(NodeId::from_index) {
            if let Some(call) = snapshot[node].call() {
                self.by_id.insert(call.id.hash(), node);
            }
        }
        self.nodes_indexed = snapshot.len();
        self.by_id.get(&id).copied()
    }

    /// Turns the stand-in for a parent into the call itself, now that the call has been seen.
    pub fn claim_missing_parent(&mut self, id_hash: u64, id: Text, snapshot: &mut Snapshot) -> Option<NodeId> {
        let node = self.missing_parents.remove(&id_hash)?;
        snapshot.edit(node).body = Body::Call(Call { id, ..Call::default() });
        snapshot.start_new_generation();
        self.by_id.insert(id_hash, node);
        Some(node)
    }
}

#[inline]
pub(super) fn was_abandoned(call: NodeId, snapshot: &Snapshot) -> bool {
    snapshot[call].span.reason() == Some(NoLengthReason::NeverSettled)
}

/// Forgets the calls that were given up on, so that they cannot take the result of a call that starts now with their id.
pub(super) fn forget_abandoned(open: &mut VecDeque<NodeId>, snapshot: &Snapshot) {
    let abandoned_count = open.iter().take_while(|node| was_abandoned(**node, snapshot)).count();
    open.drain(..abandoned_count);
}
