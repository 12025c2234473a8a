//! Cycles and very deep chains. At these depths, quadratic work would make the tests hang.

use super::host::settled;
use super::log::Log;
use super::support::{Session, column, report, report_of};
use crate::snapshot::NoteKind;
use serde_json::json;
use std::fmt::Write;

const DEPTHS: [u32; 2] = [10_000, 200_000];

/// A line for the call at `level`, which is beneath the one at the level before.
fn dispatch_line(kind: &str, time: u32, level: u32) -> String {
    let data = format!(r#"{{"parentCallId":"{}","subCallId":"{level}","name":"n"}}"#, level - 1);
    format!(r#"{{"type":"{kind}","time":{time},"data":{data}}}"#) + "\n"
}

fn start_line(level: u32) -> String {
    dispatch_line("tool/code-dispatch-start", 5, level)
}

fn settle_line(level: u32) -> String {
    dispatch_line("tool/code-dispatch", 6, level)
}

/// A log of the call at level 0, and then these lines.
fn log_of(lines: impl Iterator<Item = String>) -> String {
    let root = r#"{"type":"tool/call","time":1,"data":{"turn":1,"step":1,"callId":"0","name":"run_code"}}"#;
    format!("{root}\n{}", lines.collect::<String>())
}

#[track_caller]
fn assert_chain(input: &str, depth: u32) {
    let session = Session::of(input);
    let calls = session.ids().filter(|id| session.snapshot[*id].call().is_some());
    assert!(calls.map(|id| session.index.outline[id].nesting).eq(0..=depth));
    assert_eq!(session.snapshot.warnings.kept, []);
    if depth == DEPTHS[0] {
        assert!(report_of(session.run()).contains(&format!(r#""subCalls":{depth},"#)));
    }
}

#[test]
fn a_call_that_is_its_own_ancestor_is_shown_once_with_a_warning() {
    for ring in [&["a"][..], &["a", "b"], &["a", "b", "c"]] {
        let mut log = Log::begun();
        let mut dispatches = json!({});
        for (parent, id) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            log.start(1, parent, id);
            dispatches[parent] = json!([settled(id, 1, 2)]);
        }
        let snapshot = json!({"nodes": [], "codeDispatches": dispatches}).to_string();
        for input in [log.text(), snapshot] {
            let report = report(input);
            assert_eq!(column(&report["rows"], "text"), json!([&ring[1..], &ring[..1]].concat()));
            assert!(report["warnings"][0]["message"].as_str().unwrap().contains("cycle"), "{ring:?}");
        }
    }
}

#[test]
fn a_deep_chain_in_a_log_is_read_whole() {
    for depth in DEPTHS {
        let starts = (1..=depth).map(start_line);
        let settles = (1..=depth).rev().map(settle_line);
        assert_chain(&log_of(starts.chain(settles)), depth);
    }
}

#[test]
fn a_chain_in_which_each_call_outlives_its_parent() {
    for depth in DEPTHS {
        let starts = (1..=depth).map(start_line);
        let settles = (1..=depth).map(settle_line);
        assert_chain(&log_of(starts.chain(settles)), depth);
    }
}

#[test]
fn approvals_at_the_deepest_call_of_a_chain_find_their_call() {
    let depth = DEPTHS[0];
    let approval = format!("{}\n", json!({"type": "approval/asked", "time": 5, "data": {"callId": depth.to_string()}}));
    let session = Session::of(log_of((1..=depth).map(start_line)) + &approval.repeat(10_000));
    let notes = session.notes(NoteKind::Approval);
    let deepest = Some(session.cell(depth + 1));
    assert_eq!(notes.iter().filter(|node| node.note().unwrap().about == deepest).count(), 10_000);
}

#[test]
fn a_chain_logged_only_as_it_settles_is_put_together() {
    for depth in DEPTHS {
        assert_chain(&log_of((1..=depth).rev().map(settle_line)), depth);
    }
}

#[test]
fn a_chain_whose_every_other_link_comes_late_is_put_together() {
    for depth in DEPTHS {
        let levels = (2..=depth).step_by(2).chain((1..=depth).step_by(2));
        assert_chain(&log_of(levels.map(start_line)), depth);
    }
}

#[test]
fn a_deep_chain_in_a_snapshot_is_read_whole() {
    for depth in DEPTHS {
        let mut snapshot = format!(r#"{{"nodes":[{}],"codeDispatches":{{"none":[]"#, settled("0", 1, 9));
        for level in (0..depth).rev() {
            write!(snapshot, r#","{level}":[{{"callId":"{}","name":"n","time":5}}]"#, level + 1).unwrap();
        }
        assert_chain(&(snapshot + "}}"), depth);
    }
}

#[test]
fn a_chain_of_nested_sub_call_lists() {
    let call = |id| format!(r#"{{"callId":"{id}","name":"n","time":5,"subCalls":["#);
    let calls = 0..=DEPTHS[0];
    let opening = calls.clone().map(call).collect::<String>();
    let closing = "]}".repeat(calls.count());
    assert_chain(&format!(r#"{{"nodes":[],"runningCalls":[{opening}{closing}]}}"#), DEPTHS[0]);
}
