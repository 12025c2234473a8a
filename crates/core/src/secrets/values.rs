//! Where a value ends, and whether it is a secret or only stands for one.

use super::found::{MASK_START, text_from};
use std::ops::Range;

/// A value is judged by its start, so that one which is turned down takes a bounded time.
const JUDGED_BYTES: usize = 128;
const SHORTEST_RANDOM_BYTES: usize = 16;
const QUOTES: [char; 3] = ['"', '\'', '`'];
const BRACKETS: [(char, char); 4] = [('{', '}'), ('<', '>'), ('[', ']'), ('(', ')')];
/// A value that begins so is a template, an address or a mask.
const PLACEHOLDER_STARTS: [&str; 11] = ["{{", "#{", "%s", "**", "..", "…", "~/", "./", "urn:", "http://", "https://"];
const PLACEHOLDER_WORDS: [&str; 7] = ["your_", "your-", "your ", "xxxx", "redacted", "placeholder", MASK_START];

pub(super) struct Value<'a> {
    pub range: Range<usize>,
    pub text: &'a str,
    pub is_quoted: bool,
}

impl<'a> Value<'a> {
    /// The value at a position, without its quotes. JSON stays JSON without it.
    pub fn at(text: &'a str, position: usize) -> Self {
        Self::within(text_from(text, position, JUDGED_BYTES), position)
    }

    /// `rest` begins at `position`.
    fn within(rest: &'a str, position: usize) -> Self {
        match rest.chars().next() {
            Some(quote) if QUOTES.contains(&quote) => Self::new(position + 1, quoted_value(&rest[1..], quote), true),
            _ => Self::new(position, bare_value(rest), false),
        }
    }

    pub fn new(start: usize, text: &'a str, is_quoted: bool) -> Self {
        Self { range: start..start + text.len(), text, is_quoted }
    }

    /// The range of a value from [`Value::at`], however long it is.
    pub fn whole_range(&self, text: &str) -> Range<usize> {
        let position = self.range.start - usize::from(self.is_quoted);
        if self.range.len() < JUDGED_BYTES / 2 {
            return self.range.clone();
        }
        Value::within(&text[position..], position).range
    }

    pub fn is_placeholder(&self) -> bool {
        let lower_case = self.text.to_ascii_lowercase();
        let is_bracketed =
            |(open, close): (char, char)| self.text.starts_with(open) && (self.text.contains(close) || !self.is_quoted);
        PLACEHOLDER_STARTS.iter().any(|start| self.text.starts_with(start))
            || PLACEHOLDER_WORDS.iter().any(|word| lower_case.contains(word))
            || BRACKETS.into_iter().any(is_bracketed)
            || !self.text.contains(char::is_alphanumeric)
            || self.is_variable()
            || self.is_path()
    }

    /// A password may begin with `$` too, and is told from a variable by having both digits and small letters.
    pub fn is_variable(&self) -> bool {
        let Some(rest) = self.text.strip_prefix('$') else { return false };
        let name = up_to(rest, |character| !character.is_alphanumeric() && character != '_');
        !name.contains(char::is_numeric) || !name.contains(char::is_lowercase)
    }

    /// Base64 may hold slashes too, but it has no word in lower case at its start, and no file's ending.
    fn is_path(&self) -> bool {
        let has_file_ending = self.text.rsplit_once('.').is_some_and(|(stem, ending)| {
            stem.contains('/') && ending.len() <= "json".len() && ending.chars().all(char::is_lowercase)
        });
        let first_folder = self.text.strip_prefix('/').map(|path| up_to(path, |character| character == '/'));
        let is_absolute = first_folder.is_some_and(|name| name == "Users" || !name.contains(char::is_uppercase));
        has_file_ending || is_absolute || self.text.contains(":\\")
    }

    /// Whether the quote before the value closes a string, as in `"password: " + name`, so that the value is code.
    pub fn follows_closing_quote(&self) -> bool {
        self.text.starts_with([' ', ',', ')', ']', '}', '+']) && !self.looks_random()
    }

    pub fn has_digit(&self) -> bool {
        self.text.contains(char::is_numeric)
    }

    /// Whether the value is long, and mixes letters with digits or both cases.
    pub fn looks_random(&self) -> bool {
        let has_letter = self.text.contains(char::is_alphabetic);
        let has_both_cases = self.text.contains(char::is_lowercase) && self.text.contains(char::is_uppercase);
        let is_one_word = !self.text.contains(['.', '_', '-']);
        let is_mixed = (has_letter && self.has_digit()) || (has_both_cases && is_one_word);
        self.text.len() >= SHORTEST_RANDOM_BYTES && is_mixed && !self.text.contains(' ')
    }
}

pub(super) fn up_to(text: &str, is_end: impl Fn(char) -> bool) -> &str {
    &text[..text.find(is_end).unwrap_or(text.len())]
}

/// `text` begins after the opening quote.
fn quoted_value(text: &str, quote: char) -> &str {
    let mut ends = text.match_indices([quote, '"', '\n']).map(|(offset, _)| offset);
    let end = ends.find(|offset| !is_quote_inside_word(text, *offset));
    &text[..end.unwrap_or(text.len())]
}

/// Such a quote was escaped in a password. It cannot be one that opens or closes a string of JSON.
fn is_quote_inside_word(text: &str, offset: usize) -> bool {
    let is_in_word = |character: char| character.is_ascii_alphanumeric() || "!@#$%^*_".contains(character);
    let is_quote = text[offset..].starts_with(QUOTES);
    let after = &text[offset + 1..];
    let rest_of_word = up_to(after, |character| character.is_whitespace() || QUOTES.contains(&character));
    let is_closed_later = after[rest_of_word.len()..].starts_with(QUOTES);
    is_quote && text[..offset].ends_with(is_in_word) && after.starts_with(is_in_word) && is_closed_later
}

fn bare_value(text: &str) -> &str {
    let mut characters = text.char_indices();
    let end =
        characters.find(|(offset, character)| ends_bare_value(*character, &text[offset + character.len_utf8()..]));
    let word = &text[..end.map_or(text.len(), |(offset, _)| offset)];
    word.trim_end_matches([';', '&', ',', '.', ':', ')', ']', '}', '>', '\\'])
}

fn ends_bare_value(character: char, rest: &str) -> bool {
    match character {
        // A password may hold these, so they end a value only before another assignment or command.
        ';' | '&' | ',' => {
            let after_name = rest.trim_start_matches(|next: char| next.is_alphanumeric() || next == '_');
            rest.starts_with('&') || after_name.starts_with('=')
        }
        '<' => rest.starts_with('/'),
        // Chinese, whose characters take three bytes, has no spaces between its words.
        _ => character.is_whitespace() || QUOTES.contains(&character) || character.len_utf8() >= 3,
    }
}
