//! What is refused, and what is read with a warning.

use super::log::{Log, frame};
use super::support::{column, report};
use serde_json::{Value, json};

/// A header, and then a message on each of lines 2 to 4.
fn lines() -> Vec<String> {
    Log::new().user(0, "a").user(1, "b").user(2, "c").written()
}

/// The rows' texts, and the warnings' lines.
fn outcome(input: impl AsRef<[u8]>) -> Value {
    let report = report(input);
    json!([column(&report["rows"], "text"), column(&report["warnings"], "line")])
}

#[test]
fn a_refusal_names_its_cause() {
    let cases: [(&[u8], &str); 8] = [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (&frame(""), "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "picture"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\0\x01", "picture"),
        (br#"{"name": "shop", "version": "1.0.0"}"#, "JSON of another kind (its fields: name, version)"),
        (b"[1, 2, 3]", "not a JSON record"),
        (b"Dear diary,\n", "Line 1"),
    ];
    for (input, cause) in cases {
        let message = crate::analyze::analyze(input).unwrap_err().to_string();
        assert!(message.contains(cause), "{message:?} does not say {cause:?}");
    }
}

#[test]
fn a_bad_line_is_skipped_with_one_warning_that_gives_its_number() {
    let good = lines();
    let torn_lines = (1..good[2].len() - 1).map(|length| &good[2][..length]);
    for bad in torn_lines.chain(["not json", "\0\0\0\0", "{\"data\":{}}", "42", "[1,2]"]) {
        let text = format!("{}{}{bad}\n{}", good[0], good[1], good[3]);
        assert_eq!(outcome(text), json!([["a", "c"], [3]]), "{bad}");
    }
}

#[test]
fn a_torn_last_line_warns_and_a_whole_one_needs_no_newline() {
    let text = lines().concat();
    assert_eq!(outcome(&text[..text.len() - 20]), json!([["a", "b"], [4]]));
    assert_eq!(outcome(text.trim_end()), json!([["a", "b", "c"], []]));
}

#[test]
fn a_mistyped_field_is_named_and_the_rest_of_its_line_is_read() {
    let report = report(Log::new().user(0, "a").with("time", json!("noon")).text());
    assert_eq!(report["rows"][0]["text"], "a");
    assert_eq!(report["warnings"][0]["line"], 2);
    assert!(report["warnings"][0]["message"].as_str().unwrap().contains("`time`"));
}

#[test]
fn missing_and_doubled_events_are_warned_of() {
    let lines = lines();
    let picked = |indexes: &[usize]| outcome(indexes.iter().map(|index| lines[*index].as_str()).collect::<String>());
    assert_eq!(picked(&[0, 1, 3]), json!([["a", "c"], [3]]));
    assert_eq!(picked(&[0, 1, 2, 2, 3]), json!([["a", "b", "c"], [4]]));
}

#[test]
fn a_log_saved_another_way_reads_the_same() {
    let events: Vec<Value> = lines().iter().map(|line| serde_json::from_str(line).unwrap()).collect();
    for text in [
        format!("\u{feff}{}", lines().concat().replace('\n', "\r\n\r\n")),
        serde_json::to_string(&events).unwrap(),
        serde_json::to_string_pretty(&events).unwrap(),
    ] {
        assert_eq!(outcome(&text), json!([["a", "b", "c"], []]), "{text}");
    }
}

#[test]
fn every_zstd_frame_is_read() {
    assert_eq!(outcome(lines().iter().flat_map(frame).collect::<Vec<_>>()), json!([["a", "b", "c"], []]));
}

#[test]
fn a_torn_or_damaged_frame_costs_only_its_own_lines() {
    let frames: Vec<_> = lines().iter().map(frame).collect();
    let whole = frames.concat();
    let mut damaged = frames.clone();
    *damaged[2].last_mut().unwrap() ^= 0xff;
    for (bytes, texts) in [(&whole[..whole.len() - 30], ["a", "b"]), (&damaged.concat(), ["a", "c"])] {
        let report = report(bytes);
        assert_eq!(column(&report["rows"], "text"), json!(texts));
        assert!(report["warnings"][0]["message"].as_str().unwrap().contains("frame"), "{}", report["warnings"]);
    }
}
