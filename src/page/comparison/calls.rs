//! The aligned calls of a comparison. Only those in view exist.

use super::runs::{BASE_SIDE, ComparedRuns, OTHER_SIDE};
use crate::page::virtual_rows::{FIRST_ARIA_ROW_INDEX, RowGroup, TABLE_ROW_HEIGHT, VirtualRows};
use leptos::html::Div;
use leptos::prelude::*;
use std::sync::Arc;
use sublane::state::Screen;
use sublane::view::browser::pixels;
use sublane::view::controls::LinkButton;
use sublane_core::derive::compare::DigestCall;
use sublane_core::names::name_of;
use sublane_core::phrase::{Language, Words, say};
use sublane_core::present::comparison::Comparison;
use sublane_core::present::comparison::sheet::{CHANGE, CallLine, SIDES};
use sublane_core::snapshot::Bound;

/// A jump leaves this many rows above its goal.
const ROWS_ABOVE_JUMP: usize = 3;
const DEEPEST_INDENT: usize = 8;
const CALLS: Words = Words("Calls", "调用");

/// What every row of the table is drawn from.
#[derive(Clone)]
struct CallTable {
    runs: ComparedRuns,
    comparison: Arc<Comparison>,
    language: Language,
    /// The length of a bar that fills its cell.
    longest_call_nanoseconds: f64,
    /// The row that the user last jumped to.
    chosen_row: RwSignal<Option<usize>>,
}

#[component]
pub(super) fn ComparedCalls(
    runs: ComparedRuns,
    comparison: Arc<Comparison>,
    scroller: NodeRef<Div>,
    offset: RwSignal<f64>,
) -> impl IntoView {
    let language = Screen::current().language.get_untracked();
    let row_count = comparison.alignment.len();
    let longest_call_nanoseconds = comparison.longest_call();
    let table = CallTable { runs, comparison, language, longest_call_nanoseconds, chosen_row: RwSignal::new(None) };
    let rows = VirtualRows::new(scroller, offset, row_count.into());
    let jump_links = table.jump_links(rows);
    let headings = [CALLS, SIDES[BASE_SIDE], SIDES[OTHER_SIDE], CHANGE];
    let headings = headings.map(|heading| view! { <div role="columnheader">{heading.say(language)}</div> });
    let row = move |index: usize| table.row(index);
    view! {
        <div class="sl-jumps">{jump_links}</div>
        <div
            class="sl-aligned"
            role="table"
            hidden=row_count == 0
            aria-label=CALLS.say(language)
            aria-rowcount=row_count + 1
            style=("--_row", pixels(TABLE_ROW_HEIGHT))
        >
            <div role="row" aria-rowindex="1">{headings}</div>
            <RowGroup rows>
                <For each=move || rows.drawn.get() key=|index| *index children=row />
            </RowGroup>
        </div>
    }
    .into_any()
}

impl CallTable {
    /// Links to the first divergence, and to the calls that changed most.
    fn jump_links(&self, rows: VirtualRows) -> Vec<impl IntoView + use<>> {
        let language = self.language;
        let alignment = &self.comparison.alignment;
        let mut links = Vec::new();
        if let Some(index) = alignment.first_divergence {
            links.push(self.jump_link(rows, index, language.pick("First divergence", "首个分歧").into()));
        }
        for &index in &alignment.largest_changes {
            let line = CallLine::of(&self.comparison, index, language).line;
            let name = line.name;
            let change = line.change;
            links.push(self.jump_link(rows, index, say!(language, "{name}: {change}", "{name}：{change}")));
        }
        links
    }

    fn jump_link(&self, rows: VirtualRows, index: usize, text: String) -> impl IntoView + use<> {
        let chosen_row = self.chosen_row;
        let jump = move || {
            chosen_row.set(Some(index));
            rows.scroll_to_row(index.saturating_sub(ROWS_ABOVE_JUMP));
        };
        view! { <LinkButton text on_press=jump /> }
    }

    fn row(&self, index: usize) -> impl IntoView + use<> {
        let aligned = self.comparison.row(index);
        let CallLine { line, depth, sign, marks } = CallLine::of(&self.comparison, index, self.language);
        let sides = [BASE_SIDE, OTHER_SIDE];
        let bars = sides.map(|side| self.time_bar(side, aligned.calls[side]?));
        let figures = sides.map(|side| self.figure_cell(side, aligned.calls[side], &line.figures[side]));
        let is_marked = !marks.is_empty();
        let marks = marks.into_iter().map(|mark| view! { <mark>{mark}</mark> }).collect_view();
        let chosen_row = self.chosen_row;
        let is_chosen = move || chosen_row.get() == Some(index);
        let hint = line.detail.clone();
        let indent = depth.min(DEEPEST_INDENT).to_string();
        view! {
            <div
                role="row"
                aria-rowindex=index + FIRST_ARIA_ROW_INDEX
                data-match=name_of(aligned.kind())
                class:sl-marked=is_marked
                class:sl-chosen=is_chosen
            >
                <div role="cell" class="sl-aligned-call" title=hint style=("--_depth", indent)>
                    <span class="sl-sign">{sign}</span>
                    <span class="sl-name">{line.name}</span>
                    <bdi>{line.detail}</bdi>
                    {marks}
                </div>
                <div class="sl-aligned-bars" aria-hidden="true">{bars}</div>
                {figures}
                <div role="cell" data-direction=name_of(line.direction)>{line.change}</div>
            </div>
        }
    }

    /// `None` if the call's time is not known.
    fn time_bar(&self, side: usize, call: &DigestCall) -> Option<impl IntoView + use<>> {
        let time = call.time?;
        let percent = time.value.nanoseconds() as f64 * 100.0 / self.longest_call_nanoseconds;
        let width = format!("{percent:.2}%");
        let is_bounded = time.bound != Bound::Exact;
        Some(view! { <i data-side=side class:sl-bounded=is_bounded style:width=width></i> })
    }

    /// The cell is empty if this side has no such call.
    fn figure_cell(&self, side: usize, call: Option<&DigestCall>, figure: &str) -> impl IntoView + use<> {
        let button = call.map(|call| self.call_button(side, call, figure.to_string()));
        view! { <div role="cell">{button}</div> }
    }

    fn call_button(&self, side: usize, call: &DigestCall, figure: String) -> impl IntoView + use<> {
        let runs = self.runs;
        let key = call.key;
        let run = SIDES[side].say(self.language);
        let hint = say!(self.language, "Show this call in its run ({run})", "在其运行中查看此调用（{run}）");
        let go_to_call = move |_| runs.go_to_call(side, key);
        view! {
            <button type="button" class="sl-link" data-failed=call.failed title=hint on:click=go_to_call>
                {figure}
            </button>
        }
    }
}
