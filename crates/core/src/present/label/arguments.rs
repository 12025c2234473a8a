//! Reads a call's arguments, and finds the command or the program in them.

use crate::json::{Encoding, JsonKind, Skim, Text, Value};
use crate::read::edits::string_among;
use crate::snapshot::Call;

/// Of arguments with more bytes than this, only the start is read.
const LARGEST_PARSED: usize = 2 << 20;
const START_BYTES: usize = 2000;
/// Each closes an object that was cut inside a string. The second is for a cut just after a backslash.
const CLOSINGS: [&str; 2] = ["…\"}", "\\…\"}"];

/// Arguments that are an object or a list. Huge ones are closed after their first members.
pub(super) fn parsed_arguments(call: &Call) -> Option<Skim> {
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

fn non_empty(text: Text) -> Option<Text> {
    if text.is_empty() { None } else { Some(text) }
}
