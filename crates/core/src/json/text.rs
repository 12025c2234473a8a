//! Text that stays where it was read, and is decoded only when it is looked at.

use super::escape::{UNICODE_ESCAPE_BYTES, compact, unescape, unescaped_length};
use crate::hash;
use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// How much of a text its `Debug` form shows.
const DEBUG_BYTES: usize = 200;

/// Bytes of the input, shared by every text that lies in them.
pub type InputBlock = Arc<Vec<u8>>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Plain,
    /// The inside of a JSON string.
    Escaped,
    /// A JSON value's source, never decoded, which keeps `9007199254740993` and `1.10` exact.
    Json,
}

/// A payload, left where it was read until someone looks at it.
#[derive(Clone, Default)]
pub struct Text {
    block: Option<InputBlock>,
    start: u32,
    end: u32,
    pub encoding: Encoding,
}

impl Text {
    #[inline]
    pub fn new(block: &InputBlock, range: Range<u32>, encoding: Encoding) -> Self {
        Self { block: Some(block.clone()), start: range.start, end: range.end, encoding }
    }

    pub fn owned(bytes: Vec<u8>, encoding: Encoding) -> Self {
        let end = bytes.len() as u32;
        Self { block: Some(Arc::new(bytes)), start: 0, end, encoding }
    }

    pub(super) fn block(&self) -> Option<&InputBlock> {
        self.block.as_ref()
    }

    /// Where the text lies in its block.
    pub(super) fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The bytes as logged.
    pub fn raw(&self) -> &[u8] {
        match &self.block {
            Some(block) => &block[self.range()],
            None => &[],
        }
    }

    pub fn is_empty(&self) -> bool {
        self.start == self.end
    }

    pub fn or(self, other: Self) -> Self {
        if self.is_empty() { other } else { self }
    }

    /// The bytes with their escapes decoded.
    pub fn bytes(&self) -> Cow<'_, [u8]> {
        self.decoded_start(usize::MAX)
    }

    /// The length of [`Text::bytes`], with nothing decoded.
    pub fn decoded_length(&self) -> usize {
        if self.encoding == Encoding::Escaped { unescaped_length(self.raw()) } else { self.raw().len() }
    }

    /// At least the first `length` bytes, if there are as many.
    fn decoded_start(&self, length: usize) -> Cow<'_, [u8]> {
        if self.encoding == Encoding::Escaped { unescape(self.raw(), length) } else { Cow::Borrowed(self.raw()) }
    }

    pub fn hash(&self) -> u64 {
        hash::of_bytes(&self.bytes())
    }

    /// The same text with no escapes left, so that it can be parsed in turn.
    pub fn unescaped(&self) -> Self {
        match self.bytes() {
            Cow::Borrowed(_) => self.clone(),
            Cow::Owned(bytes) => Self::owned(bytes, Encoding::Plain),
        }
    }

    /// At most `limit` bytes from the start, ending between characters. The rest is not touched.
    pub fn start(&self, limit: usize) -> String {
        let bytes = self.decoded_start(limit.saturating_add(1));
        let mut end = bytes.len().min(limit);
        while end > 0 && bytes.get(end).is_some_and(|byte| is_continuation(*byte)) {
            end -= 1;
        }
        String::from_utf8_lossy(&bytes[..end]).into_owned()
    }

    /// Decodes no more than it must.
    pub fn starts_with(&self, prefix: &str) -> bool {
        self.decoded_start(prefix.len()).starts_with(prefix.as_bytes())
    }

    /// Like [`Text::start`], but a JSON value reads the same however it was spaced or escaped when saved.
    pub fn compact_start(&self, limit: usize) -> String {
        if self.encoding != Encoding::Json {
            return self.start(limit);
        }
        let compacted = compact(self.raw(), limit);
        Self::owned(compacted, Encoding::Plain).start(limit)
    }

    /// Like [`Text::compact_start`], but a word is never cut, since masking could not know the start of a secret.
    pub fn quotation(&self, limit: usize) -> String {
        // With room for one more character, to see whether there is more.
        let start = self.compact_start(limit + size_of::<char>());
        if start.len() <= limit {
            return start;
        }
        let is_in_word = |character: char| character.is_ascii_graphic() && !"\",".contains(character);
        format!("{}…", start.trim_end_matches(is_in_word))
    }

    /// About `length` of its bytes from near `from`. A piece never begins inside an escape or a character, also if the text
    /// is JSON that is escaped in turn.
    pub fn piece(&self, from: usize, length: usize) -> Self {
        let raw = self.raw();
        let start = self.start + next_boundary(raw, from) as u32;
        let end = self.start + next_boundary(raw, from.saturating_add(length)) as u32;
        Self { start, end, ..self.clone() }
    }

    /// Adds a streamed piece. Pieces are joined undecoded, since one may end in half a surrogate pair.
    pub fn extend(&mut self, piece: &Self) {
        if self.is_empty() {
            *self = piece.clone();
            return;
        }
        let fills_block = self.block().is_some_and(|block| self.range() == (0..block.len()));
        if fills_block && let Some(unshared) = self.block.as_mut().and_then(Arc::get_mut) {
            unshared.extend_from_slice(piece.raw());
            self.end = unshared.len() as u32;
            self.encoding = Encoding::Escaped;
        } else {
            let joined = [self.raw(), piece.raw()].concat();
            *self = Self::owned(joined, Encoding::Escaped);
        }
    }
}

/// Whether a byte of UTF-8 is not the first of its character.
fn is_continuation(byte: u8) -> bool {
    byte & 0b1100_0000 == 0b1000_0000
}

/// The first position at or after `from` where the bytes are safe to cut, or else their length.
fn next_boundary(raw: &[u8], from: usize) -> usize {
    (from..raw.len()).find(|at| is_boundary(raw, *at)).unwrap_or(raw.len())
}

/// Whether `at` is certain to be outside any escape and any character.
fn is_boundary(raw: &[u8], at: usize) -> bool {
    if raw[at] == b'\\' {
        return at == 0 || raw[at - 1] != b'\\';
    }
    let earliest_escape = at.saturating_sub(UNICODE_ESCAPE_BYTES - 1);
    !is_continuation(raw[at]) && !raw[earliest_escape..at].contains(&b'\\')
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self::owned(text.into(), Encoding::Plain)
    }
}

impl fmt::Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&String::from_utf8_lossy(&self.bytes()))
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.start(DEBUG_BYTES).fmt(formatter)
    }
}

/// Compares the bytes as logged. Texts at the same address are equal without a look at their bytes.
impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.raw(), other.raw()) || self.raw() == other.raw()
    }
}
