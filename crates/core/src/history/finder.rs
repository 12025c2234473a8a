//! Looks at the start of each file, to find the logs among them.

use super::archives::{ArchiveEntry, unpack};
use super::cache::{ArchiveNotes, Cache};
use super::copies::{Log, without_copies};
use super::grouping::group;
use super::head::{Verdict, judge};
use super::sessions::History;
use crate::pace::Pace;
use crate::read::archive::is_archive;
use crate::read::limits;
use crate::read::paths::{drop_attachments, keep_current, may_be_log};
use crate::read::source::{File, Pieces};
use crate::snapshot::Warnings;
use crate::{Error, ErrorKind};
use rustc_hash::FxHashSet;

/// A file that is still to be looked at, with what is wrong with its archive.
type Unseen = (File, Warnings);

pub struct Finder {
    cache: Cache,
    /// The next is last.
    unseen: Vec<Unseen>,
    logs: Vec<Log>,
    damaged: Vec<(File, Error)>,
    strangers: Vec<Error>,
    /// Of every file that was given or found.
    stamps: FxHashSet<u64>,
}

impl Finder {
    /// Files that the cache knows count as looked at. The rest are looked at in the order given.
    pub fn new(mut files: Vec<File>, cache: Cache) -> Self {
        drop_attachments(&mut files);
        files.retain(|file| may_be_log(&file.path));
        let mut finder = Self {
            cache,
            unseen: Vec::new(),
            logs: Vec::new(),
            damaged: Vec::new(),
            strangers: Vec::new(),
            stamps: FxHashSet::default(),
        };
        finder.add(files, &Warnings::default());
        finder
    }

    /// Finds the logs in one archive, with their paths as they are inside it.
    pub(super) async fn in_archive(archive: &File, pieces: Pieces<'_>) -> Result<Self, Error> {
        let mut warnings = Warnings::default();
        let entries = unpack(archive, pieces, "", &mut warnings).await?;
        let mut finder = Self::new(Vec::new(), Cache::default());
        finder.add_entries(archive, entries, &warnings);
        Ok(finder)
    }

    fn add(&mut self, files: Vec<File>, warnings: &Warnings) {
        let mut unseen = Vec::new();
        for file in files {
            self.stamps.insert(file.stamp);
            if let Some(verdict) = self.cache.recall(file.stamp, |notes| notes.verdict.clone()) {
                self.accept(file, verdict, warnings.clone());
            } else if let Some((entries, warnings)) = self.recall_archive(&file) {
                self.add_entries(&file, entries, &warnings);
            } else {
                unseen.push((file, warnings.clone()));
            }
        }
        self.unseen.extend(unseen.into_iter().rev());
    }

    fn recall_archive(&self, archive: &File) -> Option<(Vec<File>, Warnings)> {
        let notes = self.cache.recall(archive.stamp, |notes| notes.archive.clone())?;
        let entries = notes.entries.iter().map(|entry| entry.within(archive)).collect::<Option<_>>()?;
        Some((entries, notes.warnings))
    }

    fn add_entries(&mut self, archive: &File, entries: Vec<File>, warnings: &Warnings) {
        match warnings.kept.first() {
            Some(warning) if entries.is_empty() => {
                self.damaged.push((archive.clone(), ErrorKind::Unrecognised.saying(warning.message.clone())));
            }
            _ => self.add(entries, warnings),
        }
    }

    fn accept(&mut self, file: File, verdict: Verdict, warnings: Warnings) {
        match verdict {
            Verdict::Log(head) => self.logs.push(Log { file, head, warnings, copies: Vec::new() }),
            Verdict::Damaged(error) => self.damaged.push((file, error)),
            Verdict::Stranger(error) => self.strangers.push(error.about(&file.path)),
        }
    }

    /// How many files are still to be looked at.
    pub fn unseen(&self) -> usize {
        self.unseen.len()
    }

    /// Looks at one more file, if there is one.
    pub async fn look_at_next(&mut self, pace: &Pace<'_>) {
        let Some((file, warnings)) = self.unseen.pop() else { return };
        let verdict = match self.look_at(&file, pace).await {
            Ok(Some(verdict)) => verdict,
            Ok(None) => return,
            Err(error) => Verdict::Damaged(error),
        };
        // A file that could not be had may be there the next time.
        if !matches!(&verdict, Verdict::Damaged(error) if error.kind() == ErrorKind::Unavailable) {
            self.cache.note(file.stamp, |notes| notes.verdict = Some(verdict.clone()));
        }
        self.accept(file, verdict, warnings);
    }

    /// `None` for an archive, whose entries take its place.
    async fn look_at(&mut self, file: &File, pace: &Pace<'_>) -> Result<Option<Verdict>, Error> {
        let mut pieces = file.source.open_start().await?;
        if file.stored.is_some() || !is_archive(pieces.peek(4).await?) {
            return Ok(Some(judge(file, pieces, pace).await));
        }
        let mut warnings = Warnings::default();
        let entries = unpack(file, pieces, &file.path, &mut warnings).await?;
        let notes =
            ArchiveNotes { entries: entries.iter().filter_map(ArchiveEntry::of).collect(), warnings: warnings.clone() };
        self.cache.note(file.stamp, |known| known.archive = Some(notes));
        self.add_entries(file, entries, &warnings);
        Ok(None)
    }

    /// Looks at all that are left. It gives up once too many are packed beyond the limit, since each takes work.
    pub async fn look_at_all(&mut self, pace: &Pace<'_>) -> Result<(), Error> {
        let over_ratio = limits::over_ratio();
        let mut files_over_ratio = 0;
        while self.unseen() > 0 {
            let known = self.damaged.len();
            self.look_at_next(pace).await;
            files_over_ratio += self.damaged[known..].iter().filter(|(_, error)| *error == over_ratio).count();
            if files_over_ratio > limits::FILES_OVER_RATIO {
                return Err(over_ratio);
            }
        }
        Ok(())
    }

    /// Passes over the other logs of the session in this file, so that the file is shown as it is.
    pub(super) fn ignore_copies_of(&mut self, file: &File) {
        let Some(own) = self.logs.iter().find(|log| log.file.stamp == file.stamp).map(|log| log.head.clone()) else {
            return;
        };
        let is_same_session = |log: &Log| !log.head.is_fragment && log.head.agent == own.agent && log.head.id == own.id;
        self.logs.retain(|log| log.file.stamp == file.stamp || !is_same_session(log));
    }

    /// Takes every other file out of the cache, and the earlier states of these.
    pub fn forget_other_files(&self) {
        self.cache.keep_only(&self.stamps);
    }

    /// The sessions among the files that have been looked at.
    pub async fn history(&self, pace: &Pace<'_>) -> History {
        let mut logs = self.logs.clone();
        // Files picked one by one have no folder. Versions of one session are then told by its id.
        keep_current(&mut logs, |Log { file, head, .. }| {
            if file.path.contains('/') { file.path.clone() } else { format!("{}/{}", head.id, file.path) }
        });
        let logs = without_copies(logs, &self.cache, pace).await;
        History { sessions: group(&logs, &self.damaged), strangers: self.strangers.clone(), cache: self.cache.clone() }
    }
}
