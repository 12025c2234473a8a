//! The cells of a row in the table of sessions.

use super::source::TableSource;
use super::ticks::SessionTicks;
use crate::page::open_session::session_href;
use leptos::either::Either;
use leptos::ev::MouseEvent;
use leptos::prelude::*;
use std::sync::Arc;
use sublane::state::Screen;
use sublane::state::timing::local_zone;
use sublane::view::controls::marked_text;
use sublane_core::derive::search::Needle;
use sublane_core::names::name_of;
use sublane_core::phrase::{Language, say};
use sublane_core::present::cell::MarkedText;
use sublane_core::present::hits::Hit;
use sublane_core::present::overview::Overview;
use sublane_core::present::place::{Panel, Place};
use sublane_core::present::table::{self, SessionColumn, SessionEntry, TableChoices, project_name};
use sublane_core::present::totals::{count, short_count, why_not_whole};
use sublane_core::present::{date, duration, inherited, money};
use sublane_core::snapshot::Instant;

/// A real link, so that it can be opened in another tab.
#[component]
fn EntryLink(
    source: TableSource,
    entry: Memo<Arc<SessionEntry>>,
    place: Place,
    /// Tells this link from the session's other controls.
    control_name: String,
    children: Children,
) -> impl IntoView {
    let screen = Screen::current();
    let place = StoredValue::new(place);
    let open = move |event: MouseEvent| {
        let wants_other_tab = event.ctrl_key() || event.meta_key() || event.shift_key();
        if source.is_local_untracked() || !wants_other_tab {
            event.prevent_default();
            source.open(&entry.get_untracked(), place.get_value());
        }
    };
    let href = move || session_href(screen, &entry.read(), place.get_value());
    let control_id = format!("{} {control_name}", entry.read_untracked().id);
    view! { <a href=href dir="auto" data-control=control_id on:click=open>{children()}</a> }.into_any()
}

#[component]
pub(super) fn SessionCells(source: TableSource, entry: Memo<Arc<SessionEntry>>, ticks: SessionTicks) -> impl IntoView {
    let screen = Screen::current();
    let id = StoredValue::new(entry.read_untracked().id.clone());
    let title = move || entry.read().title().to_string();
    let title_hint = move || format!("{}\n{}", title(), entry.read().path);
    let tick_name = move || {
        let title = title();
        say!(screen.language.get(), "Compare {title}", "比较 {title}")
    };
    let marks = move || {
        let entry = entry.read();
        let language = screen.language.get();
        (inherited_mark(&entry.overview, language), damaged_mark(&entry, language))
    };
    let figures = move || figures_or_error(screen, source, &entry.get());
    view! {
        <div role="cell" class="sl-tick">
            <input
                type="checkbox"
                aria-label=tick_name
                data-control=format!("{} tick", id.get_value())
                prop:checked=move || ticks.ticked.contains(&id.read_value())
                prop:indeterminate=move || ticks.base.contains(&id.read_value())
                on:change=move |_| ticks.toggle(&id.read_value())
            />
        </div>
        <div role="cell" data-column="title" title=title_hint>
            <EntryLink source entry place=Place::default() control_name="title".into()>{title}</EntryLink>
            {marks}
        </div>
        {figures}
    }
    .into_any()
}

/// A word after the title of a session that holds copies of another's work.
fn inherited_mark(overview: &Overview, language: Language) -> Option<impl IntoView + use<>> {
    let originals = overview.copied_from.as_ref()?;
    let word = if overview.totals.has_work() {
        language.pick("inherits", "有继承")
    } else {
        language.pick("all copied", "全为复制")
    };
    let hint = inherited::explanation(originals, language);
    Some(view! { <span class="sl-session-mark" title=hint>{word}</span> })
}

/// A word after the title of a session whose log has lost records.
fn damaged_mark(entry: &SessionEntry, language: Language) -> Option<impl IntoView + use<>> {
    let totals = &entry.overview.totals;
    if entry.error.is_some() || totals.gaps.lost_records == 0 {
        return None;
    }
    let word = language.pick("damaged", "有损坏");
    let hint = why_not_whole(totals, language);
    Some(view! { <span class="sl-session-mark sl-damaged" title=hint>{word}</span> })
}

fn figures_or_error(screen: Screen, source: TableSource, entry: &SessionEntry) -> impl IntoView + use<> {
    match &entry.error {
        Some(error) => {
            Either::Left(view! { <div role="cell" class="sl-unreadable" title=error.clone()>{error.clone()}</div> })
        }
        None => {
            let project = project_name(entry, &source.projects.read()).into();
            Either::Right(figure_cells(screen, &entry.overview, project))
        }
    }
}

fn figure_cells(screen: Screen, overview: &Overview, project: String) -> impl IntoView + use<> {
    let language = screen.language.get();
    let totals = &overview.totals;
    let why_not_whole = why_not_whole(totals, language);
    let with_why_not_whole = |hint: String| match &why_not_whole {
        Some(why) => format!("{hint}\n{why}"),
        None => hint,
    };
    let tokens_hint = with_why_not_whole(count(totals.tokens()));
    let cost_hint = with_why_not_whole(money::basis(totals, &screen.view.prices.read(), language));
    let began = minute_or_dash(overview.date);
    let last_active = minute_or_dash(overview.last_active);
    let date_hint =
        say!(language, "Began {began}\nLast active {last_active}", "开始于 {began}\n最近活动于 {last_active}");
    let has_failures = totals.failures().value > 0;
    view! {
        {text_cell(SessionColumn::Project, project, Some(overview.project.clone()))}
        {text_cell(SessionColumn::Agent, overview.agent.clone(), None)}
        {text_cell(SessionColumn::Model, overview.model.clone(), Some(overview.model.clone()))}
        {text_cell(SessionColumn::Date, last_active, Some(date_hint))}
        {text_cell(SessionColumn::Time, duration::of(totals.time()), why_not_whole.clone())}
        {text_cell(SessionColumn::Tokens, short_count(totals.tokens()), Some(tokens_hint))}
        {text_cell(SessionColumn::Cost, money::short_estimate(totals.cost()), Some(cost_hint))}
        <div role="cell" data-column="failures" class:sl-failures=has_failures title=why_not_whole.clone()>
            {count(Some(totals.failures()))}
        </div>
        <div role="cell" data-column="outcome" data-outcome=overview.outcome.map(name_of)>
            {table::outcome_label(overview.outcome, language)}
        </div>
    }
    .into_any()
}

fn text_cell(column: SessionColumn, text: String, hint: Option<String>) -> impl IntoView {
    view! { <div role="cell" data-column=name_of(column) title=hint>{text}</div> }
}

fn minute_or_dash(instant: Option<Instant>) -> String {
    match instant {
        Some(instant) => date::minute(instant, local_zone),
        None => duration::DASH.into(),
    }
}

#[derive(Clone, PartialEq)]
struct ListedHit {
    hit: Hit,
    /// How many of the session's hits have no row. Only the last listed hit counts them.
    unlisted: usize,
}

/// The one cell of a row that shows a search's hit.
#[component]
pub(super) fn HitCell(
    source: TableSource,
    entry: Memo<Arc<SessionEntry>>,
    /// Which of the session's hits.
    index: usize,
    choices: RwSignal<TableChoices>,
) -> impl IntoView {
    let screen = Screen::current();
    let listed_hit = Memo::new(move |_| {
        let hits_by_session = source.hits.read();
        let hits = hits_by_session.get(&entry.read().id)?;
        let hit = hits.first.get(index)?.clone();
        let is_last_listed = index + 1 == hits.first.len();
        let unlisted = if is_last_listed { hits.count - hits.first.len() } else { 0 };
        Some(ListedHit { hit, unlisted })
    });
    move || {
        let ListedHit { hit, unlisted } = listed_hit.get()?;
        let query = choices.read_untracked().search.clone();
        let snippet = MarkedText::new(&hit.snippet, Needle::new(&query).as_ref());
        let place = Place { selected: hit.key(), panel: Some(Panel::Inspector), query, ..Place::default() };
        let unlisted_note = (unlisted > 0).then(|| {
            let text = say!(screen.language.get(), "and {unlisted} more", "另有 {unlisted} 处");
            view! { <span class="sl-doubt">{text}</span> }
        });
        Some(view! {
            <div role="cell" class="sl-found">
                <EntryLink source entry place control_name=index.to_string()>
                    <span class="sl-name">{hit.name}</span>
                    " "
                    {marked_text(snippet)}
                </EntryLink>
                {unlisted_note}
            </div>
        })
    }
}
