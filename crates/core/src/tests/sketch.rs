//! Builds dsh logs a step at a time. Times are in milliseconds.

use super::log::Log;
use serde_json::{Value, json};

/// Each part begins where the last ended.
#[derive(Clone)]
pub struct Sketch {
    pub log: Log,
    pub now: i64,
}

impl Sketch {
    pub fn new() -> Self {
        Self { log: Log::begun(), now: 0 }
    }

    /// A request that logs its tokens: fresh, read from the cache, and written as output.
    pub fn request(&mut self, length: i64, [input, cached, output]: [u64; 3]) -> &mut Self {
        self.now += length;
        let usage = json!({"inputTokens": input, "cacheReadTokens": cached, "outputTokens": output});
        self.log.reply(self.now, json!([])).with("data.usage", usage);
        self
    }

    pub fn call(&mut self, length: i64, tool: &str, argument: &str, result: &str) -> &mut Self {
        self.call_with(length, tool, json!({"description": argument}), result)
    }

    pub fn failing(&mut self, tool: &str, argument: &str, error: &str) -> &mut Self {
        self.call(600, tool, argument, error).log.with("data.error", json!({"name": "Error", "code": "FAILED"}));
        self
    }

    /// A call whose arguments are given.
    pub fn call_with(&mut self, length: i64, tool: &str, arguments: Value, result: &str) -> &mut Self {
        let id = format!("call {}", self.log.sequence);
        self.log.call(self.now, &id, tool).with("data.arguments", arguments.to_string().into());
        self.now += length;
        self.log.result(self.now, &id, result);
        self
    }

    pub fn command(&mut self, length: i64, command: &str) -> &mut Self {
        self.call_with(length, "bash", json!({"command": command}), "")
    }

    pub fn read(&mut self, path: &str, result: &str) -> &mut Self {
        self.call_with(10, "read", json!({"file_path": path}), result)
    }

    pub fn model(&mut self, name: &str) -> &mut Self {
        self.log.event(self.now, "request/header", json!({"header": {"config": {"model": name}}}));
        self
    }

    pub fn step(&mut self) -> &mut Self {
        self.log.end_step(self.now).step(self.now);
        self
    }

    pub fn turn(&mut self, idle: i64) -> &mut Self {
        self.log.end(self.now, "completed").turn(self.now + idle).step(self.now + idle);
        self.now += idle;
        self
    }

    pub fn compaction(&mut self, length: i64) -> &mut Self {
        self.log.event(self.now, "compaction/start", json!({}));
        self.now += length;
        self.log.event(self.now, "compaction/end", json!({}));
        self
    }

    pub fn ended(&self) -> Log {
        self.log.clone().end(self.now, "completed").clone()
    }
}
