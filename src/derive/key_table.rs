//! Finds a node by its key. It stores only node ids and asks for their keys: a `HashMap` took four times the memory.

use super::Key;
use crate::snapshot::NodeId;

#[derive(Default)]
pub(super) struct KeyTable {
    /// Open addressing, at most half full. Keys are hashes already.
    slots: Vec<Option<NodeId>>,
    used: usize,
}

impl KeyTable {
    /// The slot that holds a key, or else the empty one where it would go.
    #[inline(always)]
    fn slot(&self, key: Key, key_of: &impl Fn(NodeId) -> Key) -> usize {
        let mask = self.slots.len() - 1;
        let mut slot = (key.0 >> 32) as usize & mask;
        while self.slots[slot].is_some_and(|id| key_of(id) != key) {
            slot = (slot + 1) & mask;
        }
        slot
    }

    pub fn find(&self, key: Key, key_of: impl Fn(NodeId) -> Key) -> Option<NodeId> {
        if self.slots.is_empty() { None } else { self.slots[self.slot(key, &key_of)] }
    }

    /// False if the key is taken.
    pub fn insert(&mut self, key: Key, id: NodeId, key_of: impl Fn(NodeId) -> Key) -> bool {
        if self.used * 2 >= self.slots.len() {
            let grown = vec![None; (self.slots.len() * 2).max(64)];
            for id in std::mem::replace(&mut self.slots, grown).into_iter().flatten() {
                let slot = self.slot(key_of(id), &key_of);
                self.slots[slot] = Some(id);
            }
        }
        let slot = self.slot(key, &key_of);
        let is_free = self.slots[slot].is_none();
        if is_free {
            (self.slots[slot], self.used) = (Some(id), self.used + 1);
        }
        is_free
    }
}
