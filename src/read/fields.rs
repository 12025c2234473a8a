//! Fields that several formats write alike.

use crate::json::{Kind, Text, Value, as_str};
use crate::phrase::{Phrase, phrase};
use crate::snapshot::{Instant, Purpose, Usage};

/// A stamp in epoch milliseconds.
pub(super) fn milliseconds(value: Value) -> Option<Instant> {
    let instant = match value.digits() {
        Some(whole) => whole.checked_mul(1_000_000).and_then(Instant::from_nanoseconds),
        None => Instant::from_milliseconds(value.number()?),
    };
    instant.or_else(|| value.rejected(Kind::Number))
}

/// A stamp in RFC 3339.
pub(super) fn date(value: Value) -> Option<Instant> {
    Instant::from_rfc_3339(&value.word()).or_else(|| value.rejected(Kind::String))
}

/// A message's or result's content: a string, or a list of text and other parts. Other parts stay JSON.
pub(super) fn parts(content: Value) -> impl Iterator<Item = Text> {
    let whole = (content.kind() != Kind::List && content.exists()).then(|| content.payload());
    let listed = content.only(Kind::List).items().map(|part| {
        let text = part.only(Kind::Object).get("text");
        if text.kind() == Kind::String { text.text() } else { part.payload() }
    });
    whole.into_iter().chain(listed).filter(|part| !part.is_empty())
}

/// The quick way to content that is a list of one text part, as nearly all is.
pub(super) fn sole_text(content: Value) -> Option<Text> {
    let mut parts = content.only(Kind::List).items();
    let text = parts.next()?.only(Kind::Object).get("text");
    (text.kind() == Kind::String && parts.next().is_none()).then(|| text.text())
}

/// Usage as dsh and its clients write it.
pub(super) fn dsh_usage(usage: Value) -> Option<Usage> {
    let count = |name: &str| usage.get(name).whole().unwrap_or(0);
    usage.exists().then(|| Usage {
        input: count("inputTokens"),
        cache_read: count("cacheReadTokens"),
        cache_write: count("cacheWriteTokens"),
        output: count("outputTokens"),
        reasoning: count("reasoningTokens"),
    })
}

pub(super) fn dsh_purpose(name: &[u8]) -> Purpose {
    match as_str(name) {
        "run_code" => Purpose::Program,
        "ask_user_question" | "exit_plan_mode" => Purpose::Question,
        _ => Purpose::Tool,
    }
}

/// The whole number at the start of some bytes.
pub(super) fn leading_number(bytes: &[u8]) -> Option<i32> {
    let length = bytes.iter().take(12).take_while(|byte| byte.is_ascii_digit() || **byte == b'-').count();
    str::from_utf8(&bytes[..length]).ok()?.parse().ok()
}

/// dsh ends a failed command's output with `[exit code: N]`.
pub(super) fn dsh_exit_code(result: &Text) -> Option<i32> {
    let raw = result.raw();
    let raw = raw.strip_suffix(b"\\n").unwrap_or(raw).strip_suffix(b"]")?;
    let tail = &raw[raw.len().saturating_sub(24)..];
    let marker = tail.iter().rposition(|byte| *byte == b'[')?;
    leading_number(tail[marker..].strip_prefix(b"[exit code: ")?)
}

/// The warning for a call that is its own ancestor.
pub(super) fn cycle(id: &str) -> Phrase {
    phrase!(
        "A cycle: `{id}` is its own ancestor. Each call is shown once.",
        "存在循环：`{id}` 是它自己的祖先。每个调用只显示一次。"
    )
}
