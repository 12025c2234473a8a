//! When a run is whole, and how it ended.

use super::history::named;
use super::support::{Session, report};
use crate::export::Export;
use crate::read::source::File;
use serde_json::{Value, json};

/// Claude Code's lines, a second apart. Each is a message, and all are of one agent if it is named.
fn transcript(agent: Option<&str>, messages: &[Value]) -> String {
    let line = |(index, message): (usize, &Value)| {
        let uuid = |index: usize| format!("{}-{index}", agent.unwrap_or("main"));
        let line = json!({
            "type": message["role"], "sessionId": "one", "uuid": uuid(index), "parentUuid": index.checked_sub(1).map(uuid),
            "timestamp": format!("2026-03-01T09:00:0{index}Z"), "isSidechain": agent.is_some(), "agentId": agent,
            "isApiErrorMessage": message["model"] == "<synthetic>", "message": message,
        });
        format!("{line}\n")
    };
    messages.iter().enumerate().map(line).collect()
}

fn user(content: impl Into<Value>) -> Value {
    json!({"role": "user", "content": content.into()})
}

fn reply(id: &str, block: Value) -> Value {
    json!({"role": "assistant", "id": id, "model": "m", "content": [block], "usage": {"input_tokens": 1, "output_tokens": 1}})
}

fn answer(id: &str) -> Value {
    reply(id, json!({"type": "text", "text": "Done."}))
}

fn call(id: &str, tool: &str) -> Value {
    reply(id, json!({"type": "tool_use", "id": id, "name": tool, "input": {"prompt": "Look"}}))
}

fn result(id: &str) -> Value {
    user(json!([{"type": "tool_result", "tool_use_id": id, "content": "Fine."}]))
}

fn summary_with_agent(main: &[Value], agent: &[Value]) -> Value {
    let agent = File::in_memory("agent-a.jsonl", transcript(Some("a"), agent).into());
    named(File::in_memory("one.jsonl", transcript(None, main).into()), vec![agent]).report()["summary"].clone()
}

#[test]
fn a_transcript_that_a_person_or_an_error_ended_says_so() {
    let summary_ending_in =
        |last: Value| report(transcript(None, &[user("Go"), call("a", "Bash"), result("a"), last]))["summary"].clone();
    let error = json!({"role": "assistant", "id": "b", "model": "<synthetic>", "content": [{"type": "text", "text": "API Error"}]});
    for (last, outcome, is_lower_bound) in [
        (answer("b"), "completed", false),
        (user("[Request interrupted by user for tool use]"), "stopped", false),
        (error, "failed", false),
        (call("b", "Bash"), "unfinished", true),
    ] {
        let summary = summary_ending_in(last);
        assert_eq!(summary["outcome"], outcome);
        assert_eq!(summary["wallAtLeast"] == true, is_lower_bound, "{outcome}");
    }
}

#[test]
fn a_subagent_whose_lines_stop_before_its_answer_makes_lower_bounds() {
    let main = [user("Go"), call("a", "Task"), result("a"), answer("b")];
    let agent = [user("Look"), call("c", "Bash"), result("c"), answer("d")];
    assert_eq!(summary_with_agent(&main, &agent)["tokensAtLeast"], false);
    for lines in 1..agent.len() {
        assert_eq!(summary_with_agent(&main, &agent[..lines])["tokensAtLeast"], true, "{lines}");
    }
}

#[test]
fn an_agent_that_claude_code_starts_by_itself_leaves_the_run_whole() {
    let summary = summary_with_agent(&[user("Go"), answer("a")], &[user("Warmup"), answer("b")]);
    assert_eq!(summary["tokens"]["output"], json!(2));
    assert_eq!(summary["tokensAtLeast"], false);
}

#[test]
fn a_stream_that_an_earlier_release_stored_is_still_whole() {
    let session = Session::of(include_str!("../../../../tests/cases/claude/stream.jsonl"));
    let mut stored: Value = serde_json::from_str(&Export::Snapshot.write(session.run()).unwrap()).unwrap();
    stored.as_object_mut().unwrap().remove("lossCount").unwrap();
    for node in stored["nodes"].as_array_mut().unwrap() {
        node.as_object_mut().unwrap().remove("tokensElsewhere");
    }
    assert_eq!(report(stored.to_string())["summary"]["tokensAtLeast"], false);
}
