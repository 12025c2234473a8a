//! Where bytes come from. Each source is read a piece at a time, so no file need ever be whole in memory twice.

use super::limits::{self, PIECE_BYTES};
use super::unpack::ZipPacking;
use crate::Error;
use crate::hash::{mix, of_bytes};
use crate::json::InputBlock;
use crate::snapshot::{Inheritance, Instant, Warnings};
use futures::future::{LocalBoxFuture, ready};
use futures::stream::{self, LocalBoxStream};
use futures::{FutureExt, Stream, StreamExt, TryStreamExt};
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// Every byte of a file, however long it is.
pub const WHOLE: Range<u64> = 0..u64::MAX;
/// The memory that must be free before a piece is read, since a copy that finds no room cannot report it.
const HEADROOM_BYTES: usize = 4 * PIECE_BYTES;

/// The bytes of one file, wherever they are.
pub trait Source: Send + Sync {
    /// A source that knows no ranges may give more than was asked for, from the start.
    fn open(&self, range: Range<u64>) -> LocalBoxFuture<'_, Result<Pieces<'static>, Error>>;

    /// Opens the file for a reader that may stop after its first lines.
    fn open_start(&self) -> LocalBoxFuture<'_, Result<Pieces<'static>, Error>> {
        self.open(WHOLE)
    }

    /// Whether any thread can open the file by its path.
    fn is_plain_file(&self) -> bool {
        false
    }

    /// Says that the source will be opened again and again, so that it may give up on a request that hangs.
    fn expect_polls(&self) {}

    /// Whether the source has said that the file will grow no more.
    fn has_finished(&self) -> bool {
        false
    }

    /// The files of its session's subagents, as they are now, for a source that can find them.
    fn relatives(&self) -> LocalBoxFuture<'_, Result<Vec<File>, Error>> {
        ready(Ok(Vec::new())).boxed_local()
    }

    /// What the files around this one show, for a source that can look at them.
    fn outside_facts(&self) -> LocalBoxFuture<'_, Result<OutsideFacts, Error>> {
        ready(Ok(OutsideFacts::default())).boxed_local()
    }

    /// Some of its bytes as a source of their own, if they can be read without the rest.
    fn part(&self, _range: Range<u64>) -> Option<Arc<dyn Source>> {
        None
    }
}

/// What only the files around a session can tell of it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct OutsideFacts {
    pub inheritance: Inheritance,
    /// What is wrong with its archive, and which of its subagents' logs cannot be read.
    pub warnings: Warnings,
}

#[derive(Clone)]
pub struct File {
    /// For messages, and for telling which files belong together. May be empty.
    pub path: String,
    pub source: Arc<dyn Source>,
    /// For an entry of an archive.
    pub packing: Option<ZipPacking>,
    /// Its size when it was listed.
    pub size: Option<u64>,
    /// When it was last written, if that is known.
    pub modified: Option<Instant>,
    /// Tells this file, as it is now, from any other file and from its own other states.
    pub fingerprint: u64,
    /// For an entry of an archive.
    pub in_archive: Option<RangeInArchive>,
}

/// Where an entry's bytes lie.
#[derive(Clone)]
pub struct RangeInArchive {
    pub archive_path: String,
    pub range: Range<u64>,
}

impl File {
    pub fn new(path: impl Into<String>, source: impl Source + 'static) -> Self {
        static FILES_MADE: AtomicU64 = AtomicU64::new(0);
        Self {
            path: path.into(),
            source: Arc::new(source),
            packing: None,
            size: None,
            modified: None,
            fingerprint: FILES_MADE.fetch_add(1, Ordering::Relaxed),
            in_archive: None,
        }
    }

    /// A file whose path is its own, so that its fingerprint is the same whenever it is listed unchanged.
    pub fn on_disk(path: String, source: impl Source + 'static, size: u64, modified: Option<Instant>) -> Self {
        let time = modified.map_or(0, |modified| modified.nanoseconds() as u64);
        let path_hash = of_bytes(path.as_bytes());
        let fingerprint = mix(mix(path_hash, size), time);
        Self { size: Some(size), modified, fingerprint, ..Self::new(path, source) }
    }

    pub fn in_memory(path: impl Into<String>, bytes: Vec<u8>) -> Self {
        let range = 0..bytes.len();
        Self::new(path, Memory { bytes: InputBlock::new(bytes), range })
    }
}

/// The last part of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Bytes that are already here: a whole file, or an entry of an archive.
pub struct Memory {
    pub bytes: InputBlock,
    pub range: Range<usize>,
}

impl Source for Memory {
    fn open(&self, _: Range<u64>) -> LocalBoxFuture<'_, Result<Pieces<'static>, Error>> {
        let bytes = self.bytes.clone();
        let end = self.range.end;
        let starts = self.range.clone().step_by(PIECE_BYTES);
        let copies = starts.map(move |start| Ok(bytes[start..end.min(start + PIECE_BYTES)].to_vec()));
        let pieces = Pieces::new(stream::iter(copies), Some(self.range.len() as u64));
        ready(Ok(pieces)).boxed_local()
    }
}

/// A file that is being read.
pub struct Pieces<'a> {
    stream: LocalBoxStream<'a, Result<Vec<u8>, Error>>,
    /// Bytes that were looked at, and are still to be read.
    unread: Vec<u8>,
    pub size: Option<u64>,
    /// Where in the file the pieces begin.
    pub start: u64,
    /// Something that changes whenever the file does, if the source has it.
    pub version: Option<String>,
    /// How the bytes are packed, if the source says that they are an entry of an archive.
    pub packing: Option<ZipPacking>,
}

impl<'a> Pieces<'a> {
    pub fn new(stream: impl Stream<Item = Result<Vec<u8>, Error>> + 'a, size: Option<u64>) -> Self {
        Self { stream: stream.fuse().boxed_local(), unread: Vec::new(), size, start: 0, version: None, packing: None }
    }

    pub async fn next(&mut self) -> Result<Option<Vec<u8>>, Error> {
        if !self.unread.is_empty() {
            return Ok(Some(std::mem::take(&mut self.unread)));
        }
        limits::check_headroom(HEADROOM_BYTES)?;
        self.stream.try_next().await
    }

    /// At least `count` bytes, if the file has as many, which are still there to be read afterwards.
    pub async fn peek(&mut self, count: usize) -> Result<&[u8], Error> {
        while self.unread.len() < count
            && let Some(piece) = self.stream.try_next().await?
        {
            self.unread.extend(piece);
        }
        Ok(&self.unread)
    }

    /// Passes over bytes that [`Pieces::peek`] gave.
    pub fn skip(&mut self, count: usize) {
        self.unread.drain(..count);
    }

    pub async fn into_bytes(mut self) -> Result<Vec<u8>, Error> {
        let expected_size = self.size.unwrap_or(0);
        limits::check_size(expected_size)?;
        let mut bytes = Vec::new();
        limits::reserve(&mut bytes, expected_size as usize)?;
        while let Some(piece) = self.next().await? {
            limits::check_size((bytes.len() + piece.len()) as u64)?;
            limits::reserve(&mut bytes, piece.len())?;
            bytes.extend_from_slice(&piece);
        }
        Ok(bytes)
    }
}
