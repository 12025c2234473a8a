//! The entries of a ZIP archive, as files of their own.

use crate::Error;
use crate::hash::mix;
use crate::json::Block;
use crate::read::archive::entries;
use crate::read::paths::{drop_attachments, keep_current, may_be_log};
use crate::read::source::{File, Memory, Pieces, Source};
use crate::read::{Stored, limits};
use crate::snapshot::Warnings;
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::sync::Arc;

/// Where an entry lies in its archive. It is enough to read the entry again without the archive's directory.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct ArchiveEntry {
    path: String,
    range: Range<u64>,
    stored: Stored,
    size: u64,
}

impl ArchiveEntry {
    /// `None` unless the file is an entry of an archive.
    pub fn of(file: &File) -> Option<Self> {
        let (_, range) = file.in_archive.clone()?;
        Some(Self { path: file.path.clone(), range, stored: file.stored?, size: file.size? })
    }

    /// `None` if the archive can only be read whole.
    pub fn within(&self, archive: &File) -> Option<File> {
        Some(self.with_source(archive, archive.source.part(self.range.clone())?))
    }

    fn with_source(&self, archive: &File, source: Arc<dyn Source>) -> File {
        File {
            path: self.path.clone(),
            source,
            stored: Some(self.stored),
            size: Some(self.size),
            modified: archive.modified,
            stamp: mix(archive.stamp, self.range.start),
            in_archive: Some((archive.path.clone(), self.range.clone())),
        }
    }
}

/// The entries that may be logs, as if in `folder`. An archive that can only be read whole stays in memory, packed.
pub(super) async fn unpack(
    archive: &File,
    pieces: Pieces<'_>,
    folder: &str,
    warnings: &mut Warnings,
) -> Result<Vec<File>, Error> {
    let bytes = Block::new(pieces.into_bytes().await?);
    let mut files = Vec::new();
    for listed in entries(&bytes, warnings)? {
        let path = if folder.is_empty() { listed.path } else { format!("{folder}/{}", listed.path) };
        if let Err(error) = limits::check_size(listed.unpacked) {
            warnings.skip_without_loss(None, || error.message.about(&path));
            continue;
        }
        let range = listed.range.start as u64..listed.range.end as u64;
        let entry = ArchiveEntry { path, range, stored: listed.stored, size: listed.unpacked };
        let in_memory = || entry.with_source(archive, Arc::new(Memory { bytes: bytes.clone(), range: listed.range }));
        files.push(entry.within(archive).unwrap_or_else(in_memory));
    }
    keep_current(&mut files, |file| file.path.clone());
    drop_attachments(&mut files);
    files.retain(|file| may_be_log(&file.path));
    Ok(files)
}
