//! The rows of one view, in the element that scrolls.

use super::clicks::use_row_clicks;
use super::row::ListRow;
use crate::state::{FocusTarget, RowPlacement, Screen, ShownRow};
use crate::view::browser::{pixels, use_focus};
use crate::view::older::OlderHistory;
use crate::view::virtual_scroll::{UserScroll, ViewportSize, VirtualScroll, drawn_rows_transform, use_virtual_scroll};
use leptos::html::Div;
use leptos::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use sublane_core::derive::Key;
use sublane_core::phrase::{Words, count_with_noun};
use sublane_core::present::place::Tab;
use sublane_core::present::scroll::{RowSlot, ScrollGoal};

#[component]
pub(crate) fn VirtualList(tab: Tab) -> impl IntoView {
    let screen = Screen::current();
    let viewport = screen.viewport(tab);
    let window = viewport.window;
    let scroller = NodeRef::<Div>::new();
    let canvas = NodeRef::<Div>::new();
    use_focus(FocusTarget::Rows(tab), scroller);
    let geometry = Signal::derive(move || window.read().geometry());
    let on_resize = Callback::new(move |size: ViewportSize| viewport.resize(size.width, size.height));
    let on_scroll = scroll_handler(screen, tab);
    use_virtual_scroll(VirtualScroll { scroller, canvas, geometry, on_resize, on_scroll });
    let on_click = use_row_clicks(screen, tab);

    let slots = Memo::new(move |_| window.read().slots.clone());
    let rows = Memo::new(move |_| rows_by_slot_number(screen, tab, &slots.read()));
    let row_in_slot = move |number: usize| Memo::new(move |_| rows.read().get(&number).cloned());
    let top_turn = Memo::new(move |_| window.read().turn);
    let sticky_header = Memo::new(move |_| sticky_row(screen, tab, top_turn.get()?));
    let is_empty = Memo::new(move |_| window.read().length == 0);
    let selected_row_id = move || {
        let key = screen.view.selected.get()?;
        let is_drawn = slots.read().iter().any(|slot| slot.key == key);
        is_drawn.then(|| format!("{}-{key}", screen.id))
    };
    view! {
        <div class="sl-list" style=("--_row-width", move || pixels(viewport.width.get())) on:click=on_click>
            <div
                class="sl-scroller"
                node_ref=scroller
                role="tree"
                tabindex="0"
                aria-label=screen.label(list_name(tab))
                aria-activedescendant=selected_row_id
            >
                <div class="sl-canvas" node_ref=canvas role="none">
                    <div role="none" style:transform=move || drawn_rows_transform(geometry.get())>
                        <For each=move || slots.get() key=|slot| slot.number let:slot>
                            <ListRow tab shown=row_in_slot(slot.number) is_item=true />
                        </For>
                    </div>
                </div>
            </div>
            <ListRow tab shown=sticky_header />
            <NewRowsButton tab />
            <Show when=move || is_empty.get()>
                <p class="sl-empty">{move || why_empty(screen, tab).map(|words| screen.say(words))}</p>
            </Show>
        </div>
    }
    .into_any()
}

/// Offers the rows that have arrived while the user was elsewhere.
#[component]
fn NewRowsButton(tab: Tab) -> impl IntoView {
    let screen = Screen::current();
    let viewport = screen.viewport(tab);
    let count = Memo::new(move |_| viewport.window.read().new_rows);
    let text = move || count_with_noun(screen.language.get(), count.get(), "new row", "个新行");
    let go_to_tail = move |_| {
        viewport.scroll_to(ScrollGoal::Tail);
        screen.focus_rows();
    };
    let has_new_rows = move || count.get() > 0;
    view! {
        <Show when=has_new_rows>
            <button type="button" class="sl-new-rows" on:click=go_to_tail>{text}</button>
        </Show>
    }
    .into_any()
}

fn scroll_handler(screen: Screen, tab: Tab) -> Callback<UserScroll> {
    let viewport = screen.viewport(tab);
    let older = expect_context::<OlderHistory>();
    Callback::new(move |scroll: UserScroll| {
        // The list may have grown by the time that it scrolls, and its end is still what the user wants.
        let offset = if scroll.is_at_end { f64::MAX } else { scroll.offset };
        viewport.scroll_to(ScrollGoal::Offset(offset));
        if offset <= 0.0 {
            older.ask_if_offered(screen);
        }
    })
}

fn rows_by_slot_number(screen: Screen, tab: Tab, slots: &[RowSlot]) -> FxHashMap<usize, Arc<ShownRow>> {
    let keys: Vec<Key> = slots.iter().map(|slot| slot.key).collect();
    let rows = screen.describe_rows(tab, &keys, RowPlacement::InList);
    slots.iter().map(|slot| slot.number).zip(rows).collect()
}

fn sticky_row(screen: Screen, tab: Tab, turn: Key) -> Option<Arc<ShownRow>> {
    screen.describe_rows(tab, &[turn], RowPlacement::Sticky).pop()
}

fn list_name(tab: Tab) -> Words {
    if tab == Tab::Trajectory {
        Words("Trajectory rows", "轨迹行")
    } else {
        Words("Waterfall lanes", "瀑布图泳道")
    }
}

fn why_empty(screen: Screen, tab: Tab) -> Option<Words> {
    let run = screen.view.run;
    let has_run = !run.is_loading.get() && run.with(|run| !run.snapshot.about.format.is_empty());
    if !has_run {
        None
    } else if tab == Tab::Waterfall && run.with(|run| !screen.view.filter_matches.read().positions(run).is_empty()) {
        Some(Words("The rows that pass the filters are not on this scale.", "符合筛选条件的行不在此刻度上。"))
    } else if screen.view.is_filtering.get() {
        Some(Words("No row here passes the filters.", "此视图中没有符合筛选条件的行。"))
    } else {
        Some(Words("Nothing has happened in this session yet.", "此会话尚无任何内容。"))
    }
}
