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
    let mut delays = random.fork();
    let mut tick = || {
        clock += delays.i64(1..60);
        clock
    };
    for turn in 0..2 {
        log.turn(tick()).user(tick(), &format!("问 {turn}"));
        for step in 0..random.u32(1..3) {
            let id = format!("call {turn}.{step}");
            log.step(tick()).ask(tick(), &[(&id, "run_code")]).call(tick(), &id, "run_code");
            let subs: Vec<_> = (0..random.u32(..4)).map(|sub| format!("{id}.{sub}")).collect();
            for sub in &subs {
                log.start(tick(), &id, sub);
            }
            for sub in &subs {
                log.settle(tick(), &id, sub);
            }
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
            // `None` until a prefix opens.
            let mut most_spans = None;
            let some_lengths = (0..bytes.len()).filter(|_| random.u8(..8) == 0);
            for length in some_lengths.chain([bytes.len()]) {
                match crate::analyze::read_snapshot(&bytes[..length]) {
                    Ok(snapshot) => {
                        let spans = measured(&Session { index: crate::derive::Index::of(&snapshot), snapshot });
                        assert!(spans.iter().all(|span| whole.contains(span)), "seed {seed}, {length} bytes");
                        assert!(most_spans <= Some(spans.len()), "seed {seed}, {length} bytes");
                        most_spans = Some(spans.len());
                    }
                    Err(error) => {
                        let is_clear = ["empty", "torn", "JSON"].iter().any(|cause| error.to_string().contains(cause));
                        assert!(is_clear && most_spans.is_none(), "seed {seed}, {length} bytes: {error}");
                    }
                }
            }
            assert_eq!(most_spans, Some(whole.len()));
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
        let whole_facts = facts(&whole);
        let call_count = calls(&whole).as_array().unwrap().len();
        for (index, line) in lines.iter().enumerate() {
            let context = format!("seed {seed}, line {}", index + 1);
            let before = lines[..index].concat();
            let after = lines[index + 1..].concat();
            let half = &line.as_bytes()[..random.usize(1..line.len() - 1)];
            let mut zeroed = line.clone().into_bytes();
            zeroed[0..half.len()].fill(0);
            // A sub-call's line names its parent, but holds nothing of it.
            let held = log.lines[index]["data"].get("subCallId").map_or(line.clone(), Value::to_string);
            for stand_in in [Vec::new(), [half, b"\n"].concat(), zeroed] {
                let damaged = report([before.as_bytes(), &stand_in, after.as_bytes()].concat());
                let left = facts(&damaged);
                for (name, duration) in &whole_facts {
                    let is_excused = held.contains(name) && left.get(name).is_none_or(Value::is_null);
                    assert!(left.get(name) == Some(duration) || is_excused, "{context}: {name}");
                }
                assert_eq!(calls(&damaged).as_array().unwrap().len(), call_count, "{context}");
                // A line deleted from either end leaves no trace.
                let is_traceless = stand_in.is_empty() && (index < 2 || index + 1 == lines.len());
                let warnings = &damaged["warnings"];
                assert!(is_traceless || warnings[0]["line"] == index + 1, "{context}: {warnings}");
            }
        }
    }
}

/// Flips a bit, or overwrites, deletes or repeats some bytes.
fn mutated(clean: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = clean.to_vec();
    let start = random.usize(..clean.len());
    let range = start..clean.len().min(start + random.usize(1..200));
    let at = random.usize(..clean.len());
    match random.u8(..4) {
        0 => bytes[at] ^= 1 << random.u8(..8),
        1 => bytes[range].fill(random.u8(..)),
        2 => {
            bytes.drain(range);
        }
        _ => {
            bytes.splice(at..at, clean[range].iter().copied());
        }
    }
    bytes
}

#[test]
fn no_mutation_of_any_form_panics_or_hangs() {
    let mut opened = 0;
    let mut refused = 0;
    for seed in seeds(6) {
        let mut random = Rng::with_seed(seed);
        let text = sound_log(&mut random).text();
        let archive = Zip::ALL[seed as usize % 4].of(&[("session.jsonl", &text)]);
        let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let snapshot = super::host::under_one_parent([super::host::settled("a", 1, 9)].into()).into_bytes();
        for clean in [frame(&text), gzip(&text), archive, utf16, snapshot, text.into_bytes()] {
            for _ in 0..15 {
                match crate::analyze::analyze(&mutated(&clean, &mut random)) {
                    Ok(report) => opened += usize::from(serde_json::from_str::<Value>(&report).unwrap().is_object()),
                    Err(error) => refused += usize::from(!error.to_string().is_empty()),
                }
            }
        }
    }
    assert!(opened > refused && opened + refused == seeds(6).count() * 90, "{opened} opened, {refused} refused");
}
