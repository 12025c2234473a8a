//! What a message says, whether it is an entry of the session or lies inside a result.

use crate::json::{Kind, Text, Value};
use crate::read::fields::{leading_number, length, parts};
use crate::read::transcript;
use crate::snapshot::{Billing, Call, Length, Purpose, Request, Snapshot, Stop, Usage};

pub(super) fn blocks<'a>(message: Value<'a>, kind: &'static str) -> impl Iterator<Item = Value<'a>> {
    message.get("content").only(Kind::List).items().filter(move |block| block.get("type").is(kind))
}

pub(super) fn texts_of(message: Value) -> Vec<Text> {
    let listed = blocks(message, "text").map(|block| block.get("text").text());
    listed.chain([message.get("content").only(Kind::String).text()]).filter(|text| !text.is_empty()).collect()
}

pub(super) fn request_of(message: Value) -> Request {
    let failed = message.get("stopReason").is("error");
    let asked_for = message.get("model");
    // A free model answers under the name of the paid one.
    let is_free = asked_for.name().ends_with("free");
    let mut request = Request {
        model: if is_free { asked_for } else { message.get("responseModel").or(asked_for) }.text(),
        billing: billing(message.get("usage")),
        provider: message.get("provider").text(),
        usage: usage(message.get("usage")),
        interrupted: message.get("stopReason").is("aborted"),
        reached_limit: message.get("stopReason").is("length"),
        failed,
        failure: if failed { message.get("errorMessage").text() } else { Text::default() },
        ..Request::default()
    };
    blocks(message, "thinking").for_each(|block| request.reasoning.extend(&block.get("thinking").text()));
    request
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
    Billing::logged(counts.get("cost").only(Kind::Object).get("total").number())
}

pub(super) fn call_of(block: Value, snapshot: &mut Snapshot) -> Call {
    let name = block.get("name").name();
    let arguments = block.get("arguments");
    let purpose = match &*name {
        "question" | "questionnaire" | "ask_user" | "ask_user_question" => Purpose::Question,
        "subagent" | "sessions_spawn" => Purpose::Subagent,
        "codemode" => Purpose::Program,
        "process" if arguments.only(Kind::Object).get("action").is("poll") => Purpose::Wait,
        _ => Purpose::Tool,
    };
    Call { purpose, ..transcript::tool(snapshot, &name, block.get("id").text(), arguments.json()) }
}

pub(super) fn duration(facts: Value) -> Option<Length> {
    length(facts.get("durationMs").only(Kind::Number))
}

pub(super) fn exit_code(facts: Value) -> Option<i32> {
    leading_number(facts.get("exitCode").raw())
}

pub(super) fn write_result(call: &mut Call, message: Value) {
    let facts = message.get("details").only(Kind::Object);
    call.set_results(parts(message.get("content")));
    call.is_error = message.get("isError").flag() || facts.get("status").is("error");
    if let Some(reported) = duration(message).or(duration(facts)) {
        call.details_mut().reported = Some(reported);
    }
    if !matches!(call.name.as_deref(), Some("bash" | "powershell" | "exec")) {
        return;
    }
    call.set_exit_code(exit_code(facts));
    if call.is_error {
        let text = call.result.to_string();
        let status = text.trim_end().lines().next_back().unwrap_or_default();
        call.set_exit_code(status.strip_prefix("Command exited with code ").and_then(|code| code.parse().ok()));
        if status.starts_with("Command timed out after ") {
            call.details_mut().stopped = Some(Stop::Timeout);
        } else if status == "Command aborted" {
            call.details_mut().stopped = Some(Stop::Signal);
        }
    }
}
