//! The time that a node took, or may have taken, as far as the log shows.

use crate::derive::Run;
use crate::snapshot::{Body, Interval, Length, NoLengthReason, NodeId, Span};

/// How many ancestors are asked for a stamp that limits a span of unknown timing.
const ANCESTORS_ASKED: usize = 8;

/// The time that a turn or call is seen to have taken.
pub fn observed_interval(run: Run, id: NodeId) -> Option<Interval> {
    let span = run.node(id).span;
    let interval = match span {
        Span::Measured(interval) => return Some(interval),
        Span::Running(start) => {
            let turn_extent = run.index.extent(run.outline()[id].turn, None)?;
            Interval::new(start, turn_extent.end())?
        }
        Span::Unknown { reason: NoLengthReason::ClockSteppedBack | NoLengthReason::Copied, .. } => return None,
        Span::Unknown { start, end, .. } => {
            let stamps = Interval::join_optional(span.stamps(), run.index.extent(id, None))?;
            Interval::new(start.unwrap_or(stamps.start()), end.unwrap_or(stamps.end()))?
        }
    };
    (interval.length() > Length::ZERO).then_some(interval)
}

/// The time that a span of unknown timing may have filled: from its one stamp out to the limits around it.
pub(crate) fn possible_interval(run: Run, id: NodeId) -> Option<Interval> {
    let Span::Unknown { reason, mut start, mut end } = run.node(id).span else { return None };
    if matches!(reason, NoLengthReason::NeverRan | NoLengthReason::NotStarted) {
        return None;
    }
    let turn_extent = run.index.extent(run.outline()[id].turn, None)?;
    if reason == NoLengthReason::ClockSteppedBack {
        start = None;
        end = None;
    }
    // Each limit is the nearest one seen: a parent that has not ended still has a start.
    let start = start.or_else(|| ancestor_spans(run, id).find_map(Span::start));
    let end = end.or_else(|| ancestor_spans(run, id).find_map(Span::end));
    Interval::new(start.unwrap_or(turn_extent.start()), end.unwrap_or(turn_extent.end()))
}

/// The spans around a node whose stamps can be trusted, the nearest first.
fn ancestor_spans(run: Run<'_>, id: NodeId) -> impl Iterator<Item = Span> {
    let ancestors = run.snapshot.ancestors(id).take(ANCESTORS_ASKED);
    let spans = ancestors.map(move |ancestor| run.node(ancestor).span);
    spans.filter(|span| span.reason() != Some(NoLengthReason::ClockSteppedBack))
}

/// When detached work, which is a call's background work or a child session, is seen to have run.
pub(super) fn detached_work(run: Run, id: NodeId) -> Vec<Interval> {
    let intervals = run.family(Some(id)).filter_map(|member| work_interval(run, member));
    Interval::merged(intervals.collect(), 0)
}

fn work_interval(run: Run, id: NodeId) -> Option<Interval> {
    let node = run.node(id);
    // A child session may be idle between its turns, so only they count.
    if node.child().is_some() {
        return None;
    }
    if let Some(measured) = node.work_span().measured() {
        return Some(measured);
    }
    let has_session = node.links.first_child.is_some_and(|first| run.node(first).child().is_some());
    let is_open_ended = matches!(node.body, Body::Turn { .. }) || (node.background().is_some() && !has_session);
    if !is_open_ended {
        return None;
    }
    let stamps_beneath = run.family(Some(id)).filter_map(|member| run.node(member).stamps());
    stamps_beneath.reduce(Interval::joined)
}
