//! What both views need to know of a snapshot, kept up to date at a cost that follows the change, not the size.

use super::held::Holds;
use super::outline::{Outline, Shape};
use super::waits::Waits;
use crate::read::formats;
use crate::read::vocabulary::{Action, Vocabulary};
use crate::snapshot::{
    Body, Bound, Call, Instant, Interval, Length, Node, NodeId, Paged, Purpose, Revision, Snapshot, Span,
};
use rustc_hash::{FxHashMap, FxHashSet};

const SHORTEST_WINDOW: Length = Length::from_milliseconds(1);

/// The stamps seen beneath one parent or turn, and how many things there are running.
#[derive(Clone, Copy, Default)]
struct Extent {
    seen: Option<Interval>,
    running: u32,
    sub_calls: u32,
    /// Calls of child sessions.
    child_calls: u32,
}

#[derive(Clone, Default)]
pub struct Index {
    seen: Revision,
    pub outline: Outline,
    holds: Holds,
    pub(super) waits: Waits,
    /// For a turn, of everything in it. For a parent, of its own sub-calls.
    extents: FxHashMap<NodeId, Extent>,
    counted_as_running: Paged<bool>,
    /// The first position that changed, for each update so far.
    changed_from: Vec<u32>,
    turns: Vec<NodeId>,
    longest_turn: Length,
    latest: Option<Instant>,
    running_in_background: FxHashSet<NodeId>,
    has_children: bool,
    /// How many sub-calls are a subagent's.
    delegated: usize,
}

/// How far an index had come when something was derived from it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mark {
    pub revision: Revision,
    updates: usize,
}

impl Index {
    pub fn of(snapshot: &Snapshot) -> Self {
        let mut index = Self::default();
        index.update(snapshot);
        index
    }

    /// Catches up with the snapshot.
    pub fn update(&mut self, snapshot: &Snapshot) {
        if self.seen == snapshot.revision() {
            return;
        }
        if self.seen.generation != snapshot.revision().generation {
            *self = Self::default();
        }
        let seen = std::mem::replace(&mut self.seen, snapshot.revision());
        let from = self.outline.update(snapshot, seen);
        self.changed_from.push(from);
        self.holds.update(snapshot, seen, &self.outline, from);
        for id in snapshot.touched_since(seen) {
            self.widen_extents(id, snapshot);
            self.waits.note(id, snapshot);
        }
    }

    fn widen_extents(&mut self, id: NodeId, snapshot: &Snapshot) {
        let node = &snapshot[id];
        let turn = self.outline[id].turn;
        let is_new = id.index() == self.counted_as_running.len();
        if is_new {
            self.counted_as_running.push(false);
            self.turns.extend((id == turn).then_some(id));
        }
        let shape = self.outline[id].shape;
        self.has_children |= node.child().is_some();
        let is_delegated =
            |parent: NodeId| snapshot[parent].call().is_some_and(|call| call.purpose == Purpose::Subagent);
        self.delegated +=
            usize::from(is_new && shape.has(Shape::SUB_CALL) && node.links.parent.is_some_and(is_delegated));
        if node.inherited && shape.has(Shape::IN_CHILD) {
            return;
        }
        if node.background().is_some() {
            match node.work().is_running() {
                true => self.running_in_background.insert(id),
                false => self.running_in_background.remove(&id),
            };
        }
        let stamps = node.stamps();
        let is_running = node.work().is_running();
        let was_running = std::mem::replace(&mut self.counted_as_running[id.index()], is_running);
        let parent = self.window_owner(id, snapshot).filter(|parent| *parent != turn);
        for (owner, stamps) in [(Some(turn), stamps), (parent, node.span.stamps())] {
            let Some(owner) = owner else { continue };
            let extent = self.extents.entry(owner).or_default();
            if is_new && node.call().is_some() {
                extent.sub_calls += u32::from(shape.has(Shape::SUB_CALL) && !shape.has(Shape::IN_CHILD));
                extent.child_calls += u32::from(shape.has(Shape::IN_CHILD));
            }
            extent.seen = Interval::join(extent.seen, stamps);
            extent.running = extent.running + u32::from(is_running) - u32::from(was_running);
        }
        self.latest = self.latest.max(stamps.map(Interval::end));
        if id == turn {
            self.longest_turn = self.longest_turn.max(node.span.length().unwrap_or_default());
        }
    }

    /// The node in whose dispatch window a lane is drawn: a sub-call's parent, or the call that started a child session.
    pub fn window_owner(&self, id: NodeId, snapshot: &Snapshot) -> Option<NodeId> {
        let place = &self.outline[id];
        let inside =
            if place.shape.has(Shape::SUB_CALL) || snapshot[id].child().is_some() { id } else { place.session? };
        snapshot[inside].links.parent
    }

    pub fn child_calls_in(&self, turn: NodeId) -> usize {
        self.extents.get(&turn).map_or(0, |extent| extent.child_calls as usize)
    }

    pub fn has_children(&self) -> bool {
        self.has_children
    }

    /// From a turn's start to its end or, while it runs, to the last stamp in it.
    pub fn turn_bar(&self, turn: NodeId, snapshot: &Snapshot) -> Option<Interval> {
        match snapshot[turn].span {
            Span::Measured(interval) => Some(interval),
            Span::Running(start) => Interval::new(start, self.extent(turn, None)?.end()),
            Span::Unknown { .. } => None,
        }
    }

    /// The longest turn bar. Only the last turn can be running.
    pub fn longest_turn(&self, snapshot: &Snapshot) -> Length {
        let last = self.turns.last().and_then(|turn| self.turn_bar(*turn, snapshot));
        self.longest_turn.max(last.map(Interval::length).unwrap_or_default())
    }

    pub fn sub_calls_in(&self, turn: NodeId) -> usize {
        self.extents.get(&turn).map_or(0, |extent| extent.sub_calls as usize)
    }

    pub fn mark(&self) -> Mark {
        Mark { revision: self.seen, updates: self.changed_from.len() }
    }

    /// The first position that may differ from what it was at a mark. `None` if all may.
    pub fn changed_since(&self, mark: Mark) -> Option<u32> {
        let updates =
            self.changed_from.get(mark.updates..).filter(|_| mark.revision.generation == self.seen.generation)?;
        Some(updates.iter().copied().min().unwrap_or(self.outline.order().len() as u32))
    }

    pub fn turns(&self) -> &[NodeId] {
        &self.turns
    }

    /// The run has times but no sub-calls, so the dispatch scale would show it no lanes.
    pub fn needs_clock(&self) -> bool {
        self.outline.counts.sub_calls == 0 && self.latest().is_some()
    }

    /// Most of its sub-calls are subagents', whose times mean more on one clock.
    pub fn is_delegated(&self) -> bool {
        self.latest().is_some() && self.delegated * 2 > self.outline.counts.sub_calls
    }

    /// The latest stamp in the snapshot.
    pub fn latest(&self) -> Option<Instant> {
        self.latest
    }

    /// Whether the last turn, or background work, has something running.
    pub fn is_running(&self) -> bool {
        self.turns.last().is_some_and(|turn| self.has_running(*turn)) || !self.running_in_background.is_empty()
    }

    pub fn has_running(&self, owner: NodeId) -> bool {
        self.extents.get(&owner).is_some_and(|extent| extent.running > 0)
    }

    /// The earliest to the latest stamp in a turn, or on a parent's sub-calls. `now` extends it while one is running.
    pub fn extent(&self, owner: NodeId, now: Option<Instant>) -> Option<Interval> {
        let extent = self.extents.get(&owner)?;
        let seen = extent.seen?;
        Some(
            now.filter(|now| extent.running > 0 && *now > seen.end())
                .map_or(seen, |now| seen.joined(Interval::at(now))),
        )
    }

    /// A parent's dispatch window.
    pub fn window(&self, parent: NodeId, now: Option<Instant>) -> Option<Interval> {
        let extent = self.extent(parent, now)?;
        Some(extent.joined(Interval::at(extent.start().shifted(SHORTEST_WINDOW.nanoseconds()))))
    }
}

/// A snapshot with its index.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub snapshot: &'a Snapshot,
    pub index: &'a Index,
}

impl<'a> Run<'a> {
    pub fn node(self, id: NodeId) -> &'a Node {
        &self.snapshot[id]
    }

    pub fn outline(self) -> &'a Outline {
        &self.index.outline
    }

    pub fn holder(self, id: NodeId) -> Option<NodeId> {
        self.index.holds.holder(id, self.snapshot)
    }

    /// How its own measured length stands to the true one.
    pub fn bound(self, id: NodeId) -> Bound {
        match self.node(id) {
            node if node.span.measured().is_none() => Bound::Exact,
            _ if self.holder(id).is_some() => Bound::AtMost,
            node => node.bound,
        }
    }

    pub fn at_most(self, id: NodeId) -> bool {
        self.bound(id) == Bound::AtMost
    }

    /// [`Run::bound`], of [`Node::work`].
    pub fn work_bound(self, id: NodeId) -> Bound {
        match self.node(id).background() {
            Some(background) => background.span.measured().map_or(Bound::Exact, |_| Bound::AtMost),
            None => self.bound(id),
        }
    }

    /// The nodes that count in a scope's totals, with those of its child sessions.
    pub fn family(self, scope: Option<NodeId>) -> impl Iterator<Item = NodeId> + Clone + use<'a> {
        let is_inherited = scope.is_some_and(|scope| self.node(scope).inherited);
        self.outline().within(scope).iter().copied().filter(move |id| is_inherited || !self.node(*id).inherited)
    }

    /// Whether a scope's figures are made of what its child sessions did. Those of a session or a turn are its own.
    pub fn opens_children(self, scope: Option<NodeId>) -> bool {
        scope.is_some_and(|scope| self.node(scope).call().is_some() || self.node(scope).child().is_some())
    }

    /// The nodes that a scope's figures are made of.
    pub fn members(self, scope: Option<NodeId>) -> impl Iterator<Item = NodeId> + Clone + use<'a> {
        let takes_all = self.opens_children(scope);
        let session = scope.and_then(|scope| self.outline()[scope].session);
        self.family(scope).filter(move |id| takes_all || self.outline()[*id].session == session)
    }

    /// What the agent's tools mean, and what a call's tool does.
    pub fn meaning(self, call: &Call) -> (&'static Vocabulary, Action) {
        let tool = call.name.as_deref().unwrap_or_default();
        let vocabulary = formats::vocabulary(&self.snapshot.about.format, tool);
        (vocabulary, vocabulary.action(tool))
    }

    /// The row that stands for a step or a request that has none of its own in the Trajectory: the next one.
    pub fn lead(self, id: NodeId) -> Option<NodeId> {
        let node = self.node(id);
        let outline = self.outline();
        let around = match node.body {
            _ if outline[id].shape.has(Shape::TRAJECTORY) => return None,
            Body::Step { .. } => id,
            Body::Request(_) => node.links.parent?,
            _ => return None,
        };
        let after = outline.order().get(outline[id].position as usize..outline[around].end as usize)?;
        let row = after.iter().take(8).copied().find(|id| outline[*id].shape.has(Shape::TRAJECTORY));
        // A step that shows nothing else has a header.
        row.or(Some(around).filter(|around| *around != id))
    }

    /// The nodes that a row of the Trajectory stands for, besides its own.
    pub fn led_by(self, row: NodeId) -> impl Iterator<Item = NodeId> + use<'a> {
        let before = self.outline().order()[..self.outline()[row].position as usize].iter().rev().copied();
        before.take(8).take_while(move |id| self.lead(*id) == Some(row))
    }

    /// How many subagents a call started whose logs are not here.
    pub fn missing_logs(self, id: NodeId) -> usize {
        let node = self.node(id);
        let is_launch = node.call().is_some_and(|call| call.purpose == Purpose::Subagent);
        let has_started = !node.inherited && (node.span.end().is_some() && !node.failed());
        let named = node.details().map_or(0, |details| details.children_named as usize);
        match named.max(usize::from(is_launch && has_started)) {
            0 => 0,
            expected => expected.saturating_sub(self.snapshot.children(Some(id)).take(expected).count()),
        }
    }

    pub fn turn_number(self, id: NodeId) -> u32 {
        match self.node(self.outline()[id].turn).body {
            Body::Turn { number, .. } => number,
            _ => 0,
        }
    }
}
