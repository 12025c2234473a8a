//! The search box, with its count.

use crate::state::{Focus, Screen};
use crate::view::browser::use_focus;
use crate::view::commands::is_composing;
use crate::view::controls::{Button, Icon};
use leptos::ev::{Event, InputEvent, KeyboardEvent};
use leptos::html::Input;
use leptos::prelude::*;
use sublane_core::phrase::{Words, grouped, say};
use sublane_core::present::commands::{Command, Way};
use wasm_bindgen::JsCast;

#[component]
pub(super) fn SearchBox() -> impl IntoView {
    let screen = Screen::current();
    let input = NodeRef::<Input>::new();
    let view = screen.view;
    let label = screen.words("Search", "搜索");
    use_focus(Focus::Search, input);
    let commit = move |event: &Event| view.update_place(|place| place.query = event_target_value(event));
    // An input method's half-made text is not yet a search.
    let on_input = move |event: Event| {
        if !event.dyn_ref::<InputEvent>().is_some_and(InputEvent::is_composing) {
            commit(&event);
        }
    };
    let on_key = move |event: KeyboardEvent| {
        match event.key().as_str() {
            _ if is_composing(&event) => return,
            "Enter" => view.go_to_match(if event.shift_key() { Way::Back } else { Way::On }),
            "Escape" | "ArrowDown" => screen.focus_rows(),
            _ => return,
        }
        event.prevent_default();
    };
    let count = Memo::new(move |_| count(screen));
    view! {
        <div class="sl-search">
            <input
                type="search"
                node_ref=input
                placeholder=label
                aria-label=label
                autocomplete="off"
                spellcheck="false"
                prop:value=move || view.query.get()
                on:input=on_input
                on:compositionend=move |event| commit(&event)
                on:keydown=on_key
            />
            <span class="sl-match-count" aria-live="polite">{count}</span>
            <Show when=move || count.read().is_some()>
                <div class="sl-buttons">
                    <Button words=Words("Previous match", "上一个匹配") icon=Icon::Up command=Command::Match(Way::Back) />
                    <Button words=Words("Next match", "下一个匹配") icon=Icon::Down command=Command::Match(Way::On) />
                </div>
            </Show>
        </div>
    }
    .into_any()
}

fn count(screen: Screen) -> Option<String> {
    let view = screen.view;
    let language = screen.language.get();
    let matches = Some(view.matches().read()).filter(|matches| matches.is_active())?;
    Some(view.run.with(|run| {
        let found = matches.positions(run);
        let more = if matches.has_work_left() { "+" } else { "" };
        let selected = view.selected.get().and_then(|key| run.outline().find(key));
        let here = selected.and_then(|id| found.binary_search(&run.outline()[id].position).ok());
        let all = grouped(found.len() as u64);
        let count = match here.map(|here| grouped(here as u64 + 1)) {
            Some(here) => format!("{here} / {all}{more}"),
            None if found.len() == 1 => say!(language, "1{more} match", "1{more} 个匹配"),
            None => say!(language, "{all}{more} matches", "{all}{more} 个匹配"),
        };
        let passes = view.passes.read();
        let is_hidden = |position: &&u32| passes.positions(run).binary_search(position).is_err();
        match if passes.is_active() { found.iter().filter(is_hidden).count() } else { 0 } {
            0 => count,
            hidden => say!(language, "{count}, {hidden} hidden by the filter", "{count}，{hidden} 个被筛选隐藏"),
        }
    }))
}
