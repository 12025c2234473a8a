//! Calls and when they end. A batch is stamped once, when all of it has ended, so each call's length is an upper bound.

use super::content::{each_part, function_response};
use super::results::{is_in_background, is_never_answered, write_result, write_status};
use super::state::{CallInMessage, Gemini, GeminiCall};
use super::vocabulary::VOCABULARY;
use crate::json::{Text, Value};
use crate::read::edits::string_among;
use crate::read::fields::date;
use crate::read::transcript::{self, add_upper_bounded};
use crate::read::vocabulary::Action;
use crate::snapshot::{Body, Call, Instant, Launch, NamedChild, NoLengthReason, NodeId, Purpose, Snapshot};

/// The arguments in which a subagent may be given its task.
const TASK_ARGUMENTS: [&str; 4] = ["prompt", "objective", "request", "question"];

/// Older versions write a reply that has no text only once its calls have ended.
pub(super) fn was_written_after_calls(message: Value, time: Option<Instant>) -> bool {
    let first_call = message.get("toolCalls").first();
    has_ended(first_call) && date(first_call.get("timestamp")).is_some_and(|end| Some(end) <= time)
}

impl Gemini {
    pub(super) fn read_calls(&mut self, calls: Value, message_id: u64, request: NodeId, snapshot: &mut Snapshot) {
        for (index, logged_call) in calls.items().enumerate() {
            let key = CallInMessage { message_id, index };
            let node = if let Some(&node) = self.calls.listed.get(&key) {
                node
            } else {
                let node = self.start_call(logged_call, request, snapshot);
                self.calls.listed.insert(key, node);
                node
            };
            if has_ended(logged_call) {
                self.end_call(logged_call, node, snapshot);
            }
        }
    }

    fn start_call(&mut self, logged_call: Value, request: NodeId, snapshot: &mut Snapshot) -> NodeId {
        let id = logged_call.get("id");
        let name = logged_call.get("name").string();
        let arguments = logged_call.get("args");
        let purpose = purpose_of_tool(&name);
        let mut call = transcript::tool_call(snapshot, &name, id.text(), arguments.json());
        call.purpose = purpose;

        let node = if let Some(earlier) = self.calls.latest_by_id.get(&id.hash())
            && earlier.has_only_result
        {
            snapshot.edit_call(earlier.node, |existing| {
                existing.arguments = call.arguments;
                existing.purpose = purpose;
            });
            earlier.node
        } else {
            self.add_call(request, call, snapshot)
        };
        self.calls.latest_by_id.insert(id.hash(), GeminiCall { node, has_only_result: false });

        if purpose == Purpose::Subagent {
            let prompt = string_among(arguments, &TASK_ARGUMENTS).text();
            let label = subagent_name(logged_call);
            snapshot.child_sessions.launches.push(Launch { call: node, label, prompt, starts_many: false });
        }
        node
    }

    /// A call begins no earlier than its reply ended.
    fn add_call(&mut self, request: NodeId, call: Call, snapshot: &mut Snapshot) -> NodeId {
        let step = snapshot[request].links.parent.unwrap_or(request);
        let start = snapshot[request].span.end();
        let node = self.add_open_call(step, start, call, snapshot);
        if self.transcript.tracker.open_step() != Some(step) {
            snapshot.abandon(node);
        }
        node
    }

    fn add_open_call(&mut self, step: NodeId, start: Option<Instant>, call: Call, snapshot: &mut Snapshot) -> NodeId {
        let id = call.id.hash();
        let node = add_upper_bounded(snapshot, step, start, Body::Call(call));
        self.calls.open.insert(id, node);
        node
    }

    fn end_call(&mut self, logged_call: Value, node: NodeId, snapshot: &mut Snapshot) {
        let time = date(logged_call.get("timestamp"));
        let status = logged_call.get("status");
        let known_end = snapshot[node].span.end();
        if known_end.is_none() {
            self.calls.open.remove(&logged_call.get("id").hash());
            self.settle_call(node, each_part(logged_call.get("result")), time, snapshot);
        } else if status.is("cancelled") && known_end < time {
            // A call is written as cancelled at the key press, and again when its command has stopped.
            snapshot.settle(node, time);
        }
        snapshot.edit_call(node, |call| write_status(call, logged_call));
        name_subagent(logged_call, node, snapshot);
        let completes_task = logged_call.get("name").is("complete_task") && status.is("success");
        if completes_task && self.is_in_open_step(node, snapshot) {
            self.end_turn(snapshot);
        }
    }

    fn is_in_open_step(&self, node: NodeId, snapshot: &Snapshot) -> bool {
        snapshot[node].links.parent == self.transcript.tracker.open_step()
    }

    fn settle_call<'a>(
        &mut self,
        node: NodeId,
        result_parts: impl IntoIterator<Item = Value<'a>>,
        time: Option<Instant>,
        snapshot: &mut Snapshot,
    ) {
        snapshot.edit_call(node, |call| write_result(call, result_parts));
        if snapshot[node].call().is_some_and(is_in_background) {
            snapshot.start_background(node);
        }
        snapshot.settle(node, time);
        if self.is_in_open_step(node, snapshot) {
            self.extend_turn_to(time);
        }
    }

    /// Reads the results that go back to the model, which most often repeat the calls' own. False if there are none.
    pub(super) fn read_function_responses(
        &mut self,
        content: Value,
        time: Option<Instant>,
        snapshot: &mut Snapshot,
    ) -> bool {
        let mut has_any = false;
        for part in each_part(content) {
            if function_response(part).exists() {
                has_any = true;
                self.read_function_response(part, time, snapshot);
            }
        }
        if has_any {
            self.extend_turn_to(time);
        }
        has_any
    }

    fn read_function_response(&mut self, part: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let response = function_response(part);
        let id = response.get("id").hash();
        if !self.calls.latest_by_id.contains_key(&id) {
            let node = self.add_unlisted_call(response, snapshot);
            self.calls.latest_by_id.insert(id, GeminiCall { node, has_only_result: true });
        }
        let Some(node) = self.calls.open.remove(&id) else { return };
        if is_never_answered(response) || !self.is_in_open_step(node, snapshot) {
            snapshot.edit_call(node, |call| write_result(call, [part]));
            snapshot.set_span(node, snapshot[node].span.cut_short(NoLengthReason::Repaired));
            self.end_turn(snapshot);
        } else {
            self.settle_call(node, [part], time, snapshot);
        }
    }

    /// Adds a call of which only the result has been seen.
    fn add_unlisted_call(&mut self, response: Value, snapshot: &mut Snapshot) -> NodeId {
        let name = response.get("name").string();
        let call = transcript::tool_call(snapshot, &name, response.get("id").text(), Text::default());
        if let Some(request) = self.last_request {
            return self.add_call(request, call, snapshot);
        }
        let step = self.transcript.tracker.find_or_start_step(snapshot, None, None);
        self.add_open_call(step, None, call, snapshot)
    }
}

fn has_ended(logged_call: Value) -> bool {
    matches!(&*logged_call.get("status").string(), "success" | "error" | "cancelled")
}

fn purpose_of_tool(name: &str) -> Purpose {
    match name {
        "ask_user" | "exit_plan_mode" => Purpose::Question,
        _ if VOCABULARY.action(name) == Action::Subagent => Purpose::Subagent,
        _ => Purpose::Tool,
    }
}

/// Ties a call to the session of the subagent that it started, if it names one.
fn name_subagent(logged_call: Value, node: NodeId, snapshot: &mut Snapshot) {
    let subagent_id = logged_call.get("agentId");
    let is_named = snapshot[node].details().is_some_and(|details| details.children_named > 0);
    if !subagent_id.exists() || is_named {
        return;
    }
    snapshot.edit_call(node, |call| call.purpose = Purpose::Subagent);
    let child = subagent_id.text();
    let label = subagent_name(logged_call);
    snapshot.name_child(NamedChild { child, call: Some(node), label, is_inferred: false });
}

fn subagent_name(logged_call: Value) -> Text {
    string_among(logged_call.get("args"), &["agent_name"]).or(logged_call.get("name")).text()
}
