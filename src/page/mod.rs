//! The stand-alone page: open, drop, paste, the sample, replay and the address bar.

mod address;
mod folders;
mod follow;
mod inputs;
mod keys;
mod replay;
mod report;
mod settings;

use crate::derive::payload::{inert, one_line};
use crate::view::browser::{adopt, effect, style_sheet};
use crate::view::cell::span;
use crate::view::controls::{all, button, dynamic, group, when};
use crate::view::dom::element;
use crate::view::reactive::{Derived, State};
use crate::{Session, Sublane};
use leptos::prelude::*;
use replay::Replay;

/// What is open.
#[derive(Clone, Debug, Default, PartialEq)]
enum Opened {
    #[default]
    Nothing,
    Sample,
    File(String),
    Address(String),
}

#[derive(Clone, Copy)]
struct Page {
    session: Session,
    opened: State<Opened>,
    replay: Replay,
    following: State<bool>,
    chooser: NodeRef<leptos::html::Input>,
}

/// Mounts the page on the document's body.
pub fn run() {
    mount_to_body(|| {
        if let Some(sheet) = style_sheet(include_str!("../../style/page.css")) {
            adopt(&document(), sheet);
        }
        let session = Session::new();
        let page = Page {
            session,
            opened: State::default(),
            replay: Replay::new(session),
            following: State::default(),
            chooser: NodeRef::new(),
        };
        page.follow_address();
        page.listen_for_keys();
        // A report has no files beside it to make another from.
        if document().get_element_by_id(crate::export::RUN_ELEMENT).is_none() {
            provide_context(crate::view::panel::export::MoreExports(report::choices));
        }
        all![
            element("header", "sl-root sl-page-header").child(page.header()),
            element("main", "").child(view! { <Sublane session /> }),
            when(move || page.replay.is_on(), move || page.replay.controls()),
            page.accept_drops_and_pastes()
        ]
    });
}

impl Page {
    fn header(self) -> AnyView {
        let Self { session, opened, replay, following, .. } = self;
        let title = Derived::new(move |_| {
            let library = session.library.read();
            // Among several sessions, the name of the first file would say nothing of the one on show.
            if library.members.len() > 1 {
                return library.members[library.current].title();
            }
            let title = one_line(&session.snapshot.read().about.title, 120);
            inert(&match opened.get() {
                Opened::File(name) | Opened::Address(name) if title.is_empty() => name,
                _ => title,
            })
        });
        effect(move || document().set_title(format!("{} · Sublane", title.get()).trim_start_matches(" · ")));
        let badge =
            move || (opened.get() == Opened::Sample).then(|| span("sl-badge", session.pick("Sample", "示例").into()));
        let replay_button = move || {
            button(session, "Replay", "回放").key("r").pressed(move || replay.is_on()).on(move || replay.toggle())
        };
        let follow_button = move || {
            button(session, "Follow", "跟随")
                .key("F")
                .pressed(move || following.get())
                .on(move || self.toggle_following())
        };
        let [language, theme] = settings::switches(session);
        let follow = when(move || matches!(*opened.read(), Opened::Address(_)), follow_button);
        let actions =
            vec![follow, when(move || replay.is_possible(), replay_button), language, theme, self.open_buttons()];
        let invitation = move || {
            let words = session.pick(
                "Drop or paste a log anywhere. Nothing leaves your browser.",
                "可将日志拖入或粘贴到任意位置。数据不会离开浏览器。",
            );
            (opened.get() == Opened::Sample).then(|| span("sl-invitation", words.into()))
        };
        all![
            element("h1", "")
                .child(
                    element("svg", "")
                        .set("viewBox", "0 0 16 16")
                        .set("aria-hidden", "true")
                        .child(element("path", "").set("d", "M2 3h12M4 8h5M8 13h5"))
                )
                .child(element("span", "").child("Sublane")),
            group(
                "sl-title",
                vec![dynamic(badge), dynamic(move || Some(span("sl-title-text", title.get()))), dynamic(invitation)]
            ),
            group("sl-buttons", actions)
        ]
    }
}
