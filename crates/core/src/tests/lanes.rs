//! The Waterfall's dispatch scale.

use super::host::{running, settled, under_one_parent};
use super::log::Log;
use super::support::{Session, assert_holds, column, report};
use crate::phrase::Language;
use crate::present::lane::{Bar, BarFractions, TurnScale, dispatch_fractions};
use crate::snapshot::{Instant, Span};
use serde_json::{Value, json};

/// Compares each lane's offset and width.
#[track_caller]
fn assert_lanes(sub_calls: Value, expected: Value) {
    let report = report(under_one_parent(sub_calls));
    let pair = |lane: &Value| json!([lane["offsetFraction"], lane["widthFraction"]]);
    assert_holds(&report["lanes"].as_array().unwrap().iter().map(pair).collect(), &expected, "lanes");
}

#[test]
fn a_lane_is_its_share_of_the_window() {
    assert_lanes(json!([settled("bash", 6200, 7000), settled("read", 7000, 8200)]), json!([[0, 0.4], [0.4, 0.6]]));
    assert_lanes(json!([settled("a", 200, 1100), settled("b", 100, 600)]), json!([[0.1, 0.9], [0, 0.5]]));
}

#[test]
fn a_running_lane_reaches_the_end_and_an_unknown_one_sits_at_its_one_time() {
    let sub_calls = json!([settled("a", 100, 200), running("b", 200), settled("c", (), 500), settled("d", (), ())]);
    assert_lanes(sub_calls, json!([[0, 0.25], [0.25, 0.75], [1, 0], [null, null]]));
}

#[test]
fn a_window_is_at_least_a_millisecond() {
    assert_lanes(json!([settled("a", 100, 100)]), json!([[0, 0]]));
    assert_lanes(json!([settled("a", 100, 100.5)]), json!([[0, 0.5]]));
}

#[test]
fn a_nested_parent_has_its_own_window_and_lanes_go_depth_first() {
    let mut log = Log::program();
    log.start(0, "p", "outer").start(50, "p", "next").start(60, "outer", "inner").settle(70, "outer", "inner");
    let lanes = &log.settle(100, "p", "outer").settle(200, "p", "next").report()["lanes"];
    assert_eq!(column(lanes, "name"), json!(["outer", "inner", "next"]));
    assert_eq!(column(lanes, "widthFraction"), json!([0.5, 1.0, 0.75]));
}

#[test]
fn now_extends_only_a_window_that_has_a_running_lane() {
    let width = |second: Value| {
        let session = Session::of(under_one_parent(json!([settled("a", 100, 200), second])));
        dispatch_fractions(session.run(), session.cell(2), Instant::from_milliseconds(1100.0)).unwrap().width
    };
    assert_eq!(width(running("b", 200)), 0.1);
    assert_eq!(width(settled("b", 200, 300)), 0.5);
}

#[test]
fn a_thin_bar_is_four_pixels_wide_and_stays_inside() {
    let span = Span::between(Instant::from_milliseconds(1.0), Instant::from_milliseconds(1.0));
    assert_eq!(BarFractions { offset: 1.0, width: 0.0 }.bar(span, 400.0), Bar { left: 396.0, width: 4.0 });
    assert_eq!(BarFractions { offset: 0.25, width: 0.5 }.bar(span, 400.0), Bar { left: 100.0, width: 200.0 });
}

#[test]
fn a_turns_bar_is_wall_time_in_a_log_and_a_count_in_a_snapshot() {
    let first_bar =
        |session: Session| TurnScale::of(session.run()).bar(session.run(), session.index.turns()[0], Language::English);
    let timed = first_bar(Log::begun().end(500, "completed").turn(9000).step(9000).end(11_000, "completed").session());
    assert_eq!(timed.width, 0.25);
    assert!(!timed.title.contains("node count"));
    let counted = first_bar(Session::of(under_one_parent(json!([settled("a", 1, 2), settled("b", 2, 3)]))));
    assert!(counted.title.contains("1 node · 1 call · sized by node count"), "{counted:?}");
}
