//! The host's own record of a run, and its snapshot.

use js_sys::Date;
use serde_json::{Map, Value, json};

#[derive(Default)]
pub struct Run {
    programs: Vec<Program>,
}

struct Program {
    call: Call,
    sub_calls: Vec<Call>,
}

struct Call {
    id: String,
    name: &'static str,
    start: f64,
    end: Option<f64>,
}

impl Call {
    fn start(id: String, name: &'static str) -> Self {
        Self { id, name, start: Date::now(), end: None }
    }

    /// A running call has only its start. A result has both ends.
    fn entry(&self, turn: usize) -> Value {
        let Self { id, name, start, end } = self;
        match end {
            None => json!({ "callId": id, "name": name, "argsRaw": "{}", "turn": turn, "step": 1, "time": start }),
            Some(end) => json!({
                "kind": "tool-result", "callId": id, "call": { "name": name, "argsRaw": "{}" },
                "callTime": start, "time": end, "content": [{ "type": "text", "text": "ok" }], "isError": false,
            }),
        }
    }
}

impl Run {
    pub fn is_running(&self) -> bool {
        self.programs.iter().any(|program| program.call.end.is_none())
    }

    pub fn start_program(&mut self) -> usize {
        let place = self.programs.len();
        self.programs.push(Program { call: Call::start(format!("program-{place}"), "run_code"), sub_calls: vec![] });
        place
    }

    pub fn start_call(&mut self, program: usize, name: &'static str) -> usize {
        let Program { call, sub_calls } = &mut self.programs[program];
        let place = sub_calls.len();
        sub_calls.push(Call::start(format!("{}:code:{place}", call.id), name));
        place
    }

    /// A program ends with the last of its calls.
    pub fn end_call(&mut self, program: usize, place: usize) {
        let Program { call, sub_calls } = &mut self.programs[program];
        sub_calls[place].end = Some(Date::now());
        if sub_calls.iter().all(|sub_call| sub_call.end.is_some()) {
            call.end = sub_calls[place].end;
        }
    }

    pub fn snapshot(&self) -> Value {
        let (mut nodes, mut running, mut dispatches) = (Vec::new(), Vec::new(), Map::new());
        for (turn, Program { call, sub_calls }) in (1..).zip(&self.programs) {
            let prompt = json!({ "type": "text", "text": "Check the project" });
            let request = json!({ "kind": "tool-call", "callId": call.id, "name": call.name, "argsRaw": "{}" });
            nodes.push(json!({ "kind": "user", "time": call.start, "content": [prompt] }));
            nodes
                .push(json!({ "kind": "assistant", "time": call.start, "turn": turn, "step": 1, "blocks": [request] }));
            if call.end.is_some() { &mut nodes } else { &mut running }.push(call.entry(turn));
            dispatches.insert(call.id.clone(), sub_calls.iter().map(|sub_call| sub_call.entry(turn)).collect());
        }
        json!({ "nodes": nodes, "runningCalls": running, "codeDispatches": dispatches, "running": self.is_running() })
    }
}
