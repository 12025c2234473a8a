//! The account's table of calls by tool, which sorts by any column.

use super::parts::{FilterLink, Heading, left_out_remark};
use crate::state::{Screen, Viewer};
use crate::view::controls::{Button, LinkButton};
use leptos::either::Either;
use leptos::prelude::*;
use std::cmp::Ordering;
use sublane_core::derive::search::Filters;
use sublane_core::phrase::{Words, say};
use sublane_core::present::duration;
use sublane_core::present::payload::escape_controls;
use sublane_core::present::time_figures::{SlowestCall, TallyLine};
use sublane_core::present::totals::count;

const MOST_TOOLS: usize = 60;

#[derive(Clone, Copy, PartialEq)]
enum ToolColumn {
    Tool,
    Calls,
    Failed,
    Total,
    Median,
    Slowest,
}

impl ToolColumn {
    const ALL: [Self; 6] = [Self::Tool, Self::Calls, Self::Failed, Self::Total, Self::Median, Self::Slowest];

    fn heading(self) -> Words {
        match self {
            Self::Tool => Words("Tool", "工具"),
            Self::Calls => Words("Calls", "调用"),
            Self::Failed => Words("Failed", "失败"),
            Self::Total => Words("Total", "合计"),
            Self::Median => Words("Median", "中位数"),
            Self::Slowest => Words("Slowest", "最慢"),
        }
    }

    /// The tools' names break a tie.
    fn compare(self, first: &TallyLine, second: &TallyLine) -> Ordering {
        let first = &first.tally;
        let second = &second.tally;
        let order = match self {
            Self::Tool => Ordering::Equal,
            Self::Calls => first.calls.cmp(&second.calls),
            Self::Failed => first.failures.cmp(&second.failures),
            Self::Total => first.time.cmp(&second.time),
            Self::Median => first.median.cmp(&second.median),
            Self::Slowest => first.slowest.cmp(&second.slowest),
        };
        order.then_with(|| first.name.cmp(&second.name))
    }
}

#[derive(Clone, Copy)]
struct ToolSorting {
    column: RwSignal<ToolColumn>,
    is_ascending: RwSignal<bool>,
}

impl ToolSorting {
    fn sort(self, lines: &mut [TallyLine]) {
        let column = self.column.get();
        let is_ascending = self.is_ascending.get();
        lines.sort_by(|first, second| {
            let order = column.compare(first, second);
            if is_ascending { order } else { order.reverse() }
        });
    }

    /// Names sort upwards at first, and figures downwards. Choosing the same column again reverses the order.
    fn choose(self, column: ToolColumn) {
        let is_ascending =
            if self.column.get() == column { !self.is_ascending.get() } else { column == ToolColumn::Tool };
        self.is_ascending.set(is_ascending);
        self.column.set(column);
    }

    fn aria_sort(self, column: ToolColumn) -> Option<&'static str> {
        if self.column.get() != column {
            return None;
        }
        Some(if self.is_ascending.get() { "ascending" } else { "descending" })
    }
}

#[component]
pub(super) fn ToolTable() -> impl IntoView {
    let screen = Screen::current();
    let figures = Viewer::current().figures.time;
    let sorting = ToolSorting { column: RwSignal::new(ToolColumn::Total), is_ascending: RwSignal::new(false) };
    let lines = Memo::new(move |_| {
        let mut lines = figures.read().as_ref().map(|figures| figures.tools.clone()).unwrap_or_default();
        sorting.sort(&mut lines);
        lines
    });
    let rows = move || {
        let listed = lines.get().into_iter().take(MOST_TOOLS);
        listed.map(|line| tool_row(screen, line)).collect_view()
    };
    view! {
        <Show when=move || !lines.read().is_empty()>
            <Heading words=Words("By tool", "按工具") />
            <table class="sl-table">
                <thead>
                    <tr>{ToolColumn::ALL.map(|column| column_header(column, sorting))}</tr>
                </thead>
                <tbody>{rows}</tbody>
            </table>
            {move || left_out_remark(screen, lines.read().len().saturating_sub(MOST_TOOLS))}
        </Show>
    }
    .into_any()
}

fn column_header(column: ToolColumn, sorting: ToolSorting) -> impl IntoView {
    view! {
        <th scope="col" aria-sort=move || sorting.aria_sort(column)>
            <Button words=column.heading() class="sl-sort" on_press=move || sorting.choose(column) />
        </th>
    }
}

fn tool_row(screen: Screen, line: TallyLine) -> impl IntoView {
    let TallyLine { tally, calls, failures, slowest, .. } = line;
    let language = screen.language.get();
    let filters = Filters { tool: Some(tally.name.to_string()), ..Filters::default() };
    let name = if tally.name.is_empty() {
        language.pick("(not known)", "（未知）").into()
    } else {
        escape_controls(&tally.name)
    };
    let bounds = tally.bounds;
    let unmeasured = tally.unmeasured;
    let caveats = [
        (bounds > 0).then(|| say!(language, "{bounds} timed as bounds", "{bounds} 个时长为界限")),
        (unmeasured > 0).then(|| say!(language, "{unmeasured} not measured", "{unmeasured} 个未测量")),
    ];
    let failures = count(Some(failures));
    let failures = if tally.failures == 0 {
        Either::Left(faint_text(failures))
    } else {
        Either::Right(view! { <FilterLink text=failures filters=Filters { failures: true, ..filters.clone() } /> })
    };
    let slowest = match slowest {
        Some(SlowestCall { time, key }) => {
            let text = duration::of(Some(time));
            Either::Left(view! { <LinkButton text on_press=move || screen.view.go_to(key) /> })
        }
        None => Either::Right(duration::DASH),
    };
    view! {
        <tr>
            <td>
                <FilterLink text=name filters=filters.clone() />
                {caveats.map(|caveat| caveat.map(faint_text))}
            </td>
            <td><FilterLink text=count(Some(calls)) filters /></td>
            <td>{failures}</td>
            <td>{duration::of(tally.time)}</td>
            <td>{duration::of(tally.median)}</td>
            <td>{slowest}</td>
        </tr>
    }
}

fn faint_text(text: String) -> impl IntoView {
    view! { <span class="sl-doubt">{text}</span> }
}
