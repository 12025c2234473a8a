//! The page's address.

use leptos::prelude::{document, location, window};
use sublane_core::present::place::Link;
use wasm_bindgen::JsValue;
use web_sys::{History, Url, UrlSearchParams};

pub(super) fn parameter(name: &str) -> Option<String> {
    UrlSearchParams::new_with_str(&location().search().ok()?).ok()?.get(name).filter(|value| !value.is_empty())
}

/// What the server that sent the page adds to it, as the command does: the address of its `sessions` or its `prices`.
pub(super) fn offered(name: &str) -> Option<String> {
    document().query_selector(&format!("meta[name=sublane-{name}]")).ok()??.get_attribute("content")
}

pub(super) fn link() -> Link {
    Link::from_text(&location().hash().unwrap_or_default())
}

/// What was kept with this step of the history.
pub(super) fn state() -> Option<String> {
    window().history().ok()?.state().ok()?.as_string()
}

/// Changes the address, as a new step of the history or in place.
pub(super) fn write(is_new_step: bool, state: Option<String>, change: impl FnOnce(&Url)) {
    let write = || {
        let url = Url::new(&location().href()?)?;
        change(&url);
        let write = if is_new_step { History::push_state_with_url } else { History::replace_state_with_url };
        write(&window().history()?, &state.map_or(JsValue::NULL, JsValue::from), "", Some(&url.href()))
    };
    // A browser may refuse, as some do for a file on disk. The page works without it.
    let _ = write();
}

pub(super) fn set_in(url: &Url, name: &str, value: Option<&str>) {
    if url.search_params().get(name).as_deref() != value {
        value.map_or_else(|| url.search_params().delete(name), |value| url.search_params().set(name, value));
    }
}

/// Sets or removes a parameter before the `#`.
pub(super) fn set_parameter(name: &str, value: Option<&str>) {
    write(false, state(), |url| set_in(url, name, value));
}
