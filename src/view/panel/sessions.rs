//! The list of sessions, and the links between a subagent's call and its log.

use super::parts::remark;
use crate::state::timing::local_zone;
use crate::state::{FocusTarget, Screen, Viewer};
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
    let sessions = Viewer::current().sessions;
    let limit = RwSignal::new(FIRST_SESSIONS);
    let listed_indices = move || 0..sessions.count().min(limit.get());
    let has_more = move || sessions.count() > limit.get();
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
    let sessions = Viewer::current().sessions;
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

/// For the inspector: a way to the selected subagent by itself.
#[component]
pub(super) fn SubagentLink() -> impl IntoView {
    let screen = Screen::current();
    let viewer = Viewer::current();
    let open = move || {
        viewer.show_subagent_or_parent(screen);
        screen.focus_rows();
    };
    view! {
        <Show when=move || viewer.selected_subagent(screen).is_some()>
            <Button
                words=Words("Open its log alone", "单独打开其日志")
                class="sl-link"
                command=Command::ShowRelative
                on_press=open
            />
        </Show>
    }
    .into_any()
}

/// Above a subagent: the way back.
#[component]
pub(crate) fn ParentLink() -> impl IntoView {
    let screen = Screen::current();
    let viewer = Viewer::current();
    let title = Memo::new(move |_| viewer.parent_title(screen));
    let go_back = move || {
        viewer.show_parent(screen);
        screen.focus_rows();
    };
    move || {
        let title = title.get()?;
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
