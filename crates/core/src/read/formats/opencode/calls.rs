//! Calls. One part holds a call with its result.

use super::fields::error_text;
use crate::json::{Kind, Text, Value};
use crate::read::fields::{leading_number, milliseconds, parts};
use crate::read::transcript;
use crate::snapshot::{Body, Call, NodeId, Purpose, Reason, Snapshot, Span, Stop};

const ABORTED: &str = "Tool execution aborted";
/// How much of a result's end holds what the shell tool adds.
const TRAILER_BYTES: usize = 500;

pub(super) fn facts(part: Value) -> Value {
    let state = part.get("state");
    let facts = state.get("metadata").or(state.get("structured")).only(Kind::Object);
    if is_of_version_2_stream(part) { facts.get("metadata").only(Kind::Object) } else { facts }
}

/// There a call's start is when the model began to write its arguments, and its facts lie one level deeper.
pub(super) fn is_of_version_2_stream(part: Value) -> bool {
    part.get("partID").exists()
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
    let name = part.get("tool").or(part.get("name")).name();
    let state = part.get("state");
    let facts = facts(part);
    let id = part.get("callID").or(part.get("id")).text();
    let mut call = transcript::tool(snapshot, &name, id, state.get("input").payload());
    call.purpose = match &*name {
        "question" | "plan_enter" | "plan_exit" => Purpose::Question,
        "task" | "subagent" => Purpose::Subagent,
        "execute" => Purpose::Program,
        _ => Purpose::Tool,
    };
    // A call that names no tool, or has bad arguments, is turned into one of `invalid`, which completes.
    call.is_error = state.get("status").is("error") || name == "invalid";
    // A program that throws completes too.
    call.is_error |= call.purpose == Purpose::Program && facts.get("error").raw() == b"true";
    let error = Some(error_text(state.get("error"))).filter(|error| !error.is_empty());
    let output = state.get("output").or(state.get("content")).or(facts.get("output").only(Kind::String));
    call.set_results(error.into_iter().chain(parts(output)).chain(state.get("attachments").items().map(attachment)));
    if matches!(&*name, "bash" | "shell") {
        call.set_exit_code(leading_number(facts.get("exit").raw()));
        if let Some(stop) = stop(facts, &call.result) {
            (call.is_error, call.details_mut().stopped) = (true, Some(stop));
        }
    }
    if facts.get("files").or(facts.get("diff")).or(facts.get("exists")).exists() {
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

/// The calls that a program made. They have no times, and no results.
pub(super) fn add_sub_calls(part: Value, program: NodeId, snapshot: &mut Snapshot) {
    for record in facts(part).get("toolCalls").only(Kind::List).items() {
        let mut call =
            transcript::tool(snapshot, &record.get("tool").name(), Text::default(), record.get("input").payload());
        call.is_error = record.get("status").is("error");
        snapshot.add(Some(program), Span::unknown(Reason::NoTimes), Body::Call(call));
    }
}

fn stop(facts: Value, result: &Text) -> Option<Stop> {
    if facts.get("timeout").raw() == b"true" {
        return Some(Stop::Timeout);
    }
    if facts.get("signal").exists() {
        return Some(Stop::Signal);
    }
    if facts.get("exit").exists() {
        return None;
    }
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
