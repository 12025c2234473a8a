//! Checksums of what was read of a growing file, which show whether it is still the same file.

use super::source::Pieces;
use crate::Error;
use crate::snapshot::PagedVec;
use std::ops::Range;

const BLOCK_BYTES: u64 = 4096;
/// How much is checked again at each poll, besides the first block and the tail.
const RECHECK_BYTES: u64 = 16 * BLOCK_BYTES;

#[derive(Clone, Default)]
pub struct FileChecksums {
    /// One for each block. The last may be of less than a block.
    checksums: PagedVec<u32>,
    length: u64,
    /// The source's [`Pieces::version`] at the last poll.
    version: Option<String>,
    next_recheck: u64,
    /// How much must still be checked again since the file last changed.
    unchecked_bytes: u64,
}

impl FileChecksums {
    pub fn add(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let filled = self.length % BLOCK_BYTES;
            if filled == 0 {
                self.checksums.push(0);
            }
            let room = (BLOCK_BYTES - filled) as usize;
            let (part, rest) = bytes.split_at(bytes.len().min(room));
            let checksum = &mut self.checksums[block_index(self.length)];
            let mut hasher = crc32fast::Hasher::new_with_initial(*checksum);
            hasher.update(part);
            *checksum = hasher.finalize();
            self.length += part.len() as u64;
            bytes = rest;
        }
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    /// The last of what was read. A poll asks for it again, so that it sees what the new bytes follow.
    pub fn tail(&self) -> Range<u64> {
        let last_whole_block = (self.length / BLOCK_BYTES).saturating_sub(1);
        last_whole_block * BLOCK_BYTES..self.length
    }

    /// What to check again before the tail: the first block, and the next range in turn. A file that is known not to
    /// have changed needs none.
    pub fn ranges_to_recheck(&mut self, version: Option<String>) -> Vec<Range<u64>> {
        let tail_start = self.tail().start;
        let may_have_changed = version.is_none() || version != self.version;
        if may_have_changed {
            self.version = version;
            self.unchecked_bytes = tail_start;
        }
        let mut ranges = Vec::new();
        if self.unchecked_bytes == 0 {
            return ranges;
        }
        let start = if self.next_recheck < tail_start { self.next_recheck } else { 0 };
        let end = tail_start.min(start + RECHECK_BYTES);
        self.next_recheck = end;
        self.unchecked_bytes = self.unchecked_bytes.saturating_sub(end - start);
        if start > 0 {
            ranges.push(0..BLOCK_BYTES);
        }
        ranges.push(start..end);
        ranges
    }

    /// Reads up to `end`, and says whether those bytes are what they were.
    pub async fn is_unchanged_up_to(&self, pieces: &mut Pieces<'_>, end: u64) -> Result<bool, Error> {
        let mut at = pieces.start;
        while at < end {
            let left = usize::try_from(end - at).unwrap_or(usize::MAX);
            let bytes = pieces.peek(left.min(BLOCK_BYTES as usize)).await?;
            let whole_blocks_length = bytes.len() - bytes.len() % BLOCK_BYTES as usize;
            let length = if bytes.len() >= left { left } else { whole_blocks_length };
            if length == 0 || !self.has_blocks(at, &bytes[..length]) {
                return Ok(false);
            }
            pieces.skip(length);
            at += length as u64;
        }
        Ok(true)
    }

    /// Whether these bytes are what was read from `start` on.
    fn has_blocks(&self, start: u64, bytes: &[u8]) -> bool {
        let first_index = block_index(start);
        let mut blocks = bytes.chunks(BLOCK_BYTES as usize).enumerate();
        blocks.all(|(offset, block)| crc32fast::hash(block) == self.checksums[first_index + offset])
    }
}

fn block_index(position: u64) -> usize {
    (position / BLOCK_BYTES) as usize
}
