//! OpenTelemetry traces, as OTLP and as Jaeger's JSON.

use super::formats::{JAEGER, OTLP, records};
use super::support::{Session, assert_holds, calls, column, report};
use crate::snapshot::NoteKind;
use serde_json::{Value, json};

const EPOCH: u64 = 1_700_000_000_000_000_000;

/// A span with no attributes, named by its id. Times are in milliseconds.
pub fn span(id: &str, parent: &str, start: u64, end: u64) -> Value {
    let [start, end] = [start, end].map(|time| EPOCH + time * 1_000_000);
    json!({"traceId": "t", "spanId": id, "parentSpanId": parent, "name": id, "startTimeUnixNano": start, "endTimeUnixNano": end})
}

pub fn trace(spans: &[Value]) -> String {
    json!({"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}).to_string()
}

#[test]
fn spans_beneath_a_tool_are_its_sub_calls() {
    let expected = json!([
        {"kind": "user", "text": "Plan a trip"},
        {"kind": "message", "text": "Searching."},
        {"kind": "tool", "name": "search", "callId": "t1", "durationMs": 500},
        {"kind": "subtool", "name": "trains", "durationMs": 280, "isError": false},
        {"kind": "subtool", "name": "boats", "durationMs": 350, "isError": true},
        {"kind": "subtool", "name": "rank", "durationMs": 30},
        {"kind": "message", "text": "Take the train."},
    ]);
    assert_holds(&report(OTLP), &json!({"rows": expected, "warnings": []}), "report");
}

#[test]
fn nested_usage_counts_once_and_input_is_without_the_cache() {
    assert_holds(&report(OTLP)["summary"]["tokens"], &json!({"input": 247, "cacheRead": 60, "output": 33}), "tokens");
}

#[test]
fn every_shape_reads_the_same() {
    let lines = records(OTLP);
    let resources: Vec<Value> = lines.iter().map(|line| line["resourceSpans"][0].clone()).collect();
    let one = json!({"resourceSpans": resources});
    let renamed =
        |names: &[(&str, &str)]| names.iter().fold(OTLP.to_string(), |text, (old, new)| text.replace(old, new));
    let mut bare = one.clone();
    for resource in bare["resourceSpans"].as_array_mut().unwrap() {
        for span in resource["scopeSpans"][0]["spans"].as_array_mut().unwrap() {
            for field in ["startTimeUnixNano", "endTimeUnixNano"] {
                span[field] = span[field].as_str().unwrap().parse::<u64>().unwrap().into();
            }
        }
    }
    let snake_case = [
        ("resourceSpans", "resource_spans"),
        ("scopeSpans", "scope_spans"),
        ("traceId", "trace_id"),
        ("spanId", "span_id"),
        ("parentSpanId", "parent_span_id"),
        ("TimeUnixNano", "_time_unix_nano"),
    ];
    for (shape, text) in [
        ("one object", one.to_string()),
        ("an array", json!(lines).to_string()),
        ("Tempo", json!({"batches": resources}).to_string()),
        ("a query's answer", json!({"trace": one}).to_string()),
        ("bare numbers", bare.to_string()),
        ("older scopes", renamed(&[("scopeSpans", "instrumentationLibrarySpans")])),
        ("named enums", renamed(&[("\"code\":2", "\"code\":\"STATUS_CODE_ERROR\"")])),
        ("base64 ids", renamed(&[("\"a1\"", "\"oQ+/AA==\""), ("\"c3\"", "\"wwAAAA==\"")])),
        ("snake case", renamed(&snake_case)),
        ("Jaeger", JAEGER.into()),
        ("one Jaeger trace", records(JAEGER)[0]["data"][0].to_string()),
    ] {
        assert_eq!(report(text), report(OTLP), "{shape}");
    }
}

#[test]
fn a_bare_number_keeps_its_last_nanosecond_and_a_bad_end_is_unknown() {
    let spans = [EPOCH + 1, 0, EPOCH - 1].map(|end| {
        let mut span = span(&end.to_string(), "", 0, 0);
        span["endTimeUnixNano"] = end.into();
        span
    });
    let calls = calls(&report(trace(&spans)));
    assert_eq!(column(&calls, "durationMs"), json!([null, 0.000001, null]));
    assert_eq!(column(&calls, "timing"), json!(["unknown", "measured", "unknown"]));
}

#[test]
fn plain_spans_are_nested_calls_and_each_trace_is_a_turn() {
    let mut later = span("a", "0000", 100, 110);
    later["traceId"] = "other".into();
    let expected = json!([
        {"name": "a", "kind": "tool", "turn": 1, "durationMs": 50},
        {"name": "b", "kind": "subtool", "turn": 1, "durationMs": 10},
        {"name": "a", "kind": "tool", "turn": 2, "durationMs": 10},
    ]);
    assert_holds(&report(trace(&[later, span("b", "a", 10, 20), span("a", "", 0, 50)]))["rows"], &expected, "rows");
}

#[test]
fn a_root_keeps_its_own_end_and_the_turn_covers_a_child_that_outlives_it() {
    let session = Session::of(trace(&[span("root", "", 0, 50), span("child", "root", 10, 51)]));
    let ends: Vec<_> = session.nodes().map(|node| node.span.end().unwrap().nanoseconds() as u64 - EPOCH).collect();
    assert_eq!(ends, [51_000_000, 50_000_000, 51_000_000]);
}

#[test]
fn a_missing_parent_has_one_stand_in() {
    let text = trace(&[span("a", "lost", 0, 5), span("b", "lost", 5, 9)]);
    assert_eq!(Session::of(&text).notes(NoteKind::MissingParent).len(), 1);
    assert_eq!(column(&report(text)["lanes"], "name"), json!(["a", "b"]));
}

#[test]
fn a_cycle_shows_each_span_once_and_is_told() {
    for (spans, names) in [
        (vec![span("a", "b", 0, 9), span("b", "a", 1, 8)], json!(["a", "b"])),
        (vec![span("a", "a", 0, 9)], json!(["a"])),
    ] {
        let report = report(trace(&spans));
        assert_eq!(column(&calls(&report), "name"), names);
        assert!(report["warnings"][0]["message"].as_str().unwrap().contains("`a` is its own ancestor"));
    }
}

#[test]
fn a_span_that_only_hangs_from_a_cycle_keeps_its_parent() {
    let report = report(trace(&[span("early", "b", 0, 9), span("a", "b", 1, 9), span("b", "a", 2, 8)]));
    assert_eq!(report["warnings"].as_array().unwrap().len(), 1, "{}", report["warnings"]);
    assert!(!report["warnings"].to_string().contains("early"));
    assert_eq!(calls(&report).as_array().unwrap().len(), 3);
}

#[test]
fn a_chain_ten_thousand_deep() {
    let link = |depth: u64| span(&(depth + 1).to_string(), &depth.to_string(), depth, 20_000 - depth);
    let session = Session::of(trace(&(0..10_000).rev().map(link).collect::<Vec<_>>()));
    assert_eq!(session.index.outline.totals.sub_calls, 9_999);
    assert_eq!(session.snapshot.ancestors(session.cell(10_000)).count(), 10_000);
}
