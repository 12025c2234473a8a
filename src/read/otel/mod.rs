//! OpenTelemetry traces, as OTLP JSON or Jaeger's JSON. Spans come in no order, so they are collected and then arranged.

mod attributes;
mod tree;

use super::format::Format;
use super::limits;
use crate::Error;
use crate::json::{Kind, Text, Value};
use crate::snapshot::{Instant, Snapshot, Span, Stamps};
use attributes::Attributes;

struct Traced {
    trace: u64,
    id: Text,
    parent: Text,
    name: Text,
    span: Span,
    attributes: Attributes,
}

#[derive(Default)]
struct Traces {
    spans: Vec<Traced>,
    arranged: usize,
}

/// Query services wrap the payload once more.
fn resources(record: Value) -> Value {
    let inner = record.get("trace").or(record.get("result")).only(Kind::Object).or(record);
    inner.get("resourceSpans").or(inner.get("batches")).or(inner.get("resource_spans"))
}

fn jaeger_traces(record: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    let traces = record.get("data").only(Kind::List).items().chain([record]);
    traces.filter(|trace| trace.only(Kind::Object).get("traceID").exists() && trace.get("spans").exists())
}

pub(super) fn recognise(record: Value) -> Option<Box<dyn Format>> {
    (resources(record).kind() == Kind::List || jaeger_traces(record).next().is_some())
        .then(|| Box::<Traces>::default() as Box<dyn Format>)
}

impl Format for Traces {
    fn read(&mut self, record: Value, line: u32, snapshot: &mut Snapshot) -> Result<(), Error> {
        (snapshot.about.format, snapshot.about.stamps) = ("OpenTelemetry".into(), Stamps::TrueSpans);
        if recognise(record).is_none() {
            snapshot.warnings.add(Some(line), true, || {
                crate::phrase::phrase!("A record that holds no spans; skipped.", "该记录不含任何 span，已跳过。")
            });
        }
        for resource in resources(record).items() {
            for scope in resource
                .get("scopeSpans")
                .or(resource.get("instrumentationLibrarySpans"))
                .or(resource.get("scope_spans"))
                .items()
            {
                self.add(scope.get("spans"), otlp_span)?;
            }
        }
        jaeger_traces(record).try_for_each(|trace| self.add(trace.get("spans"), jaeger_span))
    }

    fn flush(&mut self, snapshot: &mut Snapshot) {
        if std::mem::replace(&mut self.arranged, self.spans.len()) != self.spans.len() {
            snapshot.clear();
            tree::arrange(&self.spans, snapshot);
        }
    }
}

impl Traces {
    fn add(&mut self, spans: Value, read: fn(Value) -> Traced) -> Result<(), Error> {
        for span in spans.items() {
            if self.spans.len() == limits::SPANS {
                return Err(limits::too_many(limits::SPANS, "spans", "个 span"));
            }
            if self.spans.len() == self.spans.capacity() {
                // Room for the list to double, and for the nodes that it will become.
                limits::check_headroom(self.spans.len() * 4 * size_of::<Traced>())?;
            }
            if span.kind() == Kind::Object { self.spans.push(read(span)) } else { span.reject(Kind::Object) }
        }
        Ok(())
    }
}

fn otlp_span(span: Value) -> Traced {
    let get = |camel: &str, snake: &str| span.get(camel).or(span.get(snake));
    let stamp =
        |value: Value| Instant::from_nanoseconds(value.whole_or_quoted()?).or_else(|| value.rejected(Kind::Number));
    let (status, mut attributes) = (span.get("status"), Attributes::read(span.get("attributes")));
    attributes.failed |= status.get("code").raw() == b"2" || status.get("code").is("STATUS_CODE_ERROR");
    attributes.failure = status.get("message").text().or(attributes.failure);
    Traced {
        trace: get("traceId", "trace_id").hash(),
        id: get("spanId", "span_id").text(),
        parent: get("parentSpanId", "parent_span_id").text(),
        name: span.get("name").text(),
        span: Span::between(
            stamp(get("startTimeUnixNano", "start_time_unix_nano")),
            stamp(get("endTimeUnixNano", "end_time_unix_nano")),
        ),
        attributes,
    }
}

fn jaeger_span(span: Value) -> Traced {
    let references = span.get("references");
    let parent =
        references.items().find(|reference| reference.get("refType").is("CHILD_OF")).unwrap_or(references.first());
    let start = span.get("startTime").whole_or_quoted();
    let end =
        start.zip(span.get("duration").whole_or_quoted()).and_then(|(start, duration)| start.checked_add(duration));
    let stamp = |microseconds: Option<u64>| Instant::from_nanoseconds(microseconds?.checked_mul(1000)?);
    Traced {
        trace: span.get("traceID").hash(),
        id: span.get("spanID").text(),
        parent: parent.get("spanID").or(span.get("parentSpanID")).text(),
        name: span.get("operationName").text(),
        span: Span::between(stamp(start), stamp(end)),
        attributes: Attributes::read(span.get("tags")),
    }
}
