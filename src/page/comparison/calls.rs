//! The aligned calls of a comparison. Only those in view exist.

use super::pair::Pair;
use crate::page::virtual_rows::{RowGroup, TABLE_ROW_HEIGHT, VirtualRows};
use leptos::html::Div;
use leptos::prelude::*;
use std::sync::Arc;
use sublane::state::Screen;
use sublane::view::browser::pixels;
use sublane::view::controls::Link;
use sublane_core::names::name_of;
use sublane_core::phrase::{Words, say};
use sublane_core::present::comparison::Comparison;
use sublane_core::present::comparison::sheet::{CHANGE, CallLine, Line, SIDES};
use sublane_core::snapshot::Bound;

/// A jump leaves this many rows above its goal.
const ROWS_ABOVE_JUMP: usize = 3;
const DEEPEST_INDENT: usize = 8;

#[component]
pub(super) fn Calls(pair: Pair, comparison: Arc<Comparison>, scroller: NodeRef<Div>) -> impl IntoView {
    let language = Screen::current().language.get_untracked();
    let count = comparison.alignment.len();
    let scale = comparison.scale();
    let chosen = RwSignal::new(None);
    let rows = VirtualRows::new(scroller, count.into());

    let jump = |place: usize, text: String| {
        let show = move || {
            chosen.set(Some(place));
            rows.scroll_to_row(place.saturating_sub(ROWS_ABOVE_JUMP));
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
        let aligned = comparison.row(place);
        let CallLine { line, depth, sign, marks } = CallLine::of(&comparison, place, language);
        let bar = |side: usize| {
            let time = aligned.calls[side]?.time?;
            let width = format!("{:.2}%", time.value.nanoseconds() as f64 * 100.0 / scale);
            Some(view! { <i data-side=side class:sl-bounded={time.bound != Bound::Exact} style:width=width></i> })
        };
        let figure = |side: usize| {
            let button = aligned.calls[side].map(|call| {
                let key = call.key;
                let figure = line.figures[side].clone();
                let run = SIDES[side].say(language);
                let hint = say!(language, "Show this call in its run ({run})", "在其运行中查看此调用（{run}）");
                view! { <button type="button" class="sl-link" data-failed=call.failed title=hint on:click=move |_| pair.go_to(side == 0, key)>{figure}</button> }
            });
            view! { <div role="cell">{button}</div> }
        };
        let is_marked = !marks.is_empty();
        let bars = [0, 1].map(bar);
        let figures = [0, 1].map(figure);
        let hint = line.detail.clone();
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
        <div class="sl-aligned" role="table" hidden=count == 0 aria-label=calls.say(language) aria-rowcount=count + 1 style=("--_row", pixels(TABLE_ROW_HEIGHT))>
            <div role="row" aria-rowindex="1">{heads}</div>
            <RowGroup rows><For each=move || rows.drawn.get() key=|place| *place children=row /></RowGroup>
        </div>
    }
    .into_any()
}
