//! A request's messages: JSON in a string, OTLP's structured values, or an attribute for each part.

use crate::json::{JsonKind, Skim, Text, Value};
use std::collections::BTreeMap;

/// OTLP wraps a value in an object that names its type. Jaeger does not.
pub(super) fn unwrapped(value: Value) -> Value {
    value.only(JsonKind::Object).fields().next().unwrap_or(value)
}

/// The `values` of an `arrayValue` or of a `kvlistValue`.
fn otlp_values(container: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    container.only(JsonKind::Object).get("values").only(JsonKind::List).items()
}

/// The items of a JSON list or of an `arrayValue`.
fn items(list: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    let json_items = list.only(JsonKind::List).items();
    json_items.chain(otlp_values(list).map(unwrapped))
}

/// A field of a JSON object or of a `kvlistValue`.
fn field<'a>(object: Value<'a>, name: &str) -> Value<'a> {
    match otlp_values(object).find(|entry| entry.only(JsonKind::Object).get("key").is(name)) {
        Some(entry) => unwrapped(entry.get("value")),
        None => object.only(JsonKind::Object).get(name),
    }
}

/// A message's content is a list of parts, or one string.
fn texts(message: Value) -> Vec<Text> {
    let content = field(message, "parts").or(field(message, "content"));
    let text_parts = items(content).filter(|part| field(*part, "type").is("text"));
    let values = text_parts.map(|part| field(part, "content").or(field(part, "text"))).chain([content]);
    values.map(|value| value.only(JsonKind::String).text()).filter(|text| !text.is_empty()).collect()
}

/// The text of the last message of a role that has any.
pub(super) fn last_message_of(messages: Value, role: &str) -> Vec<Text> {
    let json_in_string = Skim::of(&messages.only(JsonKind::String).text());
    let messages = json_in_string.as_ref().map_or(messages, Skim::root);
    let of_role = items(messages).filter(|message| field(*message, "role").is(role));
    of_role.map(texts).filter(|texts| !texts.is_empty()).last().unwrap_or_default()
}

/// Messages whose attributes are numbered, and come in any order.
#[derive(Default)]
pub(super) struct NumberedMessages {
    by_number: BTreeMap<u32, NumberedMessage>,
}

#[derive(Default)]
struct NumberedMessage {
    is_from_person: bool,
    parts: BTreeMap<u32, Text>,
}

impl NumberedMessages {
    /// Takes a key without its prefix, such as `0.message.role`.
    pub fn read(&mut self, key: &str, value: Value) {
        let Some((number, rest)) = key.split_once('.') else { return };
        let Ok(number) = number.parse() else { return };
        let message = self.by_number.entry(number).or_default();
        let name = rest.strip_prefix("message.").unwrap_or(rest);
        if name == "role" {
            message.is_from_person = value.is("user");
        } else if let Some(part) = part_number(name) {
            let text = value.payload();
            if !text.is_empty() {
                message.parts.insert(part, text);
            }
        }
    }

    pub fn last_from_person(self) -> Vec<Text> {
        let last = self.by_number.into_values().rfind(|message| message.is_from_person && !message.parts.is_empty());
        last.map(NumberedMessage::into_texts).unwrap_or_default()
    }

    pub fn first(self) -> Vec<Text> {
        let first = self.by_number.into_values().find(|message| !message.parts.is_empty());
        first.map(NumberedMessage::into_texts).unwrap_or_default()
    }
}

impl NumberedMessage {
    fn into_texts(self) -> Vec<Text> {
        self.parts.into_values().collect()
    }
}

/// Which part of a message a key such as `contents.1.message_content.text` holds.
fn part_number(name: &str) -> Option<u32> {
    if name == "content" {
        return Some(0);
    }
    let number = name.strip_prefix("contents.")?.strip_suffix(".message_content.text")?;
    number.parse().ok()
}
