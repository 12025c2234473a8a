//! Which rows are in view. The position is held by a row's key, so nothing moves when rows come or go above it.

mod anchor;
mod goal;
mod intent;
mod slots;

pub use anchor::{ROW_HEIGHT, RowInView, ScrollAnchor};
pub use goal::{ListTop, ScrollGoal, ScrollRequest};
pub use intent::ScrollConditions;
pub use slots::RowSlot;

use super::list_geometry::ListGeometry;
use super::row_lookup::RowLookup;
use crate::derive::{Key, Shape};
use crate::read::RunId;
use crate::snapshot::Revision;
use anchor::geometry_of;
use intent::{Intent, Position, Transition};
use slots::slots_for;

/// How many of the rows in view a page key leaves in view.
const PAGE_OVERLAP_ROWS: usize = 2;

/// The part of a list that is drawn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ScrollWindow {
    pub anchor: ScrollAnchor,
    /// How many rows the whole list has.
    pub length: usize,
    pub slots: Vec<RowSlot>,
    /// The turn whose header has scrolled out above.
    pub turn: Option<Key>,
    /// How many rows have arrived at the end that the user has not scrolled to.
    pub new_rows: usize,
    /// The last node that is not among the new rows.
    last_seen: Option<Key>,
    intent: Intent,
    height: f64,
    run: RunId,
    revision: Revision,
    /// The run was loading or replaying.
    was_filling: bool,
    /// The serial of the last request that was served.
    served_serial: u32,
}

impl ScrollWindow {
    /// The window that follows this one.
    pub fn next(&self, list: RowLookup, conditions: ScrollConditions) -> Self {
        if self.run != conditions.run {
            let fresh = Self { run: conditions.run, slots: self.slots.clone(), ..Self::default() };
            return fresh.next(list, conditions);
        }
        if conditions.height == 0.0 {
            return Self { length: list.len(), slots: Vec::new(), ..self.clone() };
        }
        let transition = Transition {
            list,
            conditions: &conditions,
            anchor: &self.anchor,
            intent: self.intent,
            has_shrunk: conditions.height < self.height,
            has_other_length: list.len() != self.length,
            has_run_changed: self.revision != list.run.snapshot.revision(),
        };
        // A row that a link names may not have been read yet, so the request stands until it has.
        let request = conditions.request.as_ref().filter(|request| request.serial > self.served_serial);
        let (position, served_serial) = if let Some(request) = request
            && let Some(position) = transition.position_for(&request.goal)
        {
            (position, request.serial)
        } else {
            (transition.position_without_request(), self.served_serial)
        };
        Self { served_serial, ..self.moved_to(position, list, &conditions) }
    }

    fn moved_to(&self, position: Position, list: RowLookup, conditions: &ScrollConditions) -> Self {
        let geometry = geometry_of(list.len(), conditions.height, position.offset);
        let in_view = geometry.rows_in_view();
        let drawn_keys: Vec<Key> = geometry.drawn_rows().map_while(|row| list.key_at(row)).collect();
        let anchor = ScrollAnchor {
            offset: position.offset,
            rows: in_view.clone().map_while(|row| row_in_view(list, row)).collect(),
            is_at_end: position.is_at_end,
        };
        let last_seen = self.last_seen_after(&anchor, list);
        let last_seen_row = last_seen.and_then(|key| list.nearest_row(key));
        Self {
            anchor,
            length: list.len(),
            slots: slots_for(&self.slots, &drawn_keys),
            turn: turn_scrolled_out(list, in_view.start),
            new_rows: last_seen_row.map_or(0, |row| list.len().saturating_sub(row + 1)),
            last_seen,
            intent: position.intent,
            height: conditions.height,
            run: conditions.run,
            revision: list.run.snapshot.revision(),
            was_filling: conditions.is_loading || conditions.is_replaying,
            served_serial: self.served_serial,
        }
    }

    /// What a load or a replay brings is not new, and nor is a row that has been in view.
    fn last_seen_after(&self, anchor: &ScrollAnchor, list: RowLookup) -> Option<Key> {
        let outline = list.run.outline();
        let last_seen = self.last_seen.and_then(|key| outline.find(key));
        let last_in_view = anchor.rows.last().and_then(|row| outline.find(row.key));
        let node = if anchor.is_at_end || self.was_filling || last_seen.is_none() {
            outline.order().last().copied()
        } else {
            last_seen.into_iter().chain(last_in_view).max_by_key(|id| outline[*id].position)
        };
        node.map(|id| outline[id].key)
    }

    pub fn follows_tail(&self) -> bool {
        self.intent == Intent::Tail
    }

    /// The goal that brings a list back here. `None` if the list has never been drawn.
    pub fn goal_to_return(&self) -> Option<ScrollGoal> {
        if self.follows_tail() {
            return Some(ScrollGoal::Tail);
        }
        (self.height > 0.0).then(|| ScrollGoal::Anchor(self.anchor.clone()))
    }

    /// The first row that is wholly in view.
    pub fn top_row(&self) -> usize {
        (self.anchor.offset / ROW_HEIGHT).ceil() as usize
    }

    /// What a link must hold to restore this position. `None` where the list would open by itself.
    pub fn top_for_link(&self, has_selection: bool, is_live: bool) -> Option<ListTop> {
        if self.follows_tail() && is_live {
            return Some(ListTop::Tail);
        }
        let top_row = self.top_row();
        if top_row == 0 && !has_selection && !is_live {
            return None;
        }
        let top = self.anchor.rows.iter().find(|row| row.row == top_row)?;
        Some(ListTop::Row(top.key))
    }

    /// How many rows a page key moves by.
    pub fn rows_per_page(&self) -> isize {
        self.anchor.rows.len().saturating_sub(PAGE_OVERLAP_ROWS).max(1) as isize
    }

    pub fn geometry(&self) -> ListGeometry {
        geometry_of(self.length, self.height, self.anchor.offset)
    }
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
