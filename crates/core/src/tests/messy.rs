//! Seeded sessions with everything that goes wrong in real ones: repeated ids, lost lines, a clock that steps back.

use super::log::Log;
use fastrand::Rng;
use serde_json::json;

const IDS: [&str; 5] = ["", "call_0", "call_0", "a", "b"];
const TOOLS: [&str; 5] = ["run_code", "run_code", "bash", "read", "ask_user_question"];
const TEXTS: [&str; 5] = ["plain", "two\nlines", "中文 👩‍👩‍👧", "\"quoted\" \\", "no\n[exit code: 2]"];
const CODES: [&str; 4] = ["TIMEOUT", "ABORTED_BEFORE_DISPATCH", "TOOL_NOT_STARTED", "TOOL_OUTCOME_UNKNOWN"];

/// The same seed always gives the same log.
pub fn messy_log(seed: u64) -> Log {
    let mut writer = Writer { random: Rng::with_seed(seed), log: Log::new(), clock: 0 };
    if writer.one_in(6) {
        writer.log.with("seedLength", writer.random.u32(..40).into());
    }
    for _ in 0..writer.random.u32(1..4) {
        writer.turn();
    }
    writer.damage();
    writer.log
}

struct Writer {
    random: Rng,
    log: Log,
    clock: i64,
}

impl Writer {
    fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    fn pick(&mut self, words: &[&'static str]) -> &'static str {
        words[self.random.usize(..words.len())]
    }

    /// Moves the clock, mostly by about the tolerances of the rule for held calls.
    fn tick(&mut self) -> i64 {
        self.clock += match self.random.u32(..60) {
            0 => -self.random.i64(1..300),
            1..16 => self.random.i64(20..3000),
            _ => self.random.i64(0..18),
        };
        self.clock
    }

    fn write(&mut self, event: impl FnOnce(&mut Log, i64) -> &mut Log) {
        let time = self.tick();
        event(&mut self.log, time);
    }

    fn turn(&mut self) {
        if self.one_in(4) {
            self.write(|log, time| log.user(time, "ahead of its turn"));
        }
        self.write(Log::turn);
        for step in 0..self.random.u32(1..4) {
            if step > 0 {
                self.write(Log::end_step);
            }
            self.write(Log::step);
            self.asides();
            self.request();
            self.calls();
        }
        let reason = self.pick(&["completed", "completed", "aborted", "interrupted", "error"]);
        self.write(|log, time| log.end(time, reason));
        self.asides();
    }

    /// May write a person's message, a plugin's, or a compaction.
    fn asides(&mut self) {
        let text = self.pick(&TEXTS);
        match self.random.u32(..7) {
            0 | 1 => self.write(|log, time| log.user(time, text)),
            2 => self.write(|log, time| log.user(time, text).with("data.source.kind", json!("plugin"))),
            3 => {
                self.write(|log, time| log.event(time, "compaction/start", json!({"turn": null})));
                self.write(|log, time| log.event(time, "compaction/end", json!({"turn": null})));
            }
            _ => {}
        }
    }

    fn request(&mut self) {
        let text = self.pick(&TEXTS);
        let kind = self.pick(&["text-chunks", "reasoning-chunks"]);
        if self.one_in(2) {
            self.write(|log, time| log.packed(time, kind, &[text, " more"]));
        }
        if self.one_in(5) {
            self.write(|log, time| log.in_step(time, "llm/retry", json!({"failure": {"message": "busy"}})));
            self.write(|log, time| log.in_step(time, "llm/retry-started", json!({})));
        }
        if self.one_in(3) {
            self.write(|log, time| log.delta(time, text));
        }
    }

    fn calls(&mut self) {
        let calls: Vec<_> = (0..self.random.u32(..4)).map(|_| (self.pick(&IDS), self.pick(&TOOLS))).collect();
        let mut blocks: Vec<_> =
            calls.iter().map(|(id, name)| json!({"type": "tool-call", "id": id, "name": name})).collect();
        for _ in 0..self.random.u32(..3) {
            let block = json!({"type": self.pick(&["text", "text", "reasoning"]), "text": self.pick(&TEXTS)});
            blocks.insert(self.random.usize(..=blocks.len()), block);
        }
        let usage = json!({"inputTokens": self.random.u16(..), "outputTokens": self.random.u8(..)});
        self.write(|log, time| log.reply(time, blocks.into()).with("data.usage", usage));
        let batch_size = self.random.usize(1..4);
        for batch in calls.chunks(batch_size) {
            let first = self.log.sequence;
            for (id, name) in batch {
                self.write(|log, time| log.call(time, id, name));
            }
            for (source, (id, name)) in (first..).zip(batch) {
                if *name == "run_code" {
                    self.sub_calls(id, 0);
                }
                self.result(id, source);
            }
        }
    }

    fn result(&mut self, id: &str, source: u64) {
        let text = self.pick(&TEXTS);
        let code = self.pick(&CODES);
        if self.one_in(6) {
            self.write(|log, time| log.failure(time, id, code));
        } else {
            self.write(|log, time| log.result(time, id, text));
        }
        if !self.one_in(3) {
            self.log.source(source);
        }
        if self.one_in(8) {
            let original = self.log.sequence - 1;
            self.write(|log, time| log.result(time, id, "pruned").source(original).with("surfaceOp", json!("replace")));
        }
        if self.one_in(12) {
            self.sub_calls(id, 2);
        }
    }

    fn sub_calls(&mut self, parent: &str, depth: u32) {
        let parent = if self.one_in(15) { "lost" } else { parent };
        let mut open = Vec::new();
        let in_order = !self.one_in(5);
        for number in 0..self.random.u32(..9) {
            let id = if self.one_in(10) { self.pick(&IDS).into() } else { format!("{parent}:{number}") };
            self.write(|log, time| log.start(time, parent, &id));
            if self.one_in(10) {
                self.write(|log, time| log.ask_approval(time, &id));
                self.write(|log, time| log.approve(time, &id));
            }
            if depth < 2 && self.one_in(10) {
                self.sub_calls(&id, depth + 1);
            }
            open.push(id);
            while !open.is_empty() && !self.one_in(2) {
                let index = if in_order { 0 } else { self.random.usize(..open.len()) };
                let id = open.remove(index);
                let failed = self.one_in(8);
                self.write(|log, time| log.settle(time, parent, &id).with("data.isError", failed.into()));
            }
        }
        if !self.one_in(4) {
            for id in open {
                self.write(|log, time| log.settle(time, parent, &id));
            }
        }
    }

    fn damage(&mut self) {
        let Self { random, log, .. } = self;
        for _ in 0..random.u32(..8).saturating_sub(3) {
            let line = random.usize(1..log.lines.len());
            let other = random.usize(1..log.lines.len());
            match random.u32(..6) {
                0 => log.lines.insert(line, log.lines[line].clone()),
                1 => log.lines.swap(line, other),
                2 => log.lines[line]["time"] = json!(0),
                _ if log.lines.len() > 2 => {
                    log.lines.remove(line);
                }
                _ => {}
            }
        }
        match random.u32(..12) {
            0 => {
                log.without(&["seq", "seq0", "time", "time0"]);
            }
            1 => {
                let lost_lines = random.usize(..log.lines.len());
                log.lines.drain(..lost_lines);
            }
            2..6 => log.lines.truncate(random.usize(2..=log.lines.len())),
            _ => {}
        }
    }
}
