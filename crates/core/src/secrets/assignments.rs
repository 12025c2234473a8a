//! Values that are known to be secret by their names: `DB_PASSWORD=…`, `"apiKey": "…"`, `--token …`, and headers.

use super::found::{FoundSecret, bytes_before, run_end, text_from};
use super::values::{Value, up_to};
use std::ops::Range;

/// Every name that is looked for holds one of these.
pub(super) const KEYWORDS: [&str; 8] = ["pass", "pwd", "secret", "token", "credential", "key", "auth", "cookie"];

const LONGEST_NAME_BYTES: usize = 80;
const LONGEST_HEADER_BYTES: usize = 8192;
const SHORTEST_PASSWORD_BYTES: usize = 4;
const SHORTEST_TOKEN_BYTES: usize = 8;
/// A shorter word without quotes is taken for the name of a variable or a type.
const SHORTEST_BARE_PASSWORD_BYTES: usize = 6;

/// What a name ends in, without its separators, and the kind of its value.
const NAME_ENDINGS: [(&str, NameKind); 22] = [
    ("password", NameKind::Password),
    ("passwd", NameKind::Password),
    ("passphrase", NameKind::Password),
    ("pwd", NameKind::Password),
    ("token", NameKind::Secret("token")),
    ("secret", NameKind::Secret("secret")),
    ("secretkeybase", NameKind::Secret("secret")),
    ("credential", NameKind::Secret("credentials")),
    ("credentials", NameKind::Secret("credentials")),
    ("apikey", NameKind::Secret("api-key")),
    ("accesskey", NameKind::Secret("key")),
    ("accountkey", NameKind::Secret("key")),
    ("encryptionkey", NameKind::Secret("key")),
    ("licensekey", NameKind::Secret("key")),
    ("masterkey", NameKind::Secret("key")),
    ("privatekey", NameKind::Secret("key")),
    ("secretkey", NameKind::Secret("key")),
    ("signingkey", NameKind::Secret("key")),
    ("subscriptionkey", NameKind::Secret("key")),
    ("authorization", NameKind::Authorization),
    ("auth", NameKind::Doubtful("credentials")),
    ("cookie", NameKind::Cookie),
];
/// Words that follow `password:` in code and in messages.
const ORDINARY_WORDS: [&str; 14] = [
    "boolean",
    "command",
    "hidden",
    "incorrect",
    "invalid",
    "missing",
    "number",
    "optional",
    "password",
    "permission",
    "required",
    "string",
    "undefined",
    "unknown",
];

#[derive(Clone, Copy)]
enum NameKind {
    Password,
    Secret(&'static str),
    /// The name has other uses too, so its value is a secret only if it looks random.
    Doubtful(&'static str),
    Authorization,
    Cookie,
}

impl NameKind {
    fn of(name: &str) -> Option<Self> {
        let letters = name.to_ascii_lowercase().replace(['_', '-', '.'], "");
        let letters = letters.trim_end_matches(char::is_numeric);
        if let Some((_, kind)) = NAME_ENDINGS.iter().find(|(ending, _)| letters.ends_with(ending)) {
            return Some(*kind);
        }
        if name.ends_with("_PASS") || name.ends_with("db_pass") {
            return Some(Self::Password);
        }
        name.ends_with("_KEY").then_some(Self::Doubtful("key"))
    }
}

struct Assignment<'a> {
    name: &'a str,
    value_start: usize,
    /// Where a value without quotes is text, as it is in a shell, and never the name of something in a program.
    is_literal: bool,
    /// In JSON and in code, what follows a name in quotes is text only if it is in quotes too.
    is_name_quoted: bool,
}

/// The value of the name that holds the keyword at `keyword`.
pub(super) fn find(text: &str, keyword: Range<usize>) -> Option<FoundSecret> {
    let assignment = Assignment::around(text, keyword)?;
    let value = assignment.value(text);
    if assignment.is_name_quoted && !value.is_quoted {
        return None;
    }
    let (is_secret, kind) = match NameKind::of(assignment.name)? {
        NameKind::Password => (assignment.is_password(&value), "password"),
        NameKind::Secret(kind) => (assignment.is_token(&value), kind),
        NameKind::Doubtful(kind) => (assignment.is_token(&value) && value.looks_random(), kind),
        NameKind::Authorization => return authorization(text, &value),
        NameKind::Cookie => return cookies(text, &value),
    };
    (is_secret && !value.is_placeholder()).then(|| FoundSecret::new(value.range, kind))
}

impl<'a> Assignment<'a> {
    fn around(text: &'a str, keyword: Range<usize>) -> Option<Self> {
        let bytes_after = text_from(text, keyword.end, LONGEST_NAME_BYTES).bytes();
        let end = keyword.end + bytes_after.take_while(|byte| is_name_byte(*byte)).count();
        let bytes_before = bytes_before(text, keyword.start, LONGEST_NAME_BYTES).iter().rev();
        let start = keyword.start - bytes_before.take_while(|byte| is_name_byte(**byte)).count();
        let name = &text[start..end];
        let after_name = text_from(text, end, LONGEST_NAME_BYTES);

        let is_flag = name.starts_with("--") && after_name.starts_with([' ', '=']);
        let is_variable = after_name.starts_with('=') && !name.contains(char::is_lowercase);
        let is_tag = text[..start].ends_with('<') && after_name.starts_with('>');
        if is_flag || is_tag || (is_variable && !after_name.starts_with("==")) {
            return Some(Self { name, value_start: end + 1, is_literal: true, is_name_quoted: false });
        }
        let after_quote = after_name.strip_prefix(['"', '\'']).map(|rest| rest.trim_start_matches(']'));
        let after_sign = without_sign(after_quote.unwrap_or(after_name).trim_start_matches([' ', '\t']))?;
        let value_start = end + after_name.len() - after_sign.trim_start_matches([' ', '\t']).len();
        Some(Self { name, value_start, is_literal: false, is_name_quoted: after_quote.is_some() })
    }

    fn value<'t>(&self, text: &'t str) -> Value<'t> {
        let value = Value::at(text, self.value_start);
        match value.text.split_once("</") {
            Some((inside_tags, _)) => Value::new(value.range.start, inside_tags, value.is_quoted),
            None => value,
        }
    }

    fn is_password(&self, value: &Value) -> bool {
        if value.is_quoted || self.is_literal {
            // A string that ends in `password: ` is followed by its own closing quote, and then by code.
            return value.text.len() >= SHORTEST_PASSWORD_BYTES && !value.text.starts_with([' ', ',', ')', '-', '}']);
        }
        let is_ordinary = ORDINARY_WORDS.iter().any(|word| value.text.eq_ignore_ascii_case(word));
        value.text.len() >= SHORTEST_BARE_PASSWORD_BYTES && !is_ordinary && !is_code(value.text)
    }

    fn is_token(&self, value: &Value) -> bool {
        let is_number = value.text.bytes().all(|byte| byte.is_ascii_digit());
        if value.text.len() < SHORTEST_TOKEN_BYTES
            || value.text.contains(' ')
            || value.text.starts_with('-')
            || is_number
        {
            return false;
        }
        if value.is_quoted || self.is_literal {
            return true;
        }
        let is_more_than_word = value.text.contains(|character: char| !character.is_alphabetic());
        !is_code(value.text) && (is_more_than_word || value.looks_random())
    }
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

/// What follows the sign of an assignment. `None` if the text begins with no such sign.
fn without_sign(text: &str) -> Option<&str> {
    if text.starts_with("==") || text.starts_with("::") {
        return None;
    }
    [":=", "=>", "=", ":"].into_iter().find_map(|sign| text.strip_prefix(sign))
}

/// Whether a value without quotes is a call, a type, or the name of a variable.
fn is_code(value: &str) -> bool {
    const ENDINGS_OF_NAMES: [&str; 7] = ["Password", "Token", "Secret", "Key", "Credential", "Credentials", "Source"];
    let has_digit = value.contains(char::is_numeric);
    let is_path_of_names = value.contains(['.', '_', ':', '&', '*']) && !has_digit;
    let has_brackets = value.contains(['(', '[', '{', '<']);
    has_brackets || is_path_of_names || ENDINGS_OF_NAMES.iter().any(|ending| value.ends_with(ending))
}

/// The scheme, such as `Bearer`, stays.
fn authorization(text: &str, header: &Value) -> Option<FoundSecret> {
    let scheme_end = run_end(text, header.range.start, |byte| byte.is_ascii_alphabetic() || byte == b'-');
    let scheme = text[header.range.start..scheme_end].to_ascii_lowercase();
    let has_scheme = text[scheme_end..].starts_with(' ');
    let credentials = Value::at(text, if has_scheme { scheme_end + 1 } else { header.range.start });
    let has_known_scheme = has_scheme && ["bearer", "basic", "token", "apikey"].contains(&&*scheme);
    let is_word = credentials.text.bytes().all(|byte| byte.is_ascii_lowercase()) && credentials.text.len() < 16;
    let is_plausible =
        if has_known_scheme { !is_word } else { credentials.looks_random() && !is_code(credentials.text) };
    // Here a quote closes the header's own string.
    let is_secret = is_plausible && !credentials.is_quoted && !credentials.is_placeholder();
    is_secret.then(|| FoundSecret::new(credentials.range, "authorization"))
}

/// All the cookies of a header are one secret.
fn cookies(text: &str, first_cookie: &Value) -> Option<FoundSecret> {
    let (name, content) = first_cookie.text.split_once('=')?;
    let start = first_cookie.range.start;
    if !name.bytes().all(is_name_byte) || Value::new(start, content, false).is_placeholder() {
        return None;
    }
    let header = up_to(text_from(text, start, LONGEST_HEADER_BYTES), |character| "\"'`\n".contains(character));
    Some(FoundSecret::new(start..start + header.trim_end().len(), "cookie"))
}
