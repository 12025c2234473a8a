//! Token counts, errors, and the time that an id holds.

use crate::json::{Kind, Text, Value};
use crate::snapshot::{Instant, Usage};

/// An id holds the low 36 bits of the millisecond in which it was made.
const ID_PERIOD: i64 = 1 << 36;
const DAY: i64 = 86_400_000;

/// When an id such as `msg_2aee5fa9c001…` was made, if that was in the day before `later`.
pub(super) fn made_at(id: Value, later: Option<Instant>) -> Option<Instant> {
    let id = id.name();
    let later = later?.nanoseconds() / 1_000_000;
    let digits = id.split_once('_').filter(|(_, rest)| rest.len() == 26)?.1.get(..9)?;
    let age = (later - i64::from_str_radix(digits, 16).ok()?).rem_euclid(ID_PERIOD);
    Instant::from_milliseconds((later - age) as f64).filter(|_| age < DAY)
}

/// `output` once held the reasoning, and now leaves it out. `total` shows which, and `is_early` decides without it.
pub(super) fn usage(tokens: Value, is_early: bool) -> Option<Usage> {
    let count = |value: Value| value.whole().unwrap_or(0);
    let mut usage = Usage {
        input: count(tokens.get("input")),
        cache_read: count(tokens.get("cache").get("read")),
        cache_write: count(tokens.get("cache").get("write")),
        output: count(tokens.get("output")),
        reasoning: count(tokens.get("reasoning")),
        ..Usage::default()
    };
    let holds_reasoning = tokens.get("total").whole().map_or(is_early, |total| total <= usage.total());
    if !holds_reasoning || usage.reasoning > usage.output {
        usage.output = usage.output.saturating_add(usage.reasoning);
    }
    // Zeros are what a message starts with, and keeps if the provider tells nothing.
    (usage.total() > 0).then_some(usage)
}

pub(super) fn error_text(error: Value) -> Text {
    let fields = error.only(Kind::Object);
    let message = fields.get("data").only(Kind::Object).get("message").or(fields.get("message"));
    message.or(fields.get("name")).or(error).payload()
}
