//! Keeps the user's place in the page's address, so that a link shows it again and Back works.

use super::address::{self, parameter, set_in};
use super::opener::{Given, Opened, Opener};
use super::report::embedded_link;
use gloo_timers::callback::Timeout;
use leptos::ev;
use leptos::prelude::*;
use leptos_use_event_listener::use_event_listener;
use sublane::state::Screen;
use sublane_core::present::place::{Link, Place};
use sublane_core::present::scroll::Goal;

/// Browsers limit how often an address may change, so changes within one step are written this much later.
const WRITE_DELAY_MILLISECONDS: u32 = 100;

#[derive(Clone, Copy, PartialEq)]
enum Change {
    Zoom,
    Typing,
    /// Scrolling, a row key, a digit, or a default that became a choice. Back does not stop for it.
    Slight,
    Other,
}

fn change_between(old: &Link, new: &Link) -> Change {
    let before = &old.place;
    let mut rest = Link { top: old.top, ..new.clone() };
    (rest.place.selected, rest.place.filters.slower_than) = (before.selected, before.filters.slower_than);
    rest.place.scale = rest.place.scale.filter(|_| before.scale.is_some());
    match () {
        () if rest == *old => Change::Slight,
        // The clock moves by itself to a row that is selected.
        () if Link { place: Place { zoom: before.zoom, ..rest.place.clone() }, ..rest.clone() } == *old => {
            if new.place.selected == before.selected { Change::Zoom } else { Change::Slight }
        }
        () if Link { place: Place { query: before.query.clone(), ..rest.place }, ..rest } == *old => Change::Typing,
        () => Change::Other,
    }
}

/// A step of a local file's history is marked with that file's number, since its address cannot name it.
fn mark(given: &Given) -> Option<String> {
    matches!(given.opened, Opened::File(_)).then(|| given.number.to_string())
}

fn write(given: &Given, link: &Link, is_new_step: bool) {
    address::write(is_new_step, mark(given), |url| {
        if !matches!(given.opened, Opened::Address(_)) {
            set_in(url, "src", None);
            set_in(url, "follow", None);
            set_in(url, "name", None);
        }
        url.set_hash(&link.to_text());
    });
}

/// Whether the present step of the history is of this run.
fn is_of(given: &Given) -> bool {
    let source = if let Opened::Address(url) = &given.opened { Some(url.clone()) } else { None };
    address::state() == mark(given) && parameter("src") == source
}

/// Returns the way to take the page to the address that has just been written.
pub(super) fn follow_address(screen: Screen, opener: Opener) -> Callback<()> {
    let view = screen.view;
    let sessions = screen.sessions;
    // A place in a local file says nothing of whatever opens in its stead.
    let own_link = || if address::state().is_some() { Link::default() } else { address::link() };
    // The link that the address holds or is about to, with the last change and the count of jumps.
    let written = StoredValue::new((own_link(), Change::Other, 0));
    let top = Memo::new(move |_| screen.viewport(view.tab.get()).window.read().top_key(view.run.is_live.get()));
    let pending = StoredValue::new_local(None::<Timeout>);
    opener.open_address(embedded_link().filter(|_| own_link() == Link::default()).unwrap_or_else(own_link));
    if address::state().is_some() {
        address::write(false, None, |url| url.set_hash(""));
    }
    Effect::new(move || {
        let link = Link {
            session: sessions.current_key(),
            tab: view.tab.get(),
            top: top.get(),
            place: view.with_place(Place::clone),
        };
        let Some(given) = opener.current.get().filter(|_| !view.run.is_loading.get()) else { return };
        let (old, last_change, last_jumps) = written.get_value();
        let jumps = view.jumps.get();
        if link == old && is_of(&given) {
            return written.set_value((old, last_change, jumps));
        }
        let change = if is_of(&given) && jumps == last_jumps { change_between(&old, &link) } else { Change::Other };
        let continues = match change {
            Change::Zoom | Change::Typing => change == last_change,
            Change::Slight => true,
            Change::Other => false,
        };
        written.set_value((link.clone(), if change == Change::Slight { last_change } else { change }, jumps));
        if continues {
            return pending
                .set_value(Some(Timeout::new(WRITE_DELAY_MILLISECONDS, move || write(&given, &link, false))));
        }
        if pending.write_value().take().is_some() && is_of(&given) {
            write(&given, &old, false);
        }
        write(&given, &link, true);
    });
    let arrive = move || {
        let link = address::link();
        let given = opener.current.get();
        pending.set_value(None);
        match given {
            Some(given) if is_of(&given) => {
                written.set_value((link.clone(), Change::Other, view.jumps.get_untracked()));
                let session = sessions.history.get().map_or(0, |history| history.find(link.session.map(|key| key.0)));
                view.set_tab(link.tab);
                if session != sessions.current.get() {
                    return sessions.open(session, link.place);
                }
                let selected = link.place.selected;
                let goal = link.goal().unwrap_or(Goal::Offset(0.0));
                view.set_place(view.run.id.get(), link.place, Some(goal));
                if let Some(selected) = selected {
                    view.unfold_to(selected);
                }
            }
            // A local file that is no longer open cannot be opened again. Its place is not put on another run.
            Some(given) if address::state().is_some() => write(&given, &written.get_value().0, false),
            _ => {
                written.set_value((link.clone(), Change::Other, view.jumps.get_untracked()));
                opener.open_address(link);
            }
        }
    };
    let _ = use_event_listener(window(), ev::popstate, move |_| arrive());
    arrive.into()
}
