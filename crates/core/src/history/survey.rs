//! Reads the sessions of a history one at a time, and keeps only their figures.

use super::cache::{FingerprintedValue, SessionFigures};
use super::sessions::History;
use crate::derive::account::Account;
use crate::derive::cost::Prices;
use crate::derive::findings::ScopeAnalysis;
use crate::derive::{Index, Run};
use crate::export::report::Summary;
use crate::export::summary::summary;
use crate::hash::mix;
use crate::pace::Pace;
use crate::present::overview::{Overview, listed_title};
use crate::present::payload::escape_controls;
use crate::present::table::SessionEntry;
use crate::read::document::Document;
use crate::snapshot::Inheritance;
use crate::{Error, ErrorKind};
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Serialize;
use std::collections::{BTreeMap, VecDeque};
use std::hash::BuildHasher;
use std::sync::Arc;

/// With no more uncached sessions than this, inheritances are updated as each is read. A growing session is then never
/// returned with another's work, even for a moment.
const FEW_NEW_SESSIONS: usize = 8;

/// How much is worked out for each session.
#[derive(Clone, Copy, PartialEq)]
pub enum SurveyDetail {
    /// Its row in the table.
    Row,
    /// Its entry in the `--json` list too.
    Summary,
}

/// The part of an entry in the `--json` list that comes from reading the session.
#[derive(Default, Serialize)]
pub(super) struct SessionFacts<'a> {
    title: Option<String>,
    agent: Option<&'a str>,
    project: Option<String>,
    summary: Option<Summary>,
}

/// A session's figures, or why it cannot be read.
pub struct SurveyResult {
    pub session_index: usize,
    /// Changes whenever the figures may have.
    pub fingerprint: u64,
    pub figures: Result<Arc<SessionFigures>, Error>,
}

/// Which figures were returned for a session.
struct ReturnedVersion {
    session_index: usize,
    fingerprint: u64,
}

/// A session that proves to hold another's work is returned a second time, without that work.
pub struct Survey {
    history: Arc<History>,
    prices: Prices,
    detail: SurveyDetail,
    /// The indexes of the sessions that are still to be returned.
    unread: VecDeque<usize>,
    inheritances: FxHashMap<usize, Inheritance>,
    /// The cache's revision when `inheritances` was worked out. Other code reads sessions into the cache too.
    work_revision: u64,
    has_few_new_sessions: bool,
    returned: Vec<ReturnedVersion>,
}

impl Survey {
    /// `indexes` are the sessions to read, in order.
    pub fn new(history: Arc<History>, indexes: Vec<usize>, prices: Prices, detail: SurveyDetail) -> Self {
        let inheritances = history.cached_inheritances();
        let new_sessions = indexes.iter().filter(|index| history.cached_work(**index).is_none()).count();
        Self {
            work_revision: history.cache.work_revision(),
            history,
            prices,
            detail,
            unread: indexes.into(),
            inheritances,
            has_few_new_sessions: new_sessions <= FEW_NEW_SESSIONS,
            returned: Vec::new(),
        }
    }

    /// How many sessions are still to be returned. The count is 0 only when all the results so far are final.
    pub fn unread(&self) -> usize {
        self.unread.len()
    }

    /// Whether a session's figures can be returned without reading it.
    pub(super) fn is_cached(&self, index: usize) -> bool {
        self.cached_figures(index).is_some()
    }

    /// Takes a session out of those to read.
    pub(super) fn skip(&mut self, index: usize) {
        self.unread.retain(|other| *other != index);
    }

    pub async fn next(&mut self, pace: &Pace<'_>) -> Option<SurveyResult> {
        let index = self.unread.pop_front()?;
        if self.has_few_new_sessions {
            self.update_inheritances();
        }
        let figures = match self.cached_figures(index) {
            Some(figures) => figures,
            None => self.read(index, pace).await,
        };
        let fingerprint = self.fingerprint(index);
        self.returned.push(ReturnedVersion { session_index: index, fingerprint });
        if self.unread.is_empty() {
            self.queue_outdated();
        }
        Some(SurveyResult { session_index: index, fingerprint, figures })
    }

    /// Reads every session, and returns the final result of each, in the history's order. `on_progress` is given how
    /// many are still to be read.
    pub async fn read_all(mut self, on_progress: &dyn Fn(usize), pace: &Pace<'_>) -> Vec<SurveyResult> {
        // A later result for a session replaces its earlier one.
        let mut by_index = BTreeMap::new();
        while let Some(result) = self.next(pace).await {
            on_progress(self.unread());
            by_index.insert(result.session_index, result);
        }
        by_index.into_values().collect()
    }

    /// Queues each session whose inheritance has changed since it was returned.
    fn queue_outdated(&mut self) {
        self.update_inheritances();
        for ReturnedVersion { session_index, fingerprint } in std::mem::take(&mut self.returned) {
            if self.fingerprint(session_index) != fingerprint {
                self.unread.push_back(session_index);
            }
        }
    }

    fn update_inheritances(&mut self) {
        let work_revision = self.history.cache.work_revision();
        if self.work_revision != work_revision {
            self.work_revision = work_revision;
            self.inheritances = self.history.cached_inheritances();
        }
    }

    /// A hash of all that a session's figures are worked out from.
    fn fingerprint(&self, index: usize) -> u64 {
        let files = self.history.sessions[index].family_fingerprint();
        let inheritance = self.inheritances.get(&index).map_or(0, |inheritance| FxBuildHasher.hash_one(inheritance));
        mix(mix(files, self.prices.hash()), inheritance)
    }

    fn cached_figures(&self, index: usize) -> Option<Result<Arc<SessionFigures>, Error>> {
        let file = self.history.sessions[index].own_file();
        let figures = self.history.cache.get(file.fingerprint, |entry| {
            let figures = entry.figures.as_ref()?;
            figures.value_at(self.fingerprint(index))
        })?;
        let lacks_summary = figures.as_ref().is_ok_and(|figures| figures.listed.is_none());
        if self.detail == SurveyDetail::Summary && lacks_summary {
            return None;
        }
        Some(figures)
    }

    async fn read(&mut self, index: usize, pace: &Pace<'_>) -> Result<Arc<SessionFigures>, Error> {
        let mut document = Document::default();
        let figures = match self.history.read_as_logged(&mut document, index, pace).await {
            // The file may be there the next time, so this error is not cached.
            Err(error) if error.kind() == ErrorKind::Unavailable => return Err(error),
            Err(error) => Err(error),
            Ok(()) => {
                self.mark_inherited_work(index, &mut document);
                let figures = self.figures_of(&document, pace).await;
                Ok(Arc::new(figures))
            }
        };
        if !document.lacks_unavailable_file {
            let fingerprinted = FingerprintedValue { fingerprint: self.fingerprint(index), value: figures.clone() };
            let file = self.history.sessions[index].own_file();
            self.history.cache.update(file.fingerprint, |entry| entry.figures = Some(fingerprinted));
        }
        figures
    }

    fn mark_inherited_work(&mut self, index: usize, document: &mut Document) {
        self.history.cache_work(index, document);
        if self.has_few_new_sessions {
            self.update_inheritances();
        }
        let inheritance = self.inheritances.get(&index).cloned().unwrap_or_default();
        document.inherit(inheritance);
    }

    async fn figures_of(&self, document: &Document, pace: &Pace<'_>) -> SessionFigures {
        let snapshot = document.snapshot();
        let run = Run { snapshot, index: &Index::of(snapshot) };
        if self.detail == SurveyDetail::Row {
            let account = Account::paced(run, None, pace).await;
            return SessionFigures { overview: Overview::of(run, &account, &self.prices), listed: None };
        }
        let study = ScopeAnalysis::without_context(run, None, pace).await;
        let folder = &snapshot.about.folder;
        let facts = SessionFacts {
            title: listed_title(snapshot),
            agent: Some(&snapshot.about.format),
            project: (!folder.is_empty()).then(|| folder.to_string()),
            summary: Some(summary(run, &study, &self.prices, pace).await),
        };
        SessionFigures {
            overview: Overview::of(run, &study.account, &self.prices),
            listed: serde_json::to_string(&facts).ok(),
        }
    }
}

impl SurveyResult {
    /// Adds the figures, or the error, to the session's row in the table.
    pub fn fill_in(&self, entry: SessionEntry) -> SessionEntry {
        match &self.figures {
            Ok(figures) => SessionEntry { overview: figures.overview.clone(), ..entry },
            // An empty file has lost no records, so its totals are not marked as lower bounds.
            Err(error) if error.kind() == ErrorKind::Empty => SessionEntry { error: Some(error.to_string()), ..entry },
            Err(error) => SessionEntry {
                may_grow: false,
                overview: Overview::of_unreadable_log(),
                error: Some(escape_controls(&error.to_string())),
                ..entry
            },
        }
    }
}
