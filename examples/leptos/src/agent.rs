//! Stands in for an agent, and writes what it does into the host's signal.

use futures::future::join_all;
use gloo_timers::future::TimeoutFuture;
use js_sys::Date;
use leptos::prelude::*;
use sublane::HostSnapshot;
use sublane::host::{Block, Message, Node, Reply, RunningCall, SubCall};

/// Stands in for a tool: a name, and a time to wait.
struct Tool {
    name: &'static str,
    milliseconds: u32,
}

const TOOLS: [Tool; 3] = [
    Tool { name: "read", milliseconds: 300 },
    Tool { name: "grep", milliseconds: 800 },
    Tool { name: "bash", milliseconds: 2000 },
];

/// Answers a prompt with one program that calls the tools in parallel.
pub async fn answer(prompt: String, run: RwSignal<HostSnapshot>) {
    let turn = run.read_untracked().code_dispatches.len() as u32 + 1;
    let program = RunningCall::new(Date::now(), format!("program-{turn}"), "run_code", "{}");
    run.update(|run| {
        let prompt = Message::new(Date::now(), prompt);
        let reply = Reply::new(Date::now(), turn, 1, vec![program.block()]);
        run.nodes.push(Node::User(prompt).into());
        run.nodes.push(Node::Assistant(reply).into());
        run.running_calls.push(program.clone().into());
        run.running = true;
    });
    join_all(TOOLS.map(|tool| call_tool(run, &program.call_id, tool))).await;
    run.update(|run| {
        let result = program.result(Date::now(), "ok");
        run.running_calls.clear();
        run.nodes.push(Node::ToolResult(result).into());
        let done = Block::Text { text: "All three are done.".into() };
        run.nodes.push(Node::Assistant(Reply::new(Date::now(), turn, 2, vec![done])).into());
        run.running = false;
    });
}

/// A sub-call is listed when it starts, and is replaced by its result.
async fn call_tool(run: RwSignal<HostSnapshot>, parent: &str, tool: Tool) {
    let call = RunningCall::new(Date::now(), format!("{parent}:{}", tool.name), tool.name, "{}");
    let index = run.read_untracked().code_dispatches.get(parent).map_or(0, Vec::len);
    run.update(|run| {
        let sub_calls = run.code_dispatches.entry(parent.into()).or_default();
        sub_calls.push(SubCall::Running(call.clone()).into());
    });
    TimeoutFuture::new(tool.milliseconds).await;
    let result = call.result(Date::now(), "ok");
    run.update(|run| {
        let sub_calls = run.code_dispatches.entry(parent.into()).or_default();
        sub_calls[index] = SubCall::Settled(result).into();
    });
}
