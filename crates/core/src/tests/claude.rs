//! Claude Code's transcripts.

use super::formats::{CLAUDE, inferred, records, reported, written};
use super::packing::Zip;
use super::support::{Session, assert_holds, calls, column, report};
use crate::snapshot::NoteKind;
use serde_json::{Value, json};

fn main_lines() -> Vec<Value> {
    records(CLAUDE).into_iter().filter(|line| line["isSidechain"] != true).collect()
}

fn subagent_lines() -> Vec<Value> {
    records(CLAUDE).into_iter().filter(|line| line["isSidechain"] == true).collect()
}

fn archive(main: &[Value], subagent: &[Value]) -> Vec<u8> {
    Zip::Sized.of(&[("s/subagents/agent-a1.jsonl", written(subagent)), ("s.jsonl", written(main))])
}

#[test]
fn a_split_reply_is_one_step_with_its_last_usage() {
    let tokens = json!({"input": 10, "cacheRead": 100, "cacheWrite": 5, "output": 30});
    assert_holds(&report(written(&records(CLAUDE)[..5]))["summary"], &json!({"steps": 1, "tokens": tokens}), "reply");
    assert_holds(&report(CLAUDE)["summary"], &json!({"steps": 4, "tokens": {"input": 104, "output": 186}}), "run");
}

#[test]
fn a_gap_between_lines_is_a_bound_beside_what_the_tool_reported() {
    let expected = json!([
        {"name": "Glob", "kind": "tool", "durationMs": 1860, "atMost": true},
        {"name": "Task", "kind": "tool", "durationMs": 2000, "atMost": true},
        {"name": "Bash", "kind": "subtool", "durationMs": 1000, "atMost": true, "isError": true, "exitCode": 2},
        {"name": "Edit", "timing": "running", "durationMs": null, "atMost": false},
    ]);
    assert_holds(&calls(&report(CLAUDE)), &expected, "calls");
    assert_eq!(reported(CLAUDE), [Some(5.0), Some(1900.0), None, None]);
}

#[test]
fn results_echoes_and_meta_lines_are_not_the_person() {
    let report = report(CLAUDE);
    let typed: Value = report["rows"].as_array().unwrap().iter().filter(|row| row["kind"] == "user").cloned().collect();
    assert_eq!(column(&typed, "text"), json!(["Why does the build fail?", "Mend it"]));
    assert_holds(&report["summary"], &json!({"turns": 2, "idleMs": 64_000}), "summary");
    assert_eq!(Session::of(CLAUDE).notes(NoteKind::Context).len(), 2);
}

#[test]
fn a_subagent_in_its_own_file_reads_as_a_sidechain_does_and_needs_no_inference() {
    let archive = archive(&main_lines(), &subagent_lines());
    assert_eq!(report(&archive), report(CLAUDE));
    assert_eq!(inferred(CLAUDE), ["Bash"]);
    assert_eq!(inferred(&archive), Vec::<String>::new());
}

#[test]
fn a_subagents_call_is_not_running_once_its_parent_has_ended() {
    let archive = archive(&main_lines(), &subagent_lines()[..2]);
    let timings = column(&calls(&report(archive)), "timing");
    assert_eq!(timings, json!(["measured", "measured", "unknown", "running"]));
}

#[test]
fn a_subagents_file_alone_is_a_conversation() {
    assert_holds(
        &report(written(&subagent_lines()))["summary"],
        &json!({"turns": 1, "calls": 1, "subCalls": 0}),
        "summary",
    );
}

#[test]
fn subagents_that_run_together_find_their_calls_by_prompt() {
    let call = |id: &str, name: &str| json!({"type": "tool_use", "id": id, "name": name, "input": {"prompt": id}});
    let mut lines =
        vec![json!({"type": "assistant", "uuid": "m", "message": {"content": [call("a", "Task"), call("b", "Task")]}})];
    for prompt in ["b", "a"] {
        let own = format!("for-{prompt}");
        lines.push(json!({"type": "user", "uuid": prompt, "isSidechain": true, "message": {"content": prompt}}));
        let message = json!({"content": [call(&own, "Read")]});
        lines.push(
            json!({"type": "assistant", "uuid": own, "parentUuid": prompt, "isSidechain": true, "message": message}),
        );
    }
    assert_eq!(column(&calls(&report(written(&lines))), "callId"), json!(["a", "for-a", "b", "for-b"]));
}

#[test]
fn a_repeated_line_is_skipped_with_a_warning() {
    let mut lines = records(CLAUDE);
    lines.insert(5, lines[4].clone());
    let repeated = report(written(&lines));
    assert_eq!(repeated["rows"], report(CLAUDE)["rows"]);
    assert_eq!(column(&repeated["warnings"], "line"), json!([6]));
}

#[test]
fn an_offset_needs_no_colon_and_a_stamp_that_is_no_date_is_warned_of() {
    let created_and_warnings = |stamp: &str| {
        let line = json!({"type": "user", "sessionId": "s", "timestamp": stamp, "message": {"content": "Hello"}});
        let snapshot = Session::of(line.to_string()).snapshot;
        (snapshot.about.created.map(|created| created.to_rfc_3339()), snapshot.warnings.total)
    };
    assert_eq!(created_and_warnings("2026-03-01T02:00:00+0100"), (Some("2026-03-01T01:00:00.000Z".into()), 0));
    for stamp in ["2026x02y31z00_00_01Z", "2026-02-31T00:00:01Z"] {
        assert_eq!(created_and_warnings(stamp), (None, 1), "{stamp}");
    }
}

#[test]
fn a_request_that_is_stamped_after_it_was_sent_counts_from_the_line_before() {
    let at = |milliseconds: u32| format!("2026-01-05T09:00:00.{milliseconds:03}Z");
    let lines = [
        json!({"type": "user", "sessionId": "s", "timestamp": at(0), "message": {"role": "user", "content": "Go"}}),
        json!({"type": "api-request", "sessionId": "s", "timestamp": at(43), "querySource": "sdk"}),
        json!({"type": "assistant", "sessionId": "s", "timestamp": at(390), "message": {"id": "m", "content": "Done"}}),
    ];
    assert_holds(&report(written(&lines))["requests"], &json!([{"durationMs": 390, "atMost": true}]), "requests");
}

#[test]
fn a_call_whose_result_stands_first_still_says_that_its_parent_is_inferred() {
    let mut lines = records(CLAUDE);
    let is_subagents_call = |line: &Value| line["isSidechain"] == true && line.to_string().contains(r#""tool_use""#);
    let call = lines.iter().position(is_subagents_call).unwrap();
    assert!(lines[call + 1].to_string().contains("tool_result"));
    lines.swap(call, call + 1);
    assert_eq!(inferred(written(&lines)), ["Bash"]);
}
