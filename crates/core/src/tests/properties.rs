//! What must hold for any log, however it arrives.

use super::log::frame;
use super::messy::messy_log;
use super::support::{Session, calls, report, report_of};
use crate::derive::{Index, Shape};
use crate::present::row_list::RowList;
use crate::read::Reader;
use crate::snapshot::{Body, Snapshot};
use fastrand::Rng;
use std::collections::BTreeSet;

const LISTS: [Shape; 3] = [Shape::TRAJECTORY, Shape::DISPATCH, Shape::CLOCK];

/// The seeds that once showed a fault, then the first `usual` ones. `SUBLANE_SEEDS` asks for a longer search.
pub fn seeds(usual: u64) -> impl Iterator<Item = u64> {
    let count = std::env::var("SUBLANE_SEEDS").map_or(usual, |count| count.parse().unwrap());
    [1453, 3984].into_iter().chain(0..count)
}

#[track_caller]
fn assert_alike(actual: &Session, expected: &Session, seed: u64) {
    assert_eq!(report_of(actual.run()), report_of(expected.run()), "seed {seed}");
    assert_eq!(actual.keys(), expected.keys(), "seed {seed}");
    for list in LISTS {
        assert_eq!(actual.rows(list), expected.rows(list), "seed {seed}");
    }
}

fn read_in_chunks(mut bytes: &[u8], random: &mut Rng) -> Session {
    let mut reader = Reader::default();
    let mut snapshot = Snapshot::default();
    let mut index = Index::default();
    let file = reader.add_file("", None);
    let longest = [7, 200, 5000][random.usize(..3)];
    while !bytes.is_empty() {
        let length = random.usize(1..=longest).min(bytes.len());
        let chunk = bytes.split_off(..length).unwrap();
        reader.push(file, chunk.to_vec()).unwrap();
        while reader.step(file, &mut snapshot).unwrap() {}
        index.update(&snapshot);
    }
    reader.end_file(file);
    reader.finish(&mut snapshot).unwrap();
    index.update(&snapshot);
    Session { snapshot, index }
}

#[test]
fn a_log_in_random_chunks_reads_as_it_does_whole() {
    for seed in seeds(120) {
        let text = messy_log(seed).text();
        let mut random = Rng::with_seed(seed);
        assert_alike(&read_in_chunks(text.as_bytes(), &mut random), &Session::of(&text), seed);
    }
}

#[test]
fn a_log_in_random_zstd_frames_and_chunks_reads_as_it_does_whole() {
    for seed in seeds(60) {
        let text = messy_log(seed).text();
        let mut random = Rng::with_seed(seed);
        let packed: Vec<u8> = text.as_bytes().chunks(random.usize(300..6000)).flat_map(frame).collect();
        assert_alike(&read_in_chunks(&packed, &mut random), &Session::of(&text), seed);
    }
}

#[test]
fn a_log_event_by_event_reads_as_it_does_whole() {
    for seed in seeds(200) {
        let lines = messy_log(seed).written();
        let mut random = Rng::with_seed(seed);
        let mut live = Session { snapshot: Snapshot::default(), index: Index::default() };
        let mut reader = Reader::default();
        let mut lists = LISTS.map(|_| RowList::default());
        let midway = random.usize(..lines.len());
        for (number, line) in lines.iter().enumerate() {
            reader.append(line.clone().into_bytes(), &mut live.snapshot).unwrap();
            live.index.update(&live.snapshot);
            for (list, shape) in lists.iter_mut().zip(LISTS) {
                list.update(&live.index, shape);
            }
            if number == midway || number + 1 == lines.len() {
                let whole = Session::of(lines[..=number].concat());
                assert_alike(&live, &whole, seed);
                for (list, shape) in lists.iter().zip(LISTS) {
                    assert_eq!(list.positions(), whole.list(shape).positions(), "{seed}");
                }
            }
        }
    }
}

#[test]
fn only_a_measured_span_has_a_duration_and_numbers_have_no_gap() {
    let mut seen = BTreeSet::new();
    for seed in seeds(200) {
        let text = messy_log(seed).text();
        let report = report(&text);
        let session = Session::of(&text);
        for (row, number) in report["rows"].as_array().unwrap().iter().zip(1..) {
            assert_eq!(row["index"], number, "seed {seed}");
        }
        for call in calls(&report).as_array().unwrap().iter().chain(report["lanes"].as_array().unwrap()) {
            assert_eq!(call["durationMs"].is_u64(), call["timing"] == "measured", "seed {seed}: {call}");
            assert!(call["atMost"] == false || call["timing"] == "measured", "seed {seed}: {call}");
            let offset = call["offsetFraction"].as_f64();
            let width = call["widthFraction"].as_f64();
            assert!(offset.unwrap_or(0.0) + width.unwrap_or(0.0) <= 1.0 + 1e-9, "seed {seed}: {call}");
            seen.insert(format!("{} {}", call["timing"], call["atMost"]));
        }
        for row in LISTS.into_iter().flat_map(|list| session.rows(list)) {
            let has_figure = row.duration.contains(|character: char| character.is_ascii_digit());
            assert_eq!(has_figure, row.timing == Some(crate::snapshot::Timing::Measured), "seed {seed}: {row:?}");
        }
    }
    assert_eq!(seen.len(), 4, "the generator must reach measured, held, running and unknown: {seen:?}");
}

#[test]
fn no_call_is_running_beneath_what_has_ended() {
    for seed in seeds(200) {
        let session = messy_log(seed).session();
        let snapshot = &session.snapshot;
        for id in session.ids().filter(|id| matches!(snapshot[*id].body, Body::Call(_))) {
            let has_ended = snapshot.ancestors(id).any(|above| snapshot[above].span.end().is_some());
            assert!(!(has_ended && snapshot[id].span.is_running()), "seed {seed}: {:?}", snapshot[id]);
        }
    }
}

#[test]
fn damaged_bytes_give_a_report_or_a_message() {
    for seed in seeds(150) {
        let mut bytes = messy_log(seed).text().into_bytes();
        let mut random = Rng::with_seed(seed);
        if seed % 4 == 0 {
            bytes = bytes.chunks(4000).flat_map(frame).collect();
        }
        for _ in 0..random.u32(1..30) {
            let at = random.usize(..bytes.len());
            bytes[at] = if random.bool() { random.u8(..) } else { random.choice(*b"{}[]\",:\\\n09-").unwrap() };
        }
        match crate::analyze::analyze(&bytes) {
            Ok(report) => assert!(serde_json::from_str::<serde_json::Value>(&report).is_ok(), "seed {seed}"),
            Err(error) => assert!(!error.to_string().is_empty(), "seed {seed}"),
        }
    }
}
