//! Brings the outline up to date with its snapshot.
//!
//! An update walks again only from the first position that changed, which for a growing log is near the end.

use super::key::{Key, ROOT_KEY, preferred_key, repeated_key};
use super::shape::{Shape, needs_header};
use super::{Outline, OutlineEntry};
use crate::snapshot::{Node, NodeId, NoteKind, Revision, Snapshot};
use hashbrown::hash_table::{Entry, HashTable};

/// The position of a node that no walk has reached yet.
const UNLISTED: u32 = u32::MAX;

impl OutlineEntry {
    fn unlisted(id: NodeId) -> Self {
        Self {
            key: Key(0),
            position: UNLISTED,
            end: 0,
            number: 0,
            calls_so_far: 0,
            nesting: 0,
            // A node is its own turn, unless it is found to have a parent.
            turn: id,
            session: None,
            shape: Shape::default(),
        }
    }
}

impl Outline {
    /// Catches up with the snapshot, and returns the first position that may now hold another row.
    pub fn update(&mut self, snapshot: &Snapshot, seen: Revision) -> u32 {
        let changes = snapshot.touched_since(seen).filter_map(|id| self.first_position_changed_by(id, snapshot));
        let from = changes.min().unwrap_or(self.end());
        self.update_failures_before(from, snapshot, seen);
        self.make_room_for_keys(snapshot.len());
        for index in self.entries.len()..snapshot.len() {
            self.entries.push(OutlineEntry::unlisted(NodeId::from_index(index)));
        }
        self.walk_from(from, snapshot);
        from
    }

    fn is_listed(&self, id: NodeId) -> bool {
        id.index() < self.entries.len() && self[id].position != UNLISTED
    }

    /// The position from which a touched node changes the list, if it does.
    fn first_position_changed_by(&self, id: NodeId, snapshot: &Snapshot) -> Option<u32> {
        let node = &snapshot[id];
        if let Some(parent) = node.links.parent
            && self.gains_or_loses_header(parent, snapshot)
        {
            return Some(self[parent].position);
        }
        if self.is_listed(id) {
            let entry = &self[id];
            let is_in_child = entry.session.is_some();
            let has_new_shape = Shape::of(node, snapshot, is_in_child) != entry.shape;
            return has_new_shape.then_some(entry.position);
        }
        // A new node after or beneath another new one is covered by that one.
        if let Some(previous) = node.links.previous {
            return self.is_listed(previous).then(|| self[previous].end);
        }
        match node.links.parent {
            Some(parent) => self.is_listed(parent).then(|| self[parent].position),
            None => Some(0),
        }
    }

    fn gains_or_loses_header(&self, id: NodeId, snapshot: &Snapshot) -> bool {
        if !self.is_listed(id) {
            return false;
        }
        let shape = self[id].shape;
        shape.has(Shape::STEP) && needs_header(&snapshot[id], snapshot) != shape.has(Shape::TRAJECTORY)
    }

    /// The failures at `from` and after it are dropped, for the walk to find again.
    fn update_failures_before(&mut self, from: u32, snapshot: &Snapshot, seen: Revision) {
        self.failures.truncate(self.failures_before(from));
        let changed_nodes = snapshot.touched_since(seen).take_while(|id| id.index() < seen.nodes);
        for id in changed_nodes {
            let position = self[id].position;
            let has_failed = snapshot[id].failed();
            match self.failures.binary_search(&position) {
                Err(index) if has_failed && position < from => self.failures.insert(index, position),
                Ok(index) if !has_failed => {
                    self.failures.remove(index);
                }
                _ => {}
            }
        }
    }

    /// Rebuilds the table in node order. Left to grow by itself, it would read `entries` in random order and miss the
    /// CPU's cache.
    fn make_room_for_keys(&mut self, nodes: usize) {
        if nodes <= self.nodes_by_key.capacity() {
            return;
        }
        self.nodes_by_key = HashTable::with_capacity(nodes);
        let hash_of = |id: &NodeId| self.entries[id.index()].key.0;
        for id in (0..self.entries.len()).map(NodeId::from_index) {
            self.nodes_by_key.insert_unique(hash_of(&id), id, hash_of);
        }
    }

    fn walk_from(&mut self, from: u32, snapshot: &Snapshot) {
        self.order.truncate(from as usize);
        let mut next = match self.order.last() {
            Some(last) => self.advance_past(*last, snapshot),
            None => snapshot.children(None).next(),
        };
        while let Some(id) = next {
            self.append(id, snapshot);
            next = self.advance_past(id, snapshot);
        }
    }

    /// Returns the next node in reading order, and sets the `end` of each node that ends here.
    fn advance_past(&mut self, mut id: NodeId, snapshot: &Snapshot) -> Option<NodeId> {
        if let Some(child) = snapshot[id].links.first_child {
            return Some(child);
        }
        loop {
            self.entries[id.index()].end = self.end();
            let links = &snapshot[id].links;
            if links.next.is_some() {
                return links.next;
            }
            id = links.parent?;
        }
    }

    fn append(&mut self, id: NodeId, snapshot: &Snapshot) {
        let node = &snapshot[id];
        let old = self[id];
        let session = self.session_of(node, snapshot);
        let shape = Shape::of(node, snapshot, session.is_some());
        let mut entry = OutlineEntry {
            position: self.end(),
            number: u32::from(shape.has(Shape::NUMBERED)),
            calls_so_far: u32::from(node.call().is_some()),
            shape,
            session,
            ..old
        };
        if let Some(&last) = self.order.last() {
            entry.number += self.number_in(session, last);
            entry.calls_so_far += self[last].calls_so_far;
        }
        if old.position == UNLISTED {
            self.set_fixed_fields(&mut entry, id, snapshot);
        }
        if !node.inherited && session.is_none() {
            self.counts.replace(old.shape, shape);
        }
        if node.failed() {
            self.failures.push(entry.position);
        }
        self.entries[id.index()] = entry;
        self.order.push(id);
        self.nodes_walked += 1;
    }

    fn session_of(&self, node: &Node, snapshot: &Snapshot) -> Option<NodeId> {
        let parent = node.links.parent?;
        if snapshot[parent].child().is_some() { Some(parent) } else { self[parent].session }
    }

    /// Sets a new node's turn, nesting and key, which no later walk changes.
    fn set_fixed_fields(&mut self, entry: &mut OutlineEntry, id: NodeId, snapshot: &Snapshot) {
        let node = &snapshot[id];
        let mut parent_key = ROOT_KEY;
        if let Some(parent) = node.links.parent {
            let parent_entry = &self[parent];
            parent_key = parent_entry.key;
            entry.turn = parent_entry.turn;
            entry.nesting = parent_entry.nesting + u32::from(nests_its_children(&snapshot[parent]));
        }
        let session_key = entry.session.map_or(ROOT_KEY, |session| self[session].key);
        entry.key = self.claim_key(preferred_key(node, parent_key, session_key), id);
    }

    /// Gives the node its preferred key or, if that is taken, the key of the next repeat.
    fn claim_key(&mut self, preferred: Key, id: NodeId) -> Key {
        let hash_of = |id: &NodeId| self.entries[id.index()].key.0;
        let mut key = preferred;
        loop {
            let has_key = |other: &NodeId| hash_of(other) == key.0;
            if let Entry::Vacant(free) = self.nodes_by_key.entry(key.0, has_key, hash_of) {
                free.insert(id);
                return key;
            }
            let repeats = self.key_repeats.entry(preferred).or_default();
            *repeats += 1;
            key = repeated_key(preferred, *repeats);
        }
    }
}

fn nests_its_children(node: &Node) -> bool {
    node.can_have_sub_calls() || node.is_note(NoteKind::Operation) || node.child().is_some()
}
