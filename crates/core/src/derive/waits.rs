//! The calls that wait for background work, in order of time, so that the one at an instant is found at once.

use crate::snapshot::{Body, Instant, NodeId, Purpose, Snapshot};
use rustc_hash::FxHashMap;

/// How many waits back from an instant to look for one that still lasts.
const REACH: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct WaitStart {
    start: Instant,
    call: NodeId,
}

#[derive(Clone, Default)]
pub(super) struct Waits {
    by_nearest_turn: FxHashMap<NodeId, Vec<WaitStart>>,
}

/// For a node of a child session, that session's turn.
pub(super) fn nearest_turn(id: NodeId, snapshot: &Snapshot) -> Option<NodeId> {
    snapshot.ancestors(id).find(|id| matches!(snapshot[*id].body, Body::Turn { .. }))
}

impl Waits {
    /// Keeps the node if it is a measured wait.
    pub fn record(&mut self, id: NodeId, snapshot: &Snapshot) {
        let node = &snapshot[id];
        let is_wait = node.call().is_some_and(|call| call.purpose == Purpose::Wait);
        if !is_wait {
            return;
        }
        let Some(interval) = node.span.measured() else { return };
        let Some(turn) = nearest_turn(id, snapshot) else { return };
        let wait = WaitStart { start: interval.start(), call: id };
        let waits = self.by_nearest_turn.entry(turn).or_default();
        if let Err(index) = waits.binary_search(&wait) {
            waits.insert(index, wait);
        }
    }

    /// The last of a turn's waits to begin by an instant, the latest first.
    pub fn begun_by(&self, turn: NodeId, instant: Instant) -> impl Iterator<Item = NodeId> {
        let waits = self.by_nearest_turn.get(&turn).map(Vec::as_slice).unwrap_or_default();
        let begun = waits.partition_point(|wait| wait.start <= instant);
        waits[..begun].iter().rev().take(REACH).map(|wait| wait.call)
    }
}
