//! Keeps the user's place in the page's address, so that a link shows it again and Back works.

use super::address::{self, HistoryStep};
use super::link_change::LinkChange;
use super::opener::{InputKind, Opener, PageInput};
use super::report::embedded_link;
use gloo_timers::callback::Timeout;
use leptos::ev;
use leptos::prelude::*;
use leptos_use_event_listener::use_event_listener;
use sublane::state::Screen;
use sublane_core::derive::Key;
use sublane_core::present::place::{Link, Place};
use sublane_core::present::scroll::ScrollGoal;

/// Browsers limit how often an address may change, so changes within one step are written this much later.
const WRITE_DELAY_MILLISECONDS: u32 = 100;

/// Opens what the address names, and from then on keeps the page and its address in step.
///
/// Returns a callback that takes the page to an address that has just been written.
pub(super) fn use_browser_history(screen: Screen, opener: Opener) -> Callback<()> {
    let view = screen.view;
    // A place in a local file says nothing of whatever opens after a reload.
    let was_local_file = address::history_state().is_some();
    let first_link = if was_local_file { Link::default() } else { address::link() };
    let written = WrittenLink { link: first_link.clone(), last_change: LinkChange::Other, jumps: 0 };
    let sync =
        AddressSync { screen, opener, written: StoredValue::new(written), delayed_write: StoredValue::new_local(None) };
    let top_row = Memo::new(move |_| screen.viewport(view.tab.get()).window.read().top_key(view.run.is_live.get()));

    opener.open_address(if first_link == Link::default() { embedded_link().unwrap_or_default() } else { first_link });
    if was_local_file {
        address::write(HistoryStep::Current, None, |url| url.set_hash(""));
    }

    Effect::new(move || {
        let link = Link {
            session: screen.sessions.current_key(),
            tab: view.tab.get(),
            top: top_row.get(),
            place: view.with_place(Place::clone),
        };
        if let Some(input) = opener.current_input.get()
            && !view.run.is_loading.get()
        {
            sync.record(input, link);
        }
    });
    let _ = use_event_listener(window(), ev::popstate, move |_| sync.go_to_address());
    Callback::new(move |()| sync.go_to_address())
}

/// The link that the address holds, or is about to.
#[derive(Clone)]
struct WrittenLink {
    link: Link,
    /// The last change that was not slight.
    last_change: LinkChange,
    /// The view's count of jumps at that time.
    jumps: u32,
}

#[derive(Clone, Copy)]
struct AddressSync {
    screen: Screen,
    opener: Opener,
    written: StoredValue<WrittenLink>,
    /// Dropping the timeout cancels the write.
    delayed_write: StoredValue<Option<Timeout>, LocalStorage>,
}

impl AddressSync {
    /// Writes the user's place to the address: as a new step of the history, or a little later to the current one.
    fn record(self, input: PageInput, link: Link) {
        let old = self.written.get_value();
        let jumps = self.screen.view.jumps.get();
        let is_same_input = is_current_step_of(&input);
        if is_same_input && link == old.link {
            self.written.set_value(WrittenLink { jumps, ..old });
            return;
        }

        let has_jumped = !is_same_input || jumps != old.jumps;
        let change = if has_jumped { LinkChange::Other } else { LinkChange::between(&old.link, &link) };
        let last_change = if change == LinkChange::Slight { old.last_change } else { change };
        self.written.set_value(WrittenLink { link: link.clone(), last_change, jumps });

        if change.continues(old.last_change) {
            let write = move || write_link(&input, &link, HistoryStep::Current);
            self.delayed_write.set_value(Some(Timeout::new(WRITE_DELAY_MILLISECONDS, write)));
            return;
        }
        let had_delayed_write = self.delayed_write.read_value().is_some();
        self.delayed_write.set_value(None);
        if had_delayed_write && is_same_input {
            write_link(&input, &old.link, HistoryStep::Current);
        }
        write_link(&input, &link, HistoryStep::New);
    }

    /// Shows what the address names.
    fn go_to_address(self) {
        let link = address::link();
        let input = self.opener.current_input.get();
        self.delayed_write.set_value(None);
        match input {
            Some(input) if is_current_step_of(&input) => {
                self.mark_as_written(&link);
                self.go_to_link(link);
            }
            // A local file that is no longer open cannot be opened again. Its place is not put on another run.
            Some(input) if address::history_state().is_some() => {
                write_link(&input, &self.written.get_value().link, HistoryStep::Current);
            }
            _ => {
                self.mark_as_written(&link);
                self.opener.open_address(link);
            }
        }
    }

    fn mark_as_written(self, link: &Link) {
        let jumps = self.screen.view.jumps.get_untracked();
        self.written.set_value(WrittenLink { link: link.clone(), last_change: LinkChange::Other, jumps });
    }

    /// Goes to a place in what is open already, which may be in another of its sessions.
    fn go_to_link(self, link: Link) {
        let Screen { view, sessions, .. } = self.screen;
        let session_key = link.session.map(|Key(key)| key);
        let session_index = sessions.history.get().map_or(0, |history| history.index_or_first(session_key));
        view.set_tab(link.tab);
        if session_index != sessions.current_index.get() {
            sessions.open(session_index, link.place);
            return;
        }
        let selected = link.place.selected;
        let goal = link.goal().unwrap_or(ScrollGoal::Offset(0.0));
        view.set_place(view.run.id.get(), link.place, Some(goal));
        if let Some(selected) = selected {
            view.unfold_to(selected);
        }
    }
}

/// An address cannot name a local file, so the steps of its history keep the input's id as their state.
fn history_state_of(input: &PageInput) -> Option<String> {
    match input.kind {
        InputKind::LocalFile { .. } => Some(input.id.to_string()),
        _ => None,
    }
}

fn is_current_step_of(input: &PageInput) -> bool {
    address::history_state() == history_state_of(input) && address::parameter("src").as_deref() == input.url()
}

fn write_link(input: &PageInput, link: &Link, step: HistoryStep) {
    address::write(step, history_state_of(input), |url| {
        if input.url().is_none() {
            for name in ["src", "follow", "name"] {
                address::set_parameter_in(url, name, None);
            }
        }
        url.set_hash(&link.to_text());
    });
}
