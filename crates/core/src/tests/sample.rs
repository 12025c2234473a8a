//! The page's built-in sample has to show everything that the views can say.

use super::support::{Session, report};
use crate::snapshot::{NoLengthReason, NoteKind};
use serde_json::{Value, json};

const SAMPLE: &str = include_str!("../../../../src/page/sample.jsonl");

#[test]
fn the_sample_is_small_and_reads_without_a_warning() {
    let report = report(SAMPLE);
    assert_eq!(report["warnings"], json!([]));
    assert_eq!(report["rows"].as_array().unwrap().len(), 27);
    assert_eq!(report["summary"]["turns"], json!(2));
    assert!(report["summary"]["idleMs"].as_u64() > Some(0));
    assert!(report["summary"]["tokens"]["reasoning"].as_u64() > Some(0));
    assert!(!Session::of(SAMPLE).snapshot.about.title.is_empty());
    assert!(SAMPLE.len() < 25_000);
}

#[test]
fn the_sample_has_every_sort_of_sub_call() {
    let report = report(SAMPLE);
    let lanes = report["lanes"].as_array().unwrap();
    for (field, value) in [
        ("timing", json!("measured")),
        ("timing", json!("unknown")),
        ("atMost", json!(true)),
        ("isError", json!(true)),
        ("exitCode", json!(1)),
    ] {
        assert!(lanes.iter().any(|lane| lane[field] == value), "no lane has {field} {value}");
    }
    assert_eq!(lanes.last().unwrap()["timing"], "running");
    let start = |lane: &Value| lane["offsetFraction"].as_f64().unwrap();
    let end = |lane: &Value| start(lane) + lane["widthFraction"].as_f64().unwrap();
    assert!(end(&lanes[0]) <= start(&lanes[1]), "sequential");
    assert!(start(&lanes[1]) < start(&lanes[2]) && start(&lanes[2]) < end(&lanes[1]), "parallel");
}

#[test]
fn the_sample_has_a_retry_an_approval_and_a_call_that_never_settled() {
    let session = Session::of(SAMPLE);
    for kind in [NoteKind::Retry, NoteKind::Approval] {
        assert!(session.nodes().any(|node| node.is_note(kind) && node.span.length().is_some()), "{kind:?}");
    }
    assert!(
        session.nodes().any(|node| node.call().is_some() && node.span.reason() == Some(NoLengthReason::NeverSettled))
    );
}
