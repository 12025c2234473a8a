//! OpenTelemetry traces, as OTLP JSON or Jaeger's JSON. Spans come in no order, so they are collected and then arranged.

mod attributes;
mod bodies;
mod counts;
mod hierarchy;
mod messages;
mod requests;
mod roles;
mod span;
mod traces;
mod turn;

use crate::Error;
use crate::json::{JsonKind, Value};
use crate::phrase::phrase;
use crate::read::format::{Format, Registration};
use crate::read::limits;
use crate::snapshot::{Snapshot, Stamps, Warnings};
use span::{TraceSpan, jaeger_span, otlp_span};

/// The memory to ask for, as a multiple of the spans' own: room for their list to double, and for the nodes that they
/// will become.
const HEADROOM_FACTOR: usize = 4;

pub(super) const FORMAT: Registration = Registration::new("OpenTelemetry, Jaeger", recognise);

#[derive(Default)]
struct TraceFormat {
    spans: Vec<TraceSpan>,
    /// How many spans there were when the snapshot was last built.
    spans_arranged: usize,
    /// What arranging them warned of. Arranging them again replaces these.
    arrangement_warnings: Warnings,
}

fn recognise(record: Value) -> Option<Box<dyn Format>> {
    if holds_traces(record) { Some(Box::<TraceFormat>::default()) } else { None }
}

fn holds_traces(record: Value) -> bool {
    otlp_resources(record).kind() == JsonKind::List || jaeger_traces(record).next().is_some()
}

fn otlp_resources(record: Value) -> Value {
    // Query services wrap the payload once more.
    let payload = record.get("trace").or(record.get("result")).only(JsonKind::Object).or(record);
    payload.get("resourceSpans").or(payload.get("batches")).or(payload.get("resource_spans"))
}

fn otlp_scopes(resource: Value) -> Value {
    resource.get("scopeSpans").or(resource.get("instrumentationLibrarySpans")).or(resource.get("scope_spans"))
}

fn jaeger_traces(record: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    let candidates = record.get("data").only(JsonKind::List).items().chain([record]);
    candidates.filter(|trace| trace.only(JsonKind::Object).get("traceID").exists() && trace.get("spans").exists())
}

impl Format for TraceFormat {
    fn read(&mut self, record: Value, line: u32, snapshot: &mut Snapshot) -> Result<(), Error> {
        snapshot.about.format = "OpenTelemetry".into();
        snapshot.about.stamps = Stamps::TrueSpans;
        if !holds_traces(record) {
            let message = || phrase!("A record that holds no spans; skipped.", "该记录不含任何 span，已跳过。");
            snapshot.warnings.skip_lazily(Some(line), message);
        }
        for resource in otlp_resources(record).items() {
            for scope in otlp_scopes(resource).items() {
                self.add_spans(scope.get("spans"), otlp_span)?;
            }
        }
        for trace in jaeger_traces(record) {
            self.add_spans(trace.get("spans"), jaeger_span)?;
        }
        Ok(())
    }

    fn flush(&mut self, snapshot: &mut Snapshot) {
        if self.spans_arranged == self.spans.len() {
            return;
        }
        self.spans_arranged = self.spans.len();
        snapshot.clear();
        snapshot.warnings.withdraw_all(&self.arrangement_warnings);
        self.arrangement_warnings = traces::arrange(&self.spans, snapshot);
        snapshot.warnings.append(self.arrangement_warnings.clone());
    }
}

impl TraceFormat {
    fn add_spans(&mut self, spans: Value, read_span: fn(Value) -> TraceSpan) -> Result<(), Error> {
        for span in spans.items() {
            if self.spans.len() == limits::SPANS {
                return Err(limits::too_many(limits::SPANS, "spans", "个 span"));
            }
            if self.spans.len() == self.spans.capacity() {
                limits::check_headroom(self.spans.len() * HEADROOM_FACTOR * size_of::<TraceSpan>())?;
            }
            if span.kind() == JsonKind::Object {
                self.spans.push(read_span(span));
            } else {
                span.reject(JsonKind::Object);
            }
        }
        Ok(())
    }
}
