//! Where the table's rows come from: the sessions that were dropped together, or else the server that sent the page.

use super::served::ServedTable;
use crate::page::open_session::open_session;
use crate::page::server;
use leptos::prelude::*;
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use std::sync::Arc;
use sublane::state::memos::pointer_memo;
use sublane::state::timing::{BrowserClock, Task};
use sublane::state::{Screen, Viewer};
use sublane_core::Error;
use sublane_core::derive::Key;
use sublane_core::history::feed::{ListingProgress, SessionHits};
use sublane_core::history::{History, SearchQuery};
use sublane_core::pace::Pace;
use sublane_core::phrase::Language;
use sublane_core::present::hits::Hits;
use sublane_core::present::place::Place;
use sublane_core::present::project;
use sublane_core::present::table::{HITS_LISTED, ProjectNames, SessionEntry};

#[derive(Clone, Copy)]
pub(super) struct TableSource {
    screen: Screen,
    go_to_address: Callback<()>,
    served: ServedTable,
    /// The sessions that were dropped together. `None` if the rows are the server's.
    pub local_history: Memo<Option<Arc<History>>>,
    pub entries: Memo<Vec<Arc<SessionEntry>>>,
    pub projects: Memo<ProjectNames>,
    pub progress: Memo<ListingProgress>,
    /// By each entry's id.
    pub hits: RwSignal<FxHashMap<String, Hits>>,
    pub is_searching: RwSignal<bool>,
}

impl TableSource {
    pub fn new(screen: Screen, go_to_address: Callback<()>, is_shown: Memo<bool>, search_text: Memo<String>) -> Self {
        let sessions = Viewer::current().sessions;
        let served = ServedTable::new();
        let local_history =
            pointer_memo(move || if sessions.has_several_families.get() { sessions.history.get() } else { None });
        let entries =
            Memo::new(move |_| if local_history.read().is_some() { sessions.families() } else { served.entries.get() });
        let projects =
            Memo::new(move |_| project::short_names(entries.read().iter().map(|entry| &*entry.overview.project)));
        let progress = Memo::new(move |_| match local_history.get() {
            Some(history) => {
                ListingProgress { unread: sessions.unread_families.get(), non_log_files: history.non_logs.len() }
            }
            None => served.progress.get(),
        });
        let source = Self {
            screen,
            go_to_address,
            served,
            local_history,
            entries,
            projects,
            progress,
            hits: RwSignal::default(),
            is_searching: RwSignal::default(),
        };
        source.poll_server_while_shown(is_shown);
        source.search_on_change(search_text);
        source
    }

    pub fn is_local(self) -> bool {
        self.local_history.read().is_some()
    }

    pub fn is_local_untracked(self) -> bool {
        self.local_history.read_untracked().is_some()
    }

    pub fn has_read_all(self) -> bool {
        self.progress.read().unread == 0
    }

    /// Whether every session has been read and searched.
    pub fn has_all_rows(self) -> bool {
        self.has_read_all() && !self.is_searching.get()
    }

    /// Why the server's rows may be out of date.
    pub fn server_error(self) -> Option<Error> {
        if self.is_local() { None } else { self.served.error.get() }
    }

    pub fn open(self, entry: &SessionEntry, place: Place) {
        open_session(self.screen, self.go_to_address, entry, place);
    }

    fn poll_server_while_shown(self, is_shown: Memo<bool>) {
        Effect::new(move |_: Option<Option<Task>>| {
            let url = server::sessions_url()?;
            if !is_shown.get() || self.is_local() {
                return None;
            }
            Some(Task::spawn(self.served.keep_polling(url)))
        });
    }

    fn search_on_change(self, search_text: Memo<String>) {
        Effect::new(move |_: Option<Option<Task>>| {
            let text = search_text.get();
            let local_history = self.local_history.get();
            self.hits.write().clear();
            self.is_searching.set(!text.is_empty());
            if text.is_empty() {
                return None;
            }
            let language = self.screen.language.get_untracked();
            Some(Task::spawn(self.search(text, local_history, language)))
        });
    }

    async fn search(self, text: String, local_history: Option<Arc<History>>, language: Language) {
        if let Some(history) = local_history {
            self.search_history(&history, &SearchQuery::new(&text, HITS_LISTED, language)).await;
        } else {
            let query = form_urlencoded::Serializer::new(String::new())
                .append_pair("q", &text)
                .append_pair("lang", language.tag())
                .finish();
            self.keep_asking_server(
                format!("search?{query}&"),
                |found| self.store_hits(found),
                || self.end_searching(),
            )
            .await;
        }
        self.end_searching();
    }

    /// See [`ServedTable::keep_asking`]. `path` follows the address of the sessions.
    pub async fn keep_asking_server<Answer: DeserializeOwned>(
        self,
        path: String,
        on_found: impl Fn(Vec<Answer>),
        on_caught_up: impl Fn(),
    ) {
        if let Some(url) = server::sessions_url() {
            self.served.keep_asking(&format!("{url}/{path}"), on_found, on_caught_up).await;
        }
    }

    fn end_searching(self) {
        if self.is_searching.get_untracked() {
            self.is_searching.set(false);
        }
    }

    async fn search_history(self, history: &History, query: &SearchQuery) {
        let pace = Pace::with_clock(&BrowserClock);
        for index in history.family_indexes() {
            // A session that cannot be read says so in its own row.
            let hits = history.search(index, query, None, &pace).await.unwrap_or_default();
            let id = Key(history.sessions[index].key).to_string();
            self.store_hits(vec![SessionHits { id, hits }]);
        }
    }

    fn store_hits(self, found: Vec<SessionHits>) {
        for SessionHits { id, hits } in found {
            if hits.count > 0 {
                self.hits.write().insert(id, hits);
            } else if self.hits.read_untracked().contains_key(&id) {
                self.hits.write().remove(&id);
            }
        }
    }
}
