//! Copies one snapshot's nodes into another, and keeps the copies up to date.

use super::{About, Body, NodeId, Revision, Snapshot, Span};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Copies {
    of: FxHashMap<NodeId, NodeId>,
    seen: Revision,
}

impl Copies {
    pub fn of(&self, original: NodeId) -> Option<NodeId> {
        self.of.get(&original).copied()
    }

    /// For a target that began as a clone of the source.
    pub fn of_clone(source: &Snapshot) -> Self {
        Self { of: (0..source.len()).map(NodeId::from_index).map(|id| (id, id)).collect(), seen: source.revision() }
    }

    /// Follows a source that has been built again from a revision that the two share, by adding only. Gives the copies that it
    /// wrote, or `None` if a node of the old one is not in the new.
    pub fn follow_rebuilt(
        &mut self,
        old: &Snapshot,
        new: &Snapshot,
        shared: Revision,
        target: &mut Snapshot,
    ) -> Option<Vec<NodeId>> {
        let mut touched: Vec<NodeId> = old.touched_since(shared).chain(new.touched_since(shared)).collect();
        touched.sort_unstable();
        touched.dedup();
        let stays = |id: &NodeId| {
            id.index() < new.len()
                && old[*id].links.parent == new[*id].links.parent
                && old[*id].body.is_same_row(&new[*id].body)
        };
        touched.iter().filter(|id| id.index() < old.len()).all(stays).then_some(())?;
        for id in (old.len()..new.len()).map(NodeId::from_index) {
            let parent = new[id].links.parent.and_then(|parent| self.of(parent));
            self.of.insert(id, target.add(parent, Span::ended(None), Body::Prompt));
        }
        touched.iter().for_each(|id| self.fill(*id, new, target));
        touched.into_iter().map(|id| self.of(id)).collect()
    }

    /// Whether [`Copies::catch_up`] can follow what has happened to the source.
    pub fn can_follow(&self, source: &Snapshot) -> bool {
        self.seen.generation == source.revision().generation
    }

    /// Copies all that is beneath `top`, or else the whole source, to beneath `under`.
    pub fn copy_tree(&mut self, source: &Snapshot, top: Option<NodeId>, target: &mut Snapshot, under: Option<NodeId>) {
        let mut pending = Vec::from_iter(source.children(top).next());
        let mut copied = Vec::new();
        while let Some(id) = pending.pop() {
            let links = source[id].links;
            let parent = links.parent.and_then(|parent| self.of(parent)).or(under);
            self.of.insert(id, target.add(parent, source[id].span, Body::Prompt));
            pending.extend(links.next.into_iter().chain(links.first_child));
            copied.push(id);
        }
        copied.into_iter().for_each(|id| self.fill(id, source, target));
        self.seen = source.revision();
    }

    /// Copies what has changed. False if nothing has.
    pub fn catch_up(&mut self, source: &Snapshot, target: &mut Snapshot, under: Option<NodeId>) -> bool {
        let seen = std::mem::replace(&mut self.seen, source.revision());
        for id in (seen.nodes..source.len()).map(NodeId::from_index) {
            let links = source[id].links;
            let parent = links.parent.and_then(|parent| self.of(parent)).or(under);
            // It goes right after its neighbour, so that what only the target has stays last.
            let earlier =
                std::iter::successors(links.previous, |id| source[*id].links.previous).find_map(|id| self.of(id));
            let before = earlier.map_or_else(|| target.children(parent).next(), |earlier| target[earlier].links.next);
            self.of.insert(id, target.insert(parent, before, Span::ended(None), Body::Prompt));
        }
        source.touched_since(seen).for_each(|id| self.fill(id, source, target));
        seen != self.seen
    }

    fn fill(&self, id: NodeId, source: &Snapshot, target: &mut Snapshot) {
        let original = &source[id];
        let copy = self.of[&id];
        let mut body = original.body.clone();
        match &mut body {
            Body::Message(message) => message.request = message.request.and_then(|request| self.of(request)),
            Body::Note(note) => note.about = note.about.and_then(|call| self.of(call)),
            Body::Call(call) => call.name = call.name.as_deref().and_then(|name| target.name(name)),
            _ => {}
        }
        target.set_span(copy, original.span);
        let copy = &mut target.nodes[copy.index()];
        (copy.body, copy.bound, copy.inherited) = (body, original.bound, original.inherited);
    }
}

impl Snapshot {
    /// A child session as a snapshot of its own.
    pub fn extract(&self, session: NodeId) -> Self {
        let mut own = Self::default();
        let mut copies = Copies::default();
        own.about = About {
            format: self.about.format.clone(),
            stamps: self.about.stamps,
            folder: self.about.folder.clone(),
            without_payloads: self.about.without_payloads,
            ..About::default()
        };
        // A family has one list of warnings, so any loss may be the child's.
        own.warnings.losses = self.warnings.losses;
        copies.copy_tree(self, Some(session), &mut own, None);
        own
    }
}
