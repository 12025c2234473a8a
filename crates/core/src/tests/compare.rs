//! Comparing two runs.

use super::history::compared;
use super::log::Log;
use super::messy::messy_log;
use super::properties::seeds;
use super::support::{Session, assert_holds, column};
use crate::derive::compare::{AmountChange, ComparedAmount, Direction};
use crate::present::comparison::sheet::CallLine;
use crate::snapshot::Bound;
use serde_json::{Value, json};

fn compare(base: &Session, other: &Session) -> Value {
    let comparison = compared(base, other, &Default::default());
    let mut data: Value = serde_json::from_str(&crate::export::comparison::json(&comparison).unwrap()).unwrap();
    // The part called `other` is renamed, so that it is not taken for the run called `other`.
    data["parts"]["rest"] = data["parts"].as_object_mut().unwrap().remove("other").unwrap();
    data
}

/// A program whose sub-calls run one after another, each for so many milliseconds.
fn program(calls: impl IntoIterator<Item = (impl AsRef<str>, i64)>) -> Session {
    let mut log = Log::program();
    let mut now = 1000;
    for (name, length) in calls {
        log.start(now, "p", name.as_ref()).settle(now + length, "p", name.as_ref());
        now += length + 100;
    }
    log.result(now, "p", "done").end_step(now).end(now, "completed").session()
}

/// Every object in a comparison.
fn objects(data: &Value) -> Vec<&Value> {
    let inside: Vec<&Value> = match data {
        Value::Object(fields) => fields.values().collect(),
        Value::Array(items) => items.iter().collect(),
        _ => Vec::new(),
    };
    let mut found: Vec<_> = inside.into_iter().flat_map(objects).collect();
    if data.is_object() {
        found.push(data);
    }
    found
}

#[test]
fn a_run_compared_with_itself_has_no_change() {
    for seed in seeds(100) {
        let data = compare(&messy_log(seed).session(), &messy_log(seed).session());
        let nothing = json!({"firstDivergence": null, "largestChanges": [], "differences": [], "coarse": false});
        assert_holds(&data, &nothing, &format!("seed {seed}"));
        for object in objects(&data) {
            assert_eq!(object["base"], object["other"], "seed {seed}");
            assert!(object["direction"] != "more" && object["direction"] != "less", "seed {seed}: {object}");
        }
    }
}

/// The other word of the pair that holds `word`, or `word` itself if none does.
fn opposite<'a>(word: &'a str, pairs: &[[&'a str; 2]]) -> &'a str {
    for &[first, second] in pairs {
        if word == first {
            return second;
        }
        if word == second {
            return first;
        }
    }
    word
}

fn mirrored_field(name: &str, value: &Value) -> Value {
    if name == "difference"
        && let Some(number) = value["value"].as_f64()
    {
        let bound = opposite(value["bound"].as_str().unwrap(), &[["at-most", "at-least"]]);
        return json!({"value": -number, "bound": bound});
    }
    if name == "kind" || name == "direction" {
        return opposite(value.as_str().unwrap(), &[["added", "removed"], ["more", "less"]]).into();
    }
    mirrored(value)
}

/// What swapping the runs should give. A percentage is of the base, so it has no mirror and is left out.
fn mirrored(data: &Value) -> Value {
    match data {
        Value::Object(fields) => {
            let mut mirror = json!({});
            for (name, value) in fields {
                if name != "percent" {
                    mirror[opposite(name, &[["base", "other"]])] = mirrored_field(name, value);
                }
            }
            mirror
        }
        Value::Array(items) => items.iter().map(mirrored).collect(),
        _ => data.clone(),
    }
}

#[test]
fn swapping_the_runs_mirrors_the_comparison() {
    let mut kinds = std::collections::BTreeSet::new();
    for seed in seeds(100) {
        let base = messy_log(seed).session();
        let other = messy_log(seed + 1).session();
        let data = compare(&base, &other);
        assert_holds(&compare(&other, &base), &mirrored(&data), &format!("seed {seed}"));
        let rows = data["calls"].as_array().unwrap();
        for (side, run) in [("base", base.run()), ("other", other.run())] {
            let calls = run.family(None).filter(|id| run.node(*id).call().is_some());
            let numbers = calls.map(|id| u64::from(run.outline()[id].number));
            let listed = rows.iter().filter_map(|row| row[side]["index"].as_u64());
            assert!(listed.eq(numbers), "seed {seed}: each call once, in order");
        }
        kinds.extend(rows.iter().map(|row| row["kind"].to_string()));
    }
    assert!(kinds.len() >= 3, "the generator must reach pairs, additions and removals: {kinds:?}");
}

#[test]
fn an_inserted_call_is_the_divergence_and_a_slower_one_the_largest_change() {
    let data =
        compare(&program([("read", 50), ("test", 1000)]), &program([("read", 50), ("lint", 200), ("test", 4000)]));
    assert_eq!(column(&data["calls"], "kind"), json!(["same", "same", "added", "same"]));
    assert_eq!(column(&data["calls"], "depth"), json!([0, 1, 1, 1]));
    let expected = json!({"firstDivergence": 2, "largestChanges": [3, 2], "time": {"difference": {"value": 3300}}});
    assert_holds(&data, &expected, "comparison");
    assert_holds(&data["parts"]["tools"]["difference"], &json!({"value": 3200, "bound": "exact"}), "tools");
}

#[test]
fn a_bound_gives_a_direction_only_against_an_exact_figure_that_is_beyond_it() {
    use {Bound::*, Direction::*};
    for (base, other, expected) in [
        ((5.0, Exact), (9.0, AtMost), Undecided),
        ((5.0, Exact), (5.0, AtMost), Undecided),
        ((5.0, Exact), (2.0, AtMost), Less),
        ((5.0, Exact), (9.0, AtLeast), More),
        ((5.0, AtMost), (9.0, Exact), More),
        ((5.0, AtLeast), (9.0, Exact), Undecided),
        ((5.0, AtMost), (9.0, AtMost), Undecided),
        ((5.0, AtMost), (9.0, AtLeast), Undecided),
        ((5.0, Exact), (9.0, About), Undecided),
    ] {
        let change = AmountChange([base, other].map(|(value, bound)| Some(ComparedAmount { value, bound })));
        assert_eq!((change.direction(), change.percent()), (expected, None), "{change:?}");
    }
    assert_eq!(AmountChange([None, Some(ComparedAmount::default())]).direction(), Unknown);
}

#[test]
fn long_runs_are_aligned_a_stretch_at_a_time_and_say_so() {
    let without = |left_out: &[usize]| {
        let kept = (0..4500).filter(|index| !left_out.contains(index));
        program(kept.map(|index| (format!("tool{index}"), 10)))
    };
    let whole = without(&[]);
    for (left_out, is_coarse) in [(&[2200][..], false), (&[3, 2200, 4490], true)] {
        let data = compare(&whole, &without(left_out));
        let unpaired = data["calls"].as_array().unwrap().iter().filter(|row| row["kind"] != "same").count();
        assert_eq!(unpaired, left_out.len());
        assert_eq!(data["coarse"], is_coarse);
    }
}

#[test]
fn an_upper_bound_that_grows_by_much_is_marked_and_worded_as_a_bound() {
    let claude_run = |last_second: u32| {
        let line = |role: &str, content, second: u32| {
            let time = format!("2026-03-01T10:{:02}:{:02}Z", second / 60, second % 60);
            let message = json!({"role": role, "content": content});
            json!({"type": role, "uuid": time, "sessionId": "s", "timestamp": time, "message": message}).to_string()
                + "\n"
        };
        let call = |id: &str| json!([{"type": "tool_use", "id": id, "name": "Bash", "input": {"command": id}}]);
        let result = |id: &str| json!([{"type": "tool_result", "tool_use_id": id, "content": "ok"}]);
        let lines = [
            line("user", json!("Go"), 0),
            line("assistant", call("ls"), 1),
            line("user", result("ls"), 2),
            line("assistant", call("make"), 3),
            line("user", result("make"), last_second),
        ];
        Session::of(lines.concat())
    };
    let comparison = compared(&claude_run(4), &claude_run(64), &Default::default());
    assert_eq!(comparison.alignment.largest_changes, [1]);
    let [same, slower] = [0, 1].map(|index| CallLine::of(&comparison, index, Default::default()));
    assert_eq!((&*same.line.change, same.marks.len()), ("unclear", 0));
    assert_eq!((&*slower.line.change, slower.marks), ("bound 1m higher", vec!["large change"]));
    assert_eq!(slower.line.direction, Direction::Undecided);
}
