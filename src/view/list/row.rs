//! One row of either view.

use super::lane::lane;
use crate::state::{Screen, ScreenId, ShownRow};
use crate::view::browser::pixels;
use crate::view::controls::{line_counts, marked_text};
use leptos::attr::custom::custom_attribute;
use leptos::either::Either;
use leptos::prelude::*;
use std::sync::Arc;
use sublane_core::names::name_of;
use sublane_core::phrase::{Language, Words};
use sublane_core::present::cell::{Badge, Cell, MarkedPath, MarkedText, StepMarker};
use sublane_core::present::duration;
use sublane_core::present::place::Tab;
use sublane_core::present::row::RowKind;
use sublane_core::snapshot::{Bound, Timing};

/// The share of a full indent that each level takes in the Waterfall.
const LANE_INDENT_SHARE: f64 = 0.5;
const LEDGER_INDENT_SHARE: f64 = 1.0;

#[component]
pub(super) fn ListRow(
    tab: Tab,
    shown: Memo<Option<Arc<ShownRow>>>,
    /// False for the turn's header that sticks above the list, which is no item of the list.
    #[prop(optional)]
    is_item: bool,
) -> impl IntoView {
    let screen_id = Screen::current().id;
    // One closure for the whole row: its elements are kept, and only what differs is written.
    move || {
        let shown = shown.get()?;
        let key = shown.key;
        let cell = &shown.cell;
        let row = &cell.row;
        let ledger = LedgerAttributes::new(cell, tab);
        let is_expanded = if is_item { cell.expanded } else { None };
        let contents = if tab == Tab::Trajectory {
            Either::Left(trajectory_contents(cell, shown.language))
        } else {
            Either::Right(waterfall_contents(screen_id, &shown))
        };
        Some(view! {
            <div
                class=if is_item { "sl-row" } else { "sl-row sl-sticky" }
                part=part_names(cell, tab)
                id=is_item.then(|| format!("{screen_id}-{key}"))
                role=is_item.then_some("treeitem")
                aria-hidden=(!is_item).then_some("true")
                {..custom_attribute("aria-level", is_item.then_some(cell.level))}
                aria-selected=is_item.then(|| cell.flags.is_selected.to_string())
                aria-expanded=is_expanded.map(|is_expanded| is_expanded.to_string())
                aria-description=description(cell, shown.language)
                data-key=key.to_string()
                data-row=category_of(row.kind)
                data-kind=ledger.kind
                data-index=ledger.number
                data-timing=ledger.timing
                data-duration-ms=ledger.milliseconds
                data-at-most=ledger.is_at_most
                data-turn=(is_item && row.kind == RowKind::Turn).then_some(cell.turn)
                data-subspan=tab == Tab::Waterfall && row.kind == RowKind::SubCall
                data-failed=row.failed
                data-inherited=row.inherited
                data-hit=cell.is_hit
                data-leads=cell.step_marker.as_ref().is_some_and(|preface| preface.step.is_some())
                data-critical=cell.flags.is_on_chain
                data-lit=cell.flags.is_lit
            >
                {contents}
            </div>
        })
    }
}

/// The `data-` attributes that only a numbered row of the Trajectory has.
#[derive(Default)]
struct LedgerAttributes {
    kind: Option<&'static str>,
    number: Option<String>,
    timing: Option<&'static str>,
    milliseconds: Option<String>,
    is_at_most: bool,
}

impl LedgerAttributes {
    fn new(cell: &Cell, tab: Tab) -> Self {
        let row = &cell.row;
        if tab != Tab::Trajectory || row.number.is_none() {
            return Self::default();
        }
        let timing = if row.kind == RowKind::Message { None } else { row.timing };
        Self {
            kind: row.kind.cell().map(name_of),
            number: row.number.clone(),
            timing: timing.map(name_of),
            milliseconds: cell.length.map(duration::milliseconds),
            is_at_most: row.bound == Bound::AtMost,
        }
    }
}

/// The names by which a host's `::part()` rules reach a row.
fn part_names(cell: &Cell, tab: Tab) -> String {
    let kind = cell.row.kind;
    let mut names = vec!["row", kind.cell().map_or(category_of(kind), name_of)];
    if tab == Tab::Waterfall {
        names.push("lane");
    }
    if cell.flags.is_selected {
        names.push("selected");
    }
    if cell.row.failed {
        names.push("failed");
    }
    names.join(" ")
}

fn category_of(kind: RowKind) -> &'static str {
    match kind {
        RowKind::Turn => "turn",
        RowKind::Group => "group",
        RowKind::Note | RowKind::Request | RowKind::Child => "note",
        _ => "cell",
    }
}

/// Says for a screen reader what the row shows only by marks.
fn description(cell: &Cell, language: Language) -> Option<String> {
    let title = cell.step_marker.as_ref().map(|preface| &preface.title);
    if !cell.flags.is_on_chain {
        return title.cloned();
    }
    let on_chain = Words("on the critical chain", "位于关键链上").say(language);
    Some(match title {
        Some(title) => format!("{on_chain} · {title}"),
        None => on_chain.to_string(),
    })
}

fn trajectory_contents(cell: &Cell, language: Language) -> impl IntoView + use<> {
    let kind = cell.row.kind;
    let aside = &cell.row.aside;
    view! {
        {(kind != RowKind::Turn).then(|| preface_column(cell))}
        {number(cell)}
        {fold_control(cell, LEDGER_INDENT_SHARE)}
        {kind.cell().map(|tag| view! { <span class="sl-tag" part="tag" data-tag=name_of(tag)>{kind.tag(language)}</span> })}
        {label(cell)}
        {badges(cell)}
        {(!aside.is_empty()).then(|| view! { <span class="sl-aside">{aside.clone()}</span> })}
        {duration_column(cell)}
    }
}

fn waterfall_contents(screen_id: ScreenId, shown: &ShownRow) -> impl IntoView + use<> {
    let cell = &shown.cell;
    view! {
        <div class="sl-lane-label">
            {number(cell)}
            {fold_control(cell, LANE_INDENT_SHARE)}
            {label(cell)}
            {badges(cell)}
        </div>
        {shown.drawing.as_ref().map(|drawing| lane(screen_id, drawing))}
        {duration_column(cell)}
    }
}

fn preface_column(cell: &Cell) -> Option<impl IntoView + use<>> {
    if cell.row.kind == RowKind::Group && cell.step_marker.is_none() {
        return None;
    }
    let mark = cell.step_marker.clone().map(preface_mark);
    Some(view! { <span class="sl-preface" aria-hidden="true">{mark}</span> })
}

/// The keyboard reaches the mark by the left arrow, as it does any parent.
fn preface_mark(preface: StepMarker) -> impl IntoView {
    let StepMarker { key, step, has_reasoning, title, expanded, is_selected, is_hit } = preface;
    view! {
        <span class="sl-mark" data-key=key.to_string() data-chosen=is_selected data-found=is_hit title=title>
            {expanded.map(|expanded| view! { <span class="sl-step-twisty" data-open=expanded /> })}
            <span class="sl-step" data-step=step data-reasoned=has_reasoning />
        </span>
    }
}

fn number(cell: &Cell) -> Option<impl IntoView + use<>> {
    let is_header = matches!(cell.row.kind, RowKind::Turn | RowKind::Group);
    if is_header && cell.row.nesting == 0 {
        return None;
    }
    let number = cell.row.number.as_ref().map(|number| format!("#{number}")).unwrap_or_default();
    Some(view! { <span class="sl-number">{number}</span> })
}

/// The control also makes the row's indent. A row that cannot fold has a blank there.
fn fold_control(cell: &Cell, indent_share: f64) -> impl IntoView + use<> {
    let class = if cell.expanded.is_some() { "sl-twisty" } else { "sl-leaf" };
    view! { <span class=class aria-hidden="true" style:margin-left=pixels(cell.indent() * indent_share) /> }
}

fn label(cell: &Cell) -> impl IntoView + use<> {
    let MarkedPath { folders, file_name } = &cell.path;
    let is_call = matches!(cell.row.kind, RowKind::Tool | RowKind::SubCall);
    view! {
        <span class="sl-label" part="label" class:sl-call=is_call>
            <span class="sl-name">{marked_text(cell.name.clone())}</span>
            <span class="sl-text">
                {span_unless_empty("sl-words", &cell.text)}
                {span_unless_empty("sl-folders", folders)}
                {span_unless_empty("sl-file", file_name)}
            </span>
            {cell.row.changed.map(line_counts)}
            {span_unless_empty("sl-error", &cell.error)}
            {span_unless_empty("sl-excerpt", &cell.excerpt)}
        </span>
    }
}

fn span_unless_empty(class: &'static str, text: &MarkedText) -> Option<impl IntoView + use<>> {
    if text.pieces.is_empty() {
        return None;
    }
    Some(view! { <span class=class>{marked_text(text.clone())}</span> })
}

fn badges(cell: &Cell) -> impl IntoView + use<> {
    let badge = |Badge { tone, text }| view! { <span class="sl-chip" data-tone=name_of(tone)>{text}</span> };
    cell.badges.iter().cloned().map(badge).collect::<Vec<_>>()
}

fn duration_column(cell: &Cell) -> impl IntoView + use<> {
    let unmeasured_timing = cell.row.timing.filter(|timing| *timing != Timing::Measured);
    view! {
        <span class="sl-duration" part="duration" title=cell.duration_title data-slow=cell.is_slow data-sign=unmeasured_timing.map(name_of)>
            {cell.row.duration.clone()}
        </span>
    }
}
