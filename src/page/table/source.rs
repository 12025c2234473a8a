//! Where the table's rows come from: the sessions that were dropped together, or else the server that sent the page.

use super::served::ServedTable;
use crate::page::address::offered;
use crate::page::open_session::open_session;
use leptos::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use sublane::state::Screen;
use sublane::state::timing::{BrowserClock, Task};
use sublane_core::Error;
use sublane_core::derive::Key;
use sublane_core::history::feed::{Found, Progress};
use sublane_core::history::{History, Query};
use sublane_core::pace::Pace;
use sublane_core::phrase::Language;
use sublane_core::present::hits::Hits;
use sublane_core::present::place::Place;
use sublane_core::present::project;
use sublane_core::present::table::{Entry, HITS_LISTED, ProjectNames};

#[derive(Clone, Copy)]
pub(super) struct TableSource {
    screen: Screen,
    arrive: Callback<()>,
    served: ServedTable,
    /// `None` if the rows are the server's.
    pub dropped: Memo<Option<Arc<History>>>,
    pub entries: Memo<Vec<Arc<Entry>>>,
    pub projects: Memo<ProjectNames>,
    pub progress: Memo<Progress>,
    /// By each entry's id.
    pub hits: RwSignal<FxHashMap<String, Hits>>,
    pub is_searching: RwSignal<bool>,
}

impl TableSource {
    pub fn new(screen: Screen, arrive: Callback<()>, is_shown: Memo<bool>, search: Memo<String>) -> Self {
        let sessions = screen.sessions;
        let served = ServedTable::new();
        let dropped = Memo::new_with_compare(
            move |_| if sessions.has_several_families.get() { sessions.history.get() } else { None },
            |old, new| old.map(|old| old.as_ref().map(Arc::as_ptr)) != new.map(|new| new.as_ref().map(Arc::as_ptr)),
        );
        let entries =
            Memo::new(move |_| if dropped.read().is_some() { sessions.families() } else { served.entries.get() });
        let source = Self {
            screen,
            arrive,
            served,
            dropped,
            entries,
            projects: Memo::new(move |_| project::names(entries.read().iter().map(|entry| &*entry.overview.project))),
            progress: Memo::new(move |_| match dropped.get() {
                Some(history) => {
                    Progress { unread: sessions.unread_families.get(), strangers: history.strangers.len() }
                }
                None => served.progress.get(),
            }),
            hits: RwSignal::default(),
            is_searching: RwSignal::default(),
        };
        Effect::new(move |_: Option<Option<Task>>| {
            let address = offered("sessions")?;
            (is_shown.get() && dropped.read().is_none()).then(|| Task::spawn(served.keep_polling(address)))
        });
        Effect::new(move |_: Option<Option<Task>>| {
            let text = search.get();
            let history = dropped.get();
            source.hits.write().clear();
            source.is_searching.set(!text.is_empty());
            (!text.is_empty()).then(|| Task::spawn(source.search(text, history, screen.language.get_untracked())))
        });
        source
    }

    /// Why the server's rows may be out of date.
    pub fn trouble(self) -> Option<Error> {
        if self.dropped.read().is_some() { None } else { self.served.trouble.get() }
    }

    async fn search(self, text: String, dropped: Option<Arc<History>>, language: Language) {
        if let Some(history) = dropped {
            self.search_history(&history, &Query::new(&text, HITS_LISTED, language)).await;
        } else if let Some(address) = offered("sessions") {
            let on_found = |found| self.note_hits(found);
            self.served.keep_searching(&address, &text, language, on_found, || self.end_searching()).await;
        }
        self.end_searching();
    }

    fn end_searching(self) {
        if self.is_searching.get_untracked() {
            self.is_searching.set(false);
        }
    }

    async fn search_history(self, history: &History, query: &Query) {
        let pace = Pace::by(&BrowserClock);
        for place in history.families() {
            // A session that cannot be read says so in its own row.
            let hits = history.search(place, query, &pace).await.unwrap_or_default();
            self.note_hits(vec![Found { id: Key(history.sessions[place].key).to_string(), hits }]);
        }
    }

    fn note_hits(self, found: Vec<Found>) {
        for Found { id, hits } in found {
            if hits.count > 0 {
                self.hits.write().insert(id, hits);
            } else if self.hits.read_untracked().contains_key(&id) {
                self.hits.write().remove(&id);
            }
        }
    }

    pub fn open(self, entry: &Entry, place: Place) {
        open_session(self.screen, self.arrive, entry, place);
    }
}
