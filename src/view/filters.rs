//! The search box, and the bar of filters and folds.

use super::Session;
use super::actions::Level;
use super::browser::{effect, listen};
use super::cell::span;
use super::controls::{all, button, dynamic, group, icon, labelled_button, when};
use super::dom::element;
use super::keys::is_composing;
use super::reactive::Derived;
use crate::derive::details::short_name;
use crate::derive::payload::inert;
use crate::derive::search::Filters;
use crate::phrase::{grouped, say};
use crate::snapshot::Length;
use leptos::html::Input;
use leptos::prelude::*;
use web_sys::{Event, KeyboardEvent};

const MOST_TOOLS_LISTED: usize = 300;

pub(super) fn search_box(session: Session) -> AnyView {
    let (input, query) = (NodeRef::<Input>::new(), Derived::new(move |_| session.place.read().query.clone()));
    let commit = move |event: Event| {
        // An input method's half-made text is not yet a search.
        if super::browser::property(&event, "isComposing").is_falsy() {
            session.place.write().query = event_target_value(&event);
        }
    };
    effect(move || input.get().iter().for_each(|input| listen(input, "compositionend", commit)));
    effect(move || {
        if let Some(input) = input.get().filter(|input| input.value() != *query.read()) {
            input.set_value(&query.read());
        }
    });
    let on_key = move |event: KeyboardEvent| {
        match event.key().as_str() {
            _ if is_composing(&event) => return,
            "Enter" => session.go_to_hit(!event.shift_key()),
            "Escape" | "ArrowDown" => session.focus("[role=tree]"),
            _ => return,
        }
        event.prevent_default();
    };
    let count = Derived::new(move |_| {
        let (search, language) = (session.search.read(), session.language());
        search.is_active().then(|| {
            session.with_run(|run| {
                let (hits, more) = (search.positions(run), if search.is_done(run) { "" } else { "+" });
                let here = session.selected.get().and_then(|key| run.outline().find(key));
                let (here, all) = (
                    here.and_then(|id| hits.binary_search(&run.outline()[id].position).ok()),
                    grouped(hits.len() as u64),
                );
                match here.map(|here| grouped(here as u64 + 1)) {
                    Some(here) => format!("{here} / {all}{more}"),
                    None if hits.len() == 1 => say!(language, "1{more} match", "1{more} 个匹配"),
                    None => say!(language, "{all}{more} matches", "{all}{more} 个匹配"),
                }
            })
        })
    });
    let steps = move || {
        let previous = button(session, "Previous match", "上一个匹配")
            .icon(icon::UP)
            .key("N")
            .on(move || session.go_to_hit(false));
        group(
            "sl-buttons",
            vec![
                previous,
                button(session, "Next match", "下一个匹配")
                    .icon(icon::DOWN)
                    .key("n")
                    .on(move || session.go_to_hit(true)),
            ],
        )
    };
    let label = move || session.pick("Search", "搜索");
    element("div", "sl-search")
        .child(
            element("input", "")
                .set("type", "search")
                .node_ref(input)
                .bind("placeholder", label)
                .bind("aria-label", label)
                .set("autocomplete", "off")
                .set("spellcheck", "false")
                .on("input", commit)
                .on("keydown", on_key),
        )
        .child(element("span", "sl-match-count").set("aria-live", "polite").text(move || count.get()))
        .child(when(move || count.read().is_some(), steps))
        .into_any()
}

/// The bar stays open while a filter is on, so that rows are never missing without a sign.
pub(super) fn is_open(session: Session) -> bool {
    session.shows_filters.get() || session.place.read().filters.any()
}

pub(super) fn toggle(session: Session) {
    let was_open = untrack(|| is_open(session));
    session.shows_filters.set(!was_open);
    session.place.write().filters = Filters::default();
    session.focus(if was_open { "[role=tree]" } else { ".sl-filters button" });
}

pub(super) fn filter_bar(session: Session) -> AnyView {
    let filters = Derived::new(move |_| session.place.read().filters.clone());
    let change = move |change: &dyn Fn(&mut Filters)| {
        session.shows_filters.set(true);
        change(&mut session.place.write().filters);
    };
    let names = Derived::new(move |_| session.snapshot.read().tool_names());
    let options = move || {
        let (chosen, names) = (filters.read().tool.clone(), names.read());
        let is_chosen = |name: &str| chosen.as_deref() == Some(name);
        let listed = names.iter().enumerate().filter(|(place, name)| *place < MOST_TOOLS_LISTED || is_chosen(name));
        let any = (String::new(), session.pick("Any tool", "任意工具").to_string(), chosen.is_none());
        let options =
            std::iter::once(any).chain(listed.map(|(_, name)| (name.to_string(), inert(name), is_chosen(name))));
        Some(
            options
                .map(|(value, label, is_chosen)| {
                    element("option", "").set("value", value).set("prop:selected", is_chosen).child(label)
                })
                .collect::<Vec<_>>()
                .into_any(),
        )
    };
    let set_tool = move |event: Event| {
        change(&|filters| filters.tool = Some(event_target_value(&event)).filter(|tool| !tool.is_empty()))
    };
    let floor = NodeRef::<Input>::new();
    let parse =
        |text: String| crate::json::parse_decimal(text.as_bytes()).and_then(Length::from_fractional_milliseconds);
    effect(move || {
        let wanted = filters.read().slower_than;
        if let Some(input) = floor.get().filter(|input| parse(input.value()) != wanted) {
            input.set_value(&wanted.map(crate::derive::duration::milliseconds).unwrap_or_default());
        }
    });
    // Shortcuts are off inside a field, so it needs its own way out.
    let leave = move |event: KeyboardEvent| {
        if event.key() == "Escape" && !is_composing(&event) {
            session.focus("[role=tree]");
        }
    };
    let fields = all![
        element("select", "")
            .bind("aria-label", move || session.pick("Tool", "工具"))
            .on("keydown", leave)
            .on("change", set_tool)
            .child(dynamic(options)),
        element("label", "")
            .text(move || session.pick("Slower than", "慢于"))
            .child(
                element("input", "")
                    .set("type", "number")
                    .set("min", "0")
                    .set("step", "any")
                    .node_ref(floor)
                    .on("keydown", leave)
                    .on("input", move |event: web_sys::Event| change(
                        &|filters| filters.slower_than = parse(event_target_value(&event))
                    ))
            )
            .child("ms")
    ];
    let from_account = move || {
        let text = describe(session, &filters.read())?;
        let keep_own = |filters: &mut Filters| {
            let Filters { failures, exits, tool, slower_than, .. } = std::mem::take(filters);
            *filters = Filters { failures, exits, tool, slower_than, ..Filters::default() };
        };
        Some(labelled_button("sl-button", text + " ✕", Some(true), move || change(&keep_own)))
    };
    let fold = move |level, english, chinese, key| {
        button(session, english, chinese).key(key).on(move || session.fold_all(level))
    };
    let folds = vec![
        dynamic(move || Some(span("", session.pick("Fold", "折叠").into()))),
        fold(Level::Calls, "Calls", "调用", "["),
        fold(Level::Steps, "Steps", "步骤", "{"),
        fold(Level::Turns, "Turns", "轮次", "}"),
        button(session, "Unfold all", "全部展开").key("]").on(move || session.change_folds(|folds| folds.clear())),
    ];
    let controls = vec![
        button(session, "Failures", "失败")
            .pressed(move || filters.read().failures)
            .on(move || change(&|filters| filters.failures ^= true)),
        button(session, "Non-zero exits", "非零退出")
            .pressed(move || filters.read().exits)
            .on(move || change(&|filters| filters.exits ^= true)),
        fields.into_any(),
        dynamic(from_account),
        group("sl-buttons sl-folds", folds),
    ];
    group("sl-filters", controls)
}

/// Names the filters that a figure of the time account set.
fn describe(session: Session, filters: &Filters) -> Option<String> {
    let language = session.language();
    let name = |key| session.with_node(key, |run, id| short_name(run, id, language)).or(key.map(|_| "?".into()));
    let pieces = [
        filters.part.map(|part| part.label(language).into()),
        filters.on_chain.then(|| language.pick("Critical chain", "关键链").into()),
        filters.with_tokens.then(|| language.pick("With tokens", "含 token 用量").into()),
        name(filters.same_as).map(|name| say!(language, "Same as {name}", "与 {name} 相同")),
        name(filters.within).map(|name| say!(language, "In {name}", "位于 {name}")),
    ];
    pieces.into_iter().flatten().reduce(|first, second| format!("{first} · {second}"))
}
