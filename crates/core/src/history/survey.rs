//! Reads the sessions of a history one at a time, and keeps only their figures.

use super::cache::{FingerprintedValue, SessionFigures};
use super::figures::{FigureMaker, SurveyDetail};
use super::job::{Job, Task};
use super::sessions::History;
use crate::derive::profile::session::PackedProfile;
use crate::hash::mix;
use crate::pace::Pace;
use crate::present::overview::Overview;
use crate::present::payload::escape_controls;
use crate::present::table::SessionEntry;
use crate::read::document::Document;
use crate::snapshot::Inheritance;
use crate::{Error, ErrorKind};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::collections::{BTreeMap, VecDeque};
use std::hash::BuildHasher;
use std::sync::Arc;

/// With no more uncached sessions than this, inheritances are updated as each is read. A growing session is then never
/// returned with another's work, even for a moment.
const FEW_NEW_SESSIONS: usize = 8;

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
    maker: FigureMaker,
    detail: SurveyDetail,
    /// The indexes of the sessions that are still to be returned.
    unread: VecDeque<usize>,
    inheritances: FxHashMap<usize, Inheritance>,
    /// The cache's revision when `inheritances` was worked out. Other code reads sessions into the cache too.
    work_revision: u64,
    has_few_new_sessions: bool,
    returned: Vec<ReturnedVersion>,
    /// For each session that is being read in a job, the fingerprint that its figures will have.
    fingerprints_of_jobs: FxHashMap<usize, u64>,
}

impl Survey {
    /// `indexes` are the sessions to read, in order.
    pub fn new(history: Arc<History>, indexes: Vec<usize>, maker: FigureMaker, detail: SurveyDetail) -> Self {
        let inheritances = history.cached_inheritances();
        let new_sessions = indexes.iter().filter(|index| history.cached_work(**index).is_none()).count();
        Self {
            work_revision: history.cache.work_revision(),
            history,
            maker,
            detail,
            unread: indexes.into(),
            inheritances,
            has_few_new_sessions: new_sessions <= FEW_NEW_SESSIONS,
            returned: Vec::new(),
            fingerprints_of_jobs: FxHashMap::default(),
        }
    }

    /// For a history of one session, whose inheritance was worked out elsewhere.
    pub(super) fn with_inheritance(mut self, inheritance: Option<Inheritance>) -> Self {
        self.inheritances = inheritance.map(|inheritance| (0, inheritance)).into_iter().collect();
        self.has_few_new_sessions = false;
        self
    }

    /// For each session that is still to be returned, in order: the job that would put its figures in the cache.
    pub fn jobs(&mut self) -> Vec<Option<Job>> {
        self.unread.clone().into_iter().map(|index| self.job_for(index)).collect()
    }

    pub(super) fn unread_indexes(&self) -> impl Iterator<Item = usize> {
        self.unread.iter().copied()
    }

    /// `None` if the figures are in the cache, or only this thread can read the session.
    pub(super) fn job_for(&mut self, index: usize) -> Option<Job> {
        if self.is_cached(index) {
            return None;
        }
        self.fingerprints_of_jobs.insert(index, self.fingerprint(index));
        let task = Task::Figures { detail: self.detail, inheritance: self.inheritances.get(&index).cloned() };
        Job::of_session(&self.history.sessions[index], task)
    }

    /// Puts the next session last, if its job has shown that it holds another's work. It then needs another job.
    pub(super) fn put_off_if_outdated(&mut self) -> bool {
        let Some(&index) = self.unread.front() else { return false };
        let Some(fingerprint_of_job) = self.fingerprints_of_jobs.remove(&index) else { return false };
        if self.has_few_new_sessions {
            self.update_inheritances();
        }
        let is_outdated = fingerprint_of_job != self.fingerprint(index);
        if is_outdated {
            self.unread.rotate_left(1);
        }
        is_outdated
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
        let result = self.result_of(index, pace).await;
        self.returned.push(ReturnedVersion { session_index: index, fingerprint: result.fingerprint });
        if self.unread.is_empty() {
            self.queue_outdated();
        }
        Some(result)
    }

    /// One session, whether or not it is among those to read. It is final if every session's work is in the cache.
    pub async fn result_of(&mut self, index: usize, pace: &Pace<'_>) -> SurveyResult {
        let figures = match self.cached_figures(index) {
            Some(figures) => figures,
            None => self.read(index, pace).await,
        };
        SurveyResult { session_index: index, fingerprint: self.fingerprint(index), figures }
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

    pub(super) fn update_inheritances(&mut self) {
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
        mix(mix(files, self.maker.prices.hash()), inheritance)
    }

    /// The figures in the cache, if they have all the detail that is wanted.
    fn cached_figures(&self, index: usize) -> Option<Result<Arc<SessionFigures>, Error>> {
        let file = self.history.sessions[index].own_file();
        let fingerprint = self.fingerprint(index);
        let figures =
            self.history.cache.get(file.fingerprint, |entry| entry.figures.as_ref()?.value_at(fingerprint))?;
        let has_detail = figures.as_ref().map_or(true, |figures| self.maker.has_detail(figures, self.detail));
        has_detail.then_some(figures)
    }

    async fn read(&mut self, index: usize, pace: &Pace<'_>) -> Result<Arc<SessionFigures>, Error> {
        let mut document = Document::default();
        let outcome = self.history.read_as_logged(&mut document, index, pace).await;
        self.cache_figures(index, document, outcome, pace).await
    }

    /// `document` is the session as it was logged, and `outcome` that of reading it.
    pub(super) async fn cache_figures(
        &mut self,
        index: usize,
        mut document: Document,
        outcome: Result<(), Error>,
        pace: &Pace<'_>,
    ) -> Result<Arc<SessionFigures>, Error> {
        let figures = match outcome {
            // The file may be there the next time, so this error is not cached.
            Err(error) if error.kind() == ErrorKind::Unavailable => return Err(error),
            Err(error) => Err(error),
            Ok(()) => {
                self.mark_inherited_work(index, &mut document);
                Ok(Arc::new(self.maker.figures_of(document.snapshot(), self.detail, pace).await))
            }
        };
        if !document.lacks_unavailable_file {
            let fingerprinted = FingerprintedValue { fingerprint: self.fingerprint(index), value: figures.clone() };
            let file = self.history.sessions[index].own_file();
            self.history.cache.update(file.fingerprint, |entry| entry.set_figures(fingerprinted));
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
}

impl SurveyResult {
    /// `None` if the session cannot be read, or no profile was asked for.
    pub fn profile(&self) -> Option<&PackedProfile> {
        Some(&self.figures.as_ref().ok()?.profile.as_ref()?.value)
    }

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
