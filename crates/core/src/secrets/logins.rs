//! Passwords in addresses and in `curl -u`, and the credentials after `Bearer` or `Basic`.

use super::found::{FoundSecret, bytes_before, text_from};
use super::values::{Value, up_to};
use memchr::memmem;

const LONGEST_LOGIN_BYTES: usize = 300;
/// How far before its `-u` the name of `curl` may stand. Other programs take `-u 1000:1000`.
const LONGEST_COMMAND_BYTES: usize = 400;

/// The password in `user:password@host`, which begins at `start`.
pub(super) fn in_address(text: &str, start: usize) -> Option<FoundSecret> {
    let rest = text_from(text, start, LONGEST_LOGIN_BYTES);
    let address = up_to(rest, |character| character.is_whitespace() || character == '"');
    let (user, after_user) = address.split_once(':')?;
    let is_port = after_user.trim_start_matches(char::is_numeric).starts_with(['/', '?', ',', '\'', ')']);
    if user.contains(['/', '?', '#', '[']) || (is_port && after_user.starts_with(char::is_numeric)) {
        return None;
    }
    // A password may hold an `@` too, so the last one before the path ends it.
    let first_sign = after_user.find('@')?;
    let host = up_to(&after_user[first_sign..], |character| "/?#,')".contains(character));
    let password = &after_user[..first_sign + host.rfind('@')?];
    password_unless_placeholder(&Value::new(start + user.len() + 1, password, false))
}

/// The password in the `user:password` that begins at `start`, after curl's flag.
pub(super) fn after_user_flag(text: &str, start: usize) -> Option<FoundSecret> {
    memmem::find(bytes_before(text, start, LONGEST_COMMAND_BYTES), b"curl")?;
    let login = Value::at(text, start);
    let (user, password) = login.text.split_once(':')?;
    password_unless_placeholder(&Value::new(login.range.start + user.len() + 1, password, login.is_quoted))
}

fn password_unless_placeholder(password: &Value) -> Option<FoundSecret> {
    if password.is_placeholder() {
        return None;
    }
    Some(FoundSecret::new(password.range.clone(), "password"))
}

/// With no header's name before it, only a word that looks random is taken for credentials.
pub(super) fn after_scheme(text: &str, start: usize) -> Option<FoundSecret> {
    let value = Value::at(text, start);
    let is_token = value.text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=._~-".contains(&byte));
    let has_digit_or_padding = value.text.contains(|character: char| character.is_numeric() || character == '=');
    let is_secret = is_token && has_digit_or_padding && value.looks_random() && !value.is_placeholder();
    is_secret.then(|| FoundSecret::new(value.range, "authorization"))
}
