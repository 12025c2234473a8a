//! Keeps text that arrives in pieces as blocks of whole lines.

use crate::Error;
use crate::json::{InputBlock, Skim};
use crate::read::limits;

/// Separates records without ending a line (RFC 7464).
pub const RECORD_SEPARATOR: u8 = 0x1e;
pub(super) const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

#[derive(Clone, Default)]
pub(super) struct LineBlocks {
    /// All the whole lines so far. Payloads point into these blocks, and replay reads them again.
    pub blocks: Vec<InputBlock>,
    /// The start of a line whose end has not arrived.
    unfinished: Vec<u8>,
    pub has_ended: bool,
}

impl LineBlocks {
    /// `lines_read` is for the message about a line that is too long.
    pub fn push(&mut self, mut text: Vec<u8>, lines_read: u32) -> Result<(), Error> {
        self.has_ended = false;
        let first_line_end = memchr::memchr(b'\n', &text).map_or(text.len(), |newline| newline + 1);
        if self.unfinished.len() + first_line_end > limits::LINE_BYTES {
            return Err(limits::line_too_long(lines_read + 1));
        }
        let Some(last_newline) = memchr::memrchr(b'\n', &text) else {
            return self.extend_unfinished(&text);
        };
        if !self.unfinished.is_empty() {
            // Only the line that straddles two pieces is copied. Separators take the place of its second half.
            self.extend_unfinished(&text[..first_line_end])?;
            self.finish_line();
            text[..first_line_end].fill(RECORD_SEPARATOR);
        }
        self.extend_unfinished(&text[last_newline + 1..])?;
        text.truncate(last_newline + 1);
        // The straddling line may have been the only one.
        let has_lines_left = text.last() == Some(&b'\n');
        if has_lines_left {
            self.blocks.push(InputBlock::new(text));
        }
        Ok(())
    }

    fn extend_unfinished(&mut self, text: &[u8]) -> Result<(), Error> {
        limits::reserve(&mut self.unfinished, text.len())?;
        self.unfinished.extend_from_slice(text);
        Ok(())
    }

    fn finish_line(&mut self) {
        if !self.unfinished.is_empty() {
            let mut line = std::mem::take(&mut self.unfinished);
            line.shrink_to_fit();
            self.blocks.push(InputBlock::new(line));
        }
    }

    pub fn end(&mut self) {
        self.finish_line();
        self.has_ended = true;
    }

    /// Takes the unfinished line as finished if it stops between records, and says whether it did.
    pub fn finish_line_if_whole(&mut self) -> bool {
        if !matches!(self.unfinished.trim_ascii_end().last(), Some(b'}' | b']')) {
            return false;
        }
        let line = InputBlock::new(std::mem::take(&mut self.unfinished));
        let is_whole = holds_whole_records(&line);
        if is_whole {
            self.blocks.push(line);
        } else {
            self.unfinished = InputBlock::unwrap_or_clone(line);
        }
        is_whole
    }

    pub fn has_unfinished_line(&self) -> bool {
        !self.unfinished.trim_ascii().is_empty()
    }
}

/// Whether a line is whole records, and what an array or the end of a pretty-printed record puts around them.
fn holds_whole_records(line: &InputBlock) -> bool {
    let mut skim = Skim::default();
    let mut at = if line.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    while let Some(byte) = line.get(at) {
        match byte {
            b' ' | b'\t' | b'\r' | b',' | b'[' | b']' | b'}' => at += 1,
            b'{' => {
                let Ok(end) = skim.parse_within_line(line, at..line.len()) else { return false };
                at = end;
            }
            _ => return false,
        }
    }
    true
}
