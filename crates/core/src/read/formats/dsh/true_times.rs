//! `sublane/timing` events: when a call really ran, as the dsh plugin saw it. They are never part of a log on disk.

use crate::json::Value;
use crate::read::fields::milliseconds;
use crate::snapshot::{Bound, Interval, NodeId, Retiming, Snapshot, Span};
use rustc_hash::FxHashMap;

/// The log's stamps are whole milliseconds, so a true span may poke out of the logged one by this much.
const ROUNDING_NANOSECONDS: i64 = 2_000_000;

#[derive(Default)]
pub(super) struct TrueTimes {
    /// Times whose call has not settled, by its id.
    waiting: FxHashMap<u64, Vec<Interval>>,
    /// Calls by id, up to `indexed`.
    calls: FxHashMap<u64, Vec<NodeId>>,
    indexed: usize,
}

impl TrueTimes {
    /// Gives a settled call the true time that lies inside its logged one, if that is known.
    pub fn apply_to(&mut self, node: NodeId, snapshot: &mut Snapshot) {
        if self.waiting.is_empty() {
            return;
        }
        let (Some(call), Some(logged)) = (snapshot[node].call(), snapshot[node].span.measured()) else { return };
        let is_retimed = call.details.as_ref().is_some_and(|details| details.logged.is_some());
        let Some(times) = self.waiting.get_mut(&call.id.hash()).filter(|_| !is_retimed) else { return };
        let fits = |time: &Interval| {
            time.start() >= logged.start().shifted(-ROUNDING_NANOSECONDS)
                && time.end() <= logged.end().shifted(ROUNDING_NANOSECONDS)
        };
        if let Some(place) = times.iter().position(fits) {
            snapshot.retime(node, times.remove(place), Bound::Exact, Retiming::Plugin);
        }
    }

    pub fn read(&mut self, data: Value, snapshot: &mut Snapshot) {
        let span = Span::between(milliseconds(data.get("start")), milliseconds(data.get("end")));
        let (Some(time), id) = (span.measured(), data.get("callId").hash()) else { return };
        self.waiting.entry(id).or_default().push(time);
        for node in (std::mem::replace(&mut self.indexed, snapshot.len())..snapshot.len()).map(NodeId::from_index) {
            if let Some(call) = snapshot[node].call() {
                self.calls.entry(call.id.hash()).or_default().push(node);
            }
        }
        let namesakes = self.calls.get(&id).map_or(&[][..], Vec::as_slice);
        let around = namesakes.iter().rev().find(|node| {
            snapshot[**node]
                .span
                .measured()
                .is_some_and(|logged| logged.contains(time.start().shifted(time.length().nanoseconds() / 2)))
        });
        if let Some(&node) = around.or(namesakes.last()) {
            self.apply_to(node, snapshot);
        }
    }
}
