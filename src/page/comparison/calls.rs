//! The aligned calls of a comparison. Only those in view exist.

use super::pair::Pair;
use leptos::ev;
use leptos::html::Div;
use leptos::prelude::*;
use leptos_use_event_listener::use_event_listener;
use leptos_use_resize_observer::use_resize_observer;
use std::sync::Arc;
use sublane::state::Screen;
use sublane::view::browser::pixels;
use sublane::view::controls::Link;
use sublane_core::names::name_of;
use sublane_core::phrase::{Words, say};
use sublane_core::present::comparison::Comparison;
use sublane_core::present::comparison::sheet::{CHANGE, CallLine, Line, SIDES};
use sublane_core::snapshot::Bound;

/// In pixels. The styles are given it as `--_row`.
const LINE_HEIGHT: f64 = 32.0;
const LINES_BEYOND_VIEW: usize = 4;
/// Browsers cap an element's height, so a list that is taller than this is geared.
const TALLEST: f64 = 8e6;
const DEEPEST_INDENT: usize = 8;

#[component]
pub(super) fn Calls(pair: Pair, comparison: Arc<Comparison>, scroller: NodeRef<Div>) -> impl IntoView {
    let (language, list) = (Screen::current().language.get_untracked(), NodeRef::<Div>::new());
    let (count, scale) = (comparison.alignment.len(), comparison.scale());
    let (whole, extent) = (count as f64 * LINE_HEIGHT, TALLEST.min(count as f64 * LINE_HEIGHT));
    let (offset, height, chosen) = (RwSignal::new(0.0), RwSignal::new(0.0), RwSignal::new(None));
    let measure = move || {
        if let Some((scroller, list)) = scroller.get_untracked().zip(list.try_get_untracked().flatten()) {
            offset.set(f64::from(scroller.scroll_top() - list.offset_top()).max(0.0));
            height.set(f64::from(scroller.client_height()));
        }
    };
    use_resize_observer(scroller, move |_, _| measure());
    let _ = use_event_listener(scroller, ev::scroll, move |_| measure());
    let gearing = move || if whole > extent { (whole - height.get()) / (extent - height.get()) } else { 1.0 };
    let first = move || ((offset.get() * gearing() / LINE_HEIGHT) as usize).saturating_sub(LINES_BEYOND_VIEW);
    let in_view = move || first()..count.min(first() + (height.get() / LINE_HEIGHT) as usize + 2 * LINES_BEYOND_VIEW);
    let shift = move || format!("translateY({}px)", first() as f64 * LINE_HEIGHT - offset.get() * (gearing() - 1.0));

    let jump = |place: usize, text: String| {
        let show = move || {
            chosen.set(Some(place));
            if let Some((scroller, list)) = scroller.get().zip(list.get()) {
                scroller.set_scroll_top(list.offset_top() + ((place as f64 - 3.0) * LINE_HEIGHT / gearing()) as i32);
            }
        };
        view! { <Link text on_press=show /> }
    };
    let largest = comparison.alignment.largest.iter().map(|place| {
        let Line { name, change, .. } = CallLine::of(&comparison, *place, language).line;
        jump(*place, say!(language, "{name}: {change}", "{name}：{change}"))
    });
    let divergence = comparison.alignment.first_divergence;
    let divergence = divergence.map(|place| jump(place, language.pick("First divergence", "首个分歧").into()));
    let jumps: Vec<_> = divergence.into_iter().chain(largest).collect();

    let row = move |place: usize| {
        let (aligned, CallLine { line, depth, sign, marks }) =
            (comparison.row(place), CallLine::of(&comparison, place, language));
        let bar = |side: usize| {
            let time = aligned.calls[side]?.time?;
            let width = format!("{:.2}%", time.value.nanoseconds() as f64 * 100.0 / scale);
            Some(view! { <i data-side=side class:sl-bounded={time.bound != Bound::Exact} style:width=width></i> })
        };
        let figure = |side: usize| {
            let button = aligned.calls[side].map(|call| {
                let (key, figure, run) = (call.key, line.figures[side].clone(), SIDES[side].say(language));
                let hint = say!(language, "Show this call in its run ({run})", "在其运行中查看此调用（{run}）");
                view! { <button type="button" class="sl-link" data-failed=call.failed title=hint on:click=move |_| pair.go_to(side == 0, key)>{figure}</button> }
            });
            view! { <div role="cell">{button}</div> }
        };
        let is_marked = !marks.is_empty();
        let (bars, figures, hint) = ([0, 1].map(bar), [0, 1].map(figure), line.detail.clone());
        view! {
            <div role="row" aria-rowindex=place + 2 data-match=name_of(aligned.kind()) class:sl-marked=is_marked class:sl-chosen=move || chosen.get() == Some(place)>
                <div role="cell" class="sl-aligned-call" title=hint style=("--_depth", depth.min(DEEPEST_INDENT).to_string())>
                    <span class="sl-sign">{sign}</span>
                    <span class="sl-name">{line.name}</span>
                    <bdi>{line.detail}</bdi>
                    {marks.into_iter().map(|mark| view! { <mark>{mark}</mark> }).collect::<Vec<_>>()}
                </div>
                <div class="sl-aligned-bars" aria-hidden="true">{bars}</div>
                {figures}
                <div role="cell" data-direction=name_of(line.direction)>{line.change}</div>
            </div>
        }
    };
    let calls = Words("Calls", "调用");
    let heads =
        [calls, SIDES[0], SIDES[1], CHANGE].map(|head| view! { <div role="columnheader">{head.say(language)}</div> });
    view! {
        <div class="sl-jumps">{jumps}</div>
        <div class="sl-aligned" role="table" hidden=count == 0 aria-label=calls.say(language) aria-rowcount=count + 1 style=("--_row", pixels(LINE_HEIGHT))>
            <div role="row" aria-rowindex="1">{heads}</div>
            <div role="rowgroup" node_ref=list style:height=pixels(extent)>
                <div role="none" style:transform=shift><For each=in_view key=|place| *place children=row /></div>
            </div>
        </div>
    }
    .into_any()
}
