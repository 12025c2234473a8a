//! The toolbar: the tabs, the search box, and the bar of filters and folds.

mod filters;
mod search;

use super::browser::use_focus;

use super::commands::page_has_table;
use super::controls::{Button, Icon};
use crate::state::{Focus, Screen};
use filters::FilterBar;
use leptos::ev::KeyboardEvent;
use leptos::html;
use leptos::prelude::*;
use search::SearchBox;
use sublane_core::names::name_of;
use sublane_core::phrase::Words;
use sublane_core::present::commands::{Command, Way};
use sublane_core::present::place::{Panel, Tab};

#[component]
pub(super) fn Toolbar() -> impl IntoView {
    let screen = Screen::current();
    let view = screen.view;
    let is_open = move |panel| move || view.panel.get() == Some(panel);
    let shows_filters = move || screen.shows_filters.get() || view.is_filtering.get();
    let on_key = move |event: KeyboardEvent| {
        let tab = match event.key().as_str() {
            "ArrowLeft" | "ArrowRight" => Tab::ALL[1 - view.tab.get() as usize],
            "Home" => Tab::Trajectory,
            "End" => Tab::Waterfall,
            _ => return,
        };
        event.prevent_default();
        view.show_tab(tab);
        screen.focus_on(Focus::Tab(tab));
    };
    view! {
        <div class="sl-toolbar">
            <div class="sl-tabs" role="tablist" on:keydown=on_key>
                <TabButton tab=Tab::Trajectory words=Words("Trajectory", "轨迹") />
                <TabButton tab=Tab::Waterfall words=Words("Waterfall", "瀑布图") />
            </div>
            <SearchBox />
            <div class="sl-buttons">
                <Show when=move || { screen.sessions.count() > 0 && !page_has_table() }>
                    <Button
                        words=Words("Sessions", "会话列表")
                        icon=Icon::Sessions
                        look="sl-button sl-sessions-button"
                        command=Command::Toggle(Panel::Sessions)
                        pressed=is_open(Panel::Sessions)
                    />
                </Show>
                <Show when=move || view.run.with(|run| !run.outline().failures().is_empty())>
                    <Button words=Words("Next failure", "下一个失败") icon=Icon::Failure look="sl-button sl-failure-button" command=Command::Failure(Way::On) />
                </Show>
                <Button words=Words("Filter and fold", "筛选与折叠") icon=Icon::Filter command=Command::Filters pressed=shows_filters />
                <Button words=Words("Time", "时间") command=Command::Toggle(Panel::Time) pressed=is_open(Panel::Time) />
                <Button words=Words("Tokens", "用量") command=Command::Toggle(Panel::Tokens) pressed=is_open(Panel::Tokens) />
                <Button words=Words("Changes", "更改") icon=Icon::Changes command=Command::Toggle(Panel::Changes) pressed=is_open(Panel::Changes) />
                <Button words=Words("Export", "导出") icon=Icon::Export command=Command::Toggle(Panel::Export) pressed=is_open(Panel::Export) />
                <Button
                    words=Words("Keys", "快捷键")
                    icon=Icon::Question
                    look="sl-button sl-keys-button"
                    command=Command::Toggle(Panel::Keys)
                    pressed=is_open(Panel::Keys)
                />
            </div>
        </div>
        <Show when=shows_filters>
            <FilterBar />
        </Show>
    }
    .into_any()
}

#[component]
fn TabButton(tab: Tab, words: Words) -> impl IntoView {
    let screen = Screen::current();
    let button = NodeRef::<html::Button>::new();
    let is_current = move || screen.view.tab.get() == tab;
    use_focus(Focus::Tab(tab), button);
    view! {
        <button
            type="button"
            role="tab"
            node_ref=button
            id=format!("{}-{}", screen.id, name_of(tab))
            aria-controls=screen.id.to_string()
            aria-selected=move || is_current().to_string()
            tabindex=move || if is_current() { "0" } else { "-1" }
            on:click=move |_| screen.view.show_tab(tab)
        >
            {screen.label(words)}
        </button>
    }
    .into_any()
}
