//! Calls. One part holds a call with its result.

use super::fields::error_text;
use crate::json::{Encoding, JsonKind, Text, Value};
use crate::read::fields::{leading_number, milliseconds, parts};
use crate::read::transcript;
use crate::snapshot::{Body, Bound, Call, Instant, NoLengthReason, NodeId, Purpose, Snapshot, Span, Stop};

const ABORT_ERROR: &str = "Tool execution aborted";
const REFUSAL_ERRORS: [&str; 2] =
    ["The user rejected permission to use this specific tool call.", "The user dismissed"];
/// How much of a result's start is searched for a refusal.
const REFUSAL_BYTES: usize = 200;
/// How much of a result's end holds what the shell tool adds.
const TRAILER_BYTES: usize = 500;
/// How many calls a late one is moved ahead of, at most.
const MAX_CALLS_OVERTAKEN: usize = 256;

/// What a tool says of its own run, apart from its output.
pub(super) fn metadata(part: Value) -> Value {
    let state = part.get("state");
    let metadata = state.get("metadata").or(state.get("structured")).only(JsonKind::Object);
    if is_of_version_2_stream(part) { metadata.get("metadata").only(JsonKind::Object) } else { metadata }
}

/// In OpenCode 2's stream a call starts when the model begins to write its arguments, and its metadata lies one level
/// deeper.
pub(super) fn is_of_version_2_stream(part: Value) -> bool {
    part.get("partID").exists()
}

/// Adds a part's call to a step, with its sub-calls.
pub(super) fn add_call(part: Value, step: NodeId, snapshot: &mut Snapshot) -> NodeId {
    let span = read_span(part);
    let call = read_call(part, snapshot);
    let before = first_call_begun_after(span.start(), step, snapshot);
    let node = snapshot.insert(Some(step), before, span, Body::Call(call));
    // A call's span begins before any wait for permission.
    snapshot.edit(node).bound = Bound::AtMost;
    add_sub_calls(part, node, snapshot);
    node
}

/// The stream logs a call when it ends, so a call must be put before those that began after it.
fn first_call_begun_after(start: Option<Instant>, step: NodeId, snapshot: &Snapshot) -> Option<NodeId> {
    let start = start?;
    let latest_first = std::iter::successors(snapshot[step].links.last_child, |id| snapshot[*id].links.previous);
    let is_later_call = |id: &NodeId| snapshot[*id].call().is_some() && snapshot[*id].span.start() > Some(start);
    latest_first.take(MAX_CALLS_OVERTAKEN).take_while(is_later_call).last()
}

fn read_span(part: Value) -> Span {
    let state = part.get("state");
    let time = state.get("time").or(part.get("time"));
    let start = milliseconds(time.get("start").or(time.get("ran")));
    let end = milliseconds(time.get("end").or(time.get("completed")));
    match &*state.get("status").string() {
        "pending" | "streaming" => Span::unknown(NoLengthReason::NotStarted),
        "running" => Span::started(start),
        // An abort that finds no start writes its own time as both the start and the end.
        "error" if start == end && state.get("error").is(ABORT_ERROR) => Span::unknown(NoLengthReason::Repaired),
        _ => Span::between(start, end),
    }
}

fn read_call(part: Value, snapshot: &mut Snapshot) -> Call {
    let name = part.get("tool").or(part.get("name")).string();
    let state = part.get("state");
    let metadata = metadata(part);
    let id = part.get("callID").or(part.get("id")).text();
    let mut call = transcript::tool_call(snapshot, &name, id, state.get("input").payload());
    call.purpose = purpose_of(&name);
    // A call that names no tool, or has bad arguments, is turned into one of `invalid`, which completes.
    let is_invalid = name == "invalid";
    // A program that throws completes too.
    let has_thrown = call.purpose == Purpose::Program && metadata.get("error").raw() == b"true";
    call.is_error = state.get("status").is("error") || is_invalid || has_thrown;
    call.set_results(read_results(state, metadata));
    if matches!(&*name, "bash" | "shell") {
        call.set_exit_code(leading_number(metadata.get("exit").raw()));
        if let Some(stop) = read_stop(metadata, &call.result) {
            call.is_error = true;
            call.details_mut().stopped = Some(stop);
        }
    }
    let describes_changes = ["files", "diff", "exists"].iter().any(|key| metadata.get(key).exists());
    if describes_changes {
        call.details_mut().changes = metadata.json();
    }
    call
}

fn purpose_of(tool_name: &str) -> Purpose {
    match tool_name {
        "question" | "plan_enter" | "plan_exit" => Purpose::Question,
        "task" | "subagent" => Purpose::Subagent,
        "execute" => Purpose::Program,
        _ => Purpose::Tool,
    }
}

/// A call's error, then its output, then its attachments.
fn read_results<'a>(state: Value<'a>, metadata: Value<'a>) -> impl Iterator<Item = Text> {
    let error = std::iter::once(error_text(state.get("error"))).filter(|error| !error.is_empty());
    let output_in_metadata = metadata.get("output").only(JsonKind::String);
    let output = state.get("output").or(state.get("content")).or(output_in_metadata);
    let attachments = state.get("attachments").items().map(read_attachment);
    error.chain(parts(output)).chain(attachments)
}

/// A picture is given the shape that the views know.
pub(super) fn read_attachment(file: Value) -> Text {
    let url = file.get("url").only(JsonKind::String);
    if !url.raw().starts_with(b"\"data:image") {
        return file.json();
    }
    let picture = [br#"{"type":"image","url":"#, url.raw(), b"}"].concat();
    Text::owned(picture, Encoding::Json)
}

/// Adds the calls that a program made, which have no times and no results.
fn add_sub_calls(part: Value, program: NodeId, snapshot: &mut Snapshot) {
    for record in metadata(part).get("toolCalls").only(JsonKind::List).items() {
        let name = record.get("tool").string();
        let mut call = transcript::tool_call(snapshot, &name, Text::default(), record.get("input").payload());
        call.is_error = record.get("status").is("error");
        snapshot.add(Some(program), Span::unknown(NoLengthReason::NoTimes), Body::Call(call));
    }
}

/// What ended a shell command before it had finished, if anything did.
fn read_stop(metadata: Value, result: &Text) -> Option<Stop> {
    if metadata.get("timeout").raw() == b"true" {
        return Some(Stop::Timeout);
    }
    if metadata.get("signal").exists() {
        return Some(Stop::Signal);
    }
    if metadata.get("exit").exists() {
        return None;
    }
    let output = result.raw();
    let trailer = &output[output.len().saturating_sub(TRAILER_BYTES)..];
    let trailer_says = |words: &str| memchr::memmem::find(trailer, words.as_bytes()).is_some();
    if trailer_says("tool terminated command after exceeding timeout") {
        Some(Stop::Timeout)
    } else if trailer_says("User aborted the command") {
        Some(Stop::Signal)
    } else {
        None
    }
}

/// Whether a person turned the call down, which ends the turn.
pub(super) fn was_refused(call: &Call) -> bool {
    if !call.is_error {
        return false;
    }
    let error = call.result.start(REFUSAL_BYTES);
    REFUSAL_ERRORS.iter().any(|refusal| error.contains(refusal))
}
