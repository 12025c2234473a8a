//! The bar of filters and folds.

use crate::state::{Focus, Screen};
use crate::view::browser::use_focus;
use crate::view::commands::is_composing;
use crate::view::controls::Button;
use leptos::ev::KeyboardEvent;
use leptos::html::{Div, Input};
use leptos::prelude::*;
use sublane_core::derive::search::Filters;
use sublane_core::phrase::{Words, say};
use sublane_core::present::commands::{Command, Level};
use sublane_core::present::details::short_name;
use sublane_core::present::payload::inert;
use sublane_core::present::{duration, explain};
use sublane_core::snapshot::Length;

const MOST_TOOLS_LISTED: usize = 300;

fn length_of(milliseconds: &str) -> Option<Length> {
    Length::from_fractional_milliseconds(milliseconds.parse().ok()?)
}

#[component]
pub(super) fn FilterBar() -> impl IntoView {
    let screen = Screen::current();
    let bar = NodeRef::<Div>::new();
    let floor = NodeRef::<Input>::new();
    let view = screen.view;
    let filters = screen.view.filters;
    use_focus(Focus::Filters, bar);
    let change = move |change: &dyn Fn(&mut Filters)| {
        screen.shows_filters.set(true);
        view.update_filters(change);
    };
    // The chosen tool is listed even if this run has none of that name.
    let tools = Memo::new(move |_| {
        let mut names: Vec<String> = view
            .run
            .with(|run| run.snapshot.tool_names())
            .iter()
            .take(MOST_TOOLS_LISTED)
            .map(|name| name.to_string())
            .collect();
        names.extend(filters.get().tool.filter(|chosen| !names.contains(chosen)));
        names
    });
    let option = move |name: String| {
        let text = inert(&name);
        let value = name.clone();
        view! { <option value=value prop:selected=move || filters.read().tool.as_ref() == Some(&name)>{text}</option> }
    };
    // Half a number, such as `900.`, must not be written over.
    Effect::new(move || {
        let wanted = filters.read().slower_than;
        if let Some(input) = floor.get().filter(|input| length_of(&input.value()) != wanted) {
            input.set_value(&wanted.map(duration::milliseconds).unwrap_or_default());
        }
    });
    // Shortcuts are off inside a field, so it needs its own way out.
    let leave = move |event: KeyboardEvent| {
        if event.key() == "Escape" && !is_composing(&event) {
            screen.focus_rows();
        }
    };
    let keep_own = |filters: &mut Filters| {
        let Filters { failures, exits, tool, slower_than, .. } = std::mem::take(filters);
        *filters = Filters { failures, exits, tool, slower_than, ..Filters::default() };
    };
    let from_account = move || {
        describe(screen, &filters.read()).map(|text| {
            view! { <button type="button" class="sl-button" aria-pressed="true" on:click=move |_| change(&keep_own)>{text} " ✕"</button> }
        })
    };
    view! {
        <div class="sl-filters" node_ref=bar tabindex="-1">
            <Button
                words=Words("Failures", "失败")
                pressed=move || filters.read().failures
                on_press=move || change(&|filters| filters.failures ^= true)
            />
            <Button
                words=Words("Non-zero exits", "非零退出")
                pressed=move || filters.read().exits
                on_press=move || change(&|filters| filters.exits ^= true)
            />
            <select
                aria-label=screen.words("Tool", "工具")
                on:keydown=leave
                on:change=move |event| change(&|filters| filters.tool = Some(event_target_value(&event)).filter(|tool| !tool.is_empty()))
            >
                <option value="" prop:selected=move || filters.read().tool.is_none()>{screen.words("Any tool", "任意工具")}</option>
                <For each=move || tools.get() key=String::clone children=option />
            </select>
            <label>
                {screen.words("Slower than", "慢于")}
                <input
                    type="number"
                    min="0"
                    step="any"
                    node_ref=floor
                    on:keydown=leave
                    on:input=move |event| change(&|filters| filters.slower_than = length_of(&event_target_value(&event)))
                />
                "ms"
            </label>
            {move || Some(view.passes.read().held_left_out()).filter(|count| *count > 0).map(|count| view! {
                <span class="sl-doubt">{say!(screen.language.get(), "{count} held, so not known to be slower, left out", "{count} 个被阻滞的调用真实时长未知，已排除")}</span>
            })}
            {from_account}
            <div class="sl-buttons sl-folds">
                <span>{screen.words("Fold", "折叠")}</span>
                <Button words=Words("Calls", "调用") command=Command::Fold(Level::Calls) />
                <Button words=Words("Steps", "步骤") command=Command::Fold(Level::Steps) />
                <Button words=Words("Turns", "轮次") command=Command::Fold(Level::Turns) />
                <Button words=Words("Unfold all", "全部展开") command=Command::UnfoldAll />
            </div>
        </div>
    }
    .into_any()
}

/// Names the filters that a figure of the time account set.
fn describe(screen: Screen, filters: &Filters) -> Option<String> {
    let language = screen.language.get();
    let name =
        |key| screen.view.run.with_node(key, |run, id| short_name(run, id, language)).or(key.map(|_| "?".into()));
    let pieces = [
        filters.part.map(|part| explain::part(part).say(language).into()),
        filters.on_chain.then(|| language.pick("Critical chain", "关键链").into()),
        filters.model.as_deref().map(inert),
        filters.with_tokens.then(|| language.pick("With tokens", "含 token 用量").into()),
        name(filters.same_as).map(|name| say!(language, "Same as {name}", "与 {name} 相同")),
        name(filters.within).map(|name| say!(language, "In {name}", "位于 {name}")),
    ];
    pieces.into_iter().flatten().reduce(|first, second| format!("{first} · {second}"))
}
