//! Tokens, context and cost.

use super::account::cost;
use super::chart::Bars;
use super::diff::Diffs;
use super::parts::{Heading, ShowMore, entry, remark};
use super::payload::Payload;
use crate::state::Screen;
use crate::state::sources::BlobSource;
use crate::view::controls::Button;
use leptos::html::Input;
use leptos::prelude::*;
use sublane_core::derive::Key;
use sublane_core::derive::cost::Prices;
use sublane_core::phrase::{Words, say};
use sublane_core::present::setup::{change_of, describe};
use sublane_core::read::source::File;
use web_sys::Blob;

const FIRST_SETUPS: usize = 10;

#[component]
pub(super) fn Tokens() -> impl IntoView {
    let screen = Screen::current();
    let chart = Memo::new(move |_| screen.studies.chart.get().unwrap_or_default());
    let is_ready = Memo::new(move |_| screen.studies.chart.read().is_some());
    let misses = Memo::new(move |_| chart.read().misses.clone());
    let growth = Memo::new(move |_| chart.read().growth.clone());
    let list = |words, entries: Vec<(String, String, Key)>| {
        (!entries.is_empty()).then(
            || view! { <Heading words /> <div class="sl-parts">{entries.into_iter().map(entry).collect_view()}</div> },
        )
    };
    let estimate = Words(
        "The growth between two requests is measured. Its split among several results, marked ~, is estimated from their sizes.",
        "两次请求之间的增长为实测值。标有 ~ 的是按大小在多个结果间分摊的估计值。",
    );
    view! {
        <Show when=move || is_ready.get()>
            {move || screen.studies.headline.read().as_ref().map(|headline| cost(screen, headline.totals))}
            <OwnPrices />
            <Heading words=Words("Context of each request", "每次请求的上下文") />
            {move || chart.read().speaker.as_ref().map(|name| remark(say!(screen.language.get(), "In {name}", "位于 {name}")))}
            <Show when=move || chart.read().peak.is_some() fallback=move || remark(screen.say(Words("No request's tokens are logged.", "日志未记录任何请求的用量。")).into())>
                <Bars chart />
            </Show>
            <div data-section="misses">{move || list(Words("Cache misses", "缓存未命中"), misses.get())}</div>
            <div data-section="growth">{move || list(Words("What grew the context most", "使上下文增长最多的内容"), growth.get())}</div>
            {move || growth.read().iter().any(|(_, tokens, _)| tokens.starts_with('~')).then(|| remark(screen.say(estimate).into()))}
            <Setups />
        </Show>
    }
    .into_any()
}

#[component]
fn OwnPrices() -> impl IntoView {
    let view = Screen::current().view;
    let input = NodeRef::<Input>::new();
    let on_change = move |_| {
        let (input, file) = input.get().and_then(|input| Some((input.clone(), input.files()?.get(0)?)))?;
        view.read_prices(File::new(file.name(), BlobSource::from(Blob::from(file))));
        input.set_value("");
        Some(())
    };
    view! {
        <div class="sl-links">
            <Button words=Words("Use my own prices…", "使用自己的价格…") look="sl-link" on_press=move || input.get().into_iter().for_each(|input| input.click()) />
            <Show when=move || *view.prices.read() != Prices::default()>
                <Button words=Words("Use list prices", "使用标价") look="sl-link" on_press=move || view.prices.set(Prices::default()) />
            </Show>
            <input type="file" accept=".json" hidden node_ref=input on:change=move |event| _ = on_change(event) />
        </div>
    }
    .into_any()
}

#[component]
fn Setups() -> impl IntoView {
    let screen = Screen::current();
    let limit = RwSignal::new(FIRST_SETUPS);
    let setups = Memo::new(move |_| screen.view.run.with(|run| run.snapshot.about.setups.clone()));
    let item = move |place: usize| {
        let is_open = RwSignal::new(false);
        let setup = setups.read()[place].clone();
        let (name, size) = describe(&setup, screen.language.get());
        view! {
            <button type="button" class="sl-changed-file sl-setup" aria-expanded=move || is_open.get().to_string() on:click=move |_| is_open.update(|open| *open = !*open)>
                <span class="sl-file">{name}</span>
                <span class="sl-doubt">{size}</span>
            </button>
            <Show when=move || is_open.get()>
                {change_of(&setups.read_untracked(), place).map(|edit| view! { <Diffs edits=vec![edit] /> })}
                <Payload text=setup.text.clone() is_raw=false />
            </Show>
        }
    };
    view! {
        <Show when=move || !setups.read().is_empty()>
            <Heading words=Words("Sent before the conversation", "对话之前发送的内容") />
            {move || (0..setups.read().len().min(limit.get())).map(item).collect_view()}
            <Show when=move || { setups.read().len() > limit.get() }><ShowMore limit factor=4 /></Show>
        </Show>
    }
    .into_any()
}
