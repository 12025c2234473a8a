//! A snapshot with its index, and the questions that need both.

use super::index::Index;
use super::outline::{Outline, Shape};
use crate::read::agents;
use crate::read::vocabulary::{Action, Vocabulary};
use crate::snapshot::{Body, Bound, Call, Node, NodeId, Purpose, Snapshot};

/// How many positions may lie between a node without a row and the row that stands for it.
const STAND_IN_REACH: usize = 8;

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

    /// The call that this one was held behind.
    pub fn holder(self, id: NodeId) -> Option<NodeId> {
        self.index.holds.holder(id, self.snapshot)
    }

    pub(super) fn is_held(self, id: NodeId) -> bool {
        self.holder(id).is_some()
    }

    /// How a node's own measured length stands to the true one.
    pub fn bound(self, id: NodeId) -> Bound {
        let node = self.node(id);
        if node.span.measured().is_none() {
            Bound::Exact
        } else if self.is_held(id) {
            Bound::AtMost
        } else {
            node.bound
        }
    }

    pub fn is_upper_bound(self, id: NodeId) -> bool {
        self.bound(id) == Bound::AtMost
    }

    /// Like [`Run::bound`], for the length of [`Node::work`].
    pub fn work_bound(self, id: NodeId) -> Bound {
        match self.node(id).background() {
            Some(background) if background.span.measured().is_some() => Bound::AtMost,
            Some(_) => Bound::Exact,
            None => self.bound(id),
        }
    }

    /// The nodes that count in a scope's totals, with those of its child sessions.
    pub fn family(self, scope: Option<NodeId>) -> impl Iterator<Item = NodeId> + Clone + use<'a> {
        let is_scope_inherited = scope.is_some_and(|scope| self.node(scope).inherited);
        let nodes = self.outline().within(scope).iter().copied();
        nodes.filter(move |id| is_scope_inherited || !self.node(*id).inherited)
    }

    /// Whether a scope's figures are made of what its child sessions did. Those of a session or a turn are its own.
    pub(super) fn includes_children(self, scope: Option<NodeId>) -> bool {
        let Some(scope) = scope else { return false };
        matches!(self.node(scope).body, Body::Call(_) | Body::Session(_))
    }

    /// The nodes that a scope's figures are made of.
    pub fn members(self, scope: Option<NodeId>) -> impl Iterator<Item = NodeId> + Clone + use<'a> {
        let includes_children = self.includes_children(scope);
        let session = scope.and_then(|scope| self.outline()[scope].session);
        self.family(scope).filter(move |id| includes_children || self.outline()[*id].session == session)
    }

    /// The root's turn that holds a scope. The whole session has none.
    pub(super) fn turn_around(self, scope: Option<NodeId>) -> Option<NodeId> {
        scope.map(|id| self.outline()[id].turn)
    }

    /// What the tools of a call's agent mean.
    pub fn vocabulary(self, call: &Call) -> &'static Vocabulary {
        agents::vocabulary(&self.snapshot.about.format, tool_name(call))
    }

    /// What a call's tool does.
    pub fn action(self, call: &Call) -> Action {
        let tool = tool_name(call);
        agents::vocabulary(&self.snapshot.about.format, tool).action(tool)
    }

    /// The row that stands for a step or a request that has none of its own in the Trajectory: the next one.
    pub fn stand_in_row(self, id: NodeId) -> Option<NodeId> {
        let outline = self.outline();
        let has_row = |id: NodeId| outline[id].shape.has(Shape::TRAJECTORY);
        if has_row(id) {
            return None;
        }
        let node = self.node(id);
        let step = match node.body {
            Body::Step { .. } => id,
            Body::Request(_) => node.links.parent?,
            _ => return None,
        };
        let rest_of_step = outline.order().get(outline[id].position as usize..outline[step].end as usize)?;
        let next_row = rest_of_step.iter().take(STAND_IN_REACH).copied().find(|id| has_row(*id));
        // A step that shows nothing else has a header.
        let header = (step != id).then_some(step);
        next_row.or(header)
    }

    /// The nodes that a row of the Trajectory stands for, besides its own.
    pub fn nodes_shown_by(self, row: NodeId) -> impl Iterator<Item = NodeId> + use<'a> {
        let outline = self.outline();
        let earlier = &outline.order()[..outline[row].position as usize];
        let nearest = earlier.iter().rev().copied().take(STAND_IN_REACH);
        nearest.take_while(move |id| self.stand_in_row(*id) == Some(row))
    }

    /// How many subagents a call started whose logs are not here.
    pub fn missing_logs(self, id: NodeId) -> usize {
        let node = self.node(id);
        let is_launch = node.call().is_some_and(|call| call.purpose == Purpose::Subagent);
        let has_started = !node.inherited && node.span.end().is_some() && !node.failed();
        let named = node.details().map_or(0, |details| details.children_named as usize);
        let expected = named.max(usize::from(is_launch && has_started));
        if expected == 0 {
            return 0;
        }
        let present = self.snapshot.children(Some(id)).take(expected).count();
        expected - present
    }

    pub fn turn_number(self, id: NodeId) -> u32 {
        let turn = self.outline()[id].turn;
        match self.node(turn).body {
            Body::Turn { number, .. } => number,
            _ => 0,
        }
    }
}

/// Empty for a call of which only the result is in the log.
pub(super) fn tool_name(call: &Call) -> &str {
    call.name.as_deref().unwrap_or_default()
}
