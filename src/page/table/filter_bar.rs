//! The controls above the table of sessions.

use super::source::TableSource;
use crate::page::page_state::{PagePart, PageState};
use gloo_timers::callback::Timeout;
use leptos::ev::Event;
use leptos::html::Input;
use leptos::prelude::*;
use std::collections::BTreeSet;
use sublane::state::Screen;
use sublane::view::browser::use_focus_request;
use sublane::view::controls::Button;
use sublane_core::phrase::Words;
use sublane_core::present::table::TableChoices;

/// A search reads every session, so it waits for a pause in the typing.
const SEARCH_DELAY_MILLISECONDS: u32 = 300;

struct RecentPeriod {
    days: Option<u32>,
    words: Words,
}

const PERIODS: [RecentPeriod; 4] = [
    RecentPeriod { days: None, words: Words("Any time", "任意时间") },
    RecentPeriod { days: Some(1), words: Words("Last 24 hours", "最近 24 小时") },
    RecentPeriod { days: Some(7), words: Words("Last 7 days", "最近 7 天") },
    RecentPeriod { days: Some(30), words: Words("Last 30 days", "最近 30 天") },
];

/// The children go after the controls.
#[component]
pub(super) fn TableFilterBar(
    source: TableSource,
    choices: RwSignal<TableChoices>,
    children: Children,
) -> impl IntoView {
    let screen = Screen::current();
    let page = PageState::current();
    let hides_served_table = move || page.has_served_sessions && source.is_local();
    let needs_failures = move || choices.read().has_failures;
    let toggle_failures = move || choices.update(|choices| choices.has_failures = !choices.has_failures);
    view! {
        <div class="sl-filters">
            <Show when=hides_served_table>
                <a class="sl-link" href="?">{screen.words("← All sessions", "← 全部会话")}</a>
            </Show>
            <SessionSearchBox choices />
            <AgentSelect source choices />
            <PeriodSelect choices />
            <Button words=Words("With failures", "有失败") pressed=needs_failures on_press=toggle_failures />
            {children()}
        </div>
    }
    .into_any()
}

#[component]
fn SessionSearchBox(choices: RwSignal<TableChoices>) -> impl IntoView {
    let screen = Screen::current();
    let input = NodeRef::<Input>::new();
    use_focus_request(PageState::current().focus, PagePart::TableSearch, input);
    let search_text = Memo::new(move |_| choices.read().search.clone());
    Effect::new(move || {
        if let Some(input) = input.get()
            && input.value().trim() != *search_text.read()
        {
            input.set_value(&search_text.read());
        }
    });
    let delayed_search = StoredValue::new_local(None);
    let on_input = move |event: Event| {
        let text = event_target_value(&event).trim().to_string();
        let search = move || choices.write().search = text;
        delayed_search.set_value(Some(Timeout::new(SEARCH_DELAY_MILLISECONDS, search)));
    };
    let name = screen.words("Search titles, projects and contents", "搜索标题、项目和内容");
    view! {
        <input
            type="search"
            node_ref=input
            placeholder=name
            aria-label=name
            autocomplete="off"
            spellcheck="false"
            on:input=on_input
        />
    }
    .into_any()
}

#[component]
fn AgentSelect(source: TableSource, choices: RwSignal<TableChoices>) -> impl IntoView {
    let screen = Screen::current();
    let agents = Memo::new(move |_| {
        let entries = source.entries.read();
        let chosen = choices.read().agent.clone();
        let agents: BTreeSet<&String> = entries.iter().map(|entry| &entry.overview.agent).chain(&chosen).collect();
        agents.into_iter().filter(|agent| !agent.is_empty()).cloned().collect::<Vec<_>>()
    });
    let choose = move |event: Event| {
        let agent = event_target_value(&event);
        choices.write().agent = if agent.is_empty() { None } else { Some(agent) };
    };
    let is_any_selected = move || choices.read().agent.is_none();
    let option = move |agent: String| {
        let text = agent.clone();
        let is_selected = move || choices.read().agent.as_ref() == Some(&agent);
        view! { <option prop:selected=is_selected>{text}</option> }
    };
    view! {
        <select aria-label=screen.words("Agent", "智能体") on:change=choose>
            <option value="" prop:selected=is_any_selected>{screen.words("Any agent", "任意智能体")}</option>
            <For each=move || agents.get() key=String::clone children=option />
        </select>
    }
    .into_any()
}

/// An option's value is its number of days, or 0 for any time.
#[component]
fn PeriodSelect(choices: RwSignal<TableChoices>) -> impl IntoView {
    let screen = Screen::current();
    let choose = move |event: Event| {
        let days = event_target_value(&event).parse().ok();
        choices.write().days = days.filter(|days| *days > 0);
    };
    let option = move |RecentPeriod { days, words }| {
        let is_selected = move || choices.read().days == days;
        view! { <option value=days.unwrap_or(0) prop:selected=is_selected>{screen.label(words)}</option> }
    };
    view! { <select aria-label=screen.words("Date", "日期") on:change=choose>{PERIODS.map(option)}</select> }.into_any()
}
