//! What is done for every line of the conversation: skipping a repeat, finding its subagent, and noticing a lost line.

use super::state::{Claude, ConversationLine};
use super::stream::is_stream_record;
use crate::json::{JsonKind, Value};
use crate::phrase::phrase;
use crate::read::transcript::TurnProgress;
use crate::snapshot::{About, Instant, Snapshot};

pub(super) fn session_id(record: Value) -> Value {
    record.get("sessionId").or(record.get("session_id"))
}

/// Where a line was copied from, if it is part of the history with which a fork begins.
fn forked_from(record: Value) -> Value {
    record.get("forkedFrom").only(JsonKind::Object)
}

fn describe_session(first_record: Value, time: Option<Instant>, about: &mut About) {
    about.id = session_id(first_record).text();
    about.created = time;
    about.folder = first_record.get("cwd").text();
    about.is_fragment = first_record.get("isSidechain").flag();
    about.parent_session = forked_from(first_record).get("sessionId").text();
}

impl Claude {
    pub(super) fn read_conversation_line(
        &mut self,
        kind: &str,
        record: Value,
        time: Option<Instant>,
        line_number: u32,
        snapshot: &mut Snapshot,
    ) {
        let is_first = !self.is_past_first_line;
        if is_first {
            self.is_past_first_line = true;
            self.is_stream = is_stream_record(record);
            describe_session(record, time, &mut snapshot.about);
        }

        if self.subagents.has_seen(record) {
            if !self.has_compacted {
                self.repeated_lines.push(line_number);
            }
            return;
        }
        if record.get("subtype").is("compact_boundary") {
            self.has_compacted = true;
            self.repeated_lines.clear();
        }
        self.warn_of_repeated_lines(snapshot);

        let subagent = self.subagents.owner_of(record, time, &self.calls, &mut self.main.tracker, snapshot);
        if subagent.is_none() && matches!(kind, "user" | "assistant") {
            self.follow_copied_history(record, snapshot);
        }
        let line = ConversationLine { record, time, subagent };
        // A transcript that goes on from another file begins with a prompt whose parent is in that file.
        let begins_file = is_first || subagent.is_some_and(|index| self.subagents[index].last_time.is_none());
        if !(begins_file && kind == "user") {
            self.follow_parent(line, line_number, snapshot);
        }

        match kind {
            "assistant" => self.read_reply(line, snapshot),
            "user" => self.read_user(line, snapshot),
            "attachment" => self.read_attachment(line, snapshot),
            _ => self.read_system(line, snapshot),
        }
    }

    /// Ends the turn where a fork's copied history begins or ends.
    fn follow_copied_history(&mut self, record: Value, snapshot: &mut Snapshot) {
        let is_copied = forked_from(record).exists();
        if snapshot.inheriting != is_copied {
            self.main.end_turn(snapshot);
            snapshot.inheriting = is_copied;
        }
    }

    fn follow_parent(&mut self, line: ConversationLine, line_number: u32, snapshot: &mut Snapshot) {
        let has_parent = self.chain.follow(line.record.get("parentUuid"), line_number, snapshot);
        if !has_parent && line.subagent.is_none() {
            let is_finished = self.looks_finished(snapshot);
            self.main.end_turn_at_gap(TurnProgress::finished_if(is_finished), snapshot);
        }
    }

    pub(super) fn looks_finished(&self, snapshot: &Snapshot) -> bool {
        self.is_interrupted || (!self.expects_call && self.main.looks_finished(snapshot))
    }

    pub(super) fn warn_of_repeated_lines(&mut self, snapshot: &mut Snapshot) {
        for line_number in self.repeated_lines.drain(..) {
            let message = || phrase!("A line whose uuid is repeated; skipped.", "该行的 uuid 重复，已跳过。");
            snapshot.warnings.skip_without_loss(Some(line_number), message);
        }
    }
}
