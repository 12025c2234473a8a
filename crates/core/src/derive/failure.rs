//! The line in which a failed call says what went wrong.

use super::Run;
use crate::json::{Encoding, Text};
use crate::read::vocabulary::{Action, Vocabulary};
use crate::snapshot::{Call, Instant, Length, NodeId, NoteKind, Stop};
use regex_lite::Regex;
use std::sync::LazyLock;

/// How many of a result's text parts are read.
const MOST_RESULT_PARTS: usize = 3;
/// Of a long output, only this much of each end is read.
const END_BYTES: usize = 4000;
/// An output with more lines than this is not summed up by its first one.
const SHORT_OUTPUT_LINES: usize = 10;
/// A call that ends this soon before its turn is aborted was ended by that.
const ABORT_DELAY: Length = Length::from_milliseconds(150);

static COLOUR_CODE: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*m").ok());
/// Such as `fatal:`, `TypeError:`, `error[E0308]:` and `a.c:3: error:`.
static ERROR_LABEL: LazyLock<Option<Regex>> = LazyLock::new(|| {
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
    let vocabulary = run.vocabulary(call);
    let action = run.action(call);
    let has_timed_out = call.details.as_ref().is_some_and(|details| details.stopped == Some(Stop::Timeout));
    texts_to_search(call).find_map(|text| {
        let text = without_colours(both_ends(text));
        let lines: Vec<&str> = text.lines().map(str::trim_end).filter(|line| !is_preamble(line, vocabulary)).collect();
        if has_timed_out { timeout_line(&lines).map(String::from) } else { reason_among(&lines, action) }
    })
}

/// Like [`reason`], but a call that was cancelled or cut off has no error of its own.
pub(super) fn own_reason(run: Run, id: NodeId) -> Option<String> {
    let node = run.node(id);
    let call = node.call().filter(|_| !node.was_cut_off() && !was_cancelled(run, id))?;
    reason(run, call)
}

fn was_cancelled(run: Run, call: NodeId) -> bool {
    let node = run.node(call);
    if node.details().is_some_and(|details| details.error_name.raw() == b"cancelled") {
        return true;
    }
    let Some(abort) = abort_time(run, run.outline()[call].turn) else { return false };
    node.span.end().is_some_and(|end| end.shifted(ABORT_DELAY.nanoseconds()) >= abort)
}

/// When a turn was aborted, if it was.
fn abort_time(run: Run, turn: NodeId) -> Option<Instant> {
    let last = run.node(run.node(turn).links.last_child?);
    let note = last.note()?;
    let is_abort = note.kind == NoteKind::Ending && note.label.raw() == b"aborted";
    if is_abort { last.span.end() } else { None }
}

/// The texts that may hold the reason, the likeliest first.
fn texts_to_search(call: &Call) -> impl Iterator<Item = &Text> {
    let stated_reason = call.details.iter().map(|details| &details.error_reason);
    let results = call.results().filter(|part| part.encoding != Encoding::Json).take(MOST_RESULT_PARTS);
    let error_names = call.details.iter().flat_map(|details| [&details.error_name, &details.error_code]);
    stated_reason.chain(results).chain(error_names)
}

fn both_ends(text: &Text) -> String {
    let length = text.raw().len();
    if length <= 2 * END_BYTES {
        return text.to_string();
    }
    let start = text.start(END_BYTES);
    let end = text.piece(length - END_BYTES, END_BYTES).to_string();
    let whole_lines = end.split_once('\n').map_or(end.as_str(), |(_cut_line, rest)| rest);
    format!("{start}\n{whole_lines}")
}

fn without_colours(text: String) -> String {
    match &*COLOUR_CODE {
        Some(colour_code) if text.contains('\x1b') => colour_code.replace_all(&text, "").into_owned(),
        _ => text,
    }
}

fn is_preamble(line: &str, vocabulary: &Vocabulary) -> bool {
    vocabulary.preamble.iter().any(|words| line.starts_with(words))
}

fn timeout_line<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let line = lines.iter().rfind(|line| {
        let line = line.to_lowercase();
        line.contains("timed out") || line.contains("timeout")
    })?;
    Some(without_error_tags(line))
}

/// A tool says what is wrong first. A command's output has it anywhere, so the most specific kind of line is taken.
fn reason_among(lines: &[&str], action: Action) -> Option<String> {
    let worded: Vec<&str> = lines.iter().map(|line| without_error_tags(line)).filter(|line| has_words(line)).collect();
    if let Some(line) = python_exception(lines).or_else(|| hook_output(&worded)) {
        return Some(line.into());
    }
    let first_line = lines.iter().copied().find(|line| !line.is_empty());
    let is_json = matches!(first_line, Some("{" | "["));
    let is_output = matches!(action, Action::Command | Action::Program);
    if !is_output
        && !is_json
        && let Some(&first) = worded.first()
    {
        return Some(first.into());
    }
    if let Some(message) = json_error(&worded) {
        return Some(message);
    }
    if let Some(message) = powershell_message(&worded) {
        return Some(message.into());
    }

    let not_warnings: Vec<&str> = worded.iter().copied().filter(|line| !is_warning(line)).collect();
    let failure_lines: Vec<&str> = not_warnings.iter().copied().filter(|line| mentions_failure(line)).collect();
    if let Some(&labelled) = failure_lines.iter().find(|line| has_error_label(line)) {
        return Some(labelled.into());
    }
    if !is_json && let Some(&first) = failure_lines.first() {
        return Some(first.into());
    }
    if worded.len() > SHORT_OUTPUT_LINES {
        return None;
    }
    not_warnings.first().copied().map(String::from)
}

fn has_words(line: &str) -> bool {
    line.chars().any(char::is_alphanumeric)
}

fn is_warning(line: &str) -> bool {
    const PREFIX: &str = "warn";
    line.get(..PREFIX.len()).is_some_and(|start| start.eq_ignore_ascii_case(PREFIX))
}

fn mentions_failure(line: &str) -> bool {
    let padded = format!(" {}", line.to_lowercase());
    let without_zero_counts = padded.replace(" 0 fail", "").replace(" 0 error", "");
    FAILURE_WORDS.iter().any(|words| without_zero_counts.contains(words))
}

fn has_error_label(line: &str) -> bool {
    ERROR_LABEL.as_ref().is_some_and(|label| label.is_match(line))
}

/// Python writes the exception after the indented frames of its last traceback.
fn python_exception<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let start = lines.iter().rposition(|line| line.ends_with("Traceback (most recent call last):"))?;
    lines[start + 1..].iter().copied().find(|line| has_words(line) && !line.starts_with(' '))
}

/// That a hook failed says less than what it printed.
fn hook_output<'a>(lines: &[&'a str]) -> Option<&'a str> {
    match lines {
        [first, second, ..] if first.contains("failed with code") => second.strip_prefix("Stderr: "),
        _ => None,
    }
}

/// The first line of an error's message in indented JSON.
fn json_error(lines: &[&str]) -> Option<String> {
    let quoted = json_error_string(lines).or_else(|| json_error_message(lines))?;
    let text: String = serde_json::from_str(quoted.trim_end_matches(',')).ok()?;
    text.lines().map(str::trim).find(|line| has_words(line)).map(String::from)
}

/// The value of an `error` field that is a string.
fn json_error_string<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let mut values = lines.iter().filter_map(|line| line.strip_prefix(r#""error": "#));
    values.find(|value| value.starts_with('"'))
}

/// The value of the first `message` after a `status` of `error`, or after the start of an `error` object.
fn json_error_message<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let start = lines.iter().position(|line| line.starts_with(r#""status": "error""#) || *line == r#""error": {"#)?;
    lines[start..].iter().find_map(|line| line.strip_prefix(r#""message": "#))
}

/// PowerShell writes its message under the line of the script that failed.
fn powershell_message<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let start = lines.iter().position(|line| *line == "Line |")?;
    lines[start..].iter().find_map(|line| line.strip_prefix("| "))
}

/// Agents wrap an error in a tag whose name ends in `error`.
fn without_error_tags(line: &str) -> &str {
    let is_error_tag = |tag: &str| tag.ends_with("error") && !tag.contains(' ');
    let mut line = line.trim();
    if let Some(opened) = line.strip_prefix('<')
        && let Some((tag, content)) = opened.split_once('>')
        && is_error_tag(tag)
    {
        line = content;
    }
    if let Some(closed) = line.strip_suffix('>')
        && let Some((content, tag)) = closed.rsplit_once("</")
        && is_error_tag(tag)
    {
        line = content;
    }
    line
}
