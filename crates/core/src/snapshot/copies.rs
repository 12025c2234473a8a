//! Copies one snapshot's nodes into another, and keeps the copies up to date.

use super::{Body, NodeId, Revision, Snapshot, Span};
use rustc_hash::FxHashMap;

/// Which node of a target snapshot is the copy of each node of a source.
#[derive(Default)]
pub struct NodeCopies {
    by_original: FxHashMap<NodeId, NodeId>,
    /// The source's revision when it was last copied.
    copied_revision: Revision,
}

/// The body of a new copy, until [`Copies::update_copy`] gives it the original's.
const PLACEHOLDER: Body = Body::Prompt;

impl NodeCopies {
    pub fn copy_of(&self, original: NodeId) -> Option<NodeId> {
        self.by_original.get(&original).copied()
    }

    /// For a target that began as a clone of the source.
    pub fn for_clone_of(source: &Snapshot) -> Self {
        let by_original = source.ids_from(0).map(|id| (id, id)).collect();
        Self { by_original, copied_revision: source.revision() }
    }

    /// Follows a source that has been built again from a revision that `old` and `new` share, by adding only.
    /// Returns the copies that it wrote, or `None` if a node of `old` is not in `new`.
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
        let mut touched_in_old = touched.iter().filter(|id| id.index() < old.len());
        if !touched_in_old.all(|id| is_kept(*id, old, new)) {
            return None;
        }
        for id in new.ids_from(old.len()) {
            let parent = self.copy_of_parent(id, new);
            let copy = target.add(parent, Span::ended(None), PLACEHOLDER);
            self.by_original.insert(id, copy);
        }
        for id in &touched {
            self.update_copy(*id, new, target);
        }
        touched.into_iter().map(|id| self.copy_of(id)).collect()
    }

    /// Whether [`Copies::catch_up`] can follow what has happened to the source.
    pub fn can_follow(&self, source: &Snapshot) -> bool {
        self.copied_revision.generation == source.revision().generation
    }

    /// Copies all that is beneath `top`, or else the whole source, to beneath `under`.
    pub fn copy_tree(&mut self, source: &Snapshot, top: Option<NodeId>, target: &mut Snapshot, under: Option<NodeId>) {
        let mut pending = Vec::from_iter(source.children(top).next());
        let mut copied = Vec::new();
        while let Some(id) = pending.pop() {
            let original = &source[id];
            let parent = self.copy_of_parent(id, source).or(under);
            let copy = target.add(parent, original.span, PLACEHOLDER);
            self.by_original.insert(id, copy);
            pending.extend(original.links.next);
            pending.extend(original.links.first_child);
            copied.push(id);
        }
        for id in copied {
            self.update_copy(id, source, target);
        }
        self.copied_revision = source.revision();
    }

    /// Copies what has changed. False if nothing has.
    pub fn catch_up(&mut self, source: &Snapshot, target: &mut Snapshot, under: Option<NodeId>) -> bool {
        let last_revision = self.copied_revision;
        self.copied_revision = source.revision();
        for id in source.ids_from(last_revision.nodes) {
            let parent = self.copy_of_parent(id, source).or(under);
            // The copy goes right after its neighbour, so that what only the target has stays last.
            let before = match self.copy_of_earlier_sibling(id, source) {
                Some(sibling) => target[sibling].links.next,
                None => target.children(parent).next(),
            };
            let copy = target.insert(parent, before, Span::ended(None), PLACEHOLDER);
            self.by_original.insert(id, copy);
        }
        for id in source.touched_since(last_revision) {
            self.update_copy(id, source, target);
        }
        last_revision != self.copied_revision
    }

    fn copy_of_parent(&self, id: NodeId, source: &Snapshot) -> Option<NodeId> {
        self.copy_of(source[id].links.parent?)
    }

    /// The copy of the nearest earlier sibling that has one.
    fn copy_of_earlier_sibling(&self, id: NodeId, source: &Snapshot) -> Option<NodeId> {
        let mut earlier = std::iter::successors(source[id].links.previous, |id| source[*id].links.previous);
        earlier.find_map(|sibling| self.copy_of(sibling))
    }

    /// Makes a node's copy equal to it, apart from its links.
    fn update_copy(&self, id: NodeId, source: &Snapshot, target: &mut Snapshot) {
        let original = &source[id];
        let copy_id = self.by_original[&id];
        let mut body = original.body.clone();
        match &mut body {
            Body::Message(message) => message.request = message.request.and_then(|request| self.copy_of(request)),
            Body::Note(note) => note.about = note.about.and_then(|call| self.copy_of(call)),
            Body::Call(call) => call.name = call.name.as_deref().and_then(|name| target.intern_tool_name(name)),
            _ => {}
        }
        target.set_span(copy_id, original.span);
        let copy = &mut target.nodes[copy_id.index()];
        copy.body = body;
        copy.bound = original.bound;
        copy.inherited = original.inherited;
    }
}

/// Whether a node of `old` is in `new` too, as the same row beneath the same parent.
fn is_kept(id: NodeId, old: &Snapshot, new: &Snapshot) -> bool {
    id.index() < new.len() && old[id].links.parent == new[id].links.parent && old[id].body.is_same_row(&new[id].body)
}
