//! Calls and their results.

use super::state::{Copilot, CopilotEvent, LoneCall, UnsettledCall};
use crate::json::{JsonKind, Value};
use crate::read::fields::parts;
use crate::read::transcript;
use crate::snapshot::{Body, Call, NoLengthReason, NodeId, Purpose, Snapshot, Span};

/// The label of a command that the person ran, and of its result.
const USER_COMMAND_LABEL: &str = "!";

impl Copilot {
    pub(super) fn start_call(&mut self, event: CopilotEvent, snapshot: &mut Snapshot) {
        let name = event.data.get("toolName").string();
        let id = event.data.get("toolCallId");
        let id_hash = id.hash();
        if self.user_commands.contains(&id_hash) {
            return;
        }
        let purpose = purpose_of(&name);
        let arguments = event.data.get("arguments").payload();
        let call = Call { purpose, ..transcript::tool_call(snapshot, &name, id.text(), arguments) };
        let node = self.add_work(Span::started(event.time), Body::Call(call), event, snapshot);
        let agent = &mut self.agents[event.agent];
        agent.open_call_count += 1;
        let is_alone = agent.open_call_count == 1;
        agent.lone_call = is_alone.then_some(LoneCall { node, work_start: event.time, work_end: None });
        self.open_calls.insert(id_hash, UnsettledCall { node, agent: event.agent });
        if purpose == Purpose::Subagent {
            self.launches.insert(id_hash, node);
            self.subagent_indexes.remove(&id_hash);
        }
        self.mark_active(event);
    }

    /// A command that the person runs is no work of the agent's.
    pub(super) fn read_user_command(&mut self, event: CopilotEvent, snapshot: &mut Snapshot) {
        self.user_commands.insert(event.data.get("toolCallId").hash());
        let arguments = event.data.get("arguments").payload();
        self.add_context_note(USER_COMMAND_LABEL.into(), arguments, event, snapshot);
    }

    pub(super) fn settle_call(&mut self, event: CopilotEvent, snapshot: &mut Snapshot) {
        let data = event.data;
        let id = data.get("toolCallId");
        if self.user_commands.remove(&id.hash()) {
            self.add_context_note(USER_COMMAND_LABEL.into(), result_content(data).payload(), event, snapshot);
            return;
        }
        let call = match self.open_calls.remove(&id.hash()) {
            Some(call) => call,
            None => self.add_call_without_start(id, event, snapshot),
        };
        snapshot.edit_call(call.node, |call| read_result(data, call));
        // A resume writes the results that a kill cut off.
        if data.get("model").is("resumed") {
            let span = snapshot[call.node].span.cut_short(NoLengthReason::Repaired);
            snapshot.set_span(call.node, span);
            return;
        }
        self.end_call(call.node, CopilotEvent { agent: call.agent, ..event }, snapshot);
    }

    fn add_call_without_start(&mut self, id: Value, event: CopilotEvent, snapshot: &mut Snapshot) -> UnsettledCall {
        let call = Call { id: id.text(), ..Call::default() };
        let node = self.add_node(Span::ended(None), Body::Call(call), event, snapshot);
        UnsettledCall { node, agent: event.agent }
    }

    fn end_call(&mut self, node: NodeId, event: CopilotEvent, snapshot: &mut Snapshot) {
        self.track_background_work(node, event, snapshot);
        let agent = &mut self.agents[event.agent];
        agent.open_call_count = agent.open_call_count.saturating_sub(1);
        agent.request = None;
        snapshot.abandon_beneath(node);
        snapshot.settle(node, event.time);
        self.time_call(node, event.agent, snapshot);
        let is_after_final_reply = event.is_from_main_agent() && self.is_finished;
        if !is_after_final_reply {
            self.mark_active(event);
        }
    }
}

fn purpose_of(tool_name: &str) -> Purpose {
    match tool_name {
        "ask_user" | "exit_plan_mode" => Purpose::Question,
        "task" => Purpose::Subagent,
        "read_agent" | "read_bash" | "read_powershell" => Purpose::Wait,
        _ => Purpose::Tool,
    }
}

/// What a call gave back, or else its error. Each may be logged bare or inside an object.
fn result_content(data: Value) -> Value {
    let result = data.get("result");
    let error = data.get("error");
    let result_content = result.only(JsonKind::Object).get("content").or(result);
    let error_message = error.only(JsonKind::Object).get("message").or(error);
    result_content.or(error_message)
}

fn read_result(data: Value, call: &mut Call) {
    call.set_results(parts(result_content(data)));
    call.is_error = data.get("success").raw() == b"false";
    let error_code = data.get("error").only(JsonKind::Object).get("code");
    if error_code.exists() {
        call.details_mut().error_code = error_code.payload();
    }
}
