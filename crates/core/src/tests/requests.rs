//! Model requests, retries, tokens, compaction and forks.

use super::log::{EPOCH, Log, content};
use super::support::{assert_holds, column};
use crate::snapshot::{NoLengthReason, Node, NoteKind};
use serde_json::{Value, json};

fn usage(input: u32) -> Value {
    json!({"inputTokens": input, "cacheReadTokens": 50, "cacheWriteTokens": 5, "outputTokens": 9, "reasoningTokens": 4})
}

fn milliseconds(node: &Node) -> Option<f64> {
    node.span.length().map(|length| length.milliseconds())
}

/// Each request's length, and whether it failed.
fn tries(log: &Log) -> Vec<(Option<f64>, bool)> {
    let session = log.session();
    session.nodes().filter(|node| node.request().is_some()).map(|node| (milliseconds(node), node.failed())).collect()
}

#[test]
fn usage_logged_twice_is_counted_once() {
    let mut log = Log::begun();
    log.chunk(10, json!({"type": "usage", "usage": usage(100)})).say(20, "hi").with("data.usage", usage(100));
    let tokens = json!({"input": 100, "cacheRead": 50, "cacheWrite": 5, "output": 9, "reasoning": 4});
    assert_eq!(log.report()["summary"]["tokens"], tokens);
}

#[test]
fn streamed_text_shows_at_once_and_settles_in_place() {
    let mut log = Log::begun();
    log.chunk(5, json!({"type": "block-start"})).packed(30, "reasoning-chunks", &["hm", "m"]);
    log.delta(40, "He").packed(50, "text-chunks", &["l", "lo\n\"you\""]);
    assert_eq!(column(&log.report()["rows"], "text"), json!(["Hello \"you\""]));
    assert_eq!(column(&log.say(90, "Hello").report()["rows"], "text"), json!(["Hello"]));
    let first_token = log.session().nodes().find_map(Node::request).unwrap().first_token.unwrap();
    assert_eq!(first_token.nanoseconds(), (EPOCH + 30) * 1_000_000);
    assert_eq!(tries(&log), [(Some(90.0), false)]);
}

#[test]
fn each_try_is_a_request_of_its_own_and_failed_text_gets_no_number() {
    let mut log = Log::begun();
    log.delta(50, "lost").in_step(100, "llm/retry", json!({"delayMs": 499.5, "failure": {"message": "busy"}}));
    log.in_step(600, "llm/retry-started", json!({})).say(900, "kept").end(900, "completed");
    assert_eq!(tries(&log), [(Some(100.0), true), (Some(300.0), false)]);
    assert_eq!(milliseconds(log.session().notes(NoteKind::Retry)[0]), Some(500.0));
    assert_holds(&log.report()["rows"], &json!([{"index": 1, "text": "kept"}]), "rows");
}

#[test]
fn a_failed_attempt_keeps_its_own_time_and_tokens() {
    let stream = json!([{"time": EPOCH + 90, "chunk": {"type": "usage", "usage": usage(7)}}]);
    let mut retried = Log::begun();
    retried.in_step(100, "assistant/attempt", json!({"stream": stream, "failure": {"message": "lost"}}));
    let mut unannounced = retried.clone();
    retried.in_step(110, "llm/retry", json!({})).in_step(600, "llm/retry-started", json!({}));
    for (log, second) in [(&mut retried, Some(300.0)), (&mut unannounced, None)] {
        log.say(900, "kept").with("data.usage", usage(100));
        assert_eq!(tries(log), [(Some(100.0), true), (second, false)]);
        assert_eq!(log.report()["summary"]["tokens"]["input"], 107);
    }
}

#[test]
fn compaction_is_a_note_and_hides_no_history() {
    for family in ["compaction", "compact"] {
        let mut log = Log::begun();
        log.user(0, "old").say(10, "reply").end(10, "completed");
        log.event(100, &format!("{family}/start"), json!({"turn": null}));
        log.event(400, &format!("{family}/summary"), json!({"summary": content("in short")}));
        log.user(400, "in short").with("surfaceOp", json!({"op": "replace", "start": 2, "end": 3}));
        log.event(500, &format!("{family}/end"), json!({"turn": null}));
        assert_holds(&log.report(), &json!({"rows": [{"text": "old"}, {}], "summary": {"turns": 1}}), family);
        let session = log.session();
        assert_eq!(
            session.notes(NoteKind::Compaction).into_iter().map(milliseconds).collect::<Vec<_>>(),
            [Some(400.0)]
        );
    }
}

#[test]
fn a_compaction_cut_off_between_turns_does_not_run_for_ever() {
    let mut log = Log::begun();
    log.end(10, "completed").event(100, "compaction/start", json!({"turn": null}));
    for log in [log.clone().turn(9000), log.event(9000, "compaction/start", json!({}))] {
        assert_eq!(log.session().notes(NoteKind::Compaction)[0].span.reason(), Some(NoLengthReason::NeverSettled));
    }
}

/// Three turns, with `session/end-seed` after the first two. Also gives how many events precede the second mark.
fn three_turns(second_mark: Value) -> (Log, u64) {
    let mut log = Log::begun();
    log.say(10, "one").with("data.usage", usage(1)).end(10, "completed").event(20, "session/end-seed", json!({}));
    log.turn(30).step(30).packed(35, "text-chunks", &["t", "w", "o"]).say(40, "two").with("data.usage", usage(10));
    let copied = log.end(40, "completed").sequence;
    log.event(50, "session/end-seed", second_mark).turn(60).step(60).say(70, "three").with("data.usage", usage(100));
    (log, copied)
}

#[track_caller]
fn assert_two_turns_inherited(log: &Log) {
    let report = log.report();
    assert_eq!(column(&report["rows"], "inherited"), json!([true, true, null]));
    assert_holds(&report["summary"], &json!({"turns": 1, "steps": 1, "tokens": {"input": 100}}), "summary");
}

#[test]
fn a_forks_copied_history_is_shown_and_left_out_of_the_totals() {
    let (mut log, copied) = three_turns(json!({}));
    log.lines[0]["seedLength"] = copied.into();
    assert_two_turns_inherited(&log);
    assert_two_turns_inherited(log.without(&["seq", "seq0"]));
}

#[test]
fn a_later_fork_is_inherited_up_to_its_own_mark() {
    let (mut log, _) = three_turns(json!({"inherited": true}));
    log.lines[0]["isSeeded"] = true.into();
    assert_two_turns_inherited(&log);
}

#[test]
fn a_resumed_sessions_history_is_its_own() {
    let (log, _) = three_turns(json!({}));
    let report = log.report();
    assert_eq!(column(&report["rows"], "inherited"), json!([null, null, null]));
    assert_holds(&report["summary"], &json!({"turns": 3, "tokens": {"input": 111}}), "summary");
}
