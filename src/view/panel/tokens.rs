//! Tokens, context and cost.

use super::chart::RequestBars;
use super::diff::Diffs;
use super::parts::{ExpandButton, FilterLink, Heading, ShowMore, remark, row_links};
use super::payload::PayloadView;
use super::prices::PriceButtons;
use crate::state::analysis::use_analysis;
use crate::state::figures::ScopedQuestion;
use crate::state::{Screen, Viewer};
use leptos::prelude::*;
use sublane_core::derive::figure::Figure;
use sublane_core::derive::search::Filters;
use sublane_core::derive::totals::Totals;
use sublane_core::names::name_of;
use sublane_core::phrase::{Language, Words, say};
use sublane_core::present::context::{Chart, conversation_at};
use sublane_core::present::ranking::RankedRow;
use sublane_core::present::setup::{SetupDescription, change_of, describe};
use sublane_core::present::{money, totals};
use sublane_core::snapshot::{Setup, TokenKind};

const FIRST_SETUPS: usize = 10;
const NO_TOKENS_LOGGED: Words = Words("No request's tokens are logged.", "日志未记录任何请求的用量。");

/// The chart of the conversation that the selected row is in.
fn use_token_chart(screen: Screen) -> ReadSignal<Option<Chart>> {
    let view = screen.view;
    let question = move || {
        let conversation = view.run.with_node(view.selected.get(), |run, id| {
            let conversation = conversation_at(run, id)?;
            Some(run.outline()[conversation].key)
        });
        Some(ScopedQuestion::about(conversation.flatten(), screen))
    };
    use_analysis(view.run, question, async |run, question, pace| {
        Chart::of(run, question.scope, &question.prices, question.language, pace).await
    })
}

#[component]
pub(super) fn TokensAndCost() -> impl IntoView {
    let screen = Screen::current();
    let answer = use_token_chart(screen);
    let chart = Memo::new(move |_| answer.get().unwrap_or_default());
    let is_ready = Memo::new(move |_| answer.read().is_some());
    let misses = Memo::new(move |_| chart.read().misses.clone());
    let headline = Viewer::current().figures.headline;
    let totals = Memo::new(move |_| headline.read().as_ref().map(|headline| headline.totals));
    let conversation_name = move || {
        let chart = chart.read();
        let name = chart.speaker.as_ref()?;
        Some(remark(say!(screen.language.get(), "In {name}", "位于 {name}")))
    };
    let no_tokens = move || remark(screen.say(NO_TOKENS_LOGGED).into());
    let miss_list = move || headed_row_links(Words("Cache misses", "缓存未命中"), misses.get());
    view! {
        <Show when=move || is_ready.get()>
            {move || totals.get().map(|totals| cost_summary(screen, totals))}
            <PriceButtons />
            {move || token_counts(&totals.get()?, screen.language.get())}
            <Heading words=Words("Context of each request", "每次请求的上下文") />
            {conversation_name}
            <Show when=move || chart.read().peak.is_some() fallback=no_tokens>
                <RequestBars chart />
            </Show>
            <div data-section="misses">{miss_list}</div>
            <SetupList />
        </Show>
    }
    .into_any()
}

fn headed_row_links(heading: Words, rows: Vec<RankedRow>) -> Option<impl IntoView> {
    if rows.is_empty() {
        return None;
    }
    Some(view! {
        <Heading words=heading />
        <div class="sl-parts">{row_links(rows)}</div>
    })
}

fn token_counts(totals: &Totals, language: Language) -> Option<impl IntoView + use<>> {
    let tokens = totals.tokens().map(|_| totals.tokens_by_kind())?;
    let lines = [
        token_line(TokenKind::Input, Words("Input, not cached", "输入（未缓存）"), tokens.input, language),
        token_line(TokenKind::CacheRead, Words("Read from cache", "缓存读取"), tokens.cache_read, language),
        token_line(TokenKind::CacheWrite, Words("Written to cache", "缓存写入"), tokens.cache_write, language),
        token_line(TokenKind::Output, Words("Output", "输出"), tokens.output, language),
    ];
    Some(view! { <dl class="sl-facts">{lines}</dl> })
}

fn token_line(kind: TokenKind, words: Words, count: Option<Figure<u64>>, language: Language) -> impl IntoView {
    let filters = Filters { tokens: Some(kind), ..Filters::default() };
    view! {
        <dt><FilterLink text=words.say(language) filters /></dt>
        <dd>
            <span class="sl-figure" data-tokens=name_of(kind) data-value=count.map(|count| count.value)>
                {totals::count(count)}
            </span>
        </dd>
    }
}

fn cost_summary(screen: Screen, totals: Totals) -> impl IntoView {
    let explanation = money::explanation(&totals, &screen.view.prices.read(), screen.language.get());
    view! {
        <div class="sl-subject sl-price">
            <span>{screen.say(Words("Cost", "费用"))}</span>
            <span class="sl-figure">{money::estimate(totals.cost())}</span>
        </div>
        {remark(explanation)}
    }
}

#[component]
fn SetupList() -> impl IntoView {
    let screen = Screen::current();
    let limit = RwSignal::new(FIRST_SETUPS);
    let setups = Memo::new(move |_| screen.view.run.with(|run| run.snapshot.about.setups.clone()));
    let items = move || {
        let listed_count = setups.read().len().min(limit.get());
        (0..listed_count).map(|index| setup_item(setups, index, screen.language.get())).collect_view()
    };
    let has_more = move || setups.read().len() > limit.get();
    view! {
        <Show when=move || !setups.read().is_empty()>
            <Heading words=Words("Sent before the conversation", "对话之前发送的内容") />
            {items}
            <Show when=has_more>
                <ShowMore limit factor=4 />
            </Show>
        </Show>
    }
    .into_any()
}

/// A setup opens to how it differs from an earlier one, and to its whole text.
fn setup_item(setups: Memo<Vec<Setup>>, index: usize, language: Language) -> impl IntoView {
    let is_open = RwSignal::new(false);
    let setup = setups.read()[index].clone();
    let SetupDescription { heading, size } = describe(&setup, language);
    view! {
        <ExpandButton is_open class="sl-changed-file sl-setup">
            <span class="sl-file">{heading}</span>
            <span class="sl-doubt">{size}</span>
        </ExpandButton>
        <Show when=move || is_open.get()>
            {change_of(&setups.read_untracked(), index).map(|edit| view! { <Diffs edits=vec![edit] /> })}
            <PayloadView text=setup.text.clone() is_raw=false />
        </Show>
    }
}
