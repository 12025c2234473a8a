//! The work that one more event costs, counted in rows and not in time.

use super::log::Log;
use crate::derive::Index;
use crate::read::Reader;
use crate::snapshot::Snapshot;

/// The rows walked for each event, as a last sub-call starts and settles and its program ends.
fn rows_walked(sub_calls: i64, per_turn: i64) -> Vec<usize> {
    let mut log = Log::new();
    let mut parent = String::new();
    for number in 0..sub_calls {
        if number % per_turn == 0 {
            if number > 0 {
                log.result(number, &parent, "ok").end_step(number).end(number, "completed");
            }
            parent = format!("program {number}");
            log.turn(number).step(number).ask(number, &[(&parent, "run_code")]).call(number, &parent, "run_code");
        }
        let id = format!("sub {number}");
        log.start(number, &parent, &id).settle(number + 1, &parent, &id);
    }
    let known = log.lines.len();
    let now = sub_calls;
    log.start(now, &parent, "last").settle(now + 1, &parent, "last").result(now + 1, &parent, "ok");
    let lines = log.written();
    let mut reader = Reader::default();
    let mut snapshot = Snapshot::default();
    let mut index = Index::default();
    let mut append = |text: &str| {
        let before = index.outline.nodes_walked;
        reader.append(text.into(), &mut snapshot).unwrap();
        index.update(&snapshot);
        index.outline.nodes_walked - before
    };
    assert!(append(&lines[..known].concat()) >= sub_calls as usize, "the first reading walks every row");
    let walked = lines[known..].iter().map(|line| append(line)).collect();
    assert_eq!(index.outline.counts.sub_calls, sub_calls as usize + 1);
    walked
}

#[track_caller]
fn assert_bounded(per_turn: i64) {
    let small = rows_walked(1000, per_turn);
    let large = rows_walked(50_000, per_turn);
    assert_eq!(small, large);
    assert!(large[0] > 0 && large.iter().all(|rows| *rows <= 8), "{large:?} rows walked");
}

#[test]
fn one_event_walks_a_few_rows_however_many_turns_there_are() {
    assert_bounded(40);
}

#[test]
fn one_event_walks_a_few_rows_however_many_sub_calls_share_its_parent() {
    assert_bounded(i64::MAX);
}
