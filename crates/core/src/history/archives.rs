//! The entries of a ZIP archive, as files of their own.

use crate::Error;
use crate::hash::mix;
use crate::json::InputBlock;
use crate::read::archive::{entries, is_archive};
use crate::read::paths::{drop_attachments, keep_current, may_be_log};
use crate::read::source::{File, Memory, Pieces, RangeInArchive, Source};
use crate::read::{ZipPacking, limits};
use crate::snapshot::Warnings;
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::sync::Arc;

/// How many bytes at a file's start tell whether it is an archive.
const SIGNATURE_BYTES: usize = 4;

/// Where an entry lies in its archive. With this, the entry can be read again without the archive's directory.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct ArchiveEntry {
    path: String,
    range: Range<u64>,
    stored: ZipPacking,
    size: u64,
}

impl ArchiveEntry {
    /// `None` unless the file is an entry of an archive.
    pub fn of(file: &File) -> Option<Self> {
        let range = file.in_archive.as_ref()?.range.clone();
        Some(Self { path: file.path.clone(), range, stored: file.packing?, size: file.size? })
    }

    /// `None` if the archive can only be read whole.
    pub fn file_in(&self, archive: &File) -> Option<File> {
        let source = archive.source.part(self.range.clone())?;
        Some(self.with_source(archive, source))
    }

    fn with_source(&self, archive: &File, source: Arc<dyn Source>) -> File {
        File {
            path: self.path.clone(),
            source,
            packing: Some(self.stored),
            size: Some(self.size),
            modified: archive.modified,
            fingerprint: mix(archive.fingerprint, self.range.start),
            in_archive: Some(RangeInArchive { archive_path: archive.path.clone(), range: self.range.clone() }),
        }
    }
}

pub(super) struct UnpackedArchive {
    /// The entries that may be logs.
    pub files: Vec<File>,
    /// What is wrong with the archive.
    pub warnings: Warnings,
}

pub(super) async fn starts_as_archive(pieces: &mut Pieces<'_>) -> Result<bool, Error> {
    let signature = pieces.peek(SIGNATURE_BYTES).await?;
    Ok(is_archive(signature))
}

/// The entries are given paths in `folder`. An archive that can only be read whole stays in memory, packed.
pub(super) async fn unpack(archive: &File, pieces: Pieces<'_>, folder: &str) -> Result<UnpackedArchive, Error> {
    let bytes = InputBlock::new(pieces.into_bytes().await?);
    let mut warnings = Warnings::default();
    let mut files = Vec::new();
    for listed in entries(&bytes, &mut warnings)? {
        let path = if folder.is_empty() { listed.path } else { format!("{folder}/{}", listed.path) };
        if let Err(error) = limits::check_size(listed.unpacked_size) {
            warnings.skip_without_loss(None, || error.message.about(&path));
            continue;
        }
        let range = listed.range.start as u64..listed.range.end as u64;
        let entry = ArchiveEntry { path, range, stored: listed.packing, size: listed.unpacked_size };
        let file = entry.file_in(archive).unwrap_or_else(|| {
            let in_memory = Memory { bytes: bytes.clone(), range: listed.range };
            entry.with_source(archive, Arc::new(in_memory))
        });
        files.push(file);
    }
    keep_current(&mut files, |file| file.path.clone());
    drop_attachments(&mut files);
    files.retain(|file| may_be_log(&file.path));
    Ok(UnpackedArchive { files, warnings })
}
