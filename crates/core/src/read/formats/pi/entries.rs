//! One entry of a session: where it stands in the tree of entries, and what its type calls for.

use super::messages::{billing, usage};
use super::openclaw;
use super::state::{Pi, PiEntryPosition};
use crate::json::{Text, Value};
use crate::phrase::phrase;
use crate::read::fields::{date, parts};
use crate::snapshot::{Body, Instant, NoteKind, Snapshot};

/// Types of entry that say nothing of what was done.
const IGNORED_TYPES: [&str; 4] = ["context_edit", "custom", "label", "model_change"];

pub(super) fn stamp(entry: Value) -> Option<Instant> {
    date(entry.get("timestamp"))
}

impl Pi {
    pub(super) fn read_entry(&mut self, entry: Value, line: u32, snapshot: &mut Snapshot) {
        let kind = entry.get("type").string();
        let time = stamp(entry);
        let id = entry.get("id");
        if snapshot.about.format != openclaw::NAME && openclaw::wrote(entry) {
            snapshot.about.format = openclaw::NAME.into();
        }
        if kind == "session" {
            read_header(entry, time, snapshot);
            self.chain.add(id);
            return;
        }
        if id.exists() && self.entries.contains_key(&id.hash()) {
            let message = || phrase!("An entry whose id is repeated; skipped.", "该条目的 id 重复，已跳过。");
            snapshot.warnings.skip_without_loss(Some(line), message);
            return;
        }
        self.follow_fork(time, snapshot);
        self.chain.follow(entry.get("parentId"), line, snapshot);
        self.chain.add(id);
        self.follow_branch(entry, snapshot);
        self.apply(&kind, entry, time, snapshot);
        if id.exists() {
            if kind == "message" {
                self.message_count += 1;
            }
            let turn = self.transcript.tracker.turn_number();
            self.entries.insert(id.hash(), PiEntryPosition { message_count: self.message_count, turn });
        }
    }

    /// A fork begins with its parent's entries, which keep their stamps.
    fn follow_fork(&mut self, time: Option<Instant>, snapshot: &mut Snapshot) {
        if time.is_none() {
            return;
        }
        let is_fork = !snapshot.about.parent_session.is_empty();
        let has_only_copies = snapshot.inheriting || snapshot.is_empty();
        let is_copy = is_fork && has_only_copies && time < snapshot.about.created;
        if is_copy != snapshot.inheriting {
            self.end_turn(time, snapshot);
            snapshot.inheriting = is_copy;
        }
    }

    /// An entry whose parent lies before the latest message has left that message behind.
    fn follow_branch(&mut self, entry: Value, snapshot: &mut Snapshot) {
        let Some(parent) = self.position_of(entry.get("parentId")) else { return };
        if parent.message_count < self.message_count {
            self.end_turn(None, snapshot);
            let last_kept_turn = Text::from(parent.turn.to_string().as_str());
            self.append(Body::note(NoteKind::Rewound, last_kept_turn, Vec::new()), None, snapshot);
        }
    }

    /// A parent of `null` is the session's start.
    fn position_of(&self, parent_id: Value) -> Option<PiEntryPosition> {
        if parent_id.raw() == b"null" {
            return Some(PiEntryPosition::default());
        }
        self.entries.get(&parent_id.hash()).copied()
    }

    fn apply(&mut self, kind: &str, entry: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        match kind {
            "message" => self.read_message(entry.get("message"), time, snapshot),
            "custom_message" => self.read_custom_message(entry, time, snapshot),
            "compaction" => {
                self.end_turn_if_finished(time, snapshot);
                self.add_note_with_usage(NoteKind::Compaction, Text::default(), entry, time, snapshot);
            }
            "branch_summary" => {
                self.end_turn_if_finished(time, snapshot);
                self.add_note_with_usage(NoteKind::Context, "branch summary".into(), entry, time, snapshot);
            }
            "usage" => self.add_note_with_usage(NoteKind::Usage, entry.get("kind").text(), entry, None, snapshot),
            "reset" => {
                self.end_turn(time, snapshot);
                let reason = parts(entry.get("reason")).collect();
                self.add_context("reset".into(), reason, None, snapshot);
            }
            "session_info" | "openclaw.title" => snapshot.about.title = entry.get("name").text(),
            "thinking_level_change" => self.effort = entry.get("thinkingLevel").text(),
            _ if IGNORED_TYPES.contains(&kind) => {}
            _ => snapshot.warnings.count_unknown_type(kind),
        }
    }

    fn read_message(&mut self, message: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        match &*message.get("role").string() {
            "user" => self.read_prompt(message, time, snapshot),
            // OpenClaw keeps what it sent to a chat as a reply that no model wrote.
            "assistant" if message.get("provider").is("openclaw") => {
                let label = message.get("model").text();
                let texts = parts(message.get("content")).collect();
                self.append(Body::note(NoteKind::Context, label, texts), None, snapshot);
            }
            "assistant" => self.read_reply(message, time, snapshot),
            "toolResult" => self.settle_call(message, time, snapshot),
            "system" => self.read_system_message(message, time, snapshot),
            "bashExecution" => {
                let texts = parts(message.get("command")).chain(parts(message.get("output"))).collect();
                self.add_context("!".into(), texts, time, snapshot);
            }
            "custom" | "hookMessage" => self.read_custom_message(message, time, snapshot),
            role => snapshot.warnings.count_unknown_type(&format!("message/{role}")),
        }
    }

    /// Adds an entry that may have cost tokens outside any reply. The entry's start is not logged.
    fn add_note_with_usage(
        &mut self,
        kind: NoteKind,
        label: Text,
        entry: Value,
        time: Option<Instant>,
        snapshot: &mut Snapshot,
    ) {
        let summary = parts(entry.get("summary")).collect();
        let note = self.append(Body::note(kind, label, summary), time, snapshot);
        snapshot.edit_note(note, |note| {
            note.model = entry.get("model").text().or(self.last_model.clone());
            note.usage = usage(entry.get("usage"));
            note.billing = billing(entry.get("usage"));
            note.provider = entry.get("provider").text().or(self.last_provider.clone());
        });
    }
}

fn read_header(header: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
    let about = &mut snapshot.about;
    if !about.id.is_empty() {
        return;
    }
    about.id = header.get("id").text();
    about.created = time;
    about.folder = header.get("cwd").text();
    let parent_path = header.get("parentSession").or(header.get("branchedFrom")).string();
    about.parent_session = session_id_in_path(&parent_path).into();
}

/// A session's file is named `<time>_<id>.jsonl`, or by OpenClaw `<id>.jsonl`.
fn session_id_in_path(path: &str) -> &str {
    let file_name = path.rsplit(['/', '\\']).next().unwrap_or_default();
    let stem = file_name.trim_end_matches(".jsonl");
    stem.split_once("Z_").map_or(stem, |(_, id)| id)
}
