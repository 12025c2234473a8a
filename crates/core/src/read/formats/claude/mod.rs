//! Claude Code's transcripts, and its `stream-json` output. A subagent's calls are sub-calls of the call that started it.

mod background;
mod calls;
mod cost;
mod look_alikes;
mod prompts;
mod replies;
mod state;
mod subagents;
mod system;
mod vocabulary;

use crate::Error;
use crate::json::{Kind, Value};
use crate::phrase::phrase;
use crate::read::fields::{date, work_id};
use crate::read::format::{Format, Home, Registration, Vicinity};
use crate::read::source::file_name;
use crate::read::transcript;
use crate::snapshot::{Instant, Snapshot, WorkId};
use state::{Claude, Line, is_of_stream};

/// Types of line that say nothing of what was done, or that repeat it.
const UNUSED: &str = "agent-color agent-name agent-setting atis-latch attribution-snapshot auth_status content-replacement tools-used \
    control_request control_response file-history-delta file-history-snapshot last-prompt mode permission-mode pr-link \
    progress rate_limit_event stream_event tag tool_progress tool_use_summary worktree-state";

pub(super) const FORMAT: Registration = Registration {
    relatives,
    has_side_agents: true,
    id_in_name,
    vocabulary: vocabulary::VOCABULARY,
    homes: &[Home::new("CLAUDE_CONFIG_DIR", ".claude", "projects")],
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
fn relatives(path: &str) -> Vec<Vicinity> {
    vec![Vicinity::new(format!("{}/subagents", stem(file_name(path))), 8)]
}

/// The lines that a resume copies may keep the old session's id, and the file is named for the new one.
fn id_in_name(name: &str) -> Option<&str> {
    let id = stem(name);
    let is_uuid = id.split('-').map(str::len).eq([8, 4, 4, 4, 12]);
    is_uuid.then_some(id)
}

fn stem(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

impl Format for Claude {
    fn read(&mut self, record: Value, line: u32, snapshot: &mut Snapshot) -> Result<(), Error> {
        transcript::describe(snapshot, "Claude Code");
        let kind = record.get("type").name();
        let time = self.stamp(record);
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
            "api-request-shape" => self.has_new_shape = true,
            "call-started" => self.note_start(record, time),
            "cost-state" => self.read_cost_state(record, snapshot),
            kind if kind.starts_with("api-request-") || UNUSED.split(' ').any(|unused| unused == kind) => {}
            kind => snapshot.warnings.pass_over(kind),
        }
        self.chain.add(record.get("uuid"));
        Ok(())
    }

    fn enter(&mut self, path: &str) {
        self.agents.enter(path);
        // The session's own file came first. If it had no line, a subagent's does not take its place.
        self.has_lines = true;
    }

    fn reads_subagents_itself(&self) -> bool {
        true
    }

    fn flush(&mut self, snapshot: &mut Snapshot) {
        self.warn_of_repeats(snapshot);
        self.chain.warn(snapshot);
        // A stream leaves a subagent's answer out.
        snapshot.about.has_unended_subagent = !self.is_stream && !self.agents.have_all_ended(snapshot);
        // A stream's turn ends with its result.
        self.main.flush_as(!self.is_stream && self.looks_finished(snapshot), snapshot);
    }

    fn is_event_log(&self) -> bool {
        true
    }

    fn stamp(&self, record: Value) -> Option<Instant> {
        date(record.get("timestamp"))
    }

    fn work_id(&self, record: Value) -> Option<WorkId> {
        let reply_id = record.get("message").only(Kind::Object).get("id");
        work_id(reply_id.or(record.get("uuid")), self.stamp(record))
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
        let about = &mut snapshot.about;
        let original = record.get("forkedFrom").only(Kind::Object);
        let is_first = !std::mem::replace(&mut self.has_lines, true);
        if is_first {
            self.is_stream = is_of_stream(record);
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
        // A transcript that goes on from another file begins with a prompt whose parent is there.
        let begins_file = is_first || agent.is_some_and(|agent| self.agents[agent].last.is_none());
        if !(begins_file && kind == "user") {
            self.follow_parent(line, number, snapshot);
        }
        match kind {
            "assistant" => self.read_reply(line, snapshot),
            "user" => self.read_user(line, snapshot),
            "attachment" => self.read_attachment(line, snapshot),
            _ => self.read_system(line, snapshot),
        }
    }

    fn follow_parent(&mut self, line: Line, number: u32, snapshot: &mut Snapshot) {
        let has_parent = self.chain.follow(line.record.get("parentUuid"), number, snapshot);
        if !has_parent && line.agent.is_none() {
            self.main.end_turn_at_gap(self.looks_finished(snapshot), snapshot);
        }
    }

    fn looks_finished(&self, snapshot: &Snapshot) -> bool {
        self.is_interrupted || (!self.promises_call && self.main.looks_finished(snapshot))
    }

    fn warn_of_repeats(&mut self, snapshot: &mut Snapshot) {
        for line in self.repeats.drain(..) {
            let message = || phrase!("A line whose uuid is repeated; skipped.", "该行的 uuid 重复，已跳过。");
            snapshot.warnings.skip_without_loss(Some(line), message);
        }
    }
}
