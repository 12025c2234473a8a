//! The widths of the Waterfall's columns, and the part of the clock that it shows.

use super::view_state::ViewState;
use super::viewport::Viewport;
use leptos::prelude::*;
use std::ops::RangeInclusive;
use sublane_core::derive::{Key, Run};
use sublane_core::phrase::Language;
use sublane_core::present::axis::AxisView;
use sublane_core::present::drawing::{Drawing, LaneScale, Layers};
use sublane_core::present::fit;
use sublane_core::present::lane::{TurnScale, clamp_or_least};
use sublane_core::present::place::{Scale, Tab};
use sublane_core::present::scroll::{ScrollGoal, ScrollWindow};
use sublane_core::snapshot::{Instant, Interval, NodeId};

// All widths are in pixels.

/// The room to the right of the lanes, for durations.
const DURATION_COLUMN_WIDTH: f64 = 72.0;
const MIN_LANE_WIDTH: f64 = 24.0;

/// In a Waterfall narrower than this, the labels take a larger share of the width.
const NARROW_WATERFALL_WIDTH: f64 = 620.0;
const NARROW_LABEL_SHARE: f64 = 0.5;
const WIDE_LABEL_SHARE: f64 = 0.38;
const MIN_DEFAULT_LABEL_WIDTH: f64 = 136.0;
const MAX_DEFAULT_LABEL_WIDTH: f64 = 560.0;

/// How narrow the user can drag the labels, and the lanes.
const MIN_DRAGGED_LABEL_WIDTH: f64 = 96.0;
const MIN_DRAGGED_LANE_WIDTH: f64 = 48.0;

#[derive(Clone, Copy)]
pub struct Zoom {
    view_state: StoredValue<ViewState>,
    /// In pixels.
    pub label_width: Memo<f64>,
    /// In pixels.
    pub lane_width: Memo<f64>,
    /// The labels' width as the user has set it.
    pub chosen_label_width: RwSignal<Option<f64>>,
    viewport: Viewport,
    /// The time on show, pinned or fitted to the rows. `None` is the whole run.
    pub range: Memo<Option<Interval>>,
    turn_scale: Memo<TurnScale>,
}

impl Zoom {
    pub(super) fn new(view: ViewState, viewport: Viewport) -> Self {
        let chosen_label_width = RwSignal::new(None);
        let label_width = Memo::new(move |_| fit_label_width(viewport.width.get(), chosen_label_width.get()));
        let lane_width = Memo::new(move |_| {
            let room = viewport.width.get() - label_width.get() - DURATION_COLUMN_WIDTH;
            room.max(MIN_LANE_WIDTH)
        });
        Self {
            view_state: StoredValue::new(view),
            label_width,
            lane_width,
            chosen_label_width,
            viewport,
            range: range_memo(view, viewport),
            turn_scale: Memo::new(move |_| view.run.with(TurnScale::of)),
        }
    }

    fn view_state(self) -> ViewState {
        self.view_state.get_value()
    }

    /// Reads the part of the time axis that is on show.
    pub fn with<T>(self, read: impl FnOnce(AxisView) -> T) -> T {
        let axis = self.view_state().run.axis.read();
        read(axis.view(self.range.get(), self.lane_width.get()))
    }

    /// What lies beneath a row, or in the whole run, by the pixel.
    pub fn summary(self, run: Run, scope: Option<NodeId>, axis_view: AxisView) -> Layers {
        let coverage = self.view_state().run.coverage.read();
        coverage.summary(run, run.outline().range(scope), axis_view)
    }

    /// One for each key. `None` where the run has no such row.
    pub(super) fn drawings(self, keys: &[Key], language: Language) -> Vec<Option<Drawing>> {
        let view = self.view_state();
        let now = view.run.now.get();
        if view.scale.get() == Scale::Clock {
            self.with(|axis_view| self.draw_lanes(keys, LaneScale::Clock(axis_view), now, language))
        } else {
            let ruling = LaneScale::Dispatch { turns: self.turn_scale.get(), budget: self.lane_width.get() };
            self.draw_lanes(keys, ruling, now, language)
        }
    }

    fn draw_lanes(
        self,
        keys: &[Key],
        ruling: LaneScale,
        now: Option<Instant>,
        language: Language,
    ) -> Vec<Option<Drawing>> {
        let draw_lane = |run: Run, key: Key, is_folded: bool| {
            let id = run.outline().find(key)?;
            let summary = match ruling {
                LaneScale::Clock(axis_view) if is_folded => Some(self.summary(run, Some(id), axis_view)),
                _ => None,
            };
            Some(Drawing { summary, ..Drawing::of(run, id, ruling, now, language) })
        };
        let view = self.view_state();
        view.run.with(|run| {
            view.with_folds(|folds| keys.iter().map(|key| draw_lane(run, *key, folds.contains(key))).collect())
        })
    }

    /// Zooms or pans by hand, which pins the clock. `new_range` gives `None` for the whole run.
    pub fn change(self, new_range: impl FnOnce(AxisView) -> Option<Interval>) {
        let range = self.with(new_range).unwrap_or(Interval::ALL);
        self.view_state().update_place(|place| place.zoom = Some(range));
    }

    pub fn is_pinned(self) -> bool {
        self.view_state().with_place(|place| place.zoom.is_some())
    }

    /// Lets a pinned clock follow the rows again, or pins a following one as it is.
    pub fn toggle_pin(self) {
        let view = self.view_state();
        let range = self.range.get().or_else(|| time_so_far_if_live(view));
        let pinned = if self.is_pinned() { None } else { Some(range.unwrap_or(Interval::ALL)) };
        view.note_jump();
        view.update_place(|place| place.zoom = pinned);
    }

    /// Scrolls to the rows of the time on show.
    pub fn scroll_to_rows(self) {
        let Some(range) = self.range.get() else { return };
        let first_row = self.view_state().with_list(Tab::Waterfall, |list| fit::first_row_in(list, range));
        if let Some(first_row) = first_row {
            self.viewport.scroll_to(ScrollGoal::Top(first_row));
        }
    }

    /// Zooms about the selected row if that is in view, else about the middle.
    pub fn magnify(self, factor: f64) {
        let view = self.view_state();
        let selected_time = view.time_of_row(view.selected.get());
        self.change(|axis_view| {
            let selected_bar = selected_time.and_then(|time| axis_view.fractions(time));
            let centre = selected_bar.map_or(0.5, |bar| bar.offset + bar.width / 2.0);
            axis_view.zoomed(factor, centre * axis_view.width())
        });
    }

    /// Zooms to a row's bar.
    pub fn fit(self, key: Option<Key>) {
        let view = self.view_state();
        if let Some(time) = view.time_of_row(key) {
            view.note_jump();
            self.change(|axis_view| axis_view.fitted(time));
        }
    }
}

fn fit_label_width(waterfall_width: f64, chosen_width: Option<f64>) -> f64 {
    let width = match chosen_width {
        Some(chosen_width) => {
            let widest = waterfall_width - DURATION_COLUMN_WIDTH - MIN_DRAGGED_LANE_WIDTH;
            clamp_or_least(chosen_width, MIN_DRAGGED_LABEL_WIDTH, widest)
        }
        None => {
            let share = if waterfall_width < NARROW_WATERFALL_WIDTH { NARROW_LABEL_SHARE } else { WIDE_LABEL_SHARE };
            clamp_or_least(waterfall_width * share, MIN_DEFAULT_LABEL_WIDTH, MAX_DEFAULT_LABEL_WIDTH)
        }
    };
    width.round()
}

fn range_memo(view: ViewState, viewport: Viewport) -> Memo<Option<Interval>> {
    let rows_in_view = Memo::new(move |_| viewport.window.with(row_range));
    let follows_tail = Memo::new(move |_| viewport.window.read().follows_tail());
    let pinned = Memo::new(move |_| view.with_place(|place| place.zoom));
    Memo::new(move |last: Option<&Option<Interval>>| match pinned.get() {
        Some(pinned) if pinned == Interval::ALL => None,
        Some(pinned) => Some(pinned),
        None => {
            let range = range_fitted_to_rows(view, rows_in_view.get()?, last.copied().flatten());
            if follows_tail.get() { range } else { range.or_else(|| time_so_far_if_live(view)) }
        }
    })
}

/// "The whole run" grows with a live run, and its bars would shrink. The time so far does not.
fn time_so_far_if_live(view: ViewState) -> Option<Interval> {
    let is_live_clock = view.run.is_live.get() && view.scale.get() == Scale::Clock;
    if is_live_clock { view.run.axis.read().time() } else { None }
}

fn row_range(window: &ScrollWindow) -> Option<RangeInclusive<usize>> {
    let first = window.anchor.rows.first()?;
    let last = window.anchor.rows.last()?;
    Some(first.row..=last.row)
}

fn range_fitted_to_rows(
    view: ViewState,
    rows: RangeInclusive<usize>,
    last_range: Option<Interval>,
) -> Option<Interval> {
    if view.scale.get() != Scale::Clock {
        return None;
    }
    let time = view.with_list(Tab::Waterfall, |list| fit::time_of_rows(list, rows, view.run.now.get()));
    match time {
        Some(time) => view.run.axis.read().view(last_range, 1.0).following(last_range, time),
        None => last_range,
    }
}
