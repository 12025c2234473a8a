//! The table's rows as the command serves them. A page asks for what has changed since it last asked.

use super::figures::{FigureMaker, SurveyDetail};
use super::filter::SessionFilter;
use super::job::Job;
use super::selected::SelectedSession;
use super::sessions::{History, SearchQuery};
use super::survey::{Survey, SurveyResult};
use crate::derive::cost::Prices;
use crate::derive::profile::session::PackedProfile;
use crate::pace::Pace;
use crate::present::hits::Hits;
use crate::present::table::SessionEntry;
use crate::read::paths::is_read_whole;
use crate::read::source::File;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The most changes in one answer.
const MOST_CHANGES_SENT: usize = 400;
/// How much is read before the command prints its address.
const BYTES_READ_AT_ONCE: u64 = 8 << 20;

/// How far the listing has come.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ListingProgress {
    /// How many sessions are still to be read.
    pub unread: usize,
    /// How many files are no log.
    pub non_log_files: usize,
}

/// The answer to a page that asks what has changed.
#[derive(Serialize, Deserialize)]
pub struct TableChanges {
    /// The value of `after` for the next request.
    pub after: usize,
    pub sessions: Vec<SessionEntry>,
    /// The ids of rows that are no more.
    pub gone: Vec<String>,
    pub progress: ListingProgress,
}

/// A line of the answer to a search.
#[derive(Serialize, Deserialize)]
pub struct SessionHits {
    pub id: String,
    pub hits: Hits,
}

/// A line of the answer to a page that asks for profiles.
#[derive(Serialize, Deserialize)]
pub struct RowProfile {
    pub id: String,
    /// `None` if the row is gone, or cannot be read.
    pub profile: Option<PackedProfile>,
}

/// A row of the table, with its session's own file.
pub struct EntryWithFile<'a> {
    pub entry: SessionEntry,
    pub file: &'a File,
}

/// The rows of the served table. A row keeps its number, and so its address, for as long as the command runs.
pub struct Feed {
    maker: FigureMaker,
    history: Arc<History>,
    filter: SessionFilter,
    survey: Option<Survey>,
    /// Made when a profile is first asked for.
    profile_survey: Option<Survey>,
    /// How many files the history has not looked at yet.
    unseen_files: usize,
    /// Every row has had its final figures once. A later survey only looks for changes.
    has_read_all_once: bool,
    /// The number of each row, by the path of its file.
    numbers_by_path: FxHashMap<String, usize>,
    /// By number. `None` for one that is gone.
    rows: Vec<Option<FeedRow>>,
    /// The numbers of the rows that have come, changed or gone, in order.
    changes: Vec<usize>,
}

struct FeedRow {
    session_index: usize,
    /// `None` until the session has been read.
    result: Option<SurveyResult>,
    /// Its files have changed since the table was first whole.
    has_grown: bool,
}

/// The address of a row's log, from the page.
fn address(number: usize) -> String {
    format!("../logs/{number}")
}

/// The row of a served log before it has been read.
pub fn unread_entry(number: usize, file: &File) -> SessionEntry {
    SessionEntry { may_grow: may_grow(file), ..SessionEntry::of_file(address(number), &file.path) }
}

fn may_grow(file: &File) -> bool {
    file.in_archive.is_none() && !is_read_whole(&file.path)
}

impl Feed {
    pub fn new(prices: Prices, filter: SessionFilter) -> Self {
        Self {
            maker: FigureMaker::new(prices, filter.zone),
            history: Arc::default(),
            filter,
            survey: None,
            profile_survey: None,
            unseen_files: 0,
            has_read_all_once: false,
            numbers_by_path: FxHashMap::default(),
            rows: Vec::new(),
            changes: Vec::new(),
        }
    }

    /// Gives a row to each family, and takes every other row away. The figures come with [`Feed::read_next`].
    pub fn set_history(&mut self, history: Arc<History>, unseen_files: usize) {
        let mut indexes = history.family_indexes();
        if unseen_files > 0 {
            // A subagent's parent may be among the files that are still to be looked at.
            indexes.retain(|index| !history.sessions[*index].head.is_subagent_or_fragment());
        }
        self.replace_rows(&history, &indexes);
        self.survey = Some(Survey::new(history.clone(), indexes, self.maker.clone(), SurveyDetail::Row));
        self.profile_survey = None;
        self.history = history;
        self.unseen_files = unseen_files;
        self.end_survey_if_done();
    }

    /// A row whose file was listed before keeps its number and its figures.
    fn replace_rows(&mut self, history: &History, session_indexes: &[usize]) {
        let mut old_rows = std::mem::take(&mut self.rows);
        self.rows.resize_with(old_rows.len(), || None);
        for &session_index in session_indexes {
            let number = self.number_for(history.sessions[session_index].path());
            let old_row = old_rows.get_mut(number).and_then(Option::take);
            let fingerprint = history.sessions[session_index].family_fingerprint();
            let has_grown = old_row.as_ref().is_some_and(|row| row.has_grown || self.has_changed(row, fingerprint));
            let result = old_row.and_then(|row| row.result);
            self.rows.resize_with(self.numbers_by_path.len(), || None);
            self.rows[number] = Some(FeedRow { session_index, result, has_grown });
        }
        // The old rows that were not taken are gone.
        for (number, old_row) in old_rows.iter().enumerate() {
            if old_row.is_some() {
                self.changes.push(number);
            }
        }
    }

    fn has_changed(&self, row: &FeedRow, family_fingerprint: u64) -> bool {
        self.has_read_all_once && self.history.sessions[row.session_index].family_fingerprint() != family_fingerprint
    }

    fn number_for(&mut self, path: &str) -> usize {
        let next_number = self.numbers_by_path.len();
        *self.numbers_by_path.entry(path.into()).or_insert(next_number)
    }

    /// Reads those of the first rows that are in the cache or are small, and returns all of those rows.
    pub async fn read_first_rows(&mut self, count: usize, pace: &Pace<'_>) -> Vec<EntryWithFile<'_>> {
        let mut survey = self.quick_survey(count);
        while let Some(result) = survey.next(pace).await {
            self.set_figures(result);
        }
        let mut first_rows = Vec::new();
        for number in 0..count {
            let Some(row) = self.row(number).filter(|row| self.is_wanted(row)) else { continue };
            let file = self.file_of(row);
            let entry = self.entry(number).unwrap_or_else(|| unread_entry(number, file));
            first_rows.push(EntryWithFile { entry, file });
        }
        first_rows
    }

    /// A survey of those of the first rows that fit in [`BYTES_READ_AT_ONCE`]. A cached row costs nothing.
    fn quick_survey(&self, count: usize) -> Survey {
        let first_rows = self.rows.iter().flatten().take(count);
        let indexes: Vec<usize> = first_rows.map(|row| row.session_index).collect();
        let mut survey = Survey::new(self.history.clone(), indexes.clone(), self.maker.clone(), SurveyDetail::Row);
        let mut bytes_left = BYTES_READ_AT_ONCE;
        for index in indexes {
            if survey.is_cached(index) {
                continue;
            }
            let files = &self.history.sessions[index].files;
            let bytes: u64 = files.iter().filter_map(|file| file.size).sum();
            if bytes <= bytes_left {
                bytes_left -= bytes;
            } else {
                survey.skip(index);
            }
        }
        survey
    }

    /// For each coming call of [`Feed::read_next`], the job that would spare it its reading.
    pub fn jobs(&mut self) -> Vec<Option<Job>> {
        let Some(survey) = &mut self.survey else { return Vec::new() };
        let grown_rows = self.rows.iter().flatten().filter(|row| row.has_grown);
        let grown_sessions: FxHashSet<usize> = grown_rows.map(|row| row.session_index).collect();
        let mut jobs = survey.jobs();
        for (index, job) in survey.unread_indexes().zip(&mut jobs) {
            if let Some(job) = job {
                job.has_grown = grown_sessions.contains(&index);
            }
        }
        jobs
    }

    /// Whether some row's figures are still to be worked out.
    pub fn is_reading(&self) -> bool {
        self.survey.is_some()
    }

    /// Works out one more row's figures.
    pub async fn read_next(&mut self, pace: &Pace<'_>) {
        let Some(survey) = &mut self.survey else { return };
        if !survey.put_off_if_outdated()
            && let Some(result) = survey.next(pace).await
        {
            self.set_figures(result);
        }
        self.end_survey_if_done();
    }

    fn end_survey_if_done(&mut self) {
        if self.survey.take_if(|survey| survey.unread() == 0).is_some() && self.unseen_files == 0 {
            self.has_read_all_once = true;
        }
    }

    fn set_figures(&mut self, result: SurveyResult) {
        let path = self.history.sessions[result.session_index].path();
        let Some(&number) = self.numbers_by_path.get(path) else { return };
        let Some(row) = &mut self.rows[number] else { return };
        if let Some(known) = &row.result
            && known.fingerprint == result.fingerprint
            && known.figures.is_ok() == result.figures.is_ok()
        {
            return;
        }
        row.result = Some(result);
        self.changes.push(number);
    }

    fn file_of(&self, row: &FeedRow) -> &File {
        self.history.sessions[row.session_index].own_file()
    }

    fn row(&self, number: usize) -> Option<&FeedRow> {
        self.rows.get(number)?.as_ref()
    }

    /// `None` if the row's file is gone. The address of a row that proved to be a copy leads to its original's session.
    pub fn session(&self, number: usize) -> Option<SelectedSession> {
        let index = match self.row(number) {
            Some(row) => row.session_index,
            None => self.session_of_removed_row(number)?,
        };
        Some(SelectedSession::InHistory(self.history.clone(), index))
    }

    fn session_of_removed_row(&self, number: usize) -> Option<usize> {
        let (path, _) = self.numbers_by_path.iter().find(|(_, other)| **other == number)?;
        self.history.sessions.iter().position(|session| session.has_log_at(path))
    }

    /// A row that has no figures cannot be ruled out.
    fn is_wanted(&self, row: &FeedRow) -> bool {
        let figures = row.result.as_ref().and_then(|result| result.figures.as_ref().ok());
        figures.is_none_or(|figures| self.filter.accepts(&figures.overview))
    }

    /// `None` if the row is gone, is not wanted, or has not been read yet.
    fn entry(&self, number: usize) -> Option<SessionEntry> {
        let row = self.row(number).filter(|row| self.is_wanted(row))?;
        let result = row.result.as_ref()?;
        let unread = unread_entry(number, self.file_of(row));
        Some(result.fill_in(unread))
    }

    /// The numbers of the rows in a range of the changes, each once.
    pub fn changed_rows(&self, after: usize, until: usize) -> Vec<usize> {
        let mut seen = FxHashSet::default();
        let numbers = self.changes.iter().take(until).skip(after);
        numbers.copied().filter(|number| seen.insert(*number)).collect()
    }

    pub fn changes_after(&self, after: usize) -> TableChanges {
        let until = self.changes.len().min(after.saturating_add(MOST_CHANGES_SENT));
        let unsent = self.changes.len() - until;
        let progress = ListingProgress { unread: self.unread() + unsent, non_log_files: self.history.non_logs.len() };
        let mut changes = TableChanges { after: until, sessions: Vec::new(), gone: Vec::new(), progress };
        for number in self.changed_rows(after, until) {
            match self.entry(number) {
                Some(entry) => changes.sessions.push(entry),
                None => changes.gone.push(address(number)),
            }
        }
        changes
    }

    fn unread(&self) -> usize {
        if self.has_read_all_once {
            self.rows.iter().flatten().filter(|row| row.result.is_none()).count()
        } else {
            self.unseen_files + self.survey.as_ref().map_or(0, Survey::unread)
        }
    }

    fn profile_survey(&mut self) -> &mut Survey {
        let new_survey = || Survey::new(self.history.clone(), Vec::new(), self.maker.clone(), SurveyDetail::Profile);
        self.profile_survey.get_or_insert_with(new_survey)
    }

    /// For each row, the job that would put its profile in the cache.
    pub fn profile_jobs(&mut self, numbers: &[usize]) -> Vec<Option<Job>> {
        self.profile_survey().update_inheritances();
        numbers.iter().map(|number| self.profile_job(*number)).collect()
    }

    fn profile_job(&mut self, number: usize) -> Option<Job> {
        let &FeedRow { session_index, has_grown, .. } = self.row(number).filter(|row| self.is_wanted(row))?;
        let job = self.profile_survey().job_for(session_index)?;
        Some(Job { has_grown, ..job })
    }

    pub async fn profile(&mut self, number: usize, pace: &Pace<'_>) -> RowProfile {
        let id = address(number);
        let Some(index) = self.row(number).filter(|row| self.is_wanted(row)).map(|row| row.session_index) else {
            return RowProfile { id, profile: None };
        };
        let survey = self.profile_survey();
        survey.update_inheritances();
        let result = survey.result_of(index, pace).await;
        RowProfile { id, profile: result.profile().cloned() }
    }

    pub fn search_job(&self, number: usize, query: &SearchQuery) -> Option<Job> {
        self.history.search_job(self.row(number)?.session_index, query)
    }

    /// A row that is gone has no hits, and nor has one that cannot be read, whose entry shows the error.
    pub async fn search(
        &self,
        number: usize,
        query: &SearchQuery,
        answer: Option<&[u8]>,
        pace: &Pace<'_>,
    ) -> SessionHits {
        let hits = match self.row(number) {
            Some(row) => self.history.search(row.session_index, query, answer, pace).await.unwrap_or_default(),
            None => Hits::default(),
        };
        SessionHits { id: address(number), hits }
    }
}
