//! Work that a log copied from other sessions with no mark, as a resume does. Only those sessions can show it.

use super::{Body, Inheritance, Interval, NodeId, Snapshot, Span, WorkId};
use rustc_hash::FxHashSet;

/// Tells of each node whether it is a copy.
struct Copied<'a> {
    snapshot: &'a Snapshot,
    work: FxHashSet<WorkId>,
}

impl Copied<'_> {
    /// `None` for a node that has no identity, and so goes with its neighbours.
    fn is_copy(&self, id: NodeId) -> Option<bool> {
        let node = &self.snapshot[id];
        match node.body {
            Body::Step { .. } => self.snapshot.children(Some(id)).find_map(|child| self.is_copy(child)),
            Body::Turn { .. } => self.steps(id).filter_map(|step| self.is_copy(step)).reduce(|all, next| all && next),
            _ => node.work_id().map(|work_id| self.work.contains(&work_id)),
        }
    }

    fn steps(&self, turn: NodeId) -> impl Iterator<Item = NodeId> {
        self.snapshot.children(Some(turn)).filter(|id| matches!(self.snapshot[*id].body, Body::Step { .. }))
    }

    /// A node with no identity goes with the last before it that has one. Before the first, a turn or what a turn holds
    /// goes with that first one, and anything else with its parent.
    fn nodes(&self) -> Vec<NodeId> {
        let mut copies = Vec::new();
        let mut parents = vec![(None, false)];
        while let Some((parent, is_parent_copy)) = parents.pop() {
            let children: Vec<NodeId> = self.snapshot.children(parent).collect();
            let leads_steps = parent.is_none_or(|parent| matches!(self.snapshot[parent].body, Body::Turn { .. }));
            let first = if leads_steps { children.iter().find_map(|id| self.is_copy(*id)) } else { None };
            let mut is_copy = first.unwrap_or(is_parent_copy);
            let last_copy = children.iter().rposition(|id| self.is_copy(*id) == Some(true));
            for (place, id) in children.into_iter().enumerate() {
                // A prompt that got no reply is the session's own, unless copies follow it.
                let is_own_turn = parent.is_none() && Some(place) > last_copy;
                is_copy = !is_own_turn && self.is_copy(id).unwrap_or(is_copy);
                if is_copy {
                    copies.push(id);
                }
                if self.snapshot[id].links.first_child.is_some() {
                    parents.push((Some(id), is_copy));
                }
            }
        }
        copies
    }
}

impl Snapshot {
    /// Marks every node so far as copied from another session.
    pub fn inherit_all(&mut self) {
        (0..self.len()).for_each(|index| self.nodes[index].inherited = true);
        self.reshape();
    }

    /// Marks the copied work as inherited. Doing it again changes nothing.
    pub fn inherit(&mut self, inheritance: &Inheritance) {
        if inheritance.work.is_empty() {
            return;
        }
        self.about.originals = inheritance.originals.clone();
        let mut copies = Copied { snapshot: self, work: inheritance.work.iter().copied().collect() }.nodes();
        copies.retain(|id| !self[*id].inherited);
        if copies.is_empty() {
            return;
        }
        for id in copies {
            self.nodes[id.index()].inherited = true;
        }
        for turn in self.children(None).collect::<Vec<_>>() {
            self.begin_after_copies(turn);
        }
        self.reshape();
    }

    /// A turn that goes on from copied steps has only the time after them as its own.
    fn begin_after_copies(&mut self, turn: NodeId) {
        let copies = self.children(Some(turn)).filter(|id| self[*id].inherited);
        let copied_until = copies.filter_map(|id| self[id].span.stamps()).map(Interval::end).max();
        let span = self[turn].span;
        if !self[turn].inherited && copied_until > span.start() {
            let own =
                if span.is_running() { Span::started(copied_until) } else { Span::between(copied_until, span.end()) };
            self.set_span(turn, own);
        }
    }
}
