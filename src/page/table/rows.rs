//! The rows of the table of sessions. Only those in view exist.

use super::cells::{HitCell, SessionCells};
use super::focus::TableFocus;
use super::memory;
use super::source::TableSource;
use super::ticks::Ticks;
use leptos::either::Either;
use leptos::ev::MouseEvent;
use leptos::html::Div;
use leptos::prelude::*;
use leptos_use_resize_observer::use_resize_observer;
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

/// In pixels. The styles are given it as `--_row`.
const LINE_HEIGHT: f64 = 32.0;
const LINES_BEYOND_VIEW: usize = 4;
const MIDDLE_BUTTON: i16 = 1;

#[component]
pub(super) fn Rows(
    source: TableSource,
    choices: RwSignal<Choices>,
    listed: Memo<Vec<Arc<Entry>>>,
    ticks: Ticks,
    is_shown: Memo<bool>,
) -> impl IntoView {
    let (screen, scroller) = (Screen::current(), NodeRef::<Div>::new());
    let (offset, height) = (RwSignal::new(0.0), RwSignal::new(0.0));
    let lines = Memo::new(move |_| table::lines(&listed.read(), &source.hits.read()));
    let is_filled = move || source.progress.read().unread == 0 && !source.is_searching.get();
    let focus = TableFocus::new(scroller);
    // A box that was hidden has forgotten how far it was scrolled.
    use_resize_observer(scroller, move |_, _| {
        if let Some(element) = scroller.get_untracked().filter(|element| element.client_height() > 0) {
            element.set_scroll_top(offset.get_untracked() as i32);
            height.set(f64::from(element.client_height()));
        }
    });
    let scroll_to = move |top: f64| {
        offset.set(top);
        scroller.get_untracked().inspect(|element| element.set_scroll_top(top as i32));
    };
    // Rows that arrive above those in view do not move them. A new choice begins at the top.
    Effect::new(move |last: Option<(Choices, Vec<Line>)>| {
        let (choices, lines, top) = (choices.get(), lines.get(), offset.get_untracked());
        match last {
            Some((before, _)) if before != choices => scroll_to(0.0),
            Some((_, before)) if top > 0.0 => {
                let was = (top / LINE_HEIGHT) as usize;
                let is = before.get(was).and_then(|old| lines.iter().position(|line| line.is_same_as(old)));
                is.filter(|is| *is != was)
                    .into_iter()
                    .for_each(|is| scroll_to(top + (is as f64 - was as f64) * LINE_HEIGHT));
            }
            _ => {}
        }
        (choices, lines)
    });
    // After a reload, the rows must all be here before it can be scrolled to where it was.
    let recalled_offset = StoredValue::new(memory::recall::<f64>(memory::OFFSET));
    Effect::new(move |_: Option<Option<Task>>| {
        let is_ready = is_filled() && height.get() > 0.0 && source.dropped.read().is_none();
        let top = recalled_offset.get_value()?;
        is_ready.then(|| once_drawn(move || scroll_to(top)))
    });
    let on_scroll = move |_| {
        if let Some(element) = scroller.get_untracked().filter(|_| is_shown.get_untracked()) {
            offset.set(element.scroll_top().into());
            recalled_offset.set_value(None);
            if source.dropped.read_untracked().is_none() {
                memory::remember(memory::OFFSET, &element.scroll_top());
            }
        }
    };
    let in_view = Memo::new(move |_| {
        let (first, count) = ((offset.get() / LINE_HEIGHT) as usize, (height.get() / LINE_HEIGHT) as usize);
        let lines = lines.read();
        let first = first.min(lines.len().saturating_sub(count)).saturating_sub(LINES_BEYOND_VIEW);
        (first, lines.iter().skip(first).take(count + 2 * LINES_BEYOND_VIEW + 1).cloned().collect::<Vec<_>>())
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
        <div class="sl-listing-rows" node_ref=scroller tabindex="0" role="table" aria-label=screen.words("Sessions", "会话列表") aria-rowcount=move || lines.read().len() + 1 style=("--_row", pixels(LINE_HEIGHT)) on:scroll=on_scroll on:focusin=move |event| focus.note(&event)>
            <div role="row" class="sl-listed sl-listing-head" aria-rowindex="1">
                <div role="columnheader"><span class="sl-unseen">{screen.words("Compare", "比较")}</span></div>
                {Column::ALL.map(header)}
            </div>
            <div role="rowgroup" style:height=move || pixels(lines.read().len() as f64 * LINE_HEIGHT) style:padding-top=move || pixels(in_view.read().0 as f64 * LINE_HEIGHT)>
                <For each=move || in_view.get().1 key=|line| (line.entry.id.clone(), line.hit) children=row />
            </div>
        </div>
        <Show when=is_empty>
            <p class="sl-listing-empty">{screen.words("No session matches.", "没有符合条件的会话。")}</p>
        </Show>
    }
    .into_any()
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
