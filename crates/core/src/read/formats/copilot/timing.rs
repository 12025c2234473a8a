//! When a call really ran. The time between its own two events includes approvals and hooks, which have events too.

use super::state::{Copilot, CopilotEvent, LoneCall};
use crate::json::JsonKind;
use crate::snapshot::{Bound, Instant, Interval, NodeId, Purpose, Retiming, Snapshot};

impl Copilot {
    pub(super) fn start_hook(&mut self, event: CopilotEvent, snapshot: &Snapshot) {
        let agent = &mut self.agents[event.agent];
        let Some(call) = &mut agent.lone_call else { return };
        // The hooks of a subagent's calls may come with no mark of whose they are.
        let is_launch = snapshot[call.node].call().is_some_and(|call| call.purpose == Purpose::Subagent);
        let session = event.data.get("input").only(JsonKind::Object).get("sessionId");
        let is_of_other_session =
            event.is_from_main_agent() && session.exists() && session.hash() != snapshot.about.id.hash();
        let hook_type = event.data.get("hookType").string();
        if is_launch || is_of_other_session {
            agent.lone_call = None;
        } else if runs_after_work(&hook_type) {
            call.work_end = call.work_end.or(event.time);
        } else if runs_before_work(&hook_type) {
            call.work_start = None;
        } else if call.is_working() {
            agent.lone_call = None;
        }
    }

    pub(super) fn end_hook(&mut self, event: CopilotEvent) {
        if runs_before_work(&event.data.get("hookType").string()) {
            self.set_work_start(event.agent, event.time);
        }
    }

    pub(super) fn set_work_start(&mut self, agent: usize, time: Option<Instant>) {
        if let Some(call) = &mut self.agents[agent].lone_call {
            call.work_start = time;
        }
    }

    /// Narrows a call that has just been settled to the time of its work, or else marks its length as an upper bound.
    pub(super) fn time_call(&mut self, node: NodeId, agent: usize, snapshot: &mut Snapshot) {
        let lone_call = self.agents[agent].lone_call.take_if(|call| call.node == node);
        if let Some(call) = lone_call
            && let Some(logged) = snapshot[node].span.measured()
            && let Some(work) = call.work_within(logged)
        {
            if work != logged {
                snapshot.retime(node, work, Bound::Exact, Retiming::Stamps);
            }
        } else {
            snapshot.edit(node).bound = Bound::AtMost;
        }
    }
}

impl LoneCall {
    fn is_working(&self) -> bool {
        self.work_start.is_some() && self.work_end.is_none()
    }

    /// When the work ran, if that is known and lies between the call's own two events.
    fn work_within(&self, logged: Interval) -> Option<Interval> {
        let start = self.work_start?;
        let end = self.work_end.unwrap_or(logged.end());
        if logged.contains(start) && logged.contains(end) { Interval::new(start, end) } else { None }
    }
}

fn runs_before_work(hook_type: &str) -> bool {
    matches!(hook_type, "preToolUse" | "permissionRequest")
}

fn runs_after_work(hook_type: &str) -> bool {
    matches!(hook_type, "postToolUse" | "postToolUseFailure")
}
