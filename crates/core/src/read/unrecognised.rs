//! What is said of an input whose format, or whose types of record, are not known.

use super::formats::FORMATS;
use crate::error::error;
use crate::json::Value;
use crate::phrase::{Phrase, phrase};
use crate::snapshot::{Snapshot, Warning, Warnings};
use crate::{Error, ErrorKind};
use std::cmp::Reverse;

const LISTED_KEYS: usize = 6;
const LISTED_KEY_BYTES: usize = 40;
const LISTED_TYPES: usize = 6;

/// A record's first keys, which show what kind of JSON it is.
pub(super) fn list_keys(record: Value) -> String {
    let fields = record.fields().take(LISTED_KEYS);
    let keys: Vec<_> = fields.map(|field| field.key().start(LISTED_KEY_BYTES)).collect();
    keys.join(", ")
}

/// The refusal for JSON that is of no known format. `keys` is from [`list_keys`].
pub(super) fn other_json(keys: &str) -> Error {
    let known = list_agents();
    error!(
        Unrecognised,
        "This is JSON of another kind (its fields: {keys}), not a snapshot or a log that Sublane reads ({known}).",
        "这是另一类 JSON（字段：{keys}），不是快照，也不是 Sublane 能读取的日志（{known}）。"
    )
}

fn list_agents() -> String {
    let mut names = Vec::new();
    for format in FORMATS {
        names.push(format.name);
        names.extend(format.other_name);
    }
    names.retain(|name| !name.is_empty());
    names.join(", ")
}

/// The refusal for an input in which no JSON record was found.
pub(super) fn no_records(text_bytes: u64, warnings: &Warnings) -> Error {
    if let Some(warning) = warnings.kept.first() {
        let Phrase { english, chinese } = warning.message_with_line();
        let message = phrase!("No log could be read from this. {english}", "无法从中读出日志。{chinese}");
        ErrorKind::Unrecognised.with_message(message)
    } else if text_bytes == 0 {
        error!(Empty, "The file is empty.", "文件为空。")
    } else {
        error!(Empty, "The file is empty: it holds no records.", "文件为空：其中没有任何记录。")
    }
}

/// Refuses a log in which no record is of a type that its format knows.
pub(super) fn check_has_known_type(record_count: usize, snapshot: &Snapshot) -> Result<(), Error> {
    if count_of_unknown_types(&snapshot.warnings) != record_count {
        return Ok(());
    }
    let format = &snapshot.about.format;
    let types = list_unknown_types(&snapshot.warnings);
    Err(error!(
        Unrecognised,
        "This looks like a log of {format}, but none of its records is of a known type: {types}.",
        "这看起来是 {format} 的日志，但其中没有任何已知类型的记录：{types}。"
    ))
}

/// A warning if most of the records are of types that their format does not know.
pub(super) fn unknown_types_warning(record_count: usize, warnings: &Warnings) -> Option<Warning> {
    let count = count_of_unknown_types(warnings);
    if count <= record_count / 2 {
        return None;
    }
    let types = list_unknown_types(warnings);
    let message = phrase!(
        "{count} of {record_count} records are of types that are not known, and are not shown: {types}.",
        "{record_count} 条记录中有 {count} 条类型未知，未予显示：{types}。"
    );
    Some(Warning { message, line: None, skipped: true })
}

/// How many records were of types that are not known.
fn count_of_unknown_types(warnings: &Warnings) -> usize {
    warnings.passed_over.values().sum()
}

/// The commonest of the types that are not known, with their counts.
fn list_unknown_types(warnings: &Warnings) -> String {
    let mut types: Vec<_> = warnings.passed_over.iter().collect();
    types.sort_by_key(|(_, count)| Reverse(**count));
    let commonest = types.iter().take(LISTED_TYPES);
    let mut listed: Vec<_> = commonest.map(|(kind, count)| format!("`{kind}` ×{count}")).collect();
    if types.len() > LISTED_TYPES {
        listed.push("…".into());
    }
    listed.join(", ")
}

pub(super) fn only_times() -> Error {
    error!(
        Unrecognised,
        "These are recorded times, and no log. Open the agent's log, with this file beside it.",
        "这是记录的时间，不是日志。请打开智能体的日志，并把此文件放在它旁边。"
    )
}
