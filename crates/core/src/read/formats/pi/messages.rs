//! What a message says, whether it is an entry of the session or lies inside a result.

use crate::json::{JsonKind, Text, Value};
use crate::read::fields::{leading_number, length, parts};
use crate::read::{transcript, true_length};
use crate::snapshot::{Billing, Block, Call, Instant, Length, NodeId, Purpose, Request, Snapshot, Stop, Usage};

pub(super) fn blocks<'a>(message: Value<'a>, kind: &'static str) -> impl Iterator<Item = Value<'a>> {
    message.get("content").only(JsonKind::List).items().filter(move |block| block.get("type").is(kind))
}

pub(super) fn texts_of(message: Value) -> Vec<Text> {
    let block_texts = blocks(message, "text").map(|block| block.get("text").text());
    let plain_text = message.get("content").only(JsonKind::String).text();
    block_texts.chain([plain_text]).filter(|text| !text.is_empty()).collect()
}

pub(super) fn request_of(message: Value) -> Request {
    let stop_reason = message.get("stopReason");
    let failed = stop_reason.is("error");
    let mut request = Request {
        model: model_of(message),
        billing: billing(message.get("usage")),
        provider: message.get("provider").text(),
        usage: usage(message.get("usage")),
        interrupted: stop_reason.is("aborted"),
        reached_limit: stop_reason.is("length"),
        failed,
        failure: if failed { message.get("errorMessage").text() } else { Text::default() },
        ..Request::default()
    };
    for block in blocks(message, "thinking") {
        request.reasoning.extend(&block.get("thinking").text());
        request.blocks.push(Block::UNTIMED_REASONING);
    }
    request
}

fn model_of(message: Value) -> Text {
    let requested = message.get("model");
    // A free model answers under the name of the paid one.
    if requested.string().ends_with("free") {
        return requested.text();
    }
    message.get("responseModel").or(requested).text()
}

/// pi writes zeros where it was given no counts.
pub(super) fn usage(counts: Value) -> Option<Usage> {
    let count = |name: &str| counts.get(name).whole().unwrap_or(0);
    let usage = Usage {
        input: count("input"),
        cache_read: count("cacheRead"),
        cache_write: count("cacheWrite"),
        cache_write_hour: count("cacheWrite1h"),
        output: count("output"),
        reasoning: count("reasoning"),
    };
    (usage.total() > 0).then_some(usage)
}

pub(super) fn billing(counts: Value) -> Billing {
    let dollars = counts.get("cost").only(JsonKind::Object).get("total").number();
    Billing::logged(dollars)
}

pub(super) fn call_of(block: Value, snapshot: &mut Snapshot) -> Call {
    let name = block.get("name").string();
    let arguments = block.get("arguments");
    let purpose = match &*name {
        "question" | "questionnaire" | "ask_user" | "ask_user_question" => Purpose::Question,
        "subagent" | "sessions_spawn" => Purpose::Subagent,
        "codemode" => Purpose::Program,
        "process" if arguments.only(JsonKind::Object).get("action").is("poll") => Purpose::Wait,
        _ => Purpose::Tool,
    };
    let call = transcript::tool_call(snapshot, &name, block.get("id").text(), arguments.json());
    Call { purpose, ..call }
}

pub(super) fn duration(object: Value) -> Option<Length> {
    length(object.get("durationMs").only(JsonKind::Number))
}

/// What a tool reports beside the content of its result.
pub(super) fn details_of(message: Value) -> Value {
    message.get("details").only(JsonKind::Object)
}

pub(super) fn exit_code(details: Value) -> Option<i32> {
    leading_number(details.get("exitCode").raw())
}

pub(super) fn write_result(call: &mut Call, message: Value) {
    let details = details_of(message);
    call.set_results(parts(message.get("content")));
    call.is_error = message.get("isError").flag() || details.get("status").is("error");
    if let Some(reported) = duration(message).or(duration(details)) {
        call.details_mut().reported = Some(reported);
    }
    let is_command = matches!(call.name.as_deref(), Some("bash" | "powershell" | "exec"));
    if !is_command {
        return;
    }
    call.set_exit_code(exit_code(details));
    if call.is_error {
        read_status_line(call);
    }
}

/// The last line of a failed command's result says how the command ended.
fn read_status_line(call: &mut Call) {
    let text = call.result.to_string();
    let status = text.trim_end().lines().next_back().unwrap_or_default();
    if let Some(code) = status.strip_prefix("Command exited with code ") {
        call.set_exit_code(code.parse().ok());
    } else if status.starts_with("Command timed out after ") {
        call.details_mut().stopped = Some(Stop::Timeout);
    } else if status == "Command aborted" {
        call.details_mut().stopped = Some(Stop::Signal);
    }
}

/// Ends a call at its result's stamp, and gives it the length that the result reports, if any.
pub(super) fn settle_with_result(call: NodeId, message: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
    snapshot.settle(call, time);
    if let Some(length) = duration(message) {
        true_length::apply(call, length, snapshot);
    }
}
