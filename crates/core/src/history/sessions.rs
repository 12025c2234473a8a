//! The sessions among some files, and the one way to read any of them.

use super::cache::{Cache, Stamped};
use super::grouping::Session;
use super::work::{Holder, Work, inheritances};
use crate::Error;
use crate::derive::{Index, Run};
use crate::pace::Pace;
use crate::phrase::Language;
use crate::present::hits::Hits;
use crate::read::document::Document;
use crate::read::pour::{Desk, read_files};
use crate::read::sift::Sieve;
use crate::snapshot::Inheritance;
use std::cmp::Reverse;
use std::sync::Arc;

#[derive(Default)]
pub struct History {
    /// The newest that has no parent here comes first, and each child after its parent. Damaged logs come last.
    pub sessions: Vec<Session>,
    /// The files that are no log, each with why.
    pub strangers: Vec<Error>,
    pub(super) cache: Cache,
}

/// A text to look for in many sessions.
pub struct Query {
    text: String,
    sieve: Sieve,
    /// How many hits of each session are wanted.
    most: usize,
    language: Language,
}

impl Query {
    pub fn new(text: &str, most: usize, language: Language) -> Self {
        Self { text: text.into(), sieve: Sieve::new(text), most, language }
    }
}

impl History {
    pub fn place_of(&self, key: u64) -> Option<usize> {
        self.sessions.iter().position(|session| session.key == key)
    }

    /// The place of the session that a link names, or else of the first.
    pub fn find(&self, key: Option<u64>) -> usize {
        key.and_then(|key| self.place_of(key)).unwrap_or(0)
    }

    /// The places of the table's rows, the last written first.
    pub fn families(&self) -> Vec<usize> {
        let mut places: Vec<usize> = (0..self.sessions.len()).collect();
        places.retain(|place| self.sessions[*place].heads_family());
        places.sort_by_key(|place| Reverse(self.sessions[*place].own_file().modified));
        places
    }

    /// Reads a session with its subagents, and marks the work that other sessions did. `apart_from` is the id of a
    /// session that it inherits nothing from. An error does not name the session's own file.
    pub async fn read_into(
        &self,
        desk: &mut impl Desk,
        place: usize,
        apart_from: Option<&str>,
        pace: &Pace<'_>,
    ) -> Result<(), Error> {
        self.read_as_logged(desk, place, pace).await?;
        if self.possible_originals(place).next().is_none() {
            return Ok(());
        }
        desk.with(|document| Ok(self.note_work(place, document)))?;
        let inheritance = self.inheritance(place, apart_from, pace).await;
        desk.with(|document| {
            document.inherit(inheritance);
            Ok(())
        })
    }

    /// [`History::read_into`], out of sight.
    pub async fn read(&self, place: usize, apart_from: Option<&str>, pace: &Pace<'_>) -> Result<Document, Error> {
        let mut document = Document::default();
        self.read_into(&mut document, place, apart_from, pace).await?;
        Ok(document)
    }

    pub(super) async fn read_as_logged(
        &self,
        desk: &mut impl Desk,
        place: usize,
        pace: &Pace<'_>,
    ) -> Result<(), Error> {
        let session = &self.sessions[place];
        if let Some(damage) = &session.damage {
            return Err(damage.clone());
        }
        read_files(desk, &session.files, false, pace).await?;
        desk.with(|document| {
            document.warn(session.warnings.clone());
            Ok(())
        })
    }

    /// What one session copied from the others. Only those that it can have copied from are read.
    pub async fn inheritance(&self, place: usize, apart_from: Option<&str>, pace: &Pace<'_>) -> Inheritance {
        let mut others = self.possible_originals(place).peekable();
        if others.peek().is_none() {
            return Inheritance::default();
        }
        let Some(own) = self.work(place, pace).await else { return Inheritance::default() };
        let mut works = vec![(place, own.clone())];
        for other in others {
            let session = &self.sessions[other];
            let is_worth_reading = || is_nearby(session, &self.sessions[place]) && may_overlap(session, &own);
            if Some(&*session.head.id) != apart_from && (self.known_work(other).is_some() || is_worth_reading()) {
                works.extend(self.work(other, pace).await.map(|work| (other, work)));
            }
        }
        inheritances(self.holders(&works)).remove(&place).unwrap_or_default()
    }

    /// The other families of the same agent. A subagent's work is told apart as part of its family's.
    fn possible_originals(&self, place: usize) -> impl Iterator<Item = usize> {
        let own = &self.sessions[place];
        let is_possible = move |other: &usize| {
            let session = &self.sessions[*other];
            *other != place && own.heads_family() && session.heads_family() && session.head.agent == own.head.agent
        };
        (0..self.sessions.len()).filter(is_possible)
    }

    pub(super) fn holders<'a>(&'a self, works: &'a [(usize, Arc<Work>)]) -> Vec<Holder<'a>> {
        works
            .iter()
            .map(|(place, work)| Holder { place: *place, session_id: &self.sessions[*place].head.id, work })
            .collect()
    }

    /// `None` if the session cannot be read.
    async fn work(&self, place: usize, pace: &Pace<'_>) -> Option<Arc<Work>> {
        if let Some(work) = self.known_work(place) {
            return Some(work);
        }
        let mut document = Document::default();
        self.read_as_logged(&mut document, place, pace).await.ok()?;
        Some(self.note_work(place, &document))
    }

    pub(super) fn known_work(&self, place: usize) -> Option<Arc<Work>> {
        let session = &self.sessions[place];
        self.cache
            .recall(session.own_file().stamp, |notes| notes.family_work.as_ref()?.value_at(session.family_stamp()))
    }

    /// `document` is the session as it was logged.
    pub(super) fn note_work(&self, place: usize, document: &Document) -> Arc<Work> {
        if let Some(work) = self.known_work(place) {
            return work;
        }
        let session = &self.sessions[place];
        let work = Arc::new(Work::of_family(document.snapshot()));
        if !document.lacks_unavailable_file {
            let stamped = Stamped { stamp: session.family_stamp(), value: work.clone() };
            self.cache.note_family_work(session.own_file().stamp, stamped);
        }
        work
    }

    /// The rows of a session that hold a text. Most sessions are passed over by their bytes alone.
    pub async fn search(&self, place: usize, query: &Query, pace: &Pace<'_>) -> Result<Hits, Error> {
        if !query.sieve.passes(&self.sessions[place].files, pace).await {
            return Ok(Hits::default());
        }
        let mut document = Document::default();
        self.read_as_logged(&mut document, place, pace).await?;
        let snapshot = document.snapshot();
        let run = Run { snapshot, index: &Index::of(snapshot) };
        Ok(Hits::of(run, &query.text, query.most, query.language, pace).await)
    }
}

/// Whether two sessions have one working folder, or their logs lie in one folder.
fn is_nearby(session: &Session, other: &Session) -> bool {
    let [folder, other_folder] =
        [session, other].map(|session| session.path().rsplit_once('/').map(|(folder, _)| folder));
    session.head.project == other.head.project || folder == other_folder
}

/// False if the session began after the work, or its files were last written before it.
fn may_overlap(session: &Session, work: &Work) -> bool {
    let created = session.head.created;
    let last_written = session.files.iter().map(|file| file.modified).max().flatten();
    // A date from before the session began was set by a tool, and tells nothing.
    let ended_before = last_written.is_some() && created <= last_written && last_written < work.first_stamp;
    !ended_before && created <= work.last_stamp
}
