//! Sessions of pi and OpenClaw.

use super::formats::{PI, records, reported, written};
use super::support::{Session, assert_holds, calls, column, report, shared};
use crate::derive::Shape;
use crate::derive::outcome::Outcome;
use crate::snapshot::NoteKind;
use serde_json::{Value, json};

const START: u64 = 1_772_442_000_000;

/// Messages, each written so many seconds in. They have no ids, as in version 1.
fn log(messages: &[(u32, Value)]) -> String {
    let mut entries = Vec::new();
    for (second, message) in messages {
        let timestamp = format!("2026-03-02T09:00:{second:02}Z");
        entries.push(json!({"type": "message", "timestamp": timestamp, "message": message}));
    }
    written(&entries)
}

fn calling(tool: &str) -> Value {
    let content = json!([{"type": "toolCall", "id": tool, "name": tool, "arguments": {}}]);
    json!({"role": "assistant", "content": content, "stopReason": "toolUse", "timestamp": START})
}

fn result(tool: &str, details: Value) -> Value {
    json!({"role": "toolResult", "toolCallId": tool, "content": "Done", "details": details, "timestamp": START + 3000})
}

#[test]
fn a_request_is_exact_and_a_call_is_a_bound_unless_it_gives_its_length() {
    let report = report(PI);
    assert_eq!(column(&report["requests"], "durationMs"), json!([390, 600, 990, 990, 990, 970]));
    assert_eq!(column(&report["requests"], "atMost"), json!(vec![false; 6]));
    let expected = json!([
        {"name": "bash", "durationMs": 2000, "atMost": true, "isError": true, "exitCode": 2},
        {"name": "read", "durationMs": 4, "atMost": false},
        {"name": "bash", "timing": "unknown"},
        {"name": "edit", "durationMs": 20},
    ]);
    assert_holds(&calls(&report), &expected, "calls");
    assert_eq!(reported(PI)[1], Some(4.0));
    assert_eq!(report["warnings"], json!([]));
}

#[test]
fn a_failure_ends_the_turn_unless_it_is_tried_again() {
    let failed = Session::of(written(&records(PI)[..3]));
    assert_eq!(Outcome::of(failed.run()), Some(Outcome::Failed));
    assert_eq!(failed.report()["summary"]["failures"], json!(1));
    let retried = Session::of(written(&records(PI)[..7]));
    assert_eq!(retried.notes(NoteKind::Retry)[0].span.length().unwrap().milliseconds(), 2000.0);
    assert_eq!(Outcome::of(retried.run()), Some(Outcome::Completed));
    assert_eq!(retried.report()["summary"]["steps"], json!(2));
}

#[test]
fn an_abandoned_branch_is_marked_and_its_tokens_count() {
    let session = Session::of(PI);
    let marks: Vec<_> = session.rows(Shape::TRAJECTORY).into_iter().filter(|row| row.name == "Rewound").collect();
    assert!(marks.len() == 1 && marks[0].text.contains("into turn 1"));
    let expected = json!({"turns": 3, "wallMs": 9000, "tokens": {"input": 60, "cacheRead": 600, "output": 30}});
    assert_holds(&session.report()["summary"], &expected, "summary");
    assert_eq!(session.snapshot.about.title.to_string(), "Mend the build");
}

#[test]
fn what_a_fork_copied_counts_in_no_total() {
    let mut lines = records(PI);
    lines[0]["timestamp"] = json!("2026-03-02T09:00:25Z");
    lines[0]["parentSession"] = json!("/logs/2026-03-02T08-00-00-000Z_p0.jsonl");
    let session = Session::of(written(&lines));
    assert_eq!(session.report()["summary"]["tokens"]["input"], 30);
    assert_eq!(session.snapshot.about.parent_session.to_string(), "p0");
}

#[test]
fn a_subagent_in_a_result_stands_beneath_its_call_and_counts_once() {
    let usage = json!({"input": 7, "output": 3});
    let mut reply = calling("read");
    reply["usage"] = usage.clone();
    reply["timestamp"] = json!(START + 1500);
    reply["durationMs"] = json!(500);
    let mut outer = result("subagent", json!({"results": [{"messages": [reply, result("read", Value::Null)]}]}));
    outer["usage"] = usage;
    let report = report(log(&[(1, calling("subagent")), (4, outer)]));
    assert_holds(
        &calls(&report),
        &json!([{"durationMs": 3000}, {"kind": "subtool", "durationMs": 1000, "atMost": true}]),
        "calls",
    );
    assert_eq!(report["summary"]["tokens"]["input"], 7);
}

#[test]
fn a_nested_call_has_a_reported_length_and_no_place_in_time() {
    let mut outer = result("codemode", Value::Null);
    outer["nestedCalls"] =
        json!({"calls": [{"id": "n", "name": "read", "status": "error", "error": "Gone", "durationMs": 12}]});
    let text = log(&[(1, calling("codemode")), (4, outer)]);
    assert_holds(&calls(&report(&text))[1], &json!({"kind": "subtool", "timing": "unknown", "isError": true}), "call");
    assert_eq!(reported(&text), [None, Some(12.0)]);
}

#[test]
fn openclaws_command_goes_on_in_the_background_and_its_copy_of_a_reply_is_no_request() {
    let report = report(log(&[
        (1, calling("exec")),
        (2, result("exec", json!({"status": "running", "sessionId": "calm-reef"}))),
        (3, calling("process")),
        (9, result("process", json!({"status": "failed", "sessionId": "calm-reef", "exitCode": 4}))),
        (9, json!({"role": "assistant", "provider": "openclaw", "model": "delivery-mirror", "content": "Sent"})),
    ]));
    assert_holds(&calls(&report)[0], &json!({"exitCode": 4, "background": {"durationMs": 8000}}), "call");
    assert_eq!(report["requests"].as_array().unwrap().len(), 2);
}

#[test]
#[ignore = "needs ../shared"]
fn every_sample_gives_its_counts() {
    let all: Value = serde_json::from_slice(&std::fs::read(shared("corpus/more-agents.json")).unwrap()).unwrap();
    for name in ["pi/self-correction.jsonl", "pi/queued-message.jsonl"] {
        let report = report(std::fs::read(shared("corpus").join(name)).unwrap());
        let counts = &all[name];
        let summary = json!({
            "turns": counts["userMessages"], "steps": counts["requests"], "calls": counts["calls"],
            "failures": counts["failedCalls"], "tokens": counts["tokens"],
        });
        assert_holds(&report, &json!({"summary": summary, "warnings": []}), name);
        assert_holds(&column(&report["requests"], "durationMs"), &counts["requestMs"], name);
        assert_holds(&column(&calls(&report), "durationMs"), &counts["callAtMostMs"], name);
    }
}
