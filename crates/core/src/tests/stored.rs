//! The snapshot, exported and opened again.

use super::formats::{ALL, STORED, records};
use super::messy::messy_log;
use super::properties::seeds;
use super::support::{Session, assert_holds, calls, column, report, report_of};
use crate::derive::Shape;
use crate::export::Export;
use serde_json::json;

fn assert_round_trip(input: &str, context: &str) {
    let original = Session::of(input);
    let exported = Export::Snapshot.write(original.run()).unwrap();
    let original_report = report_of(original.run());
    for text in [&exported, &format!("{:#}", records(&exported)[0])] {
        let again = Session::of(text);
        assert_eq!(report_of(again.run()), original_report, "{context}");
        assert_eq!(again.keys(), original.keys(), "{context}");
        for list in [Shape::TRAJECTORY, Shape::DISPATCH, Shape::CLOCK] {
            assert_eq!(again.rows(list), original.rows(list), "{context}");
        }
        assert_eq!(Export::Snapshot.write(again.run()).unwrap(), exported, "{context}");
    }
}

#[test]
fn export_and_import_change_no_row_lane_total_or_key() {
    for sample in ALL {
        assert_round_trip(sample, &sample[..40]);
    }
    for seed in seeds(40) {
        assert_round_trip(&messy_log(seed).text(), &format!("seed {seed}"));
    }
}

#[test]
fn a_newer_version_is_refused_by_name() {
    let newer = STORED.replacen("\"version\":1", "\"version\":73", 1);
    for text in [format!("{:#}", records(&newer)[0]), newer] {
        let message = crate::analyze::analyze(text.as_bytes()).unwrap_err().to_string();
        assert!(message.contains("format version 73") && message.contains("newer Sublane"), "{message}");
    }
}

#[test]
fn a_file_cut_between_lines_says_how_much_is_missing() {
    let cut = report(STORED.split_inclusive('\n').take(6).collect::<String>());
    assert!(cut["warnings"].to_string().contains("but 5 were read"), "{}", cut["warnings"]);
}

/// People keep files like these. Never write them again: a new version adds its own.
#[test]
fn files_of_version_1_open_with_their_figures() {
    for (file, durations, summary) in [
        (
            include_str!("../../../../fuzz/seeds/snapshot/version-1-dsh.json"),
            json!([1870, 200, 120, 1500]),
            json!({"turns": 1, "steps": 2, "subCalls": 3, "failures": 0, "wallMs": 2370, "time": {"program": 50}}),
        ),
        (
            STORED,
            json!([1860, 2000, 1000, null]),
            json!({"turns": 2, "steps": 4, "subCalls": 1, "failures": 1, "wallAtLeast": true, "tokens": {"cacheWrite": 30}}),
        ),
        (
            include_str!("../../../../fuzz/seeds/snapshot/version-1-codex.json"),
            json!([null, 1000, 700, 100, 400]),
            json!({"turns": 2, "steps": 3, "calls": 2, "failures": 2, "wallMs": 3200, "tokens": {"input": 90}}),
        ),
        (
            include_str!("../../../../fuzz/seeds/snapshot/version-1-otlp.json"),
            json!([500, 280, 350, 30]),
            json!({"turns": 1, "steps": 2, "subCalls": 3, "wallMs": 1500, "tokens": {"input": 247, "output": 33}}),
        ),
    ] {
        let report = report(file);
        assert_eq!(column(&calls(&report), "durationMs"), durations);
        assert_holds(&report, &json!({"summary": summary, "warnings": []}), "report");
    }
    assert_eq!(column(&calls(&report(STORED)), "atMost"), json!([true, true, true, false]));
}

/// The fixtures do not hold every name, and files that users keep may.
#[test]
fn every_name_of_version_1_is_still_known() {
    use crate::names::{from_name, name_of};
    use crate::snapshot::{NoLengthReason, NoteKind, Purpose, Stamps};
    fn assert_known<T: serde::Serialize + serde::de::DeserializeOwned>(names: &str) {
        for name in names.split(' ') {
            assert_eq!(from_name::<T>(name).map(name_of), Some(name));
        }
    }
    assert_known::<NoLengthReason>("start-not-logged not-started never-settled repaired never-ran clock-stepped-back");
    assert_known::<NoLengthReason>("end-not-logged no-times copied");
    assert_known::<NoteKind>("context retry compaction approval ending missing-parent discarded subagent operation");
    assert_known::<Purpose>("tool program question");
    assert_known::<Stamps>("in-order written-lines true-spans");
}
