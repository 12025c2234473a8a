//! The export of Chrome trace events.

use super::formats::{ALL, CLAUDE, CODEX};
use super::messy::messy_log;
use super::properties::seeds;
use super::support::Session;
use super::traces::{span, trace};
use crate::export::Export;
use crate::names::name_of;
use crate::snapshot::{Bound, NodeId, Span};
use serde_json::{Value, json};
use std::collections::BTreeMap;

fn exported(session: &Session) -> Value {
    serde_json::from_str(&Export::Chrome.write(session.run()).unwrap()).unwrap()
}

fn events(input: &str) -> Vec<Value> {
    exported(&Session::of(input))["traceEvents"].as_array().unwrap().clone()
}

fn nanoseconds(microseconds: &Value) -> i64 {
    (microseconds.as_f64().unwrap() * 1e3).round() as i64
}

/// Events are in order of time, slices on a track nest, and only what was measured has a length.
fn assert_slices_nest(events: &[Value], label: &str) {
    assert!(events.is_sorted_by_key(|event| nanoseconds(&event["ts"])), "{label}");
    // Perfetto's order, in which a slice with no end counts as the shortest.
    let mut events = events.to_vec();
    events.sort_by_key(|event| (nanoseconds(&event["ts"]), -event.get("dur").map_or(0, nanoseconds)));
    let mut open_ends_by_track = BTreeMap::<u64, Vec<i64>>::new();
    for event in &events {
        let start = nanoseconds(&event["ts"]);
        let phase = event["ph"].as_str().unwrap();
        let category = event["cat"].as_str().unwrap();
        let end = match (phase, category, event.get("dur")) {
            ("X", "measured" | "at-most" | "at-least", Some(length)) => start + nanoseconds(length),
            ("B", "running" | "unknown", None) => i64::MAX,
            ("i", "unknown", None) => start,
            _ => panic!("{label}: {event}"),
        };
        let open_ends = open_ends_by_track.entry(event["tid"].as_u64().unwrap()).or_default();
        open_ends.retain(|outer_end| *outer_end > start);
        assert!(open_ends.iter().all(|outer_end| end <= *outer_end), "{label}: {event}");
        open_ends.push(end);
    }
}

fn expected_category(session: &Session, id: NodeId) -> &'static str {
    match session.snapshot[id].span {
        Span::Measured(_) if session.run().is_upper_bound(id) => "at-most",
        Span::Measured(_) if session.run().bound(id) == Bound::AtLeast => "at-least",
        span => name_of(span.timing()),
    }
}

/// A category for each node that lasts, and for each piece of background work.
fn expected_categories(session: &Session) -> Vec<&'static str> {
    let mut categories = Vec::new();
    for id in session.ids() {
        let node = &session.snapshot[id];
        if node.takes_time() {
            categories.push(expected_category(session, id));
        }
        if let Some(background) = node.background() {
            let span = background.span;
            categories.push(if span.measured().is_some() { "at-most" } else { name_of(span.timing()) });
        }
    }
    categories
}

/// The export's slices nest, and nothing is left out.
fn assert_sound(input: &str, label: &str) {
    let session = Session::of(input);
    let export = exported(&session);
    let events = export["traceEvents"].as_array().unwrap();
    assert_slices_nest(events, label);

    let untimed = export["otherData"]["withoutTimes"].as_array().into_iter().flatten();
    let mut written: Vec<_> = events.iter().chain(untimed).map(|event| event["cat"].as_str().unwrap()).collect();
    let mut expected = expected_categories(&session);
    written.sort();
    expected.sort();
    assert_eq!(written, expected, "{label}");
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
    let phase = |input: &str, name: &str| {
        let event = events(input).into_iter().find(|event| event["name"] == name).unwrap();
        event["ph"].clone()
    };
    assert_eq!(phase(CLAUDE, "Glob (at most)"), "X");
    assert_eq!(phase(CLAUDE, "Edit (running)"), "B");
    assert_eq!(phase(CODEX, "lookup"), "X");
    assert_eq!(phase(&trace(&[span("back", "", 9, 1)]), "back (duration unknown)"), "i");
}

#[test]
fn any_run_keeps_the_nesting_rule_and_its_timings_apart() {
    for sample in ALL {
        assert_sound(sample, &sample[..40]);
    }
    for seed in seeds(40) {
        assert_sound(&messy_log(seed).text(), &format!("log of seed {seed}"));
        let mut random = fastrand::Rng::with_seed(seed);
        let spans = (1..40).map(|id: u32| {
            let start = random.u64(2..40);
            let parent = random.u32(..id);
            // A few spans end before they start.
            let end = start + random.u64(..20) - 2;
            span(&id.to_string(), &parent.to_string(), start, end)
        });
        assert_sound(&trace(&spans.collect::<Vec<_>>()), &format!("trace of seed {seed}"));
    }
}
