//! What has been learnt of each file, so that it is read again only if it has changed. Of its work, only hashes are kept.

use super::archives::ArchiveEntry;
use super::head::Verdict;
use super::work::Work;
use crate::Error;
use crate::present::overview::Overview;
use crate::snapshot::Warnings;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A clone is the same cache.
#[derive(Clone, Default)]
pub struct Cache(Arc<Mutex<Contents>>);

#[derive(Default)]
struct Contents {
    /// By each file's stamp.
    notes: FxHashMap<u64, Notes>,
    has_unsaved_notes: bool,
    work_revision: u64,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Notes {
    pub verdict: Option<Verdict>,
    pub archive: Option<ArchiveNotes>,
    /// The work in the file's own steps. It is noted only for a file that may be a copy of another.
    pub steps: Option<Arc<Work>>,
    /// The work of the file's session with its subagents.
    pub family_work: Option<Stamped<Arc<Work>>>,
    pub figures: Option<Stamped<Result<Arc<Figures>, Error>>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct ArchiveNotes {
    pub entries: Vec<ArchiveEntry>,
    pub warnings: Warnings,
}

/// A value, with a hash of all that it was worked out from.
#[derive(Serialize, Deserialize)]
pub(super) struct Stamped<T> {
    pub stamp: u64,
    pub value: T,
}

#[derive(Serialize, Deserialize)]
pub struct Figures {
    pub overview: Overview,
    /// The session's entry in the `--json` list, as JSON. It is worked out only when it is asked for.
    pub listed: Option<String>,
}

impl<T: Clone> Stamped<T> {
    pub fn value_at(&self, stamp: u64) -> Option<T> {
        (self.stamp == stamp).then(|| self.value.clone())
    }
}

impl Cache {
    /// Bytes that [`Cache::save`] did not give make an empty cache.
    pub fn load(bytes: &[u8]) -> Self {
        let notes: Vec<(u64, Notes)> = postcard::from_bytes(bytes).unwrap_or_default();
        Self(Arc::new(Mutex::new(Contents { notes: notes.into_iter().collect(), ..Contents::default() })))
    }

    /// `None` if nothing has changed since it was loaded or saved.
    pub fn save(&self) -> Option<Vec<u8>> {
        let mut contents = self.contents();
        if !std::mem::take(&mut contents.has_unsaved_notes) {
            return None;
        }
        postcard::to_stdvec(&contents.notes.iter().collect::<Vec<_>>()).ok()
    }

    /// Forgets the files that are gone, and the earlier states of those that have changed.
    pub(super) fn keep_only(&self, stamps: &FxHashSet<u64>) {
        let mut contents = self.contents();
        let count = contents.notes.len();
        contents.notes.retain(|stamp, _| stamps.contains(stamp));
        contents.has_unsaved_notes |= contents.notes.len() < count;
    }

    /// Changes whenever some family's work is noted.
    pub(super) fn work_revision(&self) -> u64 {
        self.contents().work_revision
    }

    pub(super) fn note_family_work(&self, stamp: u64, work: Stamped<Arc<Work>>) {
        self.note(stamp, |notes| notes.family_work = Some(work));
        self.contents().work_revision += 1;
    }

    pub(super) fn recall<T>(&self, stamp: u64, read: impl FnOnce(&Notes) -> Option<T>) -> Option<T> {
        read(self.contents().notes.get(&stamp)?)
    }

    pub(super) fn note(&self, stamp: u64, write: impl FnOnce(&mut Notes)) {
        let mut contents = self.contents();
        contents.has_unsaved_notes = true;
        write(contents.notes.entry(stamp).or_default());
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
