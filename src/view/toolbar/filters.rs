//! The bar of filters and folds.

use crate::state::{FocusTarget, Screen, ViewState};
use crate::view::browser::use_focus;
use crate::view::commands::is_composing;
use crate::view::controls::Button;
use leptos::ev::{Event, KeyboardEvent};
use leptos::html::{Div, Input};
use leptos::prelude::*;
use sublane_core::derive::Key;
use sublane_core::derive::search::Filters;
use sublane_core::phrase::{Language, Words, say};
use sublane_core::present::commands::{Command, FoldLevel};
use sublane_core::present::details::short_name;
use sublane_core::present::payload::escape_controls;
use sublane_core::present::{duration, explain};
use sublane_core::snapshot::Length;

const MOST_TOOLS_LISTED: usize = 300;

#[component]
pub(super) fn FilterBar() -> impl IntoView {
    let screen = Screen::current();
    let bar = NodeRef::<Div>::new();
    let filters = screen.view.filters;
    use_focus(FocusTarget::Filters, bar);
    let toggle_failures = move || change_filters(screen, |filters| filters.failures = !filters.failures);
    let toggle_exits = move || change_filters(screen, |filters| filters.exits = !filters.exits);
    let clear = move || {
        change_filters(screen, |filters| *filters = Filters::default());
        screen.focus_on(FocusTarget::Filters);
    };
    view! {
        <div class="sl-filters" node_ref=bar tabindex="-1">
            <Button words=Words("Failures", "失败") pressed=move || filters.read().failures on_press=toggle_failures />
            <Button
                words=Words("Non-zero exits", "非零退出")
                pressed=move || filters.read().exits
                on_press=toggle_exits
            />
            <ToolSelect />
            <SlowerThanField />
            {move || held_calls_note(screen)}
            {move || account_filters_button(screen)}
            <Show when=move || screen.view.is_filtering.get()>
                <Button words=Words("Clear", "清除") class="sl-link" on_press=clear />
            </Show>
            <div class="sl-buttons sl-folds">
                <span>{screen.words("Fold", "折叠")}</span>
                <Button words=Words("Calls", "调用") command=Command::Fold(FoldLevel::Calls) />
                <Button words=Words("Steps", "步骤") command=Command::Fold(FoldLevel::Steps) />
                <Button words=Words("Turns", "轮次") command=Command::Fold(FoldLevel::Turns) />
                <Button words=Words("Unfold all", "全部展开") command=Command::UnfoldAll />
            </div>
        </div>
    }
    .into_any()
}

/// Keeps the bar open, even if the change turns the last filter off.
fn change_filters(screen: Screen, change: impl FnOnce(&mut Filters)) {
    screen.view.shows_filters.set(true);
    screen.view.update_filters(change);
}

/// Shortcuts are off inside a field, so a field needs its own way out.
fn leave_on_escape(screen: Screen, event: &KeyboardEvent) {
    if event.key() == "Escape" && !is_composing(event) {
        screen.focus_rows();
    }
}

#[component]
fn ToolSelect() -> impl IntoView {
    let screen = Screen::current();
    let filters = screen.view.filters;
    let tools = Memo::new(move |_| tools_to_list(screen.view));
    let on_change = move |event: Event| {
        let name = event_target_value(&event);
        let tool = if name.is_empty() { None } else { Some(name) };
        change_filters(screen, |filters| filters.tool = tool);
    };
    let tool_option = move |name: String| {
        let text = escape_controls(&name);
        let value = name.clone();
        let is_selected = move || filters.read().tool.as_ref() == Some(&name);
        view! { <option value=value prop:selected=is_selected>{text}</option> }
    };
    view! {
        <select
            aria-label=screen.words("Tool", "工具")
            on:keydown=move |event| leave_on_escape(screen, &event)
            on:change=on_change
        >
            <option value="" prop:selected=move || filters.read().tool.is_none()>
                {screen.words("Any tool", "任意工具")}
            </option>
            <For each=move || tools.get() key=String::clone children=tool_option />
        </select>
    }
    .into_any()
}

/// The chosen tool is listed even if this run has none of that name.
fn tools_to_list(view: ViewState) -> Vec<String> {
    let in_run = view.run.with(|run| run.snapshot.tool_names());
    let mut names: Vec<String> = in_run.iter().take(MOST_TOOLS_LISTED).map(|name| name.to_string()).collect();
    if let Some(chosen) = view.filters.get().tool
        && !names.contains(&chosen)
    {
        names.push(chosen);
    }
    names
}

#[component]
fn SlowerThanField() -> impl IntoView {
    let screen = Screen::current();
    let input = NodeRef::<Input>::new();
    Effect::new(move || {
        let threshold = screen.view.filters.read().slower_than;
        let Some(input) = input.get() else { return };
        // A half-typed number, such as `900.`, must not be written over.
        if parse_milliseconds(&input.value()) != threshold {
            let text = threshold.map(duration::milliseconds).unwrap_or_default();
            input.set_value(&text);
        }
    });
    let on_input = move |event: Event| {
        let threshold = parse_milliseconds(&event_target_value(&event));
        change_filters(screen, |filters| filters.slower_than = threshold);
    };
    view! {
        <label>
            {screen.words("Slower than", "慢于")}
            <input
                type="number"
                min="0"
                step="any"
                node_ref=input
                on:keydown=move |event| leave_on_escape(screen, &event)
                on:input=on_input
            />
            "ms"
        </label>
    }
    .into_any()
}

fn parse_milliseconds(text: &str) -> Option<Length> {
    let milliseconds = text.parse().ok()?;
    Length::from_fractional_milliseconds(milliseconds)
}

fn held_calls_note(screen: Screen) -> Option<impl IntoView> {
    let count = screen.view.filter_matches.read().held_left_out();
    if count == 0 {
        return None;
    }
    let text = say!(
        screen.language.get(),
        "{count} held, so not known to be slower, left out",
        "{count} 个被阻滞的调用真实时长未知，已排除"
    );
    Some(view! { <span class="sl-doubt">{text}</span> })
}

/// Names the filters that a figure of the time account set, and clears them when pressed.
fn account_filters_button(screen: Screen) -> Option<impl IntoView> {
    let text = describe_account_filters(screen, &screen.view.filters.read())?;
    let clear = move |_| change_filters(screen, clear_account_filters);
    Some(view! { <button type="button" class="sl-button" aria-pressed="true" on:click=clear>{text} " ✕"</button> })
}

/// Leaves only the filters that have a control in the bar.
fn clear_account_filters(filters: &mut Filters) {
    let Filters { failures, exits, tool, slower_than, .. } = std::mem::take(filters);
    *filters = Filters { failures, exits, tool, slower_than, ..Filters::default() };
}

fn describe_account_filters(screen: Screen, filters: &Filters) -> Option<String> {
    let language = screen.language.get();
    let same_as = row_name(screen.view, filters.same_as, language);
    let within = row_name(screen.view, filters.within, language);
    let descriptions = [
        filters.part.map(|part| explain::part(part).say(language).into()),
        filters.on_chain.then(|| language.pick("Critical chain", "关键链").into()),
        filters.model.as_deref().map(escape_controls),
        filters.tokens.map(|_| language.pick("With tokens", "含 token 用量").into()),
        same_as.map(|name| say!(language, "Same as {name}", "与 {name} 相同")),
        within.map(|name| say!(language, "In {name}", "位于 {name}")),
    ];
    descriptions.into_iter().flatten().reduce(|first, second| format!("{first} · {second}"))
}

/// A key that names no row of this run gives "?".
fn row_name(view: ViewState, key: Option<Key>, language: Language) -> Option<String> {
    let name = view.run.with_node(key, |run, id| short_name(run, id, language));
    if key.is_some() && name.is_none() { Some("?".into()) } else { name }
}
