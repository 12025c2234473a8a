//! Private keys in PEM form.
//!
//! Each line is masked by itself. A tool may have put a number or a diff's sign before it, or made it a string of JSON.

use super::found::{FoundSecret, bytes_before, run_end};
use memchr::memmem;
use std::ops::Range;

const KIND: &str = "private-key";
/// How far `BEGIN` may stand before `PRIVATE KEY`.
const LONGEST_HEADING_BYTES: usize = 40;
/// Only a key's last line is shorter.
const SHORTEST_LINE_BYTES: usize = 20;
/// What may stand between two lines, such as the headers of an encrypted key.
const LONGEST_GAP_BYTES: usize = 100;

/// The lines of the key whose heading has `PRIVATE KEY` at `words`.
pub(super) fn find(text: &str, words: Range<usize>) -> Vec<FoundSecret> {
    let heading = bytes_before(text, words.start, LONGEST_HEADING_BYTES);
    if memmem::find(heading, b"-BEGIN ").is_none() {
        return Vec::new();
    }
    let lines = key_lines(text, words.end);
    // Keys of one type all begin alike.
    let identity = lines.get(1).or(lines.first()).cloned().unwrap_or_default();
    lines.into_iter().map(|range| FoundSecret { identity: identity.clone(), ..FoundSecret::new(range, KIND) }).collect()
}

fn key_lines(text: &str, start: usize) -> Vec<Range<usize>> {
    let mut lines = Vec::new();
    let mut short_line = None;
    let mut last_line_end = start;
    let mut position = start;
    while let Some(run) = next_base64_run(text, position, last_line_end + LONGEST_GAP_BYTES) {
        position = run.end;
        let letters = &text[run.clone()];
        if letters == "END" && bytes_before(text, run.start, 1) == b"-" {
            lines.extend(short_line);
            break;
        }
        if is_key_line(letters, lines.is_empty()) {
            last_line_end = run.end;
            short_line = None;
            lines.push(run);
        } else if short_line.is_none() && !lines.is_empty() && !letters.chars().all(char::is_numeric) {
            short_line = Some(run);
        }
    }
    lines
}

/// Code may name the heading, and go on with a path, a hash or a number.
fn is_key_line(letters: &str, is_first: bool) -> bool {
    let has_both_cases = letters.contains(char::is_lowercase) && letters.contains(char::is_uppercase);
    let is_plausible =
        if is_first { has_both_cases && !letters.starts_with('/') } else { letters.contains(char::is_alphabetic) };
    letters.len() >= SHORTEST_LINE_BYTES && is_plausible
}

/// A `+` at the start is left out, since it may be a diff's.
fn next_base64_run(text: &str, from: usize, latest_start: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let start = (from..bytes.len().min(latest_start)).find(|at| bytes[*at] != b'+' && is_base64(bytes[*at]))?;
    Some(start..run_end(text, start, is_base64))
}

fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')
}
