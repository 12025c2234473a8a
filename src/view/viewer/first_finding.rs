//! The line beneath the toolbar: the first finding, and a way to the rest.

use crate::state::{Screen, Viewer};
use crate::view::commands::perform;
use leptos::either::Either;
use leptos::prelude::*;
use sublane_core::phrase::{Language, say};
use sublane_core::present::commands::Command;
use sublane_core::present::findings::nothing_found;
use sublane_core::present::place::Panel;

#[derive(Clone, PartialEq)]
struct FindingsSummary {
    first: Option<String>,
    other_count: usize,
}

/// The line keeps its height while it is empty, so that the rows never move when it fills.
#[component]
pub(super) fn FirstFinding() -> impl IntoView {
    let screen = Screen::current();
    let viewer = Viewer::current();
    let summary = Memo::new(move |_| summarise_findings(screen, viewer));
    let line = move || {
        let FindingsSummary { first, other_count } = summary.get()?;
        let language = screen.language.get();
        Some(match first {
            None => Either::Left(view! { <span class="sl-doubt">{nothing_found(language)}</span> }),
            Some(first) => Either::Right(view! {
                {first_finding_link(screen, first)}
                {(other_count > 0).then(|| other_findings_link(screen, other_count, language))}
            }),
        })
    };
    view! { <div class="sl-answer">{line}</div> }.into_any()
}

/// `None` until the findings are ready, and for an empty run.
fn summarise_findings(screen: Screen, viewer: Viewer) -> Option<FindingsSummary> {
    let findings = viewer.figures.findings.read();
    let findings = findings.as_ref()?;
    if screen.view.run.with(|run| run.snapshot.is_empty()) {
        return None;
    }
    let first = findings.first().map(|finding| finding.text.clone());
    Some(FindingsSummary { first, other_count: findings.len().saturating_sub(1) })
}

fn first_finding_link(screen: Screen, text: String) -> impl IntoView {
    let key = Command::FirstFinding.hint().unwrap_or_default();
    let title = format!("{text} ({key})");
    let go_to_rows = move |_| {
        perform(screen, Command::FirstFinding);
    };
    view! { <button type="button" class="sl-link sl-cause" title=title on:click=go_to_rows>{text}</button> }
}

fn other_findings_link(screen: Screen, count: usize, language: Language) -> impl IntoView {
    let text = say!(language, "{count} more", "另有 {count} 条");
    let show_all = move |_| {
        screen.view.update_place(|place| {
            place.panel = Some(Panel::Time);
            place.scope = None;
        });
    };
    view! { <button type="button" class="sl-link" on:click=show_all>{text}</button> }
}
