//! The tree as one flat list in reading order, with each node's key and number.

mod key;
mod shape;
mod update;

pub use key::Key;
pub use shape::Shape;

use crate::snapshot::{NodeId, PagedVec};
use hashbrown::HashTable;
use rustc_hash::FxHashMap;
use shape::OutlineCounts;
use std::ops::Range;

/// What the outline knows of one node.
#[derive(Clone, Copy)]
pub struct OutlineEntry {
    pub key: Key,
    pub position: u32,
    /// The position after the node's last descendant.
    pub end: u32,
    /// How many numbered cells the node's own session has, up to and including the node.
    pub number: u32,
    /// How many calls of any sort there are, up to and including the node.
    calls_so_far: u32,
    /// How many calls the node lies beneath.
    pub nesting: u32,
    /// The root's turn that holds the node.
    pub turn: NodeId,
    /// The child session that the node belongs to.
    pub session: Option<NodeId>,
    pub shape: Shape,
}

#[derive(Clone, Default)]
pub struct Outline {
    order: Vec<NodeId>,
    entries: PagedVec<OutlineEntry>,
    /// Holds only ids, whose keys are looked up in `entries`: a map took four times the memory.
    nodes_by_key: HashTable<NodeId>,
    /// How often each preferred key was found to be taken.
    key_repeats: FxHashMap<Key, u64>,
    /// The positions of what failed, in order.
    failures: Vec<u32>,
    pub counts: OutlineCounts,
    /// How many nodes have been walked, ever. Tests count this instead of timing.
    pub nodes_walked: usize,
}

impl std::ops::Index<NodeId> for Outline {
    type Output = OutlineEntry;

    fn index(&self, id: NodeId) -> &OutlineEntry {
        &self.entries[id.index()]
    }
}

impl Outline {
    pub fn order(&self) -> &[NodeId] {
        &self.order
    }

    pub fn at(&self, position: u32) -> NodeId {
        self.order[position as usize]
    }

    /// The position after the last node.
    pub(super) fn end(&self) -> u32 {
        self.order.len() as u32
    }

    pub fn find(&self, key: Key) -> Option<NodeId> {
        self.nodes_by_key.find(key.0, |id| self[*id].key == key).copied()
    }

    /// The positions of a node and all beneath it, or of everything.
    pub fn range(&self, scope: Option<NodeId>) -> Range<u32> {
        match scope {
            Some(id) => self[id].position..self[id].end,
            None => 0..self.end(),
        }
    }

    pub fn within(&self, scope: Option<NodeId>) -> &[NodeId] {
        let range = self.range(scope);
        &self.order[range.start as usize..range.end as usize]
    }

    pub(super) fn is_within(&self, id: NodeId, scope: Option<NodeId>) -> bool {
        self.range(scope).contains(&self[id].position)
    }

    /// How many numbered cells a session has up to a node, which may belong to a session beneath it.
    pub fn number_in(&self, session: Option<NodeId>, id: NodeId) -> u32 {
        let mut current = id;
        while Some(current) != session {
            let entry = &self[current];
            if entry.session == session {
                return entry.number;
            }
            let Some(own_session) = entry.session else { break };
            current = own_session;
        }
        0
    }

    pub fn calls_beneath(&self, id: NodeId) -> usize {
        let last = self.at(self[id].end - 1);
        (self[last].calls_so_far - self[id].calls_so_far) as usize
    }

    pub fn failures(&self) -> &[u32] {
        &self.failures
    }

    pub fn failures_beneath(&self, id: NodeId) -> usize {
        self.failures_before(self[id].end) - self.failures_before(self[id].position + 1)
    }

    fn failures_before(&self, position: u32) -> usize {
        self.failures.partition_point(|failure| *failure < position)
    }
}
