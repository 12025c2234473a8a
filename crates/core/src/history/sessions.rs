//! The sessions among some files, and the one way to read any of them.

use super::cache::{Cache, FingerprintedValue};
use super::job::{Job, Task};
use super::session::HistorySession;
use super::work::{SessionWork, Work, inheritances};
use crate::Error;
use crate::derive::{Index, Run};
use crate::pace::Pace;
use crate::phrase::Language;
use crate::present::hits::Hits;
use crate::read::document::Document;
use crate::read::prefilter::SearchPrefilter;
use crate::read::read_loop::{DocumentHolder, read_files};
use crate::snapshot::Inheritance;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::sync::Arc;

#[derive(Default)]
pub struct History {
    /// The newest that has no parent here comes first, and each child after its parent. Damaged logs come last.
    pub sessions: Vec<HistorySession>,
    /// For each file that is no log, why.
    pub non_logs: Vec<Error>,
    pub(super) cache: Cache,
}

/// A text to look for in many sessions.
pub struct SearchQuery {
    text: String,
    /// Rules out a session by its bytes alone.
    prefilter: SearchPrefilter,
    /// How many hits of each session are wanted.
    most_hits: usize,
    language: Language,
}

impl SearchQuery {
    pub fn new(text: &str, most_hits: usize, language: Language) -> Self {
        Self { text: text.into(), prefilter: SearchPrefilter::new(text), most_hits, language }
    }
}

impl History {
    pub fn index_of(&self, key: u64) -> Option<usize> {
        self.sessions.iter().position(|session| session.key == key)
    }

    /// The index of the session that a link names, or else of the first.
    pub fn index_or_first(&self, key: Option<u64>) -> usize {
        key.and_then(|key| self.index_of(key)).unwrap_or(0)
    }

    /// The indexes of the table's rows, the last written first.
    pub fn family_indexes(&self) -> Vec<usize> {
        let mut indexes: Vec<usize> = (0..self.sessions.len()).collect();
        indexes.retain(|index| self.sessions[*index].is_family_root());
        indexes.sort_by_key(|index| Reverse(self.sessions[*index].own_file().modified));
        indexes
    }

    /// The families or, with `with_all`, every session.
    pub fn listed_indexes(&self, with_all: bool) -> Vec<usize> {
        if with_all { (0..self.sessions.len()).collect() } else { self.family_indexes() }
    }

    /// Reads a session with its subagents, and marks the work that other sessions did. `apart_from` is the id of a
    /// session that it inherits nothing from. An error does not name the session's own file.
    pub async fn read_into(
        &self,
        target: &mut impl DocumentHolder,
        index: usize,
        apart_from: Option<&str>,
        pace: &Pace<'_>,
    ) -> Result<(), Error> {
        self.read_as_logged(target, index, pace).await?;
        if self.possible_originals(index).next().is_none() {
            return Ok(());
        }
        target.with(|document| {
            self.cache_work(index, document);
            Ok(())
        })?;
        let inheritance = self.inheritance(index, apart_from, pace).await;
        target.with(|document| {
            document.inherit(inheritance);
            Ok(())
        })
    }

    /// [`History::read_into`] a new document.
    pub async fn read(&self, index: usize, apart_from: Option<&str>, pace: &Pace<'_>) -> Result<Document, Error> {
        let mut document = Document::default();
        self.read_into(&mut document, index, apart_from, pace).await?;
        Ok(document)
    }

    /// Reads a session with its subagents, and marks no work as inherited.
    pub(super) async fn read_as_logged(
        &self,
        target: &mut impl DocumentHolder,
        index: usize,
        pace: &Pace<'_>,
    ) -> Result<(), Error> {
        let session = &self.sessions[index];
        if let Some(damage) = &session.damage {
            return Err(damage.clone());
        }
        read_files(target, &session.files, false, pace).await?;
        target.with(|document| {
            document.warn(session.warnings.clone());
            Ok(())
        })
    }

    /// What one session copied from the others. Only those that it can have copied from are read.
    pub async fn inheritance(&self, index: usize, apart_from: Option<&str>, pace: &Pace<'_>) -> Inheritance {
        if self.possible_originals(index).next().is_none() {
            return Inheritance::default();
        }
        let Some(own_work) = self.work(index, pace).await else { return Inheritance::default() };
        let mut works = vec![self.with_work(index, own_work.clone())];
        for other_index in self.likely_originals(index, &own_work) {
            let is_apart = apart_from == Some(self.sessions[other_index].head.id.as_str());
            if !is_apart && let Some(work) = self.work(other_index, pace).await {
                works.push(self.with_work(other_index, work));
            }
        }
        inheritances(works).remove(&index).unwrap_or_default()
    }

    /// The jobs that would spare [`History::inheritance`] its reading: the session's own and, after that, the others'.
    pub fn inheritance_jobs(&self, index: usize) -> Vec<Option<Job>> {
        let wanted = match self.cached_work(index) {
            Some(own_work) => self.likely_originals(index, &own_work),
            None if self.possible_originals(index).next().is_some() => vec![index],
            None => Vec::new(),
        };
        let uncached = wanted.into_iter().filter(|index| self.cached_work(*index).is_none());
        uncached.map(|index| Job::of_session(&self.sessions[index], Task::Work)).collect()
    }

    /// The possible originals that cost nothing to compare, or are worth reading.
    fn likely_originals(&self, index: usize, own_work: &Work) -> Vec<usize> {
        let is_likely = |other_index: &usize| {
            let other = &self.sessions[*other_index];
            let is_cached = self.cached_work(*other_index).is_some();
            is_cached || (is_nearby(other, &self.sessions[index]) && may_overlap(other, own_work))
        };
        self.possible_originals(index).filter(is_likely).collect()
    }

    /// What each family inherits, by its index, among the families whose work is cached.
    pub(super) fn cached_inheritances(&self) -> FxHashMap<usize, Inheritance> {
        let mut works = Vec::new();
        for index in self.family_indexes() {
            if let Some(work) = self.cached_work(index) {
                works.push(self.with_work(index, work));
            }
        }
        inheritances(works)
    }

    /// The other families of the same agent. A subagent's work counts as part of its family's.
    fn possible_originals(&self, index: usize) -> impl Iterator<Item = usize> {
        let own = &self.sessions[index];
        (0..self.sessions.len()).filter(move |&other_index| {
            let other = &self.sessions[other_index];
            other_index != index && own.is_family_root() && other.is_family_root() && other.head.agent == own.head.agent
        })
    }

    fn with_work(&self, index: usize, work: Arc<Work>) -> SessionWork<'_> {
        SessionWork { session_index: index, session_id: &self.sessions[index].head.id, work }
    }

    /// `None` if the session cannot be read.
    pub(super) async fn work(&self, index: usize, pace: &Pace<'_>) -> Option<Arc<Work>> {
        if let Some(work) = self.cached_work(index) {
            return Some(work);
        }
        let mut document = Document::default();
        self.read_as_logged(&mut document, index, pace).await.ok()?;
        Some(self.cache_work(index, &document))
    }

    pub(super) fn cached_work(&self, index: usize) -> Option<Arc<Work>> {
        let session = &self.sessions[index];
        self.cache.get(session.own_file().fingerprint, |entry| {
            let work = entry.family_work.as_ref()?;
            work.value_at(session.family_fingerprint())
        })
    }

    /// `document` is the session as it was logged.
    pub(super) fn cache_work(&self, index: usize, document: &Document) -> Arc<Work> {
        if let Some(work) = self.cached_work(index) {
            return work;
        }
        let session = &self.sessions[index];
        let work = Arc::new(Work::of_family(document.snapshot()));
        if !document.lacks_unavailable_file {
            let fingerprinted = FingerprintedValue { fingerprint: session.family_fingerprint(), value: work.clone() };
            self.cache.set_family_work(session.own_file().fingerprint, fingerprinted);
        }
        work
    }

    pub fn search_job(&self, index: usize, query: &SearchQuery) -> Option<Job> {
        let task = Task::Search { text: query.text.clone(), most_hits: query.most_hits, language: query.language };
        Job::of_session(&self.sessions[index], task)
    }

    /// The rows of a session that hold a text. Most sessions are passed over by their bytes alone. `answer` is that of
    /// the session's job, if it was done.
    pub async fn search(
        &self,
        index: usize,
        query: &SearchQuery,
        answer: Option<&[u8]>,
        pace: &Pace<'_>,
    ) -> Result<Hits, Error> {
        if let Some(hits) = answer.and_then(|answer| postcard::from_bytes(answer).ok()) {
            return hits;
        }
        if !query.prefilter.may_be_in_files(&self.sessions[index].files, pace).await {
            return Ok(Hits::default());
        }
        let mut document = Document::default();
        self.read_as_logged(&mut document, index, pace).await?;
        let snapshot = document.snapshot();
        let run = Run { snapshot, index: &Index::of(snapshot) };
        Ok(Hits::of(run, &query.text, query.most_hits, query.language, pace).await)
    }
}

/// Whether two sessions have one working folder, or their logs lie in one folder.
fn is_nearby(session: &HistorySession, other: &HistorySession) -> bool {
    session.head.project == other.head.project || folder_of(session) == folder_of(other)
}

fn folder_of(session: &HistorySession) -> Option<&str> {
    let (folder, _) = session.path().rsplit_once('/')?;
    Some(folder)
}

/// False if the session began after the work, or its files were last written before it.
fn may_overlap(session: &HistorySession, work: &Work) -> bool {
    let created = session.head.created;
    let last_written = session.files.iter().map(|file| file.modified).max().flatten();
    // A date from before the session began was set by a tool, and means nothing.
    let ended_before = last_written.is_some() && created <= last_written && last_written < work.first_stamp;
    !ended_before && created <= work.last_stamp
}
