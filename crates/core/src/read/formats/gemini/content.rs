//! The parts of a message's content, and what their texts begin with.

use crate::json::{JsonKind, Text, Value};
use crate::read::fields::parts;

pub(super) const SYSTEM_OPENING: &str = "System: ";
/// How the texts begin that Gemini CLI sends in a person's name.
const CONTEXT_OPENINGS: [&str; 4] = ["<session_context>", "<hook_context>", "This is the Gemini CLI.", SYSTEM_OPENING];
/// How many bytes at the start of a text are compared with an opening.
const OPENING_BYTES: usize = 60;

/// Content is a list of parts, or one part alone.
pub(super) fn each_part(content: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    let is_one_part = content.exists() && content.kind() != JsonKind::List;
    let only_part = is_one_part.then_some(content);
    content.only(JsonKind::List).items().chain(only_part)
}

pub(super) fn function_response(part: Value) -> Value {
    part.only(JsonKind::Object).get("functionResponse")
}

/// A message's content, without the parts that repeat its thoughts, calls or results.
pub(super) fn texts_of(message: Value) -> Vec<Text> {
    let content = message.get("content");
    if matches!(content.kind(), JsonKind::List | JsonKind::Object) {
        each_part(content).filter_map(text_of_part).collect()
    } else {
        parts(content).collect()
    }
}

fn text_of_part(part: Value) -> Option<Text> {
    let fields = part.only(JsonKind::Object);
    let is_thought = fields.get("thought").raw() == b"true";
    if is_thought || fields.get("functionCall").exists() || function_response(part).exists() {
        return None;
    }
    let text = fields.get("text").or(part).payload();
    if text.is_empty() { None } else { Some(text) }
}

pub(super) fn opens_with_any(text: &Text, openings: &[&str]) -> bool {
    let start = text.start(OPENING_BYTES);
    openings.iter().any(|opening| start.trim_start().starts_with(opening))
}

pub(super) fn is_context(text: &Text) -> bool {
    opens_with_any(text, &CONTEXT_OPENINGS)
}

pub(super) fn is_compaction_summary(text: &Text) -> bool {
    opens_with_any(text, &["<state_snapshot>", "<scratchpad>"])
}
