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
fn a_cycle_shows_each_span_once_and_is_warned_of() {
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
    assert_eq!(session.index.outline.counts.sub_calls, 9_999);
    assert_eq!(session.snapshot.ancestors(session.cell(10_000)).count(), 10_000);
}

/// A span with attributes, from an object of strings and whole numbers.
fn span_with(id: &str, parent: &str, [start, end]: [u64; 2], attributes: Value) -> Value {
    let attribute = |(key, value): (&String, &Value)| {
        let kind = if value.is_string() { "stringValue" } else { "intValue" };
        json!({"key": key, "value": {kind: value}})
    };
    let mut span = span(id, parent, start, end);
    span["attributes"] = attributes.as_object().unwrap().iter().map(attribute).collect();
    span
}

#[test]
fn counts_are_read_in_each_emitters_spelling() {
    for (name, attributes) in [
        ("a", json!({"ai.usage.inputTokens": 100, "ai.usage.cachedInputTokens": 70, "ai.usage.outputTokens": 5})),
        (
            "a",
            json!({
                "gen_ai.usage.input_tokens": 100, "ai.usage.inputTokenDetails.cacheReadTokens": 70,
                "gen_ai.usage.output_tokens": 5,
            }),
        ),
        (
            "a",
            json!({
                "gen_ai.usage.input_tokens": 100, "gen_ai.usage.details.input_tokens": 900,
                "gen_ai.usage.details.cache_read_input_tokens": 70, "gen_ai.usage.output_tokens": 5,
            }),
        ),
        (
            "a",
            json!({"gen_ai.usage.prompt_tokens": 30, "gen_ai.usage.cache_read_tokens": 70, "gen_ai.usage.completion_tokens": 5}),
        ),
        ("claude_code.llm_request", json!({"input_tokens": 30, "cache_read_tokens": 70, "output_tokens": 5})),
    ] {
        let tokens = &report(trace(&[span_with(name, "", [0, 9], attributes.clone())]))["summary"]["tokens"];
        assert_holds(tokens, &json!({"input": 30, "cacheRead": 70, "output": 5}), &attributes.to_string());
    }
    let bare = Session::of(trace(&[span_with("tokenize", "", [0, 9], json!({"input_tokens": 30}))]));
    assert!(bare.nodes().all(|node| node.usage().is_none()));
}

#[test]
fn only_hex_ids_ignore_case() {
    let finds_parent = |id: &str, parent: &str| {
        let session = Session::of(trace(&[span(id, "", 0, 9), span("child", parent, 1, 2)]));
        session.notes(NoteKind::MissingParent).is_empty()
    };
    assert!(finds_parent("00ab", "00AB"));
    assert!(!finds_parent("ab0=", "AB0="));
}

#[test]
fn a_request_traced_twice_is_one_and_has_what_either_span_knows() {
    let plain = |response: &str| json!({"gen_ai.usage.input_tokens": 100, "gen_ai.response.id": response});
    let mut full = plain("r");
    full["gen_ai.usage.cache_read_tokens"] = 70.into();
    full["ai.prompt.messages"] =
        json!([{"role": "user", "content": [{"type": "text", "text": "Hi"}]}]).to_string().into();
    full["ai.response.text"] = "Hello".into();
    let expected = json!({"rows": [{"text": "Hi"}, {"text": "Hello"}], "summary": {"steps": 1, "tokens": {"input": 30, "cacheRead": 70}}});
    for parent in ["", "a"] {
        for (first, second) in [(plain("r"), full.clone()), (full.clone(), plain("r"))] {
            let text = trace(&[span_with("a", "", [0, 9], first), span_with("b", parent, [1, 8], second)]);
            assert_holds(&report(&text), &expected, &text);
        }
    }
    for (times, response) in [([1, 8], "other"), ([10, 20], "r")] {
        let text = trace(&[span_with("a", "", [0, 9], plain("r")), span_with("b", "", times, plain(response))]);
        assert_holds(&report(text)["summary"], &json!({"steps": 2, "tokens": {"input": 200}}), "apart");
    }
}

#[test]
fn each_emitters_tool_is_a_call_and_its_wrappers_are_not() {
    for attributes in [
        json!({"ai.operationId": "ai.toolCall", "ai.toolCall.name": "clock", "ai.toolCall.result": "noon"}),
        json!({"traceloop.span.kind": "tool", "traceloop.entity.name": "clock", "traceloop.entity.output": "noon"}),
        json!({"gen_ai.tool.name": "clock", "tool_response": "noon"}),
    ] {
        let wrapper =
            span_with("a", "", [0, 9], json!({"traceloop.span.kind": "workflow", "traceloop.entity.name": "day"}));
        let text = trace(&[wrapper, span_with("b", "a", [1, 8], attributes)]);
        assert_holds(&calls(&report(&text)), &json!([{"kind": "tool", "name": "clock"}]), &text);
        assert_eq!(Session::of(text).results(), ["noon"]);
    }
}

#[test]
fn claude_codes_wait_for_approval_is_a_persons_time_and_no_sub_call() {
    let text = trace(&[
        span_with("claude_code.interaction", "", [0, 100], json!({"user_prompt": "Read it"})),
        span("claude_code.llm_request", "claude_code.interaction", 0, 10),
        span_with("claude_code.tool", "claude_code.interaction", [10, 100], json!({"tool_name": "Read"})),
        span("claude_code.tool.blocked_on_user", "claude_code.tool", 10, 80),
        span_with("claude_code.tool.execution", "claude_code.tool", [80, 100], json!({"success": "false"})),
    ]);
    let rows = json!([{"text": "Read it"}, {"name": "Read", "durationMs": 90, "isError": true}]);
    let summary = json!({"subCalls": 0, "failures": 1, "time": {"model": 10, "person": 70, "tools": 20}});
    assert_holds(&report(&text), &json!({"rows": rows, "summary": summary}), "report");
    let session = Session::of(text);
    let about = session.notes(NoteKind::Approval)[0].note().unwrap().about.unwrap();
    assert_eq!(session.snapshot[about].call().unwrap().name.as_deref(), Some("Read"));
}
