//! Reads the sessions of a history one at a time, and keeps only their figures.

use super::cache::{Figures, Stamped};
use super::sessions::History;
use super::work::inheritances;
use crate::derive::account::Account;
use crate::derive::cost::Prices;
use crate::derive::findings::Study;
use crate::derive::{Index, Run};
use crate::export::report::Summary;
use crate::export::summary::summary;
use crate::hash::mix;
use crate::pace::Pace;
use crate::present::overview::{Overview, listed_title};
use crate::present::payload::inert;
use crate::present::table::Entry;
use crate::read::document::Document;
use crate::snapshot::Inheritance;
use crate::{Error, ErrorKind};
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Serialize;
use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::sync::Arc;

/// With no more new sessions than this, what each inherits is settled as it is read. A growing one is then never given
/// with another's work, even for a moment.
const FEW_NEW_SESSIONS: usize = 8;

/// How much is worked out for each session.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    /// Its row in the table.
    Row,
    /// Its entry in the `--json` list too.
    Summary,
}

/// The part of an entry in the `--json` list that comes from reading the session.
#[derive(Default, Serialize)]
pub(super) struct Listed<'a> {
    title: Option<String>,
    agent: Option<&'a str>,
    project: Option<String>,
    summary: Option<Summary>,
}

/// A session's figures, or why it cannot be read.
pub struct Surveyed {
    pub place: usize,
    /// Changes whenever the figures may have.
    pub stamp: u64,
    pub figures: Result<Arc<Figures>, Error>,
}

/// A session that proves to hold another's work is given a second time, without that work.
pub struct Survey {
    history: Arc<History>,
    prices: Prices,
    wanted: Wanted,
    unread: VecDeque<usize>,
    inheritances: FxHashMap<usize, Inheritance>,
    /// That of the cache when the inheritances were worked out. Others read sessions too.
    work_revision: u64,
    has_few_new_sessions: bool,
    /// The stamp of the figures that were given for each place.
    given: Vec<(usize, u64)>,
}

impl Survey {
    /// `places` are the sessions to read, in order.
    pub fn new(history: Arc<History>, places: Vec<usize>, prices: Prices, wanted: Wanted) -> Self {
        let inheritances = known_inheritances(&history);
        let new_sessions = places.iter().filter(|place| history.known_work(**place).is_none()).count();
        Self {
            work_revision: history.cache.work_revision(),
            history,
            prices,
            wanted,
            unread: places.into(),
            inheritances,
            has_few_new_sessions: new_sessions <= FEW_NEW_SESSIONS,
            given: Vec::new(),
        }
    }

    /// How many sessions are still to be given. It is 0 only when all that were given are final.
    pub fn unread(&self) -> usize {
        self.unread.len()
    }

    /// Whether a session can be given without reading it.
    pub fn knows(&self, place: usize) -> bool {
        self.recall(place).is_some()
    }

    /// Takes sessions out of those to read.
    pub fn keep_only(&mut self, is_kept: impl Fn(usize) -> bool) {
        self.unread.retain(|place| is_kept(*place));
    }

    pub async fn next(&mut self, pace: &Pace<'_>) -> Option<Surveyed> {
        let place = self.unread.pop_front()?;
        if self.has_few_new_sessions {
            self.settle_inheritances();
        }
        let figures = match self.recall(place) {
            Some(figures) => figures,
            None => self.read(place, pace).await,
        };
        let stamp = self.stamp(place);
        self.given.push((place, stamp));
        if self.unread.is_empty() {
            self.queue_heirs();
        }
        Some(Surveyed { place, stamp, figures })
    }

    /// Queues each session that inherits other work than was thought.
    fn queue_heirs(&mut self) {
        self.settle_inheritances();
        let given = std::mem::take(&mut self.given);
        self.unread =
            given.into_iter().filter(|(place, stamp)| self.stamp(*place) != *stamp).map(|(place, _)| place).collect();
    }

    fn settle_inheritances(&mut self) {
        let work_revision = self.history.cache.work_revision();
        if self.work_revision != work_revision {
            self.work_revision = work_revision;
            self.inheritances = known_inheritances(&self.history);
        }
    }

    fn stamp(&self, place: usize) -> u64 {
        let inheritance = self.inheritances.get(&place).map_or(0, |inheritance| FxBuildHasher.hash_one(inheritance));
        mix(mix(self.history.sessions[place].family_stamp(), self.prices.hash()), inheritance)
    }

    fn recall(&self, place: usize) -> Option<Result<Arc<Figures>, Error>> {
        let file = self.history.sessions[place].own_file();
        let figures =
            self.history.cache.recall(file.stamp, |notes| notes.figures.as_ref()?.value_at(self.stamp(place)))?;
        let lacks_summary =
            self.wanted == Wanted::Summary && figures.as_ref().is_ok_and(|known| known.listed.is_none());
        if lacks_summary { None } else { Some(figures) }
    }

    async fn read(&mut self, place: usize, pace: &Pace<'_>) -> Result<Arc<Figures>, Error> {
        let mut document = Document::default();
        let figures = match self.history.read_as_logged(&mut document, place, pace).await {
            // The file may be there the next time, so this is not noted.
            Err(error) if error.kind() == ErrorKind::Unavailable => return Err(error),
            Err(error) => Err(error),
            Ok(()) => {
                self.history.note_work(place, &document);
                if self.has_few_new_sessions {
                    self.settle_inheritances();
                }
                document.inherit(self.inheritances.get(&place).cloned().unwrap_or_default());
                Ok(Arc::new(self.figures_of(&document, pace).await))
            }
        };
        if document.lacks_unavailable_file {
            return figures;
        }
        let stamped = Stamped { stamp: self.stamp(place), value: figures.clone() };
        let file = self.history.sessions[place].own_file();
        self.history.cache.note(file.stamp, |notes| notes.figures = Some(stamped));
        figures
    }

    async fn figures_of(&self, document: &Document, pace: &Pace<'_>) -> Figures {
        let snapshot = document.snapshot();
        let run = Run { snapshot, index: &Index::of(snapshot) };
        if self.wanted == Wanted::Row {
            let account = Account::paced(run, None, pace).await;
            return Figures { overview: Overview::of(run, &account, &self.prices), listed: None };
        }
        let study = Study::without_context(run, None, pace).await;
        let folder = &snapshot.about.folder;
        let listed = Listed {
            title: listed_title(snapshot),
            agent: Some(&snapshot.about.format),
            project: (!folder.is_empty()).then(|| folder.to_string()),
            summary: Some(summary(run, &study, &self.prices, pace).await),
        };
        Figures {
            overview: Overview::of(run, &study.account, &self.prices),
            listed: serde_json::to_string(&listed).ok(),
        }
    }
}

/// Among the families whose work has been read.
fn known_inheritances(history: &History) -> FxHashMap<usize, Inheritance> {
    let known = |place| Some((place, history.known_work(place)?));
    let works: Vec<_> = history.families().into_iter().filter_map(known).collect();
    inheritances(history.holders(&works))
}

impl Surveyed {
    /// Adds the figures, or the error, to its row in the table.
    pub fn fill_in(&self, entry: Entry) -> Entry {
        match &self.figures {
            Ok(figures) => Entry { overview: figures.overview.clone(), ..entry },
            // A file that was never written lacks nothing.
            Err(error) if error.kind() == ErrorKind::Empty => Entry { error: Some(error.to_string()), ..entry },
            Err(error) => Entry {
                may_grow: false,
                overview: Overview::of_unreadable_log(),
                error: Some(inert(&error.to_string())),
                ..entry
            },
        }
    }
}
