//! The sessions that the table lists: those that were dropped together, or those of the server that sent the page.

use super::address::{self, offered, set_in};
use crate::derive::{Index, Key, Run};
use crate::pace::{Clock, Pace};
use crate::phrase::Language;
use crate::present::hits::Hits;
use crate::present::place::{Link, Place};
use crate::present::table::{Entry, HITS_LISTED};
use crate::read::sessions::Library;
use crate::read::sift::Sieve;
use crate::read::source::{Source, WHOLE};
use crate::state::Screen;
use crate::state::sources::Address;
use crate::state::timing::{BrowserClock, Task};
use crate::{Error, error::error};
use leptos::prelude::*;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::sync::Arc;

const BUSY_POLL_MILLISECONDS: u32 = 250;
const IDLE_POLL_MILLISECONDS: u32 = 2000;

/// How far the listing has come.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub(super) struct Progress {
    /// How many sessions are still to be read.
    pub unread: usize,
    /// How many files are no log.
    pub strangers: usize,
    pub trouble: Option<String>,
}

/// A server's answer: what has changed in its list since `after`.
#[derive(Deserialize)]
struct Changes {
    after: u64,
    sessions: Vec<Entry>,
    gone: Vec<String>,
    progress: Progress,
}

/// A line of a server's answer to a search.
#[derive(Deserialize)]
struct Found {
    id: String,
    hits: Hits,
}

#[derive(Clone, Copy)]
pub(super) struct Listing {
    screen: Screen,
    arrive: Callback<()>,
    served: RwSignal<(Vec<Arc<Entry>>, Progress)>,
    pub entries: Memo<Vec<Arc<Entry>>>,
    pub progress: Memo<Progress>,
    /// By each entry's id.
    pub hits: RwSignal<FxHashMap<String, Hits>>,
    pub is_searching: RwSignal<bool>,
}

fn parsed<T: DeserializeOwned>(json: &[u8]) -> Result<T, Error> {
    serde_json::from_slice(json)
        .map_err(|cause| error!(Unavailable, "The list of sessions is damaged: {cause}.", "会话列表已损坏：{cause}。"))
}

impl Listing {
    pub fn new(screen: Screen, arrive: Callback<()>, is_shown: Memo<bool>, search: Memo<String>) -> Self {
        let (library, served) =
            (screen.catalogue.library, RwSignal::new((Vec::new(), Progress { unread: 1, ..Progress::default() })));
        let listed = Memo::new(move |_| {
            let Some(library) = library.get() else { return served.get() };
            let (entries, all) = screen.catalogue.families();
            let progress = Progress { unread: all - entries.len(), strangers: library.strangers.len(), trouble: None };
            (entries, progress)
        });
        let listing = Self {
            screen,
            arrive,
            served,
            entries: Memo::new(move |_| listed.read().0.clone()),
            progress: Memo::new(move |_| listed.read().1.clone()),
            hits: RwSignal::default(),
            is_searching: RwSignal::default(),
        };
        let after = StoredValue::new(0);
        Effect::new(move |_: Option<Option<Task>>| {
            let address = offered("sessions").filter(|_| is_shown.get() && library.read().is_none())?;
            Some(Task::spawn(listing.poll(address, after)))
        });
        Effect::new(move |_: Option<Option<Task>>| {
            let (text, library) = (search.get(), library.get());
            listing.hits.write().clear();
            listing.is_searching.set(!text.is_empty());
            (!text.is_empty()).then(|| Task::spawn(listing.search(text, library, screen.language.get_untracked())))
        });
        listing
    }

    async fn poll(self, address: String, after: StoredValue<u64>) {
        loop {
            let source = Address::of(format!("{address}?after={}", after.get_value()));
            let changes = async { parsed::<Changes>(&source.open(WHOLE).await?.into_bytes().await?) }.await;
            let is_busy = changes.as_ref().is_ok_and(|changes| changes.progress.unread > 0);
            match changes {
                Ok(changes)
                    if changes.after == after.get_value() && changes.progress == self.served.read_untracked().1 => {}
                Ok(changes) => {
                    after.set_value(changes.after);
                    self.served.update(|(entries, progress)| {
                        let outdated: rustc_hash::FxHashSet<_> =
                            changes.sessions.iter().map(|entry| &entry.id).chain(&changes.gone).collect();
                        entries.retain(|entry| !outdated.contains(&entry.id));
                        entries.extend(changes.sessions.into_iter().map(Arc::new));
                        *progress = changes.progress;
                    });
                }
                Err(cause) => self.report(&cause),
            }
            BrowserClock.sleep(if is_busy { BUSY_POLL_MILLISECONDS } else { IDLE_POLL_MILLISECONDS }).await;
        }
    }

    fn report(self, cause: &Error) {
        self.served.write().1.trouble = Some(cause.message.say(self.screen.language.get_untracked()).into());
    }

    async fn search(self, text: String, library: Option<Arc<Library>>, language: Language) {
        let outcome = match (library, offered("sessions")) {
            (Some(library), _) => self.search_files(&library, &text, language).await,
            (_, Some(address)) => self.search_server(&address, &text, language).await,
            _ => Ok(()),
        };
        if let Err(cause) = outcome {
            self.screen.view.run.loader().set_refusal(Some(cause));
        }
        self.is_searching.set(false);
    }

    /// A session that cannot be read says so in its own row.
    async fn search_files(self, library: &Library, text: &str, language: Language) -> Result<(), Error> {
        let (pace, sieve) = (Pace::by(&BrowserClock), Sieve::new(text));
        for (place, session) in library.sessions.iter().enumerate().filter(|(_, session)| session.heads_family()) {
            if sieve.passes(&session.files, &pace).await
                && let Ok(document) = library.read(place, &pace).await
            {
                let run = Run { snapshot: document.snapshot(), index: &Index::of(document.snapshot()) };
                let hits = Hits::of(run, text, HITS_LISTED, language, &pace).await;
                if hits.count > 0 {
                    self.hits.write().insert(Key(session.key).to_string(), hits);
                }
            }
        }
        Ok(())
    }

    async fn search_server(self, address: &str, text: &str, language: Language) -> Result<(), Error> {
        let query = form_urlencoded::Serializer::new(String::new())
            .extend_pairs([("q", text), ("lang", language.tag())])
            .finish();
        let (mut pieces, mut unread) =
            (Address::of(format!("{address}/search?{query}")).open(WHOLE).await?, Vec::new());
        while let Some(piece) = pieces.next().await? {
            unread.extend(piece);
            let lines: Vec<u8> = unread.drain(..memchr::memrchr(b'\n', &unread).map_or(0, |end| end + 1)).collect();
            let found: Vec<Found> =
                lines.split_inclusive(|byte| *byte == b'\n').map(parsed).collect::<Result<_, _>>()?;
            self.hits.write().extend(found.into_iter().map(|Found { id, hits }| (id, hits)));
            BrowserClock.sleep(50).await;
        }
        Ok(())
    }

    /// Where a link to a place in an entry leads.
    pub fn address_of(self, entry: &Entry, place: Place) -> String {
        let link =
            Link { session: Key::from_text(&entry.id), tab: self.screen.view.tab.get_untracked(), top: None, place };
        match link.session {
            Some(_) => format!("#{}", link.to_text()),
            None => format!("?src={}{}#{}", entry.id, if entry.may_grow { "&follow=1" } else { "" }, link.to_text()),
        }
    }

    pub fn open(self, entry: &Entry, place: Place) {
        open_session(self.screen, self.arrive, &entry.id, entry.may_grow, place);
    }
}

/// `id` is its key among the files that were dropped, or else its address.
pub(super) fn open_session(screen: Screen, arrive: Callback<()>, id: &str, may_grow: bool, place: Place) {
    match screen.catalogue.place_of(id) {
        Some(session) => screen.catalogue.open(session, place),
        None => {
            let link = Link { tab: screen.view.tab.get_untracked(), place, ..Link::default() };
            address::write(true, None, |url| {
                set_in(url, "src", Some(id));
                set_in(url, "follow", may_grow.then_some("1"));
                url.set_hash(&link.to_text());
            });
            arrive.run(());
        }
    }
}
