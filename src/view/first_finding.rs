//! The line beneath the toolbar: the first finding, and a way to the rest.

use super::commands::perform;
use crate::state::Screen;
use leptos::either::Either;
use leptos::prelude::*;
use sublane_core::phrase::say;
use sublane_core::present::commands::Command;
use sublane_core::present::findings::nothing_found;
use sublane_core::present::place::Panel;

/// It keeps its height while it is empty, so that the rows never move for it.
#[component]
pub(super) fn Answer() -> impl IntoView {
    let screen = Screen::current();
    let summary = Memo::new(move |_| {
        let findings = screen.studies.findings.read();
        let findings = findings.as_ref().filter(|_| screen.view.run.with(|run| !run.snapshot.is_empty()))?;
        Some((findings.first().map(|first| first.text.clone()), findings.len().saturating_sub(1)))
    });
    let show_all = move |_| screen.view.update_place(|place| (place.panel, place.scope) = (Some(Panel::Time), None));
    let line = move || {
        let (first, more) = summary.get()?;
        let language = screen.language.get();
        let Some(first) = first else {
            return Some(Either::Left(view! { <span class="sl-doubt">{nothing_found(language)}</span> }));
        };
        let title = format!("{first} ({})", Command::Cause.hint().unwrap_or_default());
        Some(Either::Right(view! {
            <button type="button" class="sl-link sl-cause" title=title on:click=move |_| _ = perform(screen, Command::Cause)>{first}</button>
            {(more > 0).then(|| view! { <button type="button" class="sl-link" on:click=show_all>{say!(language, "{more} more", "另有 {more} 条")}</button> })}
        }))
    };
    view! { <div class="sl-answer">{line}</div> }.into_any()
}
