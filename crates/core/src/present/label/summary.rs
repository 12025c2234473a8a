//! Any arguments in a few words, for a call that has no better label.

use crate::json::{JsonKind, Value};
use crate::present::payload::one_line;
use std::cmp::Reverse;

const FIELDS_SHOWN: usize = 12;
/// How many members of a nested list or object are read.
const MEMBERS_READ: usize = 6;
/// How many levels of nesting are searched for a scalar.
const LEVELS_SEARCHED: usize = 8;
const KEY_BYTES: usize = 60;
const SCALAR_CHARACTERS: usize = 100;

/// `key: value`, with a list or an object given by its first words.
pub(super) fn of_arguments(arguments: Value) -> String {
    if arguments.kind() != JsonKind::Object {
        return of_value(arguments);
    }
    let fields = arguments.fields().take(FIELDS_SHOWN);
    let pairs: Vec<String> = fields.map(|field| format!("{}: {}", key_of(field), of_value(field))).collect();
    pairs.join(" · ")
}

fn of_value(value: Value) -> String {
    if is_scalar(value) {
        return of_scalar(value);
    }
    let count = members(value).count();
    if count == 0 {
        return "none".into();
    }
    let shown = shown_members(value);
    let more = count.saturating_sub(shown.len());
    let shown = shown.join(", ");
    if more > 0 && value.kind() == JsonKind::List { format!("{shown} (+{more})") } else { shown }
}

fn shown_members(value: Value) -> Vec<String> {
    if !members(value).all(is_scalar) {
        return representative_scalar(value).map(of_scalar).into_iter().collect();
    }
    let first_members = members(value).take(MEMBERS_READ);
    if value.kind() == JsonKind::Object {
        first_members.map(|field| format!("{} {}", key_of(field), of_scalar(field))).collect()
    } else {
        first_members.map(of_scalar).collect()
    }
}

/// The longest text says the most. Of several lists or objects, the first stands for all.
fn representative_scalar(mut value: Value) -> Option<Value> {
    let scalar_length = |member: Value| if is_scalar(member) { member.raw().len() } else { 0 };
    for _ in 0..LEVELS_SEARCHED {
        if is_scalar(value) {
            return Some(value);
        }
        // Of equals, `min_by_key` takes the first and `max_by_key` the last.
        value = members(value).take(MEMBERS_READ).min_by_key(|member| Reverse(scalar_length(*member)))?;
    }
    None
}

/// A list's items, or an object's fields.
fn members(value: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    value.only(JsonKind::List).items().chain(value.only(JsonKind::Object).fields())
}

fn is_scalar(value: Value) -> bool {
    !matches!(value.kind(), JsonKind::List | JsonKind::Object)
}

fn of_scalar(value: Value) -> String {
    if value.exists() { one_line(&value.payload(), SCALAR_CHARACTERS) } else { "null".into() }
}

fn key_of(field: Value) -> String {
    field.key().start(KEY_BYTES)
}
