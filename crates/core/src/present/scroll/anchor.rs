//! How far a list is scrolled, held by the keys of the rows in view.

use crate::derive::Key;
use crate::present::listed::Listed;
use serde::{Deserialize, Serialize};

/// In pixels. The styles are given it as `--_row`.
pub const ROW_HEIGHT: f64 = 24.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RowInView {
    pub key: Key,
    pub row: usize,
    pub(super) is_cell: bool,
}

/// A list's place, which can be found again after the list has changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    /// Pixels from the top of the whole list.
    pub offset: f64,
    pub rows: Vec<RowInView>,
    pub(super) is_at_end: bool,
}

impl Anchor {
    /// With a row that is in view preferred as the one to keep still.
    pub(super) fn with_first(&self, key: Option<Key>) -> Self {
        let mut anchor = self.clone();
        anchor.rows.sort_by_key(|row| Some(row.key) != key);
        anchor
    }

    /// The offset that keeps a row still: the first in view, or the first cell. Older history goes in beneath a turn's
    /// header, and a filter that is lifted brings rows back there.
    pub(super) fn kept_in(&self, list: Listed, by_cell: bool) -> f64 {
        let cells = self.rows.iter().filter(|row| by_cell && row.is_cell);
        let moved = cells.chain(&self.rows).find_map(|row| Some(list.row_of(row.key)? as f64 - row.row as f64));
        let nearest =
            || self.rows.first().and_then(|row| list.nearest(row.key)).map_or(0.0, |row| row as f64 * ROW_HEIGHT);
        moved.map_or_else(nearest, |rows| self.offset + rows * ROW_HEIGHT)
    }
}
