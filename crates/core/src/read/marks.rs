//! Checksums of what was read of a growing file, which show whether it is still the same file.

use super::source::Pieces;
use crate::Error;
use crate::snapshot::Paged;
use std::ops::Range;

const BLOCK: u64 = 4096;
/// How much is checked again at each poll, besides the end.
const REVIEW: u64 = 16 * BLOCK;

#[derive(Clone, Default)]
pub struct Marks {
    /// One for each block. The last may be of less than a block.
    checksums: Paged<u32>,
    length: u64,
    version: Option<String>,
    next_review: u64,
    /// How much must still be checked again since the file last changed.
    unreviewed: u64,
}

impl Marks {
    pub fn add(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let filled = self.length % BLOCK;
            let (part, rest) = bytes.split_at(bytes.len().min((BLOCK - filled) as usize));
            if filled == 0 {
                self.checksums.push(0);
            }
            let checksum = &mut self.checksums[(self.length / BLOCK) as usize];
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
        (self.length / BLOCK).saturating_sub(1) * BLOCK..self.length
    }

    /// What to check again before the tail: the head, and the next stretch in turn. A file that is known not to have
    /// changed needs none.
    pub fn review(&mut self, version: Option<String>) -> Vec<Range<u64>> {
        let end = self.tail().start;
        if version.is_none() || version != self.version {
            (self.version, self.unreviewed) = (version, end);
        }
        if self.unreviewed == 0 {
            return Vec::new();
        }
        let start = if self.next_review < end { self.next_review } else { 0 };
        self.next_review = end.min(start + REVIEW);
        self.unreviewed = self.unreviewed.saturating_sub(self.next_review - start);
        (start > 0).then_some(0..BLOCK).into_iter().chain(Some(start..self.next_review)).collect()
    }

    /// Reads up to `end`, and says whether those bytes are what they were.
    pub async fn confirm(&self, pieces: &mut Pieces<'_>, end: u64) -> Result<bool, Error> {
        let mut at = pieces.start;
        while at < end {
            let left = usize::try_from(end - at).unwrap_or(usize::MAX);
            let bytes = pieces.peek(left.min(BLOCK as usize)).await?;
            let length = if bytes.len() >= left { left } else { bytes.len() - bytes.len() % BLOCK as usize };
            let expected = ((at / BLOCK) as usize..).map(|block| self.checksums[block]);
            let found = bytes[..length].chunks(BLOCK as usize).map(crc32fast::hash);
            if length == 0 || found.zip(expected).any(|(found, expected)| found != expected) {
                return Ok(false);
            }
            pieces.skip(length);
            at += length as u64;
        }
        Ok(true)
    }
}
