//! Codex's rollouts.

use super::formats::{CODEX, inferred, reported};
use super::support::{Session, assert_holds, calls, column, report};
use crate::snapshot::{Bound, Instant, NoLengthReason, Node, NoteKind, Purpose, Span, Stop};
use serde_json::{Value, json};

#[test]
fn a_repeated_count_and_a_copied_one_add_no_tokens() {
    assert_holds(&report(CODEX)["summary"]["tokens"], &json!({"input": 90, "cacheRead": 210, "output": 30}), "tokens");
}

#[test]
fn text_logged_twice_shows_once_and_injected_text_is_not_the_person() {
    let report = report(CODEX);
    let messages = report["rows"].as_array().unwrap().iter().filter(|row| row.get("timing").is_none());
    let expected = json!(["An older question", "Count the files", "Two files.", "Again"]);
    assert_eq!(column(&messages.cloned().collect(), "text"), expected);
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
        assert_eq!(copied, [Span::unknown(NoLengthReason::Copied); 6]);
        assert_holds(&report(text)["summary"], &json!({"turns": 2, "calls": 2}), "summary");
    }
}

const EPOCH: u64 = 1_772_442_000_000;
/// The rollout's own id. Its first two groups are a time, and a turn whose id has an earlier one is a copy.
const OWN_ID: &str = "0190a000-0005-7000";

/// A rollout in the making. Times are in milliseconds.
#[derive(Clone)]
struct Rollout {
    text: String,
}

impl Rollout {
    fn new(header: Value) -> Self {
        Self { text: String::new() }.line(0, "session_meta", header)
    }

    /// Today's version, with a turn begun.
    fn begun() -> Self {
        Self::new(json!({"id": OWN_ID, "cli_version": "0.177.3", "cwd": "/shop"})).start(0).user(0, "Go")
    }

    /// A version that logs no start of a turn, with a prompt given.
    fn old(version: &str) -> Self {
        Self::new(json!({"id": OWN_ID, "cli_version": version})).user(0, "Go").typed(0, "Go")
    }

    fn line(mut self, time: u64, kind: &str, payload: Value) -> Self {
        let stamp = Instant::from_nanoseconds((EPOCH + time) * 1_000_000).unwrap().to_rfc_3339();
        let ordinal = self.text.lines().count();
        let line = json!({"timestamp": stamp, "ordinal": ordinal, "type": kind, "payload": payload});
        self.text += &format!("{line}\n");
        self
    }

    fn event(self, time: u64, event: Value) -> Self {
        self.line(time, "event_msg", event)
    }

    fn item(self, time: u64, item: Value) -> Self {
        self.line(time, "response_item", item)
    }

    fn start(self, time: u64) -> Self {
        self.event(time, json!({"type": "task_started"}))
    }

    fn end(self, time: u64) -> Self {
        self.event(time, json!({"type": "task_complete"}))
    }

    /// A message to the model in the user's role, which a person may or may not have typed.
    fn user(self, time: u64, text: &str) -> Self {
        self.item(time, json!({"type": "message", "role": "user", "content": [{"text": text}]}))
    }

    /// The event that says what a person typed.
    fn typed(self, time: u64, text: &str) -> Self {
        self.event(time, json!({"type": "user_message", "message": text}))
    }

    fn answer(self, time: u64) -> Self {
        self.item(time, json!({"type": "message", "role": "assistant", "content": [{"text": "Done"}]}))
    }

    fn call(self, time: u64, id: &str, name: &str, arguments: Value) -> Self {
        self.item(
            time,
            json!({"type": "function_call", "call_id": id, "name": name, "arguments": arguments.to_string()}),
        )
    }

    fn output(self, time: u64, id: &str, output: &str) -> Self {
        self.item(time, json!({"type": "function_call_output", "call_id": id, "output": output}))
    }

    fn completed(self, start: u64, end: u64, item: Value) -> Self {
        self.event(end, json!({"type": "item_completed", "started_at_ms": EPOCH + start, "item": item}))
    }

    fn token_count(self, time: u64, total: u64, last: u64) -> Self {
        let info = json!({"total_token_usage": {"input_tokens": total}, "last_token_usage": {"input_tokens": last}});
        self.event(time, json!({"type": "token_count", "info": info}))
    }

    fn usage_record(self, time: u64, response: &str, input: u64) -> Self {
        self.line(time, "token_usage_record", json!({"response_id": response, "usage": {"input_tokens": input}}))
    }

    fn nodes(&self, is_wanted: fn(&Node) -> bool) -> Vec<Node> {
        Session::of(&self.text).nodes().filter(|node| is_wanted(node)).cloned().collect()
    }

    fn calls(&self) -> Vec<Node> {
        self.nodes(|node| node.call().is_some())
    }

    fn requests(&self) -> Vec<Node> {
        self.nodes(|node| node.request().is_some())
    }

    fn turns(&self) -> Vec<Node> {
        self.nodes(|node| node.links.parent.is_none())
    }

    /// What a person is shown to have typed, each with its turn.
    fn prompts(&self) -> Value {
        let rows = report(&self.text)["rows"].as_array().unwrap().clone();
        rows.iter().filter(|row| row["kind"] == "user").map(|row| json!([row["turn"], row["text"]])).collect()
    }

    fn summary(&self) -> Value {
        report(&self.text)["summary"].clone()
    }
}

/// How long each node's work took in milliseconds, background work included.
fn lengths(nodes: &[Node]) -> Vec<Option<f64>> {
    nodes.iter().map(|node| Some(node.work_span().length()?.milliseconds())).collect()
}

#[test]
fn a_user_message_event_decides_what_was_typed_whatever_the_text_looks_like() {
    let begun = || Rollout::new(json!({"id": OWN_ID})).start(0);
    let tagged = "<page_context>Fix it</page_context>";
    for (rollout, typed) in [
        (begun().user(0, "Plain notes").user(0, tagged).typed(0, tagged).user(0, "A skill"), json!([[1, tagged]])),
        (begun().user(0, tagged).typed(0, tagged), json!([[1, tagged]])),
        (begun().typed(0, "Go").user(0, "Go"), json!([[1, "Go"]])),
        (
            begun().user(0, "Go").typed(0, "Go").answer(5).user(6, "Also").typed(6, "Also"),
            json!([[1, "Go"], [1, "Also"]]),
        ),
        (begun().user(0, "<skill>Sort</skill>").user(0, "<work_item>Go"), json!([[1, "<work_item>Go"]])),
        (Rollout::old("0.66.0").answer(5).user(9000, tagged).typed(9000, tagged), json!([[1, "Go"], [2, tagged]])),
        (Rollout::old("0.66.0").call(5, "a", "shell", json!({})).user(900, "Warning: no"), json!([[1, "Go"]])),
    ] {
        assert_eq!(rollout.prompts(), typed, "{}", rollout.text);
    }
}

#[test]
fn a_call_written_after_it_ran_has_no_length_and_is_not_the_models_time() {
    let with_late_calls = |rollout: Rollout| {
        let rollout =
            rollout.call(6000, "a", "shell", json!({})).output(6000, "a", "Exit code: 0\nWall time: 5 seconds");
        rollout.call(6001, "b", "update_plan", json!({})).output(6001, "b", "ok")
    };
    let counted =
        with_late_calls(Rollout::old("0.58.0").token_count(1000, 10, 10)).token_count(6100, 30, 20).answer(6100);
    assert_eq!(lengths(&counted.calls()), [None, None]);
    assert_eq!(lengths(&counted.requests()), [Some(1000.0), Some(99.0)]);
    assert_eq!(reported(&counted.text), [Some(5000.0), None]);
    assert_eq!(lengths(&with_late_calls(Rollout::old("0.58.0")).requests()), [None]);
    // With no version to go by, the wall time in the command's output shows that the call was written late.
    assert_eq!(lengths(&with_late_calls(Rollout::old("0.0.0")).calls())[0], None);
    let in_order = Rollout::old("0.66.0").call(1000, "a", "shell", json!({})).output(1002, "a", "Exit code: 0");
    assert_eq!(lengths(&in_order.calls()), [Some(2.0)]);
}

#[test]
fn items_written_after_an_abort_belong_to_the_aborted_turn() {
    for before in [Rollout::old("0.58.0"), Rollout::old("0.58.0").token_count(1000, 10, 10)] {
        let aborted = before.event(3000, json!({"type": "turn_aborted", "reason": "interrupted"}));
        let rollout = aborted.call(3001, "a", "shell", json!({})).output(3001, "a", "aborted by user after 2.0s");
        assert_holds(&rollout.summary(), &json!({"turns": 1, "steps": 1, "calls": 1, "failures": 0}), "summary");
        assert_eq!(lengths(&rollout.turns()), [Some(3000.0)]);
        assert_eq!(lengths(&rollout.calls()), [None]);
    }
}

#[test]
fn the_oldest_rollouts_are_read_with_no_times() {
    let lines = [
        json!({"id": "old", "timestamp": "2025-08-01T10:00:00.000Z", "instructions": null}),
        json!({"record_type": "state"}),
        json!({"type": "message", "role": "user", "content": [{"text": "List"}]}),
        json!({"type": "function_call", "name": "shell", "call_id": "a", "arguments": "{}"}),
        json!({"type": "function_call_output", "call_id": "a", "output": "one"}),
        json!({"type": "message", "role": "assistant", "content": [{"text": "One."}]}),
    ];
    let rows = json!([{"kind": "user"}, {"name": "shell", "timing": "unknown"}, {"text": "One."}]);
    let expected = json!({"rows": rows, "warnings": [], "summary": {"turns": 1, "steps": 2}});
    assert_holds(&report(super::formats::written(&lines)), &expected, "report");
    assert!(crate::analyze::analyze(br#"{"id": "old", "timestamp": "2025-08-01T10:00:00.000Z"}"#).is_err());
}

#[test]
fn a_failed_turn_is_one_failure() {
    let failed = json!({"type": "task_complete", "error": {"message": "No"}});
    let after_error = Rollout::begun().event(5, json!({"type": "error", "message": "No"}));
    let two_failed_turns = after_error.event(6, failed.clone()).start(7).event(8, failed);
    assert_eq!(two_failed_turns.summary()["failures"], 2);
    assert_eq!(Rollout::begun().event(6, json!({"type": "task_complete", "error": null})).summary()["failures"], 0);
}

#[test]
fn only_the_head_of_a_result_says_how_a_call_went() {
    let long_head = format!("Command: {}\nChunk ID: 1\nProcess exited with code 7", "x".repeat(900));
    for (name, output, failed, exit_code, stopped) in [
        ("exec", "Script failed\nWall time 0 seconds\nOutput:\n", true, None, None),
        ("exec", "Script completed\nOutput:\nScript failed\nExit code: 3", false, None, None),
        ("read", "Script failed", false, None, None),
        ("shell", "Exit code: 124\nOutput:\ncommand timed out after 9 ms", true, Some(124), Some(Stop::Timeout)),
        ("shell", "Exit code: 124\nOutput:\n", false, Some(124), None),
        ("shell", r#"{"output":"Exit code: 9","metadata":{"exit_code":2}}"#, false, Some(2), None),
        ("shell", &long_head, false, Some(7), None),
    ] {
        let node = &Rollout::begun().call(1, "a", name, json!({})).output(2, "a", output).calls()[0];
        assert_eq!(node.failed(), failed, "{output}");
        assert_eq!(node.call().unwrap().exit_code(), exit_code, "{output}");
        assert_eq!(node.details().and_then(|details| details.stopped), stopped, "{output}");
    }
}

#[test]
fn tokens_logged_in_two_ways_count_once_and_a_compactions_count_too() {
    let first =
        Rollout::begun().call(10, "a", "shell", json!({})).usage_record(10, "r1", 100).usage_record(10, "r1", 100);
    let compacted = first.output(20, "a", "").token_count(20, 100, 100).usage_record(520, "r2", 7);
    let compacted =
        compacted.line(520, "compacted", json!({"compaction_response_id": "r2"})).token_count(520, 100, 100);
    let rollout =
        compacted.answer(600).token_count(600, 200, 100).usage_record(600, "r3", 100).end(600).start(700).answer(800);
    assert_eq!(rollout.summary()["tokens"]["input"], 207);
    let inputs: Vec<_> = rollout.requests().iter().map(|node| node.usage().map(|usage| usage.input)).collect();
    assert_eq!(inputs, [Some(100), Some(100), None]);
    assert_eq!(lengths(&rollout.nodes(|node| node.is_note(NoteKind::Compaction))), [Some(500.0)]);
    assert_eq!(lengths(&rollout.requests())[1], Some(80.0));
}

#[test]
fn a_turn_stamped_late_takes_its_own_duration_unless_that_cannot_be() {
    let lasting = |duration: u64| {
        let rollout = Rollout::begun().end(100).start(5000);
        let turn = rollout.event(6000, json!({"type": "task_complete", "duration_ms": duration})).turns().remove(1);
        (turn.span.length().unwrap().milliseconds(), turn.bound)
    };
    let expected = [(4000.0, Bound::Exact), (1000.0, Bound::Exact), (1000.0, Bound::AtLeast)];
    assert_eq!([4000, 990, 7000].map(lasting), expected);
}

#[test]
fn time_while_codex_was_not_running_is_not_work() {
    let yielded = Rollout::begun().call(10, "a", "exec_command", json!({}));
    let killed = yielded.output(20, "a", "Process running with session ID 7").call(30, "b", "shell", json!({}));
    let resumed = killed.start(9_000_000).output(9_000_000, "b", "aborted").answer(9_000_050).end(9_000_050);
    assert_eq!(lengths(&resumed.turns()), [Some(30.0), Some(50.0)]);
    assert_eq!(lengths(&resumed.calls()), [None, None]);
    assert_eq!(resumed.turns()[0].bound, Bound::AtLeast);
    assert!(!resumed.calls()[0].work_span().is_running());
}

#[test]
fn a_command_that_yields_works_on_until_its_end_is_logged() {
    let begun = Rollout::begun().call(10, "a", "exec_command", json!({}));
    let running = "Process running with session ID 7";
    let exited = json!({"type": "exec_command_end", "call_id": "a", "exit_code": 4});
    let poll = |rollout: Rollout| {
        let polled = rollout.call(700, "b", "write_stdin", json!({"session_id": 7, "chars": ""}));
        polled.output(910, "b", "Process exited with code 4")
    };
    let yielded = begun.clone().output(20, "a", running);
    assert!(yielded.calls()[0].work_span().is_running());
    for (rollout, length) in [
        (yielded.clone(), 900.0),
        (yielded.event(510, exited.clone()), 500.0),
        (begun.event(15, exited).output(20, "a", running), 10.0),
    ] {
        let calls = poll(rollout).calls();
        assert_eq!(lengths(&calls), [Some(length), Some(210.0)]);
        let exit_codes_and_purposes: Vec<_> =
            calls.iter().filter_map(Node::call).map(|call| (call.exit_code(), call.purpose)).collect();
        assert_eq!(exit_codes_and_purposes, [(Some(4), Purpose::Tool), (None, Purpose::Wait)]);
    }
}

#[test]
fn a_program_keeps_the_work_that_outlasts_its_call() {
    let begun = Rollout::begun().call(10, "a", "exec", json!({}));
    let command = json!({"type": "CommandExecution", "id": "x", "source": "unified_exec_startup", "exit_code": 4});
    let later = begun.clone().output(400, "a", "Script completed").call(500, "b", "exec", json!({}));
    let calls = later.completed(200, 2010, command).output(2020, "b", "Script completed").calls();
    assert_eq!(lengths(&calls), [Some(2000.0), Some(1810.0), Some(1520.0)]);
    assert_eq!(calls[1].bound, Bound::AtLeast);
    assert_eq!(calls[0].call().unwrap().exit_code(), Some(4));

    let yielded = begun.output(20, "a", "Script running with cell ID 3").call(30, "b", "wait", json!({"cell_id": "3"}));
    let change = json!({"type": "FileChange", "id": "x", "changes": {"a.txt": {"type": "add"}}});
    let rollout = yielded.completed(600, 650, change).output(710, "b", "Script failed");
    let calls = rollout.calls();
    assert_eq!(lengths(&calls), [Some(700.0), Some(50.0), Some(680.0)]);
    assert_eq!(calls.iter().map(Node::failed).collect::<Vec<_>>(), [true, false, false]);
    assert_eq!(calls[1].details().unwrap().changes.to_string(), r#"{"a.txt":{"type":"add"}}"#);
}

#[test]
fn a_subagent_is_named_and_works_until_any_notice_of_its_end() {
    let asked = Rollout::begun().call(10, "a", "spawn_agent", json!({"message": "Look"}));
    let activity = |kind: &str| {
        json!({
            "type": "SubAgentActivity", "id": "a", "kind": kind, "agent_thread_id": "kid", "agent_path": "/root/x",
        })
    };
    let by_id = asked.clone().output(20, "a", r#"{"agent_id":"kid"}"#);
    let by_path = asked.clone().completed(15, 15, activity("started")).output(20, "a", r#"{"task_name":"/root/x"}"#);
    let waited = by_id.clone().call(30, "b", "wait_agent", json!({}));
    let answer =
        json!({"type": "agent_message", "author": "/root/x", "content": [{"text": "Message Type: FINAL_ANSWER"}]});
    let notice = r#"<subagent_notification>{"agent_id":"kid","status":{"errored":"No"}}</subagent_notification>"#;
    for (rollout, length, failed) in [
        (waited.clone().output(510, "b", r#"{"status":{"kid":{"completed":"Fine"}}}"#), Some(500.0), false),
        (waited.output(510, "b", r#"{"status":{"kid":"running"}}"#), None, false),
        (by_id.user(510, notice), Some(500.0), true),
        (by_path.clone().completed(510, 510, activity("completed")).item(600, answer.clone()), Some(500.0), false),
        (by_path.item(510, answer), Some(500.0), false),
    ] {
        let calls = rollout.calls();
        let children = Session::of(&rollout.text).snapshot.child_sessions;
        assert_eq!((lengths(&calls)[0], calls[0].failed()), (length, failed), "{}", rollout.text);
        let named: Vec<_> = children.named_children.iter().map(|naming| naming.child.to_string()).collect();
        assert_eq!(named, ["kid"]);
        assert_eq!(children.launches.len(), 1);
    }
    assert!(asked.output(20, "a", "agent thread limit reached").calls()[0].background().is_none());
}

#[test]
fn a_subagents_copied_history_is_not_its_own_and_a_fork_is_no_subagent() {
    let source = json!({"subagent": {"thread_spawn": {"parent_thread_id": "parent", "agent_path": "/root/survey"}}});
    let turn = |id: &str| json!({"type": "task_started", "turn_id": id});
    for (header, first_turn, input, is_subagent) in [
        (json!({"id": OWN_ID, "source": source}), "0190a000-0001-7000", 5, true),
        (json!({"id": OWN_ID, "source": source}), "0190a000-0006-7000", 95, true),
        (json!({"id": OWN_ID, "source": source, "subagent_history_start_ordinal": 6}), "1", 5, true),
        (json!({"id": OWN_ID, "forked_from_id": "parent"}), "0190a000-0001-7000", 5, false),
    ] {
        let copied = Rollout::new(header).event(1, turn(first_turn)).answer(1).token_count(1, 90, 90).end(1);
        let own = copied.user(1, "<environment_context>").event(9, turn("0190a000-0007-7000"));
        let rollout = own.answer(50).token_count(50, 95, 5).end(59);
        let about = Session::of(&rollout.text).snapshot.about;
        let last = rollout.turns().remove(1);
        assert_eq!(rollout.summary()["tokens"]["input"], input);
        assert_eq!(about.is_subagent, is_subagent);
        assert!(!last.inherited);
        assert_eq!(lengths(&[last]), [Some(50.0)]);
        assert_eq!(about.label.to_string(), if is_subagent { "survey" } else { "" });
    }
}

#[test]
fn only_types_that_are_not_known_are_passed_over() {
    let known = Rollout::begun().line(1, "world_state", json!({})).event(1, json!({"type": "agent_reasoning"}));
    let rollout = known.line(2, "novel", json!({})).item(2, json!({"type": "odd"})).event(2, json!({"type": "odd"}));
    let passed = Session::of(&rollout.text).snapshot.warnings.passed_over;
    assert_eq!(json!(passed), json!({"novel": 1, "odd": 2}));
}

#[test]
fn subagents_are_looked_for_from_the_day_before_and_in_the_archive() {
    let codex = crate::read::formats::FORMATS.iter().find(|format| format.name == "Codex").unwrap();
    let folders_to_search = |path: &str| json!((codex.relatives)(path));
    let dated = folders_to_search("sessions/2026/01/01/rollout-2026-01-01T00-01-00-a.jsonl");
    assert_eq!(column(&dated, "folder"), json!(["../../..", "../../../../archived_sessions"]));
    assert_eq!(dated[0]["firstName"], "rollout-2025-12-31");
    assert_eq!(
        column(&folders_to_search("archived_sessions/rollout-2026-01-01T00-01-00-a.jsonl"), "folder"),
        json!(["../sessions"])
    );
    assert_eq!(folders_to_search("session.jsonl"), json!([]));
}
