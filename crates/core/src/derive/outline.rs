//! The tree as one flat list in reading order, with each node's key and number.
//!
//! An update walks again only from the first place that changed, which for a growing log is near the end.

use crate::hash::mix;
use crate::snapshot::{Body, Node, NodeId, NoteKind, Paged, Revision, Role, Snapshot};
use hashbrown::hash_table::{Entry, HashTable};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::Range;

/// Names a row across appending, paging and a replaced snapshot. A call's id cannot: ids repeat and can be empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key(pub u64);

impl Key {
    pub fn from_text(text: &str) -> Option<Self> {
        u64::from_str_radix(text, 16).ok().map(Self)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

/// Which lists a node is in, and what it counts as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shape(u16);

impl Shape {
    pub const TRAJECTORY: Self = Self(1);
    pub const DISPATCH: Self = Self(2);
    pub const CLOCK: Self = Self(4);
    pub const NUMBERED: Self = Self(8);
    pub const CALL: Self = Self(16);
    pub const SUB_CALL: Self = Self(32);
    const TURN: Self = Self(64);
    const STEP: Self = Self(128);
    /// It is of a child session, and so in none of the root's rows and counts.
    pub const IN_CHILD: Self = Self(256);

    pub fn has(self, flag: Self) -> bool {
        self.0 & flag.0 != 0
    }

    fn of(node: &Node, snapshot: &Snapshot, is_in_child: bool) -> Self {
        let own = Self::in_own_session(node, snapshot).0;
        let lanes = Self::DISPATCH.0 | Self::CLOCK.0;
        Self(
            match node.body {
                _ if !is_in_child => own,
                // The child's own row says all that its first turn's would.
                Body::Turn { number: 1, .. } => 0,
                // What a fork copied has the stamps of its parent's past.
                _ if node.inherited => own & !lanes,
                _ if own & Self::CLOCK.0 != 0 => own | lanes,
                _ => own,
            } | if is_in_child { Self::IN_CHILD.0 } else { 0 },
        )
    }

    fn in_own_session(node: &Node, snapshot: &Snapshot) -> Self {
        let when = |condition: bool, flag: Self| if condition { flag.0 } else { 0 };
        let trajectory = Self::TRAJECTORY.0;
        let dispatch = Self::DISPATCH.0;
        let clock = Self::CLOCK.0;
        Self(match &node.body {
            Body::Call(_) if node.links.parent.is_some_and(|parent| snapshot[parent].dispatches()) => {
                trajectory | dispatch | clock | Self::NUMBERED.0 | Self::SUB_CALL.0
            }
            Body::Call(_) => {
                trajectory
                    | clock
                    | Self::NUMBERED.0
                    | Self::CALL.0
                    | when(node.links.first_child.is_some(), Self::DISPATCH)
            }
            Body::Turn { counted, .. } => trajectory | dispatch | clock | when(*counted, Self::TURN),
            Body::Step { .. } => when(needs_header(node, snapshot), Self::TRAJECTORY) | Self::STEP.0,
            Body::Prompt => 0,
            Body::Session(_) => trajectory | dispatch | clock,
            Body::Message(_) => trajectory | Self::NUMBERED.0,
            Body::Request(request) => clock | when(request.failed || request.interrupted, Self::TRAJECTORY),
            Body::Note(note) => match note.kind {
                NoteKind::MissingParent => trajectory | dispatch | clock,
                NoteKind::Operation => clock | when(note.failed, Self::TRAJECTORY),
                _ => trajectory | when(node.lasts() || note.failed, Self::CLOCK),
            },
        })
    }
}

/// A step that only makes calls is marked on the first of them. Its first few children tell.
fn needs_header(step: &Node, snapshot: &Snapshot) -> bool {
    let children =
        || std::iter::successors(step.links.first_child, |id| snapshot[*id].links.next).take(6).map(|id| &snapshot[id]);
    children().any(|child| matches!(child.body, Body::Message(_))) || !children().any(Node::dispatches)
}

/// Counts, with inherited history left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub turns: usize,
    pub steps: usize,
    pub calls: usize,
    pub sub_calls: usize,
}

impl Counts {
    fn replace(&mut self, old: Shape, new: Shape) {
        let counts = [&mut self.turns, &mut self.steps, &mut self.calls, &mut self.sub_calls];
        for (count, flag) in counts.into_iter().zip([Shape::TURN, Shape::STEP, Shape::CALL, Shape::SUB_CALL]) {
            *count = *count + usize::from(new.has(flag)) - usize::from(old.has(flag));
        }
    }
}

const UNPLACED: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Place {
    pub key: Key,
    pub position: u32,
    /// The position after its last descendant.
    pub end: u32,
    /// How many numbered cells its own session has up to and including it.
    pub number: u32,
    /// How many calls of any sort there are up to and including it.
    calls_so_far: u32,
    /// How many calls it lies beneath.
    pub nesting: u32,
    /// The root's turn that holds it.
    pub turn: NodeId,
    /// The child session that it is of.
    pub session: Option<NodeId>,
    pub shape: Shape,
}

#[derive(Clone, Default)]
pub struct Outline {
    order: Vec<NodeId>,
    places: Paged<Place>,
    /// It holds only ids, and asks for their keys: a map took four times the memory.
    nodes_by_key: HashTable<NodeId>,
    /// How often each key has been asked for again.
    repeats: FxHashMap<u64, u64>,
    /// The positions of what failed, in order.
    failures: Vec<u32>,
    pub counts: Counts,
    /// How many nodes have been walked, ever. Tests count this instead of timing.
    pub work: usize,
}

impl std::ops::Index<NodeId> for Outline {
    type Output = Place;

    fn index(&self, id: NodeId) -> &Place {
        &self.places[id.index()]
    }
}

impl Outline {
    pub fn order(&self) -> &[NodeId] {
        &self.order
    }

    pub fn at(&self, position: u32) -> NodeId {
        self.order[position as usize]
    }

    pub fn find(&self, key: Key) -> Option<NodeId> {
        self.nodes_by_key.find(key.0, |id| self[*id].key == key).copied()
    }

    pub fn is_placed(&self, id: NodeId) -> bool {
        id.index() < self.places.len() && self[id].position != UNPLACED
    }

    /// The positions of a node and all beneath it, or of everything.
    pub fn range(&self, scope: Option<NodeId>) -> Range<u32> {
        scope.map_or(0..self.order.len() as u32, |id| self[id].position..self[id].end)
    }

    pub fn within(&self, scope: Option<NodeId>) -> &[NodeId] {
        let range = self.range(scope);
        &self.order[range.start as usize..range.end as usize]
    }

    /// How many numbered cells a session has up to a node, which may be of a session beneath it.
    pub fn number_in(&self, session: Option<NodeId>, id: NodeId) -> u32 {
        let mut outwards =
            std::iter::successors(Some(id), |id| self[*id].session).take_while(|id| Some(*id) != session);
        outwards.find(|id| self[*id].session == session).map_or(0, |id| self[id].number)
    }

    pub fn calls_beneath(&self, id: NodeId) -> usize {
        (self[self.at(self[id].end - 1)].calls_so_far - self[id].calls_so_far) as usize
    }

    pub fn failures(&self) -> &[u32] {
        &self.failures
    }

    pub fn failures_beneath(&self, id: NodeId) -> usize {
        let before = |position: u32| self.failures.partition_point(|failure| *failure < position);
        before(self[id].end) - before(self[id].position + 1)
    }

    /// Catches up with the snapshot, and returns the first position that may now hold another row.
    pub fn update(&mut self, snapshot: &Snapshot, seen: Revision) -> u32 {
        let from = snapshot.touched_since(seen).filter_map(|id| self.disturbs(id, snapshot)).min();
        let from = from.unwrap_or(self.order.len() as u32);
        self.failures.truncate(self.failures.partition_point(|failure| *failure < from));
        for id in snapshot.touched_since(seen).take_while(|id| id.index() < seen.nodes) {
            let position = self[id].position;
            match (self.failures.binary_search(&position), snapshot[id].failed()) {
                (Err(place), true) if position < from => self.failures.insert(place, position),
                (Ok(place), false) => drop(self.failures.remove(place)),
                _ => {}
            }
        }
        self.make_room_for_keys(snapshot.len());
        for turn in (self.places.len()..snapshot.len()).map(NodeId::from_index) {
            let shape = Shape::default();
            self.places.push(Place {
                key: Key(0),
                position: UNPLACED,
                end: 0,
                number: 0,
                calls_so_far: 0,
                nesting: 0,
                turn,
                session: None,
                shape,
            });
        }
        self.order.truncate(from as usize);
        let mut next = match self.order.last() {
            Some(last) => self.leave(*last, snapshot),
            None => snapshot.children(None).next(),
        };
        while let Some(id) = next {
            self.place(id, snapshot);
            next = self.leave(id, snapshot);
        }
        from
    }

    /// The table's own growth would ask for the keys in no order, which is slow once they are out of the cache.
    fn make_room_for_keys(&mut self, nodes: usize) {
        if nodes > self.nodes_by_key.capacity() {
            self.nodes_by_key = HashTable::with_capacity(nodes);
            let key_of = |id: &NodeId| self.places[id.index()].key.0;
            for id in (0..self.places.len()).map(NodeId::from_index) {
                self.nodes_by_key.insert_unique(key_of(&id), id, key_of);
            }
        }
    }

    /// The position from which a touched node changes the list, if it does.
    fn disturbs(&self, id: NodeId, snapshot: &Snapshot) -> Option<u32> {
        let node = &snapshot[id];
        let step = node.links.parent.filter(|parent| self.is_placed(*parent) && self[*parent].shape.has(Shape::STEP));
        if let Some(step) =
            step.filter(|step| needs_header(&snapshot[*step], snapshot) != self[*step].shape.has(Shape::TRAJECTORY))
        {
            return Some(self[step].position);
        }
        if self.is_placed(id) {
            return (Shape::of(node, snapshot, self[id].session.is_some()) != self[id].shape)
                .then_some(self[id].position);
        }
        // A new node after or beneath another new one is covered by that one.
        match (node.links.previous, node.links.parent) {
            (Some(previous), _) => self.is_placed(previous).then(|| self[previous].end),
            (None, Some(parent)) => self.is_placed(parent).then(|| self[parent].position),
            (None, None) => Some(0),
        }
    }

    /// The node after this one in reading order. Closes each node that ends here.
    fn leave(&mut self, mut id: NodeId, snapshot: &Snapshot) -> Option<NodeId> {
        if let Some(child) = snapshot[id].links.first_child {
            return Some(child);
        }
        loop {
            self.places[id.index()].end = self.order.len() as u32;
            let links = &snapshot[id].links;
            if links.next.is_some() {
                return links.next;
            }
            id = links.parent?;
        }
    }

    fn place(&mut self, id: NodeId, snapshot: &Snapshot) {
        let node = &snapshot[id];
        let old = self[id];
        let session =
            node.links.parent.and_then(|parent| snapshot[parent].child().map(|_| parent).or(self[parent].session));
        let shape = Shape::of(node, snapshot, session.is_some());
        let last = self.order.last().copied();
        let (number, calls) = last.map_or((0, 0), |last| (self.number_in(session, last), self[last].calls_so_far));
        let mut place = Place {
            position: self.order.len() as u32,
            number: number + u32::from(shape.has(Shape::NUMBERED)),
            calls_so_far: calls + u32::from(node.call().is_some()),
            shape,
            session,
            ..old
        };
        if old.position == UNPLACED {
            let mut parent_key = 0;
            if let Some(parent) = node.links.parent {
                (parent_key, place.turn) = (self[parent].key.0, self[parent].turn);
                place.nesting = self[parent].nesting
                    + u32::from(
                        snapshot[parent].dispatches()
                            || snapshot[parent].is_note(NoteKind::Operation)
                            || snapshot[parent].child().is_some(),
                    );
            }
            place.key =
                self.claim_key(wanted_key(node, parent_key, session.map_or(0, |session| self[session].key.0)), id);
        }
        if !node.inherited && session.is_none() {
            self.counts.replace(old.shape, shape);
        }
        if node.failed() {
            self.failures.push(place.position);
        }
        self.places[id.index()] = place;
        self.order.push(id);
        self.work += 1;
    }

    /// Gives the node the key it wants, or if that is taken, the key of the next occurrence.
    fn claim_key(&mut self, wanted: u64, id: NodeId) -> Key {
        let mut key = Key(wanted);
        loop {
            let key_of = |id: &NodeId| self.places[id.index()].key.0;
            if let Entry::Vacant(free) = self.nodes_by_key.entry(key.0, |id| key_of(id) == key.0, key_of) {
                free.insert(id);
                return key;
            }
            let occurrence = self.repeats.entry(wanted).or_default();
            *occurrence += 1;
            key = Key(mix(wanted, *occurrence));
        }
    }
}

/// Links hold keys, so these numbers must never change.
fn wanted_key(node: &Node, parent: u64, session: u64) -> u64 {
    let (scope, sort, identity) = match &node.body {
        Body::Session(child) => (parent, 9, child.id.hash()),
        Body::Turn { number, .. } => (session, 1, u64::from(*number)),
        Body::Step { number } => (parent, 2, u64::from(*number)),
        Body::Prompt => (parent, 3, 0),
        Body::Message(message) if message.role == Role::User => {
            message.sequence.map_or((parent, 4, 0), |sequence| (session, 4, sequence))
        }
        // A reply has no `seq` while it streams, so it goes by its place in its step.
        Body::Message(_) => (parent, 5, 0),
        Body::Call(call) => (parent, 6, call.id.hash()),
        Body::Request(_) => (parent, 7, 0),
        Body::Note(note) => match note.kind {
            NoteKind::Discarded => (parent, 5, 0),
            NoteKind::MissingParent => (parent, 6, note.label.hash()),
            _ => (parent, 8, 0),
        },
    };
    mix(mix(scope, sort), identity)
}
