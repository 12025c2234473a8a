//! Text from a log, written so that neither a terminal nor a reader of Markdown acts on it.
//!
//! Markdown gets code spans and no backslashes: an issue tracker links `#4`, `@name` and addresses even when they are escaped.

use super::payload::escape_controls;

/// A lone carriage return and the marks of direction, each with the sign that replaces it. A page contains their effect,
/// but a terminal does not.
const TERMINAL_SIGNS: [(&str, &str); 4] =
    [("\r", "␍"), ("\u{61c}", "⟨U+061C⟩"), ("\u{200e}", "⟨U+200E⟩"), ("\u{200f}", "⟨U+200F⟩")];
const WORD_BREAKS: [char; 7] = [' ', '（', '）', '，', '：', '；', '。'];
/// Punctuation that needs no code span.
const SAFE_PUNCTUATION: &str = "(),;'\"%?!-+/=";

/// [`escape_controls`], with [`TERMINAL_SIGNS`] too.
pub(crate) fn escape_for_terminal(text: &str) -> String {
    let mut escaped = escape_controls(&text.replace("\r\n", "\n"));
    for (character, sign) in TERMINAL_SIGNS {
        escaped = escaped.replace(character, sign);
    }
    escaped
}

/// One line, with no control character.
pub fn plain_line(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    escape_for_terminal(&line)
}

/// More backticks than the text has in a row.
fn backticks(text: &str, min_count: usize) -> String {
    let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(min_count.max(longest_run + 1))
}

/// One line, as a code span.
pub fn code_span(text: &str) -> String {
    let text = plain_line(text);
    if text.is_empty() {
        return text;
    }
    let ticks = backticks(&text, 1);
    let pad = if text.starts_with('`') || text.ends_with('`') { " " } else { "" };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

/// Any number of lines, as a fenced code block.
pub(crate) fn code_block(text: &str) -> String {
    let text = escape_for_terminal(text);
    let fence = backticks(&text, 3);
    format!("{fence}text\n{}\n{fence}", text.trim_end_matches('\n'))
}

/// A sentence on one line. Each word that could mean something to Markdown is in a code span.
pub fn markdown_sentence(text: &str) -> String {
    let text = plain_line(text);
    let mut written = String::new();
    for word_with_break in text.split_inclusive(WORD_BREAKS) {
        let word = word_with_break.trim_end_matches(WORD_BREAKS);
        let bare_word = word.trim_start_matches('(').trim_end_matches([')', ',', ';', ':', '.']);
        if written.is_empty() && is_list_marker(word) {
            written += &word_with_break.replacen(word, &code_span(word), 1);
        } else if is_safe_in_markdown(bare_word) {
            written += word_with_break;
        } else {
            written += &word_with_break.replacen(bare_word, &code_span(bare_word), 1);
        }
    }
    written
}

/// `-`, `+`, `1.` or `1)`; or a rule of dashes.
fn is_list_marker(word: &str) -> bool {
    let is_number = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit());
    word.starts_with(['-', '+']) || word.strip_suffix(['.', ')']).is_some_and(is_number)
}

fn is_safe_in_markdown(word: &str) -> bool {
    word.char_indices().all(|(offset, character)| match character {
        // Between digits these are part of a figure, and not of an address.
        '.' | ':' => is_between(word, offset, char::is_numeric),
        // Between letters an underscore does not mark emphasis.
        '_' => is_between(word, offset, char::is_alphanumeric),
        _ => !character.is_ascii_punctuation() || SAFE_PUNCTUATION.contains(character),
    })
}

/// Whether both neighbours of the ASCII character at `offset` pass a test.
fn is_between(word: &str, offset: usize, test: fn(char) -> bool) -> bool {
    word[..offset].ends_with(test) && word[offset + 1..].starts_with(test)
}
