//! One run, with what it was read from and how whole it is.

pub use super::events::EventSide;
pub(crate) use super::events::check_events;

use super::checksums::FileChecksums;
use super::formats::host;
use super::reader::Reader;
use super::source::File;
use crate::Error;
use crate::error::error;
use crate::json::Value;
use crate::phrase::{Phrase, phrase};
use crate::snapshot::{Inheritance, Snapshot, Warning, Warnings};

/// How whole a run is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// A file is being read. Its first rows may be on show.
    Loading,
    /// All that was given is on show.
    #[default]
    Complete,
    /// Some of the run is missing, for this cause.
    Partial(Error),
    /// All that was given is on show, and more may come.
    Following,
}

/// How far a file has been read, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ReadProgress {
    pub read: u64,
    pub size: Option<u64>,
}

#[derive(Clone)]
pub struct DocumentFile {
    pub file: File,
    /// Kept if the file may grow.
    pub checksums: Option<FileChecksums>,
}

#[derive(Default)]
pub struct Document {
    snapshot: Snapshot,
    reader: Reader,
    /// By the reader's numbers.
    files: Vec<DocumentFile>,
    /// Set while the run loads.
    progress: Option<ReadProgress>,
    /// Why some of the run is missing.
    partial_cause: Option<Error>,
    is_live: bool,
    inheritance: Inheritance,
    /// The source has been asked what the files around the session show.
    pub has_outside_facts: bool,
    /// A subagent's file was unavailable, and may be there the next time.
    pub lacks_unavailable_file: bool,
}

impl Document {
    pub fn loading() -> Self {
        Self { progress: Some(ReadProgress::default()), ..Self::default() }
    }

    pub(crate) fn of_snapshot(snapshot: Snapshot) -> Self {
        Self { is_live: snapshot.about.running, snapshot, ..Self::default() }
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    pub fn into_snapshot(self) -> Snapshot {
        self.snapshot
    }

    pub fn reader(&self) -> &Reader {
        &self.reader
    }

    pub fn status(&self) -> Status {
        if let Some(cause) = &self.partial_cause {
            Status::Partial(cause.clone())
        } else if self.progress.is_some() {
            Status::Loading
        } else if self.is_live {
            Status::Following
        } else {
            Status::Complete
        }
    }

    pub fn progress(&self) -> Option<ReadProgress> {
        self.progress
    }

    pub fn is_live(&self) -> bool {
        self.is_live
    }

    pub fn files(&self) -> &[DocumentFile] {
        &self.files
    }

    pub(crate) fn checksums_mut(&mut self, file: usize) -> Option<&mut FileChecksums> {
        self.files[file].checksums.as_mut()
    }

    /// Returns the file's number.
    pub(crate) fn add_file(&mut self, file: &File, size: Option<u64>, may_grow: bool) -> usize {
        let name = if self.files.is_empty() { "" } else { &file.path };
        if self.progress.is_some() {
            self.progress = Some(ReadProgress { read: 0, size });
        }
        let checksums = may_grow.then(FileChecksums::default);
        self.files.push(DocumentFile { file: file.clone(), checksums });
        self.reader.add_file(name, file.packing)
    }

    pub fn push(&mut self, file: usize, bytes: Vec<u8>) -> Result<(), Error> {
        if let Some(progress) = &mut self.progress {
            progress.read += bytes.len() as u64;
        }
        if let Some(checksums) = self.checksums_mut(file) {
            checksums.add(&bytes);
        }
        self.reader.push(file, bytes)
    }

    /// Call this when a file's bytes run out. Unless the file may grow, an unfinished last line is then torn.
    pub(super) fn end_file_unless_growing(&mut self, file: usize) {
        let may_grow = self.checksums_mut(file).is_some();
        if !may_grow {
            self.reader.end_file(file);
        }
    }

    /// For a file that has stopped growing. Its unfinished last line is then torn, and nothing can be added to it.
    pub(crate) fn end_file_if_midway(&mut self, file: usize) -> Result<(), Error> {
        if !self.reader.is_midway(file) {
            return Ok(());
        }
        self.files[file].checksums = None;
        self.reader.end_file(file);
        self.catch_up()
    }

    /// See [`Reader::step`].
    pub fn step(&mut self, file: usize) -> Result<bool, Error> {
        self.reader.step(file, &mut self.snapshot)
    }

    /// Folds all that was pushed, and refuses it if none of it was of a known format.
    pub(crate) fn catch_up(&mut self) -> Result<(), Error> {
        self.reader.finish(&mut self.snapshot)?;
        self.snapshot.inherit(&self.inheritance);
        Ok(())
    }

    /// Marks the work that other sessions did, now and whenever more is read.
    pub fn inherit(&mut self, inheritance: Inheritance) {
        self.snapshot.inherit(&inheritance);
        self.inheritance = inheritance;
    }

    pub(crate) fn warn(&mut self, warnings: Warnings) {
        self.reader.warn(warnings, &mut self.snapshot);
    }

    pub(crate) fn end_loading(&mut self, is_live: bool) {
        self.progress = None;
        self.is_live = is_live;
    }

    /// Marks the run as partial. The cause is its first warning too, so that every export carries it.
    pub(crate) fn cut_short(&mut self, cause: Error) {
        self.progress = None;
        if self.partial_cause.is_none() {
            self.partial_cause = Some(cause);
            self.warn_if_partial();
        }
    }

    fn warn_if_partial(&mut self) {
        let Some(cause) = &self.partial_cause else { return };
        let line = if self.files.is_empty() { None } else { self.reader.line() };
        let Phrase { english, chinese } = &cause.message;
        let message = phrase!("{english} Only a part of the run is shown.", "{chinese}只显示了运行的一部分。");
        self.snapshot.warnings.add_first(Warning { message, line, skipped: true });
    }

    /// A refusal changes nothing, except for a limit that is met midway, which leaves the document partial.
    pub fn add_events(&mut self, side: EventSide, text: Vec<u8>) -> Result<(), Error> {
        if !self.reader.is_event_log() && !self.snapshot.is_empty() {
            return Err(error!(
                Invalid,
                "`events` cannot be added to a snapshot. Set a new snapshot instead.",
                "无法向快照添加 `events`，请设置新的快照。"
            ));
        }
        if side == EventSide::Older || !self.reader.is_mid_event() {
            check_events(&text, side, self.reader.knows_format())?;
        }
        match side {
            EventSide::Newer => self.append_events(text),
            EventSide::Older => self.prepend_events(text),
        }
    }

    fn append_events(&mut self, text: Vec<u8>) -> Result<(), Error> {
        self.snapshot.expects_repeats = true;
        self.is_live = true;
        let result = self.reader.append(text, &mut self.snapshot);
        if let Err(cause) = &result {
            self.cut_short(cause.clone());
        }
        result
    }

    /// Folds the whole run again, from these older events on.
    fn prepend_events(&mut self, text: Vec<u8>) -> Result<(), Error> {
        let (mut reader, mut snapshot) = self.reader.rewound(text)?;
        snapshot.expects_repeats = true;
        reader.pause(&mut snapshot)?;
        self.reader = reader;
        self.snapshot = snapshot;
        self.files.clear();
        self.warn_if_partial();
        Ok(())
    }

    /// Whether the events show that they are of this run.
    pub(crate) fn owns_events(&self, side: EventSide, text: &[u8]) -> bool {
        let mut events = Self::default();
        if events.add_events(EventSide::Newer, text.to_vec()).is_err() {
            return false;
        }
        match side {
            EventSide::Newer => self.is_continued_by(&events),
            EventSide::Older => events.is_continued_by(self),
        }
    }

    /// Goes by the first of `later`'s records that shows either way.
    fn is_continued_by(&self, later: &Self) -> bool {
        let goes_on = |record: Value| self.reader.goes_on_with(record, &self.snapshot);
        later.reader.find_record(goes_on).unwrap_or(false)
    }

    /// Reads a snapshot that a program made.
    pub(crate) fn of_host(json: &str) -> Result<Self, Error> {
        host::read_strictly(json).map(Self::of_snapshot)
    }
}
