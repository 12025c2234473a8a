//! Where the user wants to be in a list. That outlasts loading, new rows and a change of size.

use super::anchor::{KeepStill, ROW_HEIGHT, ScrollAnchor, geometry_of, top_of_row};
use super::goal::{ScrollGoal, ScrollRequest};
use crate::derive::Key;
use crate::derive::outcome::Outcome;
use crate::present::lane::clamp_or_least;
use crate::present::row_lookup::RowLookup;
use crate::read::RunId;

/// A list within this many pixels of its end counts as being at the end.
const END_TOLERANCE: f64 = 2.0;
/// A row that is at most this many pixels out of view is scrolled to by the least move.
const NEAR_DISTANCE: f64 = 3.0 * ROW_HEIGHT;

/// All that a window depends on, besides its list.
pub struct ScrollConditions {
    pub run: RunId,
    pub height: f64,
    pub request: Option<ScrollRequest>,
    pub is_live: bool,
    pub is_loading: bool,
    pub is_replaying: bool,
    pub selected: Option<Key>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Intent {
    /// Nobody has asked for anything. A run that is live when it is first drawn then shows its tail.
    #[default]
    Unset,
    /// The rows in view stay where they are.
    Still,
    /// This row stays in view.
    Row(Key),
    /// This row is to be at the top, once enough rows have loaded beneath it.
    Top(Key),
    Tail,
}

/// Where a list stands, and what it is to do next.
pub(super) struct Position {
    pub offset: f64,
    pub is_at_end: bool,
    pub intent: Intent,
}

/// A list as it is now, with where it stood before.
pub(super) struct Transition<'a> {
    pub list: RowLookup<'a>,
    pub conditions: &'a ScrollConditions,
    pub anchor: &'a ScrollAnchor,
    pub intent: Intent,
    pub has_shrunk: bool,
    pub has_other_length: bool,
    pub has_run_changed: bool,
}

impl Transition<'_> {
    /// `None` if the goal must wait for more of the run.
    pub fn position_for(&self, goal: &ScrollGoal) -> Option<Position> {
        match goal {
            ScrollGoal::Offset(offset) => Some(self.user_position(*offset)),
            ScrollGoal::Row(key) => self.with_row_in_view(*key),
            ScrollGoal::Top(key) => self.with_row_at_top(*key),
            ScrollGoal::Still(_) if self.follows_live_tail() => Some(self.at_tail()),
            ScrollGoal::Still(key) => Some(self.user_position(self.offset_keeping(*key))),
            ScrollGoal::Tail => Some(self.at_tail()),
            ScrollGoal::TailIfUnfinished if self.conditions.is_loading => None,
            ScrollGoal::TailIfUnfinished if self.is_unfinished() => Some(self.at_tail()),
            ScrollGoal::TailIfUnfinished => Some(self.user_position(0.0)),
            ScrollGoal::Anchor(anchor) => Some(self.user_position(anchor.offset_in(self.list, KeepStill::FirstRow))),
        }
    }

    pub fn position_without_request(&self) -> Position {
        let by_intent = match self.intent {
            Intent::Unset | Intent::Still if self.joins_tail() => Some(self.at_tail()),
            Intent::Tail if self.keeps_tail() => Some(self.at_tail()),
            Intent::Top(key) => self.with_row_at_top(key),
            Intent::Row(key) if self.keeps_in_view(key) => self.with_row_in_view(key),
            _ => None,
        };
        by_intent.unwrap_or_else(|| self.held_still())
    }

    /// Once a run is not live, its tail gives way to a fold, and to a selected row that would leave the view.
    fn keeps_tail(&self) -> bool {
        let is_growing = self.conditions.is_live || self.conditions.is_loading || self.has_run_changed;
        is_growing || (self.has_shrunk && self.selected_in_view().is_none())
    }

    fn keeps_in_view(&self, key: Key) -> bool {
        self.conditions.selected == Some(key) && (self.has_run_changed || self.has_shrunk)
    }

    fn selected_in_view(&self) -> Option<Key> {
        self.conditions.selected.filter(|key| self.anchor.shows(*key))
    }

    fn is_unfinished(&self) -> bool {
        Outcome::of(self.list.run) == Some(Outcome::Unfinished)
    }

    fn follows_live_tail(&self) -> bool {
        self.intent == Intent::Tail && self.conditions.is_live
    }

    /// Whether the run is live, and the list was at its end or had never been scrolled or drawn.
    fn joins_tail(&self) -> bool {
        let is_fresh = self.intent == Intent::Unset && self.anchor.rows.is_empty();
        self.conditions.is_live && !self.conditions.is_loading && (self.anchor.is_at_end || is_fresh)
    }

    fn clamped_position(&self, offset: f64, intent: Intent) -> Position {
        let furthest = geometry_of(self.list.len(), self.conditions.height, 0.0).furthest_offset();
        let offset = clamp_or_least(offset, 0.0, furthest);
        Position { offset, is_at_end: offset >= furthest - END_TOLERANCE, intent }
    }

    fn at_tail(&self) -> Position {
        self.clamped_position(f64::MAX, Intent::Tail)
    }

    /// An offset that the user chose. At the end of a live run, that is its tail.
    fn user_position(&self, offset: f64) -> Position {
        let position = self.clamped_position(offset, Intent::Still);
        if position.is_at_end && self.conditions.is_live { self.at_tail() } else { position }
    }

    fn with_row_at_top(&self, key: Key) -> Option<Position> {
        let offset = top_of_row(self.list.nearest_row(key)?);
        Some(if self.conditions.is_loading {
            self.clamped_position(offset, Intent::Top(key))
        } else {
            self.user_position(offset)
        })
    }

    fn with_row_in_view(&self, key: Key) -> Option<Position> {
        let row = self.list.nearest_row(key)?;
        Some(self.clamped_position(self.offset_revealing(row), Intent::Row(key)))
    }

    fn held_still(&self) -> Position {
        let position = self.clamped_position(self.offset_held_still(), self.intent);
        let is_intent_lost = match self.intent {
            Intent::Tail => !position.is_at_end,
            // The user has unfolded what pushed the row away.
            Intent::Row(key) => !self.list.row_of(key).is_some_and(|row| self.is_in_view(row, position.offset)),
            _ => false,
        };
        if is_intent_lost { Position { intent: Intent::Still, ..position } } else { position }
    }

    fn is_in_view(&self, row: usize, offset: f64) -> bool {
        geometry_of(self.list.len(), self.conditions.height, offset).rows_in_view().contains(&row)
    }

    fn offset_held_still(&self) -> f64 {
        let Some(selected) = self.selected_in_view() else {
            return self.anchored_offset();
        };
        // A panel that opens beneath the list must not push the selected row out of sight.
        if self.has_shrunk
            && let Some(row) = self.list.row_of(selected)
        {
            return self.offset_revealing(row);
        }
        // When a fold or a filter adds or removes rows, the selected row stays still.
        if self.has_other_length && !self.has_run_changed {
            return self.offset_keeping(selected);
        }
        self.anchored_offset()
    }

    fn anchored_offset(&self) -> f64 {
        let keep_still = if self.has_run_changed { KeepStill::FirstCell } else { KeepStill::FirstRow };
        self.anchor.offset_in(self.list, keep_still)
    }

    fn offset_keeping(&self, key: Key) -> f64 {
        self.anchor.preferring(key).offset_in(self.list, KeepStill::FirstRow)
    }

    /// The offset that shows a row: the least move if the row is near, else a third of the way down.
    fn offset_revealing(&self, row: usize) -> f64 {
        let current = self.anchored_offset();
        let row_top = top_of_row(row);
        let row_at_bottom = row_top + ROW_HEIGHT - self.conditions.height;
        // The sticky turn header covers one row.
        let row_at_top = row_top - ROW_HEIGHT;
        let nearest = current.max(row_at_bottom).min(row_at_top);
        if (nearest - current).abs() <= NEAR_DISTANCE {
            return nearest;
        }
        let rows_above = (self.conditions.height / 3.0 / ROW_HEIGHT).floor().max(1.0);
        row_top - rows_above * ROW_HEIGHT
    }
}
