//! Where the time went: wall time split into parts that add up to it exactly.

mod bounds;
mod claims;
mod intervals;
mod part;

pub(super) use claims::{Claim, PartTime};
pub use intervals::observed_interval;
pub(crate) use intervals::possible_interval;
pub(super) use part::PART_COUNT;
pub use part::Part;
pub(crate) use part::RETRY_REACH;

use super::Run;
use crate::pace::{Pace, run_without_pauses};
use crate::snapshot::{Body, Bound, Interval, Length, NodeId, NoteKind, Span};
use bounds::PartBounds;
use claims::take_claimed;
use intervals::detached_work;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Account {
    /// `None` if no stretch of time was observed.
    pub wall: Option<Length>,
    /// Some start or end was not observed, so the true wall time is at least `wall`.
    pub is_partial: bool,
    /// In the order of [`Part::ALL`].
    pub parts: [Length; PART_COUNT],
    /// In the same order. The gaps in a log bear on these too, so they are read through `Totals::part_time`.
    pub(super) bounds: [Bound; PART_COUNT],
    /// Between turns, and no part of `wall`.
    pub idle: Length,
}

impl Account {
    /// For a turn or a call, or else the session.
    pub fn of(run: Run, scope: Option<NodeId>) -> Self {
        run_without_pauses(async |pace| Self::paced(run, scope, pace).await)
    }

    pub async fn paced(run: Run<'_>, scope: Option<NodeId>, pace: &Pace<'_>) -> Self {
        let (account, _) = AccountBuilder::new(run, scope).build(run.turn_around(scope), pace).await;
        account
    }

    /// The account, and for each part its time with the nodes that may have filled it.
    pub(super) async fn itemised(run: Run<'_>, scope: Option<NodeId>, pace: &Pace<'_>) -> (Self, TimeByPart) {
        let builder = AccountBuilder { is_itemised: true, ..AccountBuilder::new(run, scope) };
        builder.build(run.turn_around(scope), pace).await
    }

    /// What a child session, or a call's background work, did within some time.
    pub(super) async fn of_detached_work(run: Run<'_>, id: NodeId, time: Vec<Interval>, pace: &Pace<'_>) -> TimeByPart {
        let builder =
            AccountBuilder { is_itemised: true, is_wall_fixed: true, wall: time, ..AccountBuilder::new(run, Some(id)) };
        let (_, by_part) = builder.build(Some(id), pace).await;
        by_part
    }
}

/// In the order of [`Part::ALL`].
pub(super) type TimeByPart = [PartTime; PART_COUNT];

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
    /// The wall time was given, and no work adds to it.
    is_wall_fixed: bool,
    is_partial: bool,
    /// Each claim is kept with its node. Otherwise those that overlap are joined, which is cheaper.
    is_itemised: bool,
    by_part: TimeByPart,
    bounds: PartBounds,
    /// The nodes before this position lie in detached work that has been counted as a whole.
    skip_until: u32,
}

impl<'a> AccountBuilder<'a> {
    fn new(run: Run<'a>, scope: Option<NodeId>) -> Self {
        let mut builder = Self {
            run,
            scope,
            wall: Vec::new(),
            is_wall_fixed: false,
            is_partial: false,
            is_itemised: false,
            by_part: Default::default(),
            bounds: PartBounds::default(),
            skip_until: 0,
        };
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

    /// Looks for the scope's nodes within `around`.
    async fn build(mut self, around: Option<NodeId>, pace: &Pace<'_>) -> (Account, TimeByPart) {
        let run = self.run;
        let is_scope_inherited = self.scope.is_some_and(|scope| run.node(scope).inherited);
        for &id in run.outline().within(around) {
            let is_counted = is_scope_inherited || !run.node(id).inherited;
            if is_counted && belongs_to(run, id, self.scope) {
                pace.tick().await;
                self.add_node(id);
            }
        }
        self.finish(pace).await
    }

    fn claim(&mut self, part: Part, claim: Claim) {
        let claims = &mut self.by_part[part as usize].claims;
        // Calls that run side by side are listed side by side, so they can share one interval.
        match claims.last_mut() {
            Some(last) if !self.is_itemised && last.interval.contains(claim.interval.start()) => {
                last.interval = last.interval.joined(claim.interval);
            }
            _ => claims.push(claim),
        }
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
        self.bounds.add_node(run, id, part);
        if self.scope.is_none() && part == Part::Compaction && is_untimed_between_turns(run, id) {
            self.is_partial = true;
        }
        let (part, interval) = match node.span {
            Span::Unknown { .. } => (Part::Unattributed, possible_interval(run, id)),
            _ => (part, observed_interval(run, id)),
        };
        if let Some(interval) = interval {
            self.claim(part, Claim { node: id, interval, is_detached: false });
        }
    }

    /// Background work and child sessions count as tool time for the session that started them, even their model
    /// requests.
    fn add_detached_work(&mut self, id: NodeId) {
        let node = self.run.node(id);
        let includes_children = self.run.includes_children(self.scope);
        let work = detached_work(self.run, id);
        if !includes_children || node.links.first_child.is_none() {
            for &interval in &work {
                self.claim(Part::Tools, Claim { node: id, interval, is_detached: true });
            }
            self.skip_until = self.run.outline()[id].end;
        }
        if !self.is_wall_fixed && (self.scope.is_none() || includes_children) {
            self.is_partial |= node.work_span().measured().is_none();
            self.wall.extend(work);
        }
    }

    async fn finish(mut self, pace: &Pace<'_>) -> (Account, TimeByPart) {
        if self.scope.is_none() {
            // Compaction between turns is work, not idleness.
            self.wall.extend(self.by_part[Part::Compaction as usize].claimed_intervals());
        }
        let mut unclaimed = Interval::merged(self.wall, 0);
        let wall: Length = unclaimed.iter().map(|interval| interval.length()).sum();
        let gaps = unclaimed.windows(2).filter_map(|pair| pair[1].start().since(pair[0].end()));
        let mut account = Account {
            wall: (!unclaimed.is_empty()).then_some(wall),
            is_partial: self.is_partial,
            idle: gaps.sum(),
            ..Account::default()
        };
        for (index, part) in Part::ALL.into_iter().enumerate() {
            pace.pause_if_due().await;
            // The last part takes all that the others leave.
            let claims = if part == Part::Other {
                vec![Interval::ALL]
            } else {
                self.by_part[index].claimed_intervals().collect()
            };
            let claimed = Interval::merged(claims, 0);
            let intervals = take_claimed(&mut unclaimed, &claimed);
            account.parts[index] = intervals.iter().map(|interval| interval.length()).sum();
            account.bounds[index] = self.bounds.of_part(part, &claimed, &self.by_part[..index]);
            self.by_part[index].intervals = intervals;
        }
        (account, self.by_part)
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
