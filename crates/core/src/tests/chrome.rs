//! The export of Chrome trace events.

use super::formats::{ALL, CLAUDE, CODEX};
use super::messy::messy_log;
use super::properties::seeds;
use super::support::Session;
use super::traces::{span, trace};
use crate::export::Export;
use crate::snapshot::{Bound, Span};
use serde_json::{Value, json};
use std::collections::BTreeMap;

fn exported(session: &Session) -> Value {
    serde_json::from_str(&Export::Chrome.write(session.run()).unwrap()).unwrap()
}

fn events(input: &str) -> Vec<Value> {
    exported(&Session::of(input))["traceEvents"].as_array().unwrap().clone()
}

/// Slices on a track nest, nothing is left out, and only what was measured has a length.
fn assert_sound(input: &str, place: &str) {
    let session = Session::of(input);
    let export = exported(&session);
    let mut events = export["traceEvents"].as_array().unwrap().clone();
    let mut tracks = BTreeMap::<u64, Vec<i64>>::new();
    let nanoseconds = |microseconds: &Value| (microseconds.as_f64().unwrap() * 1e3).round() as i64;
    assert!(events.is_sorted_by_key(|event| nanoseconds(&event["ts"])), "{place}");
    // Perfetto's order, in which a slice with no end counts as the shortest.
    events.sort_by_key(|event| (nanoseconds(&event["ts"]), -event.get("dur").map_or(0, nanoseconds)));
    for event in &events {
        let start = nanoseconds(&event["ts"]);
        let category = event["cat"].as_str().unwrap();
        let end = match (event["ph"].as_str().unwrap(), category, event.get("dur")) {
            ("X", "measured" | "at-most" | "at-least", Some(length)) => start + nanoseconds(length),
            ("B", "running" | "unknown", None) => i64::MAX,
            ("i", "unknown", None) => start,
            _ => panic!("{place}: {event}"),
        };
        let open = tracks.entry(event["tid"].as_u64().unwrap()).or_default();
        open.retain(|outer| *outer > start);
        assert!(open.iter().all(|outer| end <= *outer), "{place}: {event}");
        open.push(end);
    }
    let category = |id| match session.snapshot[id].span {
        Span::Measured(_) if session.run().at_most(id) => "at-most",
        Span::Measured(_) if session.run().bound(id) == Bound::AtLeast => "at-least",
        span => crate::names::name_of(span.timing()),
    };
    let untimed = export["otherData"]["withoutTimes"].as_array().into_iter().flatten();
    let mut written: Vec<_> = events.iter().chain(untimed).map(|event| event["cat"].as_str().unwrap()).collect();
    let mut expected: Vec<_> = session.ids().filter(|id| session.snapshot[*id].lasts()).map(category).collect();
    let backgrounds = session.ids().filter_map(|id| Some(session.snapshot[id].background()?.span));
    expected.extend(
        backgrounds
            .map(|span| if span.measured().is_some() { "at-most" } else { crate::names::name_of(span.timing()) }),
    );
    written.sort();
    expected.sort();
    assert_eq!(written, expected, "{place}");
}

#[test]
fn overlapping_siblings_get_tracks_of_their_own() {
    let events = events(&trace(&[
        span("p", "", 0, 100),
        span("a", "p", 10, 50),
        span("b", "p", 30, 70),
        span("c", "p", 70, 80),
    ]));
    let slices: Value =
        events[1..].iter().map(|event| json!([event["name"], event["ts"], event["dur"], event["tid"]])).collect();
    assert_eq!(
        slices,
        json!([["p", 0, 100_000, 1], ["a", 10_000, 40_000, 1], ["b", 30_000, 40_000, 2], ["c", 70_000, 10_000, 1]])
    );
}

#[test]
fn a_running_step_shares_no_track_with_a_request_that_starts_with_it() {
    let events = events(include_str!("../../../../src/page/sample.jsonl"));
    let step = events.iter().find(|event| event["name"] == "Step 2 (running)").unwrap();
    let request = events.iter().find(|event| event["ts"] == step["ts"] && event["ph"] == "X").unwrap();
    assert_ne!(request["tid"], step["tid"]);
}

#[test]
fn what_was_not_measured_says_so_in_its_name() {
    let phase =
        |input: &str, name: &str| events(input).into_iter().find(|event| event["name"] == name).unwrap()["ph"].take();
    assert_eq!(phase(CLAUDE, "Glob (at most)"), "X");
    assert_eq!(phase(CLAUDE, "Edit (running)"), "B");
    assert_eq!(phase(CODEX, "lookup"), "X");
    assert_eq!(phase(&trace(&[span("back", "", 9, 1)]), "back (duration unknown)"), "i");
}

#[test]
fn any_run_keeps_the_nesting_rule_and_its_timings_apart() {
    ALL.iter().for_each(|sample| assert_sound(sample, &sample[..40]));
    for seed in seeds(40) {
        assert_sound(&messy_log(seed).text(), &format!("log of seed {seed}"));
        let mut random = fastrand::Rng::with_seed(seed);
        let spans = (1..40).map(|id: u32| {
            let start = random.u64(2..40);
            span(&id.to_string(), &random.u32(..id).to_string(), start, start + random.u64(..20) - 2)
        });
        assert_sound(&trace(&spans.collect::<Vec<_>>()), &format!("trace of seed {seed}"));
    }
}
