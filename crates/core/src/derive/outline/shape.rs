//! Which lists a node is in, and what it is counted as.

use crate::snapshot::{Body, Node, NoteKind, Snapshot};
use std::ops::BitOr;

/// How many of a step's children are looked at to decide whether the step needs a header.
const CHILDREN_THAT_DECIDE_HEADER: usize = 6;

/// A set of flags: the lists that a node is in, and what it counts as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shape(u16);

impl BitOr for Shape {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Shape {
    const EMPTY: Self = Self(0);
    pub const TRAJECTORY: Self = Self(1);
    pub const DISPATCH: Self = Self(2);
    pub const CLOCK: Self = Self(4);
    pub const NUMBERED: Self = Self(8);
    pub const CALL: Self = Self(16);
    pub const SUB_CALL: Self = Self(32);
    const TURN: Self = Self(64);
    pub(super) const STEP: Self = Self(128);
    /// The node belongs to a child session, and so is in none of the root's rows and counts.
    pub const IN_CHILD: Self = Self(256);

    const BOTH_SCALES: Self = Self(Self::DISPATCH.0 | Self::CLOCK.0);
    const ALL_LISTS: Self = Self(Self::TRAJECTORY.0 | Self::BOTH_SCALES.0);

    pub fn has(self, flag: Self) -> bool {
        self.0 & flag.0 != 0
    }

    fn with_if(self, flag: Self, condition: bool) -> Self {
        if condition { self | flag } else { self }
    }

    fn without(self, flags: Self) -> Self {
        Self(self.0 & !flags.0)
    }

    pub(super) fn of(node: &Node, snapshot: &Snapshot, is_in_child: bool) -> Self {
        let own = Self::in_own_session(node, snapshot);
        if !is_in_child {
            return own;
        }
        let in_child = if matches!(node.body, Body::Turn { number: 1, .. }) {
            // The child's own row says all that its first turn's would.
            Self::EMPTY
        } else if node.inherited {
            // What a fork copied has the stamps of its parent's past.
            own.without(Self::BOTH_SCALES)
        } else {
            own.with_if(Self::BOTH_SCALES, own.has(Self::CLOCK))
        };
        in_child | Self::IN_CHILD
    }

    fn in_own_session(node: &Node, snapshot: &Snapshot) -> Self {
        match &node.body {
            Body::Call(_) => Self::of_call(node, snapshot),
            Body::Turn { counted, .. } => Self::ALL_LISTS.with_if(Self::TURN, *counted),
            Body::Step { .. } => Self::STEP.with_if(Self::TRAJECTORY, needs_header(node, snapshot)),
            Body::Prompt => Self::EMPTY,
            Body::Session(_) => Self::ALL_LISTS,
            Body::Message(_) => Self::TRAJECTORY | Self::NUMBERED,
            Body::Request(request) => Self::CLOCK.with_if(Self::TRAJECTORY, request.failed || request.interrupted),
            Body::Note(note) => match note.kind {
                NoteKind::MissingParent => Self::ALL_LISTS,
                NoteKind::Operation => Self::CLOCK.with_if(Self::TRAJECTORY, note.failed),
                _ => Self::TRAJECTORY.with_if(Self::CLOCK, node.takes_time() || note.failed),
            },
        }
    }

    fn of_call(node: &Node, snapshot: &Snapshot) -> Self {
        let is_sub_call = node.links.parent.is_some_and(|parent| snapshot[parent].can_have_sub_calls());
        if is_sub_call {
            return Self::ALL_LISTS | Self::NUMBERED | Self::SUB_CALL;
        }
        let shape = Self::TRAJECTORY | Self::CLOCK | Self::NUMBERED | Self::CALL;
        shape.with_if(Self::DISPATCH, node.links.first_child.is_some())
    }
}

/// A step that only makes calls needs no header, since it is marked on the first of them.
pub(super) fn needs_header(step: &Node, snapshot: &Snapshot) -> bool {
    let children = std::iter::successors(step.links.first_child, |id| snapshot[*id].links.next);
    let mut makes_calls = false;
    for id in children.take(CHILDREN_THAT_DECIDE_HEADER) {
        let child = &snapshot[id];
        if matches!(child.body, Body::Message(_)) {
            return true;
        }
        makes_calls |= child.can_have_sub_calls();
    }
    !makes_calls
}

/// How many nodes of each kind the root session has, with inherited history left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OutlineCounts {
    pub turns: usize,
    pub steps: usize,
    pub calls: usize,
    pub sub_calls: usize,
}

impl OutlineCounts {
    /// Counts a node by its new shape instead of its old one.
    pub(super) fn replace(&mut self, old: Shape, new: Shape) {
        let recount = |count: usize, flag: Shape| count + usize::from(new.has(flag)) - usize::from(old.has(flag));
        self.turns = recount(self.turns, Shape::TURN);
        self.steps = recount(self.steps, Shape::STEP);
        self.calls = recount(self.calls, Shape::CALL);
        self.sub_calls = recount(self.sub_calls, Shape::SUB_CALL);
    }
}
