//! pi's sessions, which OpenClaw writes too. Entries form a tree, and are shown in the order in which they were written.

mod calls;
mod entries;
mod messages;
mod nested;
mod openclaw;
mod prompts;
mod replies;
mod state;
mod vocabulary;

use crate::Error;
use crate::error::error;
use crate::json::{JsonKind, Value};
use crate::read::fields::work_id;
use crate::read::format::{Format, Home, Registration, identify_new_work};
use crate::read::transcript::{self, TurnProgress};
use crate::snapshot::{Instant, Snapshot, WorkId};
use state::{Pi, PiTurnState};

/// How many bytes of a session's id a refusal quotes.
const QUOTED_ID_BYTES: usize = 40;

pub(super) const FORMAT: Registration = Registration {
    vocabulary: vocabulary::VOCABULARY,
    homes: &[
        Home::new("PI_CODING_AGENT_DIR", ".pi/agent", "sessions"),
        Home::named_by("PI_CODING_AGENT_SESSION_DIR"),
        Home::new("OPENCLAW_STATE_DIR", ".openclaw", "agents"),
    ],
    other_name: Some(openclaw::NAME),
    database: Some(openclaw::DATABASE),
    look_alikes: openclaw::LOOK_ALIKES,
    ..Registration::new("pi", recognise)
};

fn recognise(record: Value) -> Option<Box<dyn Format>> {
    let has = |key: &str| record.get(key).exists();
    let has_entry_fields = match &*record.get("type").string() {
        "session" => has("id") && !has("createdAt"),
        "message" => record.get("message").only(JsonKind::Object).get("role").exists(),
        "model_change" => has("modelId"),
        "thinking_level_change" => has("thinkingLevel"),
        "compaction" => has("tokensBefore"),
        _ => false,
    };
    let is_entry = has_entry_fields && has("timestamp");
    let is_from_openclaw = openclaw::is_export(record) || record.get("type").is("openclaw.title");
    if is_entry || is_from_openclaw { Some(Box::<Pi>::default()) } else { None }
}

impl Format for Pi {
    fn read(&mut self, record: Value, line: u32, snapshot: &mut Snapshot) -> Result<(), Error> {
        transcript::set_format(snapshot, "pi");
        if record.get("type").is("agent_start") {
            return Err(refuse_stream(&snapshot.about.id.start(QUOTED_ID_BYTES)));
        }
        if openclaw::is_export(record) {
            self.read_export(record, line, snapshot);
        } else {
            self.read_entry(record, line, snapshot);
        }
        Ok(())
    }

    fn flush(&mut self, snapshot: &mut Snapshot) {
        self.chain.warn(snapshot);
        let is_finished = self.turn_state != PiTurnState::Working;
        self.transcript.flush_as(TurnProgress::finished_if(is_finished), snapshot);
    }

    fn is_event_log(&self) -> bool {
        true
    }

    fn stamp(&self, record: Value) -> Option<Instant> {
        entries::stamp(record)
    }

    /// A subagent's requests lie inside a result, and go with its call.
    fn work_id(&self, record: Value) -> Option<WorkId> {
        if record.get("message").only(JsonKind::Object).get("role").is("toolResult") {
            return None;
        }
        work_id(record.get("id"), self.stamp(record))
    }

    fn goes_on_with(&self, record: Value, snapshot: &Snapshot) -> Option<bool> {
        if record.get("type").is("session") {
            return Some(record.get("id").hash() == snapshot.about.id.hash());
        }
        let has_known_parent = self.entries.contains_key(&record.get("parentId").hash());
        if has_known_parent { Some(true) } else { None }
    }
}

impl Pi {
    fn read_export(&mut self, export: Value, line: u32, snapshot: &mut Snapshot) {
        snapshot.about.format = openclaw::NAME.into();
        let header = export.get("header");
        for entry in std::iter::once(header).chain(export.get("entries").items()) {
            let known_nodes = snapshot.len();
            self.read_entry(entry, line, snapshot);
            identify_new_work(self, entry, known_nodes, snapshot);
        }
    }
}

/// What `pi --mode json` prints has the session's header, and then events.
fn refuse_stream(id: &str) -> Error {
    error!(
        Unrecognised,
        "This is the output of `pi --mode json`, which is not read. Open its session: `*_{id}.jsonl` beneath `~/.pi/agent/sessions`.",
        "这是 `pi --mode json` 的输出，无法读取。请打开它的会话：`~/.pi/agent/sessions` 下的 `*_{id}.jsonl`。"
    )
}
