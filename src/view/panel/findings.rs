//! What made the session, a turn or a call slow or costly, and the largest of the rows that a figure stands for.

use super::parts::{Dock, Heading, left_out_remark, remark, row_links};
use crate::state::analysis::use_analysis;
use crate::state::{Screen, Viewer};
use crate::view::controls::{Button, Icon};
use crate::view::markdown_copy::copy_finding;
use leptos::prelude::*;
use sublane_core::derive::Key;
use sublane_core::derive::search::Filters;
use sublane_core::names::name_of;
use sublane_core::phrase::Words;
use sublane_core::present::findings::{FindingLine, nothing_found};
use sublane_core::present::ranking::Ranking;

#[component]
pub(super) fn FindingList() -> impl IntoView {
    let screen = Screen::current();
    let time = Viewer::current().figures.time;
    let findings = Memo::new(move |_| time.read().as_ref().map(|time| time.findings.clone()));
    let scope = Memo::new(move |_| screen.view.with_place(|place| place.scope));
    move || Some(finding_list(screen, findings.get()?, scope.get()))
}

/// `scope` is the turn or call that the findings are about.
pub(crate) fn finding_list(screen: Screen, findings: Vec<FindingLine>, scope: Option<Key>) -> AnyView {
    if findings.is_empty() {
        return remark(nothing_found(screen.language.get()).into()).into_any();
    }
    let items = findings.into_iter().map(|finding| finding_item(screen, finding, scope)).collect_view();
    view! { <ol class="sl-findings" aria-label=screen.words("Findings", "发现")>{items}</ol> }.into_any()
}

fn finding_item(screen: Screen, finding: FindingLine, scope: Option<Key>) -> impl IntoView {
    let FindingLine { kind, text, rows } = finding.clone();
    let copy_as_markdown = move || copy_finding(screen, scope, finding.clone());
    view! {
        <li data-finding=name_of(kind)>
            <button type="button" class="sl-link" on:click=move |_| screen.go_to_next_in_group(&rows)>{text}</button>
            <Button
                words=Words("Copy finding as Markdown", "将发现复制为 Markdown")
                icon=Icon::Copy
                on_press=copy_as_markdown
            />
        </li>
    }
}

/// While a filter is on: the largest of the rows that it keeps.
#[component]
pub(super) fn LargestRowsDock() -> impl IntoView {
    let screen = Screen::current();
    let view = screen.view;
    let question = move || view.is_filtering.get().then(|| (view.filters.get(), screen.language.get()));
    let ranking = use_analysis(view.run, question, async |run, (filters, language), pace| {
        Ranking::of(run, filters, *language, pace).await
    });
    let ranking = Memo::new(move |_| ranking.get().filter(|ranking| !ranking.rows.is_empty()));
    let clear_filters = move || screen.view.update_filters(|filters| *filters = Filters::default());
    move || {
        let ranking = ranking.get()?;
        Some(view! {
            <Dock name="largest">
                <Heading words=Words("Largest first", "从大到小")>
                    <Button words=Words("Show all rows", "显示所有行") on_press=clear_filters />
                </Heading>
                <div class="sl-dock-body sl-parts">
                    {row_links(ranking.rows)}
                    {left_out_remark(screen, ranking.unlisted)}
                </div>
            </Dock>
        })
    }
}
