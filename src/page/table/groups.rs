//! The ticked sessions against the base group: each total's medians and spread, with each run as a dot.

use super::source::TableSource;
use super::ticks::SessionTicks;
use leptos::prelude::*;
use std::sync::Arc;
use sublane::state::Screen;
use sublane::view::browser::percent;
use sublane_core::names::name_of;
use sublane_core::phrase::{Language, say};
use sublane_core::present::comparison::groups::{GroupComparison, GroupLine, GroupRun, RunDot};
use sublane_core::present::comparison::sheet::SIDES;
use sublane_core::present::place::Place;
use sublane_core::present::table::SessionEntry;

/// What the dots of both groups are drawn from.
struct GroupPlots {
    source: TableSource,
    comparison: GroupComparison,
    entries: Vec<Arc<SessionEntry>>,
    language: Language,
}

#[component]
pub(super) fn ComparedGroups(source: TableSource, ticks: SessionTicks) -> impl IntoView {
    let screen = Screen::current();
    let content = move || {
        let language = screen.language.get();
        let groups = [ticks.base, ticks.ticked].map(|set| set.entries.get());
        let comparison = GroupComparison::new(groups.each_ref().map(|entries| entries.iter().map(run_of).collect()));
        let plots = GroupPlots { source, comparison, entries: groups.concat(), language };
        let totals = plots.comparison.lines(language).map(|line| plots.total(&line));
        view! {
            <div>{totals}</div>
            <p class="sl-doubt">{plots.comparison.remarks(language).join(" ")}</p>
        }
    };
    view! { <section class="sl-groups" aria-label=screen.words("Comparison of groups", "两组运行的比较")>{content}</section> }
        .into_any()
}

fn run_of(entry: &Arc<SessionEntry>) -> GroupRun {
    GroupRun { name: entry.id.clone(), totals: entry.overview.totals }
}

impl GroupPlots {
    fn total(&self, line: &GroupLine) -> impl IntoView + use<> {
        view! {
            <div class="sl-group-total" role="group" aria-label=line.medians.name.clone()>
                <p>
                    <b>{line.medians.name.clone()}</b>
                    <span data-direction=name_of(line.medians.direction)>{line.verdict(self.language)}</span>
                </p>
                {[0, 1].map(|side| self.group(line, side))}
            </div>
        }
    }

    fn group(&self, line: &GroupLine, side: usize) -> impl IntoView + use<> {
        let median = &line.medians.figures[side];
        let median_mark = line.median_positions[side].map(|position| view! { <i style:left=percent(position)></i> });
        let dots = line.dots[side].iter().map(|dot| self.dot(side, dot)).collect_view();
        view! {
            <span class="sl-doubt">{SIDES[side].say(self.language)}</span>
            <span>{say!(self.language, "median {median}", "中位数 {median}")}</span>
            <span class="sl-doubt">{line.spreads[side].clone()}</span>
            <div class="sl-dots" data-side=side>{median_mark} {dots}</div>
        }
    }

    /// A dot opens its run. The table's rows do that for the keyboard.
    fn dot(&self, side: usize, dot: &RunDot) -> Option<impl IntoView + use<>> {
        let id = &self.comparison.groups[side][dot.run].name;
        let entry = self.entries.iter().find(|entry| entry.id == *id)?.clone();
        let name = format!("{} · {}", dot.figure, entry.title());
        let source = self.source;
        Some(view! {
            <button
                type="button"
                tabindex="-1"
                class:sl-bounded=dot.is_bound
                style:left=percent(dot.position)
                title=name.clone()
                aria-label=name
                on:click=move |_| source.open(&entry, Place::default())
            ></button>
        })
    }
}
