//! Sorts a change of the user's place by whether Back should stop for it.

use sublane_core::present::place::{Link, Place};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum LinkChange {
    Zoom,
    Typing,
    /// Scrolling, a row key, a digit, or a default that became a choice.
    Slight,
    Other,
}

impl LinkChange {
    pub fn between(old: &Link, new: &Link) -> Self {
        // The page writes `top` with every selection. Without it a link asks for a row, and what shows that row is no step.
        let asked_for_row = old.top.is_none() && old.place.selected.is_some();
        let is_same_but_for_scale = Place { scale: old.place.scale, ..new.place.clone() } == old.place;
        if asked_for_row && is_same_but_for_scale {
            return Self::Slight;
        }
        let new_without_slight = undo_slight_changes(old, new);
        if new_without_slight == *old {
            return Self::Slight;
        }

        let mut with_old_zoom = new_without_slight.clone();
        with_old_zoom.place.zoom = old.place.zoom;
        if with_old_zoom == *old {
            // The clock moves by itself to a row that is selected.
            return if new.place.selected == old.place.selected { Self::Zoom } else { Self::Slight };
        }

        let mut with_old_query = new_without_slight;
        with_old_query.place.query = old.place.query.clone();
        if with_old_query == *old { Self::Typing } else { Self::Other }
    }

    /// Whether this change belongs to the same step of the browser's history as the one before it.
    pub fn continues(self, previous: Self) -> bool {
        match self {
            Self::Zoom | Self::Typing => self == previous,
            Self::Slight => true,
            Self::Other => false,
        }
    }
}

fn undo_slight_changes(old: &Link, new: &Link) -> Link {
    let mut link = new.clone();
    link.top = old.top;
    link.place.selected = old.place.selected;
    link.place.filters.slower_than = old.place.filters.slower_than;
    if old.place.scale.is_none() {
        link.place.scale = None;
    }
    link
}
