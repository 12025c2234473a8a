//! The parent's history, with which a fork or a subagent may begin. The stamps of such a copy are not timings.

use super::state::{Codex, CodexCopiedHistory, CodexTurn, WRITTEN_TOGETHER_WITHIN, pause_between};
use crate::json::{JsonKind, Text, Value};
use crate::snapshot::{Instant, NoLengthReason, NodeId, Revision, Snapshot, Span};

/// A version 7 UUID begins with its time, in this many characters.
const UUID_TIME_LENGTH: usize = 13;

impl CodexCopiedHistory {
    pub fn read_header(&mut self, header: Value, snapshot: &mut Snapshot) {
        self.first_own_ordinal = header.get("subagent_history_start_ordinal").whole();
        snapshot.inheriting = header.get("forked_from_id").exists() || self.first_own_ordinal.is_some();
    }

    /// Whether a record is the session's own, if the ordinals show that.
    fn is_own_by_ordinal(&self, record: Value) -> Option<bool> {
        let first_own = self.first_own_ordinal?;
        let ordinal = record.get("ordinal").whole()?;
        Some(ordinal >= first_own)
    }
}

/// Whether a record is the session's own, if the age of its turn's id shows that.
fn is_own_by_turn_id(record: Value, session_id: &Text) -> Option<bool> {
    let turn_id = record.get("payload").only(JsonKind::Object).get("turn_id").only(JsonKind::String).text();
    Some(uuid_time(&turn_id)? >= uuid_time(session_id)?)
}

/// The time at the start of a version 7 UUID, as text that sorts.
fn uuid_time(id: &Text) -> Option<&[u8]> {
    let (time, rest) = id.raw().split_at_checked(UUID_TIME_LENGTH)?;
    rest.starts_with(b"-7").then_some(time)
}

pub(super) fn clear_copied_spans(since: Revision, snapshot: &mut Snapshot) {
    let copied: Vec<NodeId> = snapshot.touched_since(since).filter(|id| snapshot[*id].inherited).collect();
    for id in copied {
        snapshot.set_span(id, Span::unknown(NoLengthReason::Copied));
    }
}

impl Codex {
    /// Finds where the copy begins and ends: by ordinal, by the age of a turn's id, or else by a pause.
    pub(super) fn follow_copied_history(
        &mut self,
        record: Value,
        written_at: Option<Instant>,
        snapshot: &mut Snapshot,
    ) {
        let history = &mut self.copied_history;
        let pause = pause_between(history.last_written_at, written_at);
        history.last_written_at = written_at;
        let may_have_copy = snapshot.inheriting || snapshot.about.is_subagent;
        if history.is_over || !may_have_copy {
            return;
        }

        let own_by_turn_id = is_own_by_turn_id(record, &snapshot.about.id);
        let own_by_ordinal = history.is_own_by_ordinal(record);
        history.has_compared_turn_ids |= own_by_turn_id.is_some();
        let own_by_pause =
            snapshot.inheriting && !history.has_compared_turn_ids && pause > Some(WRITTEN_TOGETHER_WITHIN);
        if own_by_turn_id == Some(true) || own_by_ordinal.unwrap_or(own_by_pause) {
            self.end_copied_history(written_at, snapshot);
        } else if own_by_turn_id == Some(false) && !snapshot.inheriting {
            // Nothing but this older turn shows that the subagent began with a copy.
            snapshot.mark_all_inherited();
            snapshot.inheriting = true;
            clear_copied_spans(Revision::default(), snapshot);
        }
    }

    fn end_copied_history(&mut self, written_at: Option<Instant>, snapshot: &mut Snapshot) {
        self.copied_history.is_over = true;
        if snapshot.inheriting {
            self.transcript.end_turn(snapshot);
            self.transcript.last_stamp = written_at;
            self.reply = None;
            self.turn = CodexTurn::default();
            snapshot.inheriting = false;
        }
    }
}
