//! The profile of many sessions, and work by the day on which it was done.

use super::cases::files;
use super::history::history_of;
use super::log::EPOCH;
use super::profile::{PRICED_MODEL, assert_adds_up, assert_close, leaves, priced_family, prices};
use super::properties::seeds;
use super::sketch::Sketch;
use super::support::{Session, assert_holds, column, shared};
use crate::derive::calendar::{Day, DayRange, Zone};
use crate::derive::profile::session::SessionProfile;
use crate::derive::profile::set::{SetMember, SetProfile, WorkKey};
use crate::derive::profile::{FrameId, ProfileMeasure};
use crate::export::work;
use crate::history::filter::SessionFilter;
use crate::history::profiles::profile_of_history;
use crate::pace::run_without_pauses;
use crate::phrase::Language;
use crate::present::profile::recurring::recurring_sentences;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::Arc;

const UTC: Zone = |_| 0;
const HOUR: i64 = 3_600_000;

/// Each session goes through the form that the cache keeps.
fn set_of(sessions: &[Session], project: &str, zone: Zone, days: DayRange) -> SetProfile {
    let mut set = SetProfile::of_days(days);
    for session in sessions {
        let (by_day, whole) =
            run_without_pauses(async |pace| SessionProfile::of(session.run(), &prices(), zone, pace).await);
        let member = SetMember { project: project.into(), agent: "dsh".into(), totals: whole.totals };
        set.add(member, &by_day.pack().unpack().unwrap());
    }
    set
}

fn whole_set(sessions: &[Session]) -> SetProfile {
    set_of(sessions, "api", UTC, DayRange::default())
}

fn rows(set: &SetProfile, keys: &[WorkKey]) -> Value {
    serde_json::from_str(&work::json(set, keys).unwrap()).unwrap()
}

#[test]
fn the_profile_of_a_set_is_the_sum_of_its_sessions() {
    for seed in seeds(30) {
        let sessions = [0, 1, 2].map(|offset| priced_family(seed * 3 + offset));
        let set = whole_set(&sessions);
        assert_adds_up(&set.tree, &set.totals, &format!("seed {seed}"));
        for measure in ProfileMeasure::ALL {
            let mut sums = BTreeMap::new();
            for session in sessions.chunks(1) {
                let tree = whole_set(session).tree;
                for frame in tree.frames.ids() {
                    *sums.entry(tree.frames[frame].key.0).or_default() += tree.total(frame, measure).value;
                }
            }
            assert_eq!(sums.len(), set.tree.frames.ids().len());
            for frame in set.tree.frames.ids() {
                assert_close(
                    set.tree.total(frame, measure).value,
                    sums[&set.tree.frames[frame].key.0],
                    &format!("seed {seed}"),
                );
            }
        }
    }
}

/// A run from 22:13 UTC on 14 November 2023: a request, a command of two hours, and another request.
fn long_evening() -> [Session; 1] {
    let mut sketch = Sketch::new();
    sketch.model(PRICED_MODEL).request(1000, [1000, 0, 10]).command(2 * HOUR, "make");
    [sketch.step().request(1000, [500, 1000, 20]).ended().session()]
}

#[test]
fn work_counts_on_the_local_day_on_which_it_was_done() {
    let by_day = |zone: Zone| rows(&set_of(&long_evening(), "api", zone, DayRange::default()), &[WorkKey::Day]);
    let until_midnight = 24 * HOUR - EPOCH % (24 * HOUR);
    let across_midnight = |before: i64| {
        json!([
            {"day": "2023-11-14", "wallMs": before, "tokens": {"output": 10}, "cost": {"usd": 0.011}},
            {"day": "2023-11-15", "wallMs": 2 * HOUR + 2000 - before, "tokens": {"output": 20}, "cost": {"usd": 0.008}},
        ])
    };
    assert_holds(&by_day(UTC), &across_midnight(until_midnight), "UTC");
    assert_holds(&by_day(|_| 3600), &across_midnight(until_midnight - HOUR), "Paris");
    assert_holds(&by_day(|_| -5 * 3600), &json!([{"day": "2023-11-14", "wallMs": 2 * HOUR + 2000}]), "New York");
    assert_holds(&by_day(|_| 9 * 3600), &json!([{"day": "2023-11-15", "wallMs": 2 * HOUR + 2000}]), "Tokyo");
}

#[test]
fn a_range_of_days_has_only_the_work_of_those_days() {
    let since = |day: &str| set_of(&long_evening(), "api", UTC, DayRange { since: Day::parse(day), until: None });
    let second_day = since("2023-11-15");
    assert_adds_up(&second_day.tree, &second_day.totals, "the second day");
    assert_eq!(second_day.tree.total(FrameId::ROOT, ProfileMeasure::Tokens).value, 1520.0);
    assert_eq!(leaves(&second_day.tree, ProfileMeasure::Tokens)["setup"].amount.value, 1000.0);
    assert_eq!(since("2023-11-16").session_count(), 0);
    assert_eq!(["2023-11-31", "2023-1-5", "yesterday", "2023-11-15T00:00"].map(Day::parse), [None; 4]);
}

#[test]
fn a_logs_text_is_never_a_formula_in_csv() {
    let first_cell = |project: &str| {
        let csv = work::csv(&set_of(&long_evening(), project, UTC, DayRange::default()), &[WorkKey::Project]);
        csv.lines().nth(1).unwrap().split_once(",1,").unwrap().0.to_string()
    };
    assert_eq!(first_cell("api"), "api");
    assert_eq!(first_cell("=SUM(A1,\"b\")"), "\"'=SUM(A1,\"\"b\"\")\"");
    for formula in ["+1", "-1", "@a", "\t=1", " =1", "\r\n=1", "＝1"] {
        let cell = first_cell(formula);
        assert!(!cell.trim_start().starts_with(['=', '+', '-', '@', '＝']), "{cell:?}");
    }
}

#[test]
fn what_is_in_several_sessions_recurs() {
    let session = |line: u32, other_command: &str| {
        let mut sketch = Sketch::new();
        sketch.command(4000, "go test ./...").command(9000, other_command);
        sketch.failing("edit", "a", &format!("No match on line {line}"));
        sketch.call_with(10, "edit", json!({"file_path": "a.go"}), "done").ended().session()
    };
    let set = whole_set(&[session(3, "make"), session(41, "cargo build")]);
    let texts = recurring_sentences(&set, Language::English);
    assert_eq!(
        texts,
        [
            "“go test” ran 2 times in 2 sessions, and took 8s (29%).",
            "edit failed 2 times in 2 sessions with “No match on line 3”; its next call that worked was “edit a.go”."
        ]
    );
}

#[test]
#[ignore = "needs ../shared"]
fn a_real_history_by_day_has_the_figures_of_another_count() {
    let history = Arc::new(history_of(files(&shared("real/history"))));
    let prices = Default::default();
    let filter = SessionFilter::none();
    let set = run_without_pauses(async |pace| profile_of_history(&history, &filter, &prices, &|_| {}, pace).await).set;
    assert_adds_up(&set.tree, &set.totals, "the history");
    assert_eq!(set.session_count(), 9);
    assert_eq!((set.totals.cost().unwrap().value * 100.0).round(), 8325.0);
    let days = rows(&set, &[WorkKey::Day]);
    let outputs: BTreeMap<String, Value> = serde_json::from_value::<Vec<String>>(column(&days, "day"))
        .unwrap()
        .into_iter()
        .zip(days.as_array().unwrap().iter().map(|day| day["tokens"]["output"].clone()))
        .collect();
    assert_eq!(["2026-05-24", "2026-05-25", "2026-07-22"].map(|day| outputs[day].clone()), [720, 59_614, 135_235]);
}
