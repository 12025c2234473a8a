//! OpenCode's exports and streams.

use super::formats::{OPENCODE, OPENCODE_RUN, records, written};
use super::packing::Zip;
use super::support::{Session, assert_holds, calls, column, report, shared};
use crate::read::agents::vocabulary;
use crate::snapshot::{Body, Bound, NoteKind, Purpose};
use serde_json::{Value, json};

const START: u64 = 1_800_000_000_000;

/// The sample export, changed.
fn export(change: impl FnOnce(&mut Value)) -> String {
    let mut export = records(OPENCODE).remove(0);
    change(&mut export);
    export.to_string()
}

fn messages(export: &mut Value) -> &mut Vec<Value> {
    export["messages"].as_array_mut().unwrap()
}

fn prompt(at: u64, part: Value) -> Value {
    json!({"info": {"role": "user", "time": {"created": START + at}}, "parts": [part]})
}

/// The sample export, with fields of its first call's state replaced.
fn with_state(fields: Value) -> String {
    export(|export| {
        let state = export["messages"][1]["parts"][3]["state"].as_object_mut().unwrap();
        state.extend(fields.as_object().unwrap().clone());
    })
}

#[derive(Debug, PartialEq)]
struct TurnLength {
    milliseconds: Option<f64>,
    bound: Bound,
}

fn turns(input: &str) -> Vec<TurnLength> {
    let session = Session::of(input);
    let mut lengths = Vec::new();
    for turn in session.nodes().filter(|node| matches!(node.body, Body::Turn { .. })) {
        let milliseconds = turn.span.length().map(|length| length.milliseconds());
        lengths.push(TurnLength { milliseconds, bound: turn.bound });
    }
    lengths
}

#[test]
fn both_outputs_give_the_same_calls_requests_and_tokens() {
    for sample in [OPENCODE, OPENCODE_RUN] {
        let report = report(sample);
        let expected = json!([
            {"name": "bash", "durationMs": 2000, "atMost": true, "exitCode": 2},
            {"name": "edit", "durationMs": 50, "atMost": true},
            {"name": "task", "durationMs": 1990, "atMost": true},
        ]);
        assert_holds(&calls(&report), &expected, "calls");
        let requests = json!([{"durationMs": 420, "atMost": true}, {"durationMs": 390, "atMost": true}]);
        assert_holds(&report["requests"], &requests, "requests");
        let tokens = json!({"input": 40, "cacheRead": 400, "cacheWrite": 200, "output": 65, "reasoning": 5});
        assert_holds(&report["summary"], &json!({"turns": 1, "tokens": tokens}), "summary");
        assert_eq!(report["warnings"], json!([]));
    }
    assert_eq!(turns(OPENCODE), [TurnLength { milliseconds: Some(3000.0), bound: Bound::Exact }]);
    assert_eq!(turns(OPENCODE_RUN), [TurnLength { milliseconds: Some(2900.0), bound: Bound::Exact }]);
}

#[test]
fn a_first_request_whose_id_holds_no_time_has_none() {
    let report = report(OPENCODE_RUN.replace("AAAAAAAAAAAAAA", ""));
    assert_eq!(column(&report["requests"], "durationMs"), json!([null, 400]));
}

#[test]
fn reasoning_that_the_output_holds_counts_once() {
    let early = OPENCODE.replace("1.19.5", "1.0.9").replace("\"total\"", "\"other\"");
    for sample in [early, OPENCODE.replace("\"total\":335", "\"total\":330")] {
        assert_eq!(report(sample)["summary"]["tokens"]["output"], 60);
    }
}

#[test]
fn a_subagents_export_stands_beneath_its_call() {
    let child = export(|export| export["info"] = json!({"id": "ses_child", "parentID": "ses_root"}));
    let report = report(Zip::ALL[0].of(&[("a.json", &child), ("b.json", &OPENCODE.to_string())]));
    let expected = json!([{"parentIndex": calls(&report)[2]["index"], "label": "Survey", "inferred": false}]);
    assert_holds(&report["children"], &expected, "children");
}

#[test]
fn a_background_subagent_works_until_its_notice() {
    let sample = export(|export| {
        export["messages"][1]["parts"][5]["state"]["metadata"]["background"] = true.into();
        let text = "<task id=\"ses_child\" state=\"error\">\n</task>";
        messages(export).push(prompt(9000, json!({"type": "text", "synthetic": true, "text": text})));
    });
    assert_eq!(calls(&report(&sample))[2]["background"]["durationMs"], 8480);
    assert_eq!(Session::of(&sample).nodes().filter(|node| node.failed()).count(), 1);
}

#[test]
fn timeouts_errors_and_aborts_are_told_apart() {
    let output = "<shell_metadata>\nshell tool terminated command after exceeding timeout 9 ms.\n</shell_metadata>";
    let instant = json!({"start": START + 900, "end": START + 900});
    for (state, expected) in [
        (json!({"output": output, "metadata": {"exit": null}}), json!({"stopped": "timeout", "isError": true})),
        (json!({"output": output}), json!({"isError": false, "exitCode": 2})),
        (json!({"status": "error", "error": "No."}), json!({"isError": true, "durationMs": 2000})),
        (json!({"status": "error", "error": "Tool execution aborted", "time": instant}), json!({"timing": "unknown"})),
    ] {
        assert_holds(&calls(&report(with_state(state)))[0], &expected, "call");
    }
}

#[test]
fn a_failed_request_is_one_failure_and_an_abort_is_none() {
    for (name, failures) in [("APIError", 1), ("MessageAbortedError", 0)] {
        let error = json!({"name": name, "data": {"message": "No."}});
        let mut lines = records(OPENCODE_RUN)[..7].to_vec();
        lines.push(json!({"type": "error", "timestamp": START + 3000, "sessionID": "ses_root", "error": error}));
        for sample in [export(|export| export["messages"][2]["info"]["error"] = error), written(&lines)] {
            assert_eq!(Session::of(&sample).nodes().filter(|node| node.failed()).count(), failures);
            assert!(turns(&sample)[0].milliseconds.is_some());
        }
    }
}

#[test]
fn what_a_kill_cut_off_does_not_last_until_the_resume() {
    let cut_off = |export: &mut Value| {
        messages(export).pop();
        export["messages"][1]["info"]["time"]["completed"] = Value::Null;
        export["messages"][1]["parts"][3]["state"] = json!({"status": "running", "time": {"start": START + 500}});
    };
    assert_eq!(calls(&report(export(cut_off)))[0]["timing"], "running");
    let resumed = export(|export| {
        cut_off(export);
        messages(export).push(prompt(60_000, json!({"type": "text", "text": "Go on."})));
    });
    assert_eq!(calls(&report(&resumed))[0]["timing"], "unknown");
    assert_eq!(turns(&resumed)[0], TurnLength { milliseconds: Some(2510.0), bound: Bound::AtLeast });
}

#[test]
fn an_automatic_compaction_goes_on_with_its_turn() {
    let sample = export(|export| messages(export).insert(2, prompt(2605, json!({"type": "compaction", "auto": true}))));
    assert_eq!(turns(&sample), turns(OPENCODE));
    assert_eq!(Session::of(&sample).notes(NoteKind::Compaction).len(), 1);
}

#[test]
fn undone_history_is_marked_and_counts_but_a_forks_copy_does_not() {
    let undone = export(|export| export["info"]["revert"] = json!({"messageID": export["messages"][0]["info"]["id"]}));
    assert_eq!(Session::of(&undone).notes(NoteKind::Context)[0].note().unwrap().label.to_string(), "undone");
    assert_eq!(report(undone)["summary"]["tokens"], report(OPENCODE)["summary"]["tokens"]);
    let fork = export(|export| {
        export["info"] = json!({"id": "ses_fork", "title": "A build (fork #1)", "time": {"created": START + 9000}});
    });
    assert_eq!(column(&calls(&report(&fork)), "inherited"), json!([true, true, true]));
    assert_eq!(report(fork)["summary"]["calls"], 0);
}

#[test]
fn an_edit_shows_each_place_and_a_question_waits_on_a_person() {
    let session = Session::of(OPENCODE.replace("\"bash\"", "\"question\""));
    let calls: Vec<_> = session.nodes().filter_map(|node| node.call()).collect();
    let edit = (vocabulary("OpenCode", "edit").edits)(calls[1]).remove(0);
    assert_eq!(edit.new.to_string(), "y\ny\n");
    assert!(!edit.is_partial);
    assert_eq!(calls[0].purpose, Purpose::Question);
}

#[test]
fn a_slash_commands_subagent_asks_no_model() {
    let state =
        json!({"status": "completed", "input": {"command": "review"}, "time": {"start": START, "end": START + 50}});
    let part = json!({"id": "prt_first", "messageID": "msg_first", "type": "tool", "tool": "task", "state": state});
    let line = json!({"type": "tool_use", "timestamp": START + 50, "sessionID": "ses_root", "part": part});
    let report = report(format!("{line}\n{OPENCODE_RUN}"));
    assert_holds(&report["summary"], &json!({"turns": 1, "steps": 3, "calls": 4}), "summary");
    assert_eq!(report["requests"].as_array().unwrap().len(), 2);
}

#[test]
fn flat_messages_are_read() {
    let state = json!({"status": "completed", "input": {}, "content": [{"type": "text", "text": "Read."}]});
    let time = json!({"created": START + 20, "ran": START + 30, "completed": START + 80});
    let sample = export(|export| {
        export["messages"] = json!([
            {"type": "user", "text": "Look.", "time": {"created": START}},
            {"type": "assistant", "model": {"id": "m"}, "time": {"created": START + 5, "completed": START + 90},
             "tokens": {"input": 1, "output": 2, "reasoning": 3},
             "content": [{"type": "tool", "id": "a", "name": "read", "state": state, "time": time}]},
        ]);
    });
    let report = report(&sample);
    assert_holds(&calls(&report), &json!([{"name": "read", "durationMs": 50}]), "calls");
    assert_eq!(report["summary"]["tokens"]["output"], json!(5));
    assert_eq!(report["warnings"], json!([]));
    assert_eq!(Session::of(sample).results(), ["Read."]);
}

#[test]
fn a_repeat_is_named_and_counts_once() {
    for sample in [OPENCODE, OPENCODE_RUN] {
        let twice = report(sample.repeat(2));
        assert_eq!(twice["summary"], report(sample)["summary"]);
        assert_eq!(twice["warnings"][0]["line"], sample.lines().count() + 1);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_corpus_gives_its_counts() {
    let read = |name: &str| std::fs::read(shared("corpus").join(name)).unwrap();
    let counts: Value = serde_json::from_slice(&read("more-agents.json")).unwrap();
    for name in ["opencode/export.json", "opencode/run.jsonl"] {
        let report = report(read(name));
        let mut expected = counts[name].as_object().unwrap().clone();
        assert_eq!(Some(column(&calls(&report), "durationMs")), expected.remove("callMs"));
        // A code of 0 is not reported.
        let codes = expected.remove("exitCodes").unwrap().to_string().replace("[0,", "[null,");
        assert_eq!(column(&calls(&report), "exitCode").to_string(), codes);
        assert_holds(&report["summary"], &expected.into(), name);
        assert_eq!(report["warnings"], json!([]));
    }
}
