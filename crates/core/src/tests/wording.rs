//! Durations and arguments as cells show them.

use super::log::Log;
use super::support::report;
use crate::present::duration;
use crate::present::payload::{ARGUMENT_CHARACTERS, one_line};
use crate::snapshot::{Bound, Instant, Span};
use serde_json::json;

fn lasting(milliseconds: f64) -> Span {
    Span::between(Instant::from_milliseconds(1.0), Instant::from_milliseconds(1.0 + milliseconds))
}

#[test]
fn a_cells_duration_has_no_false_zero_and_no_bad_rollover() {
    for (milliseconds, expected) in [
        (0.0, "<1ms"),
        (0.4, "<1ms"),
        (1.0, "+1ms"),
        (49.0, "+49ms"),
        (99.0, "+99ms"),
        (99.6, "+0.1s"),
        (149.0, "+0.1s"),
        (150.0, "+0.2s"),
        (950.0, "+1s"),
        (1150.0, "+1.2s"),
        (59_960.0, "+1m"),
        (235_300.0, "+3m 55s"),
        (35_300.0, "+35.3s"),
        (599_960.0, "+10m"),
        (725_000.0, "+12m 5s"),
        (3_599_600.0, "+1h"),
        (7_199_000.0, "+2h"),
        (10_920_000.0, "+3h 2m"),
    ] {
        assert_eq!(duration::cell(lasting(milliseconds), Bound::Exact), expected);
    }
}

#[test]
fn a_bound_is_rounded_outward() {
    let cells =
        |bound| [0.4, 12.5, 849.0, 2000.0, 59_950.0, 60_400.0].map(|length| duration::cell(lasting(length), bound));
    assert_eq!(cells(Bound::AtMost), ["≤1ms", "≤13ms", "≤0.9s", "≤2s", "≤1m", "≤1m 1s"]);
    assert_eq!(cells(Bound::AtLeast), ["≥0.4ms", "≥12ms", "≥0.8s", "≥2s", "≥59.9s", "≥1m"]);
    let title = |bound| duration::title(lasting(904.0).length().unwrap(), bound);
    assert_eq!([Bound::AtLeast, Bound::AtMost].map(title), ["0.90s", "0.91s"]);
}

#[test]
fn a_titles_duration_is_in_hundredths_from_ten_milliseconds() {
    let titles = [0.0, 4.0, 9.6, 10.0, 45.0, 1005.0, 1800.0]
        .map(|time| duration::title(lasting(time).length().unwrap(), Bound::Exact));
    assert_eq!(titles, ["<1ms", "4ms", "0.01s", "0.01s", "0.05s", "1.01s", "1.80s"]);
}

fn cut(text: &str) -> String {
    one_line(&text.into(), ARGUMENT_CHARACTERS)
}

#[test]
fn arguments_are_one_line_of_at_most_72_characters() {
    assert_eq!(cut("  a \n\t b\u{3000}c "), "a b c");
    assert_eq!(cut(&format!("a{}b", " ".repeat(5000))), "a b");
    for character in ["x", "中", "😀", "e\u{301}", "👩‍👩‍👧"] {
        assert_eq!(cut(&character.repeat(72)), character.repeat(72));
        assert_eq!(cut(&character.repeat(73)), character.repeat(71) + "…");
    }
}

#[test]
fn a_sub_calls_arguments_keep_their_digits_and_survive_a_lone_surrogate() {
    let log = Log::program().start(0, "p", "sum").with("data.arguments", json!("HERE")).text();
    let text = |arguments: &str| report(log.replace("\"HERE\"", arguments))["rows"][1]["text"].clone();
    assert_eq!(text(r#"{"a": 9007199254740993, "b": 1.10}"#), r#"sum · {"a":9007199254740993,"b":1.10}"#);
    assert_eq!(text(r#"["\u4e2d", "\ud83d"]"#), r#"sum · ["中","\ud83d"]"#);
}
