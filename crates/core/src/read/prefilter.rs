//! Rules a file out of a search by its bytes, which is far quicker than reading it as a log.

use super::archive::{self, is_archive};
use super::source::{File, WHOLE};
use super::unpack::Unpacker;
use crate::Error;
use crate::json::UNICODE_ESCAPE_BYTES;
use crate::pace::Pace;
use crate::snapshot::Warnings;
use memchr::memmem::Finder;

const UNICODE_ESCAPE: &str = "\\u";
/// The punctuation that no writer of JSON escapes.
const LITERAL_PUNCTUATION: &str = " -_.,:;()[]{}*#@!?%$|~^";

/// Tells whether files may hold a text that is searched for.
pub struct SearchPrefilter {
    /// The longest part of the text that a log would hold as it is, in lower case.
    literal: Finder<'static>,
    escape: Finder<'static>,
}

impl SearchPrefilter {
    pub fn new(text: &str) -> Self {
        let literals = text.trim().split(|character| !is_literal(character));
        let longest = literals.max_by_key(|literal| literal.len()).unwrap_or_default();
        Self { literal: Finder::new(&longest.to_ascii_lowercase()).into_owned(), escape: Finder::new(UNICODE_ESCAPE) }
    }

    /// False only if none of the files holds the text. One that cannot be read is left for a reader to explain.
    pub async fn may_be_in_files(&self, files: &[File], pace: &Pace<'_>) -> bool {
        for file in files {
            if self.may_be_in_file(file, pace).await.unwrap_or(true) {
                return true;
            }
        }
        false
    }

    async fn may_be_in_file(&self, file: &File, pace: &Pace<'_>) -> Result<bool, Error> {
        let mut pieces = file.source.open(WHOLE).await?;
        if is_archive(pieces.peek(archive::SIGNATURE_BYTES).await?) {
            return Ok(true);
        }
        let mut unpacker = Unpacker::for_file(file.packing);
        // The end of the text so far and then the start of the next piece, for a match that straddles the two.
        let mut overlap = Vec::new();
        let longest_match = self.literal.needle().len().max(UNICODE_ESCAPE_BYTES);
        let mut has_ended = false;
        while !has_ended {
            match pieces.next().await? {
                Some(piece) => unpacker.push(piece)?,
                None => {
                    unpacker.end();
                    has_ended = true;
                }
            }
            while let Some(mut text) = unpacker.pull(&mut Warnings::default())? {
                text.make_ascii_lowercase();
                overlap.extend(&text[..longest_match.min(text.len())]);
                if self.may_be_in(&overlap) || self.may_be_in(&text) {
                    return Ok(true);
                }
                let latest = if text.len() > longest_match { &text } else { &overlap };
                overlap = latest[latest.len().saturating_sub(longest_match)..].to_vec();
                pace.pause_if_due().await;
            }
        }
        Ok(false)
    }

    fn may_be_in(&self, lower_case_text: &[u8]) -> bool {
        self.literal.find(lower_case_text).is_some() || self.may_be_escaped_in(lower_case_text)
    }

    /// Whether a `\u` escape could stand for a character of the literal, as it does where a writer escapes all but ASCII.
    fn may_be_escaped_in(&self, text: &[u8]) -> bool {
        let literal = String::from_utf8_lossy(self.literal.needle());
        let mut codes = self.escape.find_iter(text).filter_map(|at| escaped_code(text, at));
        codes.any(|code| match char::from_u32(code) {
            Some(character) => literal.contains(character.to_ascii_lowercase()),
            // Half a surrogate pair may be of any character outside ASCII.
            None => !literal.is_ascii(),
        })
    }
}

/// The number in the `\u` escape at `at`.
fn escaped_code(text: &[u8], at: usize) -> Option<u32> {
    let digits = text.get(at + UNICODE_ESCAPE.len()..at + UNICODE_ESCAPE_BYTES)?;
    u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

/// Whether a character can be looked for by its bytes: no writer of JSON escapes it, and its other case is ASCII or
/// there is none.
fn is_literal(character: char) -> bool {
    character.is_ascii_alphanumeric() || LITERAL_PUNCTUATION.contains(character) || is_caseless_letter(character)
}

fn is_caseless_letter(character: char) -> bool {
    !character.is_ascii() && character.is_alphabetic() && character.to_lowercase().eq(character.to_uppercase())
}
