//! The rows of the table of sessions. Only those in view exist.

use super::cells::{HitCell, SessionCells};
use super::focus::TableFocus;
use super::row_click::follow_link_of_row;
use super::scrolling::{keep_offset_across_reloads, keep_rows_still};
use super::source::TableSource;
use super::ticks::SessionTicks;
use crate::page::virtual_rows::{FIRST_ARIA_ROW_INDEX, RowGroup, TABLE_ROW_HEIGHT, VirtualRows};
use leptos::either::Either;
use leptos::html::Div;
use leptos::prelude::*;
use std::sync::Arc;
use sublane::state::Screen;
use sublane::state::timing::Task;
use sublane::view::browser::pixels;
use sublane::view::controls::Button;
use sublane_core::names::name_of;
use sublane_core::phrase::Words;
use sublane_core::present::table::{self, SessionColumn, SessionEntry, TableChoices, TableLine};

#[derive(Clone, PartialEq)]
struct DrawnLines {
    /// The index of the first of these among all the table's lines.
    first_index: usize,
    lines: Vec<TableLine>,
}

#[component]
pub(super) fn SessionRows(
    source: TableSource,
    choices: RwSignal<TableChoices>,
    listed: Memo<Vec<Arc<SessionEntry>>>,
    ticks: SessionTicks,
    is_shown: Memo<bool>,
) -> impl IntoView {
    let screen = Screen::current();
    let scroller = NodeRef::<Div>::new();
    let lines = Memo::new(move |_| table::lines(&listed.read(), &source.hits.read()));
    let focus = TableFocus::new(scroller);
    let rows = VirtualRows::new(scroller, RwSignal::new(0.0), Signal::derive(move || lines.read().len()));
    keep_rows_still(rows, choices, lines);
    keep_offset_across_reloads(rows, source);
    let drawn = Memo::new(move |_| {
        let range = rows.drawn.get();
        DrawnLines { first_index: range.start, lines: lines.read().get(range).unwrap_or_default().to_vec() }
    });
    Effect::new(move |_: Option<Option<Task>>| {
        drawn.track();
        is_shown.get_untracked().then(|| Task::after_paint(move || focus.restore_if_lost()))
    });

    let row = move |line: TableLine| view! { <SessionTableRow line drawn source choices ticks /> };
    let is_empty = move || lines.read().is_empty() && source.has_all_rows();
    view! {
        <div
            class="sl-listing-rows"
            node_ref=scroller
            tabindex="0"
            role="table"
            aria-label=screen.words("Sessions", "会话列表")
            aria-rowcount=move || lines.read().len() + 1
            style=("--_row", pixels(TABLE_ROW_HEIGHT))
            on:focusin=move |event| focus.remember_target(&event)
        >
            <HeaderRow choices />
            <RowGroup rows>
                <For each=move || drawn.get().lines key=|line| (line.entry.id.clone(), line.hit) children=row />
            </RowGroup>
        </div>
        <Show when=is_empty>
            <p class="sl-listing-empty">{screen.words("No session matches.", "没有符合条件的会话。")}</p>
        </Show>
    }
    .into_any()
}

#[component]
fn HeaderRow(choices: RwSignal<TableChoices>) -> impl IntoView {
    let screen = Screen::current();
    let column_header = move |(column, words): (SessionColumn, Words)| {
        let order = move || sort_order(&choices.read(), column);
        view! {
            <div role="columnheader" data-column=name_of(column) aria-sort=order>
                <Button words class="sl-sort" on_press=move || choices.write().sort_by(column) />
            </div>
        }
    };
    view! {
        <div role="row" class="sl-listed sl-listing-head" aria-rowindex="1">
            <div role="columnheader"><span class="sl-unseen">{screen.words("Compare", "比较")}</span></div>
            {SessionColumn::ALL.map(column_header)}
        </div>
    }
    .into_any()
}

/// The value of a column's `aria-sort`.
fn sort_order(choices: &TableChoices, column: SessionColumn) -> Option<&'static str> {
    if choices.sorted_by != column {
        return None;
    }
    Some(if choices.is_rising { "ascending" } else { "descending" })
}

/// A row keeps its elements when its session changes, so it looks its line up again among those drawn.
#[component]
fn SessionTableRow(
    /// The line as it was when the row was made.
    line: TableLine,
    drawn: Memo<DrawnLines>,
    source: TableSource,
    choices: RwSignal<TableChoices>,
    ticks: SessionTicks,
) -> impl IntoView {
    let hit_index = line.hit;
    let original_entry = line.entry.clone();
    let drawn_index = Memo::new(move |_| drawn.read().lines.iter().position(|other| other.is_same_as(&line)));
    let latest_entry = move || {
        let index = drawn_index.get()?;
        drawn.read().lines.get(index).map(|line| line.entry.clone())
    };
    let entry = Memo::new(move |_| latest_entry().unwrap_or_else(|| original_entry.clone()));
    let cells = match hit_index {
        None => Either::Left(view! { <SessionCells source entry ticks /> }),
        Some(index) => Either::Right(view! { <HitCell source entry index choices /> }),
    };
    let aria_index = move || Some(drawn.read().first_index + drawn_index.get()? + FIRST_ARIA_ROW_INDEX);
    view! {
        <div
            role="row"
            class="sl-listed"
            aria-rowindex=aria_index
            on:click=follow_link_of_row
            on:auxclick=follow_link_of_row
        >
            {cells}
        </div>
    }
    .into_any()
}
