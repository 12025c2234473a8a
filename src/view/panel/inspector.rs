//! The inspector: everything that the log holds on the selected row.

use super::value::{program, value};
use super::{facts, heading, remark};
use crate::derive::details::{Details, Section, SectionKind};
use crate::derive::payload::inert;
use crate::view::Session;
use crate::view::cell::{hits, marked, span};
use crate::view::controls::{all, button, dynamic, group, several};
use crate::view::dom::element;
use crate::view::reactive::{Derived, State};
use leptos::prelude::*;

pub(super) fn inspector(session: Session) -> AnyView {
    let details = Derived::new(move |_| {
        session
            .with_node(session.selected.get(), |run, id| Details::of(run, id, session.live.get(), session.language()))
    });
    let sections =
        Derived::new(move |_| session.with_node(session.selected.get(), Section::all_of).unwrap_or_default());
    let excerpt = Derived::new(move |_| {
        sections.track();
        let (search, selected) = (session.search.read(), session.selected.get());
        untrack(|| {
            session.with_node(selected, |run, id| search.needle().filter(|_| search.is_hit(run, id))?.excerpt(run, id))
        })
        .flatten()
    });
    let summary = move || {
        Some(details.get().map_or_else(
            || remark(session.pick("Select a row to see it here.", "选择一行即可在此查看。").into()),
            |details| summary(session, details),
        ))
    };
    let found = move || {
        let text = inert(&excerpt.get()?);
        let text = marked(&text, &hits(session.search.read_untracked().needle(), &text));
        Some(all![heading(session.pick("Match", "匹配").into(), Vec::new()), element("pre", "sl-value").child(text)])
    };
    // Keyed, so that what the user opened in the arguments stays open when the result arrives.
    let key = move |section: &Section| {
        (
            session.selected.get_untracked(),
            section.kind,
            section.parts.iter().map(|part| part.raw().len()).sum::<usize>(),
        )
    };
    let sections =
        view! { <For each=move || sections.get() key=key children=move |section| self::section(session, section) /> };
    several(vec![dynamic(summary), super::sessions::children(session), dynamic(found), sections.into_any()])
}

fn summary(session: Session, details: Details) -> AnyView {
    let title = group("sl-subject", vec![span("sl-name", details.title), span("sl-exact", details.duration)]);
    let pairs = details.facts.into_iter().map(|(name, value)| (name.to_string().into_any(), value.into_any()));
    let mut links = Vec::new();
    links.extend(details.holder.map(|key| {
        button(session, "Go to the call that held it", "转到阻滞它的调用")
            .class("sl-link")
            .key("h")
            .on(move || session.go_to(key))
    }));
    if details.has_account {
        links.push(
            button(session, "Where its time went", "查看其时间去向")
                .class("sl-link")
                .key("t")
                .on(move || super::open_account(session)),
        );
    }
    all![
        title,
        details.sentences.into_iter().map(remark).collect::<Vec<_>>(),
        group("sl-links", links),
        facts(pairs.collect()),
    ]
}

fn section(session: Session, section: Section) -> AnyView {
    let (kind, is_raw) = (section.kind, State::new(false));
    let (has_json, section) = (section.has_json(), StoredValue::new(section));
    let heading = move || {
        let (english, chinese) = kind.copy_label();
        let mut actions = Vec::new();
        actions.extend(has_json.then(|| {
            button(session, "Raw", "原文").pressed(move || is_raw.get()).on(move || is_raw.update(|raw| *raw = !*raw))
        }));
        actions.push(
            button(session, english, chinese)
                .icon(crate::view::controls::icon::COPY)
                .on(move || session.copy(&section.read_value().as_logged())),
        );
        Some(heading(kind.label(session.language()).into(), actions))
    };
    let parts = move || {
        let (is_raw, parts) = (is_raw.get(), section.read_value().parts.clone());
        let draw =
            |part| if kind == SectionKind::Program { program(session, part) } else { value(session, part, is_raw) };
        Some(untrack(|| parts.into_iter().take(200).map(draw).collect::<Vec<_>>().into_any()))
    };
    let more = section.read_value().parts.len().saturating_sub(200);
    let more = move || {
        (more > 0).then(|| {
            remark(crate::phrase::say!(
                session.language(),
                "{more} more parts; copy to get them all.",
                "另有 {more} 个部分，复制即可获得全部内容。"
            ))
        })
    };
    element("div", "")
        .set("data-section", kind.name())
        .child(dynamic(heading))
        .child(dynamic(parts))
        .child(dynamic(more))
        .into_any()
}
