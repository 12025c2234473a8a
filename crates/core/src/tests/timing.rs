//! Why a span is measured, running or unknown.

use super::log::Log;
use super::support::{assert_holds, column};
use crate::derive::Shape;
use crate::phrase::Language;
use crate::present::explain;
use crate::snapshot::{NoLengthReason, NoteKind};
use serde_json::json;

/// The reason of each call.
fn reasons(log: &Log) -> Vec<Option<NoLengthReason>> {
    log.session().nodes().filter(|node| node.call().is_some()).map(|node| node.span.reason()).collect()
}

#[test]
fn each_timing_has_its_cell_and_its_title() {
    let mut log = Log::program();
    log.start(0, "p", "bash").settle(800, "p", "bash").settle(850, "p", "read").start(900, "p", "grep");
    let session = log.session();
    let titles = [2, 3, 4].map(|number| explain::title(session.run(), session.cell(number), Language::English));
    assert_eq!(titles, ["bash · 0.80s", "read · duration unknown", "grep · running"]);
    let cells = session
        .rows(Shape::TRAJECTORY)
        .into_iter()
        .filter(|row| row.number.as_ref().is_some_and(|number| number != "1"));
    assert_eq!(cells.map(|row| row.duration).collect::<Vec<_>>(), ["+0.8s", "—", "—"]);
}

#[test]
fn a_sub_call_never_settled_once_its_parent_or_turn_has_ended() {
    let mut log = Log::program();
    log.start(10, "p", "sub").start(20, "sub", "inner");
    let never = Some(NoLengthReason::NeverSettled);
    assert_eq!(column(&log.calls(), "timing"), json!(["running", "running", "running"]));
    assert_eq!(reasons(log.clone().result(50, "p", "")), [None, never, never]);
    assert_eq!(reasons(log.clone().end(50, "aborted")), [never; 3]);
    assert_eq!(reasons(log.turn(50)), [never; 3]);
}

#[test]
fn a_start_logged_after_its_parent_ended_does_not_run_for_ever() {
    let mut log = Log::program();
    log.result(50, "p", "").start(60, "p", "late").end(70, "completed");
    assert_eq!(reasons(&log), [None, Some(NoLengthReason::NeverSettled)]);
    assert_eq!(log.settle(90, "p", "late").calls()[1]["durationMs"], 30);
}

#[test]
fn nothing_is_shifted_or_clipped_to_fit_its_parent() {
    let mut log = Log::begun();
    log.call(1000, "p", "run_code").start(900, "p", "early").settle(1100, "p", "early");
    log.start(1500, "p", "late").result(2000, "p", "").settle(9000, "p", "late");
    assert_eq!(column(&log.calls(), "durationMs"), json!([1000, 200, 7500]));
    let remarks: Vec<_> = log.session().rows(Shape::TRAJECTORY).iter().filter_map(|row| row.remark).collect();
    assert_eq!(remarks, ["starts before its parent", "outlives its parent"]);
}

#[test]
fn a_clock_that_steps_back_gives_no_duration_and_no_reordering() {
    let mut log = Log::program();
    log.start(5000, "p", "first").settle(4990, "p", "first").start(4000, "p", "second").settle(4000, "p", "second");
    let expected = json!([{"name": "first", "durationMs": null}, {"name": "second", "durationMs": 0}]);
    assert_holds(&log.report()["lanes"], &expected, "lanes");
    assert_eq!(reasons(&log)[1], Some(NoLengthReason::ClockSteppedBack));
}

#[test]
fn a_zero_among_dates_is_a_placeholder() {
    let mut log = Log::program();
    log.start(0, "p", "a").settle(0, "p", "a").with("time", json!(0));
    log.start(0, "p", "b").with("time", json!(0)).settle(50, "p", "b").start(50, "p", "c").settle(100, "p", "c");
    let lanes = &log.report()["lanes"];
    assert_eq!(column(lanes, "durationMs"), json!([null, null, 50]));
    assert_eq!(column(lanes, "offsetFraction"), json!([0.0, 0.5, 0.5]));
}

#[test]
fn crash_repair_measures_nothing() {
    let mut log = Log::begun();
    log.ask(10, &[("p", "run_code"), ("q", "bash")]).call(10, "p", "run_code").start(20, "p", "sub");
    log.failure(20, "p", "TOOL_OUTCOME_UNKNOWN").failure(20, "q", "TOOL_NOT_STARTED").end(20, "interrupted");
    assert_eq!(
        reasons(&log),
        [NoLengthReason::Repaired, NoLengthReason::NeverSettled, NoLengthReason::NeverRan].map(Some)
    );
    let session = log.session();
    let measured: Vec<_> = session.nodes().filter(|node| node.span.length().is_some()).collect();
    assert!(matches!(measured[..], [only] if only.request().is_some()), "{measured:?}");
    assert_eq!(session.notes(NoteKind::Ending)[0].note().unwrap().label.to_string(), "interrupted");
}

#[test]
fn a_call_aborted_before_dispatch_never_ran() {
    let mut log = Log::program();
    log.failure(3, "p", "ABORTED_BEFORE_DISPATCH");
    assert_eq!(reasons(&log), [Some(NoLengthReason::NeverRan)]);
    assert_holds(&log.calls(), &json!([{"timing": "unknown", "durationMs": null, "isError": true}]), "calls");
}

#[test]
fn a_call_that_never_started_does_not_end_a_namesake_that_did() {
    let mut log = Log::begun();
    log.call(10, "c", "bash").failure(10, "c", "TOOL_NOT_STARTED").result(40, "c", "out");
    assert_eq!(reasons(&log), [None, Some(NoLengthReason::NeverRan)]);
}

#[test]
fn approvals_are_paired_by_id_and_are_a_persons_time() {
    let mut log = Log::program();
    log.start(0, "p", "a").start(0, "p", "b").ask_approval(100, "a").ask_approval(200, "b");
    log.approve(300, "b").approve(900, "a").settle(950, "p", "a").settle(1000, "p", "b");
    let report = log.result(1000, "p", "").end(1000, "completed").report();
    assert_eq!(report["summary"]["time"]["person"], 800);
    let session = log.session();
    let waits = session.notes(NoteKind::Approval).into_iter();
    let waits = waits.map(|node| (node.note().unwrap().about.unwrap(), node.span.length().unwrap().milliseconds()));
    assert_eq!(waits.collect::<Vec<_>>(), [(session.cell(2), 800.0), (session.cell(3), 100.0)]);
}

#[test]
fn a_question_waits_on_a_person() {
    for name in ["ask_user_question", "exit_plan_mode"] {
        let report = Log::begun().ask(0, &[("q", name)]).call(0, "q", name).result(700, "q", "yes").report();
        assert_holds(&report["summary"]["time"], &json!({"person": 700, "tools": 0}), name);
    }
}
