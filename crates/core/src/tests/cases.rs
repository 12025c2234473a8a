//! Small logs, each with the values that its report must have. `tests/cases/cases.jsonl` says what each one shows.

use super::history::{compared, history_of, list_of, named};
use super::support::{Session, in_repository};
use crate::derive::search::{Filters, Search};
use crate::derive::{Index, Shape};
use crate::history::read_first;
use crate::names;
use crate::pace::run_without_pauses;
use crate::present::comparison::limit::Limit;
use crate::present::overview::listed_title;
use crate::read::source::File;
use serde_json::{Value, json};
use std::borrow::Cow;
use std::path::{Path, PathBuf};

fn folder() -> PathBuf {
    in_repository("tests/cases")
}

/// A file, or every file beneath a folder.
pub fn files(path: &Path) -> Vec<File> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => vec![File::in_memory(path.to_str().unwrap(), std::fs::read(path).unwrap())],
    }
}

pub fn open(files: Vec<File>) -> Result<Session, crate::Error> {
    let snapshot = run_without_pauses(async |pace| read_first(files, pace).await)?.into_snapshot();
    Ok(Session { index: Index::of(&snapshot), snapshot })
}

pub fn case(name: &str) -> Session {
    open(files(&folder().join(name))).unwrap()
}

/// The value at a dotted path. In a list, `length` is its length, and a negative index counts from its end.
fn value_at<'a>(report: &'a Value, path: &str) -> Cow<'a, Value> {
    let mut value = report;
    for step in path.split('.') {
        let Some(list) = value.as_array() else {
            value = &value[step];
            continue;
        };
        if step == "length" {
            return Cow::Owned(json!(list.len()));
        }
        value = match step.parse::<isize>() {
            Ok(index) if index < 0 => &value[list.len().wrapping_add_signed(index)],
            Ok(index) => &value[index as usize],
            Err(_) => &value[step],
        };
    }
    Cow::Borrowed(value)
}

/// The values at a dotted path, in which a `*` stands for each item of a list.
fn values_at(report: &Value, path: &str) -> Vec<Value> {
    let Some((list_path, item_path)) = path.split_once(".*.") else {
        return vec![value_at(report, path).into_owned()];
    };
    let list = value_at(report, list_path);
    list.as_array().unwrap().iter().map(|item| value_at(item, item_path).into_owned()).collect()
}

/// `expected` is a range (`from`, and perhaps `to`), a value to differ from (`not`), or the value itself.
fn meets(actual: &Value, expected: &Value) -> bool {
    if let Some(number) = actual.as_f64()
        && let Some(from) = expected["from"].as_f64()
    {
        return from <= number && expected["to"].as_f64().is_none_or(|to| number <= to);
    }
    match expected.get("not") {
        Some(excluded) => actual != excluded,
        None => actual == expected,
    }
}

/// A message for each value in `output` that is not as expected.
fn mismatches(output: &Value, expected: &Value) -> Vec<String> {
    let Some(fields) = expected.as_object() else { return Vec::new() };
    let mut messages = Vec::new();
    for (field, expected) in fields {
        for actual in values_at(output, field) {
            if !meets(&actual, expected) {
                messages.push(format!("{field} is {actual}, not {expected}"));
            }
        }
    }
    messages
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|ending| ending == extension)
}

/// A file, with its neighbours, as the command reads one that is named.
fn named_case(path: &Path) -> Session {
    let mut neighbours = Vec::new();
    if !has_extension(path, "zip") {
        for entry in std::fs::read_dir(path.parent().unwrap()).unwrap() {
            let other = entry.unwrap().path();
            if other != path && has_extension(&other, "jsonl") {
                neighbours.extend(files(&other));
            }
        }
    }
    named(files(path).remove(0), neighbours)
}

/// What `sublane --json` prints.
fn json_of(path: &Path) -> Value {
    if path.is_file() {
        return named_case(path).report();
    }
    let history = history_of(files(path));
    if history.family_indexes().len() == 1 { open(files(path)).unwrap().report() } else { list_of(history, false) }
}

/// The status of `sublane FILE --compare BASE --fail-over LIMIT`.
fn status_of(path: &Path, base: &str, limit: &str) -> u8 {
    let (measure, percent) = limit.trim_end_matches('%').split_once('=').unwrap();
    let limit = Limit { measure: names::from_name(measure).unwrap(), percent: percent.parse().unwrap() };
    let base = named_case(&folder().join(base));
    let comparison = compared(&base, &named_case(path), &Default::default());
    limit.judge_pair(&comparison, Default::default()).verdict as u8
}

#[test]
fn every_case_has_its_values() {
    let mut wrong = Vec::new();
    let mut checked = 0;
    for line in std::fs::read_to_string(folder().join("cases.jsonl")).unwrap().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let name = case["file"].as_str().unwrap();
        let path = folder().join(name);
        if let (Some(base), Some(limit)) = (case["base"].as_str(), case["failOver"].as_str()) {
            let status = status_of(&path, base, limit);
            if case["status"] != status {
                wrong.push(format!("{name}: {limit} gives status {status}"));
            }
        }
        let output = if case["zip"] == true { open(files(&path)).unwrap().report() } else { json_of(&path) };
        checked += case["expect"].as_object().map_or(0, |fields| fields.len());
        let meets_alternative = case["or"].is_object() && mismatches(&output, &case["or"]).is_empty();
        if !meets_alternative {
            wrong.extend(mismatches(&output, &case["expect"]).iter().map(|message| format!("{name}: {message}")));
        }
    }
    assert!(wrong.is_empty() && checked > 100, "{}", wrong.join("\n"));
}

fn hits(session: &Session, text: &str) -> usize {
    let mut search = Search::new(text, Filters::default());
    search.advance(session.run(), || false);
    search.positions(session.run()).len()
}

fn has_row(session: &Session, name: &str, text: &str) -> bool {
    session.rows(Shape::TRAJECTORY).iter().any(|row| row.name == name && row.text.contains(text))
}

#[test]
fn an_interrupted_reply_is_marked_and_is_no_failure() {
    let session = case("dsh/cancel-mid-reply.jsonl");
    assert!(has_row(&session, "Reply interrupted", ""));
    assert_eq!(session.report()["summary"]["failures"], 0);
}

#[test]
fn a_failed_compaction_shows_its_error() {
    let session = case("dsh/compaction-failed.jsonl");
    assert!(has_row(&session, "Compaction", "mock refusal"));
    assert_eq!(session.report()["requests"].as_array().unwrap().last().unwrap()["failed"], true);
}

#[test]
fn the_text_of_a_failed_try_and_the_reason_of_an_error_are_found() {
    assert_eq!(hits(&case("dsh/v3-attempt-text.jsonl"), "HALF-AN-ANSWER"), 1);
    assert_eq!(hits(&case("dsh/v4-error-reason.jsonl"), "WHY-IT-WAS-DENIED"), 1);
}

#[test]
fn an_edit_keeps_the_diff_that_the_log_gives() {
    let session = case("dsh/edit-diff.jsonl");
    let changes: Vec<_> = session.nodes().filter_map(|node| Some(node.details()?.changes.to_string())).collect();
    assert_eq!(changes, [r#"[{"path":"note.txt","oldText":"one\ntwo","newText":"one\nthree"}]"#]);
}

#[test]
fn a_title_that_comes_late_is_the_title() {
    assert_eq!(listed_title(&case("dsh/renamed-title/a").snapshot).unwrap(), "Renamed by a person");
}

#[test]
fn a_turn_that_is_stamped_late_is_not_shown_as_short() {
    let summary = &case("codex/turn-stamped-late.jsonl").report()["summary"];
    assert!(summary["wallMs"] == 4500 || summary["wallAtLeast"] == true, "{summary}");
}
