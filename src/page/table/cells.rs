//! The cells of a row in the table of sessions.

use super::source::TableSource;
use super::ticks::Ticks;
use crate::page::open_session::session_address;
use leptos::either::Either;
use leptos::ev::MouseEvent;
use leptos::prelude::*;
use std::sync::Arc;
use sublane::state::Screen;
use sublane::state::timing::local_zone;
use sublane::view::controls::marked;
use sublane_core::derive::search::Needle;
use sublane_core::names::name_of;
use sublane_core::phrase::{Language, say};
use sublane_core::present::cell::Marked;
use sublane_core::present::overview::Overview;
use sublane_core::present::place::{Panel, Place};
use sublane_core::present::table::{self, Choices, Column, Entry, project_name};
use sublane_core::present::totals::{count, short_count, why_not_whole};
use sublane_core::present::{date, duration, inherited, money};

/// A real link, so that it can be opened in another tab. `control` tells it from the row's other links.
#[component]
fn EntryLink(
    source: TableSource,
    entry: Memo<Arc<Entry>>,
    place: Place,
    control: String,
    children: Children,
) -> impl IntoView {
    let screen = Screen::current();
    let place = StoredValue::new(place);
    let open = move |event: MouseEvent| {
        let wants_other_tab = event.ctrl_key() || event.meta_key() || event.shift_key();
        if source.dropped.read_untracked().is_some() || !wants_other_tab {
            event.prevent_default();
            source.open(&entry.get_untracked(), place.get_value());
        }
    };
    let address = move || session_address(screen, &entry.read(), place.get_value());
    let control = format!("{} {control}", entry.read_untracked().id);
    view! { <a href=address dir="auto" data-control=control on:click=open>{children()}</a> }.into_any()
}

#[component]
pub(super) fn SessionCells(source: TableSource, entry: Memo<Arc<Entry>>, ticks: Ticks) -> impl IntoView {
    let screen = Screen::current();
    let id = StoredValue::new(entry.read_untracked().id.clone());
    let title = move || entry.read().title().to_string();
    let tick_name = move || {
        let title = title();
        say!(screen.language.get(), "Compare {title}", "比较 {title}")
    };
    let figures = move || {
        let entry = entry.get();
        match entry.error.clone() {
            Some(error) => {
                Either::Left(view! { <div role="cell" class="sl-unreadable" title=error.clone()>{error.clone()}</div> })
            }
            None => {
                let project = project_name(&entry, &source.projects.read()).into();
                Either::Right(figure_cells(screen, &entry.overview, project))
            }
        }
    };
    view! {
        <div role="cell" class="sl-tick">
            <input
                type="checkbox"
                aria-label=tick_name
                data-control=format!("{} tick", id.get_value())
                prop:checked=move || ticks.has(&id.read_value())
                on:change=move |_| ticks.toggle(&id.read_value())
            />
        </div>
        <div role="cell" data-column="title" title=move || format!("{}\n{}", title(), entry.read().path)>
            <EntryLink source entry place=Place::default() control="title".into()>{title}</EntryLink>
            {move || marks(&entry.read(), screen.language.get())}
        </div>
        {figures}
    }
    .into_any()
}

/// Words after the title, for a session whose figures are not simply those of its log.
fn marks(entry: &Entry, language: Language) -> impl IntoView + use<> {
    let overview = &entry.overview;
    let inherited = overview.copied_from.as_ref().map(|originals| {
        let word = if overview.totals.has_work() {
            language.pick("inherits", "有继承")
        } else {
            language.pick("all copied", "全为复制")
        };
        view! { <span class="sl-session-mark" title=inherited::explanation(originals, language)>{word}</span> }
    });
    let is_damaged = entry.error.is_none() && overview.totals.gaps.lost_records > 0;
    let damaged = is_damaged.then(|| {
        view! { <span class="sl-session-mark sl-damaged" title=why_not_whole(&overview.totals, language)>{language.pick("damaged", "有损坏")}</span> }
    });
    (inherited, damaged)
}

fn figure_cells(screen: Screen, overview: &Overview, project: String) -> impl IntoView + use<> {
    let language = screen.language.get();
    let totals = &overview.totals;
    let why_not_whole = why_not_whole(totals, language);
    let with_why = |text: String| Some(why_not_whole.iter().fold(text, |text, why| format!("{text}\n{why}")));
    let cell = |column: Column, text: String, hint: Option<String>| view! { <div role="cell" data-column=name_of(column) title=hint>{text}</div> };
    let minute =
        |instant: Option<_>| instant.map_or(duration::DASH.into(), |instant| date::minute(instant, local_zone));
    let began = minute(overview.date);
    let last_active = minute(overview.last_active);
    let dates = say!(language, "Began {began}\nLast active {last_active}", "开始于 {began}\n最近活动于 {last_active}");
    view! {
        {cell(Column::Project, project, Some(overview.project.clone()))}
        {cell(Column::Agent, overview.agent.clone(), None)}
        {cell(Column::Model, overview.model.clone(), Some(overview.model.clone()))}
        {cell(Column::Date, last_active, Some(dates))}
        {cell(Column::Time, duration::of(totals.time()), why_not_whole.clone())}
        {cell(Column::Tokens, short_count(totals.tokens()), with_why(count(totals.tokens())))}
        {cell(Column::Cost, money::short_estimate(totals.cost()), with_why(money::basis(totals, &screen.view.prices.read(), language)))}
        <div role="cell" data-column="failures" class:sl-failures={totals.failures().value > 0} title=why_not_whole.clone()>
            {count(Some(totals.failures()))}
        </div>
        <div role="cell" data-column="outcome" data-outcome=overview.outcome.map(name_of)>{table::outcome(overview.outcome, language)}</div>
    }
    .into_any()
}

/// `index` is its place among its session's hits.
#[component]
pub(super) fn HitCell(
    source: TableSource,
    entry: Memo<Arc<Entry>>,
    index: usize,
    choices: RwSignal<Choices>,
) -> impl IntoView {
    let screen = Screen::current();
    let found = Memo::new(move |_| {
        let hits = source.hits.read();
        let hits = hits.get(&entry.read().id)?;
        let unlisted = if index + 1 == hits.first.len() { hits.count - hits.first.len() } else { 0 };
        Some((hits.first.get(index)?.clone(), unlisted))
    });
    move || {
        let (hit, unlisted) = found.get()?;
        let query = choices.read_untracked().search.clone();
        let snippet = Marked::new(&hit.snippet, Needle::new(&query).as_ref());
        let place = Place { selected: hit.key(), panel: Some(Panel::Inspector), query, ..Place::default() };
        Some(view! {
            <div role="cell" class="sl-found">
                <EntryLink source entry place control=index.to_string()><span class="sl-name">{hit.name}</span> " " {marked(snippet)}</EntryLink>
                {(unlisted > 0).then(|| view! { <span class="sl-doubt">{say!(screen.language.get(), "and {unlisted} more", "另有 {unlisted} 处")}</span> })}
            </div>
        })
    }
}
