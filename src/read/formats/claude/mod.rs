//! Claude Code's transcripts, and its `stream-json` output. A subagent's calls are sub-calls of the call that started it.

mod agents;
mod calls;
mod look_alikes;
mod prompts;
mod replies;
mod state;
mod system;
mod vocabulary;
mod work;

use crate::Error;
use crate::json::{Kind, Value};
use crate::phrase::phrase;
use crate::read::fields::date;
use crate::read::format::{Format, Home, Registration, Vicinity};
use crate::read::transcript;
use crate::snapshot::{Instant, Snapshot};
use state::{Claude, Line};

/// Types of line that say nothing of what was done, or that repeat it.
const UNUSED: &str = "agent-color agent-name agent-setting atis-latch attribution-snapshot auth_status call-started \
    content-replacement cost-state tools-used \
    control_request control_response file-history-delta file-history-snapshot last-prompt mode permission-mode pr-link \
    progress rate_limit_event stream_event tag tool_progress tool_use_summary worktree-state";

pub(super) const FORMAT: Registration = Registration {
    relatives,
    vocabulary: vocabulary::VOCABULARY,
    homes: &[Home { variable: "CLAUDE_CONFIG_DIR", usual: ".claude", logs: "projects" }],
    look_alikes: look_alikes::LOOK_ALIKES,
    ..Registration::new("Claude Code", recognise)
};

fn recognise(record: Value) -> Option<Box<dyn Format>> {
    let has = |key: &str| record.get(key).exists();
    let is_line = match &*record.get("type").name() {
        "user" | "assistant" => has("message") && (has("uuid") || has("sessionId") || has("session_id")),
        "summary" => has("leafUuid"),
        "file-history-snapshot" => true,
        "system" if has("session_id") => has("subtype"),
        _ => has("type") && has("sessionId"),
    };
    is_line.then(|| Box::<Claude>::default() as Box<dyn Format>)
}

/// Agents' files lie in a folder named as the transcript is or, from older versions, beside it.
fn relatives(name: &str) -> Vec<Vicinity> {
    let session = name.split('.').next().unwrap_or(name);
    vec![Vicinity { folder: format!("{session}/subagents"), depth: 8 }, Vicinity { folder: ".".into(), depth: 0 }]
}

impl Format for Claude {
    fn read(&mut self, record: Value, line: u32, snapshot: &mut Snapshot) -> Result<(), Error> {
        transcript::describe(snapshot, "Claude Code");
        let (kind, time) = (record.get("type").name(), self.stamp(record));
        match &*kind {
            "user" | "assistant" | "system" | "attachment" => self.read_line(&kind, record, time, line, snapshot),
            "result" => self.read_result(record, snapshot),
            "queue-operation" => {
                self.calls.read_notice(&record.get("content").only(Kind::String).text(), time, snapshot)
            }
            "custom-title" | "ai-title" | "summary" => {
                let title =
                    record.get("customTitle").or(record.get("aiTitle")).or(record.get("summary")).only(Kind::String);
                if title.exists() && (kind == "custom-title" || !self.is_renamed) {
                    (snapshot.about.title, self.is_renamed) = (title.text(), kind == "custom-title");
                }
            }
            "api-request" => self.read_asking(record, time, snapshot),
            kind if kind.starts_with("api-request-") || UNUSED.split(' ').any(|unused| unused == kind) => {}
            kind => snapshot.warnings.pass_over(kind),
        }
        Ok(())
    }

    fn enter(&mut self, path: &str) {
        self.agents.enter(path);
    }

    fn reads_subagents_itself(&self) -> bool {
        true
    }

    fn flush(&mut self, snapshot: &mut Snapshot) {
        self.warn_of_repeats(snapshot);
        self.main.flush(snapshot);
    }

    fn is_event_log(&self) -> bool {
        true
    }

    fn stamp(&self, record: Value) -> Option<Instant> {
        date(record.get("timestamp"))
    }

    fn goes_on_with(&self, record: Value, snapshot: &Snapshot) -> Option<bool> {
        let id = session_id(record);
        id.exists().then(|| id.hash() == snapshot.about.id.hash())
    }
}

fn session_id(record: Value) -> Value {
    record.get("sessionId").or(record.get("session_id"))
}

impl Claude {
    fn read_line(&mut self, kind: &str, record: Value, time: Option<Instant>, number: u32, snapshot: &mut Snapshot) {
        let (about, original) = (&mut snapshot.about, record.get("forkedFrom").only(Kind::Object));
        if !std::mem::replace(&mut self.has_lines, true) {
            (about.id, about.created, about.folder) = (session_id(record).text(), time, record.get("cwd").text());
            (about.is_fragment, about.parent_session) =
                (record.get("isSidechain").flag(), original.get("sessionId").text());
        }
        if self.agents.has_seen(record) {
            return self.repeats.extend((!self.has_compacted).then_some(number));
        }
        if record.get("subtype").is("compact_boundary") {
            (self.has_compacted, self.repeats) = (true, Vec::new());
        }
        self.warn_of_repeats(snapshot);
        let agent = self.agents.owner_of(record, time, &self.calls, &mut self.main.ledger, snapshot);
        if agent.is_none() && matches!(kind, "user" | "assistant") && snapshot.inheriting != original.exists() {
            self.main.end_turn(snapshot);
            snapshot.inheriting = original.exists();
        }
        let line = Line { record, time, agent };
        match kind {
            "assistant" => self.read_reply(line, snapshot),
            "user" => self.read_user(line, snapshot),
            "attachment" => self.read_attachment(line, snapshot),
            _ => self.read_system(line, snapshot),
        }
    }

    fn warn_of_repeats(&mut self, snapshot: &mut Snapshot) {
        for line in self.repeats.drain(..) {
            let message = || phrase!("A line whose uuid is repeated; skipped.", "该行的 uuid 重复，已跳过。");
            snapshot.warnings.add(Some(line), true, message);
        }
    }
}
