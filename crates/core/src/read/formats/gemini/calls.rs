//! Calls and their results. A batch is stamped once, when all of it has ended, so each call's length is an upper bound.

use super::state::Gemini;
use super::vocabulary::VOCABULARY;
use crate::json::{Kind, Text, Value};
use crate::read::edits::string_among;
use crate::read::fields::{date, leading_number};
use crate::read::transcript::{add_bound, tool};
use crate::read::vocabulary::Action;
use crate::snapshot::{Body, Call, Instant, Launch, Naming, NodeId, Purpose, Reason, Snapshot, Stop};

/// The error that Gemini CLI gives a call whose result it finds missing.
const NEVER_ANSWERED: &str = "Operation interrupted or cancelled.";
const IN_BACKGROUND: [&str; 2] = ["Command is running in background", "Command moved to background"];
/// How the lines begin that follow a command's own output.
const TRAILER: [&str; 7] = [
    "Error: ",
    "Exit Code: ",
    "Signal: ",
    "Background PIDs: ",
    "Process Group PGID: ",
    "</untrusted_context>",
    "[Exit Code: ",
];

/// Content is a list of parts, or one alone.
pub(super) fn each_part(content: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    content.only(Kind::List).items().chain(Some(content).filter(|part| part.exists() && part.kind() != Kind::List))
}

fn has_ended(call: Value) -> bool {
    matches!(&*call.get("status").name(), "success" | "error" | "cancelled")
}

/// Older versions write a reply that has no text only once its calls have ended.
pub(super) fn was_written_after_calls(message: Value, time: Option<Instant>) -> bool {
    let first = message.get("toolCalls").first();
    has_ended(first) && date(first.get("timestamp")).is_some_and(|end| Some(end) <= time)
}

impl Gemini {
    pub(super) fn read_calls(&mut self, calls: Value, message: u64, request: NodeId, snapshot: &mut Snapshot) {
        for (place, call) in calls.items().enumerate() {
            let listed = self.calls.listed.get(&(message, place)).copied();
            let node = listed.unwrap_or_else(|| self.start_call(call, request, snapshot));
            self.calls.listed.insert((message, place), node);
            if has_ended(call) {
                self.end_call(call, node, snapshot);
            }
        }
    }

    fn start_call(&mut self, call: Value, request: NodeId, snapshot: &mut Snapshot) -> NodeId {
        let id = call.get("id");
        let name = call.get("name").name();
        let arguments = call.get("args");
        let mut body = tool(snapshot, &name, id.text(), arguments.json());
        body.purpose = match &*name {
            "ask_user" | "exit_plan_mode" => Purpose::Question,
            name if VOCABULARY.action(name) == Action::Subagent => Purpose::Subagent,
            _ => Purpose::Tool,
        };
        let is_launch = body.purpose == Purpose::Subagent;
        let node = match self.calls.known.get(&id.hash()) {
            Some(&(answered, true)) => {
                snapshot.edit_call(answered, |known| (known.arguments, known.purpose) = (body.arguments, body.purpose));
                answered
            }
            _ => self.add_call(request, body, snapshot),
        };
        self.calls.known.insert(id.hash(), (node, false));
        if is_launch {
            let prompt = string_among(arguments, &["prompt", "objective", "request", "question"]).text();
            snapshot.offspring.launches.push(Launch {
                call: node,
                label: agent_name(call),
                prompt,
                starts_many: false,
            });
        }
        node
    }

    /// A call begins no earlier than its reply ended.
    fn add_call(&mut self, request: NodeId, call: Call, snapshot: &mut Snapshot) -> NodeId {
        let step = snapshot[request].links.parent.unwrap_or(request);
        let id = call.id.hash();
        let node = add_bound(snapshot, step, snapshot[request].span.end(), Body::Call(call));
        if self.transcript.ledger.open_step() != Some(step) {
            snapshot.abandon(node);
        }
        self.calls.open.insert(id, node);
        node
    }

    fn end_call(&mut self, call: Value, node: NodeId, snapshot: &mut Snapshot) {
        let time = date(call.get("timestamp"));
        let status = call.get("status");
        let child = call.get("agentId");
        if snapshot[node].span.end().is_none() {
            self.calls.open.remove(&call.get("id").hash());
            self.settle(node, each_part(call.get("result")), time, snapshot);
        } else if status.is("cancelled") && snapshot[node].span.end() < time {
            // It is written as cancelled at the key press, and again when its command has stopped.
            snapshot.settle(node, time);
        }
        snapshot.edit_call(node, |known| {
            known.is_error |= !status.is("success");
            if known.results().next().is_none() {
                known.result = call.get("resultDisplay").only(Kind::String).text();
            }
            if status.is("cancelled") {
                known.details_mut().error_name = status.text();
            }
            let diff = call.get("resultDisplay").only(Kind::Object).get("fileDiff");
            if diff.exists() {
                known.details_mut().changes = diff.json();
            }
        });
        if child.exists() && snapshot[node].details().is_none_or(|details| details.children_named == 0) {
            snapshot.edit_call(node, |known| known.purpose = Purpose::Subagent);
            snapshot.name_child(Naming {
                child: child.text(),
                call: Some(node),
                label: agent_name(call),
                is_inferred: false,
            });
        }
        if call.get("name").is("complete_task") && status.is("success") && self.is_in_open_step(node, snapshot) {
            self.end_turn(snapshot);
        }
    }

    fn is_in_open_step(&self, node: NodeId, snapshot: &Snapshot) -> bool {
        snapshot[node].links.parent == self.transcript.ledger.open_step()
    }

    fn settle<'a>(
        &mut self,
        node: NodeId,
        result: impl Iterator<Item = Value<'a>>,
        time: Option<Instant>,
        snapshot: &mut Snapshot,
    ) {
        snapshot.edit_call(node, |call| write_result(call, result));
        if snapshot[node].call().is_some_and(|call| is_command(call) && says(call, &IN_BACKGROUND)) {
            snapshot.start_background(node);
        }
        snapshot.settle(node, time);
        if self.is_in_open_step(node, snapshot) {
            self.note_work_until(time);
        }
    }

    /// Reads the results that go back to the model, which most often repeat the calls' own. False if there are none.
    pub(super) fn read_responses(&mut self, content: Value, time: Option<Instant>, snapshot: &mut Snapshot) -> bool {
        let mut has_any = false;
        for part in each_part(content).filter(|part| response_in(*part).exists()) {
            has_any = true;
            let id = response_in(part).get("id");
            let response = response_in(part).get("response");
            if !self.calls.known.contains_key(&id.hash()) {
                let call = tool(snapshot, &response_in(part).get("name").name(), id.text(), Text::default());
                let node = self.add_unlisted_call(call, snapshot);
                self.calls.known.insert(id.hash(), (node, true));
            }
            let Some(node) = self.calls.open.remove(&id.hash()) else { continue };
            if response.only(Kind::Object).get("error").is(NEVER_ANSWERED) || !self.is_in_open_step(node, snapshot) {
                snapshot.edit_call(node, |call| write_result(call, std::iter::once(part)));
                snapshot.set_span(node, snapshot[node].span.cut_short(Reason::Repaired));
                self.end_turn(snapshot);
            } else {
                self.settle(node, std::iter::once(part), time, snapshot);
            }
        }
        if has_any {
            self.note_work_until(time);
        }
        has_any
    }

    /// A call of which only the result has been seen.
    fn add_unlisted_call(&mut self, call: Call, snapshot: &mut Snapshot) -> NodeId {
        if let Some(request) = self.last_request {
            return self.add_call(request, call, snapshot);
        }
        let step = self.transcript.ledger.step(snapshot, None, None);
        let id = call.id.hash();
        let node = add_bound(snapshot, step, None, Body::Call(call));
        self.calls.open.insert(id, node);
        node
    }
}

fn response_in(part: Value) -> Value {
    part.only(Kind::Object).get("functionResponse")
}

fn agent_name(call: Value) -> Text {
    string_among(call.get("args"), &["agent_name"]).or(call.get("name")).text()
}

fn is_command(call: &Call) -> bool {
    VOCABULARY.action(call.name.as_deref().unwrap_or_default()) == Action::Command
}

/// Whether the result opens with one of these, inside its wrapper or not.
fn says(call: &Call, openings: &[&str]) -> bool {
    let start = call.result.start(120);
    openings.iter().any(|words| start.trim_start_matches("<untrusted_context>\n").starts_with(words))
}

fn write_result<'a>(call: &mut Call, result: impl Iterator<Item = Value<'a>>) {
    let mut texts = Vec::new();
    for part in result {
        let response = response_in(part).get("response");
        let [output, error] = ["output", "error"].map(|key| response.only(Kind::Object).get(key));
        call.is_error |= error.exists() && !error.is(NEVER_ANSWERED);
        let whole = response.or(part.only(Kind::Object).get("text")).or(part);
        let own = if output.or(error).exists() { [output, error] } else { [whole, whole.missing()] };
        texts.extend(own.map(Value::payload).into_iter().filter(|text| !text.is_empty()));
    }
    call.set_results(texts.into_iter());
    if !is_command(call) {
        return;
    }
    let tail = call.result.piece(call.result.raw().len().saturating_sub(600), 600).to_string();
    let trailer = tail.lines().rev().take_while(|line| TRAILER.iter().any(|words| line.starts_with(words)));
    let number = |name: &str| {
        trailer.clone().find_map(|line| leading_number(line.trim_start_matches('[').strip_prefix(name)?.as_bytes()))
    };
    call.set_exit_code(number("Exit Code: "));
    if says(call, &["Command was automatically cancelled because it exceeded the timeout"]) {
        call.details_mut().stopped = Some(Stop::Timeout);
    } else if number("Signal: ").is_some_and(|signal| signal > 0) {
        call.details_mut().stopped = Some(Stop::Signal);
    }
}
