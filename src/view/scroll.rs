//! Which rows are in view. The place is held by a row's key, so nothing moves when rows come or go above it.

use super::listed::Listed;
use crate::derive::lane::within;
use crate::derive::{Key, Shape};
use std::ops::Range;

pub(super) const ROW_HEIGHT: f64 = 28.0;
/// Browsers cap an element's height, Firefox at 17 million pixels, and place things loosely well before that. A longer
/// list scrolls in proportion.
const TALLEST: f64 = 4_000_000.0;
const ROWS_BEYOND_VIEW: usize = 4;

/// What a view remembers while it is not mounted.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Anchor {
    /// Pixels from the top of the whole list.
    pub offset: f64,
    /// The rows in view: each one's key, its row, and whether it is a numbered cell.
    pub rows: Vec<(Key, usize, bool)>,
    /// The user has scrolled away from the end.
    pub left_tail: bool,
    pub revealed: u32,
}

impl Anchor {
    pub(super) fn shows(&self, key: Key) -> bool {
        self.rows.iter().any(|(shown, ..)| *shown == key)
    }

    /// The offset, and how many rows a page key moves by.
    pub(super) fn extent(&self) -> (f64, usize) {
        (self.offset, self.rows.len().saturating_sub(2).max(1))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Window {
    pub anchor: Anchor,
    pub height: f64,
    pub length: usize,
    /// The keys of the rows in the DOM, and the first one's row.
    pub keys: Vec<Key>,
    pub first: usize,
    /// The turn whose header has scrolled out above.
    pub turn: Option<Key>,
}

/// Why the window may have to move.
pub(super) enum Move {
    To(f64),
    Reveal(usize),
    Tail,
    /// Keep a row still: the first in view, or the first cell. Older history goes in beneath a turn's header.
    Stay {
        by_cell: bool,
    },
}

impl Window {
    pub fn new(list: Listed, mut anchor: Anchor, movement: &Move, height: f64) -> Self {
        let furthest = (list.len() as f64 * ROW_HEIGHT - height).max(0.0);
        let offset = match *movement {
            Move::To(offset) => offset,
            Move::Tail => furthest,
            Move::Reveal(row) => revealing(row as f64 * ROW_HEIGHT, anchor.offset, height),
            Move::Stay { by_cell } => {
                let cells = anchor.rows.iter().filter(|(.., is_cell)| by_cell && *is_cell);
                let moved =
                    cells.chain(&anchor.rows).find_map(|(key, row, _)| Some(list.row_of(*key)? as f64 - *row as f64));
                let nearest = || {
                    anchor
                        .rows
                        .first()
                        .and_then(|(key, ..)| list.nearest(*key))
                        .map_or(0.0, |row| row as f64 * ROW_HEIGHT)
                };
                moved.map_or_else(nearest, |rows| anchor.offset + rows * ROW_HEIGHT)
            }
        };
        anchor.offset = within(offset, 0.0, furthest);
        if !matches!(movement, Move::Stay { .. }) {
            anchor.left_tail = anchor.offset < furthest - 2.0;
        }
        let outline = list.run.outline();
        let in_view = (anchor.offset / ROW_HEIGHT) as usize..((anchor.offset + height) / ROW_HEIGHT) as usize + 1;
        let describe = |row| list.node_at(row).map(|id| (outline[id].key, row, outline[id].shape.has(Shape::NUMBERED)));
        anchor.rows = in_view.clone().map_while(describe).collect();
        let drawn: Range<usize> = in_view.start.saturating_sub(ROWS_BEYOND_VIEW)..in_view.end + ROWS_BEYOND_VIEW;
        let turn = list
            .node_at(in_view.start)
            .filter(|top| outline[*top].turn != *top)
            .map(|top| outline[outline[top].turn].key);
        Self {
            anchor,
            height,
            length: list.len(),
            first: drawn.start,
            keys: drawn.map_while(|row| list.key_at(row)).collect(),
            turn,
        }
    }

    /// The height of the element that is scrolled.
    pub fn extent(&self) -> f64 {
        (self.length as f64 * ROW_HEIGHT).min(TALLEST)
    }

    /// How many pixels of list one pixel of scrolling stands for.
    pub fn gearing(&self) -> f64 {
        if self.extent() < TALLEST {
            1.0
        } else {
            (self.length as f64 * ROW_HEIGHT - self.height) / (TALLEST - self.height)
        }
    }

    pub fn scroll_top(&self) -> f64 {
        (self.anchor.offset / self.gearing()).round()
    }

    /// Where the first row in the DOM stands in the element that is scrolled.
    pub fn shift(&self) -> f64 {
        let top = self.first as f64 * ROW_HEIGHT;
        if self.extent() < TALLEST { top } else { (self.scroll_top() + top - self.anchor.offset).round() }
    }
}

/// The offset that shows a row: the least move if it is near, else a third of the way down.
fn revealing(top: f64, offset: f64, height: f64) -> f64 {
    // The sticky turn header covers one row.
    let least = offset.max(top + ROW_HEIGHT - height).min(top - ROW_HEIGHT);
    if (least - offset).abs() <= 3.0 * ROW_HEIGHT {
        least
    } else {
        top - (height / 3.0 / ROW_HEIGHT).floor().max(1.0) * ROW_HEIGHT
    }
}
