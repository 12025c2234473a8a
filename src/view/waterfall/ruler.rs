//! The clock scale's furniture: the overview strip, the ruler and the folds of idle time.

use crate::state::Screen;
use crate::view::list::summary;
use leptos::prelude::*;
use sublane_core::present::axis::View;
use sublane_core::present::coverage::LAYERS;
use sublane_core::present::drawing::{RulerLabel, TICK_SPACING, outline, ruler_labels};
use sublane_core::present::lane::{Bar, Paint};

const OVERVIEW_HEIGHT: f64 = 26.0;
/// The grid's lines reach past the foot of any screen.
const GRID_HEIGHT: f64 = 20_000.0;

/// A layer's top and height in the overview.
fn band(layer: Paint) -> (f64, f64) {
    match layer {
        Paint::Failed => (2.0, 22.0),
        Paint::Tools => (14.0, 7.0),
        _ => (4.0, 7.0),
    }
}

fn folds(view: View, height: f64) -> String {
    outline(&view.folds().iter().map(|fold| fold.bar).collect::<Vec<_>>(), 0.0, height)
}

#[component]
pub(super) fn Ruler() -> impl IntoView {
    let screen = Screen::current();
    let run = screen.view.run;
    let zoom = screen.zoom;
    let activity = move || {
        let axis = run.axis.read();
        let whole = axis.view(None, zoom.budget.get());
        let layers = run.with(|run| zoom.summary(run, None, whole));
        view! {
            <path class="sl-fold" d=folds(whole, OVERVIEW_HEIGHT) />
            {summary(&layers, LAYERS.map(band))}
        }
    };
    let viewport = move || {
        let share = zoom.with(|view| view.share());
        let width = zoom.budget.get();
        let bar = Bar { left: (share.offset * width).min(width - 3.0), width: (share.width * width).max(3.0) };
        zoom.range.get().map(|_| view! { <path class="sl-viewport" d=outline(&[bar], 0.5, OVERVIEW_HEIGHT - 1.0) /> })
    };
    let label = |RulerLabel { left, text, is_idle }| {
        view! { <text class=if is_idle { "sl-idle" } else { "sl-tick" } x=format!("{left:.2}") y="14">{text}</text> }
    };
    let labels =
        move || zoom.with(|view| ruler_labels(view, screen.language.get())).into_iter().map(label).collect_view();
    let name = screen.words("Overview of the session. Drag to choose a range.", "会话概览。拖动以选择范围。");
    view! {
        <div class="sl-axis" hidden=move || run.axis.read().is_empty()>
            <svg class="sl-overview" role="img" aria-label=name height=OVERVIEW_HEIGHT>{activity} {viewport}</svg>
            <svg class="sl-ruler" aria-hidden="true">{labels}</svg>
        </div>
    }
    .into_any()
}

/// The ticks and folds again, as lines behind the lanes.
#[component]
pub(super) fn Grid() -> impl IntoView {
    let zoom = Screen::current().zoom;
    let lines = |view: View| {
        let ticks = view.ticks(TICK_SPACING).into_iter().map(|(pixel, _)| Bar { left: pixel.floor(), width: 1.0 });
        outline(&ticks.collect::<Vec<_>>(), 0.0, GRID_HEIGHT)
    };
    view! {
        <div class="sl-grid">
            <svg aria-hidden="true">
                <path class="sl-gridline" d=move || zoom.with(lines) />
                <path class="sl-fold" d=move || zoom.with(|view| folds(view, GRID_HEIGHT)) />
            </svg>
        </div>
    }
    .into_any()
}
