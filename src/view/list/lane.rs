//! One row's drawing in the Waterfall.

use crate::state::ScreenId;
use leptos::prelude::*;
use leptos::svg;
use sublane_core::names::name_of;
use sublane_core::present::commands::MoveDirection;
use sublane_core::present::coverage::LAYERS;
use sublane_core::present::drawing::{Drawing, Layers, bars_path};
use sublane_core::present::lane::{Bar, Paint};
use sublane_core::present::scroll::ROW_HEIGHT;
use sublane_core::snapshot::{Bound, Timing};

const BAR_HEIGHT: f64 = 12.0;
/// For a turn, and for a folded row, whose summary is drawn over its bar.
const THIN_BAR_HEIGHT: f64 = BAR_HEIGHT / 2.0;
/// A failure stands out above and below the rest of a summary.
const FAILURE_HEIGHT: f64 = BAR_HEIGHT + 6.0;
const ARROW_LENGTH: f64 = 5.0;

/// Where a shape lies from top to bottom, in pixels.
#[derive(Clone, Copy)]
pub(crate) struct VerticalExtent {
    pub top: f64,
    pub height: f64,
}

impl VerticalExtent {
    fn centred_in_row(height: f64) -> Self {
        Self { top: (ROW_HEIGHT - height) / 2.0, height }
    }

    /// The path round a bar, drawn `inset` pixels inside the top and the bottom.
    fn inset_outline(self, bar: Bar, inset: f64) -> String {
        bars_path(&[bar], self.top + inset, self.height - 2.0 * inset)
    }
}

pub(super) fn lane(screen_id: ScreenId, drawing: &Drawing) -> impl IntoView + use<> {
    let is_thin = drawing.is_turn || drawing.summary.is_some();
    let extent = VerticalExtent::centred_in_row(if is_thin { THIN_BAR_HEIGHT } else { BAR_HEIGHT });
    view! {
        <svg class="sl-lane">
            {bar_rectangle(screen_id, drawing, extent)}
            {running_edge(drawing, extent)}
            {lower_bound_arrow(drawing, extent)}
            {out_of_view_arrow(drawing)}
            {drawing.waiting.map(|bar| view! { <path class="sl-waiting" d=extent.inset_outline(bar, 1.0) /> })}
            {drawing.summary.as_ref().map(|layers| summary_paths(layers, extent_in_lane))}
            {caption_with_bracket(drawing)}
        </svg>
    }
}

fn bar_rectangle(screen_id: ScreenId, drawing: &Drawing, extent: VerticalExtent) -> Option<impl IntoView + use<>> {
    let bar = drawing.bar?;
    let paint = name_of(drawing.paint);
    let timing = name_of(drawing.timing);
    let is_at_most = drawing.bound == Bound::AtMost;
    Some(view! {
        <rect
            class=format!("sl-bar sl-paint-{paint}")
            part=format!("bar {timing}")
            data-timing=(!drawing.is_turn).then_some(timing)
            data-turn-timing=drawing.is_turn.then_some(timing)
            data-at-most=is_at_most
            data-at-least=drawing.bound == Bound::AtLeast
            style:fill=is_at_most.then(|| format!("url(#{screen_id}-{paint})"))
            x=format!("{:.2}", bar.left)
            y=extent.top
            width=format!("{:.2}", bar.width)
            height=extent.height
            rx="2"
        >
            // Written in `view!`, this would be HTML's title, which shows no tooltip.
            {svg::title().child(drawing.title.clone())}
        </rect>
    })
}

/// A running bar is faint, and without an edge would fall short of the contrast that a mark needs.
fn running_edge(drawing: &Drawing, extent: VerticalExtent) -> Option<impl IntoView + use<>> {
    let bar = drawing.bar?;
    if drawing.timing != Timing::Running || drawing.is_turn {
        return None;
    }
    let paint = name_of(drawing.paint);
    Some(view! { <path class=format!("sl-edge sl-paint-{paint}") d=extent.inset_outline(bar, 0.5) /> })
}

/// Shows that a bar which is only a lower bound goes on, for a time that is not known.
fn lower_bound_arrow(drawing: &Drawing, extent: VerticalExtent) -> Option<impl IntoView + use<>> {
    let bar = drawing.bar?;
    if drawing.bound != Bound::AtLeast {
        return None;
    }
    let paint = name_of(drawing.paint);
    let left = bar.left + bar.width + 1.0;
    let top = extent.top;
    let half_height = extent.height / 2.0;
    let path = format!("M{left:.2} {top}l{ARROW_LENGTH} {half_height}l-{ARROW_LENGTH} {half_height}z");
    Some(view! { <path class=format!("sl-summary sl-paint-{paint}") d=path /> })
}

/// Points towards a bar that lies outside the time on show.
fn out_of_view_arrow(drawing: &Drawing) -> Option<impl IntoView + use<>> {
    let way = drawing.out_of_view?;
    let paint = name_of(drawing.paint);
    let tip = if way == MoveDirection::Back { 0.0 } else { drawing.width };
    let tip_to_base = if way == MoveDirection::Back { ARROW_LENGTH } else { -ARROW_LENGTH };
    let middle = ROW_HEIGHT / 2.0;
    let path = format!("M{tip} {middle}l{tip_to_base} -4v8z");
    Some(view! { <path class=format!("sl-beyond sl-paint-{paint}") data-way=way.sign() d=path /> })
}

fn caption_with_bracket(drawing: &Drawing) -> Option<impl IntoView + use<>> {
    let caption = drawing.caption.clone()?;
    let bottom = ROW_HEIGHT - 1.0;
    let right = drawing.width - 0.5;
    Some(view! {
        <path class="sl-bracket" d=format!("M0.5 {bottom}v-4H{right}v4") />
        <text x=drawing.width / 2.0 y=ROW_HEIGHT / 2.0 + 2.0>{caption}</text>
    })
}

fn extent_in_lane(layer: Paint) -> VerticalExtent {
    VerticalExtent::centred_in_row(if layer == Paint::Failed { FAILURE_HEIGHT } else { BAR_HEIGHT })
}

/// One path for each layer that has bars.
pub(crate) fn summary_paths(layers: &Layers, extent_of: fn(Paint) -> VerticalExtent) -> impl IntoView + use<> {
    let mut paths = Vec::new();
    for (bars, paint) in layers.iter().zip(LAYERS) {
        if bars.is_empty() {
            continue;
        }
        let class = format!("sl-summary sl-paint-{}", name_of(paint));
        let extent = extent_of(paint);
        paths.push(view! { <path class=class d=bars_path(bars, extent.top, extent.height) /> });
    }
    paths
}
