//! The list of sessions, and the links between a subagent's call and its log.

use super::remark;
use crate::derive::duration;
use crate::derive::overview::Origin;
use crate::phrase::{Language, say};
use crate::view::Session;
use crate::view::cell::span;
use crate::view::controls::{button, dynamic, group, labelled_button, several};
use crate::view::dom::element;
use crate::view::library::Member;
use crate::view::reactive::{Derived, State};
use leptos::prelude::*;

const FIRST_SESSIONS: usize = 100;
const DEEPEST_INDENT: usize = 6;

pub(super) fn list(session: Session) -> AnyView {
    let (shown, count) = (State::new(FIRST_SESSIONS), Derived::new(move |_| session.library.read().members.len()));
    dynamic(move || {
        let mut entries: Vec<AnyView> = (0..count.get().min(shown.get())).map(|place| entry(session, place)).collect();
        if count.get() > entries.len() {
            entries.push(button(session, "Show more", "显示更多").class("sl-link").on(move || {
                *shown.write() += FIRST_SESSIONS;
                session.focus(".sl-panel-body");
            }));
        }
        Some(group("sl-sessions", entries))
    })
}

/// Its button is changed in place as sessions are read and shown, so that it keeps the focus.
fn entry(session: Session, place: usize) -> AnyView {
    let title = move || session.library.read().members.get(place).map(Member::title);
    let open = element("button", "sl-link")
        .set("type", "button")
        .bind("aria-pressed", move || (session.library.read().current == place).to_string())
        .bind("title", title)
        .on("click", move |_: web_sys::Event| {
            let key = session.library.read_untracked().members.get(place).map(|member| member.key);
            key.into_iter().for_each(|key| session.show_member(key, None));
        })
        .text(title);
    element("div", "sl-session")
        .bind("style:--_depth", move || session.library.read().depth(place).min(DEEPEST_INDENT).to_string())
        .child(open)
        .child(dynamic(move || Some(figures(session.library.read().members.get(place)?, session.language()))))
        .into_any()
}

fn figures(member: &Member, language: Language) -> AnyView {
    let overview = match &member.overview {
        Some(Err(error)) => return remark(error.0.say(language).into()),
        Some(Ok(overview)) => Some(overview),
        None => None,
    };
    let date = overview.and_then(|overview| overview.date).or(member.about.created);
    let date = date.map_or(duration::DASH.into(), |date| date.to_rfc_3339()[..16].replace('T', " ") + " UTC");
    let length = overview.map_or("…".into(), |overview| {
        overview.wall.map_or(duration::DASH.into(), |wall| {
            format!("{}{}", if overview.is_partial { "≥" } else { "" }, duration::brief(wall))
        })
    });
    let failures = overview.map(|overview| overview.failures).filter(|failures| *failures > 0);
    let failures =
        failures.map_or_else(String::new, |failures| say!(language, "{failures} failed", "{failures} 个失败"));
    group("sl-part", vec![span("sl-doubt", date), span("sl-figure sl-failures", failures), span("sl-aside", length)])
}

fn evidence(origin: Option<Origin>, language: Language) -> &'static str {
    match origin {
        Some(Origin { is_inferred: false, .. }) => language.pick("The log names this link.", "日志中记录了这一关联。"),
        Some(_) => {
            language.pick("This link is inferred from the label or the time.", "这一关联是根据标签或时间推断的。")
        }
        None => language.pick("The call that started it is not known.", "无法确定是哪个调用启动了它。"),
    }
}

/// For the inspector: the logs of the sessions that the selected call started.
pub(super) fn children(session: Session) -> AnyView {
    dynamic(move || {
        let (library, language) = (session.library.read(), session.language());
        let link = |child: &Member| {
            let (key, title) = (child.key, child.title());
            let open = labelled_button(
                "sl-link",
                say!(language, "Open its log: {title}", "打开其日志：{title}"),
                None,
                move || session.show_member(key, None),
            );
            group("sl-session", vec![open, remark(evidence(child.origin, language).into())])
        };
        Some(several(library.children_of(session.selected.get()?).take(FIRST_SESSIONS).map(link).collect()))
    })
}

/// Above a child session: the way back.
pub(in crate::view) fn parent(session: Session) -> AnyView {
    dynamic(move || {
        let (library, language) = (session.library.read(), session.language());
        let member = library.members.get(library.current)?;
        let title = library.members[member.parent?].title();
        let back = labelled_button(
            "sl-link",
            say!(language, "← Started by {title}", "← 由 {title} 启动"),
            None,
            move || session.show_parent(),
        );
        Some(group("sl-origin", vec![back, span("sl-doubt", evidence(member.origin, language).into())]))
    })
}
