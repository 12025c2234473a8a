//! The times that logs hold apart from a call's own two lines, against what really happened.

use super::cases::{files, open};
use super::support::{Session, calls, shared};
use crate::phrase::Language::English;
use crate::present::explain;
use serde_json::{Value, json};

/// An agent's recording of a command that waits for approval, and its `truth.json`.
fn approval(agent: &str) -> (Session, Value) {
    let folder = shared("real/approvals").join(agent);
    let truth: Value = serde_json::from_slice(&std::fs::read(folder.join("truth.json")).unwrap()).unwrap();
    let root = folder.join(truth["logs"]["root"].as_str().unwrap());
    (open(files(&root)).unwrap(), truth)
}

fn length(span: &Value) -> f64 {
    span["end"].as_f64().unwrap() - span["start"].as_f64().unwrap()
}

#[test]
#[ignore = "needs ../shared"]
fn behind_an_approval_each_bound_holds_and_pi_and_copilot_are_exact() {
    for (agent, bound) in [
        ("claude-code", "atMost"),
        ("codex", "atLeast"),
        ("gemini-cli", "atMost"),
        ("opencode", "atMost"),
        ("pi", ""),
        ("copilot-cli", ""),
    ] {
        let (session, truth) = approval(agent);
        let build = truth["work"].as_array().unwrap().iter().find(|work| work["name"] == "build").unwrap();
        let all = calls(&session.report());
        let call = all.as_array().unwrap().last().unwrap();
        let error = call["durationMs"].as_f64().unwrap() - length(build);
        assert_eq!(
            [call["atMost"] == true, call["atLeast"] == true],
            [bound == "atMost", bound == "atLeast"],
            "{agent}"
        );
        let allowed = match bound {
            "atMost" => 0.0..=f64::MAX,
            "atLeast" => f64::MIN..=0.0,
            _ => -150.0..=150.0,
        };
        assert!(allowed.contains(&error), "{agent} is out by {error}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn claude_codes_later_requests_are_exact_and_codexs_first_token_is_a_bound() {
    let (claude, _) = approval("claude-code");
    let report = claude.report();
    assert_eq!(report["requests"][0]["atMost"], true);
    let request = &report["requests"][1];
    assert_eq!(request["durationMs"], json!(351));
    assert_eq!(request["atMost"], false);
    assert_eq!(calls(&report)[0]["durationMs"], json!(979));
    let (codex, _) = approval("codex");
    let request = &codex.report()["requests"][0];
    assert_eq!(request["firstTokenMs"], json!(247));
    assert_eq!(request["atMost"], true);
}

#[test]
fn a_length_with_no_start_lies_inside_its_logged_span_and_says_so_in_a_stored_snapshot_too() {
    let entry = |second: u32, message: Value| {
        json!({"type": "message", "timestamp": format!("2026-03-02T09:00:{second:02}Z"), "message": message})
            .to_string()
    };
    let call = |id: &str| json!({"type": "toolCall", "id": id, "name": "bash", "arguments": {}});
    let result =
        |id: &str, length: u32| json!({"role": "toolResult", "toolCallId": id, "content": "ok", "durationMs": length});
    let log = [
        entry(
            0,
            json!({"role": "assistant", "content": [call("asked"), call("held"), call("wrong")], "stopReason": "toolUse"}),
        ),
        entry(5, result("asked", 2000)),
        entry(5, result("held", 1000)),
        entry(5, result("wrong", 9000)),
    ];
    let read = Session::of(log.join("\n"));
    let stored = Session::of(crate::export::Export::Snapshot.write(read.run()).unwrap());
    for session in [read, stored] {
        let second = |stamp: Option<crate::snapshot::Instant>| stamp.unwrap().nanoseconds() / 1_000_000_000 % 60;
        let spans = session.nodes().filter(|node| node.call().is_some()).map(|node| node.span);
        let seconds: Vec<_> = spans.map(|span| [second(span.start()), second(span.end())]).collect();
        assert_eq!(seconds, [[3, 5], [0, 1], [0, 5]]);
        let said = explain::timing(session.run(), session.cell(1), false, English);
        assert!(said[0].contains("its place inside the logged span is inferred"), "{said:?}");
        assert_eq!(calls(&session.report())[2]["atMost"], true);
    }
}
