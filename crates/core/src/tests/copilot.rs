//! Copilot CLI's events.

use super::formats::{COPILOT, records, written};
use super::support::{Session, assert_holds, calls, column, in_repository, report, shared};
use crate::derive::account::{Account, Part};
use crate::derive::outcome::Outcome;
use crate::snapshot::NoteKind;
use serde_json::{Value, json};

/// Events, each so many seconds in.
fn log(events: &[(u32, &str, Value)]) -> String {
    let event = |(second, kind, data): &(u32, &str, Value)| {
        let timestamp = format!("2026-03-02T09:00:{second:02}Z");
        json!({"type": kind, "data": data, "parentId": null, "timestamp": timestamp})
    };
    written(&events.iter().map(event).collect::<Vec<_>>())
}

fn recording(scenario: &str) -> Session {
    let folder = in_repository("tests/agents/recordings/copilot-cli");
    let files = super::cases::files(&folder.join(scenario));
    super::cases::open(files.into_iter().filter(|file| file.path.ends_with(".jsonl")).collect()).unwrap()
}

#[test]
fn a_call_alone_is_exact_without_its_approval_which_is_the_persons_time() {
    let session = Session::of(COPILOT);
    let expected = json!([
        {"name": "bash", "durationMs": 990, "atMost": false, "exitCode": 2},
        {"name": "task", "durationMs": 10, "background": {"durationMs": 5000}},
        {"name": "view", "kind": "subtool", "durationMs": 50, "atMost": false},
        {"name": "edit", "durationMs": 20, "atMost": false},
    ]);
    assert_holds(&calls(&session.report()), &expected, "calls");
    assert_eq!(Account::of(session.run(), None).parts[Part::Person as usize].milliseconds(), 4000.0);
}

#[test]
fn totals_that_go_on_over_a_resume_count_once_and_are_lower_bounds_until_a_shutdown() {
    let expected = json!({"summary": {"tokens": {"input": 700, "cacheRead": 700, "output": 60}}, "warnings": []});
    assert_holds(&report(COPILOT), &expected, "report");
    let before_shutdown = json!({"summary": {"tokens": {"input": null, "cacheRead": null}, "tokensAtLeast": true}});
    assert_holds(&report(written(&records(COPILOT)[..20])), &before_shutdown, "report");
}

#[test]
fn only_the_person_begins_a_turn_and_an_error_is_one_failure() {
    let session = Session::of(COPILOT);
    let report = session.report();
    let typed: Value = report["rows"].as_array().unwrap().iter().filter(|row| row["kind"] == "user").cloned().collect();
    assert_eq!(column(&typed, "text"), json!(["Why does the build fail?", "Add the rule"]));
    assert_holds(&report["summary"], &json!({"turns": 2, "steps": 5, "failures": 1}), "summary");
    assert_eq!(Outcome::of(session.run()), Some(Outcome::Failed));
}

#[test]
fn a_request_with_a_record_of_its_own_is_exact_and_a_shutdown_adds_nothing() {
    let session = recording("background-job");
    let report = session.report();
    assert_eq!(column(&report["requests"], "atMost"), json!([false, false, false]));
    assert_eq!(session.notes(NoteKind::Usage).len(), 0);
    assert_eq!(report["summary"]["tokens"]["input"], 306);
    assert_holds(&calls(&report)[0], &json!({"exitCode": 4, "background": {"timing": "measured"}}), "call");
}

#[test]
fn a_result_that_a_resume_wrote_gives_no_time() {
    assert_eq!(
        column(&calls(&recording("kill-and-resume").report()), "timing"),
        json!(["measured", "unknown", "measured"])
    );
}

#[test]
fn steering_goes_on_with_the_turn_and_a_step_after_a_rest_begins_another() {
    let report = report(log(&[
        (0, "user.message", json!({"content": "Go"})),
        (0, "assistant.turn_start", json!({})),
        (1, "user.message", json!({"content": "Be brief", "delivery": "steering"})),
        (2, "assistant.message", json!({"content": "Done"})),
        (2, "assistant.turn_end", json!({})),
        (40, "assistant.turn_start", json!({})),
        (41, "abort", json!({"reason": "user_initiated"})),
    ]));
    assert_holds(&report["summary"], &json!({"turns": 2, "wallMs": 3000, "failures": 0}), "summary");
}

#[test]
fn a_turn_that_ends_with_a_tool_is_not_at_work_until_the_next_step() {
    let text = log(&[
        (0, "assistant.turn_start", json!({})),
        (1, "assistant.message", json!({"toolRequests": [{}]})),
        (2, "assistant.turn_end", json!({})),
        (58, "assistant.turn_start", json!({})),
        (59, "assistant.message", json!({"content": "The tests have passed."})),
    ]);
    let expected = json!({"turns": 2, "wallMs": 3000});
    let with_half_hour_pause = text.replace("09:00:5", "09:30:5");
    assert_holds(&report(with_half_hour_pause)["summary"], &expected, "summary");
}

fn shortest_first(lengths: &Value) -> Value {
    let mut lengths = lengths.as_array().unwrap().clone();
    lengths.sort_by_key(|ms| ms.as_f64().unwrap() as u64);
    lengths.into()
}

#[test]
#[ignore = "needs ../shared"]
fn every_sample_gives_its_counts() {
    let all: Value = serde_json::from_slice(&std::fs::read(shared("corpus/more-agents.json")).unwrap()).unwrap();
    for name in ["copilot-cli/one-call.jsonl", "copilot-cli/subagents.jsonl"] {
        let report = report(std::fs::read(shared("corpus").join(name)).unwrap());
        let counts = &all[name];
        let spent = &counts["shutdownTokens"];
        let tokens = json!({"input": spent["input"], "cacheRead": spent["cache_read"], "output": spent["output"]});
        let summary = json!({
            "turns": counts["userMessages"],
            "steps": counts["steps"],
            "calls": counts["calls"],
            "subCalls": counts["subCalls"],
            "tokens": tokens,
        });
        assert_holds(&report, &json!({"summary": summary, "warnings": []}), name);
        let lengths = column(&calls(&report), "durationMs");
        assert_holds(&shortest_first(&lengths), &shortest_first(&counts["callMs"]), name);
    }
}
