//! `opencode export`: one object with a whole session.
//!
//! A message is `{info, parts}`. In OpenCode 2 it is flat, and its parts are its `content`.

mod prompts;
mod replies;

use super::fields::{OutputCounting, error_text, time_in_id, usage};
use super::steps::{StepBuilder, set_format};
use crate::Error;
use crate::json::{JsonKind, Text, Value};
use crate::phrase::phrase;
use crate::read::fields::{milliseconds, work_id};
use crate::read::format::Format;
use crate::snapshot::{Billing, Bound, Instant, NodeId, NoteKind, Snapshot, Span};

/// A fork has copied its history within this time.
const MAX_COPYING_NANOSECONDS: i64 = 600_000_000_000;
const VERSIONS_WITH_REASONING_IN_OUTPUT: [&str; 3] = ["0.", "1.0.", "1.1."];

pub(super) fn is_export(record: Value) -> bool {
    let has_session_id = record.get("info").get("id").string_bytes().starts_with(b"ses_");
    has_session_id && record.get("messages").kind() == JsonKind::List
}

#[derive(Default)]
pub(super) struct OpenCodeExport {
    steps: StepBuilder,
    output_counting: OutputCounting,
    /// The hash of the record that holds the session.
    record_hash: u64,
    is_fork: bool,
    /// The hash of the id of the first message that `/undo` took back.
    first_undone: Option<u64>,
    /// OpenCode 2's last compaction, while its end is not known.
    unended_compaction: Option<NodeId>,
    /// OpenCode 1's last compaction, until the reply that writes its summary.
    compaction_awaiting_summary: Option<NodeId>,
    /// The open turn already shows a failure or an abort.
    has_ended_early: bool,
}

impl Format for OpenCodeExport {
    fn read(&mut self, record: Value, line: u32, snapshot: &mut Snapshot) -> Result<(), Error> {
        if snapshot.about.format.is_empty() {
            self.record_hash = record.json().hash();
            self.read_session(record.get("info"), snapshot);
            self.read_messages(record.get("messages"), snapshot);
        } else if snapshot.is_empty() && record.get("info").is_missing() && record.get("messages").exists() {
            // The database gives the messages on a line of their own.
            self.read_messages(record.get("messages"), snapshot);
        } else {
            self.skip_extra_record(record, line, snapshot);
        }
        Ok(())
    }

    fn goes_on_with(&self, _record: Value, _snapshot: &Snapshot) -> Option<bool> {
        Some(false)
    }
}

impl OpenCodeExport {
    fn skip_extra_record(&self, record: Value, line: u32, snapshot: &mut Snapshot) {
        let message = || {
            phrase!(
                "A record after the exported session; skipped. Keep each export in a file of its own.",
                "导出的会话之后还有记录，已跳过。请将每份导出保存为单独的文件。"
            )
        };
        let is_repeat = record.json().hash() == self.record_hash;
        if is_repeat {
            snapshot.warnings.skip_without_loss(Some(line), message);
        } else {
            snapshot.warnings.skip_lazily(Some(line), message);
        }
    }

    fn read_session(&mut self, session: Value, snapshot: &mut Snapshot) {
        read_about(session, snapshot);
        let version = session.get("version").string();
        let is_early = VERSIONS_WITH_REASONING_IN_OUTPUT.iter().any(|prefix| version.starts_with(prefix));
        self.output_counting = if is_early { OutputCounting::WithReasoning } else { OutputCounting::WithoutReasoning };
        self.is_fork = session.get("fork").exists() || session.get("title").string().contains(" (fork #");
        let undone_id = session.get("revert").get("messageID");
        self.first_undone = undone_id.exists().then(|| undone_id.hash());
    }

    fn read_messages(&mut self, messages: Value, snapshot: &mut Snapshot) {
        let mut is_undone = false;
        for message in messages.items() {
            let info = message.get("info").or(message);
            let time = created_at(info);
            let is_copy = self.is_copied(info, snapshot.about.created);
            if is_copy != snapshot.inheriting {
                self.steps.end_turn(snapshot);
                snapshot.inheriting = is_copy;
            }
            let role = info.get("role").or(info.get("type"));
            self.end_compaction(role, time, snapshot);
            self.read_message(message, role, time, snapshot);
            // What `/undo` took back stays until the next prompt, and its tokens were spent.
            let is_first_undone = self.first_undone == Some(info.get("id").hash());
            is_undone |= is_first_undone;
            if is_first_undone || (is_undone && role.is("user")) {
                self.steps.add_note(NoteKind::Context, "undone".into(), Vec::new(), time, snapshot);
            }
        }
        if self.steps.is_answered || snapshot.inheriting {
            self.steps.end_turn(snapshot);
        }
        snapshot.inheriting = false;
    }

    fn read_message(&mut self, message: Value, role: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let info = message.get("info").or(message);
        let parts = message.get("parts").or(message.get("content"));
        match &*role.string() {
            "assistant" => self.read_reply(info, parts, snapshot),
            "user" => self.read_prompt(info, parts, snapshot),
            "synthetic" => self.read_notice(info, snapshot),
            "compaction" => self.read_compaction(info, snapshot),
            "idle" => self.read_idle(info, snapshot),
            "agent-switched" | "model-switched" => {}
            _ if message.kind() == JsonKind::Object => {
                let text = info.get("text").or(message).payload();
                self.steps.add_note(NoteKind::Context, role.text(), vec![text], time, snapshot);
            }
            _ => {}
        }
    }

    /// Whether a message was copied from the session that this one forks. A fork copies each message with its old
    /// stamps, under a new id. In OpenCode 1 only that, or the title, shows a fork.
    fn is_copied(&self, message: Value, session_start: Option<Instant>) -> bool {
        let Some(created) = created_at(message) else { return false };
        let Some(session_start) = session_start else { return false };
        if created >= session_start {
            return false;
        }
        if self.is_fork {
            return true;
        }
        let copied_by = session_start.shifted(MAX_COPYING_NANOSECONDS);
        let id_made_at = time_in_id(message.get("id"), Some(copied_by));
        id_made_at.is_some_and(|made_at| made_at >= session_start)
    }

    fn read_compaction(&mut self, compaction: Value, snapshot: &mut Snapshot) {
        let model = compaction.get("model").only(JsonKind::Object);
        let status = compaction.get("status");
        let error = compaction.get("error");
        let text = if error.exists() { error_text(error) } else { compaction.get("summary").payload() };
        let note = self.steps.add_note(NoteKind::Compaction, Text::default(), vec![text], None, snapshot);
        snapshot.edit_note(note, |note| {
            note.model = model.get("id").text();
            note.provider = model.get("providerID").text();
            note.usage = usage(compaction.get("tokens"), OutputCounting::WithoutReasoning);
            note.billing = Billing::logged(compaction.get("cost").number());
            note.failed = status.is("failed");
        });
        let start = created_at(compaction);
        snapshot.set_work_id(note, work_id(compaction.get("id"), start));
        if status.is("running") {
            snapshot.set_span(note, Span::started(start));
            self.unended_compaction = None;
        } else {
            snapshot.set_span(note, Span::between(start, None));
            self.unended_compaction = Some(note);
        }
    }

    /// A compaction has no end of its own. The agent waits for it, so a message of the agent's bounds it.
    fn end_compaction(&mut self, next_role: Value, next_time: Option<Instant>, snapshot: &mut Snapshot) {
        let Some(compaction) = self.unended_compaction.take() else { return };
        if next_role.is("assistant") || next_role.is("idle") {
            snapshot.settle(compaction, next_time);
            snapshot.edit(compaction).bound = Bound::AtMost;
        }
    }

    /// Reads the message by which OpenCode 2 says that a turn is over.
    fn read_idle(&mut self, idle: Value, snapshot: &mut Snapshot) {
        if self.steps.transcript.tracker.open_turn().is_none() {
            return;
        }
        let time = created_at(idle);
        // With a step still open, OpenCode was killed, and wrote this message when it next started.
        if !self.steps.has_open_step() {
            self.steps.advance_to(time);
            let outcome = idle.get("outcome").string();
            if outcome == "failed" && !self.has_ended_early {
                self.steps.fail_step(idle.get("error"), time, snapshot);
            } else if outcome == "interrupted" && !self.has_ended_early {
                self.steps.add_note(NoteKind::Ending, "aborted".into(), Vec::new(), time, snapshot);
            }
        }
        self.steps.end_turn(snapshot);
    }
}

fn created_at(info: Value) -> Option<Instant> {
    milliseconds(info.get("time").get("created"))
}

fn read_about(session: Value, snapshot: &mut Snapshot) {
    set_format(snapshot);
    let about = &mut snapshot.about;
    about.id = session.get("id").text();
    about.title = session.get("title").text();
    about.created = created_at(session);
    about.folder = session.get("directory").or(session.get("location").get("directory")).text();
    about.parent_session = session.get("fork").get("sessionID").text();
    let parent_id = session.get("parentID");
    if parent_id.exists() {
        about.parent_session = parent_id.text();
        about.is_subagent = true;
        about.label = about.title.clone();
    }
}
