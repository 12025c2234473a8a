//! Passwords that follow a program's own flag, as in `curl -u me:…` and `mysql -p…`.

use super::found::{FoundSecret, run_end, text_from};
use super::values::Value;
use std::ops::Range;

/// How far after a program's name its flag may stand.
const LONGEST_COMMAND_BYTES: usize = 1000;
/// A line break after one of these does not end a command. Unescaping leaves only the space of ` \`.
const LINE_CONTINUATIONS: [u8; 6] = *b" \\`^\r\n";

pub(super) const PROGRAMS: [(&str, Flag); 6] = [
    ("curl", Flag::CurlUser),
    ("mysql", Flag::Password(&["-p"])),
    ("mariadb", Flag::Password(&["-p"])),
    ("sshpass", Flag::Password(&["-p ", "-p"])),
    ("docker login", Flag::Password(&["-p "])),
    ("redis-cli", Flag::Password(&["-a "])),
];

#[derive(Clone, Copy)]
pub(super) enum Flag {
    /// It is followed by `user:password`.
    CurlUser,
    /// Each way to write it, up to the password.
    Password(&'static [&'static str]),
}

/// The password in the command whose program is named at `name`.
pub(super) fn find(text: &str, name: Range<usize>, flag: Flag) -> Option<FoundSecret> {
    let arguments = arguments_after(text, name.clone());
    let mut flag_starts = arguments.match_indices(" -").map(|(offset, _)| name.end + offset + " ".len());
    let value_start = flag_starts.find_map(|start| flag.end(text, start))?;
    let value = Value::at(text, value_start);
    // As in `docker run --name mysql -p3306:3306`.
    let is_port_mapping = value.text.split_once(':').is_some_and(|(first, _)| first.parse::<u16>().is_ok());
    let password_start = match flag {
        Flag::CurlUser => value.text.find(':')? + 1,
        Flag::Password(_) if is_port_mapping => return None,
        Flag::Password(_) => 0,
    };
    let password = Value::new(value.range.start + password_start, &value.text[password_start..], value.is_quoted);
    let range = password.range.start..value.whole_range(text).end;
    (!password.is_placeholder()).then(|| FoundSecret::new(range, "password"))
}

impl Flag {
    /// Where the value begins, if this is the flag at `start`.
    fn end(self, text: &str, start: usize) -> Option<usize> {
        let spellings = match self {
            Self::CurlUser => &["--user ", "--user=", "--proxy-user ", "-u ", "-u"],
            Self::Password(spellings) => spellings,
        };
        if let Some(spelling) = spellings.iter().find(|spelling| text[start..].starts_with(*spelling)) {
            return Some(start + spelling.len());
        }
        let letters_end = run_end(text, start + 1, |byte| byte.is_ascii_alphabetic());
        // As in `-sSu`.
        let ends_in_user_flag = text[..letters_end].ends_with(['u', 'U']) && text[letters_end..].starts_with(' ');
        (matches!(self, Self::CurlUser) && ends_in_user_flag).then_some(letters_end + 1)
    }
}

/// They end with the command, or where the program is named again, so that no text is gone through twice.
fn arguments_after(text: &str, name: Range<usize>) -> &str {
    let rest = text_from(text, name.end, LONGEST_COMMAND_BYTES);
    let bytes = rest.as_bytes();
    let mut open_quote = None;
    for (offset, &byte) in bytes.iter().enumerate() {
        let is_continued = offset > 0 && LINE_CONTINUATIONS.contains(&bytes[offset - 1]);
        let ends_command =
            matches!(bytes[offset..], [b';' | b'|', ..] | [b'&', b'&', ..]) || (byte == b'\n' && !is_continued);
        let is_named_again = bytes[offset..].starts_with(text[name.clone()].as_bytes());
        if is_named_again || (ends_command && open_quote.is_none()) {
            return &rest[..offset];
        }
        if open_quote == Some(byte) {
            open_quote = None;
        } else if open_quote.is_none() && matches!(byte, b'"' | b'\'') {
            open_quote = Some(byte);
        }
    }
    rest
}
