//! When a call really ran. Its own two events include approvals and hooks, which have events too.

use super::state::{Copilot, Event, MAIN};
use crate::json::Kind;
use crate::snapshot::{Bound, Instant, Interval, NodeId, Purpose, Retiming, Snapshot};

impl Copilot {
    pub(super) fn start_hook(&mut self, event: Event, snapshot: &Snapshot) {
        let lone = &mut self.agents[event.agent].lone_call;
        let Some(call) = lone else { return };
        // The hooks of a subagent's calls may come with no mark of whose they are.
        let is_launch = snapshot[call.node].call().is_some_and(|call| call.purpose == Purpose::Subagent);
        let session = event.data.get("input").only(Kind::Object).get("sessionId");
        let is_of_other_session = event.agent == MAIN && session.exists() && session.hash() != snapshot.about.id.hash();
        match &*event.data.get("hookType").name() {
            _ if is_launch || is_of_other_session => *lone = None,
            "postToolUse" | "postToolUseFailure" => call.finished = call.finished.or(event.time),
            "preToolUse" | "permissionRequest" => call.ready = None,
            _ if call.finished.is_some() || call.ready.is_none() => {}
            _ => *lone = None,
        }
    }

    pub(super) fn end_hook(&mut self, event: Event) {
        if matches!(&*event.data.get("hookType").name(), "preToolUse" | "permissionRequest") {
            self.set_ready(event.agent, event.time);
        }
    }

    pub(super) fn set_ready(&mut self, agent: usize, time: Option<Instant>) {
        if let Some(call) = &mut self.agents[agent].lone_call {
            call.ready = time;
        }
    }

    /// For a call that has just been settled.
    pub(super) fn time_call(&mut self, node: NodeId, agent: usize, snapshot: &mut Snapshot) {
        let lone = self.agents[agent].lone_call.take_if(|call| call.node == node);
        let logged = snapshot[node].span.measured();
        let ran = lone.zip(logged).and_then(|(call, logged)| {
            Interval::new(call.ready?, call.finished.unwrap_or(logged.end()))
                .filter(|ran| logged.joined(*ran) == logged)
        });
        match ran {
            None => snapshot.edit(node).bound = Bound::AtMost,
            Some(ran) if Some(ran) != logged => snapshot.retime(node, ran, Bound::Exact, Retiming::Stamps),
            Some(_) => {}
        }
    }
}
