//! A secret that was found in a text, and the ways in which the rules look around in one.

use std::ops::Range;

/// How every mask begins.
pub(super) const MASK_START: &str = "[masked:";

pub(super) struct FoundSecret {
    pub range: Range<usize>,
    /// The name that its mask has.
    pub kind: &'static str,
    /// Where the text lies that tells this secret from others. The lines of one private key share it.
    pub identity: Range<usize>,
    /// Where a quote lies that the mask is put between, so that a number of JSON becomes a string. Mostly empty.
    pub quote: Range<usize>,
}

impl FoundSecret {
    pub fn new(range: Range<usize>, kind: &'static str) -> Self {
        Self { identity: range.clone(), range, kind, quote: 0..0 }
    }
}

/// The end of the run of bytes, from `start`, that pass a test.
pub(super) fn run_end(text: &str, start: usize, test: impl Fn(u8) -> bool) -> usize {
    start + text.as_bytes()[start..].iter().take_while(|byte| test(**byte)).count()
}

/// Up to `limit` bytes before a position.
pub(super) fn bytes_before(text: &str, position: usize, limit: usize) -> &[u8] {
    &text.as_bytes()[position.saturating_sub(limit)..position]
}

/// Whether a letter or a digit stands just before a position.
pub(super) fn is_inside_word(text: &str, position: usize) -> bool {
    bytes_before(text, position, 1).iter().any(u8::is_ascii_alphanumeric)
}

/// Up to `limit` bytes from a position, ending between characters.
pub(super) fn text_from(text: &str, position: usize, limit: usize) -> &str {
    let mut end = text.len().min(position + limit);
    while !text.is_char_boundary(end) {
        end -= 1;
    }
    &text[position..end]
}
