//! A host that keeps its run in a signal, and shows it live.

use futures::future::join_all;
use gloo_timers::future::TimeoutFuture;
use js_sys::Date;
use leptos::prelude::*;
use leptos::task::spawn_local;
use sublane::host::{Message, Node, Reply, RunningCall, SubCall};
use sublane::{HostSnapshot, Session, Sublane};

/// Each tool's name, and how many milliseconds it waits.
const TOOLS: [(&str, u32); 3] = [("read", 300), ("grep", 800), ("bash", 2000)];

/// Stands in for an agent: one program that calls the tools in parallel.
async fn run_program(run: RwSignal<HostSnapshot>) {
    let turn = run.read_untracked().code_dispatches.len() as u32 + 1;
    let program = RunningCall::new(Date::now(), format!("program-{turn}"), "run_code", "{}");
    run.update(|run| {
        run.nodes.push(Node::User(Message::new(Date::now(), "Check the project")).into());
        run.nodes.push(Node::Assistant(Reply::new(Date::now(), turn, 1, vec![program.block()])).into());
        run.running_calls.push(program.clone().into());
        run.running = true;
    });
    join_all(TOOLS.map(|(name, milliseconds)| call_tool(run, &program.call_id, name, milliseconds))).await;
    run.update(|run| {
        run.running_calls.clear();
        run.nodes.push(Node::ToolResult(program.result(Date::now(), "ok")).into());
        run.running = false;
    });
}

/// A sub-call is listed when it starts, and its result takes its place.
async fn call_tool(run: RwSignal<HostSnapshot>, parent: &str, name: &str, milliseconds: u32) {
    let call = RunningCall::new(Date::now(), format!("{parent}:{name}"), name, "{}");
    let place = run.read_untracked().code_dispatches.get(parent).map_or(0, Vec::len);
    run.write().code_dispatches.entry(parent.into()).or_default().push(SubCall::Running(call.clone()).into());
    TimeoutFuture::new(milliseconds).await;
    run.write().code_dispatches.entry(parent.into()).or_default()[place] =
        SubCall::Settled(call.result(Date::now(), "ok")).into();
}

#[component]
fn App() -> impl IntoView {
    let run = RwSignal::new(HostSnapshot::default());
    let session = Session::from_signal(run);
    spawn_local(run_program(run));
    view! {
        <button disabled=move || run.read().running on:click=move |_| spawn_local(run_program(run))>"Run another program"</button>
        <p role="status">{move || session.selected().map(|row| format!("Selected: #{} {}", row.index, row.text))}</p>
        <div style:height="80vh"><Sublane session /></div>
    }
}

fn main() {
    mount_to_body(App);
}
