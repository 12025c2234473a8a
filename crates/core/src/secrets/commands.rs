//! Passwords that follow a program's own flag, as in `curl -u me:…` and `mysql -p…`.

use super::found::{FoundSecret, is_inside_word, run_end, text_from};
use super::values::Value;
use std::ops::Range;

/// How far after a program's name its flag may stand.
const LONGEST_COMMAND_BYTES: usize = 1000;
const CURL_USER_FLAGS: [&str; 5] = ["--user ", "--user=", "--proxy-user ", "-u ", "-u"];
/// As in `find /var/lib/mysql -print`.
const FLAGS_OF_FIND: [&str; 5] = ["-path", "-perm", "-print", "-print0", "-prune"];
/// A line break after one of these does not end a command. Of ` \`, unescaping may leave only the space.
const LINE_CONTINUATIONS: [u8; 4] = [b'\\', b' ', b'\r', b'\n'];

pub(super) const PROGRAMS: [(&str, Program); 6] = [
    ("curl", Program::Curl),
    ("mysql", Program::WithPasswordFlag(&["-p"])),
    ("mariadb", Program::WithPasswordFlag(&["-p"])),
    ("sshpass", Program::WithPasswordFlag(&["-p ", "-p"])),
    ("docker login", Program::WithPasswordFlag(&["-p "])),
    ("redis-cli", Program::WithPasswordFlag(&["-a "])),
];

#[derive(Clone, Copy)]
pub(super) enum Program {
    Curl,
    /// Each way to write the flag, up to the password.
    WithPasswordFlag(&'static [&'static str]),
}

/// The passwords in the command whose program is named at `name`.
pub(super) fn find(text: &str, name: Range<usize>, program: Program) -> Vec<FoundSecret> {
    if is_inside_word(text, name.start) {
        return Vec::new();
    }
    let after_name = text_from(text, name.end, LONGEST_COMMAND_BYTES);
    // Where the program is named again another search begins, so no text is gone through twice.
    let arguments = after_name.split(&text[name.clone()]).next().unwrap_or_default();
    match program {
        Program::Curl => flag_starts(arguments, name.end).filter_map(|start| curl_password(text, start)).collect(),
        Program::WithPasswordFlag(spellings) => {
            let mut starts = flag_starts(first_command(arguments), name.end);
            let flag = starts.find_map(|start| Some(start..flag_end(text, start, spellings)?));
            flag.and_then(|flag| password_after(text, flag)).into_iter().collect()
        }
    }
}

/// `arguments` begins at `position`.
fn flag_starts(arguments: &str, position: usize) -> impl Iterator<Item = usize> {
    arguments.match_indices(" -").map(move |(offset, _)| position + offset + " ".len())
}

fn flag_end(text: &str, start: usize, spellings: &[&str]) -> Option<usize> {
    let spelling = spellings.iter().find(|spelling| text[start..].starts_with(*spelling))?;
    Some(start + spelling.len())
}

/// The password in `user:password`, if that follows the flag at `start`.
fn curl_password(text: &str, start: usize) -> Option<FoundSecret> {
    let letters_end = run_end(text, start + "-".len(), |byte| byte.is_ascii_alphabetic());
    // As in `-sSu`.
    let is_last_of_several = text[..letters_end].ends_with(['u', 'U']) && text[letters_end..].starts_with(' ');
    let login_start = if is_last_of_several { letters_end + 1 } else { flag_end(text, start, &CURL_USER_FLAGS)? };
    let login = Value::at(text, login_start);
    let (user, _) = login.text.split_once(':')?;
    password_within(text, &login, user.len() + ":".len())
}

fn password_after(text: &str, flag: Range<usize>) -> Option<FoundSecret> {
    let value = Value::at(text, flag.end);
    let is_flag_of_find = FLAGS_OF_FIND.contains(&&text[flag.start..value.range.end]);
    // As in `docker run --name mysql -p3306:3306`.
    let is_port_mapping = value.text.split_once(':').is_some_and(|(first, _)| first.parse::<u16>().is_ok());
    let ends_json_key = text[flag.end..].starts_with("\":");
    if is_flag_of_find || is_port_mapping || ends_json_key {
        return None;
    }
    password_within(text, &value, 0)
}

/// The password that a value holds from an offset on.
fn password_within(text: &str, value: &Value, offset: usize) -> Option<FoundSecret> {
    let password = Value::new(value.range.start + offset, &value.text[offset..], value.is_quoted);
    let follows_code_span = text[..value.range.start].ends_with('`');
    if password.is_placeholder() || follows_code_span || (value.is_quoted && value.follows_closing_quote()) {
        return None;
    }
    let range = password.range.start..value.whole_range(text).end;
    (!range.is_empty()).then(|| FoundSecret::new(range, "password"))
}

/// The text up to a `;`, `|`, `&&` or line break that is not in quotes.
fn first_command(text: &str) -> &str {
    let bytes = text.as_bytes();
    let mut open_quote = None;
    for (offset, &byte) in bytes.iter().enumerate() {
        let is_continued = offset > 0 && LINE_CONTINUATIONS.contains(&bytes[offset - 1]);
        let is_separator = matches!(bytes[offset..], [b';' | b'|', ..] | [b'&', b'&', ..]);
        match open_quote {
            Some(quote) if quote == byte => open_quote = None,
            Some(_) => {}
            None if matches!(byte, b'"' | b'\'') => open_quote = Some(byte),
            None if is_separator || (byte == b'\n' && !is_continued) => return &text[..offset],
            None => {}
        }
    }
    text
}
