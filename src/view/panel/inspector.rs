//! The inspector: everything that the log holds on the selected row.

use super::parts::{Heading, remark};
use super::sessions::ChildLink;
use super::value::{Payload, Program};
use crate::names::name_of;
use crate::phrase::{Words, say};
use crate::present::cell::Marked;
use crate::present::commands::Command;
use crate::present::details::{Details, Section, SectionKind};
use crate::present::payload::inert;
use crate::present::place::Panel;
use crate::state::Screen;
use crate::view::browser::copy;
use crate::view::controls::{Button, Icon, marked};
use leptos::either::Either;
use leptos::prelude::*;

const MOST_PARTS: usize = 200;

#[component]
pub(super) fn Inspector() -> impl IntoView {
    let screen = Screen::current();
    let (view, run) = (screen.view, screen.view.run);
    let is_live = run.is_live;
    let details = Memo::new(move |_| {
        run.with_node(view.selected.get(), |run, id| Details::of(run, id, is_live.get(), screen.language.get()))
    });
    let sections = Memo::new(move |_| run.with_node(view.selected.get(), Section::all_of).unwrap_or_default());
    let excerpt = Memo::new(move |_| {
        let hits = view.hits.read();
        let text = run.with_node(view.selected.get(), |run, id| {
            hits.needle().filter(|_| hits.is_hit(run, id))?.excerpt(run, id)
        })??;
        Some(Marked::new(&inert(&text), hits.needle()))
    });
    let summary = move || match details.get() {
        Some(details) => Either::Left(view! { <Summary details /> }),
        None => {
            Either::Right(remark(screen.say(Words("Select a row to see it here.", "选择一行即可在此查看。")).into()))
        }
    };
    view! {
        {summary}
        <ChildLink />
        {move || excerpt.get().map(|text| view! { <Heading words=Words("Match", "匹配") /> <pre class="sl-value">{marked(text)}</pre> })}
        // Keyed, so that what the user opened in the arguments stays open when the result arrives.
        <For each=move || sections.get() key=move |section| (view.selected.get_untracked(), section.fingerprint()) let:section>
            <SectionView section />
        </For>
    }
}

#[component]
fn Summary(details: Details) -> impl IntoView {
    let view = Screen::current().view;
    view! {
        <div class="sl-subject">
            <span class="sl-name">{details.title}</span>
            <span class="sl-exact">{details.duration}</span>
        </div>
        {details.sentences.into_iter().map(remark).collect_view()}
        <div class="sl-links">
            {details.holder.map(|_| view! { <Button words=Words("Go to the call that held it", "转到阻滞它的调用") look="sl-link" command=Command::Holder /> })}
            {details.has_account.then(|| view! {
                <Button
                    words=Words("Where its time went", "查看其时间去向")
                    look="sl-link"
                    command=Command::Toggle(Panel::Time)
                    on_press=move || view.open_panel(Some(Panel::Time))
                />
            })}
        </div>
        <dl class="sl-facts">{details.facts.into_iter().map(|(name, value)| view! { <dt>{name}</dt> <dd>{value}</dd> }).collect_view()}</dl>
    }
}

#[component]
fn SectionView(section: Section) -> impl IntoView {
    let (screen, is_raw) = (Screen::current(), RwSignal::new(false));
    let (kind, has_json, more) = (section.kind, section.has_json(), section.parts.len().saturating_sub(MOST_PARTS));
    let section = StoredValue::new(section);
    let part = move |text| match kind {
        SectionKind::Program => Either::Left(view! { <Program source=text /> }),
        _ => Either::Right(view! { <Payload text is_raw=is_raw.get() /> }),
    };
    view! {
        <div data-section=name_of(kind)>
            <Heading words=kind.label()>
                {has_json.then(|| view! { <Button words=Words("Raw", "原文") pressed=is_raw on_press=move || is_raw.update(|raw| *raw = !*raw) /> })}
                <Button words=kind.copy_label() icon=Icon::Copy on_press=move || copy(screen, &section.read_value().as_logged()) />
            </Heading>
            {move || section.get_value().parts.into_iter().take(MOST_PARTS).map(part).collect_view()}
            {move || (more > 0).then(|| remark(say!(screen.language.get(), "{more} more parts; copy to get them all.", "另有 {more} 个部分，复制即可获得全部内容。")))}
        </div>
    }
}
