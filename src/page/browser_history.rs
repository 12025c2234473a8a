//! Keeps the user's place in the page's address, so that a link shows it again and Back works.

use super::address::{self, HistoryStep, StepState};
use super::link_change::LinkChange;
use super::opener::{InputKind, Opener, PageInput};
use super::report::embedded_link;
use gloo_timers::callback::Timeout;
use leptos::ev;
use leptos::prelude::*;
use leptos_use_event_listener::use_event_listener;
use std::sync::Arc;
use sublane::state::{FoldedRows, SavedPlace, Screen, Viewer};
use sublane_core::derive::Key;
use sublane_core::present::place::Link;
use sublane_core::present::scroll::ScrollGoal;

/// Browsers limit how often an address may change, so changes within one step are written this much later.
const WRITE_DELAY_MILLISECONDS: u32 = 100;

/// Opens what the address names, and from then on keeps the page and its address in step.
///
/// Returns a callback that takes the page to an address that has just been written.
pub(super) fn use_browser_history(screen: Screen, viewer: Viewer, opener: Opener) -> Callback<()> {
    // A place in a local file says nothing of whatever opens after a reload.
    if address::step_state().local_file.is_some() {
        address::write(HistoryStep::Current, &StepState::default(), |url| url.set_hash(""));
    }
    let written = StoredValue::new(WrittenPlace::in_address(0));
    let sync = AddressSync { screen, viewer, opener, written, delayed_write: StoredValue::new_local(None) };
    let first_link = address::link();
    opener.open_address(if first_link == Link::default() { embedded_link().unwrap_or_default() } else { first_link });

    let link = Memo::new(move |_| viewer.link(screen));
    let folded = Memo::new(move |_| Arc::new(screen.view.folded_rows()));
    Effect::new(move || {
        if let Some(input) = opener.current_input.get()
            && !screen.view.run.is_loading.get()
        {
            sync.record(input, StepPlace { link: link.get(), folded: folded.get() });
        }
    });
    let _ = use_event_listener(window(), ev::popstate, move |_| sync.go_to_address());
    Callback::new(move |()| sync.go_to_address())
}

/// The user's place, as one step of the history holds it.
#[derive(Clone, PartialEq)]
struct StepPlace {
    link: Link,
    folded: Arc<FoldedRows>,
}

/// The place that the address holds, or is about to.
#[derive(Clone)]
struct WrittenPlace {
    place: StepPlace,
    /// The last change that was not slight.
    last_change: LinkChange,
    /// The view's count of jumps at that time.
    jumps: u32,
}

impl WrittenPlace {
    fn in_address(jumps: u32) -> Self {
        let place = StepPlace { link: address::link(), folded: Arc::new(address::step_state().folded) };
        Self { place, last_change: LinkChange::Other, jumps }
    }
}

#[derive(Clone, Copy)]
struct AddressSync {
    screen: Screen,
    viewer: Viewer,
    opener: Opener,
    written: StoredValue<WrittenPlace>,
    /// Dropping the timeout cancels the write.
    delayed_write: StoredValue<Option<Timeout>, LocalStorage>,
}

impl AddressSync {
    /// Writes the user's place to the address: as a new step of the history, or a little later to the current one.
    fn record(self, input: PageInput, place: StepPlace) {
        let old = self.written.get_value();
        let jumps = self.screen.view.jumps.get();
        let is_same_input = is_current_step_of(&input);
        if is_same_input && place == old.place {
            self.written.set_value(WrittenPlace { jumps, ..old });
            return;
        }

        let has_jumped = !is_same_input || jumps != old.jumps;
        let change = if has_jumped { LinkChange::Other } else { LinkChange::between(&old.place.link, &place.link) };
        let last_change = if change == LinkChange::Slight { old.last_change } else { change };
        self.written.set_value(WrittenPlace { place: place.clone(), last_change, jumps });

        if change.continues(old.last_change) {
            let write = move || write_place(&input, &place, HistoryStep::Current);
            self.delayed_write.set_value(Some(Timeout::new(WRITE_DELAY_MILLISECONDS, write)));
            return;
        }
        let had_delayed_write = self.delayed_write.read_value().is_some();
        self.delayed_write.set_value(None);
        if had_delayed_write && is_same_input {
            write_place(&input, &old.place, HistoryStep::Current);
        }
        write_place(&input, &place, HistoryStep::New);
    }

    /// Shows what the address names.
    fn go_to_address(self) {
        let input = self.opener.current_input.get();
        self.delayed_write.set_value(None);
        match input {
            Some(input) if is_current_step_of(&input) => {
                self.mark_address_as_written();
                self.go_to_link(address::link());
            }
            // A local file that is no longer open cannot be opened again. Its place is not put on another run.
            Some(input) if address::step_state().local_file.is_some() => {
                write_place(&input, &self.written.get_value().place, HistoryStep::Current);
            }
            _ => {
                self.mark_address_as_written();
                self.opener.open_address(address::link());
            }
        }
    }

    fn mark_address_as_written(self) {
        self.written.set_value(WrittenPlace::in_address(self.screen.view.jumps.get_untracked()));
    }

    /// Goes to a place in what is open already, which may be in another of its sessions.
    fn go_to_link(self, link: Link) {
        let view = self.screen.view;
        let sessions = self.viewer.sessions;
        let session_key = link.session.map(|Key(key)| key);
        let session_index = sessions.history.get().map_or(0, |history| history.index_or_first(session_key));
        let subagent = link.subagent;
        view.set_tab(link.tab);
        let mut saved = SavedPlace::of_link(link, address::step_state().folded);
        if session_index != sessions.current_index.get() {
            sessions.open(session_index, subagent, saved);
            return;
        }
        // A link leaves out the position at which a list opens.
        let opening_goal = if view.run.is_live.get() { ScrollGoal::Tail } else { ScrollGoal::Offset(0.0) };
        saved.goal.get_or_insert(opening_goal);
        view.set_place(view.run.choose_subagent(subagent), saved);
    }
}

fn local_file_id(input: &PageInput) -> Option<u64> {
    matches!(input.kind, InputKind::LocalFile { .. }).then_some(input.id)
}

fn is_current_step_of(input: &PageInput) -> bool {
    address::step_state().local_file == local_file_id(input) && address::parameter("src").as_deref() == input.url()
}

fn write_place(input: &PageInput, place: &StepPlace, step: HistoryStep) {
    let state = StepState { local_file: local_file_id(input), folded: FoldedRows::clone(&place.folded) };
    address::write(step, &state, |url| {
        if input.url().is_none() {
            for name in ["src", "follow", "name"] {
                address::set_parameter_in(url, name, None);
            }
        }
        url.set_hash(&place.link.to_text());
    });
}
