//! A sample of each format but dsh's, and what must hold for them all. The samples also seed the fuzzer.

use super::support::{Session, column, grow, report};
use crate::snapshot::Span;
use serde_json::{Value, json};

pub const CLAUDE: &str = include_str!("../../../../fuzz/seeds/claude/run.jsonl");
pub const CODEX: &str = include_str!("../../../../fuzz/seeds/codex/run.jsonl");
pub const GEMINI: &str = include_str!("../../../../fuzz/seeds/gemini/run.jsonl");
pub const GEMINI_OBJECT: &str = include_str!("../../../../fuzz/seeds/gemini/older.json");
pub const OTLP: &str = include_str!("../../../../fuzz/seeds/otlp/run.jsonl");
pub const JAEGER: &str = include_str!("../../../../fuzz/seeds/jaeger/run.json");
pub const STORED: &str = include_str!("../../../../fuzz/seeds/snapshot/version-1-claude.json");
pub const PI: &str = include_str!("../../../../fuzz/seeds/pi/run.jsonl");
pub const COPILOT: &str = include_str!("../../../../fuzz/seeds/copilot/run.jsonl");
pub const OPENCODE: &str = include_str!("../../../../fuzz/seeds/opencode/export.json");
pub const OPENCODE_RUN: &str = include_str!("../../../../fuzz/seeds/opencode/run.jsonl");
pub const ALL: [&str; 11] =
    [CLAUDE, CODEX, GEMINI, GEMINI_OBJECT, OTLP, JAEGER, STORED, OPENCODE, OPENCODE_RUN, PI, COPILOT];

pub fn records(text: &str) -> Vec<Value> {
    serde_json::Deserializer::from_str(text).into_iter().map(Result::unwrap).collect()
}

pub fn written<'a>(records: impl IntoIterator<Item = &'a Value>) -> String {
    records.into_iter().map(|record| format!("{record}\n")).collect()
}

/// The names of the calls whose parent was inferred.
pub fn inferred(input: impl AsRef<[u8]>) -> Vec<String> {
    let session = Session::of(input);
    let calls = session.nodes().filter_map(|node| node.call());
    let inferred = calls.filter(|call| call.details.as_ref().is_some_and(|details| details.parent_inferred));
    inferred.map(|call| call.name.as_deref().unwrap().into()).collect()
}

/// How long each call said it took, in milliseconds.
pub fn reported(input: &str) -> Vec<Option<f64>> {
    let session = Session::of(input);
    let calls = session.nodes().filter_map(|node| node.call());
    calls.map(|call| Some(call.details.as_ref()?.reported?.milliseconds())).collect()
}

/// A summary without its marks of bounds. A count of 0 becomes unknown, since "at least 0" says no more than that.
fn without_bounds(summary: &Value) -> Value {
    if *summary == 0 {
        return Value::Null;
    }
    let Some(fields) = summary.as_object() else { return summary.clone() };
    let is_mark = |name: &str| name.to_lowercase().ends_with("atleast") || name == "timeAtMost";
    let figures = fields.iter().filter(|(name, _)| !is_mark(name));
    figures.map(|(name, value)| (name.clone(), without_bounds(value))).collect()
}

#[test]
fn a_damaged_line_is_named_and_costs_no_more_than_its_absence() {
    for sample in [CLAUDE, CODEX, GEMINI, OTLP, STORED, OPENCODE_RUN, PI, COPILOT] {
        let lines: Vec<&str> = sample.split_inclusive('\n').collect();
        // A snapshot is nothing without its first line, and its last is only brackets.
        let spared = if sample == STORED { 1 } else { 0 };
        for index in spared..lines.len() - spared {
            let before = lines[..index].concat();
            let after = lines[index + 1..].concat();
            let report_with = |line: &str| report(format!("{before}{line}{after}"));
            let absent = report_with("\n");
            let line = lines[index];
            let torn = format!("{}\n", &line[..20.min(line.len() - 2)]);
            let with_stray_byte = line.replacen(':', ";", 1);
            let zeroed = "\0".repeat(64) + "\n";
            for damaged in [torn, with_stray_byte, zeroed] {
                let report = report_with(&damaged);
                assert_eq!(report["rows"], absent["rows"], "{damaged}");
                assert_eq!(without_bounds(&report["summary"]), without_bounds(&absent["summary"]), "{damaged}");
                assert_eq!(report["summary"]["tokensAtLeast"], true, "{damaged}");
                let warned = column(&report["warnings"], "line");
                assert!(warned.as_array().unwrap().contains(&json!(index + 1)), "{damaged}: {}", report["warnings"]);
            }
        }
    }
}

#[test]
fn a_torn_jaeger_document_costs_only_itself_and_is_named() {
    let torn = &JAEGER[..JAEGER.len() / 2];
    let both = report(format!("{JAEGER}{torn}\n"));
    assert_eq!(both["rows"], report(JAEGER)["rows"]);
    assert_eq!(column(&both["warnings"], "line"), json!([2]));
    assert!(crate::analyze::analyze(torn.as_bytes()).unwrap_err().to_string().contains("Line 1"));
}

#[test]
fn a_stamp_of_the_wrong_type_is_named() {
    for (sample, field) in [
        (CLAUDE, "timestamp"),
        (CODEX, "timestamp"),
        (PI, "timestamp"),
        (COPILOT, "timestamp"),
        (GEMINI, "timestamp"),
        (OTLP, "endTimeUnixNano"),
        (JAEGER, "duration"),
        (STORED, "start"),
        (OPENCODE, "completed"),
        (OPENCODE_RUN, "timestamp"),
    ] {
        // The field becomes a list, and its old value moves to a field called `was`.
        let mistyped = sample.replacen(&format!(r#""{field}":"#), &format!(r#""{field}":[],"was":"#), 1);
        let report = report(mistyped);
        let message = report["warnings"][0]["message"].as_str().unwrap_or_default();
        assert!(message.contains(&format!("{field}` should be")), "{field}: {}", report["warnings"]);
    }
}

#[test]
fn after_each_line_a_growing_file_equals_the_same_lines_read_at_once() {
    let spans = |session: &Session| session.nodes().map(|node| node.span).collect::<Vec<Span>>();
    for sample in [CLAUDE, CODEX, GEMINI, OTLP, OPENCODE_RUN, PI, COPILOT] {
        let lines = sample.split_inclusive('\n').map(String::from).collect::<Vec<_>>();
        let mut count = 0;
        grow(lines.clone(), |grown| {
            count += 1;
            let whole = Session::of(lines[..count].concat());
            assert_eq!((spans(grown), grown.keys()), (spans(&whole), whole.keys()), "{}", lines[count - 1]);
        });
    }
}
