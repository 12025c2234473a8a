//! ZIP archives, and how the sessions in them belong together.

use super::damage::{assert_warned, lines};
use super::history::history_of;
use super::log::{EPOCH, Log, frame};
use super::packing::Zip;
use super::support::{column, report};
use crate::read::paths::keep_current;
use crate::read::source::File;
use memchr::memmem;
use serde_json::json;

/// The bytes that open an entry in an archive's directory.
const DIRECTORY_ENTRY: &[u8] = b"PK\x01\x02";
const FLAGS_OFFSET: usize = 8;
const METHOD_OFFSET: usize = 10;

/// A session whose one message is its id.
fn session(id: &str, parent: &str, created: i64) -> Log {
    let mut log = Log::new();
    log.with("id", id.into()).with("createdAt", (EPOCH + created).into());
    if !parent.is_empty() {
        log.with("parentSession", parent.into());
    }
    log.user(created, id);
    log
}

#[test]
fn the_root_is_read_whoever_made_the_archive() {
    let root = session("root", "", 0).text();
    let child = session("child", "root", 10).text();
    let root = root.as_bytes();
    let child = child.as_bytes();
    let empty = &b""[..];
    let metadata = &b"\0\x05\x16\x07\0\x02\0\0Mac OS X"[..];
    let dsh = [("subagents/child/session.jsonl", child), ("session.jsonl", root), ("media/a.png", b"\x89PNG")];
    let mac =
        [("a/", empty), ("a/.DS_Store", metadata), ("__MACOSX/a/._session.jsonl", metadata), ("a/session.jsonl", root)];
    let windows =
        [(r"a\b\", empty), (r"a\b\session.jsonl", child), (r"a\session.jsonl", root), (r"a\Thumbs.db", metadata)];
    for style in Zip::ALL {
        for files in [&dsh[..], &mac, &windows] {
            let (first_path, _) = files[0];
            assert_eq!(report(style.of(files)), report(root), "{style:?}, {first_path}");
        }
    }
}

#[test]
fn only_the_highest_version_in_each_folder_is_taken() {
    let kept = ["a/session.v10.jsonl.zstd", "b/session.jsonl", "a/other.jsonl"];
    let superseded = ["a/session.jsonl.zstd", "a/session.v9.jsonl", "a/session.v10.jsonl"];
    let mut paths = [superseded, kept].concat();
    keep_current(&mut paths, |path| path.to_string());
    assert_eq!(paths, kept);
    let old = frame(session("old", "", 9).text());
    let new = frame(session("new", "", 0).text());
    let archive = Zip::Streamed.of(&[("session.jsonl.zstd", old), ("session.v3.jsonl.zstd", new)]);
    assert_eq!(column(&report(archive)["rows"], "text"), json!(["new"]));
}

#[test]
fn an_archive_with_no_directory_is_read_by_its_files_headers() {
    for style in Zip::ALL {
        let archive = style.of(&[("a.png", "picture".into()), ("session.jsonl", lines().concat())]);
        let directory = memmem::find(&archive, DIRECTORY_ENTRY).unwrap();
        for length in directory..archive.len() - 2 {
            assert_warned(&archive[..length], "abc", None, "directory is torn");
        }
    }
}

#[test]
fn an_archive_torn_inside_its_log_shows_the_start() {
    let archive = Zip::Stored.of(&[("session.jsonl", lines().concat())]);
    let report = report(&archive[..memmem::find(&archive, b"\"c\"").unwrap()]);
    assert_eq!(column(&report["rows"], "text"), json!(["a", "b"]));
    assert_eq!(column(&report["warnings"], "line"), json!([null, 4, null]));
}

#[test]
fn a_changed_byte_fails_the_checksum() {
    let mut archive = Zip::Stored.of(&[("session.jsonl", lines().concat())]);
    let at = memmem::find(&archive, b"\"b\"").unwrap();
    archive[at + 1] = b'x';
    assert_warned(archive, "axc", None, "checksum");
}

#[test]
fn a_file_that_cannot_be_read_is_named() {
    let archive = Zip::Sized.of(&[("notes.txt", "Dear diary".into()), ("session.jsonl", lines().concat())]);
    assert_eq!(report(&archive)["warnings"], json!([]), "notes beside a log say nothing of it");
    let damaged =
        Zip::Sized.of(&[("subagents/a/session.jsonl", "Dear diary".into()), ("session.jsonl", lines().concat())]);
    assert_warned(damaged, "abc", None, "subagents/a/session.jsonl");
    let first_entry = memmem::find(&archive, DIRECTORY_ENTRY).unwrap();
    for (offset, value, cause) in
        [(FLAGS_OFFSET, 1, "notes.txt is encrypted"), (METHOD_OFFSET, 14, "notes.txt is packed by ZIP method 14")]
    {
        let mut changed = archive.clone();
        changed[first_entry + offset] = value;
        assert_warned(changed, "abc", None, cause);
    }
    let refusal = crate::analyze::analyze(&Zip::Sized.of(&[("notes.txt", "Dear diary")])).unwrap_err().to_string();
    assert!(refusal.contains("no log among these files") && refusal.contains("notes.txt"), "{refusal}");
}

/// The history's list of some sessions, in which a child is written as `child < parent`.
///
/// A session is given by its path, its parent's id and when it began. Its own id is the last part of its path.
fn listed(sessions: &[(&str, &str, i64)]) -> Vec<String> {
    let mut files = Vec::new();
    for &(path, parent, created) in sessions {
        let id = path.rsplit('/').next().unwrap();
        files.push(File::in_memory(path, session(id, parent, created).text().into()));
    }
    let found = &history_of(files).sessions;
    let with_parent = |index: usize| match found[index].parent {
        Some(parent) => format!("{} < {}", found[index].path(), found[parent].path()),
        None => found[index].path().into(),
    };
    (0..found.len()).map(with_parent).collect()
}

#[test]
fn a_family_and_its_copy_are_one_family() {
    let sessions = [("all/backup/p", "", 0), ("all/backup/sub/c", "p", 1), ("all/a/p", "", 0), ("all/a/sub/c", "p", 1)];
    assert_eq!(listed(&sessions), ["all/a/p", "all/a/sub/c < all/a/p"]);
}

#[test]
fn sessions_are_listed_newest_first_with_children_beneath_in_the_order_they_began() {
    let sessions =
        [("second", "old", 3), ("old", "", 0), ("first", "old", 1), ("inner", "first", 2), ("orphan", "gone", 9)];

    assert_eq!(listed(&sessions), ["orphan", "old", "first < old", "inner < first", "second < old"]);
}

#[test]
fn sessions_that_are_each_others_parents_are_listed_once() {
    let sessions = [("a", "b", 2), ("b", "a", 1), ("own", "own", 0), ("root", "", 0)];

    assert_eq!(listed(&sessions), ["root", "a", "b < a", "own"]);
}
