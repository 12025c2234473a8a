//! The account's tables: calls by tool, and identical calls.

use super::{Subject, heading, remark};
use crate::derive::payload::{call_text, inert};
use crate::derive::search::Filters;
use crate::derive::tools::{self, Figure, Tally};
use crate::derive::{Key, Run, duration};
use crate::phrase::{Language, grouped, say};
use crate::sort::Sort;
use crate::view::cell::span;
use crate::view::controls::{all, button, dynamic, group};
use crate::view::dom::element;
use crate::view::reactive::{Derived, State};
use leptos::prelude::*;

const MOST_TOOLS: usize = 60;
const MOST_REPEATS: usize = 12;
const COLUMNS: [(&str, &str); 6] = [
    ("Tool", "工具"),
    ("Calls", "调用"),
    ("Failed", "失败"),
    ("Total", "合计"),
    ("Median", "中位数"),
    ("Slowest", "最慢"),
];

/// A tally with keys in place of nodes, since it may be drawn after the snapshot has been replaced.
#[derive(Clone, PartialEq)]
struct Line {
    tally: Tally,
    first: Key,
    slowest: Option<(Figure, Key)>,
    text: String,
}

fn lines(run: Run, tallies: Vec<Tally>) -> Vec<Line> {
    let line = |tally: Tally| Line {
        first: run.outline()[tally.first].key,
        slowest: tally.slowest.map(|(figure, id)| (figure, run.outline()[id].key)),
        text: run
            .node(tally.first)
            .call()
            .map(call_text)
            .map(|(name, text)| inert(&(name + &text)))
            .unwrap_or_default(),
        tally,
    };
    tallies.into_iter().map(line).collect()
}

fn figure(figure: Option<Figure>) -> String {
    figure.map_or(duration::DASH.into(), |figure| duration::bounded(figure.length, figure.at_most))
}

fn left_out(count: usize, language: Language) -> Option<AnyView> {
    (count > 0).then(|| remark(say!(language, "And {count} more.", "另有 {count} 项。")))
}

pub(super) fn by_tool(subject: Subject) -> AnyView {
    let session = subject.session;
    let lines = Derived::new(move |_| subject.read(|run, scope| lines(run, tools::by_tool(run, scope))));
    // The column, and whether the order is rising.
    let order = State::new((3_usize, false));
    let header = move |(column, (english, chinese))| {
        let sort = move || {
            order.with(|(sorted, rising)| {
                (*sorted == column).then_some(if *rising { "ascending" } else { "descending" })
            })
        };
        let press =
            move || order.update(|order| *order = (column, if order.0 == column { !order.1 } else { column == 0 }));
        element("th", "")
            .set("scope", "col")
            .bind("aria-sort", sort)
            .child(button(session, english, chinese).class("sl-sort").on(press))
    };
    let body = move || {
        let ((column, rising), mut lines) = (order.get(), lines.get());
        let rank = |line: &Line| {
            let tally = &line.tally;
            let length = [tally.time, tally.median, line.slowest.map(|(figure, _)| figure)][column.saturating_sub(3)]
                .map(|figure| figure.length);
            ([0, tally.calls, tally.failures, 0][column.min(3)], length.filter(|_| column >= 3), tally.name.clone())
        };
        lines.order_with(
            |first, second| if rising { rank(first).cmp(&rank(second)) } else { rank(second).cmp(&rank(first)) },
        );
        Some(lines.iter().take(MOST_TOOLS).map(|line| tool_row(subject, line)).collect::<Vec<_>>().into_any())
    };
    let title = move || Some(heading(session.pick("By tool", "按工具").into(), Vec::new()));
    element("div", "")
        .bind("hidden", move || lines.read().is_empty())
        .child(dynamic(title))
        .child(
            element("table", "sl-table")
                .child(
                    element("thead", "").child(
                        element("tr", "").child(COLUMNS.into_iter().enumerate().map(header).collect::<Vec<_>>()),
                    ),
                )
                .child(element("tbody", "").child(dynamic(body))),
        )
        .child(dynamic(move || left_out(lines.read().len().saturating_sub(MOST_TOOLS), session.language())))
        .into_any()
}

fn tool_row(subject: Subject, line: &Line) -> AnyView {
    let (tally, language) = (&line.tally, subject.session.language());
    let filters = Filters { tool: Some(tally.name.to_string()), ..Filters::default() };
    let name =
        if tally.name.is_empty() { language.pick("(not known)", "（未知）").into() } else { inert(&tally.name) };
    let (bounds, unmeasured) = (tally.bounds, tally.unmeasured);
    let doubts = [
        (bounds > 0).then(|| say!(language, "{bounds} at most", "{bounds} 个上界")),
        (unmeasured > 0).then(|| say!(language, "{unmeasured} not measured", "{unmeasured} 个未测量")),
    ];
    let doubts = doubts.into_iter().flatten().map(|doubt| span("sl-doubt", doubt)).collect::<Vec<_>>();
    let failures = grouped(tally.failures as u64);
    let cells = [
        all![subject.leading_to(name, filters.clone()), doubts],
        subject.leading_to(grouped(tally.calls as u64), filters.clone()),
        if tally.failures > 0 {
            subject.leading_to(failures, Filters { failures: true, ..filters })
        } else {
            span("sl-doubt", failures)
        },
        figure(tally.time).into_any(),
        figure(tally.median).into_any(),
        line.slowest
            .map_or_else(|| figure(None).into_any(), |(slowest, key)| subject.going_to(figure(Some(slowest)), key)),
    ];
    element("tr", "").child(cells.into_iter().map(|cell| element("td", "").child(cell)).collect::<Vec<_>>()).into_any()
}

pub(super) fn repeated(subject: Subject) -> AnyView {
    let repeats = Derived::new(move |_| {
        subject.read(|run, scope| {
            let mut tallies = tools::repeated(run, scope);
            let more = tallies.drain(MOST_REPEATS.min(tallies.len())..).count();
            (lines(run, tallies), more)
        })
    });
    dynamic(move || {
        let (language, (lines, more)) = (subject.session.language(), repeats.get());
        let draw = |line: &Line| {
            let link =
                subject.leading_to(line.text.clone(), Filters { same_as: Some(line.first), ..Filters::default() });
            group(
                "sl-part",
                vec![
                    link,
                    span("sl-figure", format!("×{}", grouped(line.tally.calls as u64))),
                    span("sl-aside", figure(line.tally.time)),
                ],
            )
        };
        let title = heading(language.pick("Identical calls", "重复的相同调用").into(), Vec::new());
        (!lines.is_empty()).then(|| {
            all![title, group("sl-parts sl-repeats", lines.iter().map(draw).collect()), left_out(more, language)]
        })
    })
}
