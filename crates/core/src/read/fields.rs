//! Fields that several formats write alike.

use crate::json::{JsonKind, Text, Value};
use crate::phrase::{Phrase, phrase};
use crate::snapshot::{Instant, Length, WorkId};

const NANOSECONDS_PER_MILLISECOND: u64 = 1_000_000;
/// More characters than any `i32` is written in.
const LEADING_NUMBER_BYTES: usize = 12;

/// A stamp in epoch milliseconds.
pub fn milliseconds(value: Value) -> Option<Instant> {
    let instant = match value.digits() {
        Some(whole) => whole.checked_mul(NANOSECONDS_PER_MILLISECOND).and_then(Instant::from_nanoseconds),
        None => Instant::from_milliseconds(value.number()?),
    };
    instant.or_else(|| value.rejected(JsonKind::Number))
}

/// A length in milliseconds.
pub fn length(value: Value) -> Option<Length> {
    Length::from_fractional_milliseconds(value.number()?)
}

/// A stamp in RFC 3339.
pub fn date(value: Value) -> Option<Instant> {
    Instant::from_rfc_3339(&value.string_bytes()).or_else(|| value.rejected(JsonKind::String))
}

/// The identity of the work that has this id and stamp, if it has both.
pub(crate) fn work_id(id: Value, stamp: Option<Instant>) -> Option<WorkId> {
    if id.kind() == JsonKind::String { WorkId::new(id.hash(), stamp) } else { None }
}

/// A message's or result's content: a string, or a list of text and other parts. Other parts stay JSON.
pub fn parts(content: Value) -> impl Iterator<Item = Text> {
    let unlisted = if content.kind() == JsonKind::List { None } else { Some(content.payload()) };
    let listed = content.only(JsonKind::List).items().map(|part| text_of_part(part).unwrap_or_else(|| part.payload()));
    unlisted.into_iter().chain(listed).filter(|part| !part.is_empty())
}

/// The quick way to content that is a list of one text part, as nearly all is.
pub(crate) fn sole_text(content: Value) -> Option<Text> {
    let mut parts = content.only(JsonKind::List).items();
    let first = parts.next()?;
    if parts.next().is_some() {
        return None;
    }
    text_of_part(first)
}

fn text_of_part(part: Value) -> Option<Text> {
    let text = part.only(JsonKind::Object).get("text");
    if text.kind() == JsonKind::String { Some(text.text()) } else { None }
}

/// The whole number at the start of some bytes.
pub(crate) fn leading_number(bytes: &[u8]) -> Option<i32> {
    let is_of_number = |byte: &&u8| byte.is_ascii_digit() || **byte == b'-';
    let length = bytes.iter().take(LEADING_NUMBER_BYTES).take_while(is_of_number).count();
    let digits = str::from_utf8(&bytes[..length]).ok()?;
    digits.parse().ok()
}

/// The warning for a call that is its own ancestor.
pub(crate) fn cycle_warning(id: &str) -> Phrase {
    phrase!(
        "A cycle: `{id}` is its own ancestor. Each call is shown once.",
        "存在循环：`{id}` 是它自己的祖先。每个调用只显示一次。"
    )
}
