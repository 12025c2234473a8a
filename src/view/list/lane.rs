//! One row's drawing in the Waterfall.

use crate::state::ScreenId;
use leptos::prelude::*;
use leptos::svg;
use sublane_core::names::name_of;
use sublane_core::present::commands::Way;
use sublane_core::present::coverage::LAYERS;
use sublane_core::present::drawing::{Drawing, Layers, outline};
use sublane_core::present::lane::Paint;
use sublane_core::present::scroll::ROW_HEIGHT;
use sublane_core::snapshot::{Bound, Timing};

const BAR_HEIGHT: f64 = 12.0;

/// The top and the height of something that is centred in its row.
const fn centred(height: f64) -> (f64, f64) {
    ((ROW_HEIGHT - height) / 2.0, height)
}

pub(super) fn lane(screen: ScreenId, drawing: Drawing) -> impl IntoView {
    let Drawing { width, bar, timing, is_turn, paint, bound, title, waiting, caption, beyond, summary: layers } =
        drawing;
    let at_most = bound == Bound::AtMost;
    let paint = name_of(paint);
    let (top, height) = centred(if is_turn || layers.is_some() { BAR_HEIGHT / 2.0 } else { BAR_HEIGHT });
    let shape = bar.map(|bar| {
        view! {
            <rect
                class=format!("sl-bar sl-paint-{paint}")
                data-timing=(!is_turn).then_some(name_of(timing))
                data-turn-timing=is_turn.then_some(name_of(timing))
                data-at-most=at_most
                data-at-least=bound == Bound::AtLeast
                style:fill=at_most.then(|| format!("url(#{screen}-{paint})"))
                x=format!("{:.2}", bar.left)
                y=top
                width=format!("{:.2}", bar.width)
                height=height
                rx="2"
            >
                // Written in `view!`, this would be HTML's title, which shows no tooltip.
                {svg::title().child(title)}
            </rect>
        }
    });
    // A faint bar alone would fall short of the contrast that a mark needs.
    let edge = bar.filter(|_| timing == Timing::Running && !is_turn).map(|bar| {
        view! { <path class=format!("sl-edge sl-paint-{paint}") d=outline(&[bar], top + 0.5, height - 1.0) /> }
    });
    // A lower bound goes on, for a time that is not known.
    let onward = bar.filter(|_| bound == Bound::AtLeast).map(|bar| {
        view! { <path class=format!("sl-summary sl-paint-{paint}") d=format!("M{:.2} {top}l5 {1}l-5 {1}z", bar.left + bar.width + 1.0, height / 2.0) /> }
    });
    let caption = caption.map(|caption| {
        view! {
            <path class="sl-bracket" d=format!("M0.5 {}v-4H{}v4", ROW_HEIGHT - 1.0, width - 0.5) />
            <text x=width / 2.0 y=ROW_HEIGHT / 2.0 + 2.0>{caption}</text>
        }
    });
    let pointer = beyond.map(|way| {
        let (tip, back) = if way == Way::Back { (0.0, 5.0) } else { (width, -5.0) };
        view! { <path class=format!("sl-beyond sl-paint-{paint}") data-way=way.sign() d=format!("M{tip} {}l{back} -4v8z", ROW_HEIGHT / 2.0) /> }
    });
    let bands = LAYERS.map(|layer| centred(if layer == Paint::Failed { BAR_HEIGHT + 6.0 } else { BAR_HEIGHT }));
    view! {
        <svg class="sl-lane">
            {shape}
            {edge}
            {onward}
            {pointer}
            {waiting.map(|bar| view! { <path class="sl-waiting" d=outline(&[bar], top + 1.0, height - 2.0) /> })}
            {layers.map(|layers| summary(&layers, bands))}
            {caption}
        </svg>
    }
}

/// `bands` gives each layer's top and height.
pub(crate) fn summary(layers: &Layers, bands: [(f64, f64); LAYERS.len()]) -> impl IntoView + use<> {
    let drawn = layers.iter().zip(LAYERS).zip(bands).filter(|((bars, _), _)| !bars.is_empty());
    let path = |((bars, paint), (top, height)): ((&Vec<_>, _), _)| {
        view! { <path class=format!("sl-summary sl-paint-{}", name_of(paint)) d=outline(bars, top, height) /> }
    };
    drawn.map(path).collect::<Vec<_>>()
}
