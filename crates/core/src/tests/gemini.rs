//! Gemini CLI's sessions.

use super::cases::open;
use super::formats::{GEMINI, GEMINI_OBJECT, records, written};
use super::support::{Session, assert_holds, calls, column, report, shared};
use crate::read::agents::vocabulary;
use crate::read::source::File;
use crate::snapshot::{NoteKind, Purpose};
use serde_json::{Value, json};

fn at(seconds: u32) -> String {
    format!("2026-03-02T09:{:02}:{:02}.000Z", seconds / 60, seconds % 60)
}

fn header(id: &str, kind: &str) -> Value {
    json!({"sessionId": id, "projectHash": "9f", "startTime": at(0), "kind": kind})
}

fn message(id: &str, seconds: u32, kind: &str, text: &str) -> Value {
    json!({"id": id, "timestamp": at(seconds), "type": kind, "content": [{"text": text}]})
}

fn reply(id: &str, seconds: u32, text: &str, calls: &[Value]) -> Value {
    json!({
        "id": id, "timestamp": at(seconds), "type": "gemini", "content": text, "toolCalls": calls,
        "model": "gemini-2.5-pro", "tokens": {"input": 10, "output": 1},
    })
}

fn call(name: &str, seconds: u32, status: &str, output: &str) -> Value {
    let result = json!([{"functionResponse": {"id": name, "name": name, "response": {"output": output}}}]);
    json!({"id": name, "name": name, "args": {}, "status": status, "timestamp": at(seconds), "result": result})
}

/// A session that has been asked something at second 1, and then has these lines.
fn asked(lines: &[Value]) -> String {
    written([header("s", "main"), message("u", 1, "user", "Go")].iter().chain(lines))
}

/// The texts that a person is shown to have typed.
fn typed(report: &Value) -> Value {
    let rows = report["rows"].as_array().unwrap();
    rows.iter().filter(|row| row["kind"] == "user").map(|row| row["text"].clone()).collect()
}

/// The last turn that each rewind kept.
fn rewound(log: &str) -> Vec<Option<u32>> {
    let session = Session::of(log);
    session.notes(NoteKind::Rewound).iter().map(|node| node.note().unwrap().label.to_string().parse().ok()).collect()
}

#[test]
fn a_message_that_is_written_again_counts_once_in_our_terms() {
    let report = report(GEMINI);
    let about = Session::of(GEMINI).snapshot.about;
    let tokens = json!({"input": 6000, "cacheRead": 9000, "output": 225, "reasoning": 75});
    assert_holds(
        &report["summary"],
        &json!({"turns": 3, "steps": 5, "calls": 3, "tokens": tokens, "wallMs": 12_000}),
        "summary",
    );
    assert_eq!(typed(&report), json!(["Why does the build fail?", "Delete it", "Mend it"]));
    assert_eq!(report["warnings"], json!([]));
    assert_eq!([about.title.to_string(), about.folder.to_string()], ["Mend the build", "/home/user/shop"]);
}

#[test]
fn a_batch_shares_one_bound_and_a_request_counts_from_the_line_before() {
    let expected = json!([
        {"name": "run_shell_command", "durationMs": 1500, "atMost": true, "isError": false, "exitCode": 2},
        {"name": "read_file", "durationMs": 1500, "atMost": true},
        {"name": "replace", "durationMs": 3000, "atMost": true},
    ]);
    assert_holds(&calls(&report(GEMINI)), &expected, "calls");
    assert_eq!(column(&report(GEMINI)["requests"], "durationMs"), json!([2000, 1500, 1000, 2000, 1000]));
    assert_eq!(column(&calls(&report(written(&records(GEMINI)[..6]))), "timing"), json!(["running", "running"]));
}

#[test]
fn one_object_reads_as_its_lines_do_and_a_reply_stamped_after_its_calls_times_neither() {
    let mut head = records(GEMINI_OBJECT).remove(0);
    let report = report(GEMINI_OBJECT);
    let messages = head["messages"].take();
    let as_lines = written([&head].into_iter().chain(messages.as_array().unwrap()));
    assert_eq!(self::report(as_lines), report);
    assert_holds(&calls(&report), &json!([{"durationMs": 1000, "exitCode": 2}, {"timing": "unknown"}]), "calls");
    assert_eq!(column(&report["requests"], "durationMs"), json!([2000, null, 2000]));
    assert_holds(&report["summary"], &json!({"turns": 1, "wallMs": 8000}), "summary");
}

#[test]
fn calls_that_a_notice_parts_from_their_reply_are_still_its_own() {
    let mut apart = reply("h", 5, "", &[call("glob", 5, "success", "none")]);
    apart["tokens"] = Value::Null;
    let report =
        report(asked(&[reply("g", 2, "Looking.", &[]), message("i", 3, "info", "An update is ready."), apart]));
    assert_eq!(report["summary"]["steps"], 1);
    assert_eq!(calls(&report)[0]["durationMs"], 3000);
}

#[test]
fn history_that_is_dropped_in_any_way_is_marked_and_still_counts() {
    assert_eq!(rewound(GEMINI), [Some(1)]);
    let lines = [
        reply("g", 2, "Gone.", &[]),
        message("v", 3, "user", "More"),
        reply("h", 4, "No.", &[]),
        message("i", 5, "info", "Hi"),
    ];
    let kept = json!({"$set": {"messages": [message("u", 1, "user", "Go"), lines[0]], "lastUpdated": at(9)}});
    for (change, turns) in [
        (json!({"$rewindTo": "u"}), vec![Some(0)]),
        (json!({"$patch": {"removeIds": ["v", "h"]}}), vec![None]),
        (json!({"$patch": {"removeIds": ["v", "h", "i"]}}), vec![Some(1)]),
        (json!({"$patch": {"removeIds": ["g", "i"]}}), vec![]),
        (kept, vec![Some(1)]),
    ] {
        let log = asked(&lines) + &written([&change, &change]);
        assert_eq!(rewound(&log), turns, "{change}");
        assert_eq!(report(&log)["summary"]["tokens"]["input"], 20, "{change}");
    }
}

#[test]
fn what_a_compaction_writes_again_is_neither_a_turn_nor_a_rewind() {
    let copies = [
        message("a", 9, "user", "<state_snapshot>So far</state_snapshot>"),
        message("b", 9, "gemini", "Understood."),
        message("c", 9, "user", "Go"),
    ];
    let patched = written(copies.iter().chain([&json!({"$patch": {"removeIds": ["u", "g"]}})]));
    let replaced = written([&json!({"$set": {"messages": copies, "lastUpdated": at(9)}})]);
    for compaction in [patched, replaced] {
        let after = written(&[message("v", 9, "user", "More"), reply("h", 11, "Done.", &[])]);
        let log = asked(&[reply("g", 2, "Gone.", &[])]) + &compaction + &after;
        assert_eq!(typed(&report(&log)), json!(["Go", "More"]));
        assert_eq!(rewound(&log), []);
        assert_eq!(Session::of(&log).notes(NoteKind::Compaction).len(), 1);
        assert_holds(&report(&log)["summary"], &json!({"steps": 2, "wallMs": 3000}), "summary");
    }
}

#[test]
fn what_a_resume_writes_is_no_work() {
    let response = json!({"id": "glob", "response": {"error": "Operation interrupted or cancelled."}});
    let report = report(asked(&[
        reply("g", 2, "Looking.", &[call("glob", 2, "scheduled", "")]),
        json!({"$set": {"sessionId": "s"}}),
        json!({"id": "g_response", "timestamp": at(600), "type": "user", "content": [{"functionResponse": response}]}),
        message("p", 600, "gemini", "[Interrupted]"),
        message("v", 601, "user", "Carry on"),
        reply("h", 603, "Done.", &[]),
    ]));
    assert_eq!(calls(&report)[0]["timing"], "unknown");
    assert_holds(&report["summary"], &json!({"turns": 2, "steps": 2, "wallMs": 3000, "wallAtLeast": true}), "summary");
}

#[test]
fn a_failed_request_is_one_failure_and_a_cancelled_one_is_none() {
    let failed = report(asked(&[message("e", 4, "error", "[API Error: quota]")]));
    assert_holds(&failed["requests"], &json!([{"failed": true, "durationMs": 3000, "atMost": true}]), "requests");
    assert_eq!(failed["summary"]["failures"], 1);
    let cancelled = report(asked(&[message("i", 4, "info", "Request cancelled.")]));
    assert_holds(&cancelled["summary"], &json!({"failures": 0, "wallMs": 3000}), "summary");
}

#[test]
fn a_slash_command_is_the_persons_message_only_if_the_model_answers_it() {
    let lines = [
        reply("g", 2, "Gone.", &[]),
        message("a", 9, "user", "/stats"),
        message("b", 20, "user", "/etc is full"),
        reply("h", 22, "So it is.", &[]),
    ];
    let report = report(asked(&lines));
    assert_eq!(typed(&report), json!(["Go", "/etc is full"]));
    assert_eq!(report["summary"]["wallMs"], 3000);
}

#[test]
fn a_result_tells_how_its_call_ended() {
    let shell = |output: &str| call("run_shell_command", 3, "success", output);
    let log = asked(&[reply(
        "g",
        2,
        "Running.",
        &[
            shell("Command was automatically cancelled because it exceeded the timeout of 5.0 minutes without output."),
            shell("Output: a\nExit Code: 9\nb\nProcess Group PGID: 7"),
            shell("Command is running in background. PID: 7."),
            call("glob", 3, "error", "No such folder"),
            call("ask_user", 3, "success", "Yes"),
        ],
    )]);
    let expected = json!([
        {"stopped": "timeout"},
        {"exitCode": null},
        {"background": {"timing": "running"}},
        {"isError": true},
        {},
    ]);
    assert_holds(&calls(&report(&log)), &expected, "calls");
    assert_eq!(Session::of(log).nodes().filter_map(|node| node.call()).last().unwrap().purpose, Purpose::Question);
}

#[test]
fn an_edit_shows_the_diff_that_the_log_gives() {
    let session = Session::of(GEMINI);
    let last_call = session.nodes().filter_map(|node| node.call()).last().unwrap();
    let edits = (vocabulary("Gemini CLI", "replace").edits)(last_call);
    let shown: Vec<_> = edits.iter().map(|edit| [&edit.path, &edit.old, &edit.new].map(ToString::to_string)).collect();
    assert_eq!(shown, [["Makefile", "al:\n\tcc\n", "all:\n\tcc\n"]]);
}

#[test]
fn a_subagent_is_found_by_its_folder_and_stands_beneath_the_call_that_names_it() {
    let mut launch = call("reviewer", 9, "success", "Sound");
    launch["agentId"] = json!("kid");
    let parent = asked(&[reply("g", 2, "Asking.", &[launch]), reply("h", 10, "Done.", &[])]);
    let child = written(&[
        header("kid", "subagent"),
        message("u", 3, "user", "Review"),
        reply("g", 5, "", &[call("complete_task", 6, "success", "Sent")]),
    ]);
    let files = [("chats/s/kid.jsonl", child), ("chats/session-1-s.jsonl", parent)];
    let files = files.map(|(path, text)| File::in_memory(path, text.into()));
    let report = open(files.into()).unwrap().report();
    let launch_index = &calls(&report)[0]["index"];
    let expected = json!([{"sessionId": "kid", "parentIndex": launch_index, "report": {"summary": {"wallMs": 3000}}}]);
    assert_holds(&report["children"], &expected, "children");
    assert_eq!(report["summary"]["family"]["tokens"]["input"], 30);
}

#[test]
fn a_session_that_was_copied_into_lines_is_listed_once() {
    let mut paths = vec!["a/session-1.json", "a/session-1.jsonl", "a/session-2.json", "b/session-1.json"];
    crate::read::paths::keep_current(&mut paths, ToString::to_string);
    assert_eq!(paths, ["a/session-1.jsonl", "a/session-2.json", "b/session-1.json"]);
}

#[test]
#[ignore = "needs ../shared"]
fn every_corpus_session_gives_its_counts() {
    let all: Value = serde_json::from_slice(&std::fs::read(shared("corpus/more-agents.json")).unwrap()).unwrap();
    let own: Vec<_> = all.as_object().unwrap().iter().filter(|(name, _)| name.starts_with("gemini-cli/")).collect();
    assert!(!own.is_empty());
    for (name, counts) in own {
        let report = report(std::fs::read(shared("corpus").join(name)).unwrap());
        let logged = |kind: &str| counts["tokensAsLogged"][kind].as_u64().unwrap();
        let tokens = json!({
            "input": logged("input") - logged("cached"),
            "cacheRead": logged("cached"),
            "output": logged("output") + logged("thoughts"),
        });
        let summary = json!({
            "turns": counts["typedPrompts"],
            "steps": counts["requests"],
            "calls": counts["calls"],
            "tokens": tokens,
        });
        assert_holds(&report, &json!({"summary": summary, "warnings": []}), name);
        assert_holds(&column(&calls(&report), "durationMs"), &counts["callAtMostMs"], name);
        let failed = calls(&report).as_array().unwrap().iter().filter(|call| call["isError"] == true).count();
        assert_eq!(counts["failedCalls"], failed, "{name}");
    }
}
