//! The toolbar with its tabs, and the counts that head each view.

use super::Session;
use super::controls::{all, button, dynamic, group, icon, when};
use super::dom::element;
use super::filters;
use super::place::{Panel, Tab};
use super::reactive::Derived;
use crate::phrase::counted;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

pub(super) fn counts(session: Session) -> AnyView {
    let totals = Derived::new(move |_| session.with_run(|run| run.outline().totals));
    dynamic(move || {
        let (totals, language) = (totals.get(), session.language());
        let counts = [
            ("turns", totals.turns, "turn", "轮"),
            ("steps", totals.steps, "step", "个步骤"),
            ("calls", totals.calls, "call", "个调用"),
            ("sub-calls", totals.sub_calls, "sub-call", "个子调用"),
        ];
        let count = |(name, count, english, chinese): (&'static str, usize, _, _)| {
            element("span", "")
                .set("data-count", name)
                .set("data-value", count.to_string())
                .child(counted(language, count, english, chinese))
                .into_any()
        };
        Some(group("sl-counts", counts.map(count).into()))
    })
}

/// `id` is that of the panel that the tabs control.
fn tabs(session: Session, current: Derived<Tab>, id: &str) -> AnyView {
    let on_key = move |event: KeyboardEvent| {
        let tab = match event.key().as_str() {
            "ArrowLeft" | "ArrowRight" => Tab::ALL[1 - current.get_untracked() as usize],
            "Home" => Tab::Trajectory,
            "End" => Tab::Waterfall,
            _ => return,
        };
        event.prevent_default();
        session.show_tab(tab);
        let list = super::browser::closest(&event, "[role=tablist]");
        let button = list.and_then(|list| list.query_selector_all("[role=tab]").ok()?.item(tab as u32));
        let _ = button.map(|button| button.unchecked_into::<HtmlElement>().focus());
    };
    let tab = |tab: Tab| {
        let is_current = move || current.get() == tab;
        element("button", "")
            .set("type", "button")
            .set("role", "tab")
            .set("id", format!("{id}-{}", tab.name()))
            .set("aria-controls", id.to_string())
            .bind("aria-selected", move || is_current().to_string())
            .bind("tabindex", move || if is_current() { "0" } else { "-1" })
            .on("click", move |_: web_sys::Event| session.show_tab(tab))
            .text(move || {
                if tab == Tab::Trajectory {
                    session.pick("Trajectory", "轨迹")
                } else {
                    session.pick("Waterfall", "瀑布图")
                }
            })
    };
    element("div", "sl-tabs").set("role", "tablist").on("keydown", on_key).child(Tab::ALL.map(tab)).into_any()
}

pub(super) fn toolbar(session: Session, tab: Derived<Tab>, panel_id: &str) -> AnyView {
    let is_open = move |panel| move || session.place.read().panel == Some(panel);
    let failure = move || {
        button(session, "Next failure", "下一个失败")
            .icon(icon::FAILURE)
            .key("e")
            .on(move || session.go_to_failure(true))
    };
    let sessions = move || {
        let sessions = button(session, "Sessions", "会话列表").icon(icon::SESSIONS).key("b");
        let sessions = sessions.class("sl-button sl-icon sl-sessions-button");
        sessions.pressed(is_open(Panel::Sessions)).on(move || session.toggle_panel(Panel::Sessions))
    };
    let buttons = vec![
        when(move || session.library.read().members.len() > 1, sessions),
        when(move || !session.index.read().outline.failures().is_empty(), failure),
        button(session, "Filter and fold", "筛选与折叠")
            .icon(icon::FILTER)
            .key("f")
            .pressed(move || filters::is_open(session))
            .on(move || filters::toggle(session)),
        button(session, "Time", "时间")
            .key("t")
            .pressed(is_open(Panel::Time))
            .on(move || session.toggle_panel(Panel::Time)),
        button(session, "Export", "导出")
            .icon(icon::EXPORT)
            .key("x")
            .pressed(is_open(Panel::Export))
            .on(move || session.toggle_panel(Panel::Export)),
        button(session, "Keys", "快捷键")
            .icon(icon::QUESTION)
            .key("?")
            .pressed(is_open(Panel::Keys))
            .on(move || session.toggle_panel(Panel::Keys)),
    ];
    let bar = group(
        "sl-toolbar",
        vec![tabs(session, tab, panel_id), filters::search_box(session), group("sl-buttons", buttons)],
    );
    all![bar, when(move || filters::is_open(session), move || filters::filter_bar(session))]
}
