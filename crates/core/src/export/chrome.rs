//! Chrome trace events, which Perfetto opens. Only a measured span is a complete slice, and a bound says so in its name.

use super::json::{is_default, plain};
use super::output::Output;
use crate::derive::Run;
use crate::phrase::Language::English;
use crate::present::details::short_name;
use crate::present::explain;
use crate::present::row::words;
use crate::snapshot::{Bound, Instant, Interval, Length, NodeId, Reason, Span, Timing};
use serde::Serialize;

/// How many tracks are tried for one that is free, before a new one is begun.
const TRACKS_TRIED: usize = 64;

/// Slices on one track must nest, or Perfetto drops them. So each goes beneath its parent only where it fits.
#[derive(Default)]
struct Tracks {
    /// The slices open on each track, outermost first, each with its time.
    open: Vec<Vec<(NodeId, Interval)>>,
    /// The tracks whose outermost slice ends.
    reusable: Vec<usize>,
}

impl Tracks {
    fn place(&mut self, id: NodeId, time: Interval, parent: Option<(NodeId, usize)>) -> usize {
        let mut innermost = |track: usize| {
            let open = &mut self.open[track];
            open.truncate(open.partition_point(|(_, outer)| outer.end() > time.start()));
            open.last().copied()
        };
        let beneath = parent.filter(|(parent, track)| {
            innermost(*track).is_some_and(|(open, outer)| open == *parent && fits(time, outer))
        });
        let recent = &self.reusable[self.reusable.len().saturating_sub(TRACKS_TRIED)..];
        let found = beneath
            .map(|(_, track)| track)
            .or_else(|| recent.iter().copied().find(|track| innermost(*track).is_none()));
        let track = found.unwrap_or(self.open.len());
        if found.is_none() {
            self.open.push(Vec::new());
            self.reusable.extend((time.end() != Instant::LAST).then_some(track));
        }
        self.open[track].push((id, time));
        track
    }
}

/// Of slices that start together, Perfetto opens the complete ones first. An unended one would then be closed along
/// with its own child, and show that child's duration.
fn fits(inner: Interval, outer: Interval) -> bool {
    let would_close_outer =
        inner.start() == outer.start() && outer.end() == Instant::LAST && inner.end() != Instant::LAST;
    inner.end() <= outer.end() && !would_close_outer
}

#[derive(Clone, Copy, PartialEq, Serialize)]
enum Phase {
    #[serde(rename = "X")]
    Complete,
    #[serde(rename = "B")]
    Unended,
    #[serde(rename = "i")]
    Instant,
}

/// The event's phase, and the time that it takes up on its track.
fn shape(span: Span) -> Option<(Phase, Interval)> {
    match span {
        Span::Measured(interval) => Some((Phase::Complete, interval)),
        Span::Running(start)
        | Span::Unknown {
            reason: Reason::NeverSettled | Reason::Repaired | Reason::EndNotLogged,
            start: Some(start),
            ..
        } => Some((Phase::Unended, Interval::new(start, Instant::LAST)?)),
        Span::Unknown { start, end, .. } => Some((Phase::Instant, Interval::at(start.or(end)?))),
    }
}

#[derive(Serialize)]
struct Event {
    name: String,
    cat: &'static str,
    args: Arguments,
    #[serde(flatten)]
    placing: Option<Placing>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Arguments {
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

#[derive(Serialize)]
struct Placing {
    ph: Phase,
    #[serde(serialize_with = "plain")]
    ts: Option<f64>,
    #[serde(serialize_with = "plain", skip_serializing_if = "is_default")]
    dur: Option<f64>,
    /// An instant's scope: its own track.
    #[serde(skip_serializing_if = "is_default")]
    s: Option<&'static str>,
    pid: u32,
    tid: usize,
}

pub(super) async fn write(run: Run<'_>, output: &mut Output<'_>) {
    let lasting = || run.outline().order().iter().copied().filter(|id| run.node(*id).lasts());
    // A call that left work running has a second slice, for that work.
    let spans =
        |id: NodeId| [Some((run.node(id).span, false)), run.node(id).background().map(|work| (work.span, true))];
    let slices_of = |id: NodeId| {
        spans(id).into_iter().flatten().filter_map(move |(span, is_work)| Some((shape(span)?, (id, is_work))))
    };
    let mut slices: Vec<_> = lasting().flat_map(slices_of).collect();
    output.pace.breathe().await;
    slices.sort_by_key(|((_, time), _)| (time.start(), std::cmp::Reverse(time.end())));
    // Counted from the first stamp: microseconds since 1970 would leave a float no room for their fractions.
    let origin = slices.first().map_or(Instant::ZERO, |((_, time), _)| time.start());
    let microseconds = |length: Length| length.nanoseconds() as f64 / 1000.0;
    let mut tracks = Tracks::default();
    let mut track_of = vec![None; run.snapshot.len()];
    let events = slices.into_iter().map(|((phase, time), (id, is_work))| {
        let parent = run.node(id).links.parent.and_then(|parent| Some((parent, track_of[parent.index()]?)));
        let track = *track_of[id.index()].insert(tracks.place(id, time, parent));
        let placing = Placing {
            ph: phase,
            ts: time.start().since(origin).map(microseconds),
            dur: (phase == Phase::Complete).then(|| microseconds(time.length())),
            s: (phase == Phase::Instant).then_some("t"),
            pid: 1,
            tid: track + 1,
        };
        Event { placing: Some(placing), ..describe(run, id, is_work) }
    });
    output.list(r#"{"displayTimeUnit":"ms","traceEvents":["#, "\n", events).await;
    output.value("\n],\"otherData\":{\"originNanoseconds\":", &origin.nanoseconds().to_string());
    let mut without_times =
        lasting().filter(|id| run.node(*id).span.stamps().is_none()).map(|id| describe(run, id, false)).peekable();
    if without_times.peek().is_some() {
        output.list(r#","withoutTimes":["#, "", without_times).await;
        output.text("]");
    }
    output.text("}}\n");
}

fn describe(run: Run, id: NodeId, is_work: bool) -> Event {
    let node = run.node(id);
    let (name, text) = words(run, id, English);
    let (span, bound) = if is_work { (node.work(), run.work_bound(id)) } else { (node.span, run.bound(id)) };
    let name = if is_work { name + " in the background" } else { name };
    let (cat, suffix) = match span {
        Span::Measured(_) if bound == Bound::AtMost => ("at-most", " (at most)"),
        Span::Measured(_) if bound == Bound::AtLeast => ("at-least", " (at least)"),
        Span::Measured(_) => ("measured", ""),
        Span::Running(_) => ("running", " (running)"),
        Span::Unknown { .. } => ("unknown", " (duration unknown)"),
    };
    let args = Arguments {
        row: short_name(run, id, English),
        text: text.trim_start_matches(" · ").into(),
        timing: span.timing(),
        at_most: bound == Bound::AtMost,
        failed: node.failed(),
        note: explain::timing(run, id, false, English).join(" "),
    };
    Event { name: if name.is_empty() { text } else { name } + suffix, cat, args, placing: None }
}
