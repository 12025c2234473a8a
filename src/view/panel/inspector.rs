//! The inspector: all that the log holds on the selected row. The error and the content come first, and the stamps last.

use super::diff::Diffs;
use super::markdown::Prose;
use super::parts::{Heading, PanelBody, remark};
use super::sessions::ChildLink;
use super::payload::{FIRST_BYTES, LongText, Payload};
use crate::state::Screen;
use crate::state::timing::local_zone;
use crate::view::browser::copy;
use crate::view::controls::{Button, Icon, marked};
use leptos::either::Either;
use leptos::ev;
use leptos::prelude::*;
use leptos_use_event_listener::use_event_listener;
use sublane_core::names::name_of;
use sublane_core::phrase::{Words, say};
use sublane_core::present::cell::Marked;
use sublane_core::present::commands::Command;
use sublane_core::present::details::Details;
use sublane_core::present::payload::inert;
use sublane_core::present::place::Panel;
use sublane_core::present::section::{Section, SectionKind};
use web_sys::Element;

const MOST_PARTS: usize = 200;
const MOST_EXCERPTS: usize = 20;

#[component]
pub(super) fn Inspector() -> impl IntoView {
    let screen = Screen::current();
    let PanelBody(body) = expect_context();
    let view = screen.view;
    let run = screen.view.run;
    let is_live = run.is_live;
    let details = Memo::new(move |_| {
        run.with_node(view.selected.get(), |run, id| {
            Details::of(run, id, is_live.get(), local_zone, &view.prices.read(), screen.language.get())
        })
    });
    let sections = Memo::new(move |_| {
        let mut sections = run.with_node(view.selected.get(), Section::all_of).unwrap_or_default();
        let is_docked = screen.studies.program.read().as_ref().map(|(call, _)| *call) == view.selected.get();
        sections.retain(|section| !(is_docked && section.kind == SectionKind::Program));
        sections
    });
    // Setting the scroll position lays the page out in the middle of a redraw, so it is done only where needed.
    let is_scrolled = StoredValue::new(false);
    let _ = use_event_listener(body, ev::scroll, move |event| {
        is_scrolled.set_value(event_target::<Element>(&event).scroll_top() > 0)
    });
    Effect::watch(
        move || view.selected.get(),
        move |_, _, _| body.get_untracked().filter(|_| is_scrolled.get_value()).map(|body| body.set_scroll_top(0)),
        false,
    );
    let nothing = move || remark(screen.say(Words("Select a row to see it here.", "选择一行即可在此查看。")).into());
    let is_found = Memo::new(move |_| details.read().is_some());
    view! {
        <Show when=move || is_found.get() fallback=nothing>
            <Subject details />
        </Show>
        <Matches />
        // Keyed, so that what the user opened in the arguments stays open when the result arrives.
        <For each=move || sections.get() key=move |section| (view.selected.get_untracked(), section.fingerprint()) let:section>
            <SectionView section />
        </For>
        <Show when=move || is_found.get()>
            <Caveats details />
        </Show>
    }
    .into_any()
}

#[component]
fn Subject(details: Memo<Option<Details>>) -> impl IntoView {
    let view = Screen::current().view;
    let words = move || {
        let Details { title, duration, label, error, .. } = details.get()?;
        Some(view! {
            <div class="sl-subject">
                <span class="sl-name">{title}</span>
                <span class="sl-exact">{duration}</span>
            </div>
            {(!label.is_empty()).then(|| view! { <p class="sl-subject-label">{label}</p> })}
            {error.map(|error| view! { <p class="sl-error-box">{error}</p> })}
        })
    };
    view! {
        {words}
        <div class="sl-links">
            <Show when=move || details.read().as_ref().is_some_and(|details| details.holder.is_some())>
                <Button words=Words("Go to the call that held it", "转到阻滞它的调用") look="sl-link" command=Command::Holder />
            </Show>
            <Show when=move || details.read().as_ref().is_some_and(|details| details.has_account)>
                <Button words=Words("Where its time went", "查看其时间去向") look="sl-link" command=Command::Toggle(Panel::Time) on_press=move || view.open_panel(Some(Panel::Time)) />
            </Show>
            <ChildLink />
            <Button words=Words("Copy as Markdown", "复制为 Markdown") look="sl-link" command=Command::CopyMarkdown />
        </div>
    }
    .into_any()
}

#[component]
fn Caveats(details: Memo<Option<Details>>) -> impl IntoView {
    let caveats = move || {
        let Details { sentences, facts, .. } = details.get()?;
        Some(view! {
            {sentences.into_iter().map(remark).collect::<Vec<_>>()}
            <dl class="sl-facts">{facts.into_iter().map(|(name, value)| view! { <dt>{name}</dt> <dd>{value}</dd> }).collect::<Vec<_>>()}</dl>
        })
    };
    view! {
        <Heading words=Words("Details", "详情") />
        {caveats}
    }
    .into_any()
}

/// Each place of the search's text, however deep in a payload it lies.
#[component]
fn Matches() -> impl IntoView {
    let view = Screen::current().view;
    let excerpts = Memo::new(move |_| {
        let hits = view.hits.read();
        let found = view.run.with_node(view.selected.get(), |run, id| hits.excerpts(run, id, MOST_EXCERPTS, 40));
        found.into_iter().flatten().map(|words| Marked::new(&inert(&words), hits.needle())).collect::<Vec<_>>()
    });
    view! {
        <Show when=move || !excerpts.read().is_empty()>
            <Heading words=Words("Match", "匹配") />
            {move || excerpts.get().into_iter().map(|words| view! { <pre class="sl-value">{marked(words)}</pre> }).collect_view()}
        </Show>
    }
    .into_any()
}

#[component]
fn SectionView(section: Section) -> impl IntoView {
    let screen = Screen::current();
    let is_raw = RwSignal::new(false);
    let is_open = RwSignal::new(!section.is_secondary);
    let Section { kind, is_prose, is_secondary, .. } = section;
    let has_raw_form = section.has_raw_form();
    let more = section.parts.len().saturating_sub(MOST_PARTS);
    let section = StoredValue::new(section);
    let part = move |text| match kind {
        SectionKind::Program => {
            view! { <div class="sl-value sl-program"><LongText text first=4 * FIRST_BYTES is_code=true /></div> }
                .into_any()
        }
        SectionKind::Command => {
            view! { <div class="sl-value sl-command"><LongText text first=FIRST_BYTES /></div> }.into_any()
        }
        _ if is_prose && !is_raw.get() => view! { <Prose text /> }.into_any(),
        _ => view! { <Payload text is_raw=is_raw.get() /> }.into_any(),
    };
    let content = move || match section.get_value() {
        Section { kind: SectionKind::Diff, edits, .. } => Either::Left(view! { <Diffs edits /> }),
        Section { parts, .. } => Either::Right(parts.into_iter().take(MOST_PARTS).map(part).collect_view()),
    };
    let toggle = |signal: RwSignal<bool>| move || signal.update(|on| *on = !*on);
    view! {
        <div data-section=name_of(kind)>
            <Heading words=kind.label()>
                <Show when=move || has_raw_form && is_open.get()>
                    <Button words=Words("Raw", "原文") pressed=is_raw on_press=toggle(is_raw) />
                </Show>
                {is_secondary.then(|| view! { <Button words=Words("Show", "显示") pressed=is_open on_press=toggle(is_open) /> })}
                <Show when=move || !section.read_value().parts.is_empty()>
                    <Button words=kind.copy_label() icon=Icon::Copy on_press=move || copy(screen, &section.read_value().as_logged()) />
                </Show>
            </Heading>
            <Show when=move || is_open.get()>{content}</Show>
            {move || (more > 0).then(|| remark(say!(screen.language.get(), "{more} more parts; copy to get them all.", "另有 {more} 个部分，复制即可获得全部内容。")))}
        </div>
    }
    .into_any()
}
