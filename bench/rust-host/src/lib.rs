//! A Leptos host for the benchmark. It holds the same run as the element's host in `snapshot-probe.ts`.

use leptos::prelude::*;
use sublane::host::{Node, Reply, RunningCall, SubCall};
use sublane::{HostSnapshot, Session, Sublane};
use wasm_bindgen::prelude::*;

const PER_PARENT: u32 = 50;

fn sub_call(turn: u32, place: u32, target: &str) -> SubCall {
    let start = f64::from(turn * 1000 + place * 10);
    let call = RunningCall::new(start, format!("program-{turn}:{place}"), "read", format!(r#"{{"path":"{target}"}}"#));
    SubCall::Settled(call.result(start + 8.0, "const value = parse(name)"))
}

#[wasm_bindgen]
pub struct Host {
    run: RwSignal<HostSnapshot>,
    turns: u32,
}

#[wasm_bindgen]
impl Host {
    #[wasm_bindgen(constructor)]
    pub fn new(sub_calls: u32) -> Self {
        let mut snapshot = HostSnapshot { running: true, ..HostSnapshot::default() };
        let turns = sub_calls / PER_PARENT;
        for turn in 1..=turns {
            let program = RunningCall::new(f64::from(turn * 1000), format!("program-{turn}"), "run_code", "{}");
            snapshot
                .nodes
                .push(Node::Assistant(Reply::new(f64::from(turn * 1000), turn, 1, vec![program.block()])).into());
            snapshot.nodes.push(Node::ToolResult(program.result(f64::from(turn * 1000 + 900), "ok")).into());
            let sub_calls = (0..PER_PARENT).map(|place| sub_call(turn, place, "src/file.ts").into());
            snapshot.code_dispatches.insert(program.call_id, sub_calls.collect());
        }
        let run = RwSignal::new(snapshot);
        mount_to_body(move || view! { <div style:height="800px"><Sublane session=Session::from_signal(run) /></div> });
        Self { run, turns }
    }

    /// Gives the last sub-call another target.
    pub fn change(&self, target: &str) {
        let parent = format!("program-{}", self.turns);
        let place = PER_PARENT - 1;
        self.run.update(|run| {
            run.code_dispatches.entry(parent).or_default()[place as usize] = sub_call(self.turns, place, target).into()
        });
    }
}
