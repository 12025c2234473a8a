//! The calls that wait for background work, in order of time, so that the one at an instant is found at once.

use crate::snapshot::{Body, Instant, Interval, NodeId, Purpose, Snapshot};
use rustc_hash::FxHashMap;

/// How many waits back from an instant one that still lasts is looked for.
const REACH: usize = 64;

/// By their nearest turn, each with its start.
#[derive(Clone, Default)]
pub(super) struct Waits(FxHashMap<NodeId, Vec<(Instant, NodeId)>>);

/// For a node of a child session, that session's turn.
pub(super) fn nearest_turn(id: NodeId, snapshot: &Snapshot) -> Option<NodeId> {
    snapshot.ancestors(id).find(|id| matches!(snapshot[*id].body, Body::Turn { .. }))
}

impl Waits {
    pub fn note(&mut self, id: NodeId, snapshot: &Snapshot) {
        let is_wait = snapshot[id].call().is_some_and(|call| call.purpose == Purpose::Wait);
        let Some(start) = snapshot[id].span.measured().filter(|_| is_wait).map(Interval::start) else { return };
        let Some(turn) = nearest_turn(id, snapshot) else { return };
        let waits = self.0.entry(turn).or_default();
        if let Err(place) = waits.binary_search(&(start, id)) {
            waits.insert(place, (start, id));
        }
    }

    /// The last of a turn's waits to begin by an instant, the latest first.
    pub fn begun_by(&self, turn: NodeId, instant: Instant) -> impl Iterator<Item = NodeId> {
        let waits = self.0.get(&turn).map_or(&[][..], Vec::as_slice);
        let begun = waits.partition_point(|(start, _)| *start <= instant);
        waits[..begun].iter().rev().take(REACH).map(|(_, id)| *id)
    }
}
