//! Faults that people have met in other trace viewers, as far as they need no browser.

use super::host::{settled, under_one_parent};
use super::log::{EPOCH, Log};
use super::support::{Session, assert_holds, calls, column, report};
use crate::derive::Shape;
use crate::derive::search::{Filters, Search};
use crate::phrase::Language::English;
use crate::present::details::Details;
use crate::present::section::Section;
use crate::present::{duration, explain};
use crate::snapshot::{Bound, Instant, Span};
use serde_json::{Value, json};

/// A parent from 1000 to 2000 with one child, as a log and as a snapshot.
fn with_child(start: i64, end: i64) -> [String; 2] {
    let mut log = Log::new();
    log.turn(start.min(1000)).step(1000).call(1000, "p", "run_code").start(start, "p", "child");
    log.result(2000, "p", "").settle(end, "p", "child").end(end.max(2000), "completed");
    let dispatches = json!({"p": [settled("child", start, end)]});
    [log.text(), json!({"nodes": [settled("p", 1000, 2000)], "codeDispatches": dispatches}).to_string()]
}

fn details(session: &Session, number: u32) -> Details {
    Details::of(session.run(), session.cell(number), false, |_| 0, &Default::default(), English)
}

fn remarks(input: &str) -> Vec<&'static str> {
    Session::of(input).rows(Shape::TRAJECTORY).iter().filter_map(|row| row.remark).collect()
}

/// What copying each of a cell's payloads gives.
fn copied(session: &Session, number: u32) -> Vec<String> {
    Section::all_of(session.run(), session.cell(number)).iter().map(Section::as_logged).collect()
}

/// A sub-call, `#2`, whose arguments are written exactly so.
fn with_arguments(arguments: &str) -> String {
    Log::program().start(0, "p", "t").with("data.arguments", json!("HERE")).text().replace("\"HERE\"", arguments)
}

#[test]
fn a_placeholder_end_is_unknown_and_does_not_stretch_the_axis() {
    let mut log = Log::program();
    log.start(0, "p", "a").settle(0, "p", "a").with("time", json!(0)).start(50, "p", "b").settle(100, "p", "b");
    let snapshot = under_one_parent(json!([settled("a", EPOCH, 0), settled("b", EPOCH + 50, EPOCH + 100)]));
    for input in [log.text(), snapshot] {
        let lanes = json!([{"timing": "unknown", "durationMs": null}, {"offsetFraction": 0.5, "widthFraction": 0.5}]);
        assert_holds(&report(input)["lanes"], &lanes, "lanes");
    }
    assert_eq!(log.result(100, "p", "").end(100, "completed").report()["summary"]["wallMs"], 100);
}

#[test]
fn an_end_before_its_start_is_unknown_and_both_stamps_are_shown() {
    for input in with_child(5000, 4990) {
        let details = details(&Session::of(&input), 2);
        assert_eq!(details.duration, "duration unknown");
        assert!(details.sentences[0].contains("clock stepped back"), "{details:?}");
        for (name, stamp) in [("Start", "5000"), ("End", "4990")] {
            let is_shown = details.facts.iter().any(|fact| fact.name == name && fact.value.contains(stamp));
            assert!(is_shown, "{details:?}");
        }
        assert_eq!(remarks(&input), ["clock stepped back"]);
    }
}

#[test]
fn a_child_that_starts_before_its_parent_is_not_shifted() {
    for input in with_child(900, 1100) {
        let session = Session::of(&input);
        let start = |number| session.snapshot[session.cell(number)].span.start().unwrap();
        assert_eq!(start(1).since(start(2)).unwrap().milliseconds(), 100.0);
        assert_eq!(column(&calls(&report(&input)), "durationMs"), json!([1000, 200]));
        assert_eq!(remarks(&input), ["starts before its parent"]);
    }
}

#[test]
fn a_child_that_outlives_its_parent_is_not_clipped() {
    for input in with_child(1500, 9000) {
        let report = report(&input);
        assert_eq!(column(&calls(&report), "durationMs"), json!([1000, 7500]));
        assert_eq!(remarks(&input), ["outlives its parent"]);
        let parts = report["summary"]["time"].as_object().unwrap().values().map(|part| part.as_u64().unwrap());
        assert_eq!(parts.sum::<u64>(), 8000);
        assert_eq!(report["summary"]["wallMs"], 8000);
    }
}

#[test]
fn a_call_left_open_when_its_turn_ends_never_settled() {
    let session = Log::program().start(10, "p", "sub").end(50, "aborted").session();
    for details in [1, 2].map(|number| details(&session, number)) {
        assert_eq!(details.duration, "duration unknown");
        assert!(details.sentences[0].contains("never settled"), "{details:?}");
    }
}

#[test]
fn an_open_span_looks_the_same_however_old_it_is() {
    let report_starting_at = |start: i64| {
        let mut log = Log::new();
        log.turn(start).step(start).call(start, "p", "run_code").start(start, "p", "a").settle(start + 100, "p", "a");
        log.start(start + 100, "p", "open").report()
    };
    let old = report_starting_at(0);
    assert_holds(&old["lanes"][1], &json!({"timing": "running", "durationMs": null}), "open");
    assert_holds(&old["summary"], &json!({"wallMs": 100, "wallAtLeast": true}), "summary");
    // Opening a file a month later is the same as opening one that is a month older.
    assert_eq!(report_starting_at(-30 * 86_400_000), old);
}

#[test]
fn rounding_gives_no_false_zero_and_no_60_seconds_or_minutes() {
    let cells = [0.0, 0.4, 49.0, 950.0, 59_960.0, 599_960.0, 3_599_600.0].map(|length| {
        let span = Span::between(Instant::from_milliseconds(1.0), Instant::from_milliseconds(1.0 + length));
        duration::cell(span, Bound::Exact)
    });
    assert_eq!(cells, ["<1ms", "<1ms", "+49ms", "+1s", "+1m", "+10m", "+1h"]);
}

#[test]
fn sub_calls_with_a_missing_parent_are_shown_under_a_note() {
    let mut log = Log::begun();
    log.start(10, "gone", "a").start(10, "lost", "b").start(20, "gone", "c").settle(30, "gone", "a");
    let rows = log.session().rows(Shape::TRAJECTORY).into_iter().map(|row| row.name).collect::<Vec<_>>();
    assert_eq!(rows[rows.len() - 5..], ["parent not in this log", "a", "c", "parent not in this log", "b"]);
}

#[test]
fn calls_with_a_repeated_id_keep_their_own_results_and_times() {
    let mut log = Log::begun();
    for (id, number) in ["call_0", "call_0", "", "call_0", ""].into_iter().zip(1..) {
        let start = number * 100;
        log.call(start, id, "run_code").start(start, id, "sub").settle(start + number, id, "sub");
        log.result(start + number * 10, id, &number.to_string());
    }
    assert_eq!(column(&log.calls(), "durationMs"), json!([10, 1, 20, 2, 30, 3, 40, 4, 50, 5]));
    assert_eq!(log.session().results().iter().step_by(2).collect::<Vec<_>>(), ["1", "2", "3", "4", "5"]);
}

#[test]
fn big_numbers_keep_their_digits() {
    let arguments = r#"{"a":9007199254740993,"b":1.10}"#;
    assert_eq!(report(with_arguments(arguments))["rows"][1]["text"], format!("t · {arguments}"));
    assert_eq!(copied(&Session::of(with_arguments(arguments)), 2), [arguments]);
}

#[test]
fn text_is_never_cut_inside_a_character() {
    for character in ["😀", "e\u{301}", "👩‍👩‍👧"] {
        for before in 68..73 {
            let arguments = format!("{}{character}yyyyyy", "x".repeat(before));
            let report = Log::begun().call(0, "c", "t").with("data.arguments", arguments.into()).report();
            let text = report["rows"][0]["text"].as_str().unwrap();
            let shown = text["t · ".len()..].trim_matches(['x', 'y', '…']);
            assert_eq!(shown, if before < 71 { character } else { "" }, "after {before}");
        }
    }
    let report = report(Log::new().user(0, "a HERE b").text().replace("HERE", r"\ud83d"));
    assert_eq!(report["rows"][0]["text"], "a \u{fffd} b");
}

#[test]
fn a_search_finds_text_that_was_logged_as_escapes() {
    let session = Session::of(with_arguments(r#"{"city":"\u4e2d\u6587"}"#));
    let mut search = Search::new("中文", Filters::default());
    search.advance(session.run(), || false);
    assert_eq!(search.positions(session.run())[..], [session.index.outline[session.cell(2)].position]);
}

#[test]
fn markup_and_control_characters_are_shown_as_text_and_copied_as_logged() {
    let text = "<img src=x onerror=a()></script></svg>\u{1b}[31m\u{202e}";
    let shown = "<img src=x onerror=a()></script></svg>␛[31m⟨U+202E⟩";
    let session = Log::begun().call(0, "c", text).with("data.arguments", text.into()).result(1, "c", text).session();
    let row = session.rows(Shape::TRAJECTORY).pop().unwrap();
    assert_eq!(row.name, shown);
    assert_eq!(row.text, shown);
    assert_eq!(details(&session, 1).title, format!("#1 {shown}"));
    assert_eq!(explain::title(session.run(), session.cell(1), English), format!("{shown} · 1ms"));
    assert_eq!(copied(&session, 1), [text, text]);
}

#[test]
fn torn_lines_cost_only_themselves() {
    let mut lines = Log::new().user(0, "a").user(1, "b").user(2, "c").user(3, "d").user(4, "e").user(5, "f").written();
    lines[2].replace_range(40.., "\n");
    lines[4] = "\0".repeat(4096);
    lines[6].truncate(40);
    let report = report(lines.concat());
    assert_eq!(column(&report["rows"], "text"), json!(["a", "c", "e"]));
    assert_eq!(column(&report["warnings"], "line"), json!([3, 5, 6]));
}

#[test]
fn a_huge_payload_is_cut_in_its_row_and_copied_whole() {
    let log = Log::begun().result(1, "c", "HERE").text();
    let payload = "0123456789".repeat(2_000_000);
    let session = Session::of(log.replace("HERE", &payload));
    assert_eq!(Value::from(session.rows(Shape::TRAJECTORY).pop().unwrap().text), format!("{}…", &payload[..71]));
    assert!(copied(&session, 1) == [payload]);
}
