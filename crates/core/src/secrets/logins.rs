//! Passwords in addresses, and the credentials after `Bearer` or `Basic`.

use super::found::{FoundSecret, text_from};
use super::values::{Value, up_to};

const LONGEST_USER_BYTES: usize = 128;
const LONGEST_PASSWORD_BYTES: usize = 2048;

/// The password in `user:password@host`, or the token in `token@host`, which begins at `start`.
pub(super) fn in_address(text: &str, start: usize) -> Option<FoundSecret> {
    let ends_address = |character: char| character.is_whitespace() || character == '"';
    let ends_user = |character: char| ends_address(character) || ":/?#[".contains(character);
    let user = up_to(text_from(text, start, LONGEST_USER_BYTES), ends_user);
    let user_end = start + user.len();
    if !text[user_end..].starts_with(':') {
        let token = Value::new(start, user.split_once('@')?.0, false);
        let is_secret = token.looks_random() && token.has_digit() && !token.is_placeholder();
        return is_secret.then(|| FoundSecret::new(token.range, "token"));
    }
    let after_user = up_to(text_from(text, user_end + 1, LONGEST_PASSWORD_BYTES), ends_address);
    if begins_with_port_or_tag(after_user) {
        return None;
    }
    // A password may hold an `@` too, so the last one before the path ends it.
    let first_sign = after_user.find('@')?;
    let host = up_to(&after_user[first_sign..], |character| "/?#,')".contains(character));
    let password = &after_user[..first_sign + host.rfind('@')?];
    let password = Value::new(user_end + 1, password, false);
    (!password.is_placeholder()).then(|| FoundSecret::new(password.range, "password"))
}

/// As after the colon of `host:8080/a@b`, or of `node:18@sha256:…`.
fn begins_with_port_or_tag(text: &str) -> bool {
    let after_digits = text.trim_start_matches(char::is_numeric);
    let is_port = after_digits.len() < text.len() && after_digits.starts_with(['/', '?', ',', '\'', ')']);
    is_port || text.contains("@sha256:")
}

/// With no header's name before it, only a word that looks random is taken for credentials.
pub(super) fn after_scheme(text: &str, start: usize) -> Option<FoundSecret> {
    // In lower case it is an ordinary word.
    if text[..start].ends_with("basic ") {
        return None;
    }
    let value = Value::at(text, start);
    let is_token = value.text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=._~-".contains(&byte));
    let has_digit_or_padding = value.text.contains(|character: char| character.is_numeric() || character == '=');
    let is_secret = is_token && has_digit_or_padding && value.looks_random() && !value.is_placeholder();
    is_secret.then(|| FoundSecret::new(value.whole_range(text), "authorization"))
}
