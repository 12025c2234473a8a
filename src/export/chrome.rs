//! Chrome trace events, which Perfetto opens. Only a measured span is a complete slice, and a bound says so in its name.

use super::object::{Object, list};
use crate::derive::details::short_name;
use crate::derive::row::words;
use crate::derive::{Run, Shape, explain};
use crate::json::write_decimal;
use crate::phrase::Language::English;
use crate::snapshot::{Instant, Interval, NodeId, Reason, Span};
use crate::sort::Sort;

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

/// The event's phase, and the time that it takes up on its track.
fn shape(span: Span) -> Option<(&'static str, Interval)> {
    match span {
        Span::Measured(interval) => Some(("X", interval)),
        Span::Running(start)
        | Span::Unknown {
            reason: Reason::NeverSettled | Reason::Repaired | Reason::EndNotLogged,
            start: Some(start),
            ..
        } => Some(("B", Interval::new(start, Instant::LAST)?)),
        Span::Unknown { start, end, .. } => Some(("i", Interval::at(start.or(end)?))),
    }
}

pub(super) fn write(run: Run) -> String {
    let outline = run.outline();
    let lasting = || outline.order().iter().copied().filter(|id| run.node(*id).lasts());
    let mut slices: Vec<_> = lasting().filter_map(|id| Some((shape(run.node(id).span)?, id))).collect();
    slices.order_by(|((_, time), _)| (time.start(), std::cmp::Reverse(time.end())));
    // Counted from the first stamp: microseconds since 1970 would leave a float no room for their fractions.
    let origin = slices.first().map_or(Instant::ZERO, |((_, time), _)| time.start());
    let microseconds = |nanoseconds: i64| write_decimal(nanoseconds, 1000);
    let (mut tracks, mut track_of, mut events) = (Tracks::default(), vec![None; run.snapshot.len()], Vec::new());
    for ((phase, time), id) in slices {
        let parent = run.node(id).links.parent.and_then(|parent| Some((parent, track_of[parent.index()]?)));
        let track = *track_of[id.index()].insert(tracks.place(id, time, parent));
        let mut event = describe(run, id);
        event.string("ph", phase).raw("ts", &microseconds(time.start().nanoseconds() - origin.nanoseconds()));
        event.raw("dur", &if phase == "X" { microseconds(time.length().nanoseconds()) } else { String::new() });
        events.push(
            event
                .string("s", if phase == "i" { "t" } else { "" })
                .number("pid", Some(1))
                .number("tid", Some(track as u64 + 1))
                .finish(),
        );
    }
    let untimed: Vec<String> =
        lasting().filter(|id| run.node(*id).span.stamps().is_none()).map(|id| describe(run, id).finish()).collect();
    let mut other = Object::default();
    other.string("originNanoseconds", &origin.nanoseconds().to_string()).raw("withoutTimes", &list(&untimed));
    format!(
        "{{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n{}\n],\"otherData\":{}}}\n",
        events.join(",\n"),
        other.finish()
    )
}

fn describe(run: Run, id: NodeId) -> Object {
    let (node, (name, text)) = (run.node(id), words(run, id, Shape::CLOCK, English));
    let (category, suffix) = match node.span {
        Span::Measured(_) if run.at_most(id) => ("at-most", " (at most)"),
        Span::Measured(_) => ("measured", ""),
        Span::Running(_) => ("running", " (running)"),
        Span::Unknown { .. } => ("unknown", " (duration unknown)"),
    };
    let (mut arguments, mut event) = (Object::default(), Object::default());
    arguments
        .string("row", &short_name(run, id, English))
        .string("text", text.trim_start_matches(" · "))
        .string("timing", node.span.timing());
    arguments
        .flag("atMost", run.at_most(id))
        .flag("failed", node.failed())
        .string("note", &explain::timing(run, id, false, English).join(" "));
    let name = if name.is_empty() { &text } else { &name };
    event.string("name", &format!("{name}{suffix}")).string("cat", category).raw("args", &arguments.finish());
    event
}
