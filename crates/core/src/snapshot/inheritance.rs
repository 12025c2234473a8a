//! Marks work that a log copied from other sessions without saying so, as a resume does. Only a comparison with those
//! sessions can show it.

use super::{Body, Inheritance, Interval, NodeId, Snapshot, Span, WorkId};
use rustc_hash::FxHashSet;

/// Finds the nodes of a snapshot that are copies of other sessions' work.
struct CopiedNodeFinder<'a> {
    snapshot: &'a Snapshot,
    copied_work: FxHashSet<WorkId>,
}

/// A node whose children are still to be judged.
struct UncheckedParent {
    /// `None` for the top of the tree, whose children are the turns.
    id: Option<NodeId>,
    is_copy: bool,
}

impl CopiedNodeFinder<'_> {
    /// `None` for a node that has no identity, and so goes with its neighbours.
    fn is_copy(&self, id: NodeId) -> Option<bool> {
        let node = &self.snapshot[id];
        match node.body {
            Body::Step { .. } => self.snapshot.children(Some(id)).find_map(|child| self.is_copy(child)),
            Body::Turn { .. } => self.are_all_steps_copies(id),
            _ => node.work_id().map(|work_id| self.copied_work.contains(&work_id)),
        }
    }

    /// Counts only the steps that have an identity. `None` if the turn has no such step.
    fn are_all_steps_copies(&self, turn: NodeId) -> Option<bool> {
        let children = self.snapshot.children(Some(turn));
        let steps = children.filter(|id| matches!(self.snapshot[*id].body, Body::Step { .. }));
        steps.filter_map(|step| self.is_copy(step)).reduce(|all, next| all && next)
    }

    /// A node with no identity goes with the last sibling before it that has one.
    fn copied_nodes(&self) -> Vec<NodeId> {
        let mut copies = Vec::new();
        let mut parents = vec![UncheckedParent { id: None, is_copy: false }];
        while let Some(parent) = parents.pop() {
            let children: Vec<NodeId> = self.snapshot.children(parent.id).collect();
            let mut is_copy = self.are_leading_children_copies(&parent, &children);
            let last_copy_index = children.iter().rposition(|id| self.is_copy(*id) == Some(true));
            for (index, id) in children.into_iter().enumerate() {
                // A prompt that got no reply is the session's own, unless copies follow it.
                let is_after_last_copy = last_copy_index.is_none_or(|last| index > last);
                let is_own_turn = parent.id.is_none() && is_after_last_copy;
                is_copy = !is_own_turn && self.is_copy(id).unwrap_or(is_copy);
                if is_copy {
                    copies.push(id);
                }
                if self.snapshot[id].links.first_child.is_some() {
                    parents.push(UncheckedParent { id: Some(id), is_copy });
                }
            }
        }
        copies
    }

    /// Judges the children that come before the first with an identity. Turns, and what a turn holds, go with that
    /// first one. Anything else goes with its parent.
    fn are_leading_children_copies(&self, parent: &UncheckedParent, children: &[NodeId]) -> bool {
        let is_top_or_turn = parent.id.is_none_or(|id| matches!(self.snapshot[id].body, Body::Turn { .. }));
        if !is_top_or_turn {
            return parent.is_copy;
        }
        children.iter().find_map(|id| self.is_copy(*id)).unwrap_or(parent.is_copy)
    }
}

impl Snapshot {
    /// Marks every node so far as copied from another session.
    pub fn mark_all_inherited(&mut self) {
        for index in 0..self.len() {
            self.nodes[index].inherited = true;
        }
        self.start_new_generation();
    }

    /// Marks the copied work as inherited. Doing it again changes nothing.
    pub fn inherit(&mut self, inheritance: &Inheritance) {
        if inheritance.work.is_empty() {
            return;
        }
        self.about.originals = inheritance.originals.clone();
        let copied_work = inheritance.work.iter().copied().collect();
        let finder = CopiedNodeFinder { snapshot: self, copied_work };
        let mut copies = finder.copied_nodes();
        copies.retain(|id| !self[*id].inherited);
        if copies.is_empty() {
            return;
        }
        for id in copies {
            self.nodes[id.index()].inherited = true;
        }
        let turns: Vec<NodeId> = self.children(None).collect();
        for turn in turns {
            self.begin_after_copies(turn);
        }
        self.start_new_generation();
    }

    /// A turn that goes on from copied steps has only the time after them as its own.
    fn begin_after_copies(&mut self, turn: NodeId) {
        let copies = self.children(Some(turn)).filter(|id| self[*id].inherited);
        let copied_until = copies.filter_map(|id| self[id].span.stamps()).map(Interval::end).max();
        let span = self[turn].span;
        if self[turn].inherited || copied_until <= span.start() {
            return;
        }
        let own_span =
            if span.is_running() { Span::started(copied_until) } else { Span::between(copied_until, span.end()) };
        self.set_span(turn, own_span);
    }
}
