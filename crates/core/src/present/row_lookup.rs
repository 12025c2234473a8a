//! Looks up the rows that a view shows, by row and by key.

use super::row_list::{RowList, VisibleRows, row_for};
use crate::derive::{Key, Run};
use crate::snapshot::NodeId;

/// A view's rows, with all that is needed to go between a row, its node and its key.
#[derive(Clone, Copy)]
pub struct RowLookup<'a> {
    pub run: Run<'a>,
    pub rows: &'a RowList,
    pub shown: &'a VisibleRows,
}

impl RowLookup<'_> {
    pub fn len(self) -> usize {
        self.shown.len()
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    pub fn node_at(self, row: usize) -> Option<NodeId> {
        self.shown.get(self.rows, self.run.index, row)
    }

    pub fn key_at(self, row: usize) -> Option<Key> {
        self.node_at(row).map(|id| self.run.outline()[id].key)
    }

    /// The node whose row shows a key: the key's own node, unless that has no row of its own.
    pub fn node_showing(self, key: Key) -> Option<NodeId> {
        let id = self.run.outline().find(key)?;
        if self.shown.filter_keeps(self.run.index, id) {
            return Some(id);
        }
        Some(row_for(self.run, self.rows.shape(), id))
    }

    pub fn row_of(self, key: Key) -> Option<usize> {
        let id = self.node_showing(key)?;
        self.shown.row_of(self.rows, self.run.index, id)
    }

    /// The row of a key or, if it is hidden or not in this view, the nearest before it.
    pub fn nearest_row(self, key: Key) -> Option<usize> {
        let id = self.node_showing(key)?;
        Some(self.shown.nearest_row(self.rows, self.run.index, id))
    }

    /// Whether the view has rows beneath a node, folded or not.
    pub fn has_children(self, id: NodeId) -> bool {
        let parent = &self.run.outline()[id];
        let positions = self.rows.positions();
        let next_index = positions.partition_point(|position| *position <= parent.position);
        positions.get(next_index).is_some_and(|next_position| *next_position < parent.end)
    }
}
