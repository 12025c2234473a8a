//! Reads a call's arguments, and finds the command, the program or the description in them.

use crate::json::{Encoding, JsonKind, Skim, Text, Value};
use crate::read::edits::string_among;
use crate::snapshot::Call;

/// Of arguments with more bytes than this, only the start is read.
const LARGEST_PARSED: usize = 2 << 20;
const START_BYTES: usize = 2000;
/// How much of a program is searched for its first line.
const CODE_BYTES: usize = 2000;
/// Each closes an object that was cut inside a string. The second is for a cut just after a backslash.
const CLOSINGS: [&str; 2] = ["…\"}", "\\…\"}"];

/// Arguments that are an object or a list. Huge ones are closed after their first members.
pub(crate) fn parsed_arguments(call: &Call) -> Option<Skim> {
    if call.arguments.raw().len() <= LARGEST_PARSED {
        return object_or_list(&call.arguments);
    }
    let start = call.arguments.start(START_BYTES);
    CLOSINGS.into_iter().find_map(|closing| {
        let closed = Text::owned(format!("{start}{closing}").into(), Encoding::Json);
        object_or_list(&closed)
    })
}

fn object_or_list(text: &Text) -> Option<Skim> {
    Skim::of(text).filter(|skim| matches!(skim.root().kind(), JsonKind::Object | JsonKind::List))
}

/// A shell command, given as a string or as a list of words.
pub(crate) fn command(arguments: Value) -> Option<Text> {
    let object = arguments.only(JsonKind::Object);
    let command = object.get("command").or(object.get("cmd")).or(arguments.only(JsonKind::List));
    let words: Vec<Value> = command.only(JsonKind::List).items().collect();
    match words[..] {
        [] => non_empty(command.only(JsonKind::String).text()),
        [_shell, flag, script] if flag.is("-c") || flag.is("-lc") => Some(script.payload()),
        _ => {
            let words: Vec<String> = words.iter().map(|word| word.payload().to_string()).collect();
            Some(words.join(" ").as_str().into())
        }
    }
}

pub(crate) fn program(arguments: Value) -> Option<Text> {
    non_empty(string_among(arguments, &["code", "script", "input"]).text())
}

/// What the agent said that a call was for.
pub(crate) fn description(arguments: Value) -> Option<Text> {
    let meta = arguments.only(JsonKind::Object).get("meta");
    let own = string_among(arguments, &["description", "task_name"]).text();
    non_empty(own.or(string_among(meta, &["description", "name"]).text()))
}

/// A subagent's description, or else what it was told.
pub(crate) fn task(arguments: Value) -> Option<Text> {
    description(arguments).or_else(|| non_empty(string_among(arguments, &["prompt", "message", "objective"]).text()))
}

/// A program's description, or else its first line.
pub(crate) fn purpose_of_program(arguments: Value) -> Option<Text> {
    description(arguments).or_else(|| program(arguments).map(|code| first_line_of_code(&code)))
}

/// A program's first line is often a comment that says what it is for.
pub(crate) fn first_line_of_code(code: &Text) -> Text {
    let start = code.start(CODE_BYTES);
    let mut lines = start.lines().map(|line| line.trim().trim_start_matches("//").trim());
    lines.find(|line| !line.is_empty() && !line.starts_with('@')).unwrap_or_default().into()
}

fn non_empty(text: Text) -> Option<Text> {
    if text.is_empty() { None } else { Some(text) }
}
