//! Logs and snapshots that others wrote, against figures that others worked out.

use super::support::{assert_holds, calls, report, shared};
use serde_json::Value;

#[test]
#[ignore = "needs ../shared"]
fn every_snapshot_case_gives_its_rows_and_lanes() {
    let path = shared("cases/snapshots.jsonl");
    for line in std::fs::read_to_string(path).unwrap().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let report = report(case["snapshot"].to_string());
        assert_holds(&report, &case["expected"], case["name"].as_str().unwrap());
        assert_eq!(report["warnings"], serde_json::json!([]), "{}", case["name"]);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_corpus_file_gives_its_figures() {
    let folder = shared("corpus");
    let expected: Value = serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    for (name, expected) in expected.as_object().unwrap() {
        let mut report = report(std::fs::read(folder.join(name)).unwrap());
        report["calls"] = calls(&report);
        report["callsAndSubCalls"] = report["calls"].as_array().unwrap().len().into();
        assert_holds(&report, expected, name);
        assert_eq!(report["warnings"], serde_json::json!([]), "{name}");
    }
}
