//! Values that dsh's log and its clients' snapshots write alike.

use crate::json::{Kind, Text, Value};
use crate::read::fields::{leading_number, parts, sole_text};
use crate::snapshot::{Call, Instant, Purpose, Reason, Snapshot, Span, Usage};

pub(crate) fn usage(usage: Value) -> Option<Usage> {
    let count = |name: &str| usage.get(name).whole().unwrap_or(0);
    usage.exists().then(|| Usage {
        input: count("inputTokens"),
        cache_read: count("cacheReadTokens"),
        cache_write: count("cacheWriteTokens"),
        output: count("outputTokens"),
        reasoning: count("reasoningTokens"),
    })
}

pub(crate) fn purpose(name: &str) -> Purpose {
    match name {
        "run_code" => Purpose::Program,
        "ask_user_question" | "exit_plan_mode" => Purpose::Question,
        _ => Purpose::Tool,
    }
}

pub(super) fn new_call(id: Value, name: Value, arguments: Text, snapshot: &mut Snapshot) -> Call {
    let name = name.name();
    Call { name: snapshot.name(&name), purpose: purpose(&name), id: id.text(), arguments, ..Call::default() }
}

/// The span of a call whose result has this `error`.
pub(crate) fn settled_span(start: Option<Instant>, end: Option<Instant>, error: Value) -> Span {
    match &*error.only(Kind::Object).get("code").only(Kind::String).name() {
        "ABORTED_BEFORE_DISPATCH" => {
            Span::Unknown { reason: Reason::NeverRan, start: None, end: Span::ended(end).end() }
        }
        "TOOL_NOT_STARTED" => Span::unknown(Reason::NeverRan),
        "TOOL_OUTCOME_UNKNOWN" => Span::started(start).cut_short(Reason::Repaired),
        _ => Span::between(start, end),
    }
}

pub(crate) fn write_result(call: &mut Call, content: Value, is_error: Value, error: Value) {
    match sole_text(content) {
        Some(text) => call.result = text,
        None => call.set_results(parts(content)),
    }
    call.is_error = is_error.flag() || (error.exists() && !is_error.exists());
    call.set_exit_code(exit_code(
        call.details.as_ref().and_then(|details| details.more_results.last()).unwrap_or(&call.result),
    ));
    if error.exists() {
        let (details, fields) = (call.details_mut(), error.only(Kind::Object));
        details.error_name = fields.get("name").or(error.only(Kind::String)).payload();
        details.error_code = fields.get("code").payload();
    }
}

/// dsh ends a failed command's output with `[exit code: N]`.
fn exit_code(result: &Text) -> Option<i32> {
    let raw = result.raw();
    let raw = raw.strip_suffix(b"\\n").unwrap_or(raw).strip_suffix(b"]")?;
    let tail = &raw[raw.len().saturating_sub(24)..];
    let marker = tail.iter().rposition(|byte| *byte == b'[')?;
    leading_number(tail[marker..].strip_prefix(b"[exit code: ")?)
}
