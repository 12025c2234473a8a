//! Each kind of damage costs as little as it can, and a warning gives its position and cause.

use super::log::{Log, frame};
use super::packing::gzip;
use super::support::{column, report};
use serde_json::{Value, json};

/// A header, and then `a`, `b` and `c` on lines 2 to 4.
pub fn lines() -> Vec<String> {
    Log::new().user(0, "a").user(1, "b").user(2, "c").written()
}

/// Asserts the rows' texts, one character each, and that there is one warning, on `line`, that mentions `cause`.
#[track_caller]
pub fn assert_warned(input: impl AsRef<[u8]>, texts: &str, line: Option<u32>, cause: &str) {
    let report = report(input);
    assert_eq!(column(&report["rows"], "text"), texts.chars().map(String::from).collect::<Value>());
    assert_eq!(column(&report["warnings"], "line"), json!([line]), "{}", report["warnings"]);
    assert!(report["warnings"][0]["message"].as_str().unwrap().contains(cause), "{}", report["warnings"]);
}

fn with_third_line(line: impl AsRef<[u8]>) -> Vec<u8> {
    [lines()[..2].concat().as_bytes(), line.as_ref(), lines()[3].as_bytes()].concat()
}

#[test]
fn a_torn_line_and_one_that_a_resumed_writer_added_to() {
    let half = &lines()[2][..30];
    assert_warned(with_third_line(format!("{half}\n")), "ac", Some(3), "torn");
    assert_warned(with_third_line(half), "ac", Some(3), "valid JSON");
}

#[test]
fn stamps_that_were_rewritten_as_seconds() {
    assert_warned(lines().concat().replace("\"time\":1700000000", "\"time\":1700000"), "abc", Some(2), "like seconds");
}

#[test]
fn a_stray_byte_is_given_by_its_position_in_the_line() {
    assert_warned(with_third_line(lines()[2].replacen(':', ";", 1)), "ac", Some(3), "byte 8 of the line");
}

#[test]
fn zero_bytes_in_the_middle_at_the_start_and_at_the_end() {
    let text = lines().concat();
    let zeros = "\0".repeat(512);
    assert_warned(with_third_line(&zeros), "ac", Some(3), "512 zero bytes");
    assert_warned(format!("{zeros}{text}"), "abc", Some(1), "512 zero bytes");
    assert_warned(format!("{text}{zeros}"), "abc", Some(5), "512 zero bytes");
}

#[test]
fn invalid_text_keeps_its_line() {
    let text = lines().concat().replace("\"b\"", "\"~\"");
    // The `~` becomes a byte that is not UTF-8, and then half of a UTF-16 pair.
    let bytes = text.bytes().map(|byte| if byte == b'~' { 0xe9 } else { byte });
    assert_warned(bytes.collect::<Vec<_>>(), "a\u{fffd}c", Some(3), "UTF-8");
    let units = text.encode_utf16().map(|unit| if unit == u16::from(b'~') { 0xd83d } else { unit });
    assert_warned(units.flat_map(u16::to_le_bytes).collect::<Vec<_>>(), "a\u{fffd}c", Some(3), "shown as \u{fffd}");
}

#[test]
fn a_field_of_the_wrong_type() {
    for (field, value) in [("time", json!("noon")), ("time", json!(1e300)), ("seq", json!([1])), ("seq", json!(-1))] {
        let text = Log::new().user(0, "a").user(1, "b").with(field, value).user(2, "c").text();
        assert_warned(text, "abc", Some(3), &format!("`{field}` should be a number"));
    }
}

#[test]
fn a_gap_or_a_repeat_in_seq() {
    assert_warned(with_third_line(""), "ac", Some(3), "expected 1, found 2");
    assert_warned(with_third_line(lines()[2].repeat(2)), "abc", Some(4), "seq 1 is repeated");
}

#[test]
fn a_frame_torn_anywhere_or_with_a_bad_checksum_is_given_by_its_first_byte() {
    let frames: Vec<_> = lines().iter().map(frame).collect();
    let before = frames[..2].concat();
    let position = format!("frame at byte {}", frames[0].len() + frames[1].len());
    let assert_frame_lost = |third_frame: &[u8], cause: &str| {
        let report = report([&before, third_frame, &frames[3]].concat());
        assert_eq!(column(&report["rows"], "text"), json!(["a", "c"]), "{third_frame:?}");
        assert!(report["warnings"][0]["message"].as_str().unwrap().contains(cause), "{}", report["warnings"]);
    };
    for length in 1..frames[2].len() {
        assert_warned([&before, &frames[2][..length]].concat(), "a", None, &position);
        assert_frame_lost(&frames[2][..length], &position);
    }
    let mut wrong = frames[2].clone();
    *wrong.last_mut().unwrap() ^= 1;
    assert_frame_lost(&wrong, &format!("{position} fails its checksum"));
    assert_frame_lost(&[0; 512], &position);
}

#[test]
fn gzip_that_is_torn_or_fails_its_checksum() {
    let mut packed = gzip(lines().concat());
    let trailer = packed.len() - 8;
    assert_warned(&packed[..trailer + 2], "abc", None, &format!("near byte {trailer}"));
    packed[trailer] ^= 1;
    assert_warned(packed, "abc", None, &format!("checksum near byte {trailer}"));
}

#[test]
fn gzip_goes_on_at_the_member_after_a_damaged_one() {
    let mut members: Vec<_> = lines().iter().map(gzip).collect();
    let trailer = members[2].len() - 8;
    members[2][trailer] ^= 1;
    assert_warned(members.concat(), "abc", None, "gzip");
    members[2][0] = 0;
    assert_warned(members.concat(), "ac", None, "gzip");
}
