//! Where bytes come from. Each source is read a piece at a time, so no file need ever be whole in memory twice.

use super::limits::{self, PIECE_BYTES};
use super::unpack::Stored;
use crate::Error;
use crate::json::Block;
use futures::future::{LocalBoxFuture, ready};
use futures::stream::{self, LocalBoxStream};
use futures::{FutureExt, Stream, StreamExt, TryStreamExt};
use std::ops::Range;
use std::sync::Arc;

/// Every byte of a file, however long it is.
pub(crate) const WHOLE: Range<u64> = 0..u64::MAX;

pub(crate) trait Source: Send + Sync {
    /// A source that knows no ranges may give more than was asked for, from the start.
    fn open(&self, range: Range<u64>) -> LocalBoxFuture<'_, Result<Pieces<'static>, Error>>;

    /// The files of its session's subagents, as they are now, for a source that can find them.
    fn relatives(&self) -> LocalBoxFuture<'_, Result<Vec<File>, Error>> {
        ready(Ok(Vec::new())).boxed_local()
    }
}

#[derive(Clone)]
pub(crate) struct File {
    /// For messages, and for telling which files belong together. May be empty.
    pub path: String,
    pub source: Arc<dyn Source>,
    /// For an entry of an archive.
    pub stored: Option<Stored>,
    /// Its size when it was listed.
    pub size: Option<u64>,
}

impl File {
    pub fn new(path: impl Into<String>, source: impl Source + 'static) -> Self {
        Self { path: path.into(), source: Arc::new(source), stored: None, size: None }
    }

    pub fn in_memory(path: impl Into<String>, bytes: Vec<u8>) -> Self {
        Self::new(path, Memory { range: 0..bytes.len(), bytes: Block::new(bytes) })
    }
}

/// Bytes that are already here: a whole file, or an entry of an archive.
pub(super) struct Memory {
    pub bytes: Block,
    pub range: Range<usize>,
}

impl Source for Memory {
    fn open(&self, _: Range<u64>) -> LocalBoxFuture<'_, Result<Pieces<'static>, Error>> {
        let (bytes, end) = (self.bytes.clone(), self.range.end);
        let pieces =
            self.range.clone().step_by(PIECE_BYTES).map(move |at| Ok(bytes[at..end.min(at + PIECE_BYTES)].to_vec()));
        ready(Ok(Pieces::new(stream::iter(pieces), Some(self.range.len() as u64)))).boxed_local()
    }
}

/// A file that is being read.
pub(crate) struct Pieces<'a> {
    stream: LocalBoxStream<'a, Result<Vec<u8>, Error>>,
    /// Bytes that were looked at, and are still to be read.
    unread: Vec<u8>,
    pub size: Option<u64>,
    /// Where in the file they begin.
    pub start: u64,
    /// Something that changes whenever the file does, if the source has it.
    pub version: Option<String>,
}

impl<'a> Pieces<'a> {
    pub fn new(stream: impl Stream<Item = Result<Vec<u8>, Error>> + 'a, size: Option<u64>) -> Self {
        Self { stream: stream.fuse().boxed_local(), unread: Vec::new(), size, start: 0, version: None }
    }

    pub async fn next(&mut self) -> Result<Option<Vec<u8>>, Error> {
        if !self.unread.is_empty() {
            return Ok(Some(std::mem::take(&mut self.unread)));
        }
        // A copy that finds no room cannot report it.
        limits::check_headroom(4 * PIECE_BYTES)?;
        self.stream.try_next().await
    }

    /// At least so many bytes, if the file has them. They are still there to be read afterwards.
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
        let mut bytes = Vec::new();
        limits::check_size(self.size.unwrap_or(0))?;
        limits::reserve(&mut bytes, self.size.unwrap_or(0) as usize)?;
        while let Some(piece) = self.next().await? {
            limits::check_size((bytes.len() + piece.len()) as u64)?;
            limits::reserve(&mut bytes, piece.len())?;
            bytes.extend_from_slice(&piece);
        }
        Ok(bytes)
    }
}
