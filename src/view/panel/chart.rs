//! One stacked bar for each request, and the same figures as a table.

use super::parts::ShowMore;
use crate::state::Screen;
use crate::view::controls::Button;
use leptos::ev::{KeyboardEvent, MouseEvent};
use leptos::prelude::*;
use sublane_core::phrase::{Words, grouped, say};
use sublane_core::present::commands::Way;
use sublane_core::present::context::{BANDS, CHART_HEIGHT, Chart, Column, request_at};
use sublane_core::present::{duration, money};
use wasm_bindgen::JsCast;

const FIRST_TABLE_ROWS: usize = 100;

#[component]
pub(super) fn Bars(chart: Memo<Chart>) -> impl IntoView {
    let screen = Screen::current();
    let hovered = RwSignal::new(None);
    let view = screen.view;
    let chosen = Memo::new(move |_| {
        let request =
            view.run.with_node(view.selected.get(), |run, id| Some(run.outline()[request_at(run, id)?].key))??;
        chart.read().columns.iter().position(|column| column.requests.contains(&request))
    });
    let choose = move |place: Option<usize>| {
        if let Some(key) = place.and_then(|place| Some(chart.read().columns.get(place)?.key)) {
            view.go_to(key);
        }
    };
    let under = move |event: &MouseEvent| {
        let bounds = event.current_target()?.unchecked_into::<web_sys::Element>().get_bounding_client_rect();
        Some(((f64::from(event.client_x()) - bounds.left()) / bounds.width() * chart.read().width()) as usize)
    };
    let on_key = move |event: KeyboardEvent| {
        let way = match event.key().as_str() {
            "ArrowLeft" => Way::Back,
            "ArrowRight" => Way::On,
            _ => return,
        };
        event.prevent_default();
        hovered.set(None);
        choose(chosen.get().map_or(Some(0), |place| place.checked_add_signed(way.sign())));
    };
    let drawing = move || {
        let chart = chart.read();
        let bands =
            BANDS.iter().zip(chart.bands()).map(|(band, outline)| view! { <path data-band=band.name d=outline /> });
        view! {
            {bands.collect_view()}
            <path class="sl-compacted" d=chart.compactions() />
            {chart.window_level().map(|level| view! { <path class="sl-window" d=format!("M0 {level}H{}", chart.width()) /> })}
        }
    };
    let misses = move || {
        let chart = chart.read();
        let language = screen.language.get();
        let mark = |(place, column): (usize, &Column)| {
            let tokens = grouped(column.missed);
            let request = &column.place;
            let name =
                say!(language, "Cache miss of {tokens} tokens: {request}", "缓存未命中 {tokens} 个 token：{request}");
            let left = format!("{:.2}%", (place as f64 + 0.5) / chart.width() * 100.0);
            // The list beneath has the same links, with room for a finger and a place in the tab order.
            view! { <span class="sl-miss" title=name style:left=left on:click=move |_| choose(Some(place)) /> }
        };
        chart.columns.iter().enumerate().filter(|(_, column)| column.missed > 0).map(mark).collect_view()
    };
    let readout = move || {
        let chart = chart.read();
        let column = hovered.get().or(chosen.get()).and_then(|place| chart.columns.get(place));
        column.map_or_else(|| chart.caption(screen.language.get()), |column| column.caption(screen.language.get()))
    };
    view! {
        <div class="sl-chart">
            <span class="sl-doubt">{move || chart.read().top_label(screen.language.get())}</span>
            <div class="sl-misses">{misses}</div>
            <svg
                role="img"
                tabindex="0"
                aria-label=screen.words("Tokens of each request. The arrow keys choose one.", "每次请求的 token 用量。可用方向键选择。")
                viewBox=move || format!("0 0 {} {CHART_HEIGHT}", chart.read().width())
                preserveAspectRatio="none"
                on:mousemove=move |event| hovered.set(under(&event))
                on:mouseleave=move |_| hovered.set(None)
                on:click=move |event| choose(under(&event))
                on:keydown=on_key
            >
                {move || chosen.get().map(|place| view! { <rect class="sl-chosen" x=place width="1" height=CHART_HEIGHT /> })}
                {drawing}
            </svg>
        </div>
        <div class="sl-bands" aria-hidden="true">
            {BANDS.map(|band| view! { <span data-band=band.name>{screen.label(band.words)}</span> })}
            <Show when=move || chart.read().columns.iter().any(|column| column.follows_compaction)>
                <span data-band="compaction">{screen.words("Compaction", "上下文压缩")}</span>
            </Show>
        </div>
        <p class="sl-remark sl-readout" aria-live="polite">{readout}</p>
        <Table chart />
    }
    .into_any()
}

/// A screen reader always has it, and anyone can show it.
#[component]
fn Table(chart: Memo<Chart>) -> impl IntoView {
    let screen = Screen::current();
    let is_shown = RwSignal::new(false);
    let limit = RwSignal::new(FIRST_TABLE_ROWS);
    let row = move |column: &Column| {
        let counts = BANDS.map(|band| column.usage.map_or(duration::DASH.into(), |usage| grouped((band.count)(usage))));
        view! {
            <tr>
                <th scope="row">{column.marked_place(screen.language.get())}</th>
                {counts.map(|count| view! { <td>{count}</td> })}
                <td>{money::estimate(column.cost)}</td>
            </tr>
        }
    };
    view! {
        <Button words=Words("Show as a table", "以表格显示") look="sl-link sl-small" pressed=is_shown on_press=move || is_shown.update(|shown| *shown = !*shown) />
        <div class:sl-unseen=move || !is_shown.get()>
            <table class="sl-figures" aria-label=screen.words("Tokens of each request", "每次请求的 token 用量")>
                <thead>
                    <tr>
                        <th scope="col">{screen.words("Request", "请求")}</th>
                        {BANDS.map(|band| view! { <th scope="col">{screen.label(band.words)}</th> })}
                        <th scope="col">{screen.words("Cost", "费用")}</th>
                    </tr>
                </thead>
                <tbody>{move || chart.read().columns.iter().take(limit.get()).map(row).collect_view()}</tbody>
            </table>
        </div>
        <Show when=move || { is_shown.get() && chart.read().columns.len() > limit.get() }><ShowMore limit factor=4 /></Show>
    }
    .into_any()
}
