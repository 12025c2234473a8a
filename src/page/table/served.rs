//! The table of the server that sent the page, which is asked for what has changed.

use leptos::prelude::*;
use rustc_hash::FxHashSet;
use std::sync::Arc;
use sublane::state::sources::{UrlSource, parse_answer};
use sublane::state::timing::BrowserClock;
use sublane_core::Error;
use sublane_core::history::feed::{ListingProgress, SessionHits, TableChanges};
use sublane_core::pace::Clock;
use sublane_core::phrase::Language;
use sublane_core::present::table::SessionEntry;
use sublane_core::read::source::{Source, WHOLE};

const BUSY_POLL_MILLISECONDS: u32 = 250;
const IDLE_POLL_MILLISECONDS: u32 = 2000;
/// Hits are taken in no more often than this, since each batch sorts the table again.
const HITS_INTERVAL_MILLISECONDS: u32 = 50;

#[derive(Clone, Copy)]
pub(super) struct ServedTable {
    pub entries: RwSignal<Vec<Arc<SessionEntry>>>,
    pub progress: RwSignal<ListingProgress>,
    /// Why the server could not be asked the last time.
    pub error: RwSignal<Option<Error>>,
    /// How many of the server's changes are in `entries`.
    changes_seen: StoredValue<usize>,
}

impl ServedTable {
    pub fn new() -> Self {
        Self {
            entries: RwSignal::default(),
            progress: RwSignal::new(ListingProgress { unread: 1, non_log_files: 0 }),
            error: RwSignal::default(),
            changes_seen: StoredValue::default(),
        }
    }

    pub async fn keep_polling(self, sessions_url: String) {
        loop {
            let after = self.changes_seen.get_value();
            let answer = UrlSource::of(format!("{sessions_url}?after={after}")).json::<TableChanges>().await;
            let is_server_busy = answer.as_ref().is_ok_and(|changes| changes.progress.unread > 0);
            match answer {
                Ok(changes) => {
                    self.error.set(None);
                    self.apply(changes);
                }
                Err(error) => self.error.set(Some(error)),
            }
            let delay = if is_server_busy { BUSY_POLL_MILLISECONDS } else { IDLE_POLL_MILLISECONDS };
            BrowserClock.sleep(delay).await;
        }
    }

    fn apply(self, changes: TableChanges) {
        self.progress.set(changes.progress);
        if changes.after == self.changes_seen.get_value() {
            return;
        }
        self.changes_seen.set_value(changes.after);
        let mut entries = self.entries.write();
        let changed_ids = changes.sessions.iter().map(|entry| &entry.id);
        let outdated_ids: FxHashSet<&String> = changed_ids.chain(&changes.gone).collect();
        entries.retain(|entry| !outdated_ids.contains(&entry.id));
        entries.extend(changes.sessions.into_iter().map(Arc::new));
    }

    /// Searches every row, and then each that comes or changes. `on_caught_up` is called whenever none is left.
    pub async fn keep_searching(
        self,
        sessions_url: &str,
        text: &str,
        language: Language,
        on_found: impl Fn(Vec<SessionHits>),
        on_caught_up: impl Fn(),
    ) {
        let mut changes_searched = 0;
        loop {
            let changes_seen = self.changes_seen.get_value();
            if changes_seen == changes_searched {
                if self.progress.read_untracked().unread == 0 {
                    on_caught_up();
                }
                BrowserClock.sleep(BUSY_POLL_MILLISECONDS).await;
                continue;
            }
            let query = form_urlencoded::Serializer::new(String::new())
                .append_pair("q", text)
                .append_pair("lang", language.tag())
                .append_pair("after", &changes_searched.to_string())
                .append_pair("until", &changes_seen.to_string())
                .finish();
            match read_hits(&format!("{sessions_url}/search?{query}"), &on_found).await {
                Ok(()) => changes_searched = changes_seen,
                Err(error) => {
                    self.error.set(Some(error));
                    BrowserClock.sleep(IDLE_POLL_MILLISECONDS).await;
                }
            }
        }
    }
}

/// The server answers with one line of JSON for each session, as it searches them.
async fn read_hits(url: &str, on_found: impl Fn(Vec<SessionHits>)) -> Result<(), Error> {
    let mut pieces = UrlSource::of(url).open(WHOLE).await?;
    let mut unread = Vec::new();
    while let Some(piece) = pieces.next().await? {
        unread.extend(piece);
        let end_of_whole_lines = memchr::memrchr(b'\n', &unread).map_or(0, |newline| newline + 1);
        let whole_lines: Vec<u8> = unread.drain(..end_of_whole_lines).collect();
        let lines = whole_lines.split_inclusive(|byte| *byte == b'\n');
        let found = lines.map(parse_answer).collect::<Result<_, _>>()?;
        on_found(found);
        BrowserClock.sleep(HITS_INTERVAL_MILLISECONDS).await;
    }
    Ok(())
}
