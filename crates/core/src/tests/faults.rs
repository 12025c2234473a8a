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
use crate::snapshot::{Instant, Span};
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

fn oddities(input: &str) -> Vec<&'static str> {
    Session::of(input).rows(Shape::TRAJECTORY).iter().filter_map(|row| row.oddity).collect()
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
fn placeholder_end() {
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
fn end_before_start() {
    for input in with_child(5000, 4990) {
        let details = details(&Session::of(&input), 2);
        assert_eq!(details.duration, "duration unknown");
        assert!(details.sentences[0].contains("clock stepped back"), "{details:?}");
        for (name, stamp) in [("Start", "5000"), ("End", "4990")] {
            assert!(details.facts.iter().any(|fact| fact.0 == name && fact.1.contains(stamp)), "{details:?}");
        }
        assert_eq!(oddities(&input), ["clock stepped back"]);
    }
}

#[test]
fn child_before_parent() {
    for input in with_child(900, 1100) {
        let session = Session::of(&input);
        let start = |number| session.snapshot[session.cell(number)].span.start().unwrap();
        assert_eq!(start(1).since(start(2)).unwrap().milliseconds(), 100.0);
        assert_eq!(column(&calls(&report(&input)), "durationMs"), json!([1000, 200]));
        assert_eq!(oddities(&input), ["starts before its parent"]);
    }
}

#[test]
fn child_outlives_parent() {
    for input in with_child(1500, 9000) {
        let report = report(&input);
        assert_eq!(column(&calls(&report), "durationMs"), json!([1000, 7500]));
        assert_eq!(oddities(&input), ["outlives its parent"]);
        let parts = report["summary"]["time"].as_object().unwrap().values().map(|part| part.as_u64().unwrap());
        assert_eq!((parts.sum::<u64>(), &report["summary"]["wallMs"]), (8000, &json!(8000)));
    }
}

#[test]
fn abandoned() {
    let session = Log::program().start(10, "p", "sub").end(50, "aborted").session();
    for details in [1, 2].map(|number| details(&session, number)) {
        assert_eq!(details.duration, "duration unknown");
        assert!(details.sentences[0].contains("never settled"), "{details:?}");
    }
}

#[test]
fn old_open_span() {
    let picture = |start: i64| {
        let mut log = Log::new();
        log.turn(start).step(start).call(start, "p", "run_code").start(start, "p", "a").settle(start + 100, "p", "a");
        log.start(start + 100, "p", "open").report()
    };
    let old = picture(0);
    assert_holds(&old["lanes"][1], &json!({"timing": "running", "durationMs": null}), "open");
    assert_holds(&old["summary"], &json!({"wallMs": 100, "wallAtLeast": true}), "summary");
    // Opening a file a month later is the same as opening one that is a month older.
    assert_eq!(picture(-30 * 86_400_000), old);
}

#[test]
fn rounding() {
    let cells = [0.0, 0.4, 49.0, 950.0, 59_960.0, 599_960.0, 3_599_600.0].map(|length| {
        duration::cell(
            Span::between(Instant::from_milliseconds(1.0), Instant::from_milliseconds(1.0 + length)),
            crate::snapshot::Bound::Exact,
        )
    });
    assert_eq!(cells, ["<1ms", "<1ms", "+49ms", "+1s", "+1m", "+10m", "+1h"]);
}

#[test]
fn missing_parent() {
    let mut log = Log::begun();
    log.start(10, "gone", "a").start(10, "lost", "b").start(20, "gone", "c").settle(30, "gone", "a");
    let rows = log.session().rows(Shape::TRAJECTORY).into_iter().map(|row| row.name).collect::<Vec<_>>();
    assert_eq!(rows[rows.len() - 5..], ["parent not in this log", "a", "c", "parent not in this log", "b"]);
}

#[test]
fn repeated_id() {
    let mut log = Log::begun();
    for (id, place) in ["call_0", "call_0", "", "call_0", ""].into_iter().zip(1..) {
        let start = place * 100;
        log.call(start, id, "run_code").start(start, id, "sub").settle(start + place, id, "sub");
        log.result(start + place * 10, id, &place.to_string());
    }
    assert_eq!(column(&log.calls(), "durationMs"), json!([10, 1, 20, 2, 30, 3, 40, 4, 50, 5]));
    assert_eq!(log.session().results().iter().step_by(2).collect::<Vec<_>>(), ["1", "2", "3", "4", "5"]);
}

#[test]
fn big_numbers() {
    let arguments = r#"{"a":9007199254740993,"b":1.10}"#;
    assert_eq!(report(with_arguments(arguments))["rows"][1]["text"], format!("t · {arguments}"));
    assert_eq!(copied(&Session::of(with_arguments(arguments)), 2), [arguments]);
}

#[test]
fn cut_in_character() {
    for character in ["😀", "e\u{301}", "👩‍👩‍👧"] {
        for before in 68..73 {
            let arguments = format!("{}{character}yyyyyy", "x".repeat(before));
            let report = Log::begun().call(0, "c", "t").with("data.arguments", arguments.into()).report();
            let shown = report["rows"][0]["text"].as_str().unwrap()["t · ".len()..].trim_matches(['x', 'y', '…']);
            assert_eq!(shown, if before < 71 { character } else { "" }, "after {before}");
        }
    }
    let report = report(Log::new().user(0, "a HERE b").text().replace("HERE", r"\ud83d"));
    assert_eq!(report["rows"][0]["text"], "a \u{fffd} b");
}

#[test]
fn escaped_search() {
    let session = Session::of(with_arguments(r#"{"city":"\u4e2d\u6587"}"#));
    let mut search = Search::new("中文", Filters::default());
    search.advance(session.run(), || false);
    assert_eq!(search.positions(session.run())[..], [session.index.outline[session.cell(2)].position]);
}

#[test]
fn markup() {
    let text = "<img src=x onerror=a()></script></svg>\u{1b}[31m\u{202e}";
    let shown = "<img src=x onerror=a()></script></svg>␛[31m⟨U+202E⟩";
    let session = Log::begun().call(0, "c", text).with("data.arguments", text.into()).result(1, "c", text).session();
    let row = session.rows(Shape::TRAJECTORY).pop().unwrap();
    assert_eq!((row.name.as_str(), row.text), (shown, shown.to_string()));
    assert_eq!(details(&session, 1).title, format!("#1 {shown}"));
    assert_eq!(explain::title(session.run(), session.cell(1), English), format!("{shown} · 1ms"));
    assert_eq!(copied(&session, 1), [text, text]);
}

#[test]
fn torn_lines() {
    let mut lines = Log::new().user(0, "a").user(1, "b").user(2, "c").user(3, "d").user(4, "e").user(5, "f").written();
    lines[2].replace_range(40.., "\n");
    lines[4] = "\0".repeat(4096);
    lines[6].truncate(40);
    let report = report(lines.concat());
    assert_eq!(column(&report["rows"], "text"), json!(["a", "c", "e"]));
    assert_eq!(column(&report["warnings"], "line"), json!([3, 5, 6]));
}

#[test]
fn huge_payload() {
    let log = Log::begun().result(1, "c", "HERE").text();
    let payload = "0123456789".repeat(2_000_000);
    let session = Session::of(log.replace("HERE", &payload));
    assert_eq!(Value::from(session.rows(Shape::TRAJECTORY).pop().unwrap().text), format!("{}…", &payload[..71]));
    assert!(copied(&session, 1) == [payload]);
}
