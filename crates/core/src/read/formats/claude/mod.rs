//! Claude Code's transcripts, and its `stream-json` output. A subagent's calls are sub-calls of the call that started it.

mod background;
mod calls;
mod conversation;
mod cost;
mod look_alikes;
mod prompts;
mod replies;
mod state;
mod stream;
mod subagents;
mod system;
mod tokens;
mod vocabulary;

use crate::Error;
use crate::json::{JsonKind, Value};
use crate::read::fields::{date, work_id};
use crate::read::format::{Format, Home, NearbyFolder, Registration};
use crate::read::source::file_name;
use crate::read::transcript::{self, TurnProgress};
use crate::snapshot::{Instant, Snapshot, WorkId};
use conversation::session_id;
use state::Claude;

const NAME: &str = "Claude Code";

/// Types of line that say nothing of what was done, or that repeat it.
const UNUSED_TYPES: &[&str] = &[
    "agent-color",
    "agent-name",
    "agent-setting",
    "atis-latch",
    "attribution-snapshot",
    "auth_status",
    "content-replacement",
    "control_request",
    "control_response",
    "file-history-delta",
    "file-history-snapshot",
    "last-prompt",
    "mode",
    "permission-mode",
    "pr-link",
    "progress",
    "rate_limit_event",
    "stream_event",
    "tag",
    "tool_progress",
    "tool_use_summary",
    "tools-used",
    "worktree-state",
];

/// How many levels beneath a session's `subagents` folder are searched.
const SUBAGENT_FOLDER_DEPTH: u32 = 8;
const UUID_GROUP_LENGTHS: [usize; 5] = [8, 4, 4, 4, 12];

pub(super) const FORMAT: Registration = Registration {
    relatives,
    has_side_agents: true,
    id_in_name,
    vocabulary: vocabulary::VOCABULARY,
    homes: &[Home::new("CLAUDE_CONFIG_DIR", ".claude", "projects")],
    look_alikes: look_alikes::LOOK_ALIKES,
    ..Registration::new(NAME, recognise)
};

fn recognise(record: Value) -> Option<Box<dyn Format>> {
    let has = |key: &str| record.get(key).exists();
    let is_claude = match &*record.get("type").string() {
        "user" | "assistant" => has("message") && (has("uuid") || has("sessionId") || has("session_id")),
        "summary" => has("leafUuid"),
        "file-history-snapshot" => true,
        "system" if has("session_id") => has("subtype"),
        _ => has("type") && has("sessionId"),
    };
    if is_claude { Some(Box::<Claude>::default()) } else { None }
}

/// Subagents' files lie in a folder named as the transcript is or, from older versions, beside the transcript.
fn relatives(path: &str) -> Vec<NearbyFolder> {
    let folder = format!("{}/subagents", stem(file_name(path)));
    vec![NearbyFolder::new(folder, SUBAGENT_FOLDER_DEPTH)]
}

/// The lines that a resume copies may keep the old session's id, and the file is named for the new one.
fn id_in_name(name: &str) -> Option<&str> {
    let id = stem(name);
    let is_uuid = id.split('-').map(str::len).eq(UUID_GROUP_LENGTHS);
    is_uuid.then_some(id)
}

fn stem(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

impl Format for Claude {
    fn read(&mut self, record: Value, line_number: u32, snapshot: &mut Snapshot) -> Result<(), Error> {
        transcript::set_format(snapshot, NAME);
        let kind = record.get("type").string();
        let time = self.stamp(record);
        match &*kind {
            "user" | "assistant" | "system" | "attachment" => {
                self.read_conversation_line(&kind, record, time, line_number, snapshot);
            }
            "result" => self.read_stream_result(record, snapshot),
            "queue-operation" => {
                let content = record.get("content").only(JsonKind::String).text();
                self.calls.read_task_notification(&content, time, snapshot);
            }
            "custom-title" | "ai-title" | "summary" => self.read_title(&kind, record, snapshot),
            "api-request" => self.read_api_request(record, time, snapshot),
            "api-request-shape" => self.has_new_request_shape = true,
            "call-started" => self.read_call_started(record, time),
            "cost-state" => self.read_cost_state(record, snapshot),
            kind if kind.starts_with("api-request-") || UNUSED_TYPES.contains(&kind) => {}
            kind => snapshot.warnings.count_unknown_type(kind),
        }
        self.chain.add(record.get("uuid"));
        Ok(())
    }

    fn enter(&mut self, path: &str) {
        self.subagents.enter_file(path);
        // The session's own file came first. Even if it had no line, a subagent's line must not describe the session.
        self.is_past_first_line = true;
    }

    fn reads_subagents_itself(&self) -> bool {
        true
    }

    fn flush(&mut self, snapshot: &mut Snapshot) {
        self.warn_of_repeated_lines(snapshot);
        self.chain.warn(snapshot);
        // A stream leaves a subagent's answer out.
        snapshot.about.has_unended_subagent = !self.is_stream && !self.subagents.have_all_ended(snapshot);
        // A stream's turn ends only with its result.
        let is_finished = !self.is_stream && self.looks_finished(snapshot);
        self.main.flush_as(TurnProgress::finished_if(is_finished), snapshot);
    }

    fn is_event_log(&self) -> bool {
        true
    }

    fn stamp(&self, record: Value) -> Option<Instant> {
        date(record.get("timestamp"))
    }

    fn work_id(&self, record: Value) -> Option<WorkId> {
        let reply_id = record.get("message").only(JsonKind::Object).get("id");
        work_id(reply_id.or(record.get("uuid")), self.stamp(record))
    }

    fn goes_on_with(&self, record: Value, snapshot: &Snapshot) -> Option<bool> {
        let id = session_id(record);
        id.exists().then(|| id.hash() == snapshot.about.id.hash())
    }
}

impl Claude {
    /// A title that the person chose is replaced only by another such title.
    fn read_title(&mut self, kind: &str, record: Value, snapshot: &mut Snapshot) {
        let title = record.get("customTitle").or(record.get("aiTitle")).or(record.get("summary"));
        let is_custom = kind == "custom-title";
        if title.kind() == JsonKind::String && (is_custom || !self.has_custom_title) {
            snapshot.about.title = title.text();
            self.has_custom_title = is_custom;
        }
    }
}
