//! The clock scale's furniture: the overview strip, the ruler and the folds of idle time.

use super::lane::{outline, path, summary};
use crate::derive::axis::{Axis, View};
use crate::derive::coverage::LAYERS;
use crate::derive::lane::Bar;
use crate::derive::{Run, duration};
use crate::json::hundredths;
use crate::phrase::say;
use crate::snapshot::{Interval, NodeId};
use crate::view::Session;
use crate::view::controls::{all, dynamic, group};
use crate::view::dom::element;
use crate::view::reactive::Derived;
use leptos::prelude::*;

const TICK_SPACING: f64 = 96.0;
/// About how wide a character of a label is.
const CHARACTER: f64 = 6.5;

#[derive(Clone, Copy)]
pub(in crate::view) struct Clock {
    pub session: Session,
    /// The lanes' width in pixels.
    pub budget: Derived<f64>,
    axis: Derived<Axis>,
    zoom: Derived<Option<Interval>>,
}

impl Clock {
    pub fn new(session: Session, budget: Derived<f64>) -> Self {
        Self {
            session,
            budget,
            axis: Derived::new(move |_| session.with_run(|run| Axis::of(run, session.now()))),
            zoom: Derived::new(move |_| session.place.read().zoom),
        }
    }

    pub fn with_view<T>(self, read: impl FnOnce(View) -> T) -> T {
        read(self.axis.read().view(self.zoom.get(), self.budget.get()))
    }

    pub fn summary(self, run: Run, scope: Option<NodeId>, view: View) -> [Vec<Bar>; LAYERS.len()] {
        self.session.coverage.read().summary(run, run.outline().range(scope), view)
    }

    pub fn change(self, zoom: impl FnOnce(View) -> Option<Interval>) {
        let zoom = untrack(|| self.with_view(zoom));
        self.session.place.write().zoom = zoom;
    }

    fn selected_time(self) -> Option<Interval> {
        let session = self.session;
        untrack(|| session.with_node(session.selected.get(), |run, id| View::time_of(run, id, session.now()))).flatten()
    }

    /// Zooms about the selected row if that is in view, else about the middle.
    pub fn zoom(self, factor: f64) {
        let selected = self.selected_time();
        self.change(|view| {
            let centre =
                selected.and_then(|time| view.fractions(time)).map_or(0.5, |share| share.offset + share.width / 2.0);
            view.zoomed(factor, centre * view.width())
        });
    }

    pub fn zoom_to_selection(self) {
        if let Some(time) = self.selected_time() {
            self.change(|view| view.fitted(time));
        }
    }

    pub fn ruler(self) -> AnyView {
        let Self { session, budget, .. } = self;
        let activity = move || {
            let (axis, width) = (self.axis.read(), budget.get());
            let (whole, folds) = (axis.view(None, width), axis.view(None, width).folds());
            let layers = session.with_run(|run| self.summary(run, None, whole));
            let folds: Vec<Bar> = folds.iter().map(|fold| fold.bar).collect();
            Some(all![
                path("sl-fold", outline(&folds, 0.0, 26.0)),
                summary(&layers, [(4.0, 7.0), (14.0, 7.0), (4.0, 7.0), (2.0, 22.0)]),
            ])
        };
        let viewport = move || {
            let (share, width) = (self.with_view(|view| view.share()), budget.get());
            let bar = Bar { left: (share.offset * width).min(width - 3.0), width: (share.width * width).max(3.0) };
            self.zoom.get().map(|_| path("sl-viewport", outline(&[bar], 0.5, 25.0)))
        };
        let label =
            move || session.pick("Overview of the session. Drag to choose a range.", "会话概览。拖动以选择范围。");
        let width = move || hundredths(budget.get());
        let strips = all![
            element("svg", "sl-overview")
                .set("role", "img")
                .bind("aria-label", label)
                .bind("width", width)
                .set("height", "26")
                .child(dynamic(activity))
                .child(dynamic(viewport)),
            element("svg", "sl-ruler")
                .set("aria-hidden", "true")
                .bind("width", width)
                .set("height", "20")
                .child(dynamic(move || Some(self.with_view(|view| self.labels(view)))))
        ];
        let has_times = Derived::new(move |_| !self.axis.read().is_empty());
        element("div", "sl-axis").bind("hidden", move || !has_times.get()).child(strips).into_any()
    }

    fn labels(self, view: View) -> AnyView {
        let language = self.session.language();
        let text = |class: &'static str, x: f64, label: String| {
            element("text", class).set("x", hundredths(x)).set("y", "14").child(label).into_any()
        };
        let (mut labels, mut taken) = (Vec::new(), Vec::<Bar>::new());
        let mut claim = |left: f64, label: &str| {
            let width = label.chars().count() as f64 * CHARACTER + 4.0;
            let is_free = left + width <= view.width() + 8.0
                && taken.iter().all(|bar| left + width <= bar.left || bar.left + bar.width <= left);
            taken.extend(is_free.then_some(Bar { left, width }));
            is_free
        };
        for fold in view.folds().into_iter().filter(|fold| fold.bar.width >= 6.0) {
            let idle = duration::brief(fold.idle);
            let label = say!(language, "{idle} idle", "空闲 {idle}");
            let left = (fold.bar.left + (fold.bar.width - label.chars().count() as f64 * CHARACTER) / 2.0).max(0.0);
            if claim(left, &label) {
                labels.push(text("sl-idle", left, label));
            }
        }
        for (pixel, label) in view.ticks(TICK_SPACING) {
            if claim(pixel + 3.0, &label) {
                labels.push(text("sl-tick", pixel + 3.0, label));
            }
        }
        labels.into_any()
    }

    /// The ticks and folds again, as lines behind the lanes.
    pub fn grid(self) -> AnyView {
        let paths = self.with_view(|view| {
            let lines = view.ticks(TICK_SPACING).into_iter().map(|(pixel, _)| Bar { left: pixel.floor(), width: 1.0 });
            let folds = view.folds().into_iter().map(|fold| fold.bar);
            [("sl-gridline", lines.collect::<Vec<_>>()), ("sl-fold", folds.collect())]
                .map(|(class, bars)| path(class, outline(&bars, 0.0, 20_000.0)))
        });
        group(
            "sl-grid",
            vec![
                element("svg", "")
                    .set("aria-hidden", "true")
                    .set("width", hundredths(self.budget.get()))
                    .child(paths)
                    .into_any(),
            ],
        )
    }
}
