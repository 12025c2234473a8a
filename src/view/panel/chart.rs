//! One stacked bar for each request, and the same figures as a table.

use super::parts::{ShowMore, toggle};
use crate::state::{Screen, ViewState};
use crate::view::browser::percent;
use crate::view::controls::Button;
use leptos::ev::{KeyboardEvent, MouseEvent};
use leptos::prelude::*;
use sublane_core::derive::{Key, Run};
use sublane_core::phrase::{Language, Words, group_digits, say};
use sublane_core::present::commands::MoveDirection;
use sublane_core::present::context::{BANDS, CHART_HEIGHT, Chart, ChartColumn, request_at};
use sublane_core::present::{duration, money};
use sublane_core::snapshot::NodeId;
use wasm_bindgen::JsCast;
use web_sys::Element;

const FIRST_TABLE_ROWS: usize = 100;
const CHART_NAME: Words =
    Words("Tokens of each request. The arrow keys choose one.", "每次请求的 token 用量。可用方向键选择。");

#[component]
pub(super) fn RequestBars(chart: Memo<Chart>) -> impl IntoView {
    let screen = Screen::current();
    let view = screen.view;
    let hovered = RwSignal::new(None);
    let selected = Memo::new(move |_| selected_column(view, chart));
    let on_click = move |event: MouseEvent| {
        if let Some(index) = column_under_pointer(&event, chart) {
            go_to_column(view, chart, index);
        }
    };
    let on_key = move |event: KeyboardEvent| {
        let Some(way) = way_of_arrow(&event) else { return };
        event.prevent_default();
        hovered.set(None);
        if let Some(index) = next_column(selected.get(), way) {
            go_to_column(view, chart, index);
        }
    };
    let selection_mark = move || {
        let index = selected.get()?;
        Some(view! { <rect class="sl-chosen" x=index width="1" height=CHART_HEIGHT /> })
    };
    let readout = move || caption(&chart.read(), hovered.get().or(selected.get()), screen.language.get());
    view! {
        <div class="sl-chart">
            <div class="sl-chart-tops">
                <span class="sl-doubt">{move || chart.read().top_label(screen.language.get())}</span>
                <span>{move || chart.read().dearest().map(|cost| money::estimate(Some(cost)))}</span>
            </div>
            <div class="sl-misses">{move || cache_miss_marks(screen, chart)}</div>
            <svg
                role="img"
                tabindex="0"
                aria-label=screen.label(CHART_NAME)
                viewBox=move || format!("0 0 {} {CHART_HEIGHT}", chart.read().width())
                preserveAspectRatio="none"
                on:mousemove=move |event| hovered.set(column_under_pointer(&event, chart))
                on:mouseleave=move |_| hovered.set(None)
                on:click=on_click
                on:keydown=on_key
            >
                {selection_mark}
                {move || chart_paths(&chart.read())}
            </svg>
            <div class="sl-turn-marks" aria-hidden="true">{move || turn_marks(&chart.read(), screen.language.get())}</div>
        </div>
        <BandLegend chart />
        <p class="sl-remark sl-readout" aria-live="polite">{readout}</p>
        <RequestTable chart />
    }
    .into_any()
}

/// The index of the column that holds the selected row's request.
fn selected_column(view: ViewState, chart: Memo<Chart>) -> Option<usize> {
    let request = view.run.with_node(view.selected.get(), key_of_request).flatten()?;
    chart.read().columns.iter().position(|column| column.requests.contains(&request))
}

fn key_of_request(run: Run, row: NodeId) -> Option<Key> {
    let request = request_at(run, row)?;
    Some(run.outline()[request].key)
}

fn column_under_pointer(event: &MouseEvent, chart: Memo<Chart>) -> Option<usize> {
    let svg: Element = event.current_target()?.unchecked_into();
    let bounds = svg.get_bounding_client_rect();
    let share = (f64::from(event.client_x()) - bounds.left()) / bounds.width();
    Some((share * chart.read().width()) as usize)
}

fn way_of_arrow(event: &KeyboardEvent) -> Option<MoveDirection> {
    match event.key().as_str() {
        "ArrowLeft" => Some(MoveDirection::Back),
        "ArrowRight" => Some(MoveDirection::Forward),
        _ => None,
    }
}

/// With no column selected, either way leads to the first.
fn next_column(selected: Option<usize>, way: MoveDirection) -> Option<usize> {
    match selected {
        Some(index) => index.checked_add_signed(way.sign()),
        None => Some(0),
    }
}

fn go_to_column(view: ViewState, chart: Memo<Chart>, index: usize) {
    let key = chart.read().columns.get(index).map(|column| column.key);
    if let Some(key) = key {
        view.go_to(key);
    }
}

/// The caption of a column or, with none, of the whole chart.
fn caption(chart: &Chart, column_index: Option<usize>, language: Language) -> String {
    match column_index.and_then(|index| chart.columns.get(index)) {
        Some(column) => column.caption(language),
        None => chart.caption(language),
    }
}

fn chart_paths(chart: &Chart) -> impl IntoView + use<> {
    let outlines = BANDS.iter().zip(chart.bands());
    let bands = outlines.map(|(band, outline)| view! { <path data-band=band.name d=outline /> });
    let window_line = chart.window_y().map(|level| format!("M0 {level}H{}", chart.width()));
    view! {
        {bands.collect_view()}
        <path class="sl-cost-line" d=chart.cost_line() />
        <path class="sl-compacted" d=chart.compactions() />
        {window_line.map(|line| view! { <path class="sl-window" d=line /> })}
    }
}

fn turn_marks(chart: &Chart, language: Language) -> impl IntoView + use<> {
    let marks = chart.turn_marks();
    let heading = (!marks.is_empty()).then(|| view! { <b>{language.pick("turn", "轮次")}</b> });
    let numbers = marks.into_iter().map(|mark| view! { <span style:left=percent(mark.left)>{mark.turn}</span> });
    view! { {numbers.collect_view()} {heading} }
}

/// Clickable marks for cache misses. They are small and take no focus, so the list beneath the chart has the same
/// links.
fn cache_miss_marks(screen: Screen, chart: Memo<Chart>) -> impl IntoView {
    let current = chart.read();
    let language = screen.language.get();
    let mut marks = Vec::new();
    for (index, column) in current.columns.iter().enumerate() {
        if column.missed == 0 {
            continue;
        }
        let tokens = group_digits(column.missed);
        let request = &column.location;
        let title =
            say!(language, "Cache miss of {tokens} tokens: {request}", "缓存未命中 {tokens} 个 token：{request}");
        let middle = index as f64 + 0.5;
        let left = percent(middle / current.width());
        let go_to_request = move |_| go_to_column(screen.view, chart, index);
        marks.push(view! { <span class="sl-miss" title=title style:left=left on:click=go_to_request /> });
    }
    marks
}

#[component]
fn BandLegend(chart: Memo<Chart>) -> impl IntoView {
    let screen = Screen::current();
    let has_compaction = move || chart.read().columns.iter().any(|column| column.follows_compaction);
    view! {
        <div class="sl-bands" aria-hidden="true">
            {BANDS.map(|band| view! { <span data-band=band.name>{screen.label(band.words)}</span> })}
            <span data-band="cost" hidden=move || chart.read().dearest().is_none()>{screen.words("Cost", "费用")}</span>
            <Show when=has_compaction>
                <span data-band="compaction">{screen.words("Compaction", "上下文压缩")}</span>
            </Show>
        </div>
    }
    .into_any()
}

/// A screen reader always has the table, and anyone else can show it.
#[component]
fn RequestTable(chart: Memo<Chart>) -> impl IntoView {
    let screen = Screen::current();
    let is_shown = RwSignal::new(false);
    let limit = RwSignal::new(FIRST_TABLE_ROWS);
    let rows = move || {
        let chart = chart.read();
        let listed = chart.columns.iter().take(limit.get());
        listed.map(|column| request_row(column, screen.language.get())).collect_view()
    };
    let has_more = move || is_shown.get() && chart.read().columns.len() > limit.get();
    view! {
        <Button
            words=Words("Show as a table", "以表格显示")
            class="sl-link sl-small"
            pressed=is_shown
            on_press=move || toggle(is_shown)
        />
        <div class:sl-unseen=move || !is_shown.get()>
            <table class="sl-figures" aria-label=screen.words("Tokens of each request", "每次请求的 token 用量")>
                <thead>
                    <tr>
                        <th scope="col">{screen.words("Request", "请求")}</th>
                        {BANDS.map(|band| view! { <th scope="col">{screen.label(band.words)}</th> })}
                        <th scope="col">{screen.words("Cost", "费用")}</th>
                    </tr>
                </thead>
                <tbody>{rows}</tbody>
            </table>
        </div>
        <Show when=has_more>
            <ShowMore limit factor=4 />
        </Show>
    }
    .into_any()
}

fn request_row(column: &ChartColumn, language: Language) -> impl IntoView + use<> {
    let counts = BANDS.map(|band| match column.usage {
        Some(usage) => group_digits((band.count)(usage)),
        None => duration::DASH.to_string(),
    });
    view! {
        <tr>
            <th scope="row">{column.location_with_marks(language)}</th>
            {counts.map(|count| view! { <td>{count}</td> })}
            <td>{money::estimate(column.cost)}</td>
        </tr>
    }
}
