//! The table of the server that sent the page, which is asked for what has changed.

use leptos::prelude::*;
use rustc_hash::FxHashSet;
use std::sync::Arc;
use sublane::state::sources::{Address, parse_answer};
use sublane::state::timing::BrowserClock;
use sublane_core::Error;
use sublane_core::history::feed::{Changes, Found, Progress};
use sublane_core::pace::Clock;
use sublane_core::phrase::Language;
use sublane_core::present::table::Entry;
use sublane_core::read::source::{Source, WHOLE};

const BUSY_POLL_MILLISECONDS: u32 = 250;
const IDLE_POLL_MILLISECONDS: u32 = 2000;
/// Hits are taken in no more often than this, since each batch sorts the table again.
const HITS_INTERVAL_MILLISECONDS: u32 = 50;

#[derive(Clone, Copy)]
pub(super) struct ServedTable {
    pub entries: RwSignal<Vec<Arc<Entry>>>,
    pub progress: RwSignal<Progress>,
    /// Why the server could not be asked the last time.
    pub trouble: RwSignal<Option<Error>>,
    /// How many of the server's changes are in `entries`.
    changes_seen: StoredValue<usize>,
}

impl ServedTable {
    pub fn new() -> Self {
        Self {
            entries: RwSignal::default(),
            progress: RwSignal::new(Progress { unread: 1, strangers: 0 }),
            trouble: RwSignal::default(),
            changes_seen: StoredValue::default(),
        }
    }

    pub async fn keep_polling(self, address: String) {
        loop {
            let after = self.changes_seen.get_value();
            let changes = Address::of(format!("{address}?after={after}")).json::<Changes>().await;
            let is_busy = changes.as_ref().is_ok_and(|changes| changes.progress.unread > 0);
            self.trouble.set(changes.as_ref().err().cloned());
            if let Ok(changes) = changes {
                self.apply(changes);
            }
            BrowserClock.sleep(if is_busy { BUSY_POLL_MILLISECONDS } else { IDLE_POLL_MILLISECONDS }).await;
        }
    }

    fn apply(self, changes: Changes) {
        self.progress.set(changes.progress);
        if changes.after == self.changes_seen.get_value() {
            return;
        }
        self.changes_seen.set_value(changes.after);
        let mut entries = self.entries.write();
        let outdated: FxHashSet<&String> =
            changes.sessions.iter().map(|entry| &entry.id).chain(&changes.gone).collect();
        entries.retain(|entry| !outdated.contains(&entry.id));
        entries.extend(changes.sessions.into_iter().map(Arc::new));
    }

    /// Searches every row, and then each that comes or changes. `on_caught_up` is called whenever none is left.
    pub async fn keep_searching(
        self,
        address: &str,
        text: &str,
        language: Language,
        on_found: impl Fn(Vec<Found>),
        on_caught_up: impl Fn(),
    ) {
        let mut searched = 0;
        loop {
            let seen = self.changes_seen.get_value();
            if seen == searched {
                if self.progress.read_untracked().unread == 0 {
                    on_caught_up();
                }
                BrowserClock.sleep(BUSY_POLL_MILLISECONDS).await;
                continue;
            }
            let query = form_urlencoded::Serializer::new(String::new())
                .extend_pairs([("q", text), ("lang", language.tag())])
                .extend_pairs([("after", searched.to_string()), ("until", seen.to_string())])
                .finish();
            match read_hits(&format!("{address}/search?{query}"), &on_found).await {
                Ok(()) => searched = seen,
                Err(cause) => {
                    self.trouble.set(Some(cause));
                    BrowserClock.sleep(IDLE_POLL_MILLISECONDS).await;
                }
            }
        }
    }
}

async fn read_hits(url: &str, on_found: impl Fn(Vec<Found>)) -> Result<(), Error> {
    let mut pieces = Address::of(url).open(WHOLE).await?;
    let mut unread = Vec::new();
    while let Some(piece) = pieces.next().await? {
        unread.extend(piece);
        let whole_lines = memchr::memrchr(b'\n', &unread).map_or(0, |end| end + 1);
        let lines: Vec<u8> = unread.drain(..whole_lines).collect();
        on_found(lines.split_inclusive(|byte| *byte == b'\n').map(parse_answer).collect::<Result<_, _>>()?);
        BrowserClock.sleep(HITS_INTERVAL_MILLISECONDS).await;
    }
    Ok(())
}
