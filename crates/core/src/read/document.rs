//! One run, with what it was read from and how whole it is.

use super::formats::{self, host};
use super::marks::Marks;
use super::reader::Reader;
use super::records::Records;
use super::source::File;
use crate::error::error;
use crate::json::Value;
use crate::phrase::{Phrase, phrase};
use crate::snapshot::{Inheritance, Snapshot, Warning, Warnings};
use crate::{Error, ErrorKind};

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
pub struct Progress {
    pub read: u64,
    pub size: Option<u64>,
}

/// The end of a run at which events are added.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Older,
    Newer,
}

#[derive(Default)]
pub struct Document {
    snapshot: Snapshot,
    reader: Reader,
    /// By the reader's numbers. A file has marks if it may grow.
    files: Vec<(File, Option<Marks>)>,
    /// Set while it loads.
    progress: Option<Progress>,
    /// Why some of it is missing.
    cut: Option<Error>,
    is_live: bool,
    inheritance: Inheritance,
    /// Its source has told what the files around it show.
    pub has_outside_facts: bool,
    /// A subagent's file could not be had, and may be there the next time.
    pub lacks_unavailable_file: bool,
}

impl Document {
    pub fn loading() -> Self {
        Self { progress: Some(Progress::default()), ..Self::default() }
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
        match &self.cut {
            Some(cause) => Status::Partial(cause.clone()),
            None if self.progress.is_some() => Status::Loading,
            None if self.is_live => Status::Following,
            None => Status::Complete,
        }
    }

    pub fn progress(&self) -> Option<Progress> {
        self.progress
    }

    pub fn is_live(&self) -> bool {
        self.is_live
    }

    pub fn files(&self) -> &[(File, Option<Marks>)] {
        &self.files
    }

    pub(crate) fn marks_mut(&mut self, file: usize) -> Option<&mut Marks> {
        self.files[file].1.as_mut()
    }

    /// Returns the file's number.
    pub(crate) fn add_file(&mut self, file: &File, size: Option<u64>, may_grow: bool) -> usize {
        let name = if self.files.is_empty() { "" } else { &file.path };
        self.progress = self.progress.map(|_| Progress { read: 0, size });
        self.files.push((file.clone(), may_grow.then(Marks::default)));
        self.reader.add_file(name, file.stored)
    }

    pub fn push(&mut self, file: usize, bytes: Vec<u8>) -> Result<(), Error> {
        if let Some(progress) = &mut self.progress {
            progress.read += bytes.len() as u64;
        }
        if let Some(marks) = self.marks_mut(file) {
            marks.add(&bytes);
        }
        self.reader.push(file, bytes)
    }

    /// No more of it will come, so an unfinished last line is torn.
    pub(crate) fn end_file(&mut self, file: usize) {
        self.files[file].1 = None;
        self.reader.end_file(file);
    }

    /// See [`Reader::step`].
    pub fn step(&mut self, file: usize) -> Result<bool, Error> {
        self.reader.step(file, &mut self.snapshot)
    }

    /// Folds all that was pushed. It is refused if none of it was of a known format.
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
        (self.progress, self.is_live) = (None, is_live);
    }

    /// Marks it as partial. The mark is its first warning too, so that every export carries it.
    pub(crate) fn cut_short(&mut self, cause: Error) {
        self.progress = None;
        if self.cut.is_none() {
            self.cut = Some(cause);
            self.lead_with_cut();
        }
    }

    fn lead_with_cut(&mut self) {
        if let Some(cause) = &self.cut {
            let line = self.reader.line().filter(|_| !self.files.is_empty());
            let Phrase { english, chinese } = &cause.message;
            let message = phrase!("{english} Only a part of the run is shown.", "{chinese}只显示了运行的一部分。");
            self.snapshot.warnings.lead(Warning { message, line, skipped: true });
        }
    }

    /// A refusal changes nothing, except for a limit that is met midway, which leaves the document partial.
    pub fn add_events(&mut self, side: Side, text: Vec<u8>) -> Result<(), Error> {
        if !self.reader.is_event_log() && !self.snapshot.is_empty() {
            return Err(error!(
                Invalid,
                "`events` cannot be added to a snapshot. Set a new snapshot instead.",
                "无法向快照添加 `events`，请设置新的快照。"
            ));
        }
        if side == Side::Older || !self.reader.is_mid_event() {
            check_events(&text, side, self.reader.knows_format())?;
        }
        if side == Side::Newer {
            (self.snapshot.expects_repeats, self.is_live) = (true, true);
            return self.reader.append(text, &mut self.snapshot).inspect_err(|cause| self.cut_short(cause.clone()));
        }
        let (mut reader, mut snapshot) = self.reader.again(text)?;
        snapshot.expects_repeats = true;
        reader.pause(&mut snapshot)?;
        (self.reader, self.snapshot) = (reader, snapshot);
        self.files.clear();
        self.lead_with_cut();
        Ok(())
    }

    /// Whether the events show that they are of this run.
    pub(crate) fn owns(&self, side: Side, text: &[u8]) -> bool {
        let mut events = Self::default();
        if events.add_events(Side::Newer, text.to_vec()).is_err() {
            return false;
        }
        let (earlier, later) = if side == Side::Newer { (self, &events) } else { (&events, self) };
        later.reader.find_record(|record| earlier.reader.goes_on_with(record, &earlier.snapshot)) == Some(true)
    }

    /// Reads a snapshot that a program made.
    pub(crate) fn of_host(json: &str) -> Result<Self, Error> {
        host::read_strictly(json).map(Self::of_snapshot)
    }
}

/// Refuses text that holds no event. Newer events may stop in the middle of their first, since the rest can follow.
pub(crate) fn check_events(text: &[u8], side: Side, knows_format: bool) -> Result<(), Error> {
    let mut records = Records::default();
    let mut warnings = Warnings::default();
    records.push(text.to_vec())?;
    if side == Side::Older || !matches!(text.trim_ascii_start().first(), Some(b'{' | b'[')) {
        records.end();
    }
    records.pause();
    let has_records = std::cell::Cell::new(false);
    let is_event = |record: Value| {
        has_records.set(true);
        if !knows_format && let Some(refusal) = formats::look_alike(record) {
            return Some(Err(ErrorKind::Unrecognised.saying(refusal.about("events"))));
        }
        (knows_format || formats::recognise(record).is_some()).then_some(Ok(()))
    };
    if let Some(verdict) = records.find(is_event, &mut warnings) {
        return verdict;
    }
    let cause = match warnings.kept.first() {
        Some(warning) => warning.message.clone(),
        None if has_records.get() => {
            phrase!("No record is an event of a known format.", "没有任何记录是已知格式的事件。")
        }
        None => return Ok(()),
    };
    Err(ErrorKind::Unrecognised.saying(cause.about("events")))
}
