//! The table by tool, and identical calls.

use super::log::Log;
use super::support::assert_holds;
use serde_json::json;

#[test]
fn calls_are_totalled_by_tool_and_by_identical_arguments() {
    let mut log = Log::begun();
    for (id, start, end, command) in [("a", 0, 100, "ls"), ("b", 100, 400, "ls"), ("c", 400, 1400, "make")] {
        log.call(start, id, "bash").with("data.arguments", json!(command)).result(end, id, "");
    }
    log.call(1400, "d", "bash").with("data.arguments", json!("ls")).failure(1600, "d", "TIMEOUT");
    log.call(1600, "e", "read").with("data.arguments", json!("ls"));
    let expected = json!({
        "tools": [
            {"name": "bash", "calls": 4, "failures": 1, "totalMs": 1600, "medianMs": 250, "slowestIndex": 3},
            {"name": "read", "calls": 1, "unmeasured": 1, "totalMs": null, "medianMs": null, "slowestMs": null},
        ],
        "repeated": [{"name": "bash", "arguments": "ls", "calls": 3, "totalMs": 600, "medianMs": 200}],
    });
    assert_holds(&log.report()["summary"], &expected, "summary");
}

#[test]
fn a_held_call_is_a_bound_and_never_the_slowest() {
    let mut log = Log::begun();
    log.call(0, "a", "bash").call(0, "b", "bash").result(900, "a", "").result(902, "b", "");
    let expected = json!([{"calls": 2, "bounds": 1, "slowestMs": 900, "slowestIndex": 1}]);
    assert_holds(&log.report()["summary"]["tools"], &expected, "tools");
}
