//! What a cut, a lost line or a mutation may cost, over seeded logs.

use super::log::{Log, frame};
use super::packing::{Zip, gzip};
use super::properties::seeds;
use super::support::{Session, calls, report};
use fastrand::Rng;
use serde_json::Value;
use std::collections::BTreeMap;

/// A sound log in which every call and message has a name of its own.
fn sound_log(random: &mut Rng) -> Log {
    let mut log = Log::new();
    let mut clock = 0;
    let mut pace = random.fork();
    let mut tick = || {
        clock += pace.i64(1..60);
        clock
    };
    for turn in 0..2 {
        log.turn(tick()).user(tick(), &format!("问 {turn}"));
        for step in 0..random.u32(1..3) {
            let id = format!("call {turn}.{step}");
            log.step(tick()).ask(tick(), &[(&id, "run_code")]).call(tick(), &id, "run_code");
            let subs: Vec<_> = (0..random.u32(..4)).map(|sub| format!("{id}.{sub}")).collect();
            subs.iter().for_each(|sub| _ = log.start(tick(), &id, sub));
            subs.iter().for_each(|sub| _ = log.settle(tick(), &id, sub));
            log.result(tick(), &id, "out").end_step(tick());
        }
        log.step(tick()).say(tick(), &format!("answer {turn}")).end(tick(), "completed");
    }
    log
}

/// The start and end of every measured span, of turns, steps and requests too.
fn measured(session: &Session) -> Vec<String> {
    let nodes = session.nodes().filter(|node| node.span.length().is_some());
    nodes.map(|node| format!("{:?} {:?}", node.call().map(|call| call.id.to_string()), node.span)).collect()
}

#[test]
fn any_prefix_opens_or_is_refused_and_measures_nothing_that_the_whole_contradicts() {
    for seed in seeds(2) {
        let mut random = Rng::with_seed(seed);
        let text = sound_log(&mut random).text();
        let whole = measured(&Session::of(&text));
        let packed: Vec<u8> = text.as_bytes().chunks(random.usize(300..900)).flat_map(frame).collect();
        for bytes in [text.as_bytes(), &packed] {
            let mut most = None;
            for length in (0..bytes.len()).filter(|_| random.u8(..8) == 0).chain([bytes.len()]) {
                match crate::analyze::read(&bytes[..length]) {
                    Ok(snapshot) => {
                        let spans = measured(&Session { index: crate::derive::Index::of(&snapshot), snapshot });
                        assert!(spans.iter().all(|span| whole.contains(span)), "seed {seed}, {length} bytes");
                        assert!(most <= Some(spans.len()), "seed {seed}, {length} bytes");
                        most = Some(spans.len());
                    }
                    Err(error) => {
                        let is_clear = ["empty", "torn", "JSON"].iter().any(|cause| error.to_string().contains(cause));
                        assert!(is_clear && most.is_none(), "seed {seed}, {length} bytes: {error}");
                    }
                }
            }
            assert_eq!(most, Some(whole.len()));
        }
    }
}

/// Each call's duration by its id, and each message by its text.
fn facts(report: &Value) -> BTreeMap<String, Value> {
    let rows = report["rows"].as_array().unwrap().iter().filter(|row| row["text"] != "");
    rows.map(|row| (row.get("callId").unwrap_or(&row["text"]).to_string(), row["durationMs"].clone())).collect()
}

#[test]
fn deleting_or_corrupting_a_line_loses_only_what_it_held() {
    for seed in seeds(4) {
        let mut random = Rng::with_seed(seed);
        let log = sound_log(&mut random);
        let lines = log.written();
        let whole = log.report();
        for (place, line) in lines.iter().enumerate() {
            let half = &line.as_bytes()[..random.usize(1..line.len() - 1)];
            let mut zeroed = line.clone().into_bytes();
            zeroed[0..half.len()].fill(0);
            // A sub-call's line names its parent, but holds nothing of it.
            let held = log.lines[place]["data"].get("subCallId").map_or(line.clone(), Value::to_string);
            for stand_in in [Vec::new(), [half, b"\n"].concat(), zeroed] {
                let input =
                    [lines[..place].concat().as_bytes(), &stand_in, lines[place + 1..].concat().as_bytes()].concat();
                let damaged = report(input);
                let context = format!("seed {seed}, line {}", place + 1);
                let left = facts(&damaged);
                for (name, duration) in facts(&whole) {
                    let is_excused = held.contains(&name) && left.get(&name).is_none_or(Value::is_null);
                    assert!(left.get(&name) == Some(&duration) || is_excused, "{context}: {name}");
                }
                assert_eq!(
                    calls(&damaged).as_array().unwrap().len(),
                    calls(&whole).as_array().unwrap().len(),
                    "{context}"
                );
                // A line deleted from either end leaves no trace.
                let is_traceless = stand_in.is_empty() && (place < 2 || place + 1 == lines.len());
                assert!(
                    is_traceless || damaged["warnings"][0]["line"] == place + 1,
                    "{context}: {}",
                    damaged["warnings"]
                );
            }
        }
    }
}

#[test]
fn no_mutation_of_any_form_panics_or_hangs() {
    let mut opened = 0;
    let mut refused = 0;
    for seed in seeds(6) {
        let mut random = Rng::with_seed(seed);
        let text = sound_log(&mut random).text();
        let archive = Zip::ALL[seed as usize % 4].of(&[("session.jsonl", &text)]);
        let wide = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let snapshot = super::host::under_one_parent([super::host::settled("a", 1, 9)].into()).into_bytes();
        for clean in [frame(&text), gzip(&text), archive, wide, snapshot, text.into_bytes()] {
            for _ in 0..15 {
                let mut bytes = clean.clone();
                let start = random.usize(..clean.len());
                let range = start..clean.len().min(start + random.usize(1..200));
                let at = random.usize(..clean.len());
                match random.u8(..4) {
                    0 => bytes[at] ^= 1 << random.u8(..8),
                    1 => bytes[range].fill(random.u8(..)),
                    2 => drop(bytes.drain(range)),
                    _ => drop(bytes.splice(at..at, clean[range].iter().copied())),
                }
                match crate::analyze::analyze(&bytes) {
                    Ok(report) => opened += usize::from(serde_json::from_str::<Value>(&report).unwrap().is_object()),
                    Err(error) => refused += usize::from(!error.to_string().is_empty()),
                }
            }
        }
    }
    assert!(opened > refused && opened + refused == seeds(6).count() * 90, "{opened} opened, {refused} refused");
}
