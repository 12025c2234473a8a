//! One view's rows on show, by row and by key.

use super::row_list::{RowList, Shown, row_for};
use crate::derive::{Key, Run};
use crate::snapshot::NodeId;

#[derive(Clone, Copy)]
pub struct Listed<'a> {
    pub run: Run<'a>,
    pub rows: &'a RowList,
    pub shown: &'a Shown,
}

impl Listed<'_> {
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

    /// The node whose row stands for a key's.
    pub fn shown_as(self, key: Key) -> Option<NodeId> {
        Some(row_for(self.run, self.rows.shape(), self.run.outline().find(key)?))
    }

    pub fn row_of(self, key: Key) -> Option<usize> {
        self.shown.row_of(self.rows, self.run.index, self.shown_as(key)?)
    }

    /// The row of a key or, if it is hidden or not in this view, the nearest before it.
    pub fn nearest(self, key: Key) -> Option<usize> {
        Some(self.shown.nearest(self.rows, self.run.index, self.shown_as(key)?))
    }

    /// Whether the view has rows beneath a node, folded or not.
    pub fn has_children(self, id: NodeId) -> bool {
        let place = &self.run.outline()[id];
        let positions = self.rows.positions();
        positions
            .get(positions.partition_point(|position| *position <= place.position))
            .is_some_and(|next| *next < place.end)
    }
}
