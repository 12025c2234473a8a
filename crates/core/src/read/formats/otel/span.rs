//! One span, as OTLP and Jaeger each write it.

use super::attributes::Attributes;
use crate::json::{Kind, Text, Value};
use crate::snapshot::{Instant, Span};

pub(super) struct Traced {
    pub trace: u64,
    pub id: Text,
    pub parent: Text,
    pub name: Text,
    pub span: Span,
    pub attributes: Attributes,
}

/// Case means nothing in hex, and much in base64, whose ids end in `=`.
fn id(value: Value) -> Text {
    let id = value.text();
    let has_capitals = id.raw().iter().any(u8::is_ascii_uppercase) && id.raw().iter().all(u8::is_ascii_hexdigit);
    if has_capitals { id.to_string().to_ascii_lowercase().as_str().into() } else { id }
}

pub(super) fn otlp_span(span: Value) -> Traced {
    let get = |camel: &str, snake: &str| span.get(camel).or(span.get(snake));
    let stamp =
        |value: Value| Instant::from_nanoseconds(value.whole_or_quoted()?).or_else(|| value.rejected(Kind::Number));
    let status = span.get("status");
    let mut attributes = Attributes::read(span.get("name"), span.get("attributes"));
    attributes.failed |= status.get("code").raw() == b"2" || status.get("code").is("STATUS_CODE_ERROR");
    attributes.failure = status.get("message").text().or(attributes.failure);
    Traced {
        trace: id(get("traceId", "trace_id")).hash(),
        id: id(get("spanId", "span_id")),
        parent: id(get("parentSpanId", "parent_span_id")),
        name: span.get("name").text(),
        span: Span::between(
            stamp(get("startTimeUnixNano", "start_time_unix_nano")),
            stamp(get("endTimeUnixNano", "end_time_unix_nano")),
        ),
        attributes,
    }
}

pub(super) fn jaeger_span(span: Value) -> Traced {
    let references = span.get("references");
    let parent =
        references.items().find(|reference| reference.get("refType").is("CHILD_OF")).unwrap_or(references.first());
    let start = span.get("startTime").whole_or_quoted();
    let end =
        start.zip(span.get("duration").whole_or_quoted()).and_then(|(start, duration)| start.checked_add(duration));
    let stamp = |microseconds: Option<u64>| Instant::from_nanoseconds(microseconds?.checked_mul(1000)?);
    Traced {
        trace: id(span.get("traceID")).hash(),
        id: id(span.get("spanID")),
        parent: id(parent.get("spanID").or(span.get("parentSpanID"))),
        name: span.get("operationName").text(),
        span: Span::between(stamp(start), stamp(end)),
        attributes: Attributes::read(span.get("operationName"), span.get("tags")),
    }
}
