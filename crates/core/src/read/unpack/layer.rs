//! One layer of wrapping, and the bytes that wait for it.

use crate::Error;
use crate::read::limits;
use crate::snapshot::Warnings;

/// About how much one step unpacks, so that it fits well inside a slice of work.
pub(super) const STEP_BYTES: usize = 256 << 10;

pub(super) trait Layer: Send + Sync {
    /// Unpacks some of `input`. `None` means that it needs more input; an empty piece, that it should be asked again.
    fn pull(&mut self, input: &mut Input, warnings: &mut Warnings) -> Result<Option<Vec<u8>>, Error>;

    /// Whether it has begun a piece that it has not finished.
    fn is_midway(&self) -> bool {
        false
    }
}

/// Bytes waiting for a layer.
#[derive(Default)]
pub(super) struct Input {
    pub bytes: Vec<u8>,
    pub at: usize,
    /// Bytes before this are no longer needed.
    pub keep_from: usize,
    /// How many bytes came before `bytes`.
    pub dropped: u64,
    pub ended: bool,
    /// Bytes unpacked and then thrown away as damaged. They count towards the limits too.
    pub wasted: u64,
}

impl Input {
    pub fn rest(&self) -> &[u8] {
        &self.bytes[self.at..]
    }

    pub fn consume(&mut self, count: usize) {
        self.at += count;
        self.keep_from = self.at;
    }

    pub fn push(&mut self, bytes: Vec<u8>) -> Result<(), Error> {
        self.bytes.drain(..self.keep_from);
        self.dropped += self.keep_from as u64;
        self.at -= std::mem::take(&mut self.keep_from);
        if self.bytes.is_empty() {
            self.bytes = bytes;
        } else {
            limits::reserve(&mut self.bytes, bytes.len())?;
            self.bytes.extend_from_slice(&bytes);
        }
        Ok(())
    }
}
