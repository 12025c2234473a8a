//! Calls, and the subagents that they start. One part holds a call with its result.

use super::fields::error_text;
use crate::json::{Kind, Text, Value};
use crate::read::fields::{leading_number, milliseconds, parts};
use crate::read::transcript;
use crate::snapshot::{Call, Instant, Naming, NodeId, Purpose, Reason, Snapshot, Span, Stop};
use rustc_hash::{FxHashMap, FxHashSet};

const ABORTED: &str = "Tool execution aborted";
/// How much of a result's end holds what the shell tool adds.
const TRAILER_BYTES: usize = 500;

fn facts(part: Value) -> Value {
    let state = part.get("state");
    state.get("metadata").or(state.get("structured")).only(Kind::Object)
}

pub(super) fn span(part: Value) -> Span {
    let state = part.get("state");
    let time = state.get("time").or(part.get("time"));
    let start = milliseconds(time.get("start").or(time.get("ran")));
    let end = milliseconds(time.get("end").or(time.get("completed")));
    match &*state.get("status").name() {
        "pending" | "streaming" => Span::unknown(Reason::NotStarted),
        "running" => Span::started(start),
        // An abort that finds no start writes its own time for both.
        "error" if start == end && state.get("error").only(Kind::String).is(ABORTED) => Span::unknown(Reason::Repaired),
        _ => Span::between(start, end),
    }
}

pub(super) fn call(part: Value, snapshot: &mut Snapshot) -> Call {
    let (name, state, facts) = (part.get("tool").or(part.get("name")).name(), part.get("state"), facts(part));
    let id = part.get("callID").or(part.get("id")).text();
    let mut call = transcript::tool(snapshot, &name, id, state.get("input").payload());
    call.purpose = match &*name {
        "question" | "plan_enter" | "plan_exit" => Purpose::Question,
        "task" | "subagent" => Purpose::Subagent,
        _ => Purpose::Tool,
    };
    // A call that names no tool, or has bad arguments, is turned into one of `invalid`, which completes.
    call.is_error = state.get("status").is("error") || name == "invalid";
    let error = Some(error_text(state.get("error"))).filter(|error| !error.is_empty());
    let output = state.get("output").or(state.get("content")).or(facts.get("output").only(Kind::String));
    call.set_results(error.into_iter().chain(parts(output)).chain(state.get("attachments").items().map(attachment)));
    if matches!(&*name, "bash" | "shell") {
        call.set_exit_code(leading_number(facts.get("exit").raw()));
        if let Some(stop) = stop(&call.result).filter(|_| !facts.get("exit").exists()) {
            (call.is_error, call.details_mut().stopped) = (true, Some(stop));
        }
    }
    if facts.get("diff").or(facts.get("exists")).exists() {
        call.details_mut().changes = facts.json();
    }
    call
}

/// A picture is given the shape that the views know.
pub(super) fn attachment(file: Value) -> Text {
    let url = file.get("url").only(Kind::String);
    if !url.raw().starts_with(b"\"data:image") {
        return file.json();
    }
    Text::owned([br#"{"type":"image","url":"#, url.raw(), b"}"].concat(), crate::json::Encoding::Json)
}

fn stop(result: &Text) -> Option<Stop> {
    let trailer = &result.raw()[result.raw().len().saturating_sub(TRAILER_BYTES)..];
    let says = |words: &str| memchr::memmem::find(trailer, words.as_bytes()).is_some();
    let timeout = says("tool terminated command after exceeding timeout").then_some(Stop::Timeout);
    timeout.or(says("User aborted the command").then_some(Stop::Signal))
}

/// Whether a person turned the call down, which ends the turn.
pub(super) fn was_refused(call: &Call) -> bool {
    let says = |words: &&str| call.result.start(200).contains(words);
    call.is_error
        && ["The user rejected permission to use this specific tool call.", "The user dismissed"].iter().any(says)
}

#[derive(Default)]
pub(super) struct Subagents {
    named: FxHashSet<u64>,
    /// The calls that left each session at work in the background.
    working: FxHashMap<u64, Vec<NodeId>>,
}

impl Subagents {
    pub fn note_call(&mut self, part: Value, node: NodeId, snapshot: &mut Snapshot) {
        let (facts, input) = (facts(part), part.get("state").get("input").only(Kind::Object));
        let child = facts.get("sessionId").or(facts.get("sessionID")).only(Kind::String);
        let is_launch = snapshot[node].call().is_some_and(|call| call.purpose == Purpose::Subagent);
        if !is_launch || !child.exists() || snapshot[node].inherited {
            return;
        }
        // A later call can give the same session more to do.
        if self.named.insert(child.hash()) {
            let label = input.get("description").only(Kind::String).text();
            snapshot.name_child(Naming { child: child.text(), call: Some(node), label, is_inferred: false });
        }
        if facts.get("background").raw() == b"true" {
            snapshot.start_background(node);
            self.working.entry(child.hash()).or_default().push(node);
        }
    }

    /// Reads `<task id="…" state="…">`, which tells that background work is over. False for any other text.
    pub fn read_notice(&mut self, text: &Text, time: Option<Instant>, snapshot: &mut Snapshot) -> bool {
        let start = text.start(200);
        let ["<task id=", id, " state=", state, ..] = start.split('"').collect::<Vec<_>>()[..] else { return false };
        for call in self.working.remove(&Text::from(id).hash()).unwrap_or_default() {
            snapshot.end_background(call, time, state.into(), state == "error");
        }
        true
    }
}
