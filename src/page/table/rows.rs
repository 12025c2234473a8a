//! The rows of the table of sessions. Only those in view exist.

use super::cells::{HitCell, SessionCells};
use super::focus::TableFocus;
use super::memory;
use super::source::TableSource;
use super::ticks::Ticks;
use crate::page::virtual_rows::{RowGroup, TABLE_ROW_HEIGHT, VirtualRows};
use leptos::either::Either;
use leptos::ev::MouseEvent;
use leptos::html::Div;
use leptos::prelude::*;
use std::sync::Arc;
use sublane::state::Screen;
use sublane::state::timing::{Task, painted};
use sublane::view::browser::{closest, pixels};
use sublane::view::controls::Button;
use sublane_core::names::name_of;
use sublane_core::phrase::Words;
use sublane_core::present::table::{self, Choices, Column, Entry, Line};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, MouseEventInit};

const MIDDLE_BUTTON: i16 = 1;

#[component]
pub(super) fn Rows(
    source: TableSource,
    choices: RwSignal<Choices>,
    listed: Memo<Vec<Arc<Entry>>>,
    ticks: Ticks,
    is_shown: Memo<bool>,
) -> impl IntoView {
    let screen = Screen::current();
    let scroller = NodeRef::<Div>::new();
    let lines = Memo::new(move |_| table::lines(&listed.read(), &source.hits.read()));
    let is_filled = move || source.progress.read().unread == 0 && !source.is_searching.get();
    let focus = TableFocus::new(scroller);
    let rows = VirtualRows::new(scroller, Signal::derive(move || lines.read().len()));
    keep_rows_still(rows, choices, lines);
    remember_offset(rows, source, is_filled);
    let in_view = Memo::new(move |_| {
        let drawn = rows.drawn.get();
        (drawn.start, lines.read().get(drawn).unwrap_or_default().to_vec())
    });
    Effect::new(move |_: Option<Option<Task>>| {
        in_view.track();
        is_shown.get_untracked().then(|| once_drawn(move || focus.restore_if_lost()))
    });

    let header = move |(column, words): (Column, Words)| {
        let order = move || {
            choices.with(|choices| {
                (choices.sorted_by == column).then_some(if choices.is_rising { "ascending" } else { "descending" })
            })
        };
        view! {
            <div role="columnheader" data-column=name_of(column) aria-sort=order>
                <Button words look="sl-sort" on_press=move || choices.write().sort_by(column) />
            </div>
        }
    };
    // A row keeps its elements when its session changes.
    let row = move |first_seen: Line| {
        let hit = first_seen.hit;
        let first_entry = first_seen.entry.clone();
        let index = Memo::new(move |_| in_view.read().1.iter().position(|line| line.is_same_as(&first_seen)));
        let entry = Memo::new(move |_| {
            let shown = index.get().and_then(|index| Some(in_view.read().1.get(index)?.entry.clone()));
            shown.unwrap_or_else(|| first_entry.clone())
        });
        let cells = match hit {
            None => Either::Left(view! { <SessionCells source entry ticks /> }),
            Some(index) => Either::Right(view! { <HitCell source entry index choices /> }),
        };
        let number = move || Some(in_view.read().0 + index.get()? + 2);
        view! { <div role="row" class="sl-listed" aria-rowindex=number on:click=follow_link_of_row on:auxclick=follow_link_of_row>{cells}</div> }
    };
    let is_empty = move || lines.read().is_empty() && is_filled();
    view! {
        <div class="sl-listing-rows" node_ref=scroller tabindex="0" role="table" aria-label=screen.words("Sessions", "会话列表") aria-rowcount=move || lines.read().len() + 1 style=("--_row", pixels(TABLE_ROW_HEIGHT)) on:focusin=move |event| focus.note(&event)>
            <div role="row" class="sl-listed sl-listing-head" aria-rowindex="1">
                <div role="columnheader"><span class="sl-unseen">{screen.words("Compare", "比较")}</span></div>
                {Column::ALL.map(header)}
            </div>
            <RowGroup rows>
                <For each=move || in_view.get().1 key=|line| (line.entry.id.clone(), line.hit) children=row />
            </RowGroup>
        </div>
        <Show when=is_empty>
            <p class="sl-listing-empty">{screen.words("No session matches.", "没有符合条件的会话。")}</p>
        </Show>
    }
    .into_any()
}

/// Rows that arrive above those in view do not move them. A new choice begins at the top.
fn keep_rows_still(rows: VirtualRows, choices: RwSignal<Choices>, lines: Memo<Vec<Line>>) {
    let on_change = move |now: &(Choices, Vec<Line>), before: Option<&(Choices, Vec<Line>)>, _| {
        let (new_choices, new_lines) = now;
        let Some((old_choices, old_lines)) = before else { return };
        if new_choices != old_choices {
            rows.offset.set(0.0);
            return;
        }
        let offset = rows.offset.get_untracked();
        let old_index = (offset / TABLE_ROW_HEIGHT) as usize;
        if offset > 0.0
            && let Some(top_line) = old_lines.get(old_index)
            && let Some(new_index) = new_lines.iter().position(|line| line.is_same_as(top_line))
            && new_index != old_index
        {
            let rows_moved = new_index as f64 - old_index as f64;
            rows.offset.set(offset + rows_moved * TABLE_ROW_HEIGHT);
        }
    };
    Effect::watch(move || (choices.get(), lines.get()), on_change, true);
}

/// After a reload the table scrolls to where it was, once all its rows are here, unless it has been scrolled since.
fn remember_offset(rows: VirtualRows, source: TableSource, is_filled: impl Fn() -> bool + 'static) {
    let recalled_offset = StoredValue::new(memory::recall::<f64>(memory::OFFSET));
    Effect::new(move |_: Option<Option<Task>>| {
        let is_ready = is_filled() && rows.geometry.get().viewport_height > 0.0 && source.dropped.read().is_none();
        let offset = recalled_offset.get_value()?;
        is_ready.then(|| once_drawn(move || rows.offset.set(offset)))
    });
    let offset = Memo::new(move |_| rows.offset.get());
    let remember = move |offset: &f64, _: Option<&f64>, _| {
        recalled_offset.set_value(None);
        if source.dropped.read_untracked().is_none() {
            memory::remember(memory::OFFSET, offset);
        }
    };
    Effect::watch(move || offset.get(), remember, false);
}

/// Dropping the task calls it off.
fn once_drawn(action: impl FnOnce() + 'static) -> Task {
    Task::spawn(async {
        painted().await;
        action();
    })
}

/// The whole row takes the click, but for its tick. A link laid over the row would hide each cell's own hint.
fn follow_link_of_row(event: MouseEvent) {
    let has_selected_text = window().get_selection().ok().flatten().is_some_and(|selection| !selection.is_collapsed());
    if closest(&event, "a, .sl-tick").is_some()
        || event.button() > MIDDLE_BUTTON
        || (has_selected_text && !event.shift_key())
    {
        return;
    }
    let link = closest(&event, "[role=row]").and_then(|row| row.query_selector("a").ok()?);
    let Some(link) = link.and_then(|link| link.dyn_into::<HtmlElement>().ok()) else { return };
    let wants_other_tab = event.ctrl_key() || event.meta_key() || event.button() == MIDDLE_BUTTON;
    let options = MouseEventInit::new();
    options.set_cancelable(true);
    options.set_ctrl_key(wants_other_tab);
    options.set_meta_key(wants_other_tab);
    options.set_shift_key(event.shift_key());
    if let Ok(click) = MouseEvent::new_with_mouse_event_init_dict("click", &options) {
        let _ = link.focus();
        let _ = link.dispatch_event(&click);
    }
}
