//! Calls whose settle waited behind a sibling's.

use super::host::{settled, under_one_parent};
use super::log::Log;
use super::support::{Session, column, report, shared};
use crate::derive::Shape;
use crate::phrase::Language;
use crate::present::explain;
use serde_json::{Value, json};

/// A snapshot of sub-calls under one parent, each given by its start and end.
fn siblings(spans: &[(u32, u32)]) -> String {
    under_one_parent(spans.iter().map(|(start, end)| settled("nap", 1000 + start, 1000 + end)).collect())
}

/// Whether each of these siblings is held.
fn held(spans: &[(u32, u32)]) -> Value {
    column(&report(siblings(spans))["lanes"], "atMost")
}

#[test]
fn the_rule_has_exact_edges() {
    for (second, is_held) in [
        ((94, 100), true),
        ((95, 100), false),
        ((0, 125), true),
        ((0, 126), false),
        ((90, 115), true),
        ((90, 116), false),
    ] {
        assert_eq!(held(&[(0, 100), second]), json!([false, is_held]), "{second:?}");
    }
    assert_eq!([2150, 2151].map(|end| held(&[(0, 2000), (0, end)])[1].clone()), [true, false]);
}

#[test]
fn a_start_just_before_the_previous_settle_is_no_hold() {
    assert_eq!(held(&[(0, 100), (97, 104), (101, 110)]), json!([false, false, false]));
}

#[test]
fn a_parent_whose_settles_are_out_of_order_holds_nothing() {
    assert_eq!(held(&[(0, 100), (0, 101), (0, 50)]), json!([false, false, false]));
}

#[test]
fn the_holder_is_the_nearest_earlier_sibling_that_is_not_held() {
    let session = Session::of(siblings(&[(0, 500), (0, 2000), (1, 2001), (2, 2002)]));
    let title = |number| explain::title(session.run(), session.cell(number), Language::English);
    assert_eq!(title(3), "nap · 2.00s");
    assert_eq!([title(4), title(5)], ["nap · 2.00s at most, held behind #3"; 2]);
    assert_eq!(session.rows(Shape::TRAJECTORY).last().unwrap().duration, "≤2s");
}

#[test]
fn a_held_call_is_measured_but_never_the_slowest() {
    let report = report(siblings(&[(0, 900), (0, 910)]));
    assert_eq!(column(&report["lanes"], "durationMs"), json!([900, 910]));
    let tools = report["summary"]["tools"].as_array().unwrap();
    assert_eq!(tools.iter().find(|tool| tool["name"] == "nap").unwrap()["slowestMs"], 900);
}

#[test]
fn the_models_own_parallel_calls_are_held_too() {
    let mut log = Log::begun();
    log.ask(0, &[("a", "nap"), ("b", "nap")]).call(0, "a", "nap").call(1, "b", "nap");
    assert_eq!(column(&log.result(900, "a", "").result(901, "b", "").calls(), "atMost"), json!([false, true]));
}

#[test]
fn a_pending_approval_holds_its_siblings() {
    let mut log = Log::program();
    log.start(0, "p", "read").start(2, "p", "write").ask_approval(3, "write").approve(4000, "write");
    log.settle(4004, "p", "read").settle(4300, "p", "write");
    assert_eq!(column(&log.report()["lanes"], "atMost"), json!([true, false]));
}

#[test]
#[ignore = "needs ../shared"]
fn every_call_that_was_truly_logged_late_is_marked() {
    let folder = shared("corpus/dsh/recorded");
    let read = |name: &str| std::fs::read(folder.join(name)).unwrap();
    let truth: Value = serde_json::from_slice(&read("fan-out.true-times.json")).unwrap();
    let session = Session::of(read("fan-out.jsonl.zstd"));
    let mut late = 0;
    for id in session.ids() {
        let node = &session.snapshot[id];
        let Some(call) = node.call() else { continue };
        let Some(true_end) = truth[call.id.to_string()]["end"].as_i64() else { continue };
        let logged_end = node.span.end().unwrap().nanoseconds() / 1_000_000;
        if logged_end - true_end > 15 {
            assert!(session.run().is_upper_bound(id), "{node:?}");
            late += 1;
        }
    }
    assert!(late > 50, "only {late} were late");
}
