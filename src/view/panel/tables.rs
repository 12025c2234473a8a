//! The account's tables: requests by model, calls by tool, and identical calls.

use super::parts::{Figure, Heading, remark};
use crate::state::Screen;
use crate::view::controls::{Button, Link};
use leptos::either::Either;
use leptos::prelude::*;
use std::cmp::Ordering;
use sublane_core::derive::search::Filters;
use sublane_core::phrase::{Words, say};
use sublane_core::present::payload::inert;
use sublane_core::present::profile::{ModelLine, TallyLine};
use sublane_core::present::totals::count;
use sublane_core::present::{duration, money, row};

const MOST_TOOLS: usize = 60;

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Tool,
    Calls,
    Failed,
    Total,
    Median,
    Slowest,
}

impl Column {
    const ALL: [(Self, Words); 6] = [
        (Self::Tool, Words("Tool", "工具")),
        (Self::Calls, Words("Calls", "调用")),
        (Self::Failed, Words("Failed", "失败")),
        (Self::Total, Words("Total", "合计")),
        (Self::Median, Words("Median", "中位数")),
        (Self::Slowest, Words("Slowest", "最慢")),
    ];

    fn compare(
        self,
        TallyLine { tally: first, .. }: &TallyLine,
        TallyLine { tally: second, .. }: &TallyLine,
    ) -> Ordering {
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

pub(super) fn left_out(screen: Screen, count: usize) -> impl IntoView {
    (count > 0).then(|| remark(say!(screen.language.get(), "And {count} more.", "另有 {count} 项。")))
}

#[component]
pub(super) fn ToolTable() -> impl IntoView {
    let screen = Screen::current();
    let sorted_by = RwSignal::new(Column::Total);
    let is_rising = RwSignal::new(false);
    let lines = Memo::new(move |_| {
        let mut lines = screen.studies.profile.read().as_ref().map(|profile| profile.tools.clone()).unwrap_or_default();
        let column = sorted_by.get();
        let is_rising = is_rising.get();
        lines.sort_by(
            |first, second| if is_rising { column.compare(first, second) } else { column.compare(second, first) },
        );
        lines
    });
    let header = move |(column, words): (Column, Words)| {
        let order =
            move || (sorted_by.get() == column).then(|| if is_rising.get() { "ascending" } else { "descending" });
        let sort = move || {
            is_rising.set(if sorted_by.get() == column { !is_rising.get() } else { column == Column::Tool });
            sorted_by.set(column);
        };
        view! { <th scope="col" aria-sort=order><Button words look="sl-sort" on_press=sort /></th> }
    };
    view! {
        <Show when=move || !lines.read().is_empty()>
            <Heading words=Words("By tool", "按工具") />
            <table class="sl-table">
                <thead><tr>{Column::ALL.map(header)}</tr></thead>
                <tbody>{move || lines.get().into_iter().take(MOST_TOOLS).map(|line| tool_row(screen, line)).collect_view()}</tbody>
            </table>
            {move || left_out(screen, lines.read().len().saturating_sub(MOST_TOOLS))}
        </Show>
    }
    .into_any()
}

fn tool_row(screen: Screen, TallyLine { tally, calls, failures, slowest, .. }: TallyLine) -> impl IntoView {
    let language = screen.language.get();
    let filters = Filters { tool: Some(tally.name.to_string()), ..Filters::default() };
    let name =
        if tally.name.is_empty() { language.pick("(not known)", "（未知）").into() } else { inert(&tally.name) };
    let bounds = tally.bounds;
    let unmeasured = tally.unmeasured;
    let failures = count(Some(failures));
    let doubts = [
        (bounds > 0).then(|| say!(language, "{bounds} timed as bounds", "{bounds} 个时长为界限")),
        (unmeasured > 0).then(|| say!(language, "{unmeasured} not measured", "{unmeasured} 个未测量")),
    ];
    let failures = match tally.failures {
        0 => Either::Left(view! { <span class="sl-doubt">{failures}</span> }),
        _ => Either::Right(view! { <Figure text=failures filters=Filters { failures: true, ..filters.clone() } /> }),
    };
    let slowest = match slowest {
        Some((slowest, key)) => {
            Either::Left(view! { <Link text=duration::of(Some(slowest)) on_press=move || screen.view.go_to(key) /> })
        }
        None => Either::Right(duration::DASH),
    };
    view! {
        <tr>
            <td>
                <Figure text=name filters=filters.clone() />
                {doubts.map(|doubt| doubt.map(|doubt| view! { <span class="sl-doubt">{doubt}</span> }))}
            </td>
            <td><Figure text=count(Some(calls)) filters /></td>
            <td>{failures}</td>
            <td>{duration::of(tally.time)}</td>
            <td>{duration::of(tally.median)}</td>
            <td>{slowest}</td>
        </tr>
    }
}

#[component]
pub(super) fn ModelTable() -> impl IntoView {
    let screen = Screen::current();
    let models = Memo::new(move |_| screen.studies.profile.read().as_ref().map(|profile| profile.models.clone()));
    let headers = [
        Words("Requests", "请求"),
        Words("Total", "合计"),
        Words("First token", "首个 token"),
        Words("Tokens/s", "Token/秒"),
        Words("Cost", "费用"),
    ];
    // A model's name is long, so it has a line of its own.
    let rows = move |ModelLine { tally, requests, first_token, speed, cost }| {
        let filters = Filters { model: Some(tally.name.to_string()), ..Filters::default() };
        let name = if tally.name.is_empty() {
            screen.say(Words("(not logged)", "（未记录）")).into()
        } else {
            inert(&tally.name)
        };
        view! {
            <tbody>
                <tr><th scope="rowgroup" colspan=headers.len()><Figure text=name filters=filters.clone() /></th></tr>
                <tr>
                    <td><Figure text=count(Some(requests)) filters /></td>
                    <td>{duration::of(tally.time)}</td>
                    <td>{duration::of(first_token)}</td>
                    <td>{speed.map_or(duration::DASH.into(), row::speed)}</td>
                    <td>{money::estimate(cost)}</td>
                </tr>
            </tbody>
        }
    };
    move || {
        models.get().filter(|models| !models.is_empty()).map(|models| {
            let has_first_token = models.iter().any(|model| model.first_token.is_some());
            view! {
                <Heading words=Words("By model", "按模型") />
                <table class="sl-figures sl-models">
                    <thead><tr>{headers.map(|words| view! { <th scope="col">{screen.say(words)}</th> })}</tr></thead>
                    {models.into_iter().map(rows).collect_view()}
                </table>
                {has_first_token.then(|| remark(screen.say(Words("The time to the first token is a median.", "首个 token 的用时为中位数。")).into()))}
            }
        })
    }
}

#[component]
pub(super) fn Repeats() -> impl IntoView {
    let screen = Screen::current();
    let repeats = Memo::new(move |_| {
        screen.studies.profile.read().as_ref().map(|profile| (profile.repeats.clone(), profile.unlisted_repeats))
    });
    let line = |TallyLine { tally, calls, first, text, .. }| {
        view! {
            <div class="sl-part">
                <Figure text filters=Filters { same_as: Some(first), ..Filters::default() } />
                <span class="sl-figure">{format!("×{}", count(Some(calls)))}</span>
                <span class="sl-aside">{duration::of(tally.time)}</span>
            </div>
        }
    };
    move || {
        repeats.get().filter(|(lines, _)| !lines.is_empty()).map(|(lines, more)| {
            view! {
                <Heading words=Words("Identical calls", "重复的相同调用") />
                <div class="sl-parts sl-repeats">{lines.into_iter().map(line).collect_view()}</div>
                {left_out(screen, more)}
            }
        })
    }
}
