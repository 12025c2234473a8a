//! A text without its escapes, which remembers where each of its parts was written.
//!
//! A log holds JSON inside JSON to any depth, so a run of backslashes counts as one.

use std::borrow::Cow;
use std::ops::Range;

const ESCAPE: u8 = 0x1b;

pub(super) struct UnescapedText<'a> {
    pub text: Cow<'a, str>,
    /// In order.
    escape_ends: Vec<EscapeEnd>,
}

struct EscapeEnd {
    in_text: usize,
    as_written: usize,
}

struct Escape {
    character: char,
    /// How many bytes it is written in.
    length: usize,
}

impl<'a> UnescapedText<'a> {
    pub fn of(written: &'a str) -> Self {
        let mut text = String::new();
        let mut escape_ends = Vec::new();
        let mut position = 0;
        while let Some(offset) = memchr::memchr3(b'\\', b'%', ESCAPE, &written.as_bytes()[position..]) {
            let start = position + offset;
            let escape = read_escape(&written[start..]);
            text.push_str(&written[position..start]);
            text.push(escape.character);
            position = start + escape.length;
            escape_ends.push(EscapeEnd { in_text: text.len(), as_written: position });
        }
        if escape_ends.is_empty() {
            return Self { text: written.into(), escape_ends };
        }
        text.push_str(&written[position..]);
        Self { text: text.into(), escape_ends }
    }

    /// Where a range of the text was written. It never ends inside an escape.
    pub fn written_range(&self, range: &Range<usize>) -> Range<usize> {
        self.written_position(range.start)..self.written_position(range.end)
    }

    fn written_position(&self, position: usize) -> usize {
        let escapes_before = self.escape_ends.partition_point(|end| end.in_text <= position);
        match self.escape_ends[..escapes_before].last() {
            Some(end) => end.as_written + (position - end.in_text),
            None => position,
        }
    }
}

/// A terminal's colour code reads as a space, and `%2F` as `%`, so that the word after either stands alone.
fn read_escape(written: &str) -> Escape {
    let escape = match written.as_bytes()[0] {
        b'\\' => read_backslashes(written),
        b'%' if hexadecimal(written, 1..3) == Some(b'='.into()) => Escape { character: '=', length: 3 },
        b'%' if hexadecimal(written, 1..3).is_some() => Escape { character: '%', length: 3 },
        byte => Escape { character: byte.into(), length: 1 },
    };
    if escape.character == char::from(ESCAPE) {
        return Escape { character: ' ', length: escape.length + colour_code_length(&written[escape.length..]) };
    }
    escape
}

fn read_backslashes(written: &str) -> Escape {
    let backslashes = written.bytes().take_while(|byte| *byte == b'\\').count();
    let rest = &written[backslashes..];
    if rest.starts_with('u')
        && let Some(code) = hexadecimal(rest, 1..5)
    {
        let character = char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
        return Escape { character, length: backslashes + "uXXXX".len() };
    }
    let character = match rest.as_bytes().first() {
        Some(b'n' | b'r') => '\n',
        Some(b't') => '\t',
        Some(&byte @ (b'"' | b'\'' | b'/')) => byte.into(),
        _ => return Escape { character: '\\', length: backslashes },
    };
    Escape { character, length: backslashes + 1 }
}

fn hexadecimal(text: &str, range: Range<usize>) -> Option<u32> {
    u32::from_str_radix(text.get(range)?, 16).ok()
}

/// The length of `[1;31m` at the start of a text, or else 0.
fn colour_code_length(text: &str) -> usize {
    let Some(parameters) = text.strip_prefix('[') else { return 0 };
    let rest = parameters.trim_start_matches(|character: char| character.is_ascii_digit() || character == ';');
    if rest.starts_with(['m', 'K']) { text.len() - rest.len() + 1 } else { 0 }
}
