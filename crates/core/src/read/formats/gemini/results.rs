//! What a call's result says: its text, its errors, and how a command ended.

use super::content::function_response;
use super::vocabulary::VOCABULARY;
use crate::json::{JsonKind, Value};
use crate::read::fields::leading_number;
use crate::read::vocabulary::Action;
use crate::snapshot::{Call, Stop};

/// The error that Gemini CLI gives a call whose result it finds missing.
const NEVER_ANSWERED: &str = "Operation interrupted or cancelled.";
const BACKGROUND_OPENINGS: [&str; 2] = ["Command is running in background", "Command moved to background"];
const TIMEOUT_OPENING: &str = "Command was automatically cancelled because it exceeded the timeout";
/// How the lines begin that follow a command's own output.
const TRAILER_OPENINGS: [&str; 7] = [
    "Error: ",
    "Exit Code: ",
    "Signal: ",
    "Background PIDs: ",
    "Process Group PGID: ",
    "</untrusted_context>",
    "[Exit Code: ",
];
/// How many bytes at the start of a result are compared with an opening.
const OPENING_BYTES: usize = 120;
/// How many bytes at the end of a result are searched for its trailer.
const TRAILER_BYTES: usize = 600;

pub(super) fn is_never_answered(function_response: Value) -> bool {
    function_response.get("response").only(JsonKind::Object).get("error").is(NEVER_ANSWERED)
}

pub(super) fn is_in_background(call: &Call) -> bool {
    is_command(call) && result_opens_with_any(call, &BACKGROUND_OPENINGS)
}

/// Writes what the model was sent.
pub(super) fn write_result<'a>(call: &mut Call, parts: impl IntoIterator<Item = Value<'a>>) {
    let mut texts = Vec::new();
    for part in parts {
        let response = function_response(part).get("response");
        let output = response.only(JsonKind::Object).get("output");
        let error = response.only(JsonKind::Object).get("error");
        call.is_error |= error.exists() && !error.is(NEVER_ANSWERED);
        if output.exists() || error.exists() {
            texts.push(output.payload());
            texts.push(error.payload());
        } else {
            let whole = response.or(part.only(JsonKind::Object).get("text")).or(part);
            texts.push(whole.payload());
        }
    }
    call.set_results(texts.into_iter().filter(|text| !text.is_empty()));
    if is_command(call) {
        write_command_ending(call);
    }
}

/// Writes the status of a call that has ended, and what the screen showed of it.
pub(super) fn write_status(call: &mut Call, logged_call: Value) {
    let status = logged_call.get("status");
    let display = logged_call.get("resultDisplay");
    call.is_error |= !status.is("success");
    if call.results().next().is_none() {
        call.result = display.only(JsonKind::String).text();
    }
    if status.is("cancelled") {
        call.details_mut().error_name = status.text();
    }
    let diff = display.only(JsonKind::Object).get("fileDiff");
    if diff.exists() {
        call.details_mut().changes = diff.json();
    }
}

fn write_command_ending(call: &mut Call) {
    let tail_start = call.result.raw().len().saturating_sub(TRAILER_BYTES);
    let tail = call.result.piece(tail_start, TRAILER_BYTES).to_string();
    call.set_exit_code(number_in_trailer(&tail, "Exit Code: "));
    if result_opens_with_any(call, &[TIMEOUT_OPENING]) {
        call.details_mut().stopped = Some(Stop::Timeout);
    } else if number_in_trailer(&tail, "Signal: ").is_some_and(|signal| signal > 0) {
        call.details_mut().stopped = Some(Stop::Signal);
    }
}

fn number_in_trailer(tail: &str, label: &str) -> Option<i32> {
    let is_trailer = |line: &&str| TRAILER_OPENINGS.iter().any(|opening| line.starts_with(opening));
    let trailer = tail.lines().rev().take_while(is_trailer);
    let mut values = trailer.filter_map(|line| line.trim_start_matches('[').strip_prefix(label));
    values.find_map(|value| leading_number(value.as_bytes()))
}

fn is_command(call: &Call) -> bool {
    VOCABULARY.action(call.name.as_deref().unwrap_or_default()) == Action::Command
}

/// Looks inside the result's wrapper, if it has one.
fn result_opens_with_any(call: &Call, openings: &[&str]) -> bool {
    let start = call.result.start(OPENING_BYTES);
    let unwrapped = start.trim_start_matches("<untrusted_context>\n");
    openings.iter().any(|opening| unwrapped.starts_with(opening))
}
