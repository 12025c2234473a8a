//! Finds the JSON records in text: one to a line, pretty-printed, in an array, or among other text.

use super::limits;
use crate::Error;
use crate::json::{Block, Fault, NESTING_LIMIT, Skim, Value};
use crate::phrase::{Phrase, phrase};
use crate::snapshot::{STORED_FORMAT, Warnings};

/// Separates records without ending a line (RFC 7464).
const RECORD_SEPARATOR: u8 = 0x1e;
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
/// What OpenCode prints before an export, in some versions with no line break after it.
const EXPORT_STATUS: &[u8] = b"Exporting session: ";

/// A record that goes on over several lines.
struct Gathered {
    bytes: Vec<u8>,
    line: u32,
    indent: usize,
    depth: usize,
}

pub enum Next {
    /// [`Records::current`] is a new record.
    Record,
    /// Something other than a record was passed over.
    Passed,
    Exhausted,
}

#[derive(Default)]
pub struct Records {
    /// All the text so far, in blocks of whole lines. Payloads point into them, and replay reads them again.
    blocks: Vec<Block>,
    /// The start of a line whose end has not arrived.
    unfinished: Vec<u8>,
    block: usize,
    at: usize,
    /// Where the current line began in its block, and whether that block has invalid UTF-8.
    line_start: usize,
    has_invalid_text: bool,
    lines_ended: u32,
    /// Bytes passed in earlier blocks.
    passed: u64,
    gathered: Option<Gathered>,
    /// Inside a stored snapshot's list of nodes, after which a brace is due.
    is_in_list: bool,
    skim: Skim,
    /// 0 before the first record.
    record_line: u32,
    /// How many lines of other text have come since the last record.
    stray_lines: usize,
    ended: bool,
}

impl Records {
    /// The same text, to be read from its start.
    pub fn again(&self) -> Self {
        Self { blocks: self.blocks.clone(), unfinished: self.unfinished.clone(), ended: self.ended, ..Self::default() }
    }

    /// Reads on to the first record for which `ask` has an answer.
    pub fn find<T>(&mut self, ask: impl Fn(Value) -> Option<T>, warnings: &mut Warnings) -> Option<T> {
        loop {
            match self.next(warnings).ok()? {
                Next::Exhausted => return None,
                Next::Passed => {}
                Next::Record => {
                    if let Some(answer) = ask(self.current()) {
                        return Some(answer);
                    }
                }
            }
        }
    }

    pub fn push(&mut self, mut text: Vec<u8>) -> Result<(), Error> {
        self.ended = false;

        let first_end = memchr::memchr(b'\n', &text).map(|at| at + 1);
        if self.unfinished.len() + first_end.unwrap_or(text.len()) > limits::LINE_BYTES {
            return Err(limits::line_too_long(self.lines_ended + 1));
        }
        let (Some(first_end), Some(last_newline)) = (first_end, memchr::memrchr(b'\n', &text)) else {
            return self.extend_unfinished(&text);
        };
        if !self.unfinished.is_empty() {
            // Only the line that straddles two pieces is copied. Blanks take the place of its second half.
            self.extend_unfinished(&text[..first_end])?;
            self.end_line();
            text[..first_end].fill(RECORD_SEPARATOR);
        }
        self.extend_unfinished(&text[last_newline + 1..])?;
        text.truncate(last_newline + 1);
        if text.last() == Some(&b'\n') {
            self.blocks.push(Block::new(text));
        }
        Ok(())
    }

    fn extend_unfinished(&mut self, text: &[u8]) -> Result<(), Error> {
        limits::reserve(&mut self.unfinished, text.len())?;
        self.unfinished.extend_from_slice(text);
        Ok(())
    }

    fn end_line(&mut self) {
        if !self.unfinished.is_empty() {
            self.unfinished.shrink_to_fit();
            self.blocks.push(Block::new(std::mem::take(&mut self.unfinished)));
        }
    }

    /// No more text will come, so a last line without a newline is whole or torn.
    pub fn end(&mut self) {
        self.end_line();
        self.ended = true;
    }

    /// More text may come. A last line without a newline is taken, and true returned, only if it stops between records.
    pub fn pause(&mut self) -> bool {
        if !matches!(self.unfinished.trim_ascii_end().last(), Some(b'}' | b']')) {
            return false;
        }
        let line = Block::new(std::mem::take(&mut self.unfinished));
        let is_whole = holds_whole_records(&line);
        if is_whole {
            self.blocks.push(line)
        } else {
            self.unfinished = Block::unwrap_or_clone(line)
        }
        is_whole
    }

    /// Whether the text so far stops inside a record.
    pub fn is_midway(&self) -> bool {
        self.gathered.is_some() || !self.unfinished.trim_ascii().is_empty()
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
        self.passed + self.at as u64
    }

    pub fn next(&mut self, warnings: &mut Warnings) -> Result<Next, Error> {
        let Some(block) = self.blocks.get(self.block) else {
            if self.ended
                && let Some(gathered) = self.gathered.take()
            {
                warnings.add(Some(gathered.line), true, torn);
            }
            return Ok(Next::Exhausted);
        };
        if self.at == 0 {
            self.has_invalid_text = simdutf8::basic::from_utf8(block).is_err();
        }
        if self.gathered.is_some() && self.at < block.len() {
            return self.gather(warnings);
        }
        // Brackets and commas are what an array puts around its records.
        while let Some(&byte) = block.get(self.at) {
            match byte {
                b'{' => return self.read_record(warnings),
                b'\n' => (self.lines_ended, self.line_start) = (self.lines_ended.saturating_add(1), self.at + 1),
                RECORD_SEPARATOR => self.line_start = self.at + 1,
                b' ' | b'\t' | b'\r' | b',' | b'[' | b']' => {}
                _ => return Ok(self.pass_other_text(warnings)),
            }
            self.at += 1;
        }
        self.passed += block.len() as u64;
        (self.block, self.at, self.line_start) = (self.block + 1, 0, 0);
        Ok(Next::Passed)
    }

    fn line_end(&self) -> usize {
        let block = &self.blocks[self.block];
        memchr::memchr2(b'\n', RECORD_SEPARATOR, &block[self.at..]).map_or(block.len(), |offset| self.at + offset)
    }

    fn read_record(&mut self, warnings: &mut Warnings) -> Result<Next, Error> {
        let block = &self.blocks[self.block];
        self.record_line = self.lines_ended.saturating_add(1);
        // Words before and after a pasted log are no part of it. Between two records, they may stand in one's place.
        warnings.losses += std::mem::take(&mut self.stray_lines);
        match self.skim.parse(block, self.at..block.len(), false) {
            Ok(end) => {
                if self.has_invalid_text {
                    check_text(&block[self.at..end], self.record_line, warnings);
                }
                self.at = end;
                Ok(Next::Record)
            }
            Err(Fault::Unfinished) => self.begin_gathering(warnings),
            Err(fault) => {
                self.report(fault, self.line_start, warnings)?;
                self.pass_damage();
                Ok(Next::Passed)
            }
        }
    }

    fn report(&self, fault: Fault, start: usize, warnings: &mut Warnings) -> Result<(), Error> {
        let line = self.record_line;
        match fault {
            Fault::OutOfMemory => return Err(limits::out_of_memory()),
            Fault::TooDeep => {
                let error = limits::too_many(NESTING_LIMIT, "levels of nesting", "层嵌套");
                warnings.skip(Some(line), error.message);
            }
            Fault::Invalid { at }
                if at >= start && !matches!(self.blocks[self.block].get(at), None | Some(b'\n' | b'\r')) =>
            {
                let column = at - start + 1;
                warnings.add(Some(line), true, || {
                    phrase!(
                        "Not valid JSON at byte {column} of the line; skipped.",
                        "该行第 {column} 字节处不是有效的 JSON，已跳过。"
                    )
                });
            }
            _ => warnings.add(Some(line), true, torn),
        }
        Ok(())
    }

    /// Moves to the end of the line, or to a whole record that ends it: a writer that resumes after a crash appends
    /// to the torn line.
    fn pass_damage(&mut self) {
        let block = &self.blocks[self.block];
        let end = self.line_end();
        let last = self.at + block[self.at..end].trim_ascii_end().len();
        let starts = memchr::memmem::find_iter(&block[self.at + 1..end.max(self.at + 1)], b"{\"");
        let mut starts = starts.map(|offset| self.at + 1 + offset).take(32);
        // An inner object follows a colon, a comma or a bracket; a record written after a tear seldom does.
        let is_inner =
            |start: usize| matches!(block[start - 2.min(start)..start], [b'"', b':'] | [b':', b'['] | [b'}', b',']);
        self.at = starts
            .find(|start| !is_inner(*start) && self.skim.parse(block, *start..end, false) == Ok(last))
            .unwrap_or(end);
    }

    fn pass_other_text(&mut self, warnings: &mut Warnings) -> Next {
        let rest = &self.blocks[self.block][self.at..];
        let line = Some(self.lines_ended.saturating_add(1));
        if rest.starts_with(BYTE_ORDER_MARK) {
            self.at += BYTE_ORDER_MARK.len();
            self.line_start = self.at;
        } else if rest.starts_with(EXPORT_STATUS) && self.record_line == 0 {
            let end = self.line_end();
            self.at += memchr::memchr(b'{', &rest[..end - self.at]).unwrap_or(end - self.at);
            self.line_start = self.at;
        } else if rest.starts_with(b"```") || rest.starts_with(b"~~~") {
            self.at = self.line_end();
        } else if rest[0] == b'}' && std::mem::take(&mut self.is_in_list) {
            self.at += 1;
        } else if rest[0] == 0 {
            let count = rest.iter().take_while(|byte| **byte == 0).count();
            warnings.add(line, true, || {
                phrase!("A run of {count} zero bytes; skipped.", "连续 {count} 个零字节，已跳过。")
            });
            self.at += count;
            self.line_start = self.at;
        } else {
            let message = || phrase!("Text that is not a JSON record; skipped.", "不是 JSON 记录的文本，已跳过。");
            let is_end_of_record = rest[..self.line_end() - self.at].trim_ascii_end().ends_with(b"}");
            if is_end_of_record {
                warnings.add(line, true, message);
            } else {
                warnings.skip_without_loss(line, message);
                self.stray_lines += usize::from(self.record_line > 0);
            }
            self.pass_damage();
        }
        Next::Passed
    }

    fn begin_gathering(&mut self, warnings: &mut Warnings) -> Result<Next, Error> {
        let block = &self.blocks[self.block];
        let end = self.line_end();
        if let Some(header) = closed_header(&block[self.at..end]).map(Block::new)
            && self.skim.parse(&header, 0..header.len(), false).is_ok()
        {
            (self.at, self.is_in_list) = (end, true);
            return Ok(Next::Record);
        }
        let indent = block[self.line_start..self.at].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        self.gathered = Some(Gathered { bytes: Vec::new(), line: self.record_line, indent, depth: 0 });
        self.gather(warnings)
    }

    /// Adds one line to the record being gathered.
    fn gather(&mut self, warnings: &mut Warnings) -> Result<Next, Error> {
        let Some(mut gathered) = self.gathered.take() else { return Ok(Next::Passed) };
        let block = &self.blocks[self.block];
        self.at += block[self.at..].iter().take_while(|byte| **byte == RECORD_SEPARATOR).count();
        let start = self.at;
        let end = self.line_end();
        let line = &block[start..end];
        let indent = line.len() - line.trim_ascii_start().len();
        // A record's own objects are indented further than it is, so this one is the next record.
        if gathered.depth > 0 && line.get(indent) == Some(&b'{') && indent <= gathered.indent {
            warnings.add(Some(gathered.line), true, torn);
            self.line_start = start;
            return Ok(Next::Passed);
        }
        if gathered.bytes.len() + line.len() > limits::LINE_BYTES {
            return Err(limits::line_too_long(gathered.line));
        }
        limits::reserve(&mut gathered.bytes, line.len() + 1)?;
        let Some(length) = gathered.take(line) else {
            let ends_line = block.get(end) == Some(&b'\n');
            self.lines_ended = self.lines_ended.saturating_add(ends_line.into());
            self.at = block.len().min(end + 1);
            self.line_start = self.at;
            self.gathered = Some(gathered);
            return Ok(Next::Passed);
        };
        (self.at, self.record_line) = (start + length, gathered.line);
        gathered.bytes.shrink_to_fit();
        let record = Block::new(gathered.bytes);
        check_text(&record, gathered.line, warnings);
        match self.skim.parse(&record, 0..record.len(), true) {
            Ok(_) => Ok(Next::Record),
            Err(fault) => self.report(fault, usize::MAX, warnings).map(|()| Next::Passed),
        }
    }
}

impl Gathered {
    /// Takes a line without its indent. If the record ends in it, returns how much of the line that took.
    fn take(&mut self, line: &[u8]) -> Option<usize> {
        let mut in_string = false;
        let mut escaped = false;
        let indent = line.len() - line.trim_ascii_start().len();
        for (at, byte) in line.iter().enumerate().skip(indent) {
            match byte {
                _ if escaped => escaped = false,
                b'\\' => escaped = in_string,
                b'"' => in_string = !in_string,
                b'{' | b'[' if !in_string => self.depth += 1,
                b'}' | b']' if !in_string => self.depth -= 1,
                _ => {}
            }
            if self.depth == 0 {
                self.bytes.extend_from_slice(&line[indent..=at]);
                return Some(at + 1);
            }
        }
        self.bytes.extend_from_slice(&line[indent..]);
        self.bytes.push(b'\n');
        None
    }
}

/// Whether a line is whole records, and what an array or the end of a pretty-printed record puts around them.
fn holds_whole_records(line: &Block) -> bool {
    let mut skim = Skim::default();
    let mut at = if line.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    while let Some(byte) = line.get(at) {
        at = match byte {
            b' ' | b'\t' | b'\r' | b',' | b'[' | b']' | b'}' => at + 1,
            b'{' => match skim.parse(line, at..line.len(), false) {
                Ok(end) => end,
                Err(_) => return false,
            },
            _ => return false,
        };
    }
    true
}

/// The first line of a stored snapshot, made a whole record. The nodes on the lines after it are then records too.
fn closed_header(line: &[u8]) -> Option<Vec<u8>> {
    let line = line.trim_ascii_end();
    (line.strip_prefix(b"{\"format\":\"")?.starts_with(STORED_FORMAT.as_bytes()) && line.ends_with(b"\"nodes\":["))
        .then(|| [line, b"]}"].concat())
}

fn torn() -> Phrase {
    phrase!("The record is torn or is not valid JSON; skipped.", "该记录被截断或不是有效的 JSON，已跳过。")
}

fn check_text(record: &[u8], line: u32, warnings: &mut Warnings) {
    if simdutf8::basic::from_utf8(record).is_err() {
        warnings.add(Some(line), false, || {
            phrase!("Bytes that are not valid UTF-8 are shown as \u{fffd}.", "无效的 UTF-8 字节显示为 \u{fffd}。")
        });
    }
}
