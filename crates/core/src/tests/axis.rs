//! The clock scale.

use super::log::{EPOCH, Log};
use crate::present::axis::Axis;
use crate::snapshot::{Instant, Length};
use serde_json::json;

const HOUR: i64 = 3_600_000;

fn at(time: i64) -> Instant {
    Instant::from_milliseconds((EPOCH + time) as f64).unwrap()
}

fn turn_of(length: i64) -> Log {
    let mut log = Log::begun();
    log.say(length, "done").end(length, "completed");
    log
}

fn axis(log: &Log) -> Axis {
    Axis::of(log.session().run(), None)
}

#[test]
fn long_idle_time_is_folded_and_the_fold_knows_its_length() {
    let mut log = turn_of(2000);
    let start = 2000 + 14 * HOUR;
    log.turn(start).step(start).end(start + 2000, "completed");
    let axis = axis(&log);
    let view = axis.view(None, 1060.0);
    assert_eq!([0, 2000, start, start + 2000].map(|time| view.pixel(at(time)).round()), [0.0, 500.0, 560.0, 1060.0]);
    let idle: Vec<_> = view.folds().iter().map(|fold| fold.idle).collect();
    assert_eq!(idle, [Length::from_milliseconds(14 * HOUR as u32)]);
    let ticks: Vec<_> = view.ticks(200.0).iter().map(|tick| tick.pixel.round()).collect();
    assert_eq!(ticks[..4], [0.0, 250.0, 500.0, 810.0]);
}

#[test]
fn a_compaction_hours_after_a_turn_does_not_unfold_the_idle_time() {
    let mut log = turn_of(2000);
    log.event(HOUR, "compaction/start", json!({"turn": null}));
    log.event(HOUR + 2000, "compaction/end", json!({"turn": null}));
    assert_eq!(axis(&log).view(None, 1060.0).pixel(at(2000)).round(), 500.0);
}

#[test]
fn zoom_keeps_the_point_under_the_pointer_from_days_down_to_a_millisecond() {
    let axis = axis(&turn_of(72 * HOUR));
    let mut zoom = None;
    for _ in 0..40 {
        zoom = axis.view(zoom, 1000.0).zoomed(2.0, 250.0);
        let view = axis.view(zoom, 1000.0);
        assert!((view.pixel(at(18 * HOUR)) - 250.0).abs() < 0.1);
        let ticks = view.ticks(100.0);
        assert!((3..=11).contains(&ticks.len()), "{ticks:?}");
        for (tick, next) in ticks.iter().zip(&ticks[1..]) {
            assert!(next.pixel - tick.pixel > 99.9 && tick.label != next.label, "{ticks:?}");
        }
    }
    assert_eq!(zoom.unwrap().length(), Length::from_milliseconds(1));
    assert_eq!(axis.view(zoom, 1000.0).panned(-1e15).unwrap().start(), at(0));
    assert_eq!(axis.view(zoom, 1000.0).zoomed(1e-12, 250.0), None);
}
