//! The Waterfall's measures, and the part of the clock that it shows.

use super::view_state::ViewState;
use super::viewport::Viewport;
use leptos::prelude::*;
use sublane_core::derive::{Key, Run};
use sublane_core::phrase::Language;
use sublane_core::present::axis::View;
use sublane_core::present::drawing::{Drawing, Layers, Ruling};
use sublane_core::present::fit;
use sublane_core::present::lane::{TurnScale, within};
use sublane_core::present::place::{Scale, Tab};
use sublane_core::present::scroll::Goal;
use sublane_core::snapshot::{Interval, NodeId};

/// The room to the right of the lanes, for durations.
const DURATION_COLUMN: f64 = 72.0;

#[derive(Clone, Copy)]
pub struct Zoom {
    view: StoredValue<ViewState>,
    /// The widths of the labels and of the lanes, in pixels.
    pub labels: Memo<f64>,
    pub budget: Memo<f64>,
    /// The labels' width as the user has set it.
    pub chosen_labels: RwSignal<Option<f64>>,
    viewport: Viewport,
    /// What is on show, pinned or fitted to the rows. `None` is the whole run.
    pub range: Memo<Option<Interval>>,
    turns: Memo<TurnScale>,
}

impl Zoom {
    pub(super) fn new(view: ViewState, viewport: Viewport) -> Self {
        let chosen_labels = RwSignal::new(None);
        let labels = Memo::new(move |_| {
            let width = viewport.width.get();
            let own = within(width * if width < 620.0 { 0.5 } else { 0.38 }, 136.0, 560.0);
            chosen_labels.get().map_or(own, |chosen| within(chosen, 96.0, width - DURATION_COLUMN - 48.0)).round()
        });
        let in_view = Memo::new(move |_| {
            viewport.window.with(|window| Some(window.anchor.rows.first()?.row..=window.anchor.rows.last()?.row))
        });
        let pinned = Memo::new(move |_| view.with_place(|place| place.zoom));
        let range = Memo::new(move |last: Option<&Option<Interval>>| {
            let last = last.copied().flatten();
            let fitted = || {
                let rows = in_view.get().filter(|_| view.scale.get() == Scale::Clock)?;
                let time = view.with_list(Tab::Waterfall, |list| fit::time_of_rows(list, rows, view.run.now.get()));
                time.map_or(last, |time| view.run.axis.read().view(last, 1.0).following(last, time))
            };
            pinned.get().map_or_else(fitted, |pinned| Some(pinned).filter(|pinned| *pinned != Interval::ALL))
        });
        Self {
            view: StoredValue::new(view),
            labels,
            budget: Memo::new(move |_| (viewport.width.get() - labels.get() - DURATION_COLUMN).max(24.0)),
            chosen_labels,
            viewport,
            range,
            turns: Memo::new(move |_| view.run.with(TurnScale::of)),
        }
    }

    fn view(self) -> ViewState {
        self.view.get_value()
    }

    pub fn with<T>(self, read: impl FnOnce(View) -> T) -> T {
        read(self.view().run.axis.read().view(self.range.get(), self.budget.get()))
    }

    /// What lies beneath a row, or in the whole run, by the pixel.
    pub fn summary(self, run: Run, scope: Option<NodeId>, view: View) -> Layers {
        self.view().run.coverage.read().summary(run, run.outline().range(scope), view)
    }

    pub(super) fn drawings(self, keys: &[Key], language: Language) -> Vec<Option<Drawing>> {
        let state = self.view();
        let now = state.run.now.get();
        let draw_all = |ruling: Ruling| {
            state.run.with(|run| {
                state.with_folds(|folds| {
                    let draw = |key: &Key| {
                        let id = run.outline().find(*key)?;
                        let summary = match ruling {
                            Ruling::Clock(view) if folds.contains(key) => Some(self.summary(run, Some(id), view)),
                            _ => None,
                        };
                        Some(Drawing { summary, ..Drawing::of(run, id, ruling, now, language) })
                    };
                    keys.iter().map(draw).collect()
                })
            })
        };
        if state.scale.get() == Scale::Clock {
            self.with(|view| draw_all(Ruling::Clock(view)))
        } else {
            draw_all(Ruling::Dispatch { turns: self.turns.get(), budget: self.budget.get() })
        }
    }

    /// A zoom by hand pins the clock.
    pub fn change(self, zoom: impl FnOnce(View) -> Option<Interval>) {
        let zoom = self.with(zoom);
        self.view().update_place(|place| place.zoom = Some(zoom.unwrap_or(Interval::ALL)));
    }

    pub fn is_pinned(self) -> bool {
        self.view().with_place(|place| place.zoom.is_some())
    }

    /// Lets the clock follow the rows again or, if it does, pins it as it is.
    pub fn toggle_pin(self) {
        let zoom = (!self.is_pinned()).then(|| self.range.get().unwrap_or(Interval::ALL));
        self.view().note_jump();
        self.view().update_place(|place| place.zoom = zoom);
    }

    /// Scrolls to the rows of the time on show.
    pub fn show_rows(self) {
        let first = self
            .range
            .get()
            .and_then(|time| self.view().with_list(Tab::Waterfall, |list| fit::first_row_in(list, time)));
        if let Some(first) = first {
            self.viewport.scroll_to(Goal::Top(first));
        }
    }

    fn time_of(self, key: Option<Key>) -> Option<Interval> {
        self.view().run.with_node(key, |run, id| View::time_of(run, id, self.view().run.now.get())).flatten()
    }

    /// Zooms about the selected row if that is in view, else about the middle.
    pub fn magnify(self, factor: f64) {
        let selected = self.time_of(self.view().selected.get());
        self.change(|view| {
            let centre =
                selected.and_then(|time| view.fractions(time)).map_or(0.5, |share| share.offset + share.width / 2.0);
            view.zoomed(factor, centre * view.width())
        });
    }

    pub fn fit(self, key: Option<Key>) {
        if let Some(time) = self.time_of(key) {
            self.view().note_jump();
            self.change(|view| view.fitted(time));
        }
    }
}
