//! Builds dsh logs. Times are milliseconds from [`EPOCH`].

use super::support::{Session, calls, report};
use serde_json::{Value, json};

pub const EPOCH: i64 = 1_700_000_000_000;

#[derive(Clone)]
pub struct Log {
    pub lines: Vec<Value>,
    /// The `seq` of the next event.
    pub sequence: u64,
    turn: u32,
    step: u32,
}

pub fn content(text: &str) -> Value {
    json!([{"type": "text", "text": text}])
}

impl Log {
    /// A header and nothing else.
    pub fn new() -> Self {
        let header = json!({"type": "session", "version": 0, "id": "test", "createdAt": EPOCH});
        Self { lines: vec![header], sequence: 0, turn: 0, step: 0 }
    }

    /// A log in its first step.
    pub fn begun() -> Self {
        let mut log = Self::new();
        log.turn(0).step(0);
        log
    }

    /// A log whose first row is a running `run_code` with the id `p`.
    pub fn program() -> Self {
        let mut log = Self::begun();
        log.ask(0, &[("p", "run_code")]).call(0, "p", "run_code");
        log
    }

    pub fn event(&mut self, time: i64, kind: &str, data: Value) -> &mut Self {
        self.lines.push(json!({"type": kind, "seq": self.sequence, "time": EPOCH + time, "data": data}));
        self.sequence += 1;
        self
    }

    /// An event that names the current turn and step.
    pub fn in_step(&mut self, time: i64, kind: &str, mut data: Value) -> &mut Self {
        data["turn"] = self.turn.into();
        data["step"] = self.step.into();
        self.event(time, kind, data)
    }

    /// Sets a field of the last line, named by a path such as `data.error`.
    pub fn with(&mut self, path: &str, value: Value) -> &mut Self {
        let mut field = self.lines.last_mut().unwrap();
        for key in path.split('.') {
            field = &mut field[key];
        }
        *field = value;
        self
    }

    pub fn turn(&mut self, time: i64) -> &mut Self {
        self.turn += 1;
        self.step = 0;
        self.event(time, "turn/start", json!({"turn": self.turn}))
    }

    pub fn step(&mut self, time: i64) -> &mut Self {
        self.step += 1;
        self.in_step(time, "step/start", json!({}))
    }

    pub fn end_step(&mut self, time: i64) -> &mut Self {
        self.in_step(time, "step/end", json!({}))
    }

    /// Ends the step and its turn.
    pub fn end(&mut self, time: i64, reason: &str) -> &mut Self {
        let data = json!({"turn": self.turn, "reason": {"kind": reason}});
        self.end_step(time).event(time, "turn/end", data)
    }

    pub fn user(&mut self, time: i64, text: &str) -> &mut Self {
        self.event(time, "user/message", json!({"content": content(text), "source": {"kind": "user"}}))
    }

    pub fn chunk(&mut self, time: i64, chunk: Value) -> &mut Self {
        self.in_step(time, "assistant/chunk", json!({"chunk": chunk}))
    }

    pub fn delta(&mut self, time: i64, text: &str) -> &mut Self {
        self.chunk(time, json!({"type": "text-delta", "text": text}))
    }

    /// A packed run of deltas, 1 ms apart.
    pub fn packed(&mut self, time: i64, kind: &str, texts: &[&str]) -> &mut Self {
        let data = json!({"turn": self.turn, "step": self.step, "dt": vec![1; texts.len() - 1], "texts": texts});
        self.lines.push(json!({"type": kind, "seq0": self.sequence, "time0": EPOCH + time, "data": data}));
        self.sequence += texts.len() as u64;
        self
    }

    pub fn reply(&mut self, time: i64, blocks: Value) -> &mut Self {
        self.in_step(time, "assistant/message", json!({"message": {"content": blocks}}))
    }

    pub fn say(&mut self, time: i64, text: &str) -> &mut Self {
        self.reply(time, content(text))
    }

    /// A reply that asks for calls, each an id and a name.
    pub fn ask(&mut self, time: i64, calls: &[(&str, &str)]) -> &mut Self {
        let block = |(id, name): &(&str, &str)| json!({"type": "tool-call", "id": id, "name": name, "arguments": ""});
        self.reply(time, calls.iter().map(block).collect())
    }

    pub fn call(&mut self, time: i64, id: &str, name: &str) -> &mut Self {
        self.in_step(time, "tool/call", json!({"callId": id, "name": name, "arguments": ""}))
    }

    pub fn result(&mut self, time: i64, id: &str, text: &str) -> &mut Self {
        let content = json!([{"type": "tool-result", "content": content(text)}]);
        self.in_step(time, "tool/result", json!({"message": {"source": {"callId": id}, "content": content}}))
    }

    pub fn failure(&mut self, time: i64, id: &str, code: &str) -> &mut Self {
        self.result(time, id, "failed").with("data.error", json!({"name": "Error", "code": code}))
    }

    /// Makes the last event name its source event.
    pub fn source(&mut self, sequence: u64) -> &mut Self {
        self.with("sourceEventSeqs", json!([sequence]))
    }

    /// Starts a sub-call, whose name is its id.
    pub fn start(&mut self, time: i64, parent: &str, id: &str) -> &mut Self {
        self.event(time, "tool/code-dispatch-start", json!({"parentCallId": parent, "subCallId": id, "name": id}))
    }

    pub fn settle(&mut self, time: i64, parent: &str, id: &str) -> &mut Self {
        let data = json!({"parentCallId": parent, "subCallId": id, "name": id, "content": content("done")});
        self.event(time, "tool/code-dispatch", data)
    }

    pub fn ask_approval(&mut self, time: i64, call: &str) -> &mut Self {
        self.event(time, "approval/asked", json!({"id": format!("for {call}"), "callId": call}))
    }

    pub fn approve(&mut self, time: i64, call: &str) -> &mut Self {
        self.event(time, "approval/decided", json!({"id": format!("for {call}"), "outcome": "allowed-once"}))
    }

    /// Takes some fields off every line.
    pub fn without(&mut self, fields: &[&str]) -> &mut Self {
        for line in &mut self.lines {
            line.as_object_mut().unwrap().retain(|key, _| !fields.contains(&key.as_str()));
        }
        self
    }

    /// Each line, with its newline.
    pub fn written(&self) -> Vec<String> {
        self.lines.iter().map(|line| format!("{line}\n")).collect()
    }

    pub fn text(&self) -> String {
        self.written().concat()
    }

    /// The report, of a log that must read without a warning.
    #[track_caller]
    pub fn report(&self) -> Value {
        let report = report(self.text());
        assert_eq!(report["warnings"], json!([]));
        report
    }

    #[track_caller]
    pub fn calls(&self) -> Value {
        calls(&self.report())
    }

    pub fn session(&self) -> Session {
        Session::of(self.text())
    }
}

/// One zstd frame.
pub fn frame(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(bytes.as_ref(), ruzstd::encoding::CompressionLevel::Fastest)
}
