//! The list of sessions, and the links between a subagent's call and its log.

use super::parts::remark;
use crate::phrase::{Words, say};
use crate::present::commands::Command;
use crate::present::overview::Overview;
use crate::present::{date, duration};
use crate::state::timing::local_zone;
use crate::state::{Focus, Screen};
use crate::view::controls::{Button, Link};
use leptos::either::Either;
use leptos::prelude::*;

const FIRST_SESSIONS: usize = 100;
const DEEPEST_INDENT: usize = 6;

#[component]
pub(super) fn SessionList() -> impl IntoView {
    let (screen, shown) = (Screen::current(), RwSignal::new(FIRST_SESSIONS));
    let show_more = move || {
        *shown.write() += FIRST_SESSIONS;
        screen.focus_on(Focus::Panel);
    };
    view! {
        <div class="sl-sessions">
            <For each=move || 0..screen.catalogue.len().min(shown.get()) key=|place| *place let:place>
                <Entry place />
            </For>
            <Show when=move || { screen.catalogue.len() > shown.get() }>
                <Button words=Words("Show more", "显示更多") look="sl-link" on_press=show_more />
            </Show>
        </div>
    }
    .into_any()
}

#[component]
fn Entry(place: usize) -> impl IntoView {
    let screen = Screen::current();
    let catalogue = screen.catalogue;
    let depth = move || {
        std::iter::successors(catalogue.parent(place), |place| catalogue.parent(*place)).take(DEEPEST_INDENT).count()
    };
    let figures = move || match catalogue.entry(place) {
        Some(entry) if entry.error.is_none() => {
            let Overview { date, failures, length, .. } = entry.overview;
            Either::Left(view! {
                <div class="sl-part">
                    <span class="sl-doubt">{date.map_or(duration::DASH.into(), |date| date::minute(date, local_zone))}</span>
                    <span class="sl-figure sl-failures">{(failures > 0).then(|| say!(screen.language.get(), "{failures} failed", "{failures} 个失败"))}</span>
                    <span class="sl-aside">{duration::of(length)}</span>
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
                aria-pressed=move || (catalogue.current.get() == place).to_string()
                on:click=move |_| catalogue.show(place)
            >
                {move || catalogue.title(place)}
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
        let child = screen.catalogue.child_at(screen.view.selected.get())?;
        let open = move || {
            screen.catalogue.show(child);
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
    let catalogue = screen.catalogue;
    let go_back = move || {
        catalogue.show_parent();
        screen.focus_rows();
    };
    move || {
        let title = catalogue.title(catalogue.parent(catalogue.current.get())?)?;
        Some(view! {
            <div class="sl-origin">
                <Link text=say!(screen.language.get(), "← Started by {title}", "← 由 {title} 启动") on_press=go_back />

            </div>
        })
    }
}
