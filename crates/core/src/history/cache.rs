//! What is known of each file, so that it is read again only if it has changed. Of its work, only hashes are kept.

use super::archives::ArchiveEntry;
use super::head::FileVerdict;
use super::work::Work;
use crate::Error;
use crate::derive::profile::session::PackedProfile;
use crate::present::overview::Overview;
use crate::snapshot::Warnings;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A clone is the same cache.
#[derive(Clone, Default)]
pub struct Cache {
    state: Arc<Mutex<CacheState>>,
}

#[derive(Default)]
struct CacheState {
    /// By each file's fingerprint.
    entries: FxHashMap<u64, CacheEntry>,
    has_unsaved_changes: bool,
    work_revision: u64,
}

/// All that is cached of one file.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct CacheEntry {
    pub verdict: Option<FileVerdict>,
    pub archive: Option<ArchiveListing>,
    /// The work in the file's own steps. Cached only for a file that may be a copy of another.
    pub steps: Option<Arc<Work>>,
    /// The work of the file's session with its subagents.
    pub family_work: Option<FingerprintedValue<Arc<Work>>>,
    pub figures: Option<FingerprintedValue<Result<Arc<SessionFigures>, Error>>>,
    /// Only what was added to the file was read, which could miss a change before it. So the entry is not saved.
    pub is_provisional: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct ArchiveListing {
    pub entries: Vec<ArchiveEntry>,
    pub warnings: Warnings,
}

/// A value, with a hash of all that it was worked out from.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct FingerprintedValue<T> {
    pub fingerprint: u64,
    pub value: T,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SessionFigures {
    pub overview: Overview,
    /// The session's entry in the `--json` list, as JSON. Worked out only when it is asked for.
    pub listed: Option<String>,
    /// Worked out only when it is asked for. Its fingerprint is that of the zone whose days it is in.
    pub(super) profile: Option<FingerprintedValue<PackedProfile>>,
}

impl<T: Clone> FingerprintedValue<T> {
    pub fn value_at(&self, fingerprint: u64) -> Option<T> {
        (self.fingerprint == fingerprint).then(|| self.value.clone())
    }
}

impl CacheEntry {
    /// What was worked out from the same input for another purpose is kept.
    pub fn set_figures(&mut self, mut figures: FingerprintedValue<Result<Arc<SessionFigures>, Error>>) {
        let earlier = self.figures.take().and_then(|earlier| earlier.value_at(figures.fingerprint));
        if let (Ok(later), Some(Ok(earlier))) = (&mut figures.value, earlier) {
            let later = Arc::make_mut(later);
            later.listed = later.listed.take().or_else(|| earlier.listed.clone());
            later.profile = later.profile.take().or_else(|| earlier.profile.clone());
        }
        self.figures = Some(figures);
    }

    fn add(&mut self, later: Self) {
        self.is_provisional |= later.is_provisional;
        self.verdict = later.verdict.or(self.verdict.take());
        self.archive = later.archive.or(self.archive.take());
        self.steps = later.steps.or(self.steps.take());
        self.family_work = later.family_work.or(self.family_work.take());
        if let Some(figures) = later.figures {
            self.set_figures(figures);
        }
    }
}

fn saved_entries(bytes: &[u8]) -> Vec<(u64, CacheEntry)> {
    postcard::from_bytes(bytes).unwrap_or_default()
}

impl Cache {
    /// Bytes that [`Cache::save`] did not give make an empty cache.
    pub fn load(bytes: &[u8]) -> Self {
        let state = CacheState { entries: saved_entries(bytes).into_iter().collect(), ..CacheState::default() };
        Self { state: Arc::new(Mutex::new(state)) }
    }

    /// Every entry, for [`Cache::add`].
    pub(super) fn to_answer(&self) -> Option<Vec<u8>> {
        let state = self.lock();
        let entries: Vec<_> = state.entries.iter().collect();
        postcard::to_stdvec(&entries).ok()
    }

    /// Adds a job's answer.
    pub fn add(&self, bytes: &[u8]) {
        for (fingerprint, later) in saved_entries(bytes) {
            if later.family_work.is_some() {
                self.lock().work_revision += 1;
            }
            self.update(fingerprint, |entry| entry.add(later));
        }
    }

    /// `None` if nothing has changed since it was loaded or saved.
    pub fn save(&self) -> Option<Vec<u8>> {
        let mut state = self.lock();
        if !state.has_unsaved_changes {
            return None;
        }
        state.has_unsaved_changes = false;
        let entries: Vec<_> = state.entries.iter().filter(|(_, entry)| !entry.is_provisional).collect();
        postcard::to_stdvec(&entries).ok()
    }

    /// Forgets the files that are gone, and the earlier states of those that have changed.
    pub(super) fn keep_only(&self, fingerprints: &FxHashSet<u64>) {
        let mut state = self.lock();
        let count_before = state.entries.len();
        state.entries.retain(|fingerprint, _| fingerprints.contains(fingerprint));
        if state.entries.len() < count_before {
            state.has_unsaved_changes = true;
        }
    }

    /// Changes whenever some family's work is cached.
    pub(super) fn work_revision(&self) -> u64 {
        self.lock().work_revision
    }

    pub(super) fn set_family_work(&self, fingerprint: u64, work: FingerprintedValue<Arc<Work>>) {
        self.update(fingerprint, |entry| entry.family_work = Some(work));
        self.lock().work_revision += 1;
    }

    pub(super) fn get<T>(&self, fingerprint: u64, read: impl FnOnce(&CacheEntry) -> Option<T>) -> Option<T> {
        let state = self.lock();
        state.entries.get(&fingerprint).and_then(read)
    }

    pub(super) fn update(&self, fingerprint: u64, write: impl FnOnce(&mut CacheEntry)) {
        let mut state = self.lock();
        state.has_unsaved_changes = true;
        let entry = state.entries.entry(fingerprint).or_default();
        write(entry);
    }

    fn lock(&self) -> MutexGuard<'_, CacheState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
