//! The table's rows as the command serves them. A page asks for what has changed since it last asked.

use super::selected::Chosen;
use super::sessions::{History, Query};
use super::survey::{Survey, Surveyed, Wanted};
use crate::derive::cost::Prices;
use crate::pace::Pace;
use crate::present::hits::Hits;
use crate::present::table::Entry;
use crate::read::source::File;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The most changes in one answer.
const MOST_SENT: usize = 400;
/// How much is read before the command prints its address.
const BYTES_READ_AT_ONCE: u64 = 8 << 20;

/// How far the listing has come.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// How many sessions are still to be read.
    pub unread: usize,
    /// How many files are no log.
    pub strangers: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Changes {
    /// What to ask after the next time.
    pub after: usize,
    pub sessions: Vec<Entry>,
    /// The ids of rows that are no more.
    pub gone: Vec<String>,
    pub progress: Progress,
}

/// A line of the answer to a search.
#[derive(Serialize, Deserialize)]
pub struct Found {
    pub id: String,
    pub hits: Hits,
}

/// A row keeps its number for as long as the command runs. Its address is made from that.
pub struct Feed {
    prices: Prices,
    history: Arc<History>,
    survey: Option<Survey>,
    /// How many files the history has not looked at.
    unseen_files: usize,
    /// Every row has had its final figures once. A later survey only looks for changes.
    was_filled: bool,
    /// By the path of each row's file.
    numbers: FxHashMap<String, usize>,
    /// By number. `None` for one that is gone.
    rows: Vec<Option<Row>>,
    /// The numbers of the rows that have come, changed or gone, in order.
    changes: Vec<usize>,
}

struct Row {
    /// The place of its session in the history.
    place: usize,
    /// `None` until its session has been read.
    surveyed: Option<Surveyed>,
}

/// The address of a row's log, from the page.
fn address(number: usize) -> String {
    format!("../logs/{number}")
}

/// The row of a served log before it has been read.
pub fn unread_entry(number: usize, file: &File) -> Entry {
    Entry { may_grow: may_grow(file), ..Entry::of_file(address(number), &file.path) }
}

/// An archive or a JSON document is written once, and cannot be read from its middle.
fn may_grow(file: &File) -> bool {
    let path = file.path.to_ascii_lowercase();
    let unpacked = path.strip_suffix(".gz").unwrap_or(&path);
    file.in_archive.is_none() && !unpacked.ends_with(".zip") && !unpacked.ends_with(".json")
}

impl Feed {
    pub fn new(prices: Prices) -> Self {
        Self {
            prices,
            history: Arc::default(),
            survey: None,
            unseen_files: 0,
            was_filled: false,
            numbers: FxHashMap::default(),
            rows: Vec::new(),
            changes: Vec::new(),
        }
    }

    /// Gives a row to each family, and takes every other row away. Their figures come with [`Feed::read_next`].
    pub fn list(&mut self, history: Arc<History>, unseen_files: usize) {
        let mut places = history.families();
        if unseen_files > 0 {
            // A subagent's parent may be among the files that are still to be looked at.
            places.retain(|place| !history.sessions[*place].head.is_offshoot());
        }
        let mut earlier = std::mem::take(&mut self.rows);
        self.rows.resize_with(earlier.len(), || None);
        for &place in &places {
            let next_number = self.numbers.len();
            let number = *self.numbers.entry(history.sessions[place].path().into()).or_insert(next_number);
            let surveyed = earlier.get_mut(number).and_then(Option::take).and_then(|row| row.surveyed);
            self.rows.resize_with(self.numbers.len(), || None);
            self.rows[number] = Some(Row { place, surveyed });
        }
        let gone = earlier.iter().enumerate().filter(|(_, row)| row.is_some());
        self.changes.extend(gone.map(|(number, _)| number));
        self.survey = Some(Survey::new(history.clone(), places, self.prices.clone(), Wanted::Row));
        self.history = history;
        self.unseen_files = unseen_files;
    }

    /// Reads those of the first rows that are in the cache or are small, and returns all of those rows.
    pub async fn read_first_rows(&mut self, count: usize, pace: &Pace<'_>) -> Vec<(Entry, &File)> {
        let mut places: Vec<usize> = self.rows.iter().flatten().take(count).map(|row| row.place).collect();
        let mut survey = Survey::new(self.history.clone(), places.clone(), self.prices.clone(), Wanted::Row);
        let mut bytes_left = BYTES_READ_AT_ONCE;
        places.retain(|place| {
            let bytes: u64 = self.history.sessions[*place].files.iter().filter_map(|file| file.size).sum();
            let bytes = if survey.knows(*place) { 0 } else { bytes };
            let fits = bytes <= bytes_left;
            if fits {
                bytes_left -= bytes;
            }
            fits
        });
        survey.keep_only(|place| places.contains(&place));
        while let Some(surveyed) = survey.next(pace).await {
            self.set_figures(surveyed);
        }
        let first_row = |number| {
            let file = self.history.sessions[self.row(number)?.place].own_file();
            Some((self.entry(number).unwrap_or_else(|| unread_entry(number, file)), file))
        };
        (0..count).filter_map(first_row).collect()
    }

    /// Works out one more row's figures. False if there was none left.
    pub async fn read_next(&mut self, pace: &Pace<'_>) -> bool {
        let Some(survey) = &mut self.survey else { return false };
        match survey.next(pace).await {
            Some(surveyed) => self.set_figures(surveyed),
            None => {
                self.survey = None;
                self.was_filled |= self.unseen_files == 0;
            }
        }
        self.survey.is_some()
    }

    fn set_figures(&mut self, surveyed: Surveyed) {
        let Some(&number) = self.numbers.get(self.history.sessions[surveyed.place].path()) else { return };
        let Some(row) = &mut self.rows[number] else { return };
        let is_same =
            |known: &Surveyed| known.stamp == surveyed.stamp && known.figures.is_ok() == surveyed.figures.is_ok();
        if !row.surveyed.as_ref().is_some_and(is_same) {
            row.surveyed = Some(surveyed);
            self.changes.push(number);
        }
    }

    fn row(&self, number: usize) -> Option<&Row> {
        self.rows.get(number)?.as_ref()
    }

    /// `None` if its file is gone. The address of a row that proved to be a copy leads to the session that stands for it.
    pub fn session(&self, number: usize) -> Option<Chosen> {
        let place = self.row(number).map(|row| row.place).or_else(|| {
            let (path, _) = self.numbers.iter().find(|(_, own)| **own == number)?;
            self.history.sessions.iter().position(|session| session.is_in(path))
        })?;
        Some(Chosen::Among(self.history.clone(), place))
    }

    /// `None` if the row is gone, or has not been read yet.
    fn entry(&self, number: usize) -> Option<Entry> {
        let row = self.row(number)?;
        let unread = unread_entry(number, self.history.sessions[row.place].own_file());
        Some(row.surveyed.as_ref()?.fill_in(unread))
    }

    /// The numbers of the rows in a stretch of the changes, each once.
    pub fn changed(&self, after: usize, until: usize) -> Vec<usize> {
        let mut seen = FxHashSet::default();
        let stretch = self.changes.iter().take(until).skip(after);
        stretch.copied().filter(|number| seen.insert(*number)).collect()
    }

    pub fn changes_after(&self, after: usize) -> Changes {
        let until = self.changes.len().min(after.saturating_add(MOST_SENT));
        let unsent = self.changes.len() - until;
        let progress = Progress { unread: self.unread() + unsent, strangers: self.history.strangers.len() };
        let mut changes = Changes { after: until, sessions: Vec::new(), gone: Vec::new(), progress };
        for number in self.changed(after, until) {
            match self.entry(number) {
                Some(entry) => changes.sessions.push(entry),
                None => changes.gone.push(address(number)),
            }
        }
        changes
    }

    fn unread(&self) -> usize {
        if self.was_filled {
            self.rows.iter().flatten().filter(|row| row.surveyed.is_none()).count()
        } else {
            self.unseen_files + self.survey.as_ref().map_or(0, Survey::unread)
        }
    }

    /// A row that is gone has no hits, and one that cannot be read says so itself.
    pub async fn search(&self, number: usize, query: &Query, pace: &Pace<'_>) -> Found {
        let hits = match self.row(number) {
            Some(row) => self.history.search(row.place, query, pace).await.unwrap_or_default(),
            None => Hits::default(),
        };
        Found { id: address(number), hits }
    }
}
