//! Tokens, context and cost.

use super::account::cost_summary;
use super::chart::RequestBars;
use super::diff::Diffs;
use super::parts::{ExpandButton, Heading, ShowMore, remark, row_links};
use super::payload::PayloadView;
use crate::state::analysis::use_analysis;
use crate::state::figures::ScopedQuestion;
use crate::state::sources::BlobSource;
use crate::state::{Screen, Viewer};
use crate::view::controls::Button;
use leptos::html::Input;
use leptos::prelude::*;
use sublane_core::derive::cost::Prices;
use sublane_core::phrase::{Language, Words, say};
use sublane_core::present::context::{Chart, conversation_at};
use sublane_core::present::ranking::RankedRow;
use sublane_core::present::setup::{SetupDescription, change_of, describe};
use sublane_core::read::source::File;
use sublane_core::snapshot::Setup;
use web_sys::Blob;

const FIRST_SETUPS: usize = 10;
const NO_TOKENS_LOGGED: Words = Words("No request's tokens are logged.", "日志未记录任何请求的用量。");
const ABOUT_ESTIMATED_GROWTH: Words = Words(
    "The growth between two requests is measured. Its split among several results, marked ~, is estimated from their sizes.",
    "两次请求之间的增长为实测值。标有 ~ 的是按大小在多个结果间分摊的估计值。",
);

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
    let growth = Memo::new(move |_| chart.read().growth.clone());
    let cost = move || {
        let totals = Viewer::current().figures.headline.read().as_ref()?.totals;
        Some(cost_summary(screen, totals))
    };
    let conversation_name = move || {
        let chart = chart.read();
        let name = chart.speaker.as_ref()?;
        Some(remark(say!(screen.language.get(), "In {name}", "位于 {name}")))
    };
    let no_tokens = move || remark(screen.say(NO_TOKENS_LOGGED).into());
    let miss_list = move || headed_row_links(Words("Cache misses", "缓存未命中"), misses.get());
    let growth_list =
        move || headed_row_links(Words("What grew the context most", "使上下文增长最多的内容"), growth.get());
    let estimate_remark = move || {
        let has_estimate = growth.read().iter().any(|row| row.figure.starts_with('~'));
        has_estimate.then(|| remark(screen.say(ABOUT_ESTIMATED_GROWTH).into()))
    };
    view! {
        <Show when=move || is_ready.get()>
            {cost}
            <PriceButtons />
            <Heading words=Words("Context of each request", "每次请求的上下文") />
            {conversation_name}
            <Show when=move || chart.read().peak.is_some() fallback=no_tokens>
                <RequestBars chart />
            </Show>
            <div data-section="misses">{miss_list}</div>
            <div data-section="growth">{growth_list}</div>
            {estimate_remark}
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

#[component]
fn PriceButtons() -> impl IntoView {
    let view = Screen::current().view;
    let input = NodeRef::<Input>::new();
    let choose_file = move || {
        if let Some(input) = input.get() {
            input.click();
        }
    };
    let read_file = move |_| {
        let Some(input) = input.get() else { return };
        let Some(file) = input.files().and_then(|files| files.get(0)) else { return };
        let name = file.name();
        let source = BlobSource::from(Blob::from(file));
        view.read_prices(File::new(name, source));
        input.set_value("");
    };
    let has_own_prices = move || *view.prices.read() != Prices::default();
    let reset_prices = move || view.prices.set(Prices::default());
    view! {
        <div class="sl-links">
            <Button words=Words("Use my own prices…", "使用自己的价格…") class="sl-link" on_press=choose_file />
            <Show when=has_own_prices>
                <Button words=Words("Use list prices", "使用标价") class="sl-link" on_press=reset_prices />
            </Show>
            <input type="file" accept=".json" hidden node_ref=input on:change=read_file />
        </div>
    }
    .into_any()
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
