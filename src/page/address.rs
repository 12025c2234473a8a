//! Keeps the user's place in the page's address, so that a link shows it again and Back works.

use super::{Opened, Page};
use crate::view::browser::{effect, listen};
use crate::view::place::Place;
use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::{Event, UrlSearchParams};

/// Moves that follow each other this closely, as when a key is held, are one step of history.
const HELD_KEY_MILLISECONDS: f64 = 60.0;
/// Browsers limit how often an address may change, so changes within one step are written this much later.
const WRITE_DELAY_MILLISECONDS: u32 = 100;

#[derive(Clone, Copy, PartialEq)]
enum Change {
    Zoom,
    Typing,
    Selection,
    /// Nothing that the user did: a default became a choice.
    Settling,
    Other,
}

fn change_between(old: &Place, new: &Place) -> Change {
    let only = |undone: Place| undone == *old;
    match () {
        () if old.scale.is_none() && only(Place { scale: None, ..new.clone() }) => Change::Settling,
        () if only(Place { zoom: old.zoom, ..new.clone() }) => Change::Zoom,
        () if only(Place { query: old.query.clone(), ..new.clone() }) => Change::Typing,
        () if only(Place { selected: old.selected, ..new.clone() }) => Change::Selection,
        () => Change::Other,
    }
}

pub(super) fn parameter(name: &str) -> Option<String> {
    UrlSearchParams::new_with_str(&location().search().ok()?).ok()?.get(name).filter(|value| !value.is_empty())
}

fn write(address: &str, is_new_step: bool) {
    if let Ok(history) = window().history() {
        let write =
            if is_new_step { web_sys::History::push_state_with_url } else { web_sys::History::replace_state_with_url };
        let _ = write(&history, &JsValue::NULL, "", Some(address));
    }
}

/// Sets or removes a parameter before the `#`.
pub(super) fn set_parameter(name: &str, value: Option<&str>) {
    if let Some(url) = location()
        .href()
        .ok()
        .and_then(|href| web_sys::Url::new(&href).ok())
        .filter(|_| parameter(name).as_deref() != value)
    {
        value.map_or_else(|| url.search_params().delete(name), |value| url.search_params().set(name, value));
        write(&url.href(), false);
    }
}

fn write_place(place: &Place, is_new_step: bool) {
    let (href, link) = (location().href().unwrap_or_default(), place.to_link());
    write(format!("{}#{link}", href.split('#').next().unwrap_or_default()).trim_end_matches('#'), is_new_step);
}

impl Page {
    pub(super) fn follow_address(self) {
        let session = self.session;
        let read = || Place::from_link(&location().hash().unwrap_or_default());
        // The place that the address holds or is about to, with the last change and its time.
        let written = StoredValue::new((read(), Change::Other, 0.0));
        let pending = StoredValue::new_local(None::<Timeout>);
        session.move_to(read());
        self.open_from_address();
        effect(move || {
            let (place, (old, last_change, last_time), now) =
                (session.place.get(), written.get_value(), js_sys::Date::now());
            if place == old {
                return;
            }
            let change = change_between(&old, &place);
            let continues = match change {
                Change::Zoom | Change::Typing => change == last_change,
                Change::Selection => change == last_change && now - last_time < HELD_KEY_MILLISECONDS,
                Change::Settling | Change::Other => false,
            };
            written.set_value((place.clone(), change, now));
            if continues {
                return pending
                    .set_value(Some(Timeout::new(WRITE_DELAY_MILLISECONDS, move || write_place(&place, false))));
            }
            if pending.write_value().take().is_some() {
                write_place(&old, false);
            }
            write_place(&place, change != Change::Settling);
        });
        listen(&window(), "popstate", move |_: Event| {
            pending.set_value(None);
            written.set_value((read(), Change::Other, 0.0));
            session.move_to(read());
            if parameter("src").is_some_and(|source| self.opened.get_untracked() != Opened::Address(source)) {
                self.open_from_address();
            }
        });
    }
}
