//! Which call a result belongs to.

use super::log::Log;
use super::support::{assert_holds, calls, column, report};
use serde_json::json;

#[test]
fn repeated_and_empty_ids_each_keep_their_own_result_sub_calls_and_time() {
    let ids = ["call_0", "call_0", "", "call_0", ""];
    let mut log = Log::begun();
    log.ask(0, &ids.map(|id| (id, "run_code")));
    for (id, number) in ids.into_iter().zip(1..) {
        let start = number * 1000;
        log.call(start, id, "run_code").start(start, id, "sub").settle(start + number, id, "sub");
        log.result(start + number * 100, id, &number.to_string());
    }
    assert_eq!(column(&log.calls(), "durationMs"), json!([100, 1, 200, 2, 300, 3, 400, 4, 500, 5]));
    assert_eq!(log.session().results().into_iter().step_by(2).collect::<Vec<_>>(), ["1", "2", "3", "4", "5"]);
}

/// Two open calls with one id. Also gives the `seq` of the first.
fn two_namesakes() -> (Log, u64) {
    let mut log = Log::begun();
    let first = log.ask(0, &[("c", "read"), ("c", "read")]).sequence;
    log.call(0, "c", "read").call(10, "c", "read");
    (log, first)
}

#[test]
fn the_source_event_decides_also_as_a_range() {
    let (mut log, first) = two_namesakes();
    log.result(100, "c", "second").with("sourceEventSeqs", json!([[first + 1, first + 1]]));
    log.result(500, "c", "first").source(first);
    assert_eq!(log.session().results(), ["first", "second"]);
    assert_eq!(column(&log.calls(), "durationMs"), json!([500, 90]));
}

#[test]
fn with_no_source_the_oldest_open_call_takes_the_result() {
    let (mut log, _) = two_namesakes();
    assert_eq!(log.result(100, "c", "one").result(500, "c", "two").session().results(), ["one", "two"]);
}

#[test]
fn a_source_means_nothing_in_a_log_with_no_seq() {
    let mut log = Log::begun();
    log.ask(0, &[("c", "bash"), ("c", "bash")]);
    log.call(0, "c", "bash").result(100, "c", "one").source(3).call(100, "c", "bash").result(300, "c", "two").source(5);
    assert_eq!(log.without(&["seq"]).session().results(), ["one", "two"]);
    assert_eq!(column(&log.calls(), "durationMs"), json!([100, 200]));
}

#[test]
fn a_call_left_open_does_not_take_a_later_namesakes_result() {
    let mut log = Log::program();
    log.start(10, "p", "sub").end(50, "aborted").turn(1000).step(1000);
    log.ask(1000, &[("p", "run_code")]).call(1000, "p", "run_code");
    log.start(1010, "p", "sub").settle(1030, "p", "sub").result(1100, "p", "out");
    assert_eq!(column(&log.calls(), "durationMs"), json!([null, null, 100, 20]));
}

#[test]
fn a_late_result_goes_to_the_call_that_it_names() {
    let mut log = Log::program();
    let first = log.sequence - 1;
    log.end_step(50).step(60).ask(70, &[("p", "run_code")]).call(70, "p", "run_code");
    log.result(100, "p", "late").source(first);
    assert_holds(&log.calls(), &json!([{"durationMs": 100}, {"timing": "running"}]), "calls");
}

#[test]
fn a_result_whose_start_is_lost_does_not_end_a_namesake() {
    let (mut log, first) = two_namesakes();
    log.result(100, "c", "second").source(first + 1);
    let line_of_second_call = first as usize + 2;
    log.lines.remove(line_of_second_call);
    assert_eq!(column(&calls(&report(log.text())), "timing"), json!(["running", "unknown"]));
}

#[test]
fn a_replaced_result_adds_no_row_and_moves_no_end() {
    for operation in [json!({"op": "replace", "start": 4, "end": 4}), json!({"op": "replace", "startSeq": 4})] {
        let mut log = Log::program();
        log.result(100, "p", "long").with("surfaceOp", json!("append")).end(100, "completed").turn(5000).step(5000);
        let before = log.ask(5000, &[("p", "read")]).call(5000, "p", "read").report();
        log.result(5000, "p", "pruned").source(4).with("surfaceOp", operation).with("data.turn", json!(1));
        assert_eq!(log.report(), before);
        assert_eq!(log.session().results(), ["long", ""]);
    }
}

#[test]
fn a_replacement_whose_original_is_not_in_the_log_leaves_the_turn_alone() {
    let mut log = Log::program();
    log.result(50, "old", "pruned").with("surfaceOp", json!({"op": "replace"})).with("data.turn", json!(0));
    let report = log.result(100, "p", "out").end(100, "completed").report();
    assert_eq!(column(&calls(&report), "durationMs"), json!([100, null]));
    assert_holds(&report["summary"], &json!({"turns": 1, "steps": 1, "wallMs": 100}), "summary");
}

#[test]
fn a_non_zero_exit_is_no_error() {
    let mut log = Log::program();
    log.result(100, "p", "boom\n[exit code: 127]");
    assert_holds(&log.calls(), &json!([{"isError": false, "exitCode": 127}]), "calls");
    assert_eq!(Log::program().result(100, "p", "[exit code: 0]").calls()[0]["exitCode"], json!(null));
}

#[test]
fn arguments_need_not_be_json() {
    let mut log = Log::begun();
    log.call(0, "c", "bash").with("data.arguments", json!("{\"command\": \"ls"));
    assert_eq!(log.calls()[0]["text"], "bash · {\"command\": \"ls");
}
