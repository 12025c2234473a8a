//! The line in which a failed call says what went wrong.

use super::Run;
use crate::json::{Encoding, Text};
use crate::read::vocabulary::Action;
use crate::snapshot::{Call, Stop};
use regex_lite::Regex;
use std::sync::LazyLock;

/// Of a long output, only this much of each end is read.
const END_BYTES: usize = 4000;
/// The first line of a longer output is only where that began.
const SHORT_OUTPUT_LINES: usize = 10;

static COLOUR: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*m").ok());
/// Such as `fatal:`, `TypeError:`, `error[E0308]:` and `a.c:3: error:`.
static ERROR_MARK: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"(?i)^(\S+ )?[\w.]*(error|exception|fatal|panic)(\[\w+\]| \w*\d+)?: *[^ (]|^--- FAIL|panicked at").ok()
});
const FAILURE_WORDS: [&str; 14] = [
    "fail",
    "error",
    "fatal",
    "exception",
    "panic",
    "not found",
    "no such",
    "denied",
    "cannot",
    "can't",
    "could not",
    "unable to",
    "invalid",
    "refused",
];

/// `None` if the call gives no reason, as when a command only exits with a code.
pub(crate) fn reason(run: Run, call: &Call) -> Option<String> {
    let (vocabulary, action) = run.meaning(call);
    let details = call.details.as_deref();
    let results = call.results().filter(|part| part.encoding != Encoding::Json).take(3);
    let said = details.map(|details| &details.error_reason).into_iter().chain(results);
    let names = details.into_iter().flat_map(|details| [&details.error_name, &details.error_code]);
    said.chain(names).find_map(|part| {
        let text = both_ends(part);
        let is_own = |line: &&str| !vocabulary.preamble.iter().any(|words| line.starts_with(words));
        let lines: Vec<&str> = text.lines().map(str::trim_end).filter(is_own).collect();
        if details.is_some_and(|details| details.stopped == Some(Stop::Timeout)) {
            let says_so =
                |line: &&&str| ["timed out", "timeout"].iter().any(|words| line.to_lowercase().contains(words));
            return lines.iter().rfind(says_so).map(|line| without_tags(line).into());
        }
        reason_among(&lines, matches!(action, Action::Command | Action::Program))
    })
}

fn both_ends(part: &Text) -> String {
    let length = part.raw().len();
    let text = if length <= 2 * END_BYTES {
        part.to_string()
    } else {
        let end = part.piece(length - END_BYTES, END_BYTES).to_string();
        format!("{}\n{}", part.start(END_BYTES), end.split_once('\n').map_or(&*end, |(_, whole_lines)| whole_lines))
    };
    match COLOUR.as_ref().filter(|_| text.contains('\x1b')) {
        Some(colour) => colour.replace_all(&text, "").into_owned(),
        None => text,
    }
}

/// A tool says what is wrong first. A command's output has it anywhere, so the most telling kind of line is taken.
fn reason_among(lines: &[&str], is_output: bool) -> Option<String> {
    let plain: Vec<&str> = lines.iter().map(|line| without_tags(line)).filter(|line| has_words(line)).collect();
    let is_json = lines.iter().find(|line| !line.is_empty()).is_some_and(|line| matches!(*line, "{" | "["));
    let first = plain.first().copied().filter(|_| !is_json);
    if let Some(found) = exception(lines).or_else(|| hook_output(&plain)).or(first.filter(|_| !is_output)) {
        return Some(found.into());
    }
    if let Some(message) = json_error(&plain) {
        return Some(message);
    }
    let telling: Vec<&str> = plain.iter().copied().filter(|line| !is_warning(line)).collect();
    let failing: Vec<&str> = telling.iter().copied().filter(|line| tells_of_failure(line)).collect();
    let has_mark = |line: &&str| ERROR_MARK.as_ref().is_some_and(|mark| mark.is_match(line));
    let found = powershell_message(&plain)
        .or_else(|| failing.iter().copied().find(has_mark))
        .or_else(|| failing.first().copied().filter(|_| !is_json))
        .or_else(|| telling.first().copied().filter(|_| plain.len() <= SHORT_OUTPUT_LINES));
    found.map(String::from)
}

fn has_words(line: &str) -> bool {
    line.chars().any(char::is_alphanumeric)
}

fn is_warning(line: &str) -> bool {
    line.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("warn"))
}

fn tells_of_failure(line: &str) -> bool {
    let line = format!(" {}", line.to_lowercase()).replace(" 0 fail", "").replace(" 0 error", "");
    FAILURE_WORDS.iter().any(|words| line.contains(words))
}

/// Python writes it after the indented frames of its last traceback.
fn exception<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let start = lines.iter().rposition(|line| line.ends_with("Traceback (most recent call last):"))?;
    lines[start + 1..].iter().copied().find(|line| has_words(line) && !line.starts_with(' '))
}

/// That a hook failed says less than what it printed.
fn hook_output<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let [first, second, ..] = lines else { return None };
    second.strip_prefix("Stderr: ").filter(|_| first.contains("failed with code"))
}

/// From indented JSON: an `error`, or the `message` after a `status` that is one.
fn json_error(lines: &[&str]) -> Option<String> {
    let failed = lines.iter().position(|line| line.starts_with(r#""status": "error""#) || *line == r#""error": {"#);
    let message = || lines[failed?..].iter().find_map(|line| line.strip_prefix(r#""message": "#));
    let quoted = lines.iter().find_map(|line| line.strip_prefix(r#""error": "#).filter(|value| value.starts_with('"')));
    let text: String = serde_json::from_str(quoted.or_else(message)?.trim_end_matches(',')).ok()?;
    text.lines().map(str::trim).find(|line| has_words(line)).map(String::from)
}

/// It stands under the line of the script that it is about.
fn powershell_message<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let start = lines.iter().position(|line| *line == "Line |")?;
    lines[start..].iter().find_map(|line| line.strip_prefix("| "))
}

/// Agents wrap an error in a tag whose name says that it is one.
fn without_tags(line: &str) -> &str {
    let is_wrapper = |tag: &str| tag.ends_with("error") && !tag.contains(' ');
    let inside = line.trim().strip_prefix('<').and_then(|rest| rest.split_once('>')).filter(|(tag, _)| is_wrapper(tag));
    let line = inside.map_or(line.trim(), |(_, rest)| rest);
    line.strip_suffix('>')
        .and_then(|rest| rest.rsplit_once("</"))
        .filter(|(_, tag)| is_wrapper(tag))
        .map_or(line, |(rest, _)| rest)
}
