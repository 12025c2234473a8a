//! Fields that both outputs have: token counts, errors, and the time that an id holds.

use crate::json::{JsonKind, Text, Value};
use crate::snapshot::{Instant, Usage};

/// How many characters of an id follow its prefix, such as `msg_`.
const ID_LENGTH: usize = 26;
/// An id begins with the low 36 bits of the millisecond in which it was made, as this many hexadecimal digits.
const ID_TIME_DIGITS: usize = 9;
/// The time in an id wraps round after this long.
const ID_PERIOD_MILLISECONDS: i64 = 1 << 36;
const DAY_MILLISECONDS: i64 = 86_400_000;
const NANOSECONDS_PER_MILLISECOND: i64 = 1_000_000;

/// When an id such as `msg_2aee5fa9c001…` was made, if that was in the day before `later`.
pub(super) fn time_in_id(id: Value, later: Option<Instant>) -> Option<Instant> {
    let id = id.string();
    let (_prefix, rest) = id.split_once('_')?;
    if rest.len() != ID_LENGTH {
        return None;
    }
    let low_bits = i64::from_str_radix(rest.get(..ID_TIME_DIGITS)?, 16).ok()?;
    let later_milliseconds = later?.nanoseconds() / NANOSECONDS_PER_MILLISECOND;
    let age = (later_milliseconds - low_bits).rem_euclid(ID_PERIOD_MILLISECONDS);
    if age >= DAY_MILLISECONDS {
        return None;
    }
    Instant::from_milliseconds((later_milliseconds - age) as f64)
}

/// What a version of OpenCode counts in `tokens.output`.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum OutputCounting {
    /// Before version 1.2.
    WithReasoning,
    #[default]
    WithoutReasoning,
}

/// `total` shows whether `output` holds the reasoning. Without a `total`, `counting` decides.
pub(super) fn usage(tokens: Value, counting: OutputCounting) -> Option<Usage> {
    let count = |value: Value| value.whole().unwrap_or(0);
    let mut usage = Usage {
        input: count(tokens.get("input")),
        cache_read: count(tokens.get("cache").get("read")),
        cache_write: count(tokens.get("cache").get("write")),
        output: count(tokens.get("output")),
        reasoning: count(tokens.get("reasoning")),
        ..Usage::default()
    };
    let output_holds_reasoning = match tokens.get("total").whole() {
        Some(total) => total <= usage.total(),
        None => counting == OutputCounting::WithReasoning,
    };
    if !output_holds_reasoning || usage.reasoning > usage.output {
        usage.output = usage.output.saturating_add(usage.reasoning);
    }
    // A message starts with zeros, and keeps them if the provider gives no counts.
    (usage.total() > 0).then_some(usage)
}

pub(super) fn error_text(error: Value) -> Text {
    let fields = error.only(JsonKind::Object);
    let nested_message = fields.get("data").only(JsonKind::Object).get("message");
    let message = nested_message.or(fields.get("message"));
    message.or(fields.get("name")).or(error).payload()
}
