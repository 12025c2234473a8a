//! Which rows are in view. The position is held by a row's key, so nothing moves when rows come or go above it.

mod anchor;

pub use anchor::{ROW_HEIGHT, RowInView, ScrollAnchor};

use super::lane::clamp_or_least;
use super::list_geometry::ListGeometry;
use super::row_lookup::RowLookup;
use crate::derive::{Key, Shape};
use crate::read::RunId;
use crate::snapshot::Revision;
use anchor::{KeepStill, top_of_row};
use std::sync::atomic::{AtomicU32, Ordering};

/// A list within this many pixels of its end counts as being at the end.
const END_TOLERANCE: f64 = 2.0;
/// A row that is at most this many pixels out of view is scrolled to by the least move.
const NEAR_DISTANCE: f64 = 3.0 * ROW_HEIGHT;
/// How many of the rows in view a page key leaves in view.
const PAGE_OVERLAP_ROWS: usize = 2;

/// Where a list is asked to scroll.
#[derive(Clone, Debug, PartialEq)]
pub enum ScrollGoal {
    Offset(f64),
    /// Anywhere in view.
    Row(Key),
    /// At the top.
    Top(Key),
    Tail,
    Anchor(ScrollAnchor),
}

/// A request to scroll. Of two requests the later one counts, and each is served once.
#[derive(Clone, Debug, PartialEq)]
pub struct ScrollRequest {
    pub serial: u32,
    goal: ScrollGoal,
}

impl From<ScrollGoal> for ScrollRequest {
    fn from(goal: ScrollGoal) -> Self {
        static LAST_SERIAL: AtomicU32 = AtomicU32::new(0);
        let serial = LAST_SERIAL.fetch_add(1, Ordering::Relaxed) + 1;
        Self { serial, goal }
    }
}

/// All that a window depends on, besides its list.
pub struct ScrollConditions {
    pub run: RunId,
    pub height: f64,
    pub request: Option<ScrollRequest>,
    pub is_live: bool,
    pub selected: Option<Key>,
}

/// One row element of the DOM. A slot keeps its row while that row is drawn. On a jump the slot is given another row,
/// which is cheaper than making a new element.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RowSlot {
    pub number: usize,
    pub key: Key,
}

/// The part of a list that is drawn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ScrollWindow {
    pub anchor: ScrollAnchor,
    /// How many rows the whole list has.
    pub length: usize,
    pub slots: Vec<RowSlot>,
    /// The turn whose header has scrolled out above.
    pub turn: Option<Key>,
    height: f64,
    run: RunId,
    revision: Revision,
    /// The serial of the last request that was served.
    served_serial: u32,
}

impl ScrollWindow {
    /// The window that follows this one.
    pub fn next(&self, list: RowLookup, now: ScrollConditions) -> Self {
        if self.run != now.run {
            let fresh = Self { run: now.run, slots: self.slots.clone(), ..Self::default() };
            return fresh.next(list, now);
        }
        if now.height == 0.0 {
            return Self { length: list.len(), slots: Vec::new(), ..self.clone() };
        }
        let furthest = furthest_offset(list, now.height);
        let mut served_serial = self.served_serial;
        // A row that a link names may not have been read yet, so the request stands until it has.
        let offset = if let Some(request) = &now.request
            && request.serial > self.served_serial
            && let Some(offset) = self.offset_for_goal(&request.goal, list, now.height)
        {
            served_serial = request.serial;
            offset
        } else {
            self.offset_without_request(list, &now)
        };
        let offset = clamp_or_least(offset, 0.0, furthest);
        let geometry = geometry_of(list.len(), now.height, offset);
        let in_view = geometry.rows_in_view();
        let turn = turn_scrolled_out(list, in_view.start);
        let rows = in_view.map_while(|row| row_in_view(list, row)).collect();
        let drawn_keys: Vec<Key> = geometry.drawn_rows().map_while(|row| list.key_at(row)).collect();
        Self {
            anchor: ScrollAnchor { offset, rows, is_at_end: offset >= furthest - END_TOLERANCE },
            length: list.len(),
            slots: self.slots_for(&drawn_keys),
            turn,
            height: now.height,
            run: now.run,
            revision: list.run.snapshot.revision(),
            served_serial,
        }
    }

    /// `None` if the goal is a row that the run does not have.
    fn offset_for_goal(&self, goal: &ScrollGoal, list: RowLookup, height: f64) -> Option<f64> {
        match goal {
            ScrollGoal::Offset(offset) => Some(*offset),
            ScrollGoal::Row(key) => list.nearest_row(*key).map(|row| self.offset_revealing(row, list, height)),
            ScrollGoal::Top(key) => list.nearest_row(*key).map(top_of_row),
            ScrollGoal::Tail => Some(furthest_offset(list, height)),
            ScrollGoal::Anchor(anchor) => Some(anchor.offset_in(list, KeepStill::FirstRow)),
        }
    }

    /// Where the list stands when there is no request to serve.
    fn offset_without_request(&self, list: RowLookup, now: &ScrollConditions) -> f64 {
        // A panel that opens beneath the list must not push the selected row out of sight.
        if now.height < self.height
            && let Some(selected) = now.selected
            && self.shows(selected)
            && let Some(row) = list.row_of(selected)
        {
            return self.offset_revealing(row, list, now.height);
        }
        let run_has_changed = self.revision != list.run.snapshot.revision();
        if run_has_changed {
            let follows_tail =
                now.is_live || now.request.as_ref().is_some_and(|request| request.goal == ScrollGoal::Tail);
            let was_at_tail = self.anchor.is_at_end || self.anchor.rows.is_empty();
            if follows_tail && was_at_tail {
                return furthest_offset(list, now.height);
            }
            return self.anchor.offset_in(list, KeepStill::FirstCell);
        }
        // When a fold or a filter adds or removes rows, the selected row stays still.
        if list.len() != self.length
            && let Some(selected) = now.selected
        {
            return self.anchor.preferring(selected).offset_in(list, KeepStill::FirstRow);
        }
        self.anchor.offset_in(list, KeepStill::FirstRow)
    }

    /// The offset that shows a row: the least move if the row is near, else a third of the way down.
    fn offset_revealing(&self, row: usize, list: RowLookup, height: f64) -> f64 {
        let current = self.anchor.offset_in(list, KeepStill::FirstRow);
        let row_top = top_of_row(row);
        let row_at_bottom = row_top + ROW_HEIGHT - height;
        // The sticky turn header covers one row.
        let row_at_top = row_top - ROW_HEIGHT;
        let nearest = current.max(row_at_bottom).min(row_at_top);
        if (nearest - current).abs() <= NEAR_DISTANCE {
            return nearest;
        }
        let rows_above = (height / 3.0 / ROW_HEIGHT).floor().max(1.0);
        row_top - rows_above * ROW_HEIGHT
    }

    fn slots_for(&self, keys: &[Key]) -> Vec<RowSlot> {
        let vacated_slots = self.slots.iter().filter(|slot| !keys.contains(&slot.key));
        let mut reusable: Vec<usize> = vacated_slots.map(|slot| slot.number).collect();
        // Reusing an element from the other end of the list makes the DOM move all those between, so elements are
        // reused only on a jump.
        let is_jump = reusable.len() * 2 > self.slots.len();
        if !is_jump {
            reusable.clear();
        }
        let first_unused = self.slots.iter().map(|slot| slot.number + 1).max().unwrap_or(0);
        let mut free_numbers = reusable.into_iter().chain(first_unused..);
        let slot_for = |key: &Key| {
            let number = match self.slots.iter().find(|slot| slot.key == *key) {
                Some(slot) => slot.number,
                None => free_numbers.next()?,
            };
            Some(RowSlot { number, key: *key })
        };
        keys.iter().filter_map(slot_for).collect()
    }

    pub fn shows(&self, key: Key) -> bool {
        self.anchor.rows.iter().any(|row| row.key == key)
    }

    /// The first row that is wholly in view.
    pub fn top_row(&self) -> usize {
        (self.anchor.offset / ROW_HEIGHT).ceil() as usize
    }

    /// The row to put at the top to restore this position. `None` at the top, or at the end of a live run, since a list
    /// opens there anyway.
    pub fn top_key(&self, is_live: bool) -> Option<Key> {
        let top_row = self.top_row();
        if top_row == 0 || (is_live && self.anchor.is_at_end) {
            return None;
        }
        self.anchor.rows.iter().find(|row| row.row == top_row).map(|row| row.key)
    }

    /// How many rows a page key moves by.
    pub fn rows_per_page(&self) -> isize {
        self.anchor.rows.len().saturating_sub(PAGE_OVERLAP_ROWS).max(1) as isize
    }

    pub fn geometry(&self) -> ListGeometry {
        geometry_of(self.length, self.height, self.anchor.offset)
    }
}

fn geometry_of(row_count: usize, viewport_height: f64, offset: f64) -> ListGeometry {
    ListGeometry { row_count, row_height: ROW_HEIGHT, viewport_height, lead: 0.0, offset }
}

fn furthest_offset(list: RowLookup, viewport_height: f64) -> f64 {
    geometry_of(list.len(), viewport_height, 0.0).furthest_offset()
}

fn row_in_view(list: RowLookup, row: usize) -> Option<RowInView> {
    let node = &list.run.outline()[list.node_at(row)?];
    Some(RowInView { key: node.key, row, is_cell: node.shape.has(Shape::NUMBERED) })
}

/// The turn that holds the first row in view, unless that row is the turn's own header.
fn turn_scrolled_out(list: RowLookup, first_row: usize) -> Option<Key> {
    let outline = list.run.outline();
    let first = list.node_at(first_row)?;
    let turn = outline[first].turn;
    (turn != first).then(|| outline[turn].key)
}
