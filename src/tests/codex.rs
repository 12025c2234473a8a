//! Codex's rollouts.

use super::formats::{CODEX, inferred, reported};
use super::support::{Session, assert_holds, calls, column, report};
use crate::snapshot::{Reason, Span};
use serde_json::json;

#[test]
fn a_repeated_count_and_a_copied_one_add_no_tokens() {
    assert_holds(&report(CODEX)["summary"]["tokens"], &json!({"input": 90, "cacheRead": 210, "output": 30}), "tokens");
}

#[test]
fn text_logged_twice_shows_once_and_injected_text_is_not_the_person() {
    let report = report(CODEX);
    let said = report["rows"].as_array().unwrap().iter().filter(|row| row.get("timing").is_none());
    let expected = json!(["An older question", "Count the files", "Two files.", "Again"]);
    assert_eq!(column(&said.cloned().collect(), "text"), expected);
}

#[test]
fn calls_inside_exec_are_inferred_sub_calls_in_the_order_they_began() {
    let expected = json!([
        {"name": "shell", "inherited": true, "timing": "unknown", "durationMs": null},
        {"name": "exec", "kind": "tool", "durationMs": 1000, "atMost": true},
        {"name": "exec_command", "kind": "subtool", "durationMs": 700, "atMost": false},
        {"name": "lookup", "kind": "subtool", "durationMs": 100, "isError": true},
        {"name": "shell", "kind": "tool", "durationMs": 400, "atMost": true, "exitCode": 1},
    ]);
    assert_holds(&calls(&report(CODEX)), &expected, "calls");
    assert_eq!(inferred(CODEX), ["exec_command", "lookup"]);
    assert_eq!(reported(CODEX), [None, None, Some(650.0), None, None]);
}

#[test]
fn a_forks_copied_stamps_are_not_timings() {
    // Without ids that hold a time, a pause ends the copy.
    let paused = CODEX.replace("-7000", "").replace("00:00:00.100Z", "00:00:00.590Z").replace(".200Z", ".595Z");
    for text in [CODEX, &paused] {
        let session = Session::of(text);
        let copied: Vec<Span> = session.nodes().filter(|node| node.inherited).map(|node| node.span).collect();
        assert_eq!(copied, [Span::unknown(Reason::Copied); 6]);
        assert_holds(&report(text)["summary"], &json!({"turns": 2, "calls": 2}), "summary");
    }
}
