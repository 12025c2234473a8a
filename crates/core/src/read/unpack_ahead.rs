//! Has another thread unpack zstd frames, ahead of the reading. Anything but whole, sound frames is left to the reader.

use super::source::Pieces;
use super::unpack::ZSTD_MAGIC;
use crate::Error;
use futures::FutureExt;
use futures::future::{LocalBoxFuture, ready};
use std::collections::VecDeque;
use std::sync::OnceLock;

/// A smaller file is unpacked before another thread has started.
const SMALLEST_FILE_BYTES: u64 = 1 << 20;
const PIECES_AHEAD: usize = 4;

/// Calls [`super::unpack_whole_frames`] on another thread.
pub trait FrameUnpacker {
    fn unpack(&self, frames: &[u8]) -> LocalBoxFuture<'static, Option<Vec<u8>>>;
}

/// `None` if no thread can be started.
pub type StartUnpacker = fn() -> Option<Box<dyn FrameUnpacker>>;

static START_UNPACKER: OnceLock<StartUnpacker> = OnceLock::new();

/// For a program that can start threads.
pub fn unpack_ahead_with(start: StartUnpacker) {
    START_UNPACKER.get_or_init(|| start);
}

/// Some of a file's bytes.
pub struct Piece {
    pub bytes: Vec<u8>,
    /// What they unpack to, if they are whole zstd frames.
    pub text: Option<Vec<u8>>,
}

impl From<Vec<u8>> for Piece {
    fn from(bytes: Vec<u8>) -> Self {
        Self { bytes, text: None }
    }
}

struct PendingPiece {
    bytes: Vec<u8>,
    text: LocalBoxFuture<'static, Option<Vec<u8>>>,
}

pub(crate) struct UnpackAhead {
    unpacker: Box<dyn FrameUnpacker>,
    pending: VecDeque<PendingPiece>,
    /// The start of a frame whose end has not come.
    unfinished: Vec<u8>,
    /// Told once the pieces before it have been read.
    failure: Option<Error>,
}

impl UnpackAhead {
    pub fn new(unpacker: Box<dyn FrameUnpacker>) -> Self {
        Self { unpacker, pending: VecDeque::new(), unfinished: Vec::new(), failure: None }
    }

    /// `None` if that would not pay, or is not possible.
    pub(super) fn start(pieces: &Pieces) -> Option<Self> {
        let is_large = pieces.size.is_some_and(|size| size.saturating_sub(pieces.start) >= SMALLEST_FILE_BYTES);
        let start_unpacker = START_UNPACKER.get().filter(|_| is_large)?;
        start_unpacker().map(Self::new)
    }

    pub async fn next(&mut self, pieces: &mut Pieces<'_>) -> Result<Option<Piece>, Error> {
        while self.pending.len() < PIECES_AHEAD && self.failure.is_none() {
            match pieces.next().await {
                Ok(Some(bytes)) => self.add(bytes),
                Ok(None) => break,
                Err(error) => self.failure = Some(error),
            }
        }
        if let Some(PendingPiece { bytes, text }) = self.pending.pop_front() {
            return Ok(Some(Piece { bytes, text: text.await }));
        }
        if !self.unfinished.is_empty() {
            return Ok(Some(std::mem::take(&mut self.unfinished).into()));
        }
        self.failure.take().map_or(Ok(None), Err)
    }

    /// Cuts before what looks like the last frame. If it is none, the piece does not unpack, and the reader does that.
    fn add(&mut self, more: Vec<u8>) {
        let mut bytes = std::mem::take(&mut self.unfinished);
        bytes.extend(more);
        let last_frame = memchr::memmem::rfind(&bytes, &ZSTD_MAGIC).filter(|start| *start > 0);
        if let Some(start) = last_frame {
            self.unfinished = bytes.split_off(start);
        }
        let may_be_whole = last_frame.is_some() && bytes.starts_with(&ZSTD_MAGIC);
        let text = if may_be_whole { self.unpacker.unpack(&bytes) } else { ready(None).boxed_local() };
        self.pending.push_back(PendingPiece { bytes, text });
    }
}
