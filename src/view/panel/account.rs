//! Where the time went, for the session, a turn or a call. Each figure leads to its rows.

use super::findings::FindingList;
use super::parts::{FilterLink, Heading, remark, row_link};
use super::tables::{ModelTable, RepeatedCalls};
use super::tool_table::ToolTable;
use crate::state::{Screen, Viewer};
use leptos::either::Either;
use leptos::prelude::*;
use sublane_core::derive::account::Account;
use sublane_core::derive::search::Filters;
use sublane_core::derive::totals::Totals;
use sublane_core::derive::{Key, Run};
use sublane_core::names::name_of;
use sublane_core::phrase::{Language, Words, count_with_noun, say};
use sublane_core::present::details::{has_account, short_name};
use sublane_core::present::part_shares::{PartShare, part_shares};
use sublane_core::present::time_figures::TimeFigures;
use sublane_core::present::{duration, explain};
use sublane_core::snapshot::{Length, NodeId};

const NO_TIME_OBSERVED: Words = Words(
    "No stretch of time was observed here, so there is none to split.",
    "此处没有观测到任何时间段，因此无法拆分。",
);
const PARTLY_OBSERVED: Words = Words(
    "Not every start and end was observed: this covers the first stamp to the last.",
    "并非所有起止都被观测到：此处统计的是首个到最后一个时间戳。",
);
const ABOUT_CRITICAL_CHAIN: Words = Words(
    "The calls and requests that set the length, marked at the left edge of the view.",
    "决定总时长的调用和请求，已在视图左缘标出。",
);

#[component]
pub(super) fn TimeAccount() -> impl IntoView {
    let screen = Screen::current();
    let figures = Viewer::current().figures.time;
    let account = Memo::new(move |_| figures.read().as_ref().map(|figures| figures.account.clone()));
    let totals = Memo::new(move |_| figures.read().as_ref().map(|figures| figures.totals));
    let wall_time = move || {
        let (account, totals) = account.get().zip(totals.get())?;
        Some(wall_time_split(screen, &account, &totals))
    };
    let chain = move || critical_chain(screen, figures.read().as_ref()?);
    view! {
        <ScopeButtons />
        {wall_time}
        <Heading words=Words("Findings", "发现") />
        <FindingList />
        {chain}
        <ModelTable />
        <ToolTable />
        <RepeatedCalls />
    }
    .into_any()
}

/// Something that the account can be of.
#[derive(Clone, PartialEq, Eq, Hash)]
struct ScopeChoice {
    /// `None` is the whole session.
    key: Option<Key>,
    name: String,
}

#[component]
fn ScopeButtons() -> impl IntoView {
    let screen = Screen::current();
    let view = screen.view;
    let scope = Memo::new(move |_| view.with_place(|place| place.scope));
    let choices = Memo::new(move |_| scope_choices(screen, scope.get()));
    view! {
        <div class="sl-segments">
            <For each=move || choices.get() key=Clone::clone let(ScopeChoice { key, name })>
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

/// The session, and the scopes round the selection and round the present scope.
fn scope_choices(screen: Screen, scope: Option<Key>) -> Vec<ScopeChoice> {
    let language = screen.language.get();
    let mut choices = vec![ScopeChoice { key: None, name: Words("Session", "会话").say(language).into() }];
    for key in [screen.view.selected.get(), scope] {
        let around = screen.view.run.with_node(key, |run, id| scopes_around(run, id, language));
        for choice in around.unwrap_or_default() {
            if !choices.contains(&choice) {
                choices.push(choice);
            }
        }
    }
    choices
}

/// A row's turn, and the nearest row at or above it that has an account.
fn scopes_around(run: Run, id: NodeId, language: Language) -> Vec<ScopeChoice> {
    let choice_of = |id: NodeId| ScopeChoice { key: Some(run.outline()[id].key), name: short_name(run, id, language) };
    let mut choices = vec![choice_of(run.outline()[id].turn)];
    let mut at_or_above = std::iter::once(id).chain(run.snapshot.ancestors(id));
    if let Some(nearest) = at_or_above.find(|id| has_account(run, *id)) {
        choices.push(choice_of(nearest));
    }
    choices
}

fn wall_time_split(screen: Screen, account: &Account, totals: &Totals) -> impl IntoView + use<> {
    let language = screen.language.get();
    let Some(time) = totals.time() else {
        return Either::Left(remark(NO_TIME_OBSERVED.say(language).into()));
    };
    let wall_time = time.value;
    let shares = part_shares(account, totals);
    Either::Right(view! {
        <div class="sl-subject">
            <span class="sl-name">{language.pick("Wall time", "总耗时")}</span>
            <span class="sl-exact">{duration::precise(wall_time, time.bound)}</span>
        </div>
        <div class="sl-stack">{shares.iter().map(|share| part_segment(share, wall_time)).collect_view()}</div>
        <div class="sl-parts">{shares.into_iter().map(|share| part_line(share, wall_time, language)).collect_view()}</div>
        {account.is_partial.then(|| remark(PARTLY_OBSERVED.say(language).into()))}
        {(account.idle > Length::ZERO).then(|| idle_remark(account.idle, language))}
    })
}

fn part_segment(share: &PartShare, wall_time: Length) -> impl IntoView + use<> {
    let exact_percent = share.time.value.share_of(wall_time) * 100.0;
    view! { <span data-part=name_of(share.part) style:flex-grow=exact_percent.to_string() /> }
}

fn part_line(share: PartShare, wall_time: Length, language: Language) -> impl IntoView + use<> {
    let PartShare { part, time, percent } = share;
    let filters = Filters { part: Some(part), ..Filters::default() };
    let length = if wall_time < duration::MINUTE {
        duration::precise(time.value, time.bound)
    } else {
        duration::bounded(time.value, time.bound)
    };
    view! {
        <div class="sl-part" data-part=name_of(part)>
            <FilterLink text=explain::part(part).say(language) filters />
            <span class="sl-figure">{length}</span>
            <span class="sl-aside">{percent}</span>
        </div>
    }
}

fn idle_remark(idle: Length, language: Language) -> impl IntoView {
    let idle = duration::brief(idle);
    remark(say!(language, "{idle} of idle time between turns is left out.", "轮次之间的 {idle} 空闲时间未计入。"))
}

fn critical_chain(screen: Screen, figures: &TimeFigures) -> Option<impl IntoView + use<>> {
    let language = screen.language.get();
    if figures.chain.is_empty() || !figures.has_overlap {
        return None;
    }
    let counts = describe_chain(figures, language);
    let longest = figures.longest.iter().map(|row| {
        let length = duration::bounded(row.time.value, row.time.bound);
        row_link(row.name.clone(), length, row.key)
    });
    Some(view! {
        <Heading words=Words("Critical chain", "关键链")>
            <FilterLink text=counts filters=Filters { on_chain: true, ..Filters::default() } />
        </Heading>
        {remark(ABOUT_CRITICAL_CHAIN.say(language).into())}
        <div class="sl-parts sl-chain">{longest.collect_view()}</div>
    })
}

/// Such as "3 calls, 2 requests".
fn describe_chain(figures: &TimeFigures, language: Language) -> String {
    let requests = figures.requests_on_chain;
    let calls = figures.chain.len() - requests;
    let mut counts = Vec::new();
    if calls > 0 {
        counts.push(count_with_noun(language, calls, "call", "个调用"));
    }
    if requests > 0 {
        counts.push(count_with_noun(language, requests, "request", "次请求"));
    }
    counts.join(language.pick(", ", "，"))
}
