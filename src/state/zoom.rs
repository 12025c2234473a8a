//! The Waterfall's measures, and the part of the clock that it shows.

use super::view_state::ViewState;
use super::viewport::Viewport;
use crate::derive::{Key, Run};
use crate::phrase::Language;
use crate::present::axis::View;
use crate::present::drawing::{Drawing, Layers, Ruling};
use crate::present::lane::{TurnScale, within};
use crate::present::place::Scale;
use crate::snapshot::{Interval, NodeId};
use leptos::prelude::*;

/// The room to the right of the lanes, for durations.
const DURATION_COLUMN: f64 = 72.0;

#[derive(Clone, Copy)]
pub(crate) struct Zoom {
    view: ViewState,
    /// The widths of the labels and of the lanes, in pixels.
    pub labels: Memo<f64>,
    pub budget: Memo<f64>,
    /// `None` shows the whole run.
    pub range: Memo<Option<Interval>>,
    turns: Memo<TurnScale>,
}

impl Zoom {
    pub(super) fn new(view: ViewState, viewport: Viewport) -> Self {
        let labels = Memo::new(move |_| within(viewport.width.get() * 0.36, 136.0, 460.0).round());
        Self {
            view,
            labels,
            budget: Memo::new(move |_| (viewport.width.get() - labels.get() - DURATION_COLUMN).max(24.0)),
            range: Memo::new(move |_| view.with_place(|place| place.zoom)),
            turns: Memo::new(move |_| view.run.with(TurnScale::of)),
        }
    }

    pub fn with<T>(self, read: impl FnOnce(View) -> T) -> T {
        read(self.view.run.axis.read().view(self.range.get(), self.budget.get()))
    }

    /// What lies beneath a row, or in the whole run, by the pixel.
    pub fn summary(self, run: Run, scope: Option<NodeId>, view: View) -> Layers {
        self.view.run.coverage.read().summary(run, run.outline().range(scope), view)
    }

    pub fn drawing(self, key: Key, language: Language) -> Option<Drawing> {
        let now = self.view.run.now.get();
        self.view.run.with_node(Some(key), |run, id| match self.view.scale.get() {
            Scale::Dispatch => Drawing::of(
                run,
                id,
                Ruling::Dispatch { turns: self.turns.get(), budget: self.budget.get() },
                now,
                language,
            ),
            Scale::Clock => self.with(|view| Drawing {
                summary: self.view.is_folded(key).then(|| self.summary(run, Some(id), view)),
                ..Drawing::of(run, id, Ruling::Clock(view), now, language)
            }),
        })
    }

    pub fn change(self, zoom: impl FnOnce(View) -> Option<Interval>) {
        let zoom = self.with(zoom);
        self.view.update_place(|place| place.zoom = zoom);
    }

    fn time_of(self, key: Option<Key>) -> Option<Interval> {
        self.view.run.with_node(key, |run, id| View::time_of(run, id, self.view.run.now.get())).flatten()
    }

    /// Zooms about the selected row if that is in view, else about the middle.
    pub fn magnify(self, factor: f64) {
        let selected = self.time_of(self.view.selected.get());
        self.change(|view| {
            let centre =
                selected.and_then(|time| view.fractions(time)).map_or(0.5, |share| share.offset + share.width / 2.0);
            view.zoomed(factor, centre * view.width())
        });
    }

    pub fn fit(self, key: Option<Key>) {
        if let Some(time) = self.time_of(key) {
            self.change(|view| view.fitted(time));
        }
    }
}
