//! The account's fixed tables: requests by model, and identical calls.

use super::parts::{FilterLink, Heading, left_out_remark, remark};
use crate::state::{Screen, Viewer};
use leptos::prelude::*;
use sublane_core::derive::search::Filters;
use sublane_core::phrase::{Language, Words};
use sublane_core::present::payload::escape_controls;
use sublane_core::present::time_figures::{ModelLine, TallyLine};
use sublane_core::present::totals::count;
use sublane_core::present::{duration, money, row};

const MODEL_HEADINGS: [Words; 5] = [
    Words("Requests", "请求"),
    Words("Total", "合计"),
    Words("First token", "首个 token"),
    Words("Tokens/s", "Token/秒"),
    Words("Cost", "费用"),
];
const ABOUT_FIRST_TOKEN: Words = Words("The time to the first token is a median.", "首个 token 的用时为中位数。");

#[component]
pub(super) fn ModelTable() -> impl IntoView {
    let screen = Screen::current();
    let models =
        Memo::new(move |_| Viewer::current().figures.time.read().as_ref().map(|figures| figures.models.clone()));
    move || {
        let models = models.get()?;
        if models.is_empty() {
            return None;
        }
        let language = screen.language.get();
        let has_first_token = models.iter().any(|model| model.first_token.is_some());
        Some(view! {
            <Heading words=Words("By model", "按模型") />
            <table class="sl-figures sl-models">
                <thead>
                    <tr>{MODEL_HEADINGS.map(|words| view! { <th scope="col">{words.say(language)}</th> })}</tr>
                </thead>
                {models.into_iter().map(|model| model_rows(model, language)).collect_view()}
            </table>
            {has_first_token.then(|| remark(ABOUT_FIRST_TOKEN.say(language).into()))}
        })
    }
}

/// A model's name is long, so it has a row of its own above the figures.
fn model_rows(model: ModelLine, language: Language) -> impl IntoView {
    let ModelLine { tally, requests, first_token, speed, cost } = model;
    let filters = Filters { model: Some(tally.name.to_string()), ..Filters::default() };
    let name = if tally.name.is_empty() {
        language.pick("(not logged)", "（未记录）").into()
    } else {
        escape_controls(&tally.name)
    };
    view! {
        <tbody>
            <tr>
                <th scope="rowgroup" colspan=MODEL_HEADINGS.len()>
                    <FilterLink text=name filters=filters.clone() />
                </th>
            </tr>
            <tr>
                <td><FilterLink text=count(Some(requests)) filters /></td>
                <td>{duration::of(tally.time)}</td>
                <td>{duration::of(first_token)}</td>
                <td>{speed.map_or(duration::DASH.into(), row::format_speed)}</td>
                <td>{money::estimate(cost)}</td>
            </tr>
        </tbody>
    }
}

#[derive(Clone, PartialEq)]
struct RepeatLines {
    listed: Vec<TallyLine>,
    unlisted_count: usize,
}

#[component]
pub(super) fn RepeatedCalls() -> impl IntoView {
    let screen = Screen::current();
    let repeats = Memo::new(move |_| {
        let figures = Viewer::current().figures.time.read();
        let figures = figures.as_ref()?;
        Some(RepeatLines { listed: figures.repeats.clone(), unlisted_count: figures.unlisted_repeats })
    });
    move || {
        let RepeatLines { listed, unlisted_count } = repeats.get()?;
        if listed.is_empty() {
            return None;
        }
        Some(view! {
            <Heading words=Words("Identical calls", "重复的相同调用") />
            <div class="sl-parts sl-repeats">{listed.into_iter().map(repeat_line).collect_view()}</div>
            {left_out_remark(screen, unlisted_count)}
        })
    }
}

fn repeat_line(line: TallyLine) -> impl IntoView {
    let TallyLine { tally, calls, first, text, .. } = line;
    view! {
        <div class="sl-part">
            <FilterLink text filters=Filters { same_as: Some(first), ..Filters::default() } />
            <span class="sl-figure">{format!("×{}", count(Some(calls)))}</span>
            <span class="sl-aside">{duration::of(tally.time)}</span>
        </div>
    }
}
