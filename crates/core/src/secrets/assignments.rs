//! Values that are known to be secret by their names: `DB_PASSWORD=…`, `"apiKey": "…"`, `--token …`, and headers.

use super::found::{FoundSecret, bytes_before, run_end, text_from};
use super::names::{NameKind, is_name_byte};
use super::signs::{Sign, Syntax};
use super::values::{Value, up_to};
use std::ops::Range;

const LONGEST_NAME_BYTES: usize = 80;
const SHORTEST_PASSWORD_BYTES: usize = 4;
const SHORTEST_TOKEN_BYTES: usize = 8;
/// A shorter word without quotes is taken for the name of a variable or a type.
const SHORTEST_BARE_PASSWORD_BYTES: usize = 6;
/// The same for a token that is all letters.
const SHORTEST_BARE_WORD_TOKEN_BYTES: usize = 24;
/// Words that follow `password:` in code and in messages.
const ORDINARY_WORDS: &str =
    "argument boolean flag hidden incorrect invalid missing number option optional password required string undefined";

/// The value of the name that holds the keyword at `keyword`.
pub(super) fn find(text: &str, keyword: Range<usize>) -> Option<FoundSecret> {
    let name_range = name_around(text, keyword);
    let name = &text[name_range.clone()];
    let sign = Sign::after(text, name, name_range.end)?;
    let kind = NameKind::of(name)?;
    // `/etc/passwd: Permission denied` names a file, and `PASS: TestName` is a test's result.
    let is_message = text[..name_range.start].ends_with('/') || name == "PASS";
    let value = Value::at(text, sign.value_start);
    let is_secret = match (sign.syntax, kind) {
        (Syntax::Code, _) if is_message && text[name_range.end..].starts_with(':') => false,
        (Syntax::QuotedName, NameKind::Password) if !value.is_quoted => {
            return numeric_password(text, name_range.end, &value);
        }
        (Syntax::QuotedName, _) if !value.is_quoted => false,
        (Syntax::Loose, NameKind::Password | NameKind::Secret(_)) => is_loose_secret(text, &value),
        (Syntax::Loose, _) => false,
        (_, NameKind::Authorization) => return authorization(text, &value),
        (_, NameKind::Cookie) => return cookies(text, &value),
        (syntax, NameKind::Password) => is_password(&value, syntax) || is_yaml_password(text, &value),
        (syntax, NameKind::Secret(_)) => is_token(&value, syntax),
        (syntax, NameKind::Doubtful(_)) => is_token(&value, syntax) && value.looks_random(),
    };
    (is_secret && !value.is_placeholder()).then(|| FoundSecret::new(value.whole_range(text), kind.mask_name()))
}

/// A sentence has `API key` in two words.
fn name_around(text: &str, keyword: Range<usize>) -> Range<usize> {
    let later_bytes = text_from(text, keyword.end, LONGEST_NAME_BYTES).bytes();
    let end = keyword.end + later_bytes.take_while(|byte| is_name_byte(*byte)).count();
    let earlier_bytes = bytes_before(text, keyword.start, LONGEST_NAME_BYTES).iter().rev();
    let start = keyword.start - earlier_bytes.take_while(|byte| is_name_byte(**byte)).count();
    if text[..start].ends_with("API ") { start - "API ".len()..end } else { start..end }
}

/// In a list of JSON's keys, the next string after a name is another name.
fn is_loose_secret(text: &str, value: &Value) -> bool {
    let is_key = text[value.range.end..].starts_with("\":");
    let is_one_word = value.text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=!@#".contains(&byte));
    value.looks_random() && value.has_digit() && is_one_word && !is_key
}

fn is_password(value: &Value, syntax: Syntax) -> bool {
    let is_ordinary = ORDINARY_WORDS.split(' ').any(|word| value.text.eq_ignore_ascii_case(word));
    if is_ordinary && !value.is_quoted {
        return false;
    }
    if value.is_quoted || syntax == Syntax::Literal {
        let is_flag = value.text.starts_with('-') && !value.looks_random();
        return value.text.len() >= SHORTEST_PASSWORD_BYTES && !is_flag && !value.follows_closing_quote();
    }
    value.text.len() >= SHORTEST_BARE_PASSWORD_BYTES && !is_code(value.text)
}

/// `password: my_old_pw`, to the end of the line. In a program, a comma would follow the name of a variable.
fn is_yaml_password(text: &str, value: &Value) -> bool {
    let after = &text[value.range.end..];
    let ends_line = after.is_empty() || after.starts_with(['\n', '\r', '"']);
    let is_snake_case =
        value.text.contains('_') && value.text.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_');
    text[..value.range.start].ends_with(": ")
        && ends_line
        && is_snake_case
        && value.text.len() >= SHORTEST_BARE_PASSWORD_BYTES
}

/// `"password": 123456`. The name's closing quote is at `name_end`.
fn numeric_password(text: &str, name_end: usize, value: &Value) -> Option<FoundSecret> {
    let digits = value.range.start..run_end(text, value.range.start, |byte| byte.is_ascii_digit());
    let is_whole_value = text[digits.end..].starts_with([',', '}', ' ', '\n', '\r']);
    let has_one_quote = text[name_end + 1..digits.start].trim() == ":";
    if digits.len() < SHORTEST_PASSWORD_BYTES || !is_whole_value || !has_one_quote {
        return None;
    }
    Some(FoundSecret { quote: name_end..name_end + 1, ..FoundSecret::new(digits, "password") })
}

fn is_token(value: &Value, syntax: Syntax) -> bool {
    let is_number = value.text.bytes().all(|byte| byte.is_ascii_digit());
    let is_code_or_flag = value.text.starts_with(['+', '-']) && !value.looks_random();
    if value.text.len() < SHORTEST_TOKEN_BYTES || value.text.contains(' ') || is_number || is_code_or_flag {
        return false;
    }
    if value.is_quoted || syntax == Syntax::Literal {
        return true;
    }
    let is_word = value.text.chars().all(char::is_alphabetic) && value.text.len() < SHORTEST_BARE_WORD_TOKEN_BYTES;
    !is_word && !is_code(value.text)
}

/// Whether a value without quotes is a call, a type, or the name of a variable.
fn is_code(value: &str) -> bool {
    const ENDINGS_OF_NAMES: [&str; 7] = ["Password", "Token", "Secret", "Key", "Credentials", "Source", "Str"];
    let without_number = value.trim_end_matches(char::is_numeric);
    let is_name = ENDINGS_OF_NAMES.iter().any(|ending| without_number.ends_with(ending));
    let is_path_of_names = value.contains(['.', '_', ':', '&', '*']) && !value.contains(char::is_numeric);
    let is_field = value.split_once('.').is_some_and(|(object, field)| {
        object.chars().all(char::is_lowercase)
            && field.starts_with(char::is_alphabetic)
            && field.bytes().all(is_name_byte)
    });
    value.contains(['(', '[', '{', '<']) || is_name || is_path_of_names || is_field
}

/// The scheme, such as `Bearer`, stays.
fn authorization(text: &str, header: &Value) -> Option<FoundSecret> {
    let scheme_length = run_end(header.text, 0, |byte| byte.is_ascii_alphabetic() || byte == b'-');
    let scheme_end = header.range.start + scheme_length;
    let has_scheme = text[scheme_end..].starts_with(' ');
    let scheme = header.text[..scheme_length].to_ascii_lowercase();
    let credentials = Value::at(text, if has_scheme { scheme_end + 1 } else { header.range.start });
    let is_plausible = if has_scheme && ["bearer", "basic", "token", "apikey"].contains(&&*scheme) {
        let is_word = credentials.text.chars().all(char::is_lowercase);
        credentials.text.len() >= SHORTEST_BARE_WORD_TOKEN_BYTES || !is_word
    } else {
        credentials.looks_random() && !is_code(credentials.text)
    };
    // A quote here closes the header's own string, and `token="…"` is an assignment of its own.
    let is_secret = is_plausible && !credentials.is_quoted && credentials.text != "token=";
    (is_secret && !credentials.is_placeholder())
        .then(|| FoundSecret::new(credentials.whole_range(text), "authorization"))
}

/// All the cookies of a header are one secret.
fn cookies(text: &str, first_cookie: &Value) -> Option<FoundSecret> {
    let (name, _) = first_cookie.text.split_once('=')?;
    let start = first_cookie.range.start;
    let content_start = start + name.len() + "=".len();
    let content = Value::at(text, content_start);
    let is_absent = content.is_quoted && quoted_cookie_end(text, content_start).is_none();
    if !name.bytes().all(is_name_byte) || content.is_variable() || is_absent {
        return None;
    }
    let mut end = start;
    loop {
        end += up_to(&text[end..], |character| "\"'`\n".contains(character)).len();
        let Some(after_quotes) = quoted_cookie_end(text, end) else { break };
        end = after_quotes;
    }
    Some(FoundSecret::new(start..start + text[start..end].trim_end().len(), "cookie"))
}

/// The end of the `"a1"` in `id="a1"`. No letter or digit follows a quote that closes the header's own string.
fn quoted_cookie_end(text: &str, position: usize) -> Option<usize> {
    let inside = text[position..].strip_prefix('"')?;
    if !text[..position].ends_with('=') || !inside.starts_with(char::is_alphanumeric) {
        return None;
    }
    let content = up_to(inside, |character| character == '"' || character.is_whitespace());
    let after_cookie = inside[content.len()..].strip_prefix('"')?;
    // Of a cookie that was cut short, the next quote closes a string of JSON.
    let is_cut_short = after_cookie.starts_with([',', ':', ']', '}']);
    (!is_cut_short).then_some(text.len() - after_cookie.len())
}
