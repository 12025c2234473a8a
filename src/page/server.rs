//! What the server that sent the page says in `<meta>` elements, as the command does.

use leptos::prelude::document;

/// Where the server lists its sessions, if it does.
pub(super) fn sessions_url() -> Option<String> {
    meta_content("sessions")
}

/// Where the server has a table of prices, if it does.
pub(super) fn prices_url() -> Option<String> {
    meta_content("prices")
}

/// Whether the server is Sublane's own command.
pub(super) fn is_command() -> bool {
    meta_content("command").is_some()
}

fn meta_content(name: &str) -> Option<String> {
    let selector = format!("meta[name=sublane-{name}]");
    let element = document().query_selector(&selector).ok()??;
    element.get_attribute("content")
}
