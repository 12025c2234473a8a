//! The rows of the table of sessions. Only those in view exist.

use crate::derive::search::Needle;
use crate::derive::totals::TimeSum;
use crate::names::name_of;
use crate::page::listing::Listing;
use crate::phrase::{Words, grouped, say};
use crate::present::cell::Marked;
use crate::present::place::{Panel, Place};
use crate::present::table::{self, Choices, Column, Entry, Line};
use crate::present::{date, duration};
use crate::state::timing::local_zone;
use crate::state::{Focus, Screen};
use crate::view::browser::{pixels, use_focus};
use crate::view::controls::{Button, marked};
use leptos::either::Either;
use leptos::ev::MouseEvent;
use leptos::html::Div;
use leptos::prelude::*;
use leptos_use_resize_observer::use_resize_observer;
use std::sync::Arc;

/// In pixels. The styles are given it as `--_row`.
const LINE_HEIGHT: f64 = 32.0;
const LINES_BEYOND_VIEW: usize = 4;

#[component]
pub(super) fn Rows(
    listing: Listing,
    choices: RwSignal<Choices>,
    listed: Memo<Vec<Arc<Entry>>>,
    picked: RwSignal<Vec<Arc<Entry>>>,
    is_shown: Memo<bool>,
) -> impl IntoView {
    let (screen, scroller) = (Screen::current(), NodeRef::<Div>::new());
    let (offset, height) = (RwSignal::new(0.0), RwSignal::new(0.0));
    let lines = Memo::new(move |_| table::lines(&listed.read(), &listing.hits.read()));
    use_focus(Focus::Sessions, scroller);
    // A box that was hidden has forgotten how far it was scrolled.
    use_resize_observer(scroller, move |_, _| {
        if let Some(element) = scroller.get_untracked().filter(|element| element.client_height() > 0) {
            element.set_scroll_top(offset.get_untracked() as i32);
            height.set(f64::from(element.client_height()));
        }
    });
    let scroll_to = move |top: f64| {
        offset.set(top);
        scroller.get_untracked().inspect(|element| element.set_scroll_top(top as i32));
    };
    // Rows that arrive above those in view do not move them. A new choice begins at the top.
    Effect::new(move |last: Option<(Choices, Vec<Line>)>| {
        let (choices, lines, top) = (choices.get(), lines.get(), offset.get_untracked());
        match last {
            Some((before, _)) if before != choices => scroll_to(0.0),
            Some((_, before)) if top > 0.0 => {
                let was = (top / LINE_HEIGHT) as usize;
                let is = before
                    .get(was)
                    .and_then(|old| lines.iter().position(|line| line.hit == old.hit && line.entry.id == old.entry.id));
                is.filter(|is| *is != was)
                    .into_iter()
                    .for_each(|is| scroll_to(top + (is as f64 - was as f64) * LINE_HEIGHT));
            }
            _ => {}
        }
        (choices, lines)
    });
    let on_scroll = move |_| {
        if let Some(element) = scroller.get_untracked().filter(|_| is_shown.get_untracked()) {
            offset.set(element.scroll_top().into());
        }
    };
    let in_view = Memo::new(move |_| {
        let (first, count) = ((offset.get() / LINE_HEIGHT) as usize, (height.get() / LINE_HEIGHT) as usize);
        let lines = lines.read();
        let first = first.min(lines.len().saturating_sub(count)).saturating_sub(LINES_BEYOND_VIEW);
        (first, lines.iter().skip(first).take(count + 2 * LINES_BEYOND_VIEW + 1).cloned().collect::<Vec<_>>())
    });

    let header = move |(column, words): (Column, Words)| {
        let order = move || {
            choices.with(|choices| {
                (choices.sorted_by == column).then_some(if choices.is_rising { "ascending" } else { "descending" })
            })
        };
        view! {
            <div role="columnheader" data-column=name_of(column) aria-sort=order>
                <Button words look="sl-sort" on_press=move || choices.write().sort_by(column) />
            </div>
        }
    };
    let row = move |line: Line| {
        let own = line.clone();
        let number = move || {
            in_view.with(|(first, lines)| {
                lines
                    .iter()
                    .position(|line| line.hit == own.hit && line.entry.id == own.entry.id)
                    .map(|place| first + place + 2)
            })
        };
        let cells = match line.hit {
            None => Either::Left(view! { <SessionCells listing entry=line.entry picked /> }),
            Some(place) => Either::Right(view! { <HitCell listing entry=line.entry place choices /> }),
        };
        view! { <div role="row" class="sl-listed" aria-rowindex=number>{cells}</div> }
    };
    let is_empty =
        move || lines.read().is_empty() && listing.progress.read().unread == 0 && !listing.is_searching.get();
    view! {
        <div class="sl-listing-rows" node_ref=scroller tabindex="0" role="table" aria-label=screen.words("Sessions", "会话列表") aria-rowcount=move || lines.read().len() + 1 style=("--_row", pixels(LINE_HEIGHT)) on:scroll=on_scroll>
            <div role="row" class="sl-listed sl-listing-head" aria-rowindex="1">
                <div role="columnheader"><span class="sl-unseen">{screen.words("Compare", "比较")}</span></div>
                {Column::ALL.map(header)}
            </div>
            <div role="rowgroup" style:height=move || pixels(lines.read().len() as f64 * LINE_HEIGHT) style:padding-top=move || pixels(in_view.read().0 as f64 * LINE_HEIGHT)>
                <For each=move || in_view.get().1 key=|line| (Arc::as_ptr(&line.entry).addr(), line.hit) children=row />
            </div>
        </div>
        <Show when=is_empty>
            <p class="sl-listing-empty">{screen.words("No session matches.", "没有符合条件的会话。")}</p>
        </Show>
    }
    .into_any()
}

/// A real link, so that it can be opened in another tab.
#[component]
fn EntryLink(listing: Listing, entry: Arc<Entry>, place: Place, children: Children) -> impl IntoView {
    let (address, screen) = (listing.address_of(&entry, place.clone()), Screen::current());
    let open = move |event: MouseEvent| {
        if screen.catalogue.len() > 0 || !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
            event.prevent_default();
            listing.open(&entry, place.clone());
        }
    };
    view! { <a href=address dir="auto" on:click=open>{children()}</a> }.into_any()
}

#[component]
fn SessionCells(listing: Listing, entry: Arc<Entry>, picked: RwSignal<Vec<Arc<Entry>>>) -> impl IntoView {
    let (screen, entry) = (Screen::current(), StoredValue::new(entry));
    let is_own = move |other: &Arc<Entry>| other.id == entry.read_value().id;
    // A third tick takes the place of the first.
    let toggle = move |_| {
        picked.update(|picked| match picked.iter().position(is_own) {
            Some(place) => drop(picked.remove(place)),
            None => *picked = picked.pop().into_iter().chain([entry.get_value()]).collect(),
        });
    };
    move || {
        let (language, entry) = (screen.language.get(), entry.get_value());
        let (overview, title) = (&entry.overview, entry.title().to_string());
        let [time, tokens, cost] = table::figures(TimeSum::of(overview.length), overview.tokens, overview.cost);
        let cell = |column: Column, text: String, hint: Option<String>| view! { <div role="cell" data-column=name_of(column) title=hint>{text}</div> };
        let figures = match entry.error.clone() {
            Some(error) => {
                Either::Left(view! { <div role="cell" class="sl-unreadable" title=error.clone()>{error.clone()}</div> })
            }
            None => Either::Right(view! {
                {cell(Column::Project, entry.project().into(), Some(overview.project.clone()))}
                {cell(Column::Agent, overview.agent.clone(), None)}
                {cell(Column::Model, overview.model.clone(), Some(overview.model.clone()))}
                {cell(Column::Date, overview.date.map_or(duration::DASH.into(), |date| date::minute(date, local_zone)), overview.date.map(|date| date.to_rfc_3339()))}
                {cell(Column::Time, time, None)}
                {cell(Column::Tokens, tokens, None)}
                {cell(Column::Cost, cost, None)}
                <div role="cell" data-column="failures" class:sl-failures={overview.failures > 0}>{grouped(overview.failures as u64)}</div>
                <div role="cell" data-column="outcome" data-outcome=overview.outcome.map(name_of)>{table::outcome(overview.outcome, language)}</div>
            }),
        };
        let (name, hint) = (say!(language, "Compare {title}", "比较 {title}"), format!("{title}\n{}", entry.path));
        view! {
            <div role="cell"><input type="checkbox" aria-label=name prop:checked=move || picked.read().iter().any(is_own) on:change=toggle /></div>
            <div role="cell" data-column="title" title=hint>
                <EntryLink listing entry=entry.clone() place=Place::default()>{title}</EntryLink>
            </div>
            {figures}
        }
    }
}

#[component]
fn HitCell(listing: Listing, entry: Arc<Entry>, place: usize, choices: RwSignal<Choices>) -> impl IntoView {
    let (screen, id) = (Screen::current(), entry.id.clone());
    let found = Memo::new(move |_| {
        let hits = listing.hits.read();
        let hits = hits.get(&id)?;
        Some((hits.first.get(place)?.clone(), if place + 1 == hits.first.len() { hits.count - place - 1 } else { 0 }))
    });
    move || {
        let ((hit, more), query) = (found.get()?, choices.read_untracked().search.clone());
        let snippet = Marked::new(&hit.snippet, Needle::new(&query).as_ref());
        let place = Place { selected: hit.key(), panel: Some(Panel::Inspector), query, ..Place::default() };
        Some(view! {
            <div role="cell" class="sl-found">
                <EntryLink listing entry=entry.clone() place><span class="sl-name">{hit.name}</span> " " {marked(snippet)}</EntryLink>
                {(more > 0).then(|| view! { <span class="sl-doubt">{say!(screen.language.get(), "and {more} more", "另有 {more} 处")}</span> })}
            </div>
        })
    }
}
