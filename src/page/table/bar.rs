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
use sublane_core::present::table::Choices;

/// A search reads every session, so it waits for a pause in the typing.
const SEARCH_DELAY_MILLISECONDS: u32 = 300;

const PERIODS: [(Option<u32>, Words); 4] = [
    (None, Words("Any time", "任意时间")),
    (Some(1), Words("Last 24 hours", "最近 24 小时")),
    (Some(7), Words("Last 7 days", "最近 7 天")),
    (Some(30), Words("Last 30 days", "最近 30 天")),
];

#[component]
pub(super) fn Bar(source: TableSource, choices: RwSignal<Choices>, children: Children) -> impl IntoView {
    let screen = Screen::current();
    let search = NodeRef::<Input>::new();
    let pending = StoredValue::new_local(None);
    let page = PageState::current();
    use_focus_request(page.focus, PagePart::TableSearch, search);
    let ask = move |event: Event| {
        let text = event_target_value(&event).trim().to_string();
        pending.set_value(Some(Timeout::new(SEARCH_DELAY_MILLISECONDS, move || choices.write().search = text)));
    };
    let asked = Memo::new(move |_| choices.read().search.clone());
    Effect::new(move || {
        if let Some(input) = search.get().filter(|input| input.value().trim() != *asked.read()) {
            input.set_value(&asked.read());
        }
    });
    let agents = Memo::new(move |_| {
        let entries = source.entries.read();
        let chosen = choices.read().agent.clone();
        let agents: BTreeSet<&String> = entries.iter().map(|entry| &entry.overview.agent).chain(&chosen).collect();
        agents.into_iter().filter(|agent| !agent.is_empty()).cloned().collect::<Vec<_>>()
    });
    let agent = move |name: String| {
        let text = name.clone();
        view! { <option prop:selected=move || choices.read().agent.as_ref() == Some(&name)>{text}</option> }
    };
    let period = move |(days, words): (Option<u32>, Words)| {
        view! { <option value=days.unwrap_or(0) prop:selected=move || choices.read().days == days>{screen.label(words)}</option> }
    };
    let search_name = screen.words("Search titles, projects and contents", "搜索标题、项目和内容");
    let hides_served_table = move || page.has_served_sessions && source.dropped.read().is_some();
    view! {
        <div class="sl-filters">
            <Show when=hides_served_table>
                <a class="sl-link" href="?">{screen.words("← All sessions", "← 全部会话")}</a>
            </Show>
            <input type="search" node_ref=search placeholder=search_name aria-label=search_name autocomplete="off" spellcheck="false" on:input=ask />
            <select aria-label=screen.words("Agent", "智能体") on:change=move |event| choices.write().agent = Some(event_target_value(&event)).filter(|agent| !agent.is_empty())>
                <option value="" prop:selected=move || choices.read().agent.is_none()>{screen.words("Any agent", "任意智能体")}</option>
                <For each=move || agents.get() key=String::clone children=agent />
            </select>
            <select aria-label=screen.words("Date", "日期") on:change=move |event| choices.write().days = event_target_value(&event).parse().ok().filter(|days| *days > 0)>
                {PERIODS.map(period)}
            </select>
            <Button words=Words("With failures", "有失败") pressed=move || choices.read().has_failures on_press=move || choices.write().has_failures ^= true />
            {children()}
        </div>
    }
    .into_any()
}
