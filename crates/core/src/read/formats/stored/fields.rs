//! The kinds of value that a stored snapshot's header and nodes are made of.

use crate::json::{Encoding, JsonKind, Text, Value};
use crate::names;
use crate::snapshot::{Billing, Instant, Interval, NoLengthReason, ServiceTier, Span, Timing, Usage};
use serde::de::DeserializeOwned;

/// The variant of an enum that has this name.
pub(super) fn variant<T: DeserializeOwned>(value: Value) -> Option<T> {
    names::from_name(&value.string()).or_else(|| value.rejected(JsonKind::String))
}

pub(super) fn stamp(value: Value) -> Option<Instant> {
    Instant::from_nanoseconds(value.whole_or_quoted()?)
}

/// A string, or JSON source that is stored as `{"json": "…"}`.
pub(super) fn text(value: Value) -> Text {
    if value.kind() != JsonKind::Object {
        return value.text();
    }
    let mut source = value.get("json").text().unescaped();
    source.encoding = Encoding::Json;
    source
}

pub(super) fn texts(list: Value) -> Vec<Text> {
    list.items().map(text).collect()
}

pub(super) fn span(node: Value) -> Span {
    let start = stamp(node.get("start"));
    let end = stamp(node.get("end"));
    match names::from_name(&node.get("timing").string()) {
        Some(Timing::Measured) => {
            let interval = start.zip(end).and_then(|(start, end)| Interval::new(start, end));
            interval.map_or_else(|| Span::between(start, end), Span::Measured)
        }
        Some(Timing::Running) => Span::started(start),
        _ => {
            let reason = variant(node.get("reason")).unwrap_or(NoLengthReason::NoTimes);
            Span::Unknown { reason, start, end }
        }
    }
}

/// A list of counts, in the order of the fields here.
pub(super) fn usage(list: Value) -> Option<Usage> {
    if !list.exists() {
        return None;
    }
    let mut counts = list.items();
    let mut next_count = || counts.next().and_then(Value::whole).unwrap_or(0);
    Some(Usage {
        input: next_count(),
        cache_read: next_count(),
        cache_write: next_count(),
        output: next_count(),
        reasoning: next_count(),
        cache_write_hour: next_count(),
    })
}

pub(super) fn billing(node: Value) -> Billing {
    Billing {
        tier: ServiceTier::named(&node.get("tier").string()),
        is_regional: node.get("regional").flag(),
        web_searches: node.get("webSearches").whole().unwrap_or(0),
        ..Billing::logged(node.get("loggedUsd").number())
    }
}
