//! Calls, their results, and approvals.

use super::state::{Copilot, Event, LoneCall, MAIN, OpenCall};
use crate::json::{Kind, Text};
use crate::read::fields::parts;
use crate::read::transcript;
use crate::snapshot::{Body, Call, NoteKind, Purpose, Reason, Snapshot, Span};

impl Copilot {
    pub(super) fn start_call(&mut self, event: Event, snapshot: &mut Snapshot) {
        let name = event.data.get("toolName").name();
        let id = event.data.get("toolCallId");
        if self.own_commands.contains(&id.hash()) {
            return;
        }
        let purpose = match &*name {
            "ask_user" | "exit_plan_mode" => Purpose::Question,
            "task" => Purpose::Subagent,
            "read_agent" | "read_bash" | "read_powershell" => Purpose::Wait,
            _ => Purpose::Tool,
        };
        let call =
            Call { purpose, ..transcript::tool(snapshot, &name, id.text(), event.data.get("arguments").payload()) };
        let place = self.working_place(event, snapshot);
        let node = snapshot.add(Some(place), Span::started(event.time), Body::Call(call));
        let agent = &mut self.agents[event.agent];
        agent.open_calls += 1;
        agent.lone_call = (agent.open_calls == 1).then_some(LoneCall { node, ready: event.time, finished: None });
        self.open_calls.insert(id.hash(), OpenCall { node, agent: event.agent });
        if purpose == Purpose::Subagent {
            self.launches.insert(id.hash(), node);
            self.subagents.remove(&id.hash());
        }
        self.advance(event);
    }

    /// A command that the person runs is no work of the agent's.
    pub(super) fn request_by_person(&mut self, event: Event, snapshot: &mut Snapshot) {
        self.own_commands.insert(event.data.get("toolCallId").hash());
        self.add_remark("!".into(), event.data.get("arguments").payload(), event, snapshot);
    }

    pub(super) fn settle_call(&mut self, event: Event, snapshot: &mut Snapshot) {
        let data = event.data;
        let id = event.data.get("toolCallId");
        let result = data.get("result");
        let error = data.get("error").only(Kind::Object);
        let content =
            result.only(Kind::Object).get("content").or(result).or(error.get("message")).or(data.get("error"));
        if self.own_commands.remove(&id.hash()) {
            self.add_remark("!".into(), content.payload(), event, snapshot);
            return;
        }
        let OpenCall { node, agent } = self.open_calls.remove(&id.hash()).unwrap_or_else(|| {
            let place = self.place(event, snapshot);
            let call = Call { id: id.text(), ..Call::default() };
            OpenCall { node: snapshot.add(Some(place), Span::ended(None), Body::Call(call)), agent: event.agent }
        });
        snapshot.edit_call(node, |call| {
            call.set_results(parts(content));
            call.is_error = data.get("success").raw() == b"false";
            if error.get("code").exists() {
                call.details_mut().error_code = error.get("code").payload();
            }
        });
        // A resume writes the results that a kill cut off.
        if data.get("model").is("resumed") {
            return snapshot.set_span(node, snapshot[node].span.cut_short(Reason::Repaired));
        }
        let event = Event { agent, ..event };
        self.follow_work(node, event, snapshot);
        let agent = &mut self.agents[event.agent];
        (agent.open_calls, agent.request) = (agent.open_calls.saturating_sub(1), None);
        snapshot.abandon_beneath(node);
        snapshot.settle(node, event.time);
        self.time_call(node, event.agent, snapshot);
        if event.agent != MAIN || !self.is_finished {
            self.advance(event);
        }
    }

    pub(super) fn ask_approval(&mut self, event: Event, snapshot: &mut Snapshot) {
        let asked = event.data.get("permissionRequest");
        let call = self.open_calls.get(&asked.get("toolCallId").hash()).map(|call| (call.node, call.agent));
        let event = Event { agent: call.map_or(event.agent, |(_, agent)| agent), ..event };
        let request_id = event.data.get("requestId").hash();
        if event.data.get("resolvedByHook").flag() {
            self.approvals.insert(request_id, (None, event.agent));
            return self.set_ready(event.agent, event.time);
        }
        self.set_ready(event.agent, None);
        let subject = ["fullCommandText", "fileName", "path", "url", "toolName", "intention", "kind"];
        let texts = subject.iter().flat_map(|key| parts(asked.get(key))).collect();
        let place = self.place(event, snapshot);
        let note = snapshot.add(
            Some(place),
            Span::started(event.time),
            Body::note(NoteKind::Approval, Text::default(), texts),
        );
        snapshot.edit_note(note, |note| note.about = call.map(|(node, _)| node));
        self.approvals.insert(request_id, (Some(note), event.agent));
    }

    pub(super) fn decide_approval(&mut self, event: Event, snapshot: &mut Snapshot) {
        let Some((note, agent)) = self.approvals.remove(&event.data.get("requestId").hash()) else { return };
        self.set_ready(agent, event.time);
        if let Some(note) = note {
            snapshot.settle(note, event.time);
            snapshot.edit_note(note, |note| note.label = event.data.get("result").get("kind").text());
        }
    }
}
