//! One row of either view.

use super::lane::lane;
use crate::state::{Screen, ShownRow};
use crate::view::browser::pixels;
use crate::view::controls::{line_counts, marked};
use leptos::attr::custom::custom_attribute;
use leptos::either::Either;
use leptos::prelude::*;
use std::sync::Arc;
use sublane_core::names::name_of;
use sublane_core::phrase::{Language, Words};
use sublane_core::present::cell::{Badge, Cell, Marked, Preface};
use sublane_core::present::duration;
use sublane_core::present::place::Tab;
use sublane_core::present::row::RowKind;
use sublane_core::snapshot::{Bound, Timing};

/// Unless it is an item of the list, it is the turn's header that sticks above the list.
#[component]
pub(super) fn Row(tab: Tab, shown: Memo<Option<Arc<ShownRow>>>, #[prop(optional)] is_item: bool) -> impl IntoView {
    let screen = Screen::current().id;
    // One closure for the whole row: its elements are kept, and only what differs is written.
    move || {
        let shown = shown.get()?;
        let ShownRow { key, ref cell, ref drawing, language } = *shown;
        let row = &cell.row;
        let is_cell = tab == Tab::Trajectory && row.number.is_some();
        let sort = match row.kind {
            RowKind::Turn => "turn",
            RowKind::Group => "group",
            RowKind::Note | RowKind::Request | RowKind::Child => "note",
            _ => "cell",
        };
        let contents = if tab == Tab::Trajectory {
            Either::Left(ledger_entry(cell, language))
        } else {
            Either::Right(view! {
                <div class="sl-lane-label">{number(cell)} {twisty(cell, 0.5)} {label(cell)} {badges(cell)}</div>
                {drawing.clone().map(|drawing| lane(screen, drawing))}
                {length(cell)}
            })
        };
        Some(view! {
            <div
                class=if is_item { "sl-row" } else { "sl-row sl-sticky" }
                id=is_item.then(|| format!("{screen}-{key}"))
                role=is_item.then_some("treeitem")
                aria-hidden=(!is_item).then_some("true")
                {..custom_attribute("aria-level", is_item.then_some(cell.level))}
                aria-selected=is_item.then(|| cell.handling.is_selected.to_string())
                aria-expanded=cell.expanded.filter(|_| is_item).map(|expanded| expanded.to_string())
                aria-description=description(cell, language)
                data-key=key.to_string()
                data-row=sort
                data-kind=row.kind.cell().filter(|_| is_cell).map(name_of)
                data-index=row.number.clone().filter(|_| is_cell)
                data-timing=row.timing.filter(|_| is_cell && row.kind != RowKind::Message).map(name_of)
                data-duration-ms=cell.length.filter(|_| is_cell).map(duration::milliseconds)
                data-at-most=is_cell && row.bound == Bound::AtMost
                data-turn=(is_item && row.kind == RowKind::Turn).then_some(cell.turn)
                data-subspan=tab == Tab::Waterfall && row.kind == RowKind::Sub
                data-failed=row.failed
                data-inherited=row.inherited
                data-hit=cell.is_hit
                data-leads=cell.preface.as_ref().is_some_and(|preface| preface.step.is_some())
                data-critical=cell.handling.is_on_chain
                data-lit=cell.handling.is_lit
            >
                {contents}
            </div>
        })
    }
}

fn description(cell: &Cell, language: Language) -> Option<String> {
    let on_chain =
        cell.handling.is_on_chain.then(|| Words("on the critical chain", "位于关键链上").say(language).to_string());
    on_chain
        .into_iter()
        .chain(cell.preface.as_ref().map(|preface| preface.title.clone()))
        .reduce(|first, second| format!("{first} · {second}"))
}

fn ledger_entry(cell: &Cell, language: Language) -> impl IntoView + use<> {
    let kind = cell.row.kind;
    let aside = Some(cell.row.aside.clone()).filter(|aside| !aside.is_empty());
    view! {
        {(cell.row.kind != RowKind::Turn).then(|| preface(cell.preface.clone(), cell.row.kind))}
        {number(cell)}
        {twisty(cell, 1.0)}
        {kind.cell().map(|tag| view! { <span class="sl-tag" data-tag=name_of(tag)>{kind.tag(language)}</span> })}
        {label(cell)}
        {badges(cell)}
        {aside.map(|aside| view! { <span class="sl-aside">{aside}</span> })}
        {length(cell)}
    }
}

/// The keyboard reaches it by the left arrow, as it does any parent.
fn preface(preface: Option<Preface>, kind: RowKind) -> impl IntoView {
    let mark = |Preface { key, step, has_reasoning, title, expanded, is_selected, is_hit }| {
        view! {
            <span class="sl-mark" data-key=key.to_string() data-chosen=is_selected data-found=is_hit title=title>
                {expanded.map(|expanded| view! { <span class="sl-step-twisty" data-open=expanded /> })}
                <span class="sl-step" data-step=step data-reasoned=has_reasoning />
            </span>
        }
    };
    (kind != RowKind::Group || preface.is_some())
        .then(|| view! { <span class="sl-preface" aria-hidden="true">{preface.map(mark)}</span> })
}

fn number(cell: &Cell) -> impl IntoView + use<> {
    let number = cell.row.number.as_ref().map(|number| format!("#{number}")).unwrap_or_default();
    (!matches!(cell.row.kind, RowKind::Turn | RowKind::Group) || cell.row.nesting > 0)
        .then(|| view! { <span class="sl-number">{number}</span> })
}

/// The indent and the fold control. `step` is the share of a full indent that each level takes.
fn twisty(cell: &Cell, step: f64) -> impl IntoView + use<> {
    let class = if cell.expanded.is_some() { "sl-twisty" } else { "sl-leaf" };
    view! { <span class=class aria-hidden="true" style:margin-left=pixels(cell.indent() * step) /> }
}

fn label(cell: &Cell) -> impl IntoView + use<> {
    let given = |class: &'static str, text: &Marked| {
        (!text.0.is_empty()).then(|| view! { <span class=class>{marked(text.clone())}</span> })
    };
    let [folders, name] = &cell.path;
    let is_call = matches!(cell.row.kind, RowKind::Tool | RowKind::Sub);
    view! {
        <span class="sl-label" class:sl-call=is_call>
            <span class="sl-name">{marked(cell.name.clone())}</span>
            <span class="sl-text">{given("sl-words", &cell.text)} {given("sl-folders", folders)} {given("sl-file", name)}</span>
            {cell.row.changed.map(line_counts)}
            {given("sl-error", &cell.error)}
            {given("sl-excerpt", &cell.excerpt)}
        </span>
    }
}

fn badges(cell: &Cell) -> impl IntoView + use<> {
    let badge = |Badge(tone, text): Badge| view! { <span class="sl-chip" data-tone=name_of(tone)>{text}</span> };
    cell.badges.iter().cloned().map(badge).collect::<Vec<_>>()
}

fn length(cell: &Cell) -> impl IntoView + use<> {
    view! { <span class="sl-duration" title=cell.duration_title data-sign=cell.row.timing.filter(|timing| *timing != Timing::Measured).map(name_of)>{cell.row.duration.clone()}</span> }
}
