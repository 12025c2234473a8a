//! OpenTelemetry traces, as OTLP JSON or Jaeger's JSON. Spans come in no order, so they are collected and then arranged.

mod attributes;
mod counts;
mod hierarchy;
mod look_alikes;
mod messages;
mod requests;
mod span;
mod tree;

use crate::Error;
use crate::json::{Kind, Value};
use crate::read::format::{Format, Registration};
use crate::read::limits;
use crate::snapshot::{Snapshot, Stamps};
use span::{Traced, jaeger_span, otlp_span};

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

pub(super) const FORMAT: Registration =
    Registration { look_alikes: look_alikes::LOOK_ALIKES, ..Registration::new("OpenTelemetry, Jaeger", recognise) };

fn recognise(record: Value) -> Option<Box<dyn Format>> {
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
