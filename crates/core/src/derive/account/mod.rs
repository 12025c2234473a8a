//! Where the time went: wall time split into parts that add up to it exactly.

mod intervals;
mod part;

pub use intervals::observed_interval;
pub(crate) use intervals::possible_interval;
pub(super) use part::PART_COUNT;
pub use part::Part;
pub(crate) use part::RETRY_REACH;

use super::Run;
use crate::pace::{Pace, run_without_pauses};
use crate::snapshot::{Body, Bound, Instant, Interval, Length, NodeId, NoteKind, Span};
use intervals::detached_work;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Account {
    /// `None` if no stretch of time was observed.
    pub wall: Option<Length>,
    /// Some start or end was not observed, so the true wall time is at least `wall`.
    pub is_partial: bool,
    /// In the order of [`Part::ALL`].
    pub parts: [Length; PART_COUNT],
    /// Between turns, and no part of `wall`.
    pub idle: Length,
}

impl Account {
    /// For a turn or a call, or else the session.
    pub fn of(run: Run, scope: Option<NodeId>) -> Self {
        run_without_pauses(async |pace| Self::paced(run, scope, pace).await)
    }

    pub async fn paced(run: Run<'_>, scope: Option<NodeId>, pace: &Pace<'_>) -> Self {
        let mut builder = AccountBuilder::new(run, scope);
        let is_scope_inherited = scope.is_some_and(|scope| run.node(scope).inherited);
        for &id in run.outline().within(run.turn_around(scope)) {
            let is_counted = is_scope_inherited || !run.node(id).inherited;
            if is_counted && belongs_to(run, id, scope) {
                pace.tick().await;
                builder.add_node(id);
            }
        }
        builder.finish(pace).await
    }
}

/// Whether a node counts within a scope. An approval is listed under its step, but belongs with the call that it is about.
pub(super) fn belongs_to(run: Run, id: NodeId, scope: Option<NodeId>) -> bool {
    let outline = run.outline();
    if outline.is_within(id, scope) {
        return true;
    }
    let approval = run.node(id).note().filter(|note| note.kind == NoteKind::Approval);
    let approved_call = approval.and_then(|note| note.about);
    approved_call.is_some_and(|call| outline.is_within(call, scope))
}

/// Gathers a scope's intervals, which may overlap, before each instant is given to one part.
struct AccountBuilder<'a> {
    run: Run<'a>,
    scope: Option<NodeId>,
    wall: Vec<Interval>,
    is_partial: bool,
    /// In the order of [`Part::ALL`].
    by_part: [Vec<Interval>; PART_COUNT],
    /// The nodes before this position lie in detached work that has been counted as a whole.
    skip_until: u32,
}

impl<'a> AccountBuilder<'a> {
    fn new(run: Run<'a>, scope: Option<NodeId>) -> Self {
        let mut builder =
            Self { run, scope, wall: Vec::new(), is_partial: false, by_part: Default::default(), skip_until: 0 };
        match scope {
            Some(id) => builder.add_to_wall(id),
            None => {
                for &turn in run.index.turns() {
                    if !run.node(turn).inherited && has_begun(run, turn) {
                        builder.add_to_wall(turn);
                    }
                }
            }
        }
        builder
    }

    fn add_to_wall(&mut self, id: NodeId) {
        let node = self.run.node(id);
        if node.child().is_some() {
            self.wall.extend(detached_work(self.run, id));
        } else {
            self.wall.extend(observed_interval(self.run, id));
        }
        self.is_partial |= node.span.measured().is_none() || self.run.bound(id) == Bound::AtLeast;
    }

    fn intervals_of(&mut self, part: Part) -> &mut Vec<Interval> {
        &mut self.by_part[part as usize]
    }

    fn add_node(&mut self, id: NodeId) {
        let run = self.run;
        if run.outline()[id].position < self.skip_until {
            return;
        }
        let node = run.node(id);
        if node.background().is_some() || node.child().is_some() {
            self.add_detached_work(id);
        }
        let Some(part) = Part::of(run, id, self.scope) else { return };
        if self.scope.is_none() && part == Part::Compaction && is_untimed_between_turns(run, id) {
            self.is_partial = true;
        }
        match node.span {
            Span::Measured(interval) => push_or_join(self.intervals_of(part), interval),
            Span::Running(_) => self.intervals_of(part).extend(observed_interval(run, id)),
            Span::Unknown { .. } => self.intervals_of(Part::Unattributed).extend(possible_interval(run, id)),
        }
    }

    /// Background work and child sessions count as tool time for the session that started them, even their model
    /// requests.
    fn add_detached_work(&mut self, id: NodeId) {
        let node = self.run.node(id);
        let includes_children = self.run.includes_children(self.scope);
        let work = detached_work(self.run, id);
        if !includes_children || node.links.first_child.is_none() {
            self.intervals_of(Part::Tools).extend(&work);
            self.skip_until = self.run.outline()[id].end;
        }
        if self.scope.is_none() || includes_children {
            self.is_partial |= node.work_span().measured().is_none();
            self.wall.extend(work);
        }
    }

    async fn finish(mut self, pace: &Pace<'_>) -> Account {
        if self.scope.is_none() {
            // Compaction between turns is work, not idleness.
            self.wall.extend(&self.by_part[Part::Compaction as usize]);
        }
        // The last part takes all that the others leave.
        self.intervals_of(Part::Other).push(Interval::ALL);

        let mut unclaimed = Interval::merged(self.wall, 0);
        let wall: Length = unclaimed.iter().map(|interval| interval.length()).sum();
        let gaps = unclaimed.windows(2).filter_map(|pair| pair[1].start().since(pair[0].end()));
        let mut account = Account {
            wall: (!unclaimed.is_empty()).then_some(wall),
            is_partial: self.is_partial,
            idle: gaps.sum(),
            ..Account::default()
        };
        for (length, intervals) in account.parts.iter_mut().zip(self.by_part) {
            pace.pause_if_due().await;
            let claims = Interval::merged(intervals, 0);
            *length = remove_claims(&mut unclaimed, &claims);
        }
        account
    }
}

fn has_begun(run: Run, turn: NodeId) -> bool {
    let is_uncounted = matches!(run.node(turn).body, Body::Turn { counted: false, .. });
    !is_uncounted || observed_interval(run, turn).is_some()
}

/// Whether only a node's end is known, and that lies outside its turn, so that its time is in no turn's.
fn is_untimed_between_turns(run: Run, id: NodeId) -> bool {
    let span = run.node(id).span;
    let turn = run.node(run.outline()[id].turn);
    let Some(end) = span.end() else { return false };
    let Some(turn_interval) = turn.span.measured() else { return false };
    span.start().is_none() && !turn_interval.contains(end)
}

/// Calls that run side by side are listed side by side, so they can share one interval.
fn push_or_join(intervals: &mut Vec<Interval>, interval: Interval) {
    match intervals.last_mut() {
        Some(last) if last.contains(interval.start()) => *last = last.joined(interval),
        _ => intervals.push(interval),
    }
}

/// Removes from `unclaimed` the time that `claims` cover, and returns how much that was. Both are in order and disjoint.
fn remove_claims(unclaimed: &mut Vec<Interval>, claims: &[Interval]) -> Length {
    let mut removed = Length::ZERO;
    let mut next_claim = 0;
    for free in std::mem::take(unclaimed) {
        let mut from = free.start();
        while let Some(claim) = claims.get(next_claim)
            && claim.start() < free.end()
        {
            if let Some(common) = Interval::new(from.max(claim.start()), free.end().min(claim.end())) {
                push_unless_empty(unclaimed, from, common.start());
                removed += common.length();
                from = common.end();
            }
            if claim.end() > free.end() {
                break;
            }
            next_claim += 1;
        }
        push_unless_empty(unclaimed, from, free.end());
    }
    removed
}

fn push_unless_empty(intervals: &mut Vec<Interval>, start: Instant, end: Instant) {
    if start < end {
        intervals.extend(Interval::new(start, end));
    }
}
