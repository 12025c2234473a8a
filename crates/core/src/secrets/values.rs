//! Where a value ends, and whether it is a secret or only stands for one.

use super::found::{MASK_START, text_from};
use std::ops::Range;

const LONGEST_VALUE_BYTES: usize = 4096;
const QUOTES: [char; 3] = ['"', '\'', '`'];
/// A value that begins so is a variable, a template, a path or a mask.
const PLACEHOLDER_STARTS: [&str; 14] =
    ["$", "{", "<", "[", "(", "%s", "#{", "**", "..", "…", "~/", "./", "http://", "https://"];
const PLACEHOLDER_WORDS: [&str; 6] = ["your_", "your-", "your ", "xxxx", "redacted", "placeholder"];

pub(super) struct Value<'a> {
    pub range: Range<usize>,
    pub text: &'a str,
    pub is_quoted: bool,
}

impl<'a> Value<'a> {
    /// The value at a position, without its quotes. It holds no `"` and no line break, so JSON stays JSON without it.
    pub fn at(text: &'a str, position: usize) -> Self {
        let rest = text_from(text, position, LONGEST_VALUE_BYTES);
        match rest.chars().next() {
            Some(quote) if QUOTES.contains(&quote) => {
                let inside = up_to(&rest[1..], |character| [quote, '"', '\n'].contains(&character));
                Self::new(position + 1, inside, true)
            }
            _ => Self::new(position, bare_value(rest), false),
        }
    }

    pub fn new(start: usize, text: &'a str, is_quoted: bool) -> Self {
        Self { range: start..start + text.len(), text, is_quoted }
    }

    pub fn is_placeholder(&self) -> bool {
        let lower_case = self.text.to_ascii_lowercase();
        PLACEHOLDER_STARTS.iter().any(|start| is_placeholder_start(self.text, start))
            || PLACEHOLDER_WORDS.iter().any(|word| lower_case.contains(word))
            || !self.text.contains(char::is_alphanumeric)
            || self.text.contains(MASK_START)
            || self.is_path()
    }

    /// Base64 may begin with a slash too, but then no word in lower case follows.
    fn is_path(&self) -> bool {
        let Some(path) = self.text.strip_prefix('/') else { return self.text.contains(":\\") };
        let first_name = up_to(path, |character| character == '/');
        first_name == "Users" || !first_name.contains(char::is_uppercase)
    }

    /// Whether the value is long, and mixes letters with digits or both cases.
    pub fn looks_random(&self) -> bool {
        const SHORTEST_RANDOM_BYTES: usize = 16;
        let has = |test: fn(&u8) -> bool| self.text.as_bytes().iter().any(test);
        let is_one_word = !self.text.contains([' ', '.', '_', '-']);
        let mixes_digits = has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic) && !self.text.contains(' ');
        let mixes_cases = is_one_word && has(u8::is_ascii_lowercase) && has(u8::is_ascii_uppercase);
        self.text.len() >= SHORTEST_RANDOM_BYTES && (mixes_digits || mixes_cases)
    }
}

/// A password may begin with `$`. A variable goes on with a bracket, or with letters of one case.
fn is_placeholder_start(value: &str, start: &str) -> bool {
    let Some(rest) = value.strip_prefix(start) else { return false };
    if start != "$" || rest.starts_with(['{', '(']) {
        return true;
    }
    let name = up_to(rest, |character| !character.is_alphanumeric() && character != '_');
    !name.contains(char::is_numeric) || !name.contains(char::is_lowercase)
}

pub(super) fn up_to(text: &str, is_end: impl Fn(char) -> bool) -> &str {
    &text[..text.find(is_end).unwrap_or(text.len())]
}

/// A password may hold `;`, `&` or `,`, so those end a value only before another assignment or command.
fn bare_value(text: &str) -> &str {
    let mut word = up_to(text, ends_bare_value);
    let mut separators = word.match_indices([';', '&', ',']).map(|(offset, _)| offset);
    if let Some(end) = separators.find(|offset| begins_next_item(&word[offset + 1..])) {
        word = &word[..end];
    }
    word.trim_end_matches([';', '&', ',', '.', ':', ')', ']', '}', '>', '\\'])
}

/// Chinese, whose characters take three bytes, has no spaces between its words.
fn ends_bare_value(character: char) -> bool {
    character.is_whitespace() || QUOTES.contains(&character) || character.len_utf8() >= 3
}

fn begins_next_item(text: &str) -> bool {
    let after_name = text.trim_start_matches(|character: char| character.is_alphanumeric() || character == '_');
    text.starts_with('&') || after_name.starts_with('=')
}
