//! The list of sessions, and the links between a subagent's call and its log.

use super::parts::remark;
use crate::state::timing::local_zone;
use crate::state::{FocusTarget, Screen};
use crate::view::controls::{Button, LinkButton};
use leptos::either::Either;
use leptos::prelude::*;
use sublane_core::phrase::{Words, say};
use sublane_core::present::commands::Command;
use sublane_core::present::inherited::{copied_from, explanation};
use sublane_core::present::overview::Overview;
use sublane_core::present::totals::count;
use sublane_core::present::{date, duration};

const FIRST_SESSIONS: usize = 100;
const DEEPEST_INDENT: usize = 6;

#[component]
pub(super) fn SessionList() -> impl IntoView {
    let screen = Screen::current();
    let limit = RwSignal::new(FIRST_SESSIONS);
    let listed_indices = move || 0..screen.sessions.count().min(limit.get());
    let has_more = move || screen.sessions.count() > limit.get();
    let show_more = move || {
        *limit.write() += FIRST_SESSIONS;
        screen.focus_on(FocusTarget::Panel);
    };
    view! {
        <div class="sl-sessions">
            <For each=listed_indices key=|index| *index let:index>
                <SessionItem index />
            </For>
            <Show when=has_more>
                <Button words=Words("Show more", "显示更多") class="sl-link" on_press=show_more />
            </Show>
        </div>
    }
    .into_any()
}

#[component]
fn SessionItem(index: usize) -> impl IntoView {
    let screen = Screen::current();
    let sessions = screen.sessions;
    let depth = move || {
        let ancestors = std::iter::successors(sessions.parent(index), |ancestor| sessions.parent(*ancestor));
        ancestors.take(DEEPEST_INDENT).count()
    };
    let figures_or_remark = move || {
        let Some(entry) = sessions.entry(index) else {
            return Either::Right(remark("…".into()));
        };
        match &entry.error {
            None => Either::Left(session_figures(screen, &entry.overview)),
            Some(error) => Either::Right(remark(error.clone())),
        }
    };
    view! {
        <div class="sl-session" style=("--_depth", move || depth().to_string())>
            <button
                type="button"
                class="sl-link"
                aria-pressed=move || (sessions.current_index.get() == index).to_string()
                on:click=move |_| sessions.show(index)
            >
                {move || sessions.title(index)}
            </button>
            {figures_or_remark}
        </div>
    }
    .into_any()
}

fn session_figures(screen: Screen, overview: &Overview) -> impl IntoView + use<> {
    let date = match overview.date {
        Some(instant) => date::minute(instant, local_zone),
        None => duration::DASH.to_string(),
    };
    let failures = overview.totals.failures();
    let failures_text = (failures.value > 0).then(|| {
        let failures = count(Some(failures));
        say!(screen.language.get(), "{failures} failed", "{failures} 个失败")
    });
    view! {
        <div class="sl-part">
            <span class="sl-doubt">{date}</span>
            <span class="sl-figure sl-failures">{failures_text}</span>
            <span class="sl-aside">{duration::of(overview.totals.time())}</span>
        </div>
    }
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
        Some(view! {
            <Button
                words=Words("Open its log alone", "单独打开其日志")
                class="sl-link"
                command=Command::ShowRelative
                on_press=open
            />
        })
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
        let parent = sessions.parent(sessions.current_index.get())?;
        let title = sessions.title(parent)?;
        let text = say!(screen.language.get(), "← Started by {title}", "← 由 {title} 启动");
        Some(view! {
            <div class="sl-origin">
                <LinkButton text on_press=go_back />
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
        let originals = originals.get()?;
        let text = explanation(&originals, screen.language.get());
        Some(view! { <div class="sl-origin"><span class="sl-doubt">{text}</span></div> })
    }
}
