//! Decodes the escapes of JSON strings.

use std::borrow::Cow;

/// The length of an escape such as `\n`.
const SHORT_ESCAPE_BYTES: usize = 2;
/// The length of `\u` with its four digits.
pub(crate) const UNICODE_ESCAPE_BYTES: usize = 6;

struct JsonEscape {
    character: char,
    /// How many bytes it is written in.
    length: usize,
}

/// Decodes JSON escapes, and stops soon after `limit` bytes.
pub(crate) fn unescape(raw: &[u8], limit: usize) -> Cow<'_, [u8]> {
    let first_plain_end = plain_end(raw, 0, limit);
    if raw.get(first_plain_end) != Some(&b'\\') {
        return Cow::Borrowed(&raw[..first_plain_end]);
    }
    let mut decoded = Vec::with_capacity(raw.len().min(limit));
    let mut at = 0;
    while at < raw.len() && decoded.len() < limit {
        if raw[at] == b'\\' {
            let escape = read_escape(&raw[at..]);
            push_character(&mut decoded, escape.character);
            at += escape.length;
        } else {
            let end = plain_end(raw, at, limit - decoded.len());
            decoded.extend_from_slice(&raw[at..end]);
            at = end;
        }
    }
    Cow::Owned(decoded)
}

/// How many bytes [`unescape`] would give in all.
pub(super) fn unescaped_length(raw: &[u8]) -> usize {
    let mut length = raw.len();
    let mut at = plain_end(raw, 0, usize::MAX);
    while at < raw.len() {
        let escape = read_escape(&raw[at..]);
        length -= escape.length - escape.character.len_utf8();
        at = plain_end(raw, at + escape.length, usize::MAX);
    }
    length
}

/// JSON source without its white space and needless escapes. Stops soon after `limit` bytes.
pub(super) fn compact(json: &[u8], limit: usize) -> Vec<u8> {
    let mut compacted = Vec::new();
    let mut at = 0;
    let mut in_string = false;
    while at < json.len() && compacted.len() <= limit {
        let byte = json[at];
        if byte == b'\\' {
            let escape = read_escape(&json[at..]);
            if escape.is_needless() {
                push_character(&mut compacted, escape.character);
            } else {
                compacted.extend_from_slice(&json[at..at + escape.length]);
            }
            at += escape.length;
            continue;
        }
        if byte == b'"' {
            in_string = !in_string;
        }
        if in_string || !byte.is_ascii_whitespace() {
            compacted.push(byte);
        }
        at += 1;
    }
    compacted
}

impl JsonEscape {
    /// Whether the character could stand in a string as it is. Half a surrogate pair could not.
    fn is_needless(&self) -> bool {
        let is_unicode_escape = self.length > SHORT_ESCAPE_BYTES;
        let needs_escape = self.character < ' ' || matches!(self.character, '"' | '\\' | char::REPLACEMENT_CHARACTER);
        self.character == '/' || (is_unicode_escape && !needs_escape)
    }
}

/// The position of the next backslash from `start`, looking at no more than `limit` bytes. If there is none, the
/// position where looking stopped.
#[inline]
fn plain_end(raw: &[u8], start: usize, limit: usize) -> usize {
    let end = raw.len().min(start.saturating_add(limit));
    memchr::memchr(b'\\', &raw[start..end]).map_or(end, |offset| start + offset)
}

#[inline]
fn push_character(bytes: &mut Vec<u8>, character: char) {
    // In WebAssembly even a copy of one byte is a call.
    if character.is_ascii() {
        bytes.push(character as u8);
    } else {
        bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
    }
}

/// The escape at the start of the bytes. A backslash that begins no escape stands for itself.
fn read_escape(bytes: &[u8]) -> JsonEscape {
    if let Some(first_unit) = read_code_unit(bytes, 0) {
        let second_unit = read_code_unit(bytes, UNICODE_ESCAPE_BYTES).unwrap_or(0);
        let character = match char::decode_utf16([first_unit, second_unit]).next() {
            Some(Ok(character)) => character,
            _ => char::REPLACEMENT_CHARACTER,
        };
        return JsonEscape { character, length: UNICODE_ESCAPE_BYTES * character.len_utf16() };
    }
    let character = match bytes.get(1) {
        Some(b'n') => '\n',
        Some(b't') => '\t',
        Some(b'r') => '\r',
        Some(b'b') => '\u{8}',
        Some(b'f') => '\u{c}',
        Some(&byte @ (b'"' | b'\\' | b'/')) => byte.into(),
        _ => return JsonEscape { character: '\\', length: 1 },
    };
    JsonEscape { character, length: SHORT_ESCAPE_BYTES }
}

/// The UTF-16 code unit of the `\u` escape at `at`, if one is there.
fn read_code_unit(bytes: &[u8], at: usize) -> Option<u16> {
    let digits = bytes.get(at..at + UNICODE_ESCAPE_BYTES)?.strip_prefix(b"\\u")?;
    let mut unit = 0;
    for digit in digits {
        let digit_value = char::from(*digit).to_digit(16)?;
        unit = unit * 16 + digit_value as u16;
    }
    Some(unit)
}
