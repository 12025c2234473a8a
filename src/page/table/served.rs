//! The table of the server that sent the page, which is asked for what has changed.

use leptos::prelude::*;
use rustc_hash::FxHashSet;
use serde::de::DeserializeOwned;
use std::sync::Arc;
use sublane::state::sources::{UrlSource, parse_answer};
use sublane::state::timing::BrowserClock;
use sublane_core::Error;
use sublane_core::history::feed::{ListingProgress, TableChanges};
use sublane_core::pace::Clock;
use sublane_core::present::table::SessionEntry;
use sublane_core::read::source::{Source, WHOLE};

const BUSY_POLL_MILLISECONDS: u32 = 250;
const IDLE_POLL_MILLISECONDS: u32 = 2000;
/// Answers are taken in no more often than this, since each batch of hits sorts the table again.
const ANSWER_INTERVAL_MILLISECONDS: u32 = 50;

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

    /// Asks about every row, and then about each that comes or changes. `on_caught_up` is called whenever none is left.
    /// `url` ends where a parameter may be added.
    pub async fn keep_asking<Answer: DeserializeOwned>(
        self,
        url: &str,
        on_found: impl Fn(Vec<Answer>),
        on_caught_up: impl Fn(),
    ) {
        let mut changes_asked = 0;
        loop {
            let changes_seen = self.changes_seen.get_value();
            if changes_seen == changes_asked {
                if self.progress.read_untracked().unread == 0 {
                    on_caught_up();
                }
                BrowserClock.sleep(BUSY_POLL_MILLISECONDS).await;
                continue;
            }
            match read_lines(&format!("{url}after={changes_asked}&until={changes_seen}"), &on_found).await {
                Ok(()) => changes_asked = changes_seen,
                Err(error) => {
                    self.error.set(Some(error));
                    BrowserClock.sleep(IDLE_POLL_MILLISECONDS).await;
                }
            }
        }
    }
}

/// The server answers with one line of JSON for each session, as it reads them.
async fn read_lines<Answer: DeserializeOwned>(url: &str, on_found: impl Fn(Vec<Answer>)) -> Result<(), Error> {
    let mut pieces = UrlSource::of(url).open(WHOLE).await?;
    let mut unread = Vec::new();
    while let Some(piece) = pieces.next().await? {
        unread.extend(piece);
        let end_of_whole_lines = memchr::memrchr(b'\n', &unread).map_or(0, |newline| newline + 1);
        let whole_lines: Vec<u8> = unread.drain(..end_of_whole_lines).collect();
        let lines = whole_lines.split_inclusive(|byte| *byte == b'\n');
        let found = lines.map(parse_answer).collect::<Result<_, _>>()?;
        on_found(found);
        BrowserClock.sleep(ANSWER_INTERVAL_MILLISECONDS).await;
    }
    Ok(())
}
