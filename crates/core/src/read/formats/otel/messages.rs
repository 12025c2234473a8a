//! A request's messages: JSON in a string, OTLP's structured values, or an attribute for each part.

use crate::json::{Kind, Skim, Text, Value};
use std::collections::BTreeMap;

/// OTLP wraps a value in an object that names its type. Jaeger does not.
pub(super) fn unwrapped(value: Value) -> Value {
    value.only(Kind::Object).fields().next().unwrap_or(value)
}

/// The items of a JSON list or of an `arrayValue`.
fn items(list: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    let structured = list.only(Kind::Object).get("values").only(Kind::List).items().map(unwrapped);
    list.only(Kind::List).items().chain(structured)
}

/// A field of a JSON object or of a `kvlistValue`.
fn field<'a>(object: Value<'a>, name: &str) -> Value<'a> {
    let object = object.only(Kind::Object);
    let mut entries = object.get("values").only(Kind::List).items().map(|entry| entry.only(Kind::Object));
    entries
        .find(|entry| entry.get("key").is(name))
        .map_or_else(|| object.get(name), |entry| unwrapped(entry.get("value")))
}

fn texts(message: Value) -> Vec<Text> {
    let content = field(message, "parts").or(field(message, "content"));
    let parts = items(content).filter(|part| field(*part, "type").is("text"));
    let texts = parts.map(|part| field(part, "content").or(field(part, "text"))).chain([content]);
    texts.map(|text| text.only(Kind::String).text()).filter(|text| !text.is_empty()).collect()
}

/// The text of the last message of a role that has any.
pub(super) fn last_said(messages: Value, role: &str) -> Vec<Text> {
    let skim = Skim::of(&messages.only(Kind::String).text());
    let messages = items(skim.as_ref().map_or(messages, Skim::root)).filter(|message| field(*message, "role").is(role));
    messages.map(texts).filter(|texts| !texts.is_empty()).last().unwrap_or_default()
}

/// Messages whose attributes are numbered, and come in any order.
#[derive(Default)]
pub(super) struct Numbered(BTreeMap<u32, Message>);

#[derive(Default)]
struct Message {
    is_from_person: bool,
    parts: BTreeMap<u32, Text>,
}

impl Numbered {
    /// Takes a key without its prefix, such as `0.message.role`.
    pub fn read(&mut self, key: &str, value: Value) -> Option<()> {
        let (number, rest) = key.split_once('.')?;
        let message = self.0.entry(number.parse().ok()?).or_default();
        let part = match rest.strip_prefix("message.").unwrap_or(rest) {
            "role" => {
                message.is_from_person = value.is("user");
                return None;
            }
            "content" => 0,
            rest => rest.strip_prefix("contents.")?.strip_suffix(".message_content.text")?.parse().ok()?,
        };
        message.parts.extend(Some((part, value.payload())).filter(|(_, text)| !text.is_empty()));
        Some(())
    }

    pub fn last_from_person(self) -> Vec<Text> {
        let last = self.0.into_values().rfind(|message| message.is_from_person && !message.parts.is_empty());
        last.map(|message| message.parts.into_values().collect()).unwrap_or_default()
    }

    pub fn first(self) -> Vec<Text> {
        let first = self.0.into_values().find(|message| !message.parts.is_empty());
        first.map(|message| message.parts.into_values().collect()).unwrap_or_default()
    }
}
