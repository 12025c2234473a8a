//! Where the time went: wall time split into parts that add up to it exactly.

use super::{Run, Shape};
use crate::pace::{Pace, at_once};
use crate::snapshot::{Body, Bound, Instant, Interval, Length, NodeId, NoteKind, Purpose, Reason, Span};
use serde::{Deserialize, Serialize};

/// Each instant is counted under the first of these that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Part {
    Person,
    Retry,
    Compaction,
    Model,
    Tools,
    Unattributed,
    Program,
    Other,
}

impl Part {
    pub const ALL: [Self; 8] = [
        Self::Person,
        Self::Retry,
        Self::Compaction,
        Self::Model,
        Self::Tools,
        Self::Unattributed,
        Self::Program,
        Self::Other,
    ];

    /// What a node's time counts as, within a scope.
    pub fn of(run: Run, id: NodeId, scope: Option<NodeId>) -> Option<Self> {
        let node = run.node(id);
        match &node.body {
            Body::Request(request) => {
                Some(if request.failed && was_retried(run, id) { Self::Retry } else { Self::Model })
            }
            Body::Call(call) => Some(match call.purpose {
                Purpose::Question => Self::Person,
                Purpose::Subagent if Some(id) == scope && node.links.first_child.is_some() => Self::Other,
                Purpose::Program if Some(id) == scope || !run.outline()[id].shape.has(Shape::SUB_CALL) => Self::Program,
                _ if Some(id) == scope && node.links.first_child.is_some() => Self::Program,
                _ => Self::Tools,
            }),
            Body::Note(note) => match note.kind {
                NoteKind::Approval => Some(Self::Person),
                NoteKind::Retry => Some(Self::Retry),
                NoteKind::Compaction => Some(Self::Compaction),
                _ => None,
            },
            _ => None,
        }
    }
}

/// How many siblings after a failed request its retry may stand.
pub(crate) const RETRY_REACH: usize = 3;

fn was_retried(run: Run, request: NodeId) -> bool {
    let later = std::iter::successors(run.node(request).links.next, |id| run.node(*id).links.next);
    later.take(RETRY_REACH).any(|id| run.node(id).is_note(NoteKind::Retry))
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Account {
    /// `None` if no stretch of time was observed.
    pub wall: Option<Length>,
    /// Some bound was not observed, so the true wall time is at least `wall`.
    pub is_partial: bool,
    /// In the order of [`Part::ALL`].
    pub parts: [Length; 8],
    /// Between turns, and no part of `wall`.
    pub idle: Length,
}

/// The time that a turn or call is seen to have taken.
pub fn observed(run: Run, id: NodeId) -> Option<Interval> {
    let span = run.node(id).span;
    let turn = run.outline()[id].turn;
    let stamps = Interval::join(span.stamps(), run.index.extent(id, None));
    match span {
        Span::Measured(interval) => Some(interval),
        Span::Running(start) => Interval::new(start, run.index.extent(turn, None)?.end()),
        Span::Unknown { reason: Reason::ClockSteppedBack | Reason::Copied, .. } => None,
        Span::Unknown { start, end, .. } => {
            Interval::new(start.or(stamps.map(Interval::start))?, end.or(stamps.map(Interval::end))?)
        }
    }
    .filter(|interval| span.measured().is_some() || interval.length() > Length::ZERO)
}

/// The time that a span of unknown timing may have filled: from its one stamp out to the bounds around it.
pub(crate) fn possible(run: Run, id: NodeId) -> Option<Interval> {
    let Span::Unknown { reason, start, end } = run.node(id).span else { return None };
    if matches!(reason, Reason::NeverRan | Reason::NotStarted) {
        return None;
    }
    // Each bound is the nearest one seen: a parent that has not ended still has a start.
    let around = || {
        let spans = run.snapshot.ancestors(id).take(8).map(|ancestor| run.node(ancestor).span);
        spans.filter(|span| span.reason() != Some(Reason::ClockSteppedBack))
    };
    let turn = run.index.extent(run.outline()[id].turn, None)?;
    let (start, end) = if reason == Reason::ClockSteppedBack { (None, None) } else { (start, end) };
    Interval::new(
        start.or_else(|| around().find_map(Span::start)).unwrap_or(turn.start()),
        end.or_else(|| around().find_map(Span::end)).unwrap_or(turn.end()),
    )
}

/// When the background work of a call, or a child session, is seen to have run.
pub(crate) fn work_apart(run: Run, id: NodeId) -> Vec<Interval> {
    let seen_beneath =
        |id: NodeId| run.family(Some(id)).filter_map(|id| run.node(id).stamps()).reduce(Interval::joined);
    let time_of = |id: NodeId| {
        let node = run.node(id);
        let has_turns = run.snapshot.children(Some(id)).next().is_some_and(|first| run.node(first).child().is_some());
        let is_open_ended = matches!(node.body, Body::Turn { .. }) || (node.background().is_some() && !has_turns);
        // A child may be idle between its turns.
        let measured = node.work().measured().filter(|_| node.child().is_none());
        measured.or_else(|| is_open_ended.then(|| seen_beneath(id)).flatten())
    };
    Interval::merged(run.family(Some(id)).filter_map(time_of).collect(), 0)
}

/// Whether a node counts within a scope. An approval is listed under its step, but belongs with the call that it is about.
pub(super) fn belongs_to(run: Run, id: NodeId, scope: Option<NodeId>) -> bool {
    let is_inside = |id: NodeId| run.outline().range(scope).contains(&run.outline()[id].position);
    let approval = run.node(id).note().filter(|note| note.kind == NoteKind::Approval);
    is_inside(id) || approval.and_then(|note| note.about).is_some_and(is_inside)
}

impl Account {
    /// For a turn or a call, or else the session.
    pub fn of(run: Run, scope: Option<NodeId>) -> Self {
        at_once(async |pace| Self::paced(run, scope, pace).await)
    }

    pub async fn paced(run: Run<'_>, scope: Option<NodeId>, pace: &Pace<'_>) -> Self {
        let is_own = |id: &NodeId| !run.node(*id).inherited || scope.is_some_and(|scope| run.node(scope).inherited);
        let is_begun = |turn: &NodeId| {
            !matches!(run.node(*turn).body, Body::Turn { counted: false, .. }) || observed(run, *turn).is_some()
        };
        let owners: Vec<NodeId> = scope
            .map_or_else(|| run.index.turns().iter().copied().filter(is_own).filter(is_begun).collect(), |id| vec![id]);
        let own_time = |id: &NodeId| {
            if run.node(*id).child().is_some() { work_apart(run, *id) } else { Vec::from_iter(observed(run, *id)) }
        };
        let mut wall: Vec<Interval> = owners.iter().flat_map(own_time).collect();
        let mut is_partial =
            owners.iter().any(|id| run.node(*id).span.measured().is_none() || run.bound(*id) == Bound::AtLeast);
        let mut filled: [Vec<Interval>; 8] = Default::default();
        let nearby = run.outline().within(scope.map(|id| run.outline()[id].turn));
        let opens_children = run.opens_children(scope);
        let mut apart_until = 0;
        for id in nearby.iter().copied().filter(is_own).filter(|id| belongs_to(run, *id, scope)) {
            pace.tick().await;
            let node = run.node(id);
            let place = &run.outline()[id];
            if place.position < apart_until {
                continue;
            }
            // To the session that started it, work that runs apart is a tool's, whatever it is made of.
            if node.background().is_some() || node.child().is_some() {
                let work = work_apart(run, id);
                if !opens_children || node.links.first_child.is_none() {
                    filled[Part::Tools as usize].extend(&work);
                    apart_until = place.end;
                }
                if scope.is_none() || opens_children {
                    is_partial |= node.work().measured().is_none();
                    wall.extend(work);
                }
            }
            let Some(part) = Part::of(run, id, scope) else { continue };
            is_partial |= scope.is_none() && part == Part::Compaction && is_untimed_between_turns(run, id);
            match node.span {
                Span::Measured(time) => fill(&mut filled[part as usize], time),
                Span::Running(_) => filled[part as usize].extend(observed(run, id)),
                Span::Unknown { .. } => filled[Part::Unattributed as usize].extend(possible(run, id)),
            }
        }
        if scope.is_none() {
            // Compaction between turns is work, not idleness.
            wall.extend(&filled[Part::Compaction as usize]);
        }
        let mut left = Interval::merged(wall, 0);
        let total = |intervals: &[Interval]| intervals.iter().map(|interval| interval.length()).sum::<Length>();
        let mut account = Self {
            wall: (!left.is_empty()).then(|| total(&left)),
            is_partial,
            idle: left.windows(2).filter_map(|pair| pair[1].start().since(pair[0].end())).sum(),
            ..Self::default()
        };
        filled[Part::Other as usize].extend(Interval::new(Instant::ZERO, Instant::LAST));
        for (part, intervals) in account.parts.iter_mut().zip(filled) {
            pace.breathe().await;
            *part = take(&mut left, &Interval::merged(intervals, 0));
        }
        account
    }
}

/// Whether only its end is known, and that lies outside its turn, so that its time is in no turn's.
fn is_untimed_between_turns(run: Run, id: NodeId) -> bool {
    let span = run.node(id).span;
    let turn = run.node(run.outline()[id].turn).span.measured();
    span.start().is_none() && span.end().zip(turn).is_some_and(|(end, turn)| !turn.contains(end))
}

/// Calls that run side by side are listed side by side, and take one place between them.
fn fill(filled: &mut Vec<Interval>, time: Interval) {
    match filled.last_mut().filter(|last| last.contains(time.start())) {
        Some(last) => *last = last.joined(time),
        None => filled.push(time),
    }
}

/// Removes from `left` the time that `claims` cover, and returns how much that was. Both are in order and disjoint.
fn take(left: &mut Vec<Interval>, claims: &[Interval]) -> Length {
    let mut taken = Length::ZERO;
    let mut next_claim = 0;
    for free in std::mem::take(left) {
        let mut from = free.start();
        while let Some(claim) = claims.get(next_claim).filter(|claim| claim.start() < free.end()) {
            if let Some(common) = Interval::new(from.max(claim.start()), free.end().min(claim.end())) {
                left.extend(Interval::new(from, common.start()).filter(|before| before.length() > Length::ZERO));
                taken += common.length();
                from = common.end();
            }
            if claim.end() > free.end() {
                break;
            }
            next_claim += 1;
        }
        left.extend(Interval::new(from, free.end()).filter(|rest| rest.length() > Length::ZERO));
    }
    taken
}
