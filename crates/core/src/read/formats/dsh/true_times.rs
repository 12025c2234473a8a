//! `sublane/timing` events, which say when a call really ran, as the dsh plugin saw it. No log on disk holds them.

use crate::json::Value;
use crate::read::fields::milliseconds;
use crate::read::true_length::lies_inside;
use crate::snapshot::{Bound, Interval, NodeId, Retiming, Snapshot, Span};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct TrueTimes {
    /// Times whose call has not settled, by the hash of its id.
    waiting: FxHashMap<u64, Vec<Interval>>,
    /// The calls among the first `nodes_indexed` nodes.
    calls_by_id: FxHashMap<u64, Vec<NodeId>>,
    nodes_indexed: usize,
}

impl TrueTimes {
    /// Gives a settled call the true time that lies inside its logged one, if that is known.
    pub fn apply_to(&mut self, node: NodeId, snapshot: &mut Snapshot) {
        if self.waiting.is_empty() {
            return;
        }
        let Some(call) = snapshot[node].call() else { return };
        let Some(logged) = snapshot[node].span.measured() else { return };
        let is_retimed = call.details.as_ref().is_some_and(|details| details.logged.is_some());
        if is_retimed {
            return;
        }
        let Some(times) = self.waiting.get_mut(&call.id.hash()) else { return };
        if let Some(index) = times.iter().position(|time| lies_inside(*time, logged)) {
            let time = times.remove(index);
            snapshot.retime(node, time, Bound::Exact, Retiming::Plugin);
        }
    }

    pub fn read(&mut self, data: Value, snapshot: &mut Snapshot) {
        let start = milliseconds(data.get("start"));
        let end = milliseconds(data.get("end"));
        let id = data.get("callId").hash();
        let Some(time) = Span::between(start, end).measured() else { return };
        self.waiting.entry(id).or_default().push(time);
        self.index_new_calls(snapshot);
        if let Some(call) = self.likeliest_call(id, time, snapshot) {
            self.apply_to(call, snapshot);
        }
    }

    fn index_new_calls(&mut self, snapshot: &Snapshot) {
        for node in (self.nodes_indexed..snapshot.len()).map(NodeId::from_index) {
            if let Some(call) = snapshot[node].call() {
                self.calls_by_id.entry(call.id.hash()).or_default().push(node);
            }
        }
        self.nodes_indexed = snapshot.len();
    }

    /// Of the calls with an id, the last that was running in the middle of `time`, or else the last of all.
    fn likeliest_call(&self, id: u64, time: Interval, snapshot: &Snapshot) -> Option<NodeId> {
        let calls = self.calls_by_id.get(&id)?;
        let middle = time.start().shifted(time.length().nanoseconds() / 2);
        let was_running = |call: &&NodeId| snapshot[**call].span.measured().is_some_and(|span| span.contains(middle));
        calls.iter().rfind(was_running).or(calls.last()).copied()
    }
}
