//! What stands between a name and its value.

use super::found::text_from;

const LONGEST_SIGN_BYTES: usize = 80;
const LONGEST_TYPE_BYTES: usize = 24;
const SIGNS: [&str; 6] = [":=", "?=", "=>", "=", ":", "："];
const BLANKS: [char; 2] = [' ', '\t'];
/// What may close a name, in code and in Markdown.
const NAME_CLOSERS: [char; 5] = ['"', '\'', ']', '*', '`'];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    /// A value without quotes is text, as it is in a shell.
    Literal,
    /// A value without quotes may be the name of something in a program.
    Code,
    /// The name is in quotes, so only a value in quotes is text.
    QuotedName,
    /// No sign says that the next word is the name's value: `ENV TOKEN …`, `define("PASSWORD", "…")`.
    Loose,
}

pub(super) struct Sign {
    pub syntax: Syntax,
    pub value_start: usize,
}

impl Sign {
    /// The sign after a name that ends at `name_end`.
    pub fn after(text: &str, name: &str, name_end: usize) -> Option<Self> {
        let after_name = text_from(text, name_end, LONGEST_SIGN_BYTES);
        let is_flag = name.starts_with("--") && after_name.starts_with([' ', '=']);
        let is_variable = after_name.starts_with('=') && !name.contains(char::is_lowercase);
        let is_tag = text[..name_end - name.len()].ends_with('<') && after_name.starts_with('>');
        let after_closers = after_name.trim_start_matches(NAME_CLOSERS);
        let (syntax, value) = if after_name.trim_start().starts_with("==") {
            return None;
        } else if is_flag || is_variable || is_tag {
            (Syntax::Literal, &after_name[1..])
        } else if let Some(value) = after_sign(after_closers.trim_start_matches(BLANKS)) {
            let is_quoted = after_name.starts_with(['"', '\'']);
            (if is_quoted { Syntax::QuotedName } else { Syntax::Code }, value)
        } else {
            (Syntax::Loose, after_loose_gap(after_closers)?)
        };
        Some(Self { syntax, value_start: name_end + after_name.len() - without_string_prefix(value).len() })
    }
}

fn after_sign(text: &str) -> Option<&str> {
    if text.starts_with("::") {
        return None;
    }
    let rest = SIGNS.into_iter().find_map(|sign| text.strip_prefix(sign))?;
    let rest = rest.strip_prefix("** ").unwrap_or(rest);
    let rest = if text.starts_with(':') { without_type(rest) } else { rest };
    // A formatter may have put a long string on the next line.
    let next_word = rest.trim_start();
    Some(if next_word.starts_with(['"', '\'']) { next_word } else { rest.trim_start_matches(BLANKS) })
}

/// Leaves out the ` str = ` of `password: str = "…"`.
fn without_type(text: &str) -> &str {
    let Some((before, after)) = text.split_once(" = ") else { return text };
    let is_in_type = |character: char| character.is_ascii_alphabetic() || " &'[]<>|?".contains(character);
    if before.len() <= LONGEST_TYPE_BYTES && before.chars().all(is_in_type) { after } else { text }
}

/// Passes over spaces, a comma, `is`, and the `value:` of a pair with `name:`.
fn after_loose_gap(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches([' ', '\t', '\n', ',']);
    let after_value_key = rest.trim_start_matches('"').strip_prefix("value").map(|rest| rest.trim_start_matches('"'));
    if let Some(value) = after_value_key.and_then(after_sign) {
        return Some(value);
    }
    let gap = &text[..text.len() - rest.len()];
    let is_next_argument = gap.contains(',') && rest.starts_with(['"', '\'']);
    (gap == " " || is_next_argument).then(|| rest.strip_prefix("is ").unwrap_or(rest))
}

/// Leaves one quote of `b"` or `"""`.
fn without_string_prefix(value: &str) -> &str {
    let prefixes = [r#"""""#, "'''", "b\"", "b'", "r\"", "r'"];
    match prefixes.into_iter().find(|prefix| value.starts_with(prefix)) {
        Some(prefix) => &value[prefix.len() - 1..],
        None => value,
    }
}
