//! A parsed JSON value: its tokens, the block that they point into, and which were asked for as the wrong type.

use super::text::{InputBlock, Text};
use super::tokenize::{Cursor, JsonToken, SkimError, tokenize};
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JsonKind {
    /// Null, or not there at all.
    Absent,
    Boolean,
    Number,
    String,
    List,
    Object,
}

/// A token that was asked for as one type and is another.
pub(super) struct MistypedToken {
    pub index: u32,
    pub wanted: JsonKind,
}

/// The tokens of the value last parsed. One skim is reused from line to line.
#[derive(Default)]
pub struct Skim {
    pub(super) block: InputBlock,
    pub(super) tokens: Vec<JsonToken>,
    mistyped: Mutex<Vec<MistypedToken>>,
    /// The tokenizer's stack, kept here so that it is allocated once.
    open_containers: Vec<u32>,
}

impl Skim {
    /// Parses a text that is one JSON value and nothing else.
    pub fn of(text: &Text) -> Option<Self> {
        let text = text.unescaped();
        let block = text.block()?;
        let range = text.range();
        let mut skim = Self::default();
        let value_end = skim.parse_across_lines(block, range.clone()).ok()?;
        let rest = &block[value_end..range.end];
        let is_rest_blank = rest.iter().all(|byte| matches!(byte, b' ' | b'\t' | b'\r' | b'\n'));
        is_rest_blank.then_some(skim)
    }

    pub(super) fn mistyped(&self) -> MutexGuard<'_, Vec<MistypedToken>> {
        self.mistyped.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// [`Skim::parse`] for a value that must end on the line where it begins.
    #[inline]
    pub(crate) fn parse_within_line(&mut self, block: &InputBlock, range: Range<usize>) -> Result<usize, SkimError> {
        self.parse(block, range, false)
    }

    /// [`Skim::parse`] for a value that may be pretty-printed.
    #[inline]
    pub(crate) fn parse_across_lines(&mut self, block: &InputBlock, range: Range<usize>) -> Result<usize, SkimError> {
        self.parse(block, range, true)
    }

    /// Parses the value that begins the range, and returns where it ends.
    fn parse(&mut self, block: &InputBlock, range: Range<usize>, across_lines: bool) -> Result<usize, SkimError> {
        if !InputBlock::ptr_eq(&self.block, block) {
            self.block = block.clone();
        }
        self.tokens.clear();
        self.open_containers.clear();
        self.mistyped.get_mut().unwrap_or_else(PoisonError::into_inner).clear();

        let mut cursor = Cursor { bytes: &block[..range.end], at: range.start, across_lines };
        let result = tokenize(&mut cursor, &mut self.tokens, &mut self.open_containers);
        if result.is_err() {
            self.tokens.clear();
        }
        result
    }
}
