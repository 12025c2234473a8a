//! The typed report and snapshot say what their JSON does.

use super::formats::ALL;
use super::support::{calls, column, report};
use crate::ErrorKind;
use crate::export::report::Report;
use crate::snapshot::host::{HostSnapshot, Node, Reply, RunningCall, SubCall};
use serde_json::json;

#[test]
fn the_typed_report_is_the_json_one() {
    for sample in ALL {
        let typed = Report::of(sample.as_bytes()).unwrap();
        let text = crate::analyze::analyze(sample.as_bytes()).unwrap();
        assert_eq!(serde_json::to_string(&typed).unwrap(), text);
        assert_eq!(serde_json::from_str::<Report>(&text).unwrap().summary.calls, typed.summary.calls);
    }
}

#[test]
fn a_typed_snapshot_nests_its_dispatches() {
    let program = RunningCall::new(100.0, "p", "run_code", "{}");
    let read = RunningCall::new(200.0, "p:1", "read", "{}");
    let mut snapshot = HostSnapshot::default();
    snapshot.nodes.push(Node::Assistant(Reply::new(100.0, 1, 1, vec![program.block()])).into());
    snapshot.running_calls.push(program.into());
    snapshot
        .code_dispatches
        .insert("p".into(), vec![SubCall::Settled(read.result(500.0, "ok")).into(), SubCall::Running(read).into()]);
    let text = serde_json::to_string(&snapshot).unwrap();
    assert_eq!(column(&calls(&report(&text)), "durationMs"), json!([null, 300, null]));
    assert_eq!(report(&text)["warnings"], json!([]));
    assert_eq!(serde_json::from_str::<HostSnapshot>(&text).unwrap(), snapshot);
}

#[test]
fn a_snapshot_reads_the_same_through_its_types() {
    let text = include_str!("../../../../fuzz/seeds/host/snapshot.json");
    let typed: HostSnapshot = serde_json::from_str(text).unwrap();
    assert_eq!(report(serde_json::to_string(&typed).unwrap()), report(text));
}

#[test]
fn an_error_has_a_kind() {
    let kind = |input: &str| crate::analyze::analyze(input.as_bytes()).unwrap_err().kind();
    assert_eq!(kind(""), ErrorKind::Empty);
    assert_eq!(kind("Dear diary"), ErrorKind::Unrecognised);
    assert_eq!(kind(r#"{"runningCalls": [], "nodes": 3}"#), ErrorKind::Invalid);
}
