//! A JSON skimmer: one validating pass that notes where each value lies and copies nothing.
//!
//! `serde_json` cannot serve here. It rejects a lone surrogate and loses a whole line to one mistyped field, and logs
//! hold both.

mod number;
mod parse;
mod scan;
mod text;
mod value;

pub(crate) use number::{hundredths, parse_decimal, write_decimal};
pub(crate) use parse::{Fault, NESTING_LIMIT, Skim};
pub(crate) use text::{Block, Encoding, Text, unescape};
pub(crate) use value::{Kind, Value, is_same, take_fields};

/// Writes a string as JSON.
pub(crate) fn quote(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}

/// For matching against known words. Byte string patterns compile to a test for each byte, which is several times larger.
pub(crate) fn as_str(word: &[u8]) -> &str {
    // SAFETY: ASCII is valid UTF-8. Every known word is ASCII, and this check is much the quicker.
    if word.is_ascii() { unsafe { str::from_utf8_unchecked(word) } } else { "\u{fffd}" }
}
