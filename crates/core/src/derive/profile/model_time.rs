//! Splits a request's time by what the model was writing.

use super::frames::FrameKind;
use crate::derive::Run;
use crate::derive::written::{Output, share_out, written_by};
use crate::snapshot::{BlockKind, Bound, Instant, Interval, NodeId, Request};

/// A stretch of a request.
pub(super) struct Phase {
    pub interval: Interval,
    pub subject: Subject,
    pub bound: Bound,
    pub is_estimate: bool,
}

/// What the model was doing.
#[derive(Clone, Copy)]
pub(super) struct Subject {
    pub kind: FrameKind,
    /// The call that was being written.
    pub call: Option<NodeId>,
}

impl Subject {
    fn of_kind(kind: FrameKind) -> Self {
        Self { kind, call: None }
    }

    fn writing(run: Run, id: NodeId) -> Self {
        if run.node(id).call().is_some() {
            Self { kind: FrameKind::Arguments, call: Some(id) }
        } else {
            Self::of_kind(FrameKind::Reply)
        }
    }
}

/// A subject, and when the model turned to it.
struct PhaseStart {
    subject: Subject,
    start: Instant,
}

/// The phases fill the interval, in order.
pub(super) fn phases(run: Run, id: NodeId, interval: Interval) -> Vec<Phase> {
    let Some(request) = run.node(id).request() else { return Vec::new() };
    let first_token = request.first_token.filter(|first_token| interval.contains(*first_token));
    let writing = first_token.and_then(|start| Interval::new(start, interval.end())).unwrap_or(interval);
    let observed = observed_starts(run, id, request, writing);
    let is_observed = observed.is_some();
    let mut starts = observed.unwrap_or_else(|| estimated_starts(run, id, request, writing));
    let is_estimate = !is_observed && !starts.is_empty() && (starts.len() > 1 || first_token.is_none());
    if starts.is_empty() {
        starts.push(PhaseStart { subject: Subject::of_kind(FrameKind::Unsplit), start: writing.start() });
    }
    if first_token.is_some() {
        starts.insert(0, PhaseStart { subject: Subject::of_kind(FrameKind::FirstToken), start: interval.start() });
    }

    let ends = starts.iter().skip(1).map(|next| next.start).chain([interval.end()]);
    let mut phases = Vec::new();
    for (PhaseStart { subject, start }, end) in starts.iter().zip(ends) {
        // What a request's bound leaves open is its start.
        let bound = if phases.is_empty() { run.bound(id) } else { Bound::Exact };
        let is_estimate = is_estimate && subject.kind != FrameKind::FirstToken;
        let interval = Interval::new(*start, end).unwrap_or(Interval::at(*start));
        phases.push(Phase { interval, subject: *subject, bound, is_estimate });
    }
    if let Some(last) = phases.last_mut().filter(|_| run.node(id).span.is_running()) {
        last.bound = Bound::AtLeast;
    }
    phases
}

/// `None` unless every block's start is stamped, in order, within the writing. The first takes in all before the second.
fn observed_starts(run: Run, id: NodeId, request: &Request, writing: Interval) -> Option<Vec<PhaseStart>> {
    let mut calls = written_by(run, id).filter(|written| run.node(*written).call().is_some());
    let mut starts: Vec<PhaseStart> = Vec::new();
    for block in &request.blocks {
        let stamp = block.start.filter(|start| *start <= writing.end())?;
        let start = starts.last().map_or(writing.start(), |last| stamp.max(last.start));
        let subject = match block.kind {
            BlockKind::Reasoning => Subject::of_kind(FrameKind::Reasoning),
            BlockKind::Reply => Subject::of_kind(FrameKind::Reply),
            BlockKind::Call => Subject { kind: FrameKind::Arguments, call: calls.next() },
        };
        starts.push(PhaseStart { subject, start });
    }
    (!starts.is_empty()).then_some(starts)
}

/// Each token is taken to have been as slow as any other.
fn estimated_starts(run: Run, id: NodeId, request: &Request, writing: Interval) -> Vec<PhaseStart> {
    let output = Output::of(run, id, request);
    let reasoning = (Subject::of_kind(FrameKind::Reasoning), output.reasoning);
    let visible = output.visible.iter().map(|visible| (Subject::writing(run, visible.node), visible.tokens));
    let (subjects, tokens): (Vec<Subject>, Vec<u64>) =
        std::iter::once(reasoning).chain(visible).filter(|(_, tokens)| *tokens > 0).unzip();
    let lengths = share_out(writing.length().nanoseconds() as u64, &tokens);
    let mut start = writing.start();
    let mut starts = Vec::new();
    for (subject, nanoseconds) in subjects.into_iter().zip(lengths) {
        starts.push(PhaseStart { subject, start });
        start = start.shifted(nanoseconds as i64);
    }
    starts
}
