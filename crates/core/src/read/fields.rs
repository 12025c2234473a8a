//! Fields that several formats write alike.

use crate::json::{Kind, Text, Value};
use crate::phrase::{Phrase, phrase};
use crate::snapshot::{Instant, Length, WorkId};

/// A stamp in epoch milliseconds.
pub fn milliseconds(value: Value) -> Option<Instant> {
    let instant = match value.digits() {
        Some(whole) => whole.checked_mul(1_000_000).and_then(Instant::from_nanoseconds),
        None => Instant::from_milliseconds(value.number()?),
    };
    instant.or_else(|| value.rejected(Kind::Number))
}

/// A length in milliseconds.
pub fn length(value: Value) -> Option<Length> {
    Length::from_fractional_milliseconds(value.number()?)
}

/// A stamp in RFC 3339.
pub fn date(value: Value) -> Option<Instant> {
    Instant::from_rfc_3339(&value.word()).or_else(|| value.rejected(Kind::String))
}

/// The identity of the work that has this id and stamp, if it has both.
pub(crate) fn work_id(id: Value, stamp: Option<Instant>) -> Option<WorkId> {
    if id.kind() == Kind::String { WorkId::new(id.hash(), stamp) } else { None }
}

/// A message's or result's content: a string, or a list of text and other parts. Other parts stay JSON.
pub fn parts(content: Value) -> impl Iterator<Item = Text> {
    let whole = (content.kind() != Kind::List && content.exists()).then(|| content.payload());
    let listed = content.only(Kind::List).items().map(|part| {
        let text = part.only(Kind::Object).get("text");
        if text.kind() == Kind::String { text.text() } else { part.payload() }
    });
    whole.into_iter().chain(listed).filter(|part| !part.is_empty())
}

/// The quick way to content that is a list of one text part, as nearly all is.
pub(crate) fn sole_text(content: Value) -> Option<Text> {
    let mut parts = content.only(Kind::List).items();
    let text = parts.next()?.only(Kind::Object).get("text");
    (text.kind() == Kind::String && parts.next().is_none()).then(|| text.text())
}

/// The whole number at the start of some bytes.
pub(crate) fn leading_number(bytes: &[u8]) -> Option<i32> {
    let length = bytes.iter().take(12).take_while(|byte| byte.is_ascii_digit() || **byte == b'-').count();
    str::from_utf8(&bytes[..length]).ok()?.parse().ok()
}

/// The warning for a call that is its own ancestor.
pub(crate) fn cycle(id: &str) -> Phrase {
    phrase!(
        "A cycle: `{id}` is its own ancestor. Each call is shown once.",
        "存在循环：`{id}` 是它自己的祖先。每个调用只显示一次。"
    )
}
