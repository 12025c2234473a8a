//! The parent's history, with which a fork or a subagent may begin. Its stamps are not timings.

use super::state::{BURST, Codex, History, Turn};
use crate::json::{Kind, Text, Value};
use crate::snapshot::{Instant, NodeId, Reason, Revision, Snapshot, Span};

impl History {
    pub fn begin(&mut self, header: Value, snapshot: &mut Snapshot) {
        self.own_from = header.get("subagent_history_start_ordinal").whole();
        snapshot.inheriting = header.get("forked_from_id").exists() || self.own_from.is_some();
    }
}

/// The time at the start of a version 7 UUID, as text that sorts.
fn birth(id: &Text) -> Option<&[u8]> {
    id.raw().get(..13).filter(|_| id.raw().get(13..15) == Some(b"-7"))
}

pub(super) fn forget_stamps(since: Revision, snapshot: &mut Snapshot) {
    let copied: Vec<NodeId> = snapshot.touched_since(since).filter(|id| snapshot[*id].inherited).collect();
    for id in copied {
        snapshot.set_span(id, Span::unknown(Reason::Copied));
    }
}

impl Codex {
    /// Finds where the copy begins and ends: by ordinal, by the age of a turn's id, or else by a pause.
    pub(super) fn follow_copy(&mut self, record: Value, written: Option<Instant>, snapshot: &mut Snapshot) {
        let history = &mut self.history;
        let pause = std::mem::replace(&mut history.last_written, written).and_then(|last| written?.since(last));
        if history.is_over || !(snapshot.inheriting || snapshot.about.is_subagent) {
            return;
        }
        let turn = record.get("payload").only(Kind::Object).get("turn_id").only(Kind::String).text();
        let by_id = birth(&turn).zip(birth(&snapshot.about.id)).map(|(turn, session)| turn >= session);
        let by_ordinal = history.own_from.and_then(|first| Some(record.get("ordinal").whole()? >= first));
        history.has_compared_turn_ids |= by_id.is_some();
        let by_pause = snapshot.inheriting && !history.has_compared_turn_ids && pause > Some(BURST);
        if by_id == Some(true) || by_ordinal.unwrap_or(by_pause) {
            history.is_over = true;
            if snapshot.inheriting {
                self.transcript.end_turn(snapshot);
                (self.reply, self.transcript.last, snapshot.inheriting) = (None, written, false);
                self.turn = Turn::default();
            }
        } else if by_id == Some(false) && !snapshot.inheriting {
            // Nothing but this older turn shows that the subagent began with a copy.
            snapshot.inherit_all();
            snapshot.inheriting = true;
            forget_stamps(Revision::default(), snapshot);
        }
    }
}
