//! One span, as OTLP and Jaeger each write it.

use super::attributes::SpanAttributes;
use crate::json::{JsonKind, Text, Value};
use crate::snapshot::{Instant, Span};

/// How many bytes of an id a warning quotes.
const QUOTED_ID_BYTES: usize = 40;

/// `STATUS_CODE_ERROR`, where it is written as a number.
const ERROR_STATUS_CODE: &[u8] = b"2";

pub(super) struct TraceSpan {
    /// The hash of the trace's id.
    pub trace_id: u64,
    pub id: Text,
    pub parent_id: Text,
    pub name: Text,
    pub time: Span,
    pub attributes: SpanAttributes,
}

impl TraceSpan {
    pub fn id_for_warning(&self) -> String {
        self.id.quotation(QUOTED_ID_BYTES)
    }
}

/// Case means nothing in hex, and much in base64, whose ids end in `=`.
fn normalised_id(value: Value) -> Text {
    let id = value.text();
    let is_hex_with_capitals =
        id.raw().iter().any(u8::is_ascii_uppercase) && id.raw().iter().all(u8::is_ascii_hexdigit);
    if is_hex_with_capitals { id.to_string().to_ascii_lowercase().as_str().into() } else { id }
}

pub(super) fn otlp_span(span: Value) -> TraceSpan {
    let field = |camel_case: &str, snake_case: &str| span.get(camel_case).or(span.get(snake_case));
    let mut attributes = SpanAttributes::read(span.get("name"), span.get("attributes"));
    let status = span.get("status");
    let status_code = status.get("code");
    attributes.failed |= status_code.raw() == ERROR_STATUS_CODE || status_code.is("STATUS_CODE_ERROR");
    attributes.failure = status.get("message").text().or(attributes.failure);
    TraceSpan {
        trace_id: normalised_id(field("traceId", "trace_id")).hash(),
        id: normalised_id(field("spanId", "span_id")),
        parent_id: normalised_id(field("parentSpanId", "parent_span_id")),
        name: span.get("name").text(),
        time: Span::between(
            otlp_stamp(field("startTimeUnixNano", "start_time_unix_nano")),
            otlp_stamp(field("endTimeUnixNano", "end_time_unix_nano")),
        ),
        attributes,
    }
}

fn otlp_stamp(nanoseconds: Value) -> Option<Instant> {
    Instant::from_nanoseconds(nanoseconds.whole_or_quoted()?).or_else(|| nanoseconds.rejected(JsonKind::Number))
}

pub(super) fn jaeger_span(span: Value) -> TraceSpan {
    let references = span.get("references");
    let child_of = references.items().find(|reference| reference.get("refType").is("CHILD_OF"));
    let parent = child_of.unwrap_or(references.first());
    let start = span.get("startTime").whole_or_quoted();
    let duration = span.get("duration").whole_or_quoted();
    let end = start.zip(duration).and_then(|(start, duration)| start.checked_add(duration));
    TraceSpan {
        trace_id: normalised_id(span.get("traceID")).hash(),
        id: normalised_id(span.get("spanID")),
        parent_id: normalised_id(parent.get("spanID").or(span.get("parentSpanID"))),
        name: span.get("operationName").text(),
        time: Span::between(start.and_then(jaeger_stamp), end.and_then(jaeger_stamp)),
        attributes: SpanAttributes::read(span.get("operationName"), span.get("tags")),
    }
}

fn jaeger_stamp(microseconds: u64) -> Option<Instant> {
    Instant::from_nanoseconds(microseconds.checked_mul(1000)?)
}
