//! How far a list is scrolled, held by the keys of the rows in view.

use crate::derive::Key;
use crate::present::list_geometry::ListGeometry;
use crate::present::row_lookup::RowLookup;
use serde::{Deserialize, Serialize};

/// In pixels. The styles get this value as `--_row`.
pub const ROW_HEIGHT: f64 = 24.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RowInView {
    pub key: Key,
    pub row: usize,
    /// Whether the row has a number. Headers and notes have none.
    pub(super) is_cell: bool,
}

/// A list's scroll position, which can be found again after the list has changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ScrollAnchor {
    /// Pixels from the top of the whole list.
    pub offset: f64,
    pub rows: Vec<RowInView>,
    pub is_at_end: bool,
}

/// Which of the rows in view should stay where it is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum KeepStill {
    FirstRow,
    /// The first cell, or failing that the first row. Older history goes in beneath a turn's header, and a filter that
    /// is lifted brings rows back there.
    FirstCell,
}

impl ScrollAnchor {
    pub fn shows(&self, key: Key) -> bool {
        self.rows.iter().any(|row| row.key == key)
    }

    /// The same anchor, with a row put first so that it is the one kept still, if it is in view.
    pub(super) fn preferring(&self, key: Key) -> Self {
        let mut anchor = self.clone();
        anchor.rows.sort_by_key(|row| row.key != key);
        anchor
    }

    /// The offset that keeps a row still in the list as it now is.
    pub(super) fn offset_in(&self, list: RowLookup, keep_still: KeepStill) -> f64 {
        let offset_by_row = |row: &RowInView| self.offset_keeping(row, list);
        if keep_still == KeepStill::FirstCell
            && let Some(offset) = self.rows.iter().filter(|row| row.is_cell).find_map(offset_by_row)
        {
            return offset;
        }
        if let Some(offset) = self.rows.iter().find_map(offset_by_row) {
            return offset;
        }
        let nearest_row = self.rows.first().and_then(|row| list.nearest_row(row.key));
        nearest_row.map_or(0.0, top_of_row)
    }

    /// `None` if the list no longer shows the row.
    fn offset_keeping(&self, row: &RowInView, list: RowLookup) -> Option<f64> {
        let new_row = list.row_of(row.key)?;
        let rows_moved = new_row as f64 - row.row as f64;
        Some(self.offset + rows_moved * ROW_HEIGHT)
    }
}

/// In pixels from the top of the whole list.
pub(super) fn top_of_row(row: usize) -> f64 {
    row as f64 * ROW_HEIGHT
}

pub(super) fn geometry_of(row_count: usize, viewport_height: f64, offset: f64) -> ListGeometry {
    ListGeometry { row_count, row_height: ROW_HEIGHT, viewport_height, lead: 0.0, offset }
}
