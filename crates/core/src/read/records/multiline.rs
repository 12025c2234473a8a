//! Collects the lines of a pretty-printed record, until its brackets balance.

use crate::Error;
use crate::json::InputBlock;
use crate::read::limits;

/// A record that goes on over several lines.
pub(super) struct MultilineRecord {
    /// Its lines so far, without their indents.
    bytes: Vec<u8>,
    pub first_line: u32,
    /// The indent of its first line.
    indent: usize,
    /// How many of its brackets are open.
    depth: usize,
}

impl MultilineRecord {
    pub fn new(first_line: u32, indent: usize) -> Self {
        Self { bytes: Vec::new(), first_line, indent, depth: 0 }
    }

    /// Whether a line begins the next record. A record's own objects are indented further than it is.
    pub fn is_interrupted_by(&self, line: &[u8]) -> bool {
        let indent = indent_of(line);
        self.depth > 0 && line.get(indent) == Some(&b'{') && indent <= self.indent
    }

    /// If the record ends in this line, returns where in the line.
    pub fn add_line(&mut self, line: &[u8]) -> Result<Option<usize>, Error> {
        if self.bytes.len() + line.len() > limits::LINE_BYTES {
            return Err(limits::line_too_long(self.first_line));
        }
        limits::reserve(&mut self.bytes, line.len() + 1)?;
        let indent = indent_of(line);
        let unindented = &line[indent..];
        let Some(length) = self.count_brackets(unindented) else {
            self.bytes.extend_from_slice(unindented);
            self.bytes.push(b'\n');
            return Ok(None);
        };
        self.bytes.extend_from_slice(&unindented[..length]);
        Ok(Some(indent + length))
    }

    /// Updates the depth. If that comes to 0, returns how many bytes it took.
    fn count_brackets(&mut self, line: &[u8]) -> Option<usize> {
        let mut in_string = false;
        let mut is_escaped = false;
        for (at, byte) in line.iter().enumerate() {
            match byte {
                _ if is_escaped => is_escaped = false,
                b'\\' => is_escaped = in_string,
                b'"' => in_string = !in_string,
                b'{' | b'[' if !in_string => self.depth += 1,
                b'}' | b']' if !in_string => self.depth -= 1,
                _ => {}
            }
            if self.depth == 0 {
                return Some(at + 1);
            }
        }
        None
    }

    pub fn into_block(mut self) -> InputBlock {
        self.bytes.shrink_to_fit();
        InputBlock::new(self.bytes)
    }
}

fn indent_of(line: &[u8]) -> usize {
    line.len() - line.trim_ascii_start().len()
}
