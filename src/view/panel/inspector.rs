//! The inspector: all that the log holds on the selected row. The error and the content come first, and the stamps last.

use super::parts::{Heading, PanelBody, remark};
use super::program::ProgramDock;
use super::row_cost::SelectedRowCost;
use super::section::SectionView;
use super::sessions::SubagentLink;
use crate::state::timing::local_zone;
use crate::state::{Screen, ViewState};
use crate::view::controls::{Button, marked_text};
use leptos::ev;
use leptos::html::Div;
use leptos::prelude::*;
use leptos_use_event_listener::use_event_listener;
use sublane_core::derive::Key;
use sublane_core::phrase::Words;
use sublane_core::present::cell::MarkedText;
use sublane_core::present::commands::Command;
use sublane_core::present::details::Details;
use sublane_core::present::payload::escape_controls;
use sublane_core::present::place::Panel;
use sublane_core::present::program::{ProgramSource, program_at};
use sublane_core::present::section::{Section, SectionKind};
use web_sys::Element;

const MOST_EXCERPTS: usize = 20;
/// How much text an excerpt has on each side of its hit.
const EXCERPT_MARGIN: usize = 40;

/// The inspector's body, and the program that stays beneath it. `links` lead on from the selected row.
#[component]
pub(crate) fn InspectorBody(#[prop(optional, into)] links: ViewFn) -> impl IntoView {
    let view = Screen::current().view;
    let body = NodeRef::<Div>::new();
    let program = Memo::new(move |_| view.run.with_node(view.selected.get(), program_at).flatten());
    use_scroll_reset(body, view.selected);
    view! {
        <PanelBody body>
            <SelectedRow program links=links.clone() />
        </PanelBody>
        <ProgramDock program />
    }
    .into_any()
}

#[component]
fn SelectedRow(program: Memo<Option<ProgramSource>>, links: ViewFn) -> impl IntoView {
    let screen = Screen::current();
    let selected = screen.view.selected;
    let details = Memo::new(move |_| selected_details(screen));
    let sections = Memo::new(move |_| selected_sections(screen, program));
    let has_row = Memo::new(move |_| details.read().is_some());
    let prompt = move || remark(screen.say(Words("Select a row to see it here.", "选择一行即可在此查看。")).into());
    // Sections are keyed, so that what the user opened in the arguments stays open when the result arrives.
    let key_of_section = move |section: &Section| (selected.get_untracked(), section.fingerprint());
    view! {
        <Show when=move || has_row.get() fallback=prompt>
            <RowHeading details links=links.clone() />
        </Show>
        <SearchExcerpts />
        <For each=move || sections.get() key=key_of_section let:section>
            <SectionView section />
        </For>
        <Show when=move || has_row.get()>
            <RemarksAndFacts details />
        </Show>
    }
    .into_any()
}

fn selected_details(screen: Screen) -> Option<Details> {
    let view = screen.view;
    view.run.with_node(view.selected.get(), |run, id| {
        Details::of(run, id, view.run.is_live.get(), local_zone, &view.prices.read(), screen.language.get())
    })
}

/// A program that the dock shows is not shown again as a section.
fn selected_sections(screen: Screen, program: Memo<Option<ProgramSource>>) -> Vec<Section> {
    let selected = screen.view.selected.get();
    let mut sections = screen.view.run.with_node(selected, Section::all_of).unwrap_or_default();
    let docked_call = program.read().as_ref().map(|program| program.call);
    if docked_call == selected {
        sections.retain(|section| section.kind != SectionKind::Program);
    }
    sections
}

/// Scrolls the panel back to its top whenever the selection changes.
fn use_scroll_reset(body: NodeRef<Div>, selected: Memo<Option<Key>>) {
    // Setting the scroll position lays the page out in the middle of a redraw, so it is done only where needed.
    let is_scrolled = StoredValue::new(false);
    let _ = use_event_listener(body, ev::scroll, move |event| {
        let top = event_target::<Element>(&event).scroll_top();
        is_scrolled.set_value(top > 0);
    });
    let scroll_to_top = move || {
        if let Some(body) = body.get_untracked()
            && is_scrolled.get_value()
        {
            body.set_scroll_top(0);
        }
    };
    Effect::watch(move || selected.get(), move |_, _, _| scroll_to_top(), false);
}

/// The row's title, length, label and error, and the links that lead on from the row.
#[component]
fn RowHeading(details: Memo<Option<Details>>, links: ViewFn) -> impl IntoView {
    let has_holder = move || details.read().as_ref().is_some_and(|details| details.holder.is_some());
    view! {
        {move || details.get().map(heading_text)}
        <div class="sl-links">
            <Show when=has_holder>
                <Button
                    words=Words("Go to the call that held it", "转到阻滞它的调用")
                    class="sl-link"
                    command=Command::Holder
                />
            </Show>
            {links.run()}
            <Button words=Words("Copy as Markdown", "复制为 Markdown") class="sl-link" command=Command::CopyMarkdown />
        </div>
    }
    .into_any()
}

/// The links from a row to other parts of the viewer.
#[component]
pub(super) fn ViewerLinks() -> impl IntoView {
    let view = Screen::current().view;
    view! {
        <Show when=move || view.selected_scope().is_some()>
            <Button
                words=Words("Where its time went", "查看其时间去向")
                class="sl-link"
                command=Command::Toggle(Panel::Time)
                on_press=move || view.open_panel(Some(Panel::Time))
            />
        </Show>
        <SubagentLink />
    }
    .into_any()
}

fn heading_text(details: Details) -> impl IntoView {
    let Details { title, duration, label, error, .. } = details;
    view! {
        <div class="sl-subject">
            <span class="sl-name">{title}</span>
            <span class="sl-exact">{duration}</span>
        </div>
        {(!label.is_empty()).then(|| view! { <p class="sl-subject-label">{label}</p> })}
        {error.map(|error| view! { <p class="sl-error-box">{error}</p> })}
    }
}

#[component]
fn RemarksAndFacts(details: Memo<Option<Details>>) -> impl IntoView {
    let contents = move || {
        let Details { sentences, facts, .. } = details.get()?;
        let facts = facts.into_iter().map(|fact| view! { <dt>{fact.name}</dt> <dd>{fact.value}</dd> });
        Some(view! {
            {sentences.into_iter().map(remark).collect_view()}
            <dl class="sl-facts">{facts.collect_view()}</dl>
        })
    };
    view! {
        <Heading words=Words("Details", "详情") />
        <SelectedRowCost />
        {contents}
    }
    .into_any()
}

/// Each hit of the search in the selected row, however deep in a payload it lies.
#[component]
fn SearchExcerpts() -> impl IntoView {
    let view = Screen::current().view;
    let excerpts = Memo::new(move |_| selected_excerpts(view));
    let blocks = move || {
        let block = |text| view! { <pre class="sl-value">{marked_text(text)}</pre> };
        excerpts.get().into_iter().map(block).collect_view()
    };
    view! {
        <Show when=move || !excerpts.read().is_empty()>
            <Heading words=Words("Match", "匹配") />
            {blocks}
        </Show>
    }
    .into_any()
}

fn selected_excerpts(view: ViewState) -> Vec<MarkedText> {
    let hits = view.hits.read();
    let selected = view.selected.get();
    let excerpts = view.run.with_node(selected, |run, id| hits.excerpts(run, id, MOST_EXCERPTS, EXCERPT_MARGIN));
    excerpts.unwrap_or_default().iter().map(|text| MarkedText::new(&escape_controls(text), hits.needle())).collect()
}
