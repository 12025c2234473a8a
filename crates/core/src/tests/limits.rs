//! Past a limit, the refusal names it. The limits that take seconds and gigabytes to reach are checked at their edge.

use super::damage::{assert_warned, lines};
use super::log::frame;
use super::packing::{Zip, gzip};
use super::support::report;
use crate::json::NESTING_LIMIT;
use crate::read::limits;
use crate::snapshot::Warnings;

#[track_caller]
fn assert_refused(input: impl AsRef<[u8]>, cause: &str) {
    let message = crate::analyze::analyze(input.as_ref()).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

/// A zstd frame that unpacks to so many mebibytes of one letter.
fn swelling_frame(mebibytes: usize) -> Vec<u8> {
    let header = b"\x28\xb5\x2f\xfd\x00\x38";
    let block_of_128_kibibytes = b"\x02\x00\x10x";
    let empty_last_block = b"\x01\0\0";
    [&header[..], &block_of_128_kibibytes.repeat(mebibytes * 8), empty_last_block].concat()
}

#[test]
fn a_small_file_that_unpacks_to_a_huge_one() {
    let huge = swelling_frame(10_000);
    for input in [gzip(&huge), Zip::Streamed.of(&[("session.jsonl.zstd", &huge)]), huge] {
        assert_refused(input, "more than 400 times its size");
    }
}

#[test]
fn the_files_of_an_archive_share_one_allowance() {
    let archive = |count: usize| {
        let mut files = vec![("a", swelling_frame(8)); count];
        files.push(("log", lines().concat().into_bytes()));
        Zip::Stored.of(&files)
    };
    let report = report(archive(limits::FILES_OVER_RATIO));
    assert_eq!(report["rows"][2]["text"], "c");
    assert!(report["warnings"][0]["message"].as_str().unwrap().starts_with("a: The file unpacks to more than"));
    assert_refused(archive(limits::FILES_OVER_RATIO + 1), "more than 400 times its size");
}

#[test]
fn a_directory_that_lists_the_same_bytes_again_and_again_is_damaged() {
    let archive = Zip::Stored.of(&[("session.jsonl", lines().concat())]);
    let start = memchr::memmem::find(&archive, b"PK\x01\x02").unwrap();
    // The record that ends an archive has 22 bytes, with the count of entries at byte 10.
    let end = archive.len() - 22;
    let mut tail = archive[end..].to_vec();
    tail[10] = 50;
    assert_warned([&archive[..start], &archive[start..end].repeat(50), &tail].concat(), "abc", None, "directory");
}

#[test]
fn unpacked_size() {
    assert!(limits::check_size(limits::UNPACKED_BYTES).is_ok());
    assert!(limits::check_size(limits::UNPACKED_BYTES + 1).unwrap_err().to_string().contains("1,536 MiB"));
}

#[test]
fn line_length() {
    let mut input = lines().concat().into_bytes();
    input.resize(input.len() + limits::LINE_BYTES + 1, b'x');
    assert_refused(input, "Line 5 is over the line length limit of 256 MiB");
}

#[test]
fn nesting() {
    let nested = |depth: usize| {
        let field = format!("{{\"deep\":{}{},", "[".repeat(depth - 1), "]".repeat(depth - 1));
        [lines()[..2].concat(), lines()[2].replacen('{', &field, 1), lines().remove(3)].concat()
    };
    assert_eq!(report(nested(NESTING_LIMIT)), report(lines().concat()));
    assert_warned(nested(NESTING_LIMIT + 2), "ac", Some(3), "100,000 levels of nesting");
}

#[test]
fn archive_entries() {
    assert_refused(Zip::Stored.of(&vec![("a", ""); limits::ARCHIVE_ENTRIES + 1]), "20,000 archive entries");
}

#[test]
fn layers_of_packing() {
    let packed = (0..limits::PACKING_LAYERS).fold(lines().concat().into_bytes(), |bytes, _| gzip(bytes));
    assert_eq!(report(&packed), report(lines().concat()));
    assert_refused(gzip(packed), "4 layers of packing");
}

#[test]
fn damaged_frames_and_the_window() {
    assert_refused(b"\x28\xb5\x2f\xfd\xff".repeat(2 * limits::DAMAGED_FRAMES), "1,000 damaged zstd frames");
    let huge_window = b"\x28\xb5\x2f\xfd\x00\xa0\x01\0\0";
    assert_warned([&frame(lines().concat())[..], huge_window].concat(), "abc", None, "limit of 128 MiB");
}

#[test]
fn warnings_past_the_limit_are_counted() {
    let report = report(lines().concat() + &"noise\n".repeat(Warnings::LIMIT + 7));
    assert_eq!(report["warnings"][Warnings::LIMIT]["message"], "7 more warnings are over the limit of 1000 kept.");
}

#[test]
fn a_file_of_other_text_is_given_up_on() {
    let after = |count: usize| "noise\n".repeat(count) + &lines().concat();
    assert_eq!(report(after(limits::UNRECOGNISED_LINES))["rows"], report(after(0))["rows"]);
    assert_refused(after(limits::UNRECOGNISED_LINES + 1), "first 10,000 lines");
}

#[test]
fn memory_that_cannot_be_had_gives_a_message() {
    assert!(limits::check_headroom(usize::MAX / 2).unwrap_err().to_string().contains("not enough memory"));
}
