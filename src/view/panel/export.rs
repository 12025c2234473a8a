//! The ways to take a run elsewhere.

use super::remark;
use crate::Error;
use crate::derive::Run;
use crate::export::Export;
use crate::view::Session;
use crate::view::controls::{Words, button, dynamic, group, several};
use crate::view::place::Scale;
use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Blob, HtmlAnchorElement, Url};

/// What the page adds to the list, as context.
#[derive(Clone, Copy)]
pub(crate) struct MoreExports(pub fn(Session) -> AnyView);

pub(crate) fn choice(session: Session, name: Words, about: Words, action: Box<dyn Fn()>) -> AnyView {
    let about = dynamic(move || Some(remark(session.pick(about.0, about.1).into())));
    group("sl-session", vec![button(session, name.0, name.1).class("sl-link").on(action), about])
}

pub(super) fn list(session: Session) -> AnyView {
    let picture = move |only_turn: bool| Box::new(move || session.download(&session.picture(only_turn)));
    let turn = move || {
        let about = ("The same, of the turn that holds the selection.", "同上，但只含所选行所在的轮次。");
        session
            .selected
            .get()
            .map(|_| choice(session, ("Selected turn as SVG", "所选轮次（SVG）"), about, picture(true)))
    };
    let mut choices = vec![
        choice(
            session,
            ("Chrome trace events", "Chrome 跟踪事件"),
            ("For Perfetto.", "可用 Perfetto 打开。"),
            Box::new(move || session.download(&Export::Chrome)),
        ),
        choice(
            session,
            ("Waterfall as SVG", "瀑布图（SVG）"),
            ("A stand-alone picture, on the present scale.", "独立的图片，使用当前刻度。"),
            picture(false),
        ),
        dynamic(turn),
        choice(
            session,
            ("Snapshot as JSON", "快照（JSON）"),
            ("Opens again to the same views.", "可再次打开，得到相同的视图。"),
            Box::new(move || session.download(&Export::Snapshot)),
        ),
    ];
    choices.extend(use_context::<MoreExports>().map(|more| more.0(session)));
    several(choices)
}

impl Session {
    /// The Waterfall on its present scale: all of it, or the selected row's turn.
    pub(crate) fn picture(self, only_turn: bool) -> Export<'static> {
        untrack(|| {
            let turn = self.with_node(self.selected.get().filter(|_| only_turn), |run: Run, id| run.outline()[id].turn);
            Export::Svg { turn, on_clock: self.scale.get() == Scale::Clock, language: self.language() }
        })
    }

    pub(crate) fn export(self, export: &Export) -> Result<String, Error> {
        untrack(|| self.with_run(|run| export.write(run)))
    }

    pub(crate) fn download(self, export: &Export) {
        match self.export(export) {
            Ok(text) => drop(save(&text, &format!("sublane.{}", export.file_ending()))),
            Err(error) => self.refusal.set(Some(error)),
        }
    }
}

fn save(text: &str, name: &str) -> Option<()> {
    let blob =
        Blob::new_with_u8_array_sequence(&js_sys::Array::of1(&js_sys::Uint8Array::from(text.as_bytes()))).ok()?;
    let (address, link) = (
        Url::create_object_url_with_blob(&blob).ok()?,
        document().create_element("a").ok()?.unchecked_into::<HtmlAnchorElement>(),
    );
    link.set_href(&address);
    link.set_download(name);
    link.click();
    // The download reads the address a moment after the click.
    Timeout::new(30_000, move || drop(Url::revoke_object_url(&address))).forget();
    Some(())
}
