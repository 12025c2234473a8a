//! Row keys, which links, folds and the selection hold on to.

use super::log::Log;
use super::messy::messy_log;
use super::support::Session;
use crate::derive::{Index, Key};
use crate::read::Reader;
use crate::snapshot::Snapshot;

fn key(session: &Session, number: u32) -> Key {
    session.index.outline[session.cell(number)].key
}

#[test]
fn keys_never_change_from_one_release_to_the_next() {
    let mut log = Log::program();
    let session = log.start(0, "p", "sub").start(0, "p", "sub").user(0, "hi").step(0).say(0, "ho").session();
    let pinned = ["97b6c5242e285856", "b2ac602401f2bd10", "6dae554e57d5570f", "f289f8a6fe8cf64f", "9a594c5546d9fa94"];
    assert_eq!([1, 2, 3, 4, 5].map(|number| format!("{:016x}", key(&session, number).0)), pinned);
}

#[test]
fn every_row_has_a_key_of_its_own() {
    for seed in 0..50 {
        let session = messy_log(seed).session();
        for id in session.ids() {
            assert_eq!(session.index.outline.find(session.index.outline[id].key), Some(id), "seed {seed}");
        }
    }
}

#[test]
fn a_row_keeps_its_key_when_it_settles() {
    let mut log = Log::begun();
    let streaming = key(&log.delta(0, "h").session(), 1);
    let running = key(&log.say(1, "hi").call(1, "p", "run_code").start(2, "p", "sub").session(), 3);
    let settled = log.settle(3, "p", "sub").result(4, "p", "").end(5, "completed").session();
    assert_eq!([key(&settled, 1), key(&settled, 3)], [streaming, running]);
}

#[test]
fn a_row_keeps_its_key_when_older_turns_are_prepended() {
    let mut log = Log::program();
    log.user(0, "old").result(5, "p", "").end(5, "completed");
    let older_lines = log.lines.len();
    log.turn(9).step(9).user(9, "new").call(9, "p", "run_code").start(9, "p", "sub");
    let newer_turn = Session::of(log.written()[older_lines..].concat());
    assert!(log.session().keys().ends_with(&newer_turn.keys()));
}

#[test]
fn an_appended_event_costs_work_by_the_change_and_not_by_the_size() {
    let mut log = Log::program();
    for number in 0..500 {
        log.start(number, "p", "sub").settle(number, "p", "sub");
    }
    let mut reader = Reader::default();
    let mut snapshot = Snapshot::default();
    let mut index = Index::default();
    for line in log.written() {
        reader.append(line.into_bytes(), &mut snapshot).unwrap();
        index.update(&snapshot);
    }
    assert!((500..1000).contains(&index.outline.nodes_walked), "{} nodes walked", index.outline.nodes_walked);
}
