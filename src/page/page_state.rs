//! What the page knows beyond the viewer: whether it has a table of sessions, and which of its parts wants the focus.

use super::server;
use leptos::prelude::*;
use sublane::state::{OpenSessions, ViewState};

/// The page's own parts that can be asked to take the focus.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PagePart {
    Table,
    TableSearch,
    Comparison,
}

/// How far a comparison was scrolled.
#[derive(Clone)]
pub(super) struct ComparisonOffset {
    pub run_ids: [Option<String>; 2],
    pub offset: f64,
}

#[derive(Clone, Copy)]
pub(super) struct PageState {
    /// The command that serves the page also lists sessions for it.
    pub has_served_sessions: bool,
    pub has_table: Memo<bool>,
    /// The part that should take the focus, as soon as it is drawn.
    pub focus: RwSignal<Option<PagePart>>,
    /// Of the comparison that was last on show.
    pub comparison_offset: StoredValue<Option<ComparisonOffset>>,
}

impl PageState {
    pub fn new(view: ViewState, sessions: OpenSessions) -> Self {
        sessions.on_several_opened(move || {
            // The table hides the run, so it does not open over a place that a link has named.
            if sessions.current_index.get() == 0 && view.is_untouched() {
                view.update_place(|place| place.shows_table = true);
            }
        });
        let has_served_sessions = server::sessions_url().is_some();
        let has_table = Memo::new(move |_| has_served_sessions || sessions.has_several_families.get());
        Self { has_served_sessions, has_table, focus: RwSignal::default(), comparison_offset: StoredValue::default() }
    }

    pub fn current() -> Self {
        expect_context()
    }

    pub fn focus_on(self, part: PagePart) {
        self.focus.set(Some(part));
    }
}
