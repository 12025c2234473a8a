//! The search box, with its count.

use crate::state::{FocusTarget, Screen, ViewState};
use crate::view::browser::use_focus;
use crate::view::commands::is_composing;
use crate::view::controls::{Button, Icon};
use leptos::ev::{Event, InputEvent, KeyboardEvent};
use leptos::html::Input;
use leptos::prelude::*;
use sublane_core::derive::Run;
use sublane_core::derive::search::Search;
use sublane_core::phrase::{Language, Words, group_digits, say};
use sublane_core::present::commands::{Command, MoveDirection};
use wasm_bindgen::JsCast;

#[component]
pub(super) fn SearchBox() -> impl IntoView {
    let screen = Screen::current();
    let input = NodeRef::<Input>::new();
    let view = screen.view;
    let label = screen.words("Search", "搜索");
    use_focus(FocusTarget::Search, input);
    let set_query = move |event: &Event| view.update_place(|place| place.query = event_target_value(event));
    let on_input = move |event: Event| {
        // An input method's half-made text is not yet a search.
        let is_half_made = event.dyn_ref::<InputEvent>().is_some_and(InputEvent::is_composing);
        if !is_half_made {
            set_query(&event);
        }
    };
    let count = Memo::new(move |_| describe_matches(screen));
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
                on:compositionend=move |event| set_query(&event)
                on:keydown=move |event| handle_search_key(screen, &event)
            />
            <span class="sl-match-count" aria-live="polite">{count}</span>
            <Show when=move || count.read().is_some()>
                <div class="sl-buttons">
                    <Button
                        words=Words("Previous match", "上一个匹配")
                        icon=Icon::Up
                        command=Command::Match(MoveDirection::Back)
                    />
                    <Button words=Words("Next match", "下一个匹配") icon=Icon::Down command=Command::Match(MoveDirection::Forward) />
                </div>
            </Show>
        </div>
    }
    .into_any()
}

fn handle_search_key(screen: Screen, event: &KeyboardEvent) {
    if is_composing(event) {
        return;
    }
    match event.key().as_str() {
        "Enter" if event.shift_key() => screen.view.go_to_match(MoveDirection::Back),
        "Enter" => screen.view.go_to_match(MoveDirection::Forward),
        "Escape" | "ArrowDown" => screen.focus_rows(),
        _ => return,
    }
    event.prevent_default();
}

/// `None` while there is neither a search nor a filter.
fn describe_matches(screen: Screen) -> Option<String> {
    let view = screen.view;
    let language = screen.language.get();
    let matches = view.matches().read();
    if !matches.is_active() {
        return None;
    }
    view.run.with(|run| {
        let count = match_count_text(view, run, &matches, language);
        let hidden = count_filtered_out(run, &matches, &view.filter_matches.read());
        if hidden == 0 {
            return Some(count);
        }
        Some(say!(language, "{count}, {hidden} hidden by the filter", "{count}，{hidden} 个被筛选隐藏"))
    })
}

/// "3 / 12" if a match is selected, and otherwise "12 matches". A "+" means that the search is not finished.
fn match_count_text(view: ViewState, run: Run, matches: &Search, language: Language) -> String {
    let positions = matches.positions(run);
    let total = group_digits(positions.len() as u64);
    let more = if matches.has_work_left() { "+" } else { "" };
    let selected = view.selected.get().and_then(|key| run.outline().find(key));
    if let Some(selected) = selected
        && let Ok(index) = positions.binary_search(&run.outline()[selected].position)
    {
        let number = group_digits(index as u64 + 1);
        format!("{number} / {total}{more}")
    } else if positions.len() == 1 {
        say!(language, "1{more} match", "1{more} 个匹配")
    } else {
        say!(language, "{total}{more} matches", "{total}{more} 个匹配")
    }
}

/// How many of the matches are not among the rows that pass the filters.
fn count_filtered_out(run: Run, matches: &Search, passes: &Search) -> usize {
    if !passes.is_active() {
        return 0;
    }
    let passing = passes.positions(run);
    matches.positions(run).iter().filter(|position| passing.binary_search(position).is_err()).count()
}
