//! Where the time went, for the session, a turn or a call. Each figure leads to its rows.

use super::findings::Findings;
use super::parts::{Figure, Heading, entry, remark};
use super::tables::{ModelTable, Repeats, ToolTable};
use crate::state::Screen;
use sublane_core::derive::account::{Account, Part};
use sublane_core::derive::search::Filters;
use sublane_core::derive::totals::Totals;
use sublane_core::derive::{Key, Run, figure};
use sublane_core::names::name_of;
use sublane_core::phrase::{Words, counted, say};
use sublane_core::present::details::{has_account, short_name};
use sublane_core::present::profile::Profile;
use sublane_core::present::{duration, explain, money, totals};
use sublane_core::snapshot::{Length, NodeId};

use leptos::either::Either;
use leptos::prelude::*;

#[component]
pub(super) fn TimeAccount() -> impl IntoView {
    let screen = Screen::current();
    let profile = screen.studies.profile;
    let account = Memo::new(move |_| profile.read().as_ref().map(|profile| profile.account.clone()));
    let totals = Memo::new(move |_| profile.read().as_ref().map(|profile| profile.totals));
    view! {
        <Scopes />
        <Findings />
        {move || account.get().zip(totals.get()).map(|(account, totals)| parts(screen, &account, &totals))}
        {move || profile.read().as_ref().and_then(|profile| chain(screen, profile))}
        <ModelTable />
        <ToolTable />
        <Repeats />
        {move || totals.get().map(|totals| tokens(screen, &totals))}
        {move || profile.read().as_ref().and_then(|profile| profile.remark_on_children(screen.language.get())).map(remark)}
        {move || totals.get().filter(|totals| totals.tokens().is_some()).map(|totals| cost(screen, totals))}
    }
    .into_any()
}

/// The session, and the turn and parent that hold the selection.
#[component]
fn Scopes() -> impl IntoView {
    let screen = Screen::current();
    let view = screen.view;
    let scope = Memo::new(move |_| view.with_place(|place| place.scope));
    let choices = Memo::new(move |_| {
        let around = |run: Run, id: NodeId| {
            let parent = std::iter::once(id).chain(run.snapshot.ancestors(id)).find(|id| has_account(run, *id));
            let choice = |id: NodeId| (Some(run.outline()[id].key), short_name(run, id, screen.language.get()));
            [Some(run.outline()[id].turn), parent].map(|id| id.map(choice))
        };
        let mut choices: Vec<(Option<Key>, String)> = vec![(None, screen.say(Words("Session", "会话")).into())];
        for choice in [view.selected.get(), scope.get()]
            .into_iter()
            .filter_map(|key| view.run.with_node(key, around))
            .flatten()
            .flatten()
        {
            if !choices.contains(&choice) {
                choices.push(choice);
            }
        }
        choices
    });
    view! {
        <div class="sl-segments">
            <For each=move || choices.get() key=Clone::clone let((key, name))>
                <button
                    type="button"
                    class="sl-button"
                    aria-pressed=move || (scope.get() == key).to_string()
                    on:click=move |_| view.update_place(|place| place.scope = key)
                >
                    {name}
                </button>
            </For>
        </div>
    }
    .into_any()
}

fn parts(screen: Screen, account: &Account, totals: &Totals) -> impl IntoView + use<> {
    let language = screen.language.get();
    let Some(time) = totals.time() else {
        let none = Words(
            "No stretch of time was observed here, so there is none to split.",
            "此处没有观测到任何时间段，因此无法拆分。",
        );
        return Either::Left(remark(none.say(language).into()));
    };
    let wall = time.value;
    let present = || Part::ALL.into_iter().zip(account.parts).filter(|(_, length)| *length > Length::ZERO);
    let percentages = duration::percentages(&account.parts);
    let segment = |(part, length): (Part, Length)| view! { <span data-part=name_of(part) style:flex-grow=(length.share_of(wall) * 100.0).to_string() /> };
    let line = |(part, length): (Part, Length)| {
        let percent = percentages[part as usize];
        view! {
            <div class="sl-part" data-part=name_of(part)>
                <Figure text=explain::part(part).say(language) filters=Filters { part: Some(part), ..Filters::default() } />
                <span class="sl-figure">{if wall < duration::MINUTE { duration::exact(length) } else { duration::brief(length) }}</span>
                <span class="sl-aside">{if percent == 0 { "<1%".into() } else { format!("{percent}%") }}</span>
            </div>
        }
    };
    let partial = Words(
        "Not every start and end was observed: this covers the first stamp to the last.",
        "并非所有起止都被观测到：此处统计的是首个到最后一个时间戳。",
    );
    let idle = (account.idle > Length::ZERO).then(|| duration::brief(account.idle));
    Either::Right(view! {
        <div class="sl-subject">
            <span class="sl-name">{language.pick("Wall time", "总耗时")}</span>
            <span class="sl-exact">{duration::precise(wall, time.bound)}</span>
        </div>
        <div class="sl-stack">{present().map(segment).collect::<Vec<_>>()}</div>
        <div class="sl-parts">{present().map(line).collect::<Vec<_>>()}</div>
        {account.is_partial.then(|| remark(partial.say(language).into()))}
        {idle.map(|idle| remark(say!(language, "{idle} of idle time between turns is left out.", "轮次之间的 {idle} 空闲时间未计入。")))}
    })
}

fn chain(screen: Screen, profile: &Profile) -> Option<impl IntoView + use<>> {
    let language = screen.language.get();
    let count = Some(profile.chain.len()).filter(|count| *count > 0)?;
    let lines = profile
        .longest
        .iter()
        .cloned()
        .map(|(text, figure, key)| entry((text, duration::bounded(figure.value, figure.bound), key)));
    let counts =
        [(count - profile.requests_on_chain, "call", "个调用"), (profile.requests_on_chain, "request", "次请求")];
    let counts = counts
        .into_iter()
        .filter(|(count, ..)| *count > 0)
        .map(|(count, english, chinese)| counted(language, count, english, chinese));
    let links = counts.collect::<Vec<_>>().join(language.pick(", ", "，"));
    let about = Words(
        "The calls and requests that set the length, marked at the left edge of the view.",
        "决定总时长的调用和请求，已在视图左缘标出。",
    );
    Some(view! {
        <Heading words=Words("Critical chain", "关键链")>
            <Figure text=links filters=Filters { on_chain: true, ..Filters::default() } />
        </Heading>
        {remark(about.say(language).into())}
        <div class="sl-parts sl-chain">{lines.collect::<Vec<_>>()}</div>
    })
}

fn tokens(screen: Screen, totals: &Totals) -> impl IntoView + use<> {
    let line = move |(name, words, count): (&'static str, Words, Option<figure::Figure<u64>>)| {
        view! {
            <dt><Figure text=screen.say(words) filters=Filters { with_tokens: true, ..Filters::default() } /></dt>
            <dd><span class="sl-figure" data-tokens=name data-value=count.map(|count| count.value)>{totals::count(count)}</span></dd>
        }
    };
    let tokens = totals.tokens_by_kind();
    let lines = totals.tokens().map(|_| {
        [
            ("input", Words("Input, not cached", "输入（未缓存）"), tokens.input),
            ("cache-read", Words("Read from cache", "缓存读取"), tokens.cache_read),
            ("cache-write", Words("Written to cache", "缓存写入"), tokens.cache_write),
            ("output", Words("Output", "输出"), tokens.output),
        ]
    });
    view! {
        <Heading words=Words("Tokens", "Token 用量") />
        {match lines {
            Some(lines) => Either::Left(view! { <dl class="sl-facts">{lines.map(line)}</dl> }),
            None => Either::Right(remark(screen.say(Words("The log reports no usage.", "日志未记录用量。")).into())),
        }}
    }
}

pub(super) fn cost(screen: Screen, totals: Totals) -> impl IntoView {
    view! {
        <div class="sl-subject sl-price">
            <span>{screen.say(Words("Cost", "费用"))}</span>
            <span class="sl-figure">{money::estimate(totals.cost())}</span>
        </div>
        {remark(money::explanation(&totals, &screen.view.prices.read(), screen.language.get()))}
    }
}
