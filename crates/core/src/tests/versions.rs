//! One short run, as each version of dsh writes it.

use super::log::{EPOCH, Log, content};
use super::support::{assert_holds, column, report};
use crate::snapshot::{Node, NoteKind};
use serde_json::{Value, json};

fn current() -> Log {
    let mut log = Log::begun();
    log.user(1, "go").ask(100, &[("p", "run_code")]).call(100, "p", "run_code");
    log.start(200, "p", "bash").settle(1000, "p", "bash").result(1100, "p", "out").end(1200, "completed");
    log
}

/// The current log, with the data of one type of event rewritten.
fn rewritten(kind: &str, data: Value) -> Log {
    let mut log = current();
    log.lines.iter_mut().find(|line| line["type"] == kind).unwrap()["data"] = data;
    log
}

#[test]
fn the_current_shape_gives_its_rows() {
    let expected = json!({
        "rows": [
            {"index": 1, "kind": "user", "turn": 1, "text": "go"},
            {"index": 2, "kind": "tool", "text": "run_code", "durationMs": 1000, "isError": false},
            {"index": 3, "kind": "subtool", "text": "bash", "durationMs": 800},
        ],
        "summary": {"turns": 1, "steps": 1, "calls": 1, "subCalls": 1},
    });
    assert_holds(&current().report(), &expected, "current");
}

#[test]
fn the_shape_decides_and_not_the_headers_number() {
    for version in 0..=4 {
        let mut log = current();
        log.lines[0]["version"] = version.into();
        assert_eq!(log.report(), current().report());
    }
    assert_eq!(report(current().written()[1..].concat()), current().report(), "with no header");
}

#[test]
fn results_are_read_in_all_three_shapes() {
    let out = content("out");
    let wrapped = json!([{"type": "tool-result", "content": out, "isError": true}]);
    for data in [
        json!({"callId": "p", "content": out, "isError": true}),
        json!({"message": {"source": {"callId": "p"}, "content": wrapped}}),
        json!({"message": {"role": "tool", "source": {"callId": "p"}, "content": out, "isError": true}}),
        json!({"message": {"role": "tool", "toolCallId": "p", "content": out, "isError": true}}),
    ] {
        let log = rewritten("tool/result", data.clone());
        assert_holds(&log.calls(), &json!([{"durationMs": 1000, "isError": true}, {}]), &data.to_string());
        assert_eq!(log.session().results()[0], "out");
    }
}

#[test]
fn an_early_reply_is_flat() {
    let blocks = json!([{"type": "tool-call", "id": "p", "name": "run_code"}]);
    assert_eq!(rewritten("assistant/message", json!({"content": blocks})).report(), current().report());
}

#[test]
fn an_early_sub_call_is_logged_only_on_settle() {
    let mut log = Log::program();
    log.event(900, "tool/code-dispatch", json!({"parentCallId": "p", "name": "read", "resultSummary": "short"}));
    assert_holds(&log.report()["lanes"], &json!([{"name": "read", "timing": "unknown", "durationMs": null}]), "lanes");
    assert_eq!(log.session().results()[1], "short");
}

#[test]
fn version_three_renames_the_sub_call_events() {
    assert_eq!(report(current().text().replace("code-dispatch", "ptc-dispatch")), current().report());
}

#[test]
fn only_what_a_person_wrote_is_a_user_cell() {
    let mut log = Log::begun();
    log.user(1, "typed").user(2, "injected").with("data.source.kind", json!("plugin"));
    log.event(3, "steering/message", json!({"turn": 1, "content": content("steered"), "source": {"kind": "user"}}));
    for kind in ["context/message", "system/message", "developer/message"] {
        log.event(4, kind, json!({"message": {"content": content(kind)}}));
    }
    assert_eq!(column(&log.report()["rows"], "text"), json!(["typed", "steered"]));
    assert_eq!(log.session().notes(NoteKind::Context).len(), 4);
}

#[test]
fn version_two_keeps_the_stream_inside_the_message() {
    let stream = json!([
        {"time": EPOCH + 10, "chunk": {"type": "block-start"}},
        {"type": "text-chunks", "time0": EPOCH + 40, "dt": [1], "texts": ["h", "i"]},
    ]);
    let session = Log::begun().say(90, "hi").with("data.stream", stream).session();
    let first_token = session.nodes().find_map(Node::request).unwrap().first_token.unwrap();
    assert_eq!(first_token.nanoseconds(), (EPOCH + 40) * 1_000_000);
}

#[test]
fn an_unknown_event_is_no_error_and_a_newer_version_only_warns() {
    assert_eq!(current().event(1200, "plugin/anything", json!({"turn": "x"})).report(), current().report());
    let mut log = current();
    log.lines[0]["version"] = 5.into();
    let report = report(log.text());
    assert_eq!(report["rows"], current().report()["rows"]);
    assert_holds(&report["warnings"], &json!([{"line": 1}]), "warnings");
    assert!(report["warnings"][0]["message"].as_str().unwrap().contains("version 5"));
}

#[test]
fn a_log_with_no_times_has_rows_and_no_durations() {
    let report = current().without(&["seq", "time"]).report();
    assert_eq!(column(&report["rows"], "text"), json!(["go", "run_code", "bash"]));
    let lane = json!({"timing": "unknown", "durationMs": null, "offsetFraction": null, "widthFraction": null});
    assert_holds(&report, &json!({"lanes": [lane], "summary": {"wallMs": null}}), "no times");
    assert_eq!(Log::program().without(&["time"]).calls()[0]["timing"], "unknown");
}
