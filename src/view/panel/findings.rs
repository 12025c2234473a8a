//! What made the session, a turn or a call slow or costly, and the largest of the rows that a figure stands for.

use super::parts::{Dock, Heading, entry, remark};
use super::tables::left_out;
use crate::state::Screen;
use crate::view::browser::copy;
use crate::view::controls::{Button, Icon};
use leptos::either::Either;
use leptos::prelude::*;
use sublane_core::names::name_of;
use sublane_core::phrase::Words;
use sublane_core::present::digest::excerpt;
use sublane_core::present::findings::{FindingLine, nothing_found};

#[component]
pub(super) fn Findings() -> impl IntoView {
    let screen = Screen::current();
    let findings = Memo::new(move |_| screen.studies.profile.read().as_ref().map(|profile| profile.findings.clone()));
    let item = move |FindingLine { kind, text, rows }| {
        let sentence = text.clone();
        let listed = rows.clone();
        let send = move || {
            let markdown =
                screen.view.run.with(|run| excerpt::of_finding(run, &sentence, &listed, screen.language.get()));
            copy(screen, &markdown);
        };
        view! {
            <li data-finding=name_of(kind)>
                <button type="button" class="sl-link" on:click=move |_| screen.go_through(&rows)>{text}</button>
                <Button words=Words("Copy finding as Markdown", "将发现复制为 Markdown") icon=Icon::Copy on_press=send />
            </li>
        }
    };
    move || {
        findings.get().map(|findings| match findings.is_empty() {
            true => Either::Left(remark(nothing_found(screen.language.get()).into())),
            false => Either::Right(view! {
                <ol class="sl-findings" aria-label=screen.words("Findings", "发现")>{findings.into_iter().map(item).collect_view()}</ol>
            }),
        })
    }
}

#[component]
pub(super) fn Largest() -> impl IntoView {
    let screen = Screen::current();
    let ranking = Memo::new(move |_| screen.studies.ranking.get().filter(|ranking| !ranking.rows.is_empty()));
    let clear = move || screen.view.update_filters(|filters| *filters = Default::default());
    move || {
        ranking.get().map(|ranking| {
            view! {
                <Dock name="largest">
                    <Heading words=Words("Largest first", "从大到小")>
                        <Button words=Words("Show all rows", "显示所有行") on_press=clear />
                    </Heading>
                    <div class="sl-dock-body sl-parts">
                        {ranking.rows.into_iter().map(entry).collect_view()}
                        {left_out(screen, ranking.more)}
                    </div>
                </Dock>
            }
        })
    }
}
