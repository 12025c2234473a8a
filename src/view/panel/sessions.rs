//! The list of sessions, and the links between a subagent's call and its log.

use super::parts::remark;
use crate::state::timing::local_zone;
use crate::state::{Focus, Screen};
use crate::view::controls::{Button, Link};
use leptos::either::Either;
use leptos::prelude::*;
use sublane_core::phrase::{Words, say};
use sublane_core::present::commands::Command;
use sublane_core::present::inherited::{copied_from, explanation};
use sublane_core::present::totals::count;
use sublane_core::present::{date, duration};

const FIRST_SESSIONS: usize = 100;
const DEEPEST_INDENT: usize = 6;

#[component]
pub(super) fn SessionList() -> impl IntoView {
    let screen = Screen::current();
    let shown = RwSignal::new(FIRST_SESSIONS);
    let show_more = move || {
        *shown.write() += FIRST_SESSIONS;
        screen.focus_on(Focus::Panel);
    };
    view! {
        <div class="sl-sessions">
            <For each=move || 0..screen.sessions.count().min(shown.get()) key=|place| *place let:place>
                <Entry place />
            </For>
            <Show when=move || { screen.sessions.count() > shown.get() }>
                <Button words=Words("Show more", "显示更多") look="sl-link" on_press=show_more />
            </Show>
        </div>
    }
    .into_any()
}

#[component]
fn Entry(place: usize) -> impl IntoView {
    let screen = Screen::current();
    let sessions = screen.sessions;
    let depth = move || {
        std::iter::successors(sessions.parent(place), |place| sessions.parent(*place)).take(DEEPEST_INDENT).count()
    };
    let figures = move || match sessions.entry(place) {
        Some(entry) if entry.error.is_none() => {
            let totals = entry.overview.totals;
            let failures = count(Some(totals.failures()));
            Either::Left(view! {
                <div class="sl-part">
                    <span class="sl-doubt">{entry.overview.date.map_or(duration::DASH.into(), |date| date::minute(date, local_zone))}</span>
                    <span class="sl-figure sl-failures">{(totals.failures().value > 0).then(|| say!(screen.language.get(), "{failures} failed", "{failures} 个失败"))}</span>
                    <span class="sl-aside">{duration::of(totals.time())}</span>
                </div>
            })
        }
        entry => Either::Right(remark(entry.and_then(|entry| entry.error.clone()).unwrap_or("…".into()))),
    };
    view! {
        <div class="sl-session" style=("--_depth", move || depth().to_string())>
            <button
                type="button"
                class="sl-link"
                aria-pressed=move || (sessions.current.get() == place).to_string()
                on:click=move |_| sessions.show(place)
            >
                {move || sessions.title(place)}
            </button>
            {figures}
        </div>
    }
    .into_any()
}

/// For the inspector: a way to the selected child session by itself.
#[component]
pub(super) fn ChildLink() -> impl IntoView {
    let screen = Screen::current();
    move || {
        let child = screen.sessions.child_at(screen.view.selected.get())?;
        let open = move || {
            screen.sessions.show(child);
            screen.focus_rows();
        };
        Some(
            view! { <Button words=Words("Open its log alone", "单独打开其日志") look="sl-link" command=Command::Relative on_press=open /> },
        )
    }
}

/// Above a child session: the way back.
#[component]
pub(crate) fn ParentLink() -> impl IntoView {
    let screen = Screen::current();
    let sessions = screen.sessions;
    let go_back = move || {
        sessions.show_parent();
        screen.focus_rows();
    };
    move || {
        let title = sessions.title(sessions.parent(sessions.current.get())?)?;
        Some(view! {
            <div class="sl-origin">
                <Link text=say!(screen.language.get(), "← Started by {title}", "← 由 {title} 启动") on_press=go_back />
            </div>
        })
    }
}

/// Above a session that holds work which it copied: where that came from.
#[component]
pub(crate) fn InheritedFrom() -> impl IntoView {
    let screen = Screen::current();
    let originals = Memo::new(move |_| screen.view.run.with(copied_from));
    move || {
        let text = explanation(&originals.get()?, screen.language.get());
        Some(view! { <div class="sl-origin"><span class="sl-doubt">{text}</span></div> })
    }
}
