//! Looks at the start of each file, to find the logs among them.

use super::archives::{ArchiveEntry, UnpackedArchive, starts_as_archive, unpack};
use super::cache::{ArchiveListing, Cache};
use super::copies::{LogFile, copy_jobs, without_copies};
use super::figures::SurveyDetail;
use super::grouping::{DamagedFile, TimesFile, group};
use super::head::{FileVerdict, examine};
use super::job::Job;
use super::sessions::History;
use crate::pace::Pace;
use crate::read::limits;
use crate::read::paths::{drop_attachments, is_among_saved_times, keep_current, may_be_log};
use crate::read::source::{File, Pieces};
use crate::snapshot::Warnings;
use crate::{Error, ErrorKind};
use rustc_hash::FxHashSet;

/// A file that is still to be looked at.
struct UnseenFile {
    file: File,
    /// What is wrong with the archive that holds the file.
    warnings: Warnings,
}

/// Sorts files into logs, damaged logs and other files, one file at a time.
pub struct LogFinder {
    cache: Cache,
    /// A stack: the next to be looked at is last.
    unseen: Vec<UnseenFile>,
    logs: Vec<LogFile>,
    times: Vec<TimesFile>,
    damaged: Vec<DamagedFile>,
    /// For each file that is no log, why.
    non_logs: Vec<Error>,
    /// The fingerprint of every file that was given or found.
    fingerprints: FxHashSet<u64>,
}

impl LogFinder {
    /// Files that the cache knows count as looked at. The rest are looked at in the order given.
    pub fn new(mut files: Vec<File>, cache: Cache) -> Self {
        drop_attachments(&mut files);
        files.retain(|file| may_be_log(&file.path));
        let mut finder = Self {
            cache,
            unseen: Vec::new(),
            logs: Vec::new(),
            times: Vec::new(),
            damaged: Vec::new(),
            non_logs: Vec::new(),
            fingerprints: FxHashSet::default(),
        };
        finder.add(files, &Warnings::default());
        finder
    }

    /// Finds the logs in one archive, with their paths as they are inside it.
    pub(super) async fn in_archive(archive: &File, pieces: Pieces<'_>) -> Result<Self, Error> {
        let unpacked = unpack(archive, pieces, "").await?;
        let mut finder = Self::new(Vec::new(), Cache::default());
        finder.add_archive(archive, unpacked);
        Ok(finder)
    }

    fn add(&mut self, files: Vec<File>, warnings: &Warnings) {
        let mut unseen = Vec::new();
        for file in files {
            self.fingerprints.insert(file.fingerprint);
            if !self.record_if_cached(&file, warnings) {
                unseen.push(UnseenFile { file, warnings: warnings.clone() });
            }
        }
        self.unseen.extend(unseen.into_iter().rev());
    }

    fn record_if_cached(&mut self, file: &File, warnings: &Warnings) -> bool {
        if let Some(verdict) = self.cache.get(file.fingerprint, |entry| entry.verdict.clone()) {
            self.record(file.clone(), verdict, warnings.clone());
        } else if let Some(unpacked) = self.cached_archive(file) {
            self.add_archive(file, unpacked);
        } else {
            return false;
        }
        true
    }

    fn cached_archive(&self, archive: &File) -> Option<UnpackedArchive> {
        let listing = self.cache.get(archive.fingerprint, |entry| entry.archive.clone())?;
        let files: Option<Vec<File>> = listing.entries.iter().map(|entry| entry.file_in(archive)).collect();
        Some(UnpackedArchive { files: files?, warnings: listing.warnings })
    }

    /// An archive that has a warning and no entries counts as one damaged log.
    fn add_archive(&mut self, archive: &File, unpacked: UnpackedArchive) {
        if unpacked.files.is_empty()
            && let Some(warning) = unpacked.warnings.kept.first()
        {
            let error = ErrorKind::Unrecognised.with_message(warning.message.clone());
            self.damaged.push(DamagedFile { file: archive.clone(), error });
        } else {
            self.add(unpacked.files, &unpacked.warnings);
        }
    }

    fn record(&mut self, file: File, verdict: FileVerdict, warnings: Warnings) {
        match verdict {
            FileVerdict::Log(head) => self.logs.push(LogFile { file, head, warnings, copies: Vec::new() }),
            FileVerdict::Times(session_ids) => self.times.push(TimesFile { file, session_ids }),
            FileVerdict::Damaged(_) if is_among_saved_times(&file.path) => {}
            FileVerdict::Damaged(error) => self.damaged.push(DamagedFile { file, error }),
            FileVerdict::NotALog(error) => self.non_logs.push(error.about(&file.path)),
        }
    }

    /// How many files are still to be looked at.
    pub fn unseen_count(&self) -> usize {
        self.unseen.len()
    }

    /// The jobs that would put in the cache what the unseen files are. `detail` is that of the survey to come.
    pub fn look_jobs(&self, detail: Option<SurveyDetail>) -> Vec<Option<Job>> {
        self.unseen.iter().rev().map(|unseen| Job::to_look_at(&unseen.file, detail)).collect()
    }

    /// Once all files have been looked at: the jobs that would spare [`LogFinder::history`] its reading.
    pub fn copy_jobs(&self) -> Vec<Option<Job>> {
        copy_jobs(&self.current_logs(), &self.cache)
    }

    /// Looks at one more file, if there is one.
    pub async fn look_at_next(&mut self, pace: &Pace<'_>) {
        let Some(UnseenFile { file, warnings }) = self.unseen.pop() else { return };
        if self.record_if_cached(&file, &warnings) {
            return;
        }
        let verdict = match self.look_at(&file, pace).await {
            Ok(Some(verdict)) => verdict,
            Ok(None) => return,
            Err(error) => FileVerdict::Damaged(error),
        };
        // A file that was unavailable may be there the next time.
        let is_unavailable = matches!(&verdict, FileVerdict::Damaged(error) if error.kind() == ErrorKind::Unavailable);
        if !is_unavailable {
            self.cache.update(file.fingerprint, |entry| entry.verdict = Some(verdict.clone()));
        }
        self.record(file, verdict, warnings);
    }

    /// `None` for an archive, whose entries are added instead.
    async fn look_at(&mut self, file: &File, pace: &Pace<'_>) -> Result<Option<FileVerdict>, Error> {
        let mut pieces = file.source.open_start().await?;
        let is_in_archive = file.packing.is_some();
        if is_in_archive || !starts_as_archive(&mut pieces).await? {
            let verdict = examine(file, pieces, pace).await;
            return Ok(Some(verdict));
        }
        let unpacked = unpack(file, pieces, &file.path).await?;
        let listing = ArchiveListing {
            entries: unpacked.files.iter().filter_map(ArchiveEntry::of).collect(),
            warnings: unpacked.warnings.clone(),
        };
        self.cache.update(file.fingerprint, |entry| entry.archive = Some(listing));
        self.add_archive(file, unpacked);
        Ok(None)
    }

    /// Looks at all the files that are left.
    pub async fn look_at_all(&mut self, pace: &Pace<'_>) {
        while self.unseen_count() > 0 {
            self.look_at_next(pace).await;
        }
    }

    /// The same, but fails once too many are packed beyond the limit, since each takes work.
    pub(super) async fn look_at_all_within_limit(&mut self, pace: &Pace<'_>) -> Result<(), Error> {
        let over_ratio = limits::over_ratio();
        let mut files_over_ratio = 0;
        while self.unseen_count() > 0 {
            let damaged_before = self.damaged.len();
            self.look_at_next(pace).await;
            let newly_damaged = &self.damaged[damaged_before..];
            files_over_ratio += newly_damaged.iter().filter(|damaged| damaged.error == over_ratio).count();
            if files_over_ratio > limits::FILES_OVER_RATIO {
                return Err(over_ratio);
            }
        }
        Ok(())
    }

    /// Passes over the other logs of the session in this file, so that the file is shown as it is.
    pub(super) fn ignore_copies_of(&mut self, file: &File) {
        let Some(own_log) = self.logs.iter().find(|log| log.file.fingerprint == file.fingerprint) else { return };
        let own = own_log.head.clone();
        let is_same_session =
            |log: &LogFile| !log.head.is_fragment && log.head.agent == own.agent && log.head.id == own.id;
        self.logs.retain(|log| log.file.fingerprint == file.fingerprint || !is_same_session(log));
    }

    /// Takes every other file out of the cache, and the earlier states of these.
    pub fn forget_other_files(&self) {
        self.cache.keep_only(&self.fingerprints);
    }

    fn current_logs(&self) -> Vec<LogFile> {
        let mut logs = self.logs.clone();
        keep_current(&mut logs, path_with_folder);
        logs
    }

    /// The sessions among the files that have been looked at.
    pub async fn history(&self, pace: &Pace<'_>) -> History {
        let logs = without_copies(self.current_logs(), &self.cache, pace).await;
        History {
            sessions: group(&logs, &self.times, &self.damaged),
            non_logs: self.non_logs.clone(),
            cache: self.cache.clone(),
        }
    }
}

/// Files that were picked one by one have no folder, so the session's id stands for one. Only versions of one session
/// then share a folder.
fn path_with_folder(log: &LogFile) -> String {
    let path = &log.file.path;
    if path.contains('/') { path.clone() } else { format!("{}/{path}", log.head.id) }
}
