//! One layer of packing, and the bytes that wait for it.

use crate::Error;
use crate::read::limits;
use crate::snapshot::Warnings;

/// About how much one step unpacks, so that it fits well inside a slice of work.
pub(super) const STEP_BYTES: usize = 256 << 10;

pub(super) trait Layer: Send + Sync {
    /// Unpacks some of `input`. `None` means that it needs more input; an empty piece, that it should be asked again.
    fn pull(&mut self, input: &mut LayerInput, warnings: &mut Warnings) -> Result<Option<Vec<u8>>, Error>;

    /// Whether it has begun a piece that it has not finished.
    fn is_midway(&self) -> bool {
        false
    }
}

/// Bytes waiting for a layer.
#[derive(Default)]
pub(super) struct LayerInput {
    pub bytes: Vec<u8>,
    /// The next byte to read.
    at: usize,
    /// Bytes before this are no longer needed.
    keep_from: usize,
    /// How many bytes came before `bytes`.
    dropped_bytes: u64,
    pub has_ended: bool,
    /// Bytes unpacked and then thrown away as damaged, which count towards the limits too.
    pub wasted_bytes: u64,
}

impl LayerInput {
    pub fn rest(&self) -> &[u8] {
        &self.bytes[self.at..]
    }

    /// The position of the next byte in the whole stream.
    pub fn position(&self) -> u64 {
        self.dropped_bytes + self.at as u64
    }

    /// Moves on for good.
    pub fn consume(&mut self, count: usize) {
        self.look_past(count);
        self.commit();
    }

    pub fn consume_rest(&mut self) {
        self.consume(self.rest().len());
    }

    /// Moves on, and keeps the bytes for [`LayerInput::rewind`].
    pub fn look_past(&mut self, count: usize) {
        self.at += count;
    }

    /// Gives up the bytes that were looked past.
    pub fn commit(&mut self) {
        self.keep_from = self.at;
    }

    /// Goes back to the first byte that was looked past.
    pub fn rewind(&mut self) {
        self.at = self.keep_from;
    }

    /// Consumes the bytes before the next `signature`. If there is none, keeps only what may be the start of one, and
    /// returns false.
    pub fn skip_to(&mut self, signature: &[u8]) -> bool {
        if let Some(offset) = memchr::memmem::find(self.rest(), signature) {
            self.consume(offset);
            return true;
        }
        self.consume(self.rest().len().saturating_sub(signature.len() - 1));
        false
    }

    pub fn push(&mut self, bytes: Vec<u8>) -> Result<(), Error> {
        self.bytes.drain(..self.keep_from);
        self.dropped_bytes += self.keep_from as u64;
        self.at -= self.keep_from;
        self.keep_from = 0;
        if self.bytes.is_empty() {
            self.bytes = bytes;
        } else {
            limits::reserve(&mut self.bytes, bytes.len())?;
            self.bytes.extend_from_slice(&bytes);
        }
        Ok(())
    }
}
