//! Text from a log, written so that neither a terminal nor a reader of Markdown acts on it.
//!
//! Markdown gets code spans and no backslashes: an issue tracker links `#4`, `@name` and addresses even when they are escaped.

use super::payload::inert;

/// [`inert`], and also for a lone carriage return and the marks of direction, which a page can contain and a terminal cannot.
fn harmless(text: &str) -> String {
    let signs = [("\r", "␍"), ("\u{61c}", "⟨U+061C⟩"), ("\u{200e}", "⟨U+200E⟩"), ("\u{200f}", "⟨U+200F⟩")];
    signs.into_iter().fold(inert(&text.replace("\r\n", "\n")), |text, (character, sign)| text.replace(character, sign))
}

/// One line, with no control character.
pub fn plain(text: &str) -> String {
    harmless(&text.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// More backticks than the text has in a row.
fn backticks(text: &str, least: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

/// One line, as a code span.
pub fn code(text: &str) -> String {
    let text = plain(text);
    if text.is_empty() {
        return text;
    }
    let ticks = backticks(&text, 1);
    let pad = if text.starts_with('`') || text.ends_with('`') { " " } else { "" };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

pub(crate) fn fenced(text: &str) -> String {
    let text = harmless(text);
    let fence = backticks(&text, 3);
    format!("{fence}text\n{}\n{fence}", text.trim_end_matches('\n'))
}

/// A sentence on one line. Each word that could mean something to Markdown is in a code span.
pub fn prose(text: &str) -> String {
    const BREAKS: [char; 7] = [' ', '（', '）', '，', '：', '；', '。'];
    let text = plain(text);
    let mut written = String::new();
    for piece in text.split_inclusive(BREAKS) {
        let word = piece.trim_end_matches(BREAKS);
        let core = word.trim_start_matches('(').trim_end_matches([')', ',', ';', ':', '.']);
        let is_marker = written.is_empty() && begins_list(word);
        let core = if is_marker { word } else { core };
        written += &if is_marker || !is_ordinary(core) { piece.replacen(core, &code(core), 1) } else { piece.into() };
    }
    written
}

/// `-`, `+`, `1.` or `1)`; or a rule of dashes.
fn begins_list(word: &str) -> bool {
    let is_number = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit());
    word.starts_with(['-', '+']) || word.strip_suffix(['.', ')']).is_some_and(is_number)
}

fn is_ordinary(word: &str) -> bool {
    word.char_indices().all(|(at, character)| match character {
        // In a figure, and so in no address.
        '.' | ':' => word[..at].ends_with(char::is_numeric) && word[at + 1..].starts_with(char::is_numeric),
        // Between letters it is no emphasis.
        '_' => word[..at].ends_with(char::is_alphanumeric) && word[at + 1..].starts_with(char::is_alphanumeric),
        _ => !character.is_ascii_punctuation() || "(),;'\"%?!-+/=".contains(character),
    })
}
