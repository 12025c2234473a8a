//! Values that dsh's log and its clients' snapshots write alike.

use super::markers::{OutputMarkers, was_saved_to_file};
use crate::json::{JsonKind, Text, Value};
use crate::read::fields::{parts, sole_text};
use crate::snapshot::{Call, Instant, NoLengthReason, Purpose, Snapshot, Span, Usage};

pub fn usage(counts: Value) -> Option<Usage> {
    if !counts.exists() {
        return None;
    }
    let count = |name: &str| counts.get(name).whole().unwrap_or(0);
    Some(Usage {
        input: count("inputTokens"),
        cache_read: count("cacheReadTokens"),
        cache_write: count("cacheWriteTokens"),
        output: count("outputTokens"),
        reasoning: count("reasoningTokens"),
        ..Usage::default()
    })
}

pub(crate) fn purpose(name: &str) -> Purpose {
    match name {
        "run_code" => Purpose::Program,
        "ask_user_question" | "exit_plan_mode" => Purpose::Question,
        "subagent" | "subagent_fork" | "workflow" | "ralph" => Purpose::Subagent,
        "job_output" => Purpose::Wait,
        _ => Purpose::Tool,
    }
}

pub(super) fn new_call(id: Value, name: Value, arguments: Text, snapshot: &mut Snapshot) -> Call {
    let name = name.string();
    Call {
        name: snapshot.intern_tool_name(&name),
        purpose: purpose(&name),
        id: id.text(),
        arguments,
        ..Call::default()
    }
}

/// An error's `message`, or else the whole error.
pub(super) fn error_message(error: Value) -> Text {
    error.only(JsonKind::Object).get("message").or(error).payload()
}

/// The span of a call whose result has this `error`.
pub(crate) fn settled_span(start: Option<Instant>, end: Option<Instant>, error: Value) -> Span {
    if !error.exists() {
        return Span::between(start, end);
    }
    let code = error.only(JsonKind::Object).get("code").only(JsonKind::String);
    match &*code.string() {
        "ABORTED_BEFORE_DISPATCH" => {
            Span::Unknown { reason: NoLengthReason::NeverRan, start: None, end: Span::ended(end).end() }
        }
        "TOOL_NOT_STARTED" => Span::unknown(NoLengthReason::NeverRan),
        "TOOL_OUTCOME_UNKNOWN" => Span::started(start).cut_short(NoLengthReason::Repaired),
        _ => Span::between(start, end),
    }
}

pub(crate) fn write_result(call: &mut Call, content: Value, is_error: Value, error: Value) {
    match sole_text(content) {
        Some(text) => call.result = text,
        None => call.set_results(parts(content)),
    }
    call.is_error = if is_error.exists() { is_error.flag() } else { error.exists() };
    let markers = OutputMarkers::of(last_result(call));
    markers.write_to(call);
    if was_saved_to_file(last_result(call)) {
        call.details_mut().settles_late = true;
    }
    if error.exists() {
        let details = call.details_mut();
        let fields = error.only(JsonKind::Object);
        details.error_name = fields.get("name").or(error.only(JsonKind::String)).payload();
        details.error_code = fields.get("code").payload();
        details.error_reason = fields.get("reason").payload();
    }
}

/// The last part of a call's result.
pub(super) fn last_result(call: &Call) -> &Text {
    call.details.as_ref().and_then(|details| details.more_results.last()).unwrap_or(&call.result)
}
