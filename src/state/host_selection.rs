//! The selection that a host asks for, which waits until the run has its row.

use super::view_state::ViewState;
use leptos::prelude::*;
use sublane_core::derive::Key;
use sublane_core::present::selection::{Selection, key_of_selection};

/// A selection that has been made without the user.
#[derive(Clone, Copy, Default, PartialEq)]
struct QuietSelection {
    /// Tells two selections of one row apart.
    serial: u32,
    key: Option<Key>,
}

#[derive(Clone, Copy)]
pub(super) struct HostSelection {
    pub waiting: RwSignal<Option<Selection>>,
    last_quiet: RwSignal<QuietSelection>,
}

impl HostSelection {
    pub fn new(view: ViewState) -> Self {
        let selection = Self { waiting: RwSignal::default(), last_quiet: RwSignal::default() };
        Effect::new(move || selection.apply_if_ready(view));
        // A row that the user chooses meanwhile is not taken away again.
        selection.on_user_selection(view, move || {
            if view.selected.get().is_some() {
                selection.waiting.set(None);
            }
        });
        selection
    }

    pub fn request(self, view: ViewState, selection: Selection) {
        // A host names a row of the whole run.
        if selection != Selection::Nothing {
            view.run.choose_subagent(None);
        }
        self.mark_quiet(view.selected.try_get_untracked().flatten());
        self.waiting.try_set(Some(selection));
    }

    fn apply_if_ready(self, view: ViewState) {
        let Some(selection) = self.waiting.get() else { return };
        if view.run.is_loading.get() {
            return;
        }
        let key = view.run.with(|run| key_of_selection(run, &selection));
        if key.is_none() && selection != Selection::Nothing {
            return;
        }
        self.waiting.set(None);
        self.mark_quiet(key);
        untrack(|| match key {
            Some(key) => view.go_to(key),
            None => view.update_place(|place| place.selected = None),
        });
    }

    /// Says that the selection which is being made is not the user's.
    pub fn mark_quiet(self, key: Option<Key>) {
        self.last_quiet.try_update(|last| *last = QuietSelection { serial: last.serial + 1, key });
    }

    /// Calls back whenever the selection changes, unless the change is a quiet one.
    pub fn on_user_selection(self, view: ViewState, callback: impl Fn() + 'static) {
        let known_key = StoredValue::new(view.selected.get_untracked());
        let known_quiet = StoredValue::new(self.last_quiet.get_untracked());
        Effect::new(move || {
            let selected = view.selected.get();
            let quiet = self.last_quiet.get();
            if quiet != known_quiet.get_value() {
                known_quiet.set_value(quiet);
                known_key.set_value(quiet.key);
            }
            if selected != known_key.get_value() {
                known_key.set_value(selected);
                untrack(&callback);
            }
        });
    }
}
