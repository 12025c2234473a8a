//! Opens one of the table's sessions: one that was dropped, or one that the server lists.

use super::address::{self, HistoryStep, StepState};
use leptos::prelude::*;
use sublane::state::{Screen, Viewer};
use sublane_core::derive::Key;
use sublane_core::present::place::{Link, Place};
use sublane_core::present::table::SessionEntry;

fn link_to(screen: Screen, entry: &SessionEntry, place: Place) -> Link {
    Link { session: Key::from_text(&entry.id), tab: screen.view.tab.get_untracked(), place, ..Link::default() }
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
    let sessions = Viewer::current().sessions;
    if let Some(index) = sessions.index_of(&entry.id) {
        sessions.open(index, None, place.into());
        return;
    }
    let link = link_to(screen, entry, place);
    address::write(HistoryStep::New, &StepState::default(), |url| {
        address::set_parameter_in(url, "src", Some(&entry.id));
        address::set_parameter_in(url, "follow", entry.may_grow.then_some("1"));
        address::set_parameter_in(url, "name", entry.fallback_name());
        url.set_hash(&link.to_text());
    });
    go_to_address.run(());
}
