//! A host's snapshot: its rows and their numbers.

use super::support::{Session, assert_holds, column, report};
use crate::derive::Shape;
use crate::read::formats::host::read_strictly;
use serde_json::{Value, json};

/// A result whose name is its id.
pub fn settled(id: &str, start: impl Into<Value>, end: impl Into<Value>) -> Value {
    let call = json!({"name": id, "argsRaw": ""});
    json!({"kind": "tool-result", "callId": id, "call": call, "callTime": start.into(), "time": end.into()})
}

pub fn running(id: &str, start: u32) -> Value {
    json!({"callId": id, "name": id, "argsRaw": "", "turn": 1, "step": 1, "time": start})
}

/// A snapshot of one running call, `p`, with these sub-calls.
pub fn under_one_parent(sub_calls: Value) -> String {
    json!({"nodes": [], "runningCalls": [running("p", 1)], "codeDispatches": {"p": sub_calls}}).to_string()
}

fn user(text: &str) -> Value {
    json!({"kind": "user", "content": [{"type": "text", "text": text}]})
}

fn reply(turn: u32, blocks: Value) -> Value {
    json!({"kind": "assistant", "time": 10, "turn": turn, "step": 1, "blocks": blocks})
}

fn texts(snapshot: &Value) -> Value {
    column(&report(snapshot.to_string())["rows"], "text")
}

#[test]
fn all_three_sorts_of_parent_get_their_sub_cells_and_numbers_have_no_gap() {
    let blocks = json!([{"kind": "text", "text": "hi"}, {"kind": "tool-call", "callId": "block", "name": "block"}]);
    let snapshot = json!({
        "nodes": [user("go"), reply(1, blocks), settled("block", 10, 50), settled("orphan", 50, 90)],
        "runningCalls": [running("live", 90)],
        "codeDispatches": {
            "live": [running("d", 95)],
            "orphan": [settled("c", 60, 70)],
            "block": [settled("a", 30, 40), settled("b", 20, 25)],
        },
    });
    let rows = &report(snapshot.to_string())["rows"];
    assert_eq!(column(rows, "text"), json!(["go", "hi", "block", "a", "b", "orphan", "c", "live", "d"]));
    assert_eq!(column(rows, "index"), json!([1, 2, 3, 4, 5, 6, 7, 8, 9]));
    let kinds = json!(["user", "message", "tool", "subtool", "subtool", "tool", "subtool", "tool", "subtool"]);
    assert_eq!(column(rows, "kind"), kinds);
}

#[test]
fn sub_call_lists_read_like_code_dispatches() {
    let mut parent = running("p", 1);
    let mut outer = settled("outer", 10, 50);
    let dispatches = json!({"p": [outer], "outer": [running("inner", 20)]});
    let keyed = report(json!({"nodes": [], "runningCalls": [parent], "codeDispatches": dispatches}).to_string());
    outer["subCalls"] = dispatches["outer"].clone();
    parent["subCalls"] = json!([outer]);
    assert_eq!(column(&keyed["lanes"], "timing"), json!(["measured", "running"]));
    assert_eq!(report(json!({"nodes": [], "runningCalls": [parent]}).to_string()), keyed);
    assert_eq!(report(json!({"nodes": [], "runningCalls": [parent], "codeDispatches": dispatches}).to_string()), keyed);
}

#[test]
fn a_reply_gives_a_cell_for_each_text_or_one_if_it_has_nothing() {
    let text = json!({"kind": "text", "text": "a"});
    let reasoning = json!({"kind": "reasoning", "text": "hm"});
    let nodes = json!([reply(1, json!([text, reasoning, text])), {"kind": "novel"}, reply(1, json!([reasoning]))]);
    let partial = json!({"turn": 1, "step": 2, "blocks": [{"kind": "text", "text": "streaming"}]});
    assert_eq!(texts(&json!({"nodes": nodes, "partial": partial})), json!(["a", "a", "", "streaming"]));
}

#[test]
fn a_node_that_names_no_turn_takes_one_from_its_neighbours() {
    let turns = |nodes: Value| column(&report(json!({"nodes": nodes}).to_string())["rows"], "turn");
    let result = settled("r", 1, 2);
    let reply_in = |turn| reply(turn, json!([]));
    assert_eq!(turns(json!([user("a"), reply_in(4), user("b"), reply_in(5), user("c")])), json!([4, 4, 5, 5, 6]));
    assert_eq!(turns(json!([reply_in(3), result, reply_in(4)])), json!([3, 3, 4]));
    assert_eq!(turns(json!([result, reply_in(4)])), json!([4, 4]));
    assert_eq!(turns(json!([result])), json!([1]));
}

#[test]
fn a_result_with_no_known_call_shows_its_error_code_or_its_text() {
    let bare =
        json!({"kind": "tool-result", "callId": "a", "call": null, "content": [{"type": "text", "text": "out"}]});
    let mut failed = bare.clone();
    failed["error"] = json!({"name": "Error", "code": "TIMEOUT"});
    assert_eq!(texts(&json!({"nodes": [bare, failed]})), json!(["out", "TIMEOUT"]));
}

#[test]
fn sub_calls_with_no_parent_stand_under_an_unnumbered_note() {
    let snapshot = json!({"nodes": [user("go")], "codeDispatches": {"gone": [settled("a", 10, 30)]}}).to_string();
    let log = super::log::Log::begun().user(0, "go").start(10, "gone", "a").settle(30, "gone", "a").text();
    for input in [snapshot, log] {
        let rows = Session::of(&input).rows(Shape::TRAJECTORY);
        let [.., note, sub] = &rows[..] else { panic!("{rows:?}") };
        assert_eq!(note.name, "parent not in this log");
        assert_eq!(note.number, None);
        assert_eq!(sub.number.as_deref(), Some("2"));
        assert_holds(&report(input)["lanes"], &json!([{"durationMs": 20, "widthFraction": 1}]), "lanes");
    }
}

#[test]
fn a_parent_counts_its_failed_sub_calls() {
    let mut failed = settled("a", 10, 20);
    failed["isError"] = true.into();
    let rows = Session::of(under_one_parent(json!([failed, settled("b", 20, 30), failed]))).rows(Shape::TRAJECTORY);
    let parent = rows.iter().find(|row| row.number.as_deref() == Some("1")).unwrap();
    assert!(!parent.failed);
    assert_eq!(parent.failures_beneath, 2);
}

#[test]
fn a_cycle_shows_each_call_once_with_a_warning() {
    let dispatches = json!({"a": [settled("b", 1, 2)], "b": [settled("a", 1, 2)]});
    let report = report(json!({"nodes": [], "codeDispatches": dispatches}).to_string());
    assert_eq!(column(&report["rows"], "text"), json!(["b", "a"]));
    assert!(report["warnings"][0]["message"].as_str().unwrap().contains("cycle"));
}

#[test]
fn a_chain_ten_thousand_deep_overflows_nothing() {
    let link = |level: u32| format!(r#""{level}":[{{"callId":"{}","name":"n","time":5}}]"#, level + 1);
    let links = (0..10_000).map(link).collect::<Vec<_>>().join(",");
    let snapshot = format!(r#"{{"nodes":[{}],"codeDispatches":{{{links}}}}}"#, settled("0", 1, 9));
    assert_eq!(report(snapshot)["summary"]["subCalls"], 10_000);
}

#[test]
fn a_programs_snapshot_is_refused_with_the_field_at_fault() {
    let refusal = |json: &str| read_strictly(json).err().unwrap().to_string();
    assert!(refusal("[]").contains("JSON object"));
    assert!(refusal(r#"{"nodes": 3}"#).contains("`nodes`"));
    assert!(refusal(&under_one_parent(json!([settled("a", "soon", 5)]))).contains("codeDispatches.p[0].callTime"));
}
