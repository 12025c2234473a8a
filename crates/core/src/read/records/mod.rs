//! Finds the JSON records in text: one to a line, pretty-printed, in an array, or among other text.

mod damage;
mod lines;
mod multiline;

pub(super) use lines::RECORD_SEPARATOR;

use crate::Error;
use crate::json::{InputBlock, Skim, SkimError, Value};
use crate::phrase::phrase;
use crate::snapshot::{STORED_FORMAT, Warnings};
use lines::{BYTE_ORDER_MARK, LineBlocks};
use multiline::MultilineRecord;

/// What OpenCode prints before an export, in some versions with no line break after it.
const EXPORT_STATUS: &[u8] = b"Exporting session: ";

/// What one look for the next record came to.
pub enum NextRecord {
    /// [`Records::current`] is a new record.
    Found,
    /// Something other than a record was passed over.
    Skipped,
    Exhausted,
}

#[derive(Default)]
pub struct Records {
    text: LineBlocks,
    block_index: usize,
    /// The position of the next byte in the current block.
    at: usize,
    /// Where the current line began in the current block.
    line_start: usize,
    block_has_invalid_utf8: bool,
    lines_ended: u32,
    bytes_in_earlier_blocks: u64,
    /// The pretty-printed record whose end has not been reached.
    multiline: Option<MultilineRecord>,
    /// Inside a stored snapshot's list of nodes, after which a brace is due.
    is_in_node_list: bool,
    skim: Skim,
    /// 0 before the first record.
    record_line: u32,
    /// How many lines of other text have come since the last record.
    stray_lines: usize,
}

impl Records {
    /// The same text, to be read from its start.
    pub fn rewound(&self) -> Self {
        Self { text: self.text.clone(), ..Self::default() }
    }

    /// Reads on to the first record for which `ask` has an answer.
    pub fn find<T>(&mut self, mut ask: impl FnMut(Value) -> Option<T>, warnings: &mut Warnings) -> Option<T> {
        loop {
            match self.next(warnings).ok()? {
                NextRecord::Exhausted => return None,
                NextRecord::Skipped => {}
                NextRecord::Found => {
                    if let Some(answer) = ask(self.current()) {
                        return Some(answer);
                    }
                }
            }
        }
    }

    pub fn push(&mut self, text: Vec<u8>) -> Result<(), Error> {
        self.text.push(text, self.lines_ended)
    }

    /// No more text will come, so a last line without a newline is whole or torn.
    pub fn end(&mut self) {
        self.text.end();
    }

    /// More text may come. A last line without a newline is taken, and true returned, only if it stops between records.
    pub fn pause(&mut self) -> bool {
        self.text.finish_line_if_whole()
    }

    /// Whether the text so far stops inside a record.
    pub fn is_midway(&self) -> bool {
        self.multiline.is_some() || self.text.has_unfinished_line()
    }

    pub fn current(&self) -> Value<'_> {
        self.skim.root()
    }

    pub fn skim(&self) -> &Skim {
        &self.skim
    }

    /// The line on which the current record begins.
    pub fn line(&self) -> u32 {
        self.record_line
    }

    pub fn bytes_passed(&self) -> u64 {
        self.bytes_in_earlier_blocks + self.at as u64
    }

    pub fn next(&mut self, warnings: &mut Warnings) -> Result<NextRecord, Error> {
        let Some(block) = self.text.blocks.get(self.block_index) else {
            if self.text.has_ended
                && let Some(unended) = self.multiline.take()
            {
                damage::warn_of_torn_record(unended.first_line, warnings);
            }
            return Ok(NextRecord::Exhausted);
        };
        if self.at == 0 {
            self.block_has_invalid_utf8 = simdutf8::basic::from_utf8(block).is_err();
        }
        if self.at < block.len()
            && let Some(record) = self.multiline.take()
        {
            return self.continue_multiline(record, warnings);
        }
        while let Some(&byte) = block.get(self.at) {
            match byte {
                b'{' => return self.read_record(warnings),
                b'\n' => {
                    self.lines_ended = self.lines_ended.saturating_add(1);
                    self.line_start = self.at + 1;
                }
                RECORD_SEPARATOR => self.line_start = self.at + 1,
                // Brackets and commas are what an array puts around its records.
                b' ' | b'\t' | b'\r' | b',' | b'[' | b']' => {}
                _ => {
                    self.skip_other_text(warnings);
                    return Ok(NextRecord::Skipped);
                }
            }
            self.at += 1;
        }
        self.bytes_in_earlier_blocks += block.len() as u64;
        self.block_index += 1;
        self.start_line_at(0);
        Ok(NextRecord::Skipped)
    }

    /// The number of the line that reading has reached.
    fn line_reached(&self) -> u32 {
        self.lines_ended.saturating_add(1)
    }

    fn line_end(&self) -> usize {
        let block = &self.text.blocks[self.block_index];
        memchr::memchr2(b'\n', RECORD_SEPARATOR, &block[self.at..]).map_or(block.len(), |offset| self.at + offset)
    }

    /// Moves to a position, and counts columns from there.
    fn start_line_at(&mut self, position: usize) {
        self.at = position;
        self.line_start = position;
    }

    fn read_record(&mut self, warnings: &mut Warnings) -> Result<NextRecord, Error> {
        let block = &self.text.blocks[self.block_index];
        self.record_line = self.line_reached();
        // Stray text before the first record or after the last is harmless. Between two records it may be a damaged
        // record, so it is a loss.
        warnings.losses += self.stray_lines;
        self.stray_lines = 0;
        match self.skim.parse_within_line(block, self.at..block.len()) {
            Ok(end) => {
                if self.block_has_invalid_utf8 {
                    damage::warn_if_invalid_utf8(&block[self.at..end], self.record_line, warnings);
                }
                self.at = end;
                Ok(NextRecord::Found)
            }
            Err(SkimError::Unfinished) => self.begin_multiline(warnings),
            Err(fault) => {
                let column = damage::column_of(fault, block, self.line_start);
                damage::report_fault(fault, self.record_line, column, warnings)?;
                self.skip_damage();
                Ok(NextRecord::Skipped)
            }
        }
    }

    /// Moves to the end of the line, or to a whole record that ends it.
    fn skip_damage(&mut self) {
        let block = &self.text.blocks[self.block_index];
        let line_end = self.line_end();
        self.at = damage::find_appended_record(block, self.at..line_end, &mut self.skim).unwrap_or(line_end);
    }

    fn skip_other_text(&mut self, warnings: &mut Warnings) {
        let block = &self.text.blocks[self.block_index];
        let rest = &block[self.at..];
        if rest.starts_with(BYTE_ORDER_MARK) {
            self.start_line_at(self.at + BYTE_ORDER_MARK.len());
        } else if rest.starts_with(EXPORT_STATUS) && self.record_line == 0 {
            let line = &block[self.at..self.line_end()];
            let status_length = memchr::memchr(b'{', line).unwrap_or(line.len());
            self.start_line_at(self.at + status_length);
        } else if is_code_fence(rest) {
            self.at = self.line_end();
        } else if rest[0] == b'}' && self.is_in_node_list {
            self.is_in_node_list = false;
            self.at += 1;
        } else if rest[0] == 0 {
            let count = rest.iter().take_while(|byte| **byte == 0).count();
            let message = || phrase!("A run of {count} zero bytes; skipped.", "连续 {count} 个零字节，已跳过。");
            warnings.skip_lazily(Some(self.line_reached()), message);
            self.start_line_at(self.at + count);
        } else {
            self.skip_stray_line(warnings);
        }
    }

    fn skip_stray_line(&mut self, warnings: &mut Warnings) {
        let text = &self.text.blocks[self.block_index][self.at..self.line_end()];
        let line = Some(self.line_reached());
        let message = || phrase!("Text that is not a JSON record; skipped.", "不是 JSON 记录的文本，已跳过。");
        let is_end_of_record = text.trim_ascii_end().ends_with(b"}");
        if is_end_of_record {
            warnings.skip_lazily(line, message);
        } else {
            warnings.skip_without_loss(line, message);
            if self.record_line > 0 {
                self.stray_lines += 1;
            }
        }
        self.skip_damage();
    }

    /// Reads a line that begins a record and does not end it.
    fn begin_multiline(&mut self, warnings: &mut Warnings) -> Result<NextRecord, Error> {
        let block = &self.text.blocks[self.block_index];
        let line_end = self.line_end();
        if let Some(header) = closed_snapshot_header(&block[self.at..line_end])
            && self.skim.parse_within_line(&header, 0..header.len()).is_ok()
        {
            self.at = line_end;
            self.is_in_node_list = true;
            return Ok(NextRecord::Found);
        }
        let before_record = &block[self.line_start..self.at];
        let indent = before_record.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        self.continue_multiline(MultilineRecord::new(self.record_line, indent), warnings)
    }

    /// Adds one line to a pretty-printed record.
    fn continue_multiline(
        &mut self,
        mut record: MultilineRecord,
        warnings: &mut Warnings,
    ) -> Result<NextRecord, Error> {
        let block = &self.text.blocks[self.block_index];
        self.at += block[self.at..].iter().take_while(|byte| **byte == RECORD_SEPARATOR).count();
        let line_end = self.line_end();
        let line = &block[self.at..line_end];
        if record.is_interrupted_by(line) {
            damage::warn_of_torn_record(record.first_line, warnings);
            self.line_start = self.at;
            return Ok(NextRecord::Skipped);
        }
        if let Some(record_end) = record.add_line(line)? {
            self.at += record_end;
            return self.finish_multiline(record, warnings);
        }
        if block.get(line_end) == Some(&b'\n') {
            self.lines_ended = self.lines_ended.saturating_add(1);
        }
        let next_line_start = block.len().min(line_end + 1);
        self.start_line_at(next_line_start);
        self.multiline = Some(record);
        Ok(NextRecord::Skipped)
    }

    fn finish_multiline(&mut self, record: MultilineRecord, warnings: &mut Warnings) -> Result<NextRecord, Error> {
        self.record_line = record.first_line;
        let block = record.into_block();
        damage::warn_if_invalid_utf8(&block, self.record_line, warnings);
        if let Err(fault) = self.skim.parse_across_lines(&block, 0..block.len()) {
            damage::report_fault(fault, self.record_line, None, warnings)?;
            return Ok(NextRecord::Skipped);
        }
        Ok(NextRecord::Found)
    }
}

/// Whether text begins as Markdown does before and after a pasted log.
fn is_code_fence(text: &[u8]) -> bool {
    text.starts_with(b"```") || text.starts_with(b"~~~")
}

/// The first line of a stored snapshot, made a whole record. The nodes on the lines after it are then records too.
fn closed_snapshot_header(line: &[u8]) -> Option<InputBlock> {
    let line = line.trim_ascii_end();
    let from_format_name = line.strip_prefix(b"{\"format\":\"")?;
    let is_open_header = from_format_name.starts_with(STORED_FORMAT.as_bytes()) && line.ends_with(b"\"nodes\":[");
    is_open_header.then(|| InputBlock::new([line, b"]}"].concat()))
}
