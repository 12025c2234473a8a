//! Times that were recorded beside a log. Times are in milliseconds.

use super::cases::open;
use super::digest::digest;
use super::history::{history_of, list_of};
use super::log::{EPOCH, Log};
use super::support::{assert_holds, calls, column};
use crate::analyze::analyze;
use crate::phrase::Language::English;
use crate::read::source::File;
use crate::snapshot::Instant;
use serde_json::{Value, json};

/// A request of 1 s, a call of 3 s, and one that is held behind it.
fn log() -> File {
    let mut log = Log::begun();
    log.say(1000, "On it").call(1000, "slow", "web_fetch").call(1001, "held", "read");
    log.result(4000, "slow", "").result(4001, "held", "").end(4001, "completed");
    File::in_memory("run/session.jsonl", log.text().into())
}

fn time(kind: &str, start: i64, end: i64, mut fields: Value) -> String {
    fields["type"] = kind.into();
    fields["start"] = (EPOCH + start).into();
    fields["end"] = (EPOCH + end).into();
    fields.to_string()
}

fn held_call(start: i64, end: i64) -> String {
    time("call", start, end, json!({"callId": "held"}))
}

fn times_file(version: u32, session_id: &str, lines: &[String]) -> File {
    let header = json!({"format": "sublane-times", "version": version});
    let session = json!({"type": "session", "id": session_id});
    File::in_memory("times.jsonl", format!("{header}\n{session}\n{}\n", lines.join("\n")).into())
}

fn report_with(times: &[File]) -> Value {
    open([&[log()], times].concat()).unwrap().report()
}

fn report_with_lines(lines: &[String]) -> Value {
    report_with(&[times_file(1, "test", lines)])
}

#[track_caller]
fn assert_held_call(report: &Value, milliseconds: i64, at_most: bool) {
    assert_holds(&calls(report)[1], &json!({"durationMs": milliseconds, "atMost": at_most}), "the held call");
}

#[test]
fn a_time_is_used_only_if_it_is_of_the_session_and_fits_the_logged_span() {
    assert_held_call(&report_with_lines(&[held_call(1010, 1060)]), 50, false);
    assert_held_call(&report_with_lines(&[held_call(900, 1060)]), 3000, true);
    assert_held_call(&report_with_lines(&[held_call(3990, 4100)]), 3000, true);
    assert_held_call(&report_with(&[times_file(1, "another", &[held_call(1010, 1060)])]), 3000, true);
}

#[test]
fn the_dsh_plugins_file_is_read_by_its_name() {
    let line = json!({"callId": "held", "start": EPOCH + 1010, "end": EPOCH + 1060});
    let file = |name: &str| File::in_memory(name, format!("{line}\n").into());
    assert_held_call(&report_with(&[file("timings/test.jsonl")]), 50, false);
    assert_held_call(&report_with(&[file("timings/another.jsonl")]), 3000, true);
}

#[test]
fn an_approval_is_the_persons_time_however_often_its_file_is_found() {
    let slow = || json!({"callId": "slow"});
    let lines = [time("approval", 1005, 3005, slow()), time("call", 3010, 3400, slow()), held_call(3400, 3410)];
    let report = report_with(&[times_file(1, "test", &lines), times_file(1, "test", &lines)]);
    assert_eq!(column(&calls(&report), "durationMs"), json!([390, 10]));
    assert_eq!(report["summary"]["time"]["person"], 2000);
}

#[test]
fn a_part_of_the_time_that_is_made_of_bounds_is_a_bound_in_every_output() {
    let approval = time("approval", 1005, 3005, json!({"callId": "slow", "atMost": true}));
    let session = open(vec![log(), times_file(1, "test", &[approval])]).unwrap();
    let summary = &session.report()["summary"];
    assert_eq!(json!([summary["timeAtMost"], summary["timeAtLeast"]]), json!([["person"], ["tools", "other"]]));
    let text = digest(&session, English).markdown();
    assert!(text.contains("Waiting on a person ≤2s (50%) · Tools ≥1s (25%) · Model 1s (25%)"), "{text}");
    let parts = session.report()["profile"]["time"]["children"].take();
    let expected = json!([{"kind": "person", "atMost": true}, {"kind": "tools", "atLeast": true}, {"kind": "model"}]);
    assert_holds(&parts, &expected, "profile");
    let exact = &report_with(&[])["summary"];
    assert_eq!([exact.get("timeAtMost"), exact.get("timeAtLeast")], [None, None]);
}

#[test]
fn a_request_gets_its_first_token_and_the_tries_before_it() {
    let failed = time("request", 10, 200, json!({"sessionId": "test", "failed": true}));
    let last = time("request", 600, 1003, json!({"sessionId": "test", "firstToken": EPOCH + 700}));
    let report = report_with_lines(&[failed, last]);
    let expected = json!([{"durationMs": 190, "failed": true}, {"durationMs": 400, "firstTokenMs": 100}]);
    assert_holds(&report["requests"], &expected, "requests");
    assert_eq!(report["summary"]["time"]["retry"], 590);
}

#[test]
fn a_request_that_claude_code_logs_late_starts_when_it_was_recorded() {
    let stamp = |ms: i64| Instant::from_milliseconds((EPOCH + ms) as f64).unwrap().to_rfc_3339();
    let reply = json!({"id": "reply", "role": "assistant", "content": "Done"});
    let lines = [
        json!({"type": "user", "sessionId": "test", "timestamp": stamp(0), "message": {"content": "Go"}}),
        json!({"type": "api-request", "id": "first", "timestamp": stamp(110)}),
        json!({"type": "assistant", "sessionId": "test", "timestamp": stamp(500), "requestRef": "first", "message": reply}),
    ];
    let log = File::in_memory("log.jsonl", lines.map(|line| format!("{line}\n")).concat().into());
    let fields = json!({"sessionId": "test", "responseId": "reply", "firstToken": EPOCH + 300});
    let times = times_file(1, "test", &[time("request", 100, 505, fields)]);
    let expected = json!([{"durationMs": 400, "firstTokenMs": 200}]);
    assert_holds(&open(vec![log.clone(), times]).unwrap().report()["requests"], &expected, "recorded");
    assert_holds(&open(vec![log]).unwrap().report()["requests"], &json!([{"durationMs": 390}]), "logged");
}

#[test]
fn a_request_that_two_recorded_ones_fit_keeps_its_logged_time() {
    let request = |start: i64, end: i64| time("request", start, end, json!({"sessionId": "test"}));
    let report = report_with_lines(&[request(600, 1000), request(300, 990)]);
    assert_eq!(column(&report["requests"], "durationMs"), json!([1000]));
}

#[test]
fn damaged_or_newer_times_cost_only_themselves() {
    let damaged = report_with_lines(&[r#"{"type":"call","sta"#.into(), held_call(1010, 1060), held_call(9, 8)]);
    let newer = report_with(&[times_file(2, "test", &[held_call(1010, 1060)])]);
    assert_held_call(&damaged, 50, false);
    assert_held_call(&newer, 3000, true);
    for (report, words) in [(damaged, "A recorded time is damaged"), (newer, "newer version")] {
        assert!(report["warnings"][0]["message"].as_str().unwrap().contains(words), "{}", report["warnings"]);
        assert_eq!(report["summary"]["wallAtLeast"], false);
    }
}

#[test]
fn times_are_no_session() {
    let list = list_of(history_of(vec![times_file(1, "test", &[held_call(1010, 1060)]), log()]), true);
    assert_eq!(column(&list, "path"), json!(["run/session.jsonl"]));
    let error = analyze(br#"{"format":"sublane-times","version":1}"#).unwrap_err().to_string();
    assert!(error.contains("These are recorded times"), "{error}");
}

#[test]
fn a_file_of_times_that_a_full_disk_cut_short_is_no_session() {
    for content in ["", "{\"form"] {
        let times = File::in_memory("state/sublane/times/1.jsonl", content.into());
        assert_eq!(history_of(vec![log(), times]).sessions.len(), 1);
    }
}
