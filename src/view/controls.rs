//! Controls that the toolbar, the panels and the page share. They are not generic, which keeps the download small.

use super::Session;
use super::dom::element;
use super::reactive::Derived;
use leptos::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

/// A label in English and in Chinese.
pub(crate) type Words = (&'static str, &'static str);

pub(crate) fn unique_id() -> String {
    static LAST: AtomicU32 = AtomicU32::new(0);
    format!("sublane-{}", LAST.fetch_add(1, Ordering::Relaxed))
}

pub(crate) struct Button {
    session: Session,
    words: Words,
    class: &'static str,
    icon: Option<&'static str>,
    key: Option<&'static str>,
    pressed: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
}

/// Icons are strokes on a 16 by 16 grid.
pub(crate) mod icon {
    pub const CLOSE: &str = "M4 4l8 8M12 4l-8 8";
    pub const COPY: &str = "M5.5 5.5h8v8h-8zM2.5 10.5v-8h8";
    pub const FOLDER: &str = "M2 3.5h4l1.5 2H14v7H2z";
    pub const SESSIONS: &str = "M2.5 3h11v10h-11zM6 3v10";
    pub const EXPORT: &str = "M8 2.5v8M5 7.5l3 3 3-3M3 13.5h10";
    pub const UP: &str = "M4 10l4-4 4 4";
    pub const DOWN: &str = "M4 6l4 4 4-4";
    pub const FILTER: &str = "M2.5 4h11M4.5 8h7M6.5 12h3";
    pub const FAILURE: &str = "M8 2.5l6 11H2zM8 7v2.5M8 11.5v.01";
    pub const QUESTION: &str = "M5.5 5.5a2.5 2.5 0 114 2C8.5 8.2 8 8.6 8 10M8 13v.01";
    pub const THEME: &str = "M8 2a6 6 0 100 12A6 6 0 008 2v12M9.5 3v10M11 3.5v9M12.5 5v6";
    pub const GLOBE: &str = "M8 2a6 6 0 100 12A6 6 0 008 2C4.5 5 4.5 11 8 14c3.5-3 3.5-9 0-12M2 8h12";
    pub const MINUS: &str = "M3.5 8h9";
    pub const PLUS: &str = "M3.5 8h9M8 3.5v9";
    pub const TARGET: &str = "M2.5 5.5v-3h3M10.5 2.5h3v3M13.5 10.5v3h-3M5.5 13.5h-3v-3M6 8h4";
    pub const WHOLE: &str = "M2 3.5v9M14 3.5v9M4.5 8h7M6.5 6l-2 2 2 2M9.5 6l2 2-2 2";
    pub const PLAY: &str = "M5 3l8 5-8 5z";
    pub const PAUSE: &str = "M5.5 3.5v9M10.5 3.5v9";
}

pub(crate) fn button(session: Session, english: &'static str, chinese: &'static str) -> Button {
    Button { session, words: (english, chinese), class: "sl-button", icon: None, key: None, pressed: None }
}

impl Button {
    pub fn class(self, class: &'static str) -> Self {
        Self { class, ..self }
    }

    /// Shows an icon, and keeps the words as its name.
    pub fn icon(self, path: &'static str) -> Self {
        Self { icon: Some(path), class: "sl-button sl-icon", ..self }
    }

    pub fn key(self, key: &'static str) -> Self {
        Self { key: Some(key), ..self }
    }

    pub fn pressed(self, pressed: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { pressed: Some(Arc::new(pressed)), ..self }
    }

    pub fn on(self, action: impl Fn() + 'static) -> AnyView {
        self.build(Box::new(action))
    }

    fn build(self, action: Box<dyn Fn()>) -> AnyView {
        let Self { session, words, class, icon, key, pressed } = self;
        let words = move || session.pick(words.0, words.1);
        let title = move || key.map(|key| format!("{} ({key})", words())).or(icon.map(|_| words().into()));
        let pressed = move || pressed.as_ref().map(|pressed| pressed().to_string());
        let face = match icon {
            Some(path) => element("svg", "")
                .set("viewBox", "0 0 16 16")
                .set("aria-hidden", "true")
                .child(element("path", "").set("d", path))
                .into_any(),
            None => dynamic(move || Some(words().into_any())),
        };
        element("button", class)
            .set("type", "button")
            .bind("title", title)
            .bind("aria-label", move || icon.map(|_| words()))
            .bind("aria-pressed", pressed)
            .on("click", move |_: web_sys::Event| action())
            .child(face)
            .into_any()
    }
}

/// A button whose words come from the log or hold a figure.
pub(crate) fn labelled_button(
    class: &'static str,
    label: String,
    pressed: Option<bool>,
    action: impl Fn() + 'static,
) -> AnyView {
    fn erased(class: &'static str, label: String, pressed: Option<bool>, action: Box<dyn Fn()>) -> AnyView {
        let pressed = pressed.map(|pressed| pressed.to_string());
        element("button", class)
            .set("type", "button")
            .set("aria-pressed", pressed)
            .on("click", move |_: web_sys::Event| action())
            .child(label)
            .into_any()
    }
    erased(class, label, pressed, Box::new(action))
}

/// Views side by side. Each tuple of views would be compiled anew.
pub(crate) fn several(views: Vec<AnyView>) -> AnyView {
    views.into_any()
}

/// [`several`], for views of different types.
macro_rules! all {
    ($($view:expr),+ $(,)?) => {
        $crate::view::controls::several(vec![$(leptos::prelude::IntoAny::into_any($view)),+])
    };
}
pub(crate) use all;

/// A `div` with a class.
pub(crate) fn group(class: &'static str, children: Vec<AnyView>) -> AnyView {
    element("div", class).children(children).into_any()
}

/// A part of the view that is drawn again when what it reads changes.
pub(crate) fn dynamic(draw: impl Fn() -> Option<AnyView> + Send + Sync + 'static) -> AnyView {
    fn erased(draw: Box<dyn Fn() -> Option<AnyView> + Send + Sync>) -> AnyView {
        (move || draw()).into_any()
    }
    erased(Box::new(draw))
}

/// A part of the view that exists while a condition holds, and is not drawn again meanwhile.
pub(crate) fn when(
    condition: impl Fn() -> bool + Send + Sync + 'static,
    draw: impl Fn() -> AnyView + Send + Sync + 'static,
) -> AnyView {
    fn erased(condition: Box<dyn Fn() -> bool + Send + Sync>, draw: Box<dyn Fn() -> AnyView + Send + Sync>) -> AnyView {
        let holds = Derived::new(move |_| condition());
        dynamic(move || holds.get().then(|| untrack(&draw)))
    }
    erased(Box::new(condition), Box::new(draw))
}
