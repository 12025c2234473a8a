//! The toolbar: the tabs, the search box, and the bar of filters and folds.

mod filters;
mod search;

use super::browser::use_focus;
use super::controls::{Button, Icon};
use super::page_commands::page_has_table;
use crate::state::{FocusTarget, Screen, Viewer};
use filters::FilterBar;
use leptos::ev::KeyboardEvent;
use leptos::html;
use leptos::prelude::*;
use search::SearchBox;
use sublane_core::names::name_of;
use sublane_core::phrase::Words;
use sublane_core::present::commands::{Command, MoveDirection};
use sublane_core::present::place::{Panel, Tab};

const TABS: [(Tab, Words); 3] = [
    (Tab::Trajectory, Words("Trajectory", "轨迹")),
    (Tab::Waterfall, Words("Waterfall", "瀑布图")),
    (Tab::Profile, Words("Profile", "剖析")),
];

#[component]
pub(super) fn Toolbar() -> impl IntoView {
    let screen = Screen::current();
    let view = screen.view;
    let viewer = Viewer::current();
    let lists_sessions = move || viewer.sessions.count() > 0 && !page_has_table();
    let has_failures = move || view.run.with(|run| !run.outline().failures().is_empty());
    let shows_filters = move || view.shows_filters.get() || view.is_filtering.get();
    view! {
        <div class="sl-toolbar">
            <div class="sl-tabs" role="tablist" on:keydown=move |event| switch_tab_by_key(screen, &event)>
                {TABS.map(|(tab, words)| view! { <TabButton tab words /> })}
            </div>
            <SearchBox />
            <div class="sl-buttons">
                <Show when=lists_sessions>
                    <PanelButton
                        panel=Panel::Sessions
                        words=Words("Sessions", "会话列表")
                        icon=Icon::Sessions
                        class="sl-button sl-sessions-button"
                    />
                </Show>
                <Show when=has_failures>
                    <Button
                        words=Words("Next failure", "下一个失败")
                        icon=Icon::Failure
                        class="sl-button sl-failure-button"
                        command=Command::Failure(MoveDirection::Forward)
                    />
                </Show>
                <Button
                    words=Words("Filter and fold", "筛选与折叠")
                    icon=Icon::Filter
                    command=Command::Filters
                    pressed=shows_filters
                />
                <PanelButton panel=Panel::Time words=Words("Time", "时间") />
                <PanelButton panel=Panel::Tokens words=Words("Tokens", "用量") />
                <PanelButton panel=Panel::Changes words=Words("Changes", "更改") icon=Icon::Changes />
                <PanelButton panel=Panel::Export words=Words("Export", "导出") icon=Icon::Export />
                <PanelButton
                    panel=Panel::Keys
                    words=Words("Keys", "快捷键")
                    icon=Icon::Question
                    class="sl-button sl-keys-button"
                />
            </div>
        </div>
        <Show when=shows_filters>
            <FilterBar />
        </Show>
    }
    .into_any()
}

/// Opens or closes a panel, and shows as pressed while that is open.
#[component]
fn PanelButton(
    panel: Panel,
    words: Words,
    #[prop(optional, into)] icon: MaybeProp<Icon>,
    #[prop(default = "sl-button")] class: &'static str,
) -> impl IntoView {
    let open_panel = Screen::current().view.panel;
    let is_open = move || open_panel.get() == Some(panel);
    view! { <Button words icon class command=Command::Toggle(panel) pressed=is_open /> }.into_any()
}

fn switch_tab_by_key(screen: Screen, event: &KeyboardEvent) {
    let current = TABS.iter().position(|(tab, _)| *tab == screen.view.tab.get()).unwrap_or(0);
    let last = TABS.len() - 1;
    let index = match event.key().as_str() {
        "ArrowLeft" => current.checked_sub(1).unwrap_or(last),
        "ArrowRight" => (current + 1) % TABS.len(),
        "Home" => 0,
        "End" => last,
        _ => return,
    };
    let (tab, _) = TABS[index];
    event.prevent_default();
    screen.show_tab(tab);
    screen.focus_on(FocusTarget::Tab(tab));
}

#[component]
fn TabButton(tab: Tab, words: Words) -> impl IntoView {
    let screen = Screen::current();
    let button = NodeRef::<html::Button>::new();
    let is_current = move || screen.view.tab.get() == tab;
    use_focus(FocusTarget::Tab(tab), button);
    view! {
        <button
            type="button"
            role="tab"
            node_ref=button
            id=format!("{}-{}", screen.id, name_of(tab))
            aria-controls=screen.id.to_string()
            aria-selected=move || is_current().to_string()
            tabindex=move || if is_current() { "0" } else { "-1" }
            on:click=move |_| screen.show_tab(tab)
        >
            {screen.label(words)}
        </button>
    }
    .into_any()
}
