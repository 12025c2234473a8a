//! What both views need to know of a snapshot, kept up to date at a cost that follows the change, not the size.

use super::held::Holds;
use super::outline::{Outline, Shape};
use super::waits::Waits;
use crate::snapshot::{Instant, Interval, Length, Node, NodeId, PagedVec, Purpose, Revision, Snapshot, Span};
use rustc_hash::{FxHashMap, FxHashSet};

const SHORTEST_WINDOW: Length = Length::from_milliseconds(1);

/// The stamps seen beneath one parent or turn, and counts of what is there.
#[derive(Clone, Copy, Default)]
struct Extent {
    stamps: Option<Interval>,
    running: u32,
    sub_calls: u32,
    /// Calls of child sessions.
    child_calls: u32,
}

/// How one touched node changes the counts of the extents that it is in.
#[derive(Clone, Copy)]
struct ExtentChange {
    is_new_sub_call: bool,
    is_new_child_call: bool,
    is_running: bool,
    was_running: bool,
}

impl Extent {
    fn widen(&mut self, stamps: Option<Interval>, change: ExtentChange) {
        self.stamps = Interval::join_optional(self.stamps, stamps);
        self.sub_calls += u32::from(change.is_new_sub_call);
        self.child_calls += u32::from(change.is_new_child_call);
        self.running += u32::from(change.is_running);
        self.running -= u32::from(change.was_running);
    }
}

#[derive(Clone, Default)]
pub struct Index {
    seen: Revision,
    pub outline: Outline,
    pub(super) holds: Holds,
    pub(super) waits: Waits,
    /// A turn's extent covers everything in it. A parent's covers its own sub-calls.
    extents: FxHashMap<NodeId, Extent>,
    counted_as_running: PagedVec<bool>,
    /// The first position that changed, for each update so far.
    changed_from: Vec<u32>,
    turns: Vec<NodeId>,
    longest_turn: Length,
    latest: Option<Instant>,
    running_in_background: FxHashSet<NodeId>,
    has_children: bool,
    subagent_sub_calls: usize,
}

/// How far an index had come when something was derived from it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct IndexCheckpoint {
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
        let seen = self.seen;
        self.seen = snapshot.revision();
        let from = self.outline.update(snapshot, seen);
        self.changed_from.push(from);
        self.holds.update(snapshot, seen, &self.outline, from);
        for id in snapshot.touched_since(seen) {
            self.record_touched_node(id, snapshot);
            self.waits.record(id, snapshot);
        }
    }

    fn record_touched_node(&mut self, id: NodeId, snapshot: &Snapshot) {
        let node = &snapshot[id];
        let shape = self.outline[id].shape;
        let is_new = id.index() == self.counted_as_running.len();
        if is_new {
            self.record_new_node(id, snapshot);
        }
        self.has_children |= node.child().is_some();
        let is_in_child = shape.has(Shape::IN_CHILD);
        if node.inherited && is_in_child {
            return;
        }
        self.record_background_work(id, node);

        let is_new_call = is_new && node.call().is_some();
        let change = ExtentChange {
            is_new_sub_call: is_new_call && shape.has(Shape::SUB_CALL) && !is_in_child,
            is_new_child_call: is_new_call && is_in_child,
            is_running: node.work_span().is_running(),
            was_running: self.counted_as_running[id.index()],
        };
        self.counted_as_running[id.index()] = change.is_running;
        self.widen_extents(id, change, snapshot);
    }

    fn record_new_node(&mut self, id: NodeId, snapshot: &Snapshot) {
        self.counted_as_running.push(false);
        let entry = &self.outline[id];
        if entry.turn == id {
            self.turns.push(id);
        }
        if entry.shape.has(Shape::SUB_CALL)
            && let Some(parent) = snapshot[id].links.parent
            && snapshot[parent].call().is_some_and(|call| call.purpose == Purpose::Subagent)
        {
            self.subagent_sub_calls += 1;
        }
    }

    fn record_background_work(&mut self, id: NodeId, node: &Node) {
        let Some(background) = node.background() else { return };
        if background.span.is_running() {
            self.running_in_background.insert(id);
        } else {
            self.running_in_background.remove(&id);
        }
    }

    fn widen_extents(&mut self, id: NodeId, change: ExtentChange, snapshot: &Snapshot) {
        let node = &snapshot[id];
        let turn = self.outline[id].turn;
        let stamps = node.stamps();
        self.extents.entry(turn).or_default().widen(stamps, change);
        if let Some(parent) = self.window_owner(id, snapshot)
            && parent != turn
        {
            self.extents.entry(parent).or_default().widen(node.span.stamps(), change);
        }
        self.latest = self.latest.max(stamps.map(Interval::end));
        if id == turn {
            self.longest_turn = self.longest_turn.max(node.span.length().unwrap_or_default());
        }
    }

    /// The node in whose dispatch window a lane is drawn: a sub-call's parent, or the call that started a child session.
    pub fn window_owner(&self, id: NodeId, snapshot: &Snapshot) -> Option<NodeId> {
        let entry = &self.outline[id];
        if entry.shape.has(Shape::SUB_CALL) || snapshot[id].child().is_some() {
            return snapshot[id].links.parent;
        }
        snapshot[entry.session?].links.parent
    }

    pub fn child_calls_in(&self, turn: NodeId) -> usize {
        self.extents.get(&turn).map_or(0, |extent| extent.child_calls as usize)
    }

    pub fn sub_calls_in(&self, turn: NodeId) -> usize {
        self.extents.get(&turn).map_or(0, |extent| extent.sub_calls as usize)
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
        let last_bar = self.turns.last().and_then(|turn| self.turn_bar(*turn, snapshot));
        self.longest_turn.max(last_bar.map_or(Length::ZERO, Interval::length))
    }

    pub fn checkpoint(&self) -> IndexCheckpoint {
        IndexCheckpoint { revision: self.seen, updates: self.changed_from.len() }
    }

    /// The first position that may differ from what it was at a checkpoint. `None` if all may.
    pub fn changed_since(&self, checkpoint: IndexCheckpoint) -> Option<u32> {
        if checkpoint.revision.generation != self.seen.generation {
            return None;
        }
        let later_updates = self.changed_from.get(checkpoint.updates..)?;
        let first_changed = later_updates.iter().copied().min();
        Some(first_changed.unwrap_or(self.outline.end()))
    }

    pub fn turns(&self) -> &[NodeId] {
        &self.turns
    }

    /// Whether the run has times but no sub-calls, so that the dispatch scale would show no lanes.
    pub fn needs_clock(&self) -> bool {
        self.outline.counts.sub_calls == 0 && self.latest_stamp().is_some()
    }

    /// Whether most of the run's sub-calls are subagents', whose times mean more on one clock.
    pub fn is_mostly_subagents(&self) -> bool {
        self.latest_stamp().is_some() && self.subagent_sub_calls * 2 > self.outline.counts.sub_calls
    }

    /// The latest stamp in the snapshot.
    pub fn latest_stamp(&self) -> Option<Instant> {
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
        let stamps = extent.stamps?;
        match now {
            Some(now) if extent.running > 0 && now > stamps.end() => Some(stamps.joined(Interval::at(now))),
            _ => Some(stamps),
        }
    }

    /// A parent's dispatch window.
    pub fn window(&self, parent: NodeId, now: Option<Instant>) -> Option<Interval> {
        let extent = self.extent(parent, now)?;
        let earliest_end = extent.start().shifted(SHORTEST_WINDOW.nanoseconds());
        Some(extent.joined(Interval::at(earliest_end)))
    }
}
