//! What OpenClaw adds to pi's format, and what is refused of both.

use super::cases::case;
use super::support::Session;
use crate::present::overview::listed_title;
use serde_json::json;

const HEADER: &str = r#"{"type":"session","version":3,"id":"s-1","timestamp":"2026-03-02T09:00:00Z","cwd":"/shop"}"#;

fn prompted(prompt: &str) -> Session {
    let entry =
        json!({"type": "message", "timestamp": "2026-03-02T09:00:01Z", "message": {"role": "user", "content": prompt}});
    Session::of(format!("{HEADER}\n{entry}"))
}

#[test]
fn a_session_goes_by_openclaws_name_and_by_what_the_person_wrote() {
    let block = |heading: &str| format!("{heading}\n```json\n{{\n  \"sender\": \"7\"\n}}\n```\n\n");
    let older = block("Conversation info (untrusted metadata):") + &block("Sender (untrusted metadata):");
    for context in [older + "[Mon 2026-03-02 10:54 GMT-7] ", block("Conversation info: ⟦openclaw:ctx⟧")] {
        let session = prompted(&format!("{context}Any news?"));
        assert_eq!(listed_title(&session.snapshot).unwrap(), "Any news?");
        assert_eq!(session.snapshot.about.format, "OpenClaw");
        assert!(
            session.nodes().any(|node| node.note().is_some_and(|note| note.parts[0].starts_with("Conversation info")))
        );
    }
    for name in ["session-branch.json", "repair-result-after-abort.jsonl"] {
        assert_eq!(case(&format!("openclaw/{name}")).snapshot.about.format, "OpenClaw");
    }
    let own = prompted("Parse this:\n```json\n{}\n```\nThanks");
    assert_eq!(own.snapshot.about.format, "pi");
    assert!(listed_title(&own.snapshot).unwrap().starts_with("Parse this:"));
}

#[test]
fn what_pi_prints_as_json_is_refused_by_name() {
    let printed = format!("{HEADER}\n{}\n", r#"{"type":"agent_start"}"#);
    let refusal = crate::analyze::analyze(printed.as_bytes()).unwrap_err().to_string();
    assert!(refusal.contains("`pi --mode json`") && refusal.contains("*_s-1.jsonl"), "{refusal}");
}
