//! Finds a node by its key. It stores only node ids and asks for their keys: a `HashMap` took four times the memory.

use super::Key;
use crate::snapshot::NodeId;

/// A slot holds a node's number in its low bits. The rest are from its key, so that few keys need be asked for.
const NUMBER: u32 = (1 << 26) - 1;
const _: () = assert!(crate::read::limits::NODES < NUMBER as usize);

#[derive(Default)]
pub(super) struct KeyTable {
    /// Open addressing, at most half full, where 0 is empty. Keys are hashes already.
    slots: Vec<u32>,
}

fn node_in(slot: u32) -> Option<NodeId> {
    (slot != 0).then(|| NodeId::from_index((slot & NUMBER) as usize - 1))
}

impl KeyTable {
    /// Makes room for so many nodes. True if that emptied the table, so that its keys must be inserted again.
    pub fn make_room(&mut self, nodes: usize) -> bool {
        let is_short = nodes * 2 > self.slots.len();
        if is_short {
            // The old table goes first, so that the two are never in memory together.
            self.slots = Vec::new();
            self.slots = vec![0; (nodes * 2).next_power_of_two()];
        }
        is_short
    }

    /// The slot that holds a key, or else the empty one where it would go.
    #[inline(always)]
    fn slot(&self, key: Key, key_of: impl Fn(NodeId) -> Key) -> usize {
        let mask = self.slots.len() - 1;
        let mut place = (key.0 >> 32) as usize & mask;
        while let Some(id) = node_in(self.slots[place])
            && ((self.slots[place] ^ key.0 as u32) > NUMBER || key_of(id) != key)
        {
            place = (place + 1) & mask;
        }
        place
    }

    pub fn find(&self, key: Key, key_of: impl Fn(NodeId) -> Key) -> Option<NodeId> {
        if self.slots.is_empty() { None } else { node_in(self.slots[self.slot(key, key_of)]) }
    }

    /// False if the key is taken.
    pub fn insert(&mut self, key: Key, id: NodeId, key_of: impl Fn(NodeId) -> Key) -> bool {
        let place = self.slot(key, key_of);
        let is_free = self.slots[place] == 0;
        if is_free {
            self.slots[place] = key.0 as u32 & !NUMBER | (id.index() as u32 + 1);
        }
        is_free
    }
}
