//! Chrome trace events, which Perfetto opens.
//!
//! Only a measured span is a complete slice, and a bound says so in its name.

use super::chrome_tracks::Tracks;
use super::json::{compact_number, is_default};
use super::output::ExportOutput;
use crate::derive::Run;
use crate::phrase::Language::English;
use crate::present::details::short_name;
use crate::present::explain;
use crate::present::payload::NameAndText;
use crate::present::row::name_and_text;
use crate::snapshot::{Bound, Instant, Interval, Length, NoLengthReason, NodeId, Span, Timing};
use serde::Serialize;
use std::cmp::Reverse;

const NANOSECONDS_PER_MICROSECOND: f64 = 1000.0;

#[derive(Clone, Copy, PartialEq, Serialize)]
enum Phase {
    #[serde(rename = "X")]
    Complete,
    #[serde(rename = "B")]
    Unended,
    #[serde(rename = "i")]
    Instant,
}

/// Which of a node's spans a slice shows.
#[derive(Clone, Copy, PartialEq)]
enum SliceKind {
    Own,
    /// The work that a call left running.
    Background,
}

struct TraceSlice {
    node: NodeId,
    kind: SliceKind,
    phase: Phase,
    /// The time that the slice takes up on its track.
    time: Interval,
}

impl TraceSlice {
    /// `None` if the span has no times.
    fn new(node: NodeId, kind: SliceKind, span: Span) -> Option<Self> {
        let slice = |phase, time| Self { node, kind, phase, time };
        match span {
            Span::Measured(time) => Some(slice(Phase::Complete, time)),
            Span::Running(start)
            | Span::Unknown {
                reason: NoLengthReason::NeverSettled | NoLengthReason::Repaired | NoLengthReason::EndNotLogged,
                start: Some(start),
                ..
            } => {
                let time = Interval::new(start, Instant::LAST)?;
                Some(slice(Phase::Unended, time))
            }
            Span::Unknown { start, end, .. } => {
                let instant = start.or(end)?;
                Some(slice(Phase::Instant, Interval::at(instant)))
            }
        }
    }
}

#[derive(Serialize)]
struct TraceEvent {
    name: String,
    cat: &'static str,
    args: TraceArguments,
    #[serde(flatten)]
    placing: Option<TracePosition>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TraceArguments {
    row: String,
    #[serde(skip_serializing_if = "is_default")]
    text: String,
    timing: Timing,
    #[serde(skip_serializing_if = "is_default")]
    at_most: bool,
    #[serde(skip_serializing_if = "is_default")]
    failed: bool,
    note: String,
}

/// When an event happened, and on which track. The field names are those of the trace format.
#[derive(Serialize)]
struct TracePosition {
    ph: Phase,
    #[serde(serialize_with = "compact_number")]
    ts: Option<f64>,
    #[serde(serialize_with = "compact_number", skip_serializing_if = "is_default")]
    dur: Option<f64>,
    /// An instant's scope: its own track.
    #[serde(skip_serializing_if = "is_default")]
    s: Option<&'static str>,
    pid: u32,
    tid: usize,
}

impl TracePosition {
    fn new(slice: &TraceSlice, origin: Instant, track: usize) -> Self {
        Self {
            ph: slice.phase,
            ts: slice.time.start().since(origin).map(microseconds),
            dur: (slice.phase == Phase::Complete).then(|| microseconds(slice.time.length())),
            s: (slice.phase == Phase::Instant).then_some("t"),
            pid: 1,
            tid: track + 1,
        }
    }
}

fn microseconds(length: Length) -> f64 {
    length.nanoseconds() as f64 / NANOSECONDS_PER_MICROSECOND
}

pub(super) async fn write(run: Run<'_>, output: &mut ExportOutput<'_>) {
    let mut slices = all_slices(run);
    output.pace.pause_if_due().await;
    slices.sort_by_key(|slice| (slice.time.start(), Reverse(slice.time.end())));
    // Counted from the first stamp: microseconds since 1970 would leave a float no room for their fractions.
    let origin = slices.first().map_or(Instant::ZERO, |slice| slice.time.start());
    let mut tracks = Tracks::new(run.snapshot.len());
    let events = slices.into_iter().map(|slice| {
        let parent = run.node(slice.node).links.parent;
        let track = tracks.assign(slice.node, parent, slice.time);
        let position = TracePosition::new(&slice, origin, track);
        TraceEvent { placing: Some(position), ..describe(run, slice.node, slice.kind) }
    });
    output.list(r#"{"displayTimeUnit":"ms","traceEvents":["#, "\n", events).await;
    output.value("\n],\"otherData\":{\"originNanoseconds\":", &origin.nanoseconds().to_string());
    write_events_without_times(run, output).await;
    output.text("}}\n");
}

async fn write_events_without_times(run: Run<'_>, output: &mut ExportOutput<'_>) {
    let nodes = nodes_with_duration(run).filter(|id| run.node(*id).span.stamps().is_none());
    let mut events = nodes.map(|id| describe(run, id, SliceKind::Own)).peekable();
    if events.peek().is_some() {
        output.list(r#","withoutTimes":["#, "", events).await;
        output.text("]");
    }
}

fn nodes_with_duration(run: Run<'_>) -> impl Iterator<Item = NodeId> {
    run.outline().order().iter().copied().filter(move |id| run.node(*id).takes_time())
}

fn all_slices(run: Run) -> Vec<TraceSlice> {
    let mut slices = Vec::new();
    for id in nodes_with_duration(run) {
        let node = run.node(id);
        slices.extend(TraceSlice::new(id, SliceKind::Own, node.span));
        if let Some(work) = node.background() {
            slices.extend(TraceSlice::new(id, SliceKind::Background, work.span));
        }
    }
    slices
}

/// An event that has no position yet.
fn describe(run: Run, id: NodeId, kind: SliceKind) -> TraceEvent {
    let node = run.node(id);
    let NameAndText { mut name, text } = name_and_text(run, id, English);
    let mut span = node.span;
    let mut bound = run.bound(id);
    if kind == SliceKind::Background {
        name += " in the background";
        span = node.work_span();
        bound = run.work_bound(id);
    }
    let (category, suffix) = match span {
        Span::Measured(_) if bound == Bound::AtMost => ("at-most", " (at most)"),
        Span::Measured(_) if bound == Bound::AtLeast => ("at-least", " (at least)"),
        Span::Measured(_) => ("measured", ""),
        Span::Running(_) => ("running", " (running)"),
        Span::Unknown { .. } => ("unknown", " (duration unknown)"),
    };
    let args = TraceArguments {
        row: short_name(run, id, English),
        text: text.trim_start_matches(" · ").into(),
        timing: span.timing(),
        at_most: bound == Bound::AtMost,
        failed: node.failed(),
        note: explain::timing(run, id, false, English).join(" "),
    };
    let title = if name.is_empty() { text } else { name };
    TraceEvent { name: title + suffix, cat: category, args, placing: None }
}
