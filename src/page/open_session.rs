//! Opens one of the table's sessions: one that was dropped, or one that the server lists.

use super::address::{self, HistoryStep};
use leptos::prelude::*;
use sublane::state::Screen;
use sublane_core::derive::Key;
use sublane_core::present::place::{Link, Place};
use sublane_core::present::table::SessionEntry;

fn link_to(screen: Screen, entry: &SessionEntry, place: Place) -> Link {
    Link { session: Key::from_text(&entry.id), tab: screen.view.tab.get_untracked(), top: None, place }
}

/// The `href` of a place in a session.
pub(super) fn session_href(screen: Screen, entry: &SessionEntry, place: Place) -> String {
    let link = link_to(screen, entry, place);
    match link.session {
        Some(_) => format!("#{}", link.to_text()),
        None => format!("?{}#{}", entry.page_query(), link.to_text()),
    }
}

/// `go_to_address` takes the page to the address that has just been written.
pub(super) fn open_session(screen: Screen, go_to_address: Callback<()>, entry: &SessionEntry, place: Place) {
    if let Some(index) = screen.sessions.index_of(&entry.id) {
        screen.sessions.open(index, place);
        return;
    }
    let link = link_to(screen, entry, place);
    address::write(HistoryStep::New, None, |url| {
        address::set_parameter_in(url, "src", Some(&entry.id));
        address::set_parameter_in(url, "follow", entry.may_grow.then_some("1"));
        address::set_parameter_in(url, "name", entry.fallback_name());
        url.set_hash(&link.to_text());
    });
    go_to_address.run(());
}
