//! What the clock scale draws besides the lanes: the overview strip, the ruler, the grid and the folds of idle time.

use crate::state::Screen;
use crate::view::list::{VerticalExtent, summary_paths};
use leptos::prelude::*;
use sublane_core::present::axis::AxisView;
use sublane_core::present::drawing::{RulerLabel, TICK_SPACING, bars_path, ruler_labels};
use sublane_core::present::lane::{Bar, Paint};

const OVERVIEW_HEIGHT: f64 = 26.0;
/// The grid's lines reach past the foot of any screen.
const GRID_HEIGHT: f64 = 20_000.0;
/// The narrowest that the overview's mark of the range on show is drawn, in pixels.
const NARROWEST_RANGE: f64 = 3.0;

#[component]
pub(super) fn Ruler() -> impl IntoView {
    let screen = Screen::current();
    let run = screen.view.run;
    let zoom = screen.zoom;
    let activity = move || {
        let axis = run.axis.read();
        let whole_axis = axis.view(None, zoom.lane_width.get());
        let layers = run.with(|run| zoom.summary(run, None, whole_axis));
        view! {
            <path class="sl-fold" d=folds_outline(whole_axis, OVERVIEW_HEIGHT) />
            {summary_paths(&layers, extent_in_overview)}
        }
    };
    let range_on_show = move || {
        let share = zoom.with(|axis| axis.share());
        let overview_width = zoom.lane_width.get();
        let left = (share.offset * overview_width).min(overview_width - NARROWEST_RANGE);
        let width = (share.width * overview_width).max(NARROWEST_RANGE);
        let bar = Bar { left, width };
        let is_zoomed = zoom.range.get().is_some();
        is_zoomed.then(|| view! { <path class="sl-viewport" d=bars_path(&[bar], 0.5, OVERVIEW_HEIGHT - 1.0) /> })
    };
    let labels = move || {
        let labels = zoom.with(|axis| ruler_labels(axis, screen.language.get()));
        labels.into_iter().map(label_text).collect_view()
    };
    let name = screen.words("Overview of the session. Drag to choose a range.", "会话概览。拖动以选择范围。");
    view! {
        <div class="sl-axis" hidden=move || run.axis.read().is_empty()>
            <svg class="sl-overview" role="img" aria-label=name height=OVERVIEW_HEIGHT>{activity} {range_on_show}</svg>
            <svg class="sl-ruler" aria-hidden="true">{labels}</svg>
        </div>
    }
    .into_any()
}

fn extent_in_overview(layer: Paint) -> VerticalExtent {
    match layer {
        Paint::Failed => VerticalExtent { top: 2.0, height: 22.0 },
        Paint::Tools => VerticalExtent { top: 14.0, height: 7.0 },
        _ => VerticalExtent { top: 4.0, height: 7.0 },
    }
}

fn label_text(label: RulerLabel) -> impl IntoView {
    let class = if label.is_idle { "sl-idle" } else { "sl-tick" };
    view! { <text class=class x=format!("{:.2}", label.left) y="14">{label.text}</text> }
}

/// The ticks and folds again, as lines behind the lanes.
#[component]
pub(super) fn Grid() -> impl IntoView {
    let zoom = Screen::current().zoom;
    view! {
        <div class="sl-grid">
            <svg aria-hidden="true">
                <path class="sl-gridline" d=move || zoom.with(gridlines_outline) />
                <path class="sl-fold" d=move || zoom.with(|axis| folds_outline(axis, GRID_HEIGHT)) />
            </svg>
        </div>
    }
    .into_any()
}

fn gridlines_outline(axis: AxisView) -> String {
    let ticks = axis.ticks(TICK_SPACING);
    let lines: Vec<Bar> = ticks.into_iter().map(|tick| Bar { left: tick.pixel.floor(), width: 1.0 }).collect();
    bars_path(&lines, 0.0, GRID_HEIGHT)
}

fn folds_outline(axis: AxisView, height: f64) -> String {
    let bars: Vec<Bar> = axis.folds().iter().map(|fold| fold.bar).collect();
    bars_path(&bars, 0.0, height)
}
