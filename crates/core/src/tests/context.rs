//! The context from request to request, what the model is given first, and requests by model.

use super::sketch::Sketch;
use super::support::{Session, assert_holds, column, report};
use crate::derive::context::Conversation;
use crate::derive::models::{Speed, by_model};
use crate::export::Export;
use crate::pace::run_without_pauses;
use crate::snapshot::Length;
use serde_json::{Value, json};

fn growth(sketch: &Sketch) -> Value {
    sketch.ended().report()["context"]["growth"].clone()
}

fn cache_misses(sketch: &Sketch) -> Value {
    column(&sketch.ended().report()["requests"], "cacheMissTokens")
}

fn log_header(sketch: &mut Sketch, header: Value) -> &mut Sketch {
    sketch.log.event(sketch.now, "request/header", json!({"header": header}));
    sketch
}

#[test]
fn the_peak_is_the_largest_input_with_its_cached_tokens_and_unknown_if_none_is_logged() {
    let mut sketch = Sketch::new();
    sketch.request(9, [700, 0, 5000]).step().request(9, [100, 700, 9]);
    sketch.log.with("data.usage.cacheWriteTokens", 50.into());
    sketch.step().request(9, [300, 0, 9]);
    assert_eq!(sketch.ended().report()["summary"]["peakContextTokens"], 850);
    let without_usage = Sketch::new().log.say(9, "hi").report();
    assert_eq!(without_usage["summary"].get("peakContextTokens"), Some(&Value::Null));
}

#[test]
fn a_request_whose_input_is_not_logged_gives_no_peak() {
    assert_eq!(Sketch::new().request(9, [0, 0, 40]).ended().report()["summary"]["peakContextTokens"], Value::Null);
}

#[test]
fn growth_from_one_result_is_measured_and_the_largest_comes_first() {
    let mut sketch = Sketch::new();
    sketch.request(9, [1000, 0, 9]).call(9, "read", "a", "text").step().request(9, [300, 1000, 9]);
    sketch.call(9, "read", "b", "text").step().request(9, [2000, 1300, 9]);
    let expected =
        json!([{"index": 4, "tokens": 2000, "estimated": false}, {"index": 2, "tokens": 300, "estimated": false}]);
    assert_eq!(growth(&sketch), expected);
}

#[test]
fn shared_growth_is_split_by_size_and_marked_as_an_estimate() {
    let mut sketch = Sketch::new();
    // With 19 bytes of arguments each, the second call is three times the size of the first.
    sketch.request(9, [1000, 0, 9]).call(9, "read", "a", &"x".repeat(981)).call(9, "read", "b", &"x".repeat(2981));
    let growth = growth(sketch.step().request(9, [12_000, 1000, 9]));
    assert_holds(&growth, &json!([{"index": 3, "estimated": true}, {"index": 2, "estimated": true}]), "growth");
    let large = growth[0]["tokens"].as_u64().unwrap();
    let small = growth[1]["tokens"].as_u64().unwrap();
    assert!(large.abs_diff(9000) < 30 && (11_998..=12_000).contains(&(large + small)), "{growth}");
}

#[test]
fn reasoning_tokens_are_not_counted_as_a_calls_growth() {
    let mut sketch = Sketch::new();
    sketch.request(9, [1000, 0, 9100]).log.with("data.usage.reasoningTokens", 9000.into());
    sketch.call(9, "read", "a", "text").step().request(9, [9400, 1000, 9]);
    assert_eq!(growth(&sketch), json!([{"index": 2, "tokens": 400, "estimated": true}]));
}

#[test]
fn a_miss_is_over_half_of_the_last_input_and_4096_tokens() {
    let second_requests_miss = |first_input: u64, [input, cached]: [u64; 2]| {
        let mut sketch = Sketch::new();
        sketch.request(9, [1, first_input - 1, 9]).step().request(9, [input, cached, 9]);
        cache_misses(&sketch)[1].clone()
    };
    assert_eq!(second_requests_miss(20_000, [10_101, 9999]), 10_001);
    assert_eq!(second_requests_miss(20_000, [10_100, 10_000]), Value::Null);
    assert_eq!(second_requests_miss(4096, [5000, 0]), 4096);
    assert_eq!(second_requests_miss(4095, [5000, 0]), Value::Null);
    assert_eq!(second_requests_miss(20_000, [19_000, 0]), 19_000, "a little may be left out, such as reasoning");
    assert_eq!(second_requests_miss(20_000, [9000, 0]), Value::Null, "a smaller input is another history");
}

#[test]
fn a_change_of_model_is_a_miss_and_a_provider_that_logs_no_cache_has_none() {
    let mut changed = Sketch::new();
    changed.model("small").request(9, [1000, 19_000, 9]).step();
    assert_eq!(cache_misses(changed.model("large").request(9, [21_000, 0, 9])), json!([null, 20_000]));
    assert_eq!(
        cache_misses(Sketch::new().request(9, [20_000, 0, 9]).step().request(9, [21_000, 0, 9])),
        json!([null, null])
    );
}

#[test]
fn a_compaction_is_marked_and_no_growth_or_miss_is_measured_across_it() {
    let mut sketch = Sketch::new();
    sketch.request(9, [1000, 19_000, 9]).call(9, "read", "a", "text").compaction(9).step().request(9, [21_000, 0, 9]);
    sketch.call(9, "read", "b", "text").step().request(9, [500, 21_000, 9]);
    assert_eq!(cache_misses(&sketch), json!([null, null, null]));
    assert_eq!(growth(&sketch), json!([{"index": 4, "tokens": 500, "estimated": false}]));
    let session = sketch.ended().session();
    let all = run_without_pauses(async |pace| Conversation::all_in(session.run(), None, pace).await);
    let marks: Vec<_> = all[&None].readings.iter().map(|reading| reading.follows_compaction).collect();
    assert_eq!(marks, [false, true, false]);
}

/// Asserts the system prompts and tool lists of a log, and that its stored snapshot keeps them.
#[track_caller]
fn assert_setups(log: &str, expected: Value) {
    let original = Session::of(log);
    let stored = Export::Snapshot.write(original.run()).unwrap();
    assert_eq!(original.report()["context"]["setups"], expected);
    assert_eq!(report(&stored)["context"]["setups"], expected);
    let texts = |session: &Session| -> Vec<_> {
        session.snapshot.about.setups.iter().map(|setup| setup.text.to_string()).collect()
    };
    assert_eq!(texts(&Session::of(stored)), texts(&original));
}

#[test]
fn dshs_system_prompt_and_tools_are_listed_when_they_change() {
    let mut sketch = Sketch::new();
    let tools = json!([{"name": "read"}]);
    for system in ["Be \"brief\".\n", "Be \"brief\".\n", "简短"] {
        log_header(&mut sketch, json!({"system": system, "tools": tools})).request(9, [9, 0, 9]).turn(9);
    }
    let expected = json!([
        {"kind": "system", "turn": 1, "bytes": 12},
        {"kind": "tools", "turn": 1, "bytes": 17},
        {"kind": "system", "turn": 3, "bytes": 6},
    ]);
    assert_setups(&sketch.ended().text(), expected);
}

#[test]
fn codexs_instructions_are_its_system_prompt() {
    for mut header in [json!({"base_instructions": {"text": "Be brief."}}), json!({"instructions": "Be brief."})] {
        header["id"] = "rollout".into();
        let message = json!({"type": "message", "role": "user", "content": [{"type": "input_text", "text": "Hello"}]});
        let line = |(kind, payload): (&str, Value)| {
            format!("{}\n", json!({"timestamp": "2026-03-02T09:00:00.000Z", "type": kind, "payload": payload}))
        };
        let log = [("session_meta", header), ("response_item", message)].map(line).concat();
        assert_setups(&log, json!([{"kind": "system", "turn": 1, "bytes": 9}]));
    }
}

#[test]
fn requests_are_totalled_by_model_with_first_token_and_speed() {
    let mut sketch = Sketch::new();
    sketch.model("unstreamed").request(2000, [9, 0, 100]).step();
    sketch.model("streamed");
    for wait in [900, 100, 300] {
        sketch.log.delta(sketch.now + wait, "a");
        sketch.request(wait + 1000, [9, 0, 80]).step();
    }
    sketch.model("sudden").log.delta(6399, "a");
    let session = sketch.request(100, [9, 0, 80]).ended().session();
    let models = by_model(session.run(), None);
    let expected = [
        ("streamed", 3, 4300.0, Some(300.0), Some(Speed { rate: 80.0, is_at_least: false })),
        ("unstreamed", 1, 2000.0, None, Some(Speed { rate: 50.0, is_at_least: true })),
        ("sudden", 1, 100.0, Some(99.0), None),
    ];
    assert_eq!(models.len(), expected.len());
    for (model, (name, requests, time, first_token, speed)) in models.iter().zip(expected) {
        assert_eq!(model.tally.name.to_string(), name);
        assert_eq!(model.requests.len(), requests, "{name}");
        assert_eq!(model.tally.time.map(|time| time.value.milliseconds()), Some(time), "{name}");
        assert_eq!(model.first_token.map(|wait| wait.value.milliseconds()), first_token, "{name}");
        assert_eq!(model.speed, speed, "{name}");
    }
}

#[test]
fn the_median_of_two_first_tokens_lies_between_them() {
    let mut sketch = Sketch::new();
    sketch.log.delta(100, "a");
    sketch.request(1000, [9, 0, 9]).step().log.delta(1900, "a");
    let session = sketch.request(1000, [9, 0, 9]).ended().session();
    assert_eq!(
        by_model(session.run(), None)[0].first_token.map(|wait| wait.value),
        Some(Length::from_milliseconds(500))
    );
}
