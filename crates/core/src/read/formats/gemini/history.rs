//! Lines that take messages out of the history. What they took stays on show and in the totals, and is marked.

use super::state::Gemini;
use crate::json::{Text, Value};
use crate::read::fields::date;
use crate::snapshot::{Body, Instant, Length, NoteKind, Snapshot, Span};
use rustc_hash::FxHashSet;

/// Messages that are copied together are stamped within this of each other.
const COPYING: Length = Length::from_milliseconds(1000);

pub(super) fn are_written_together(earlier: Option<Instant>, later: Option<Instant>) -> bool {
    later.zip(earlier).is_some_and(|(later, earlier)| later.since(earlier).unwrap_or_default() <= COPYING)
}

impl Gemini {
    /// Drops that message and all after it. One that is not here lies before the start of this excerpt.
    pub(super) fn rewind(&mut self, first: Value, snapshot: &mut Snapshot) {
        let first = first.hash();
        let place = self.history.iter().rposition(|id| *id == first).unwrap_or(0);
        let dropped = self.history.split_off(place);
        self.drop_messages(dropped, snapshot);
    }

    /// A patch also shortens old texts for the model. The first copies are what happened, so those stay.
    pub(super) fn read_patch(&mut self, patch: Value, snapshot: &mut Snapshot) {
        self.drop_messages(patch.get("removeIds").items().map(Value::hash).collect(), snapshot);
    }

    pub(super) fn replace_history(&mut self, changes: Value, snapshot: &mut Snapshot) {
        let messages = changes.get("messages").items();
        let written = date(changes.get("lastUpdated"));
        let has_begun = self.last_request.is_some();
        for message in messages.clone() {
            if !self.seen.contains_key(&message.get("id").hash()) {
                let is_copy = has_begun && are_written_together(date(message.get("timestamp")), written);
                self.read_message(message, is_copy, snapshot);
            }
        }
        let kept: Vec<u64> = messages.map(|message| message.get("id").hash()).collect();
        let mut latest = None;
        for id in &kept {
            if let Some(seen) = self.seen.get_mut(id) {
                latest = latest.max(seen.said);
                (seen.latest, seen.is_dropped) = (latest, false);
            }
        }
        let is_kept: FxHashSet<u64> = kept.iter().copied().collect();
        let mut dropped = std::mem::replace(&mut self.history, kept);
        dropped.retain(|id| !is_kept.contains(id));
        self.drop_messages(dropped, snapshot);
    }

    /// It is a rewind if the last thing said is among them. What a compaction drops is summed up, and not undone.
    fn drop_messages(&mut self, ids: Vec<u64>, snapshot: &mut Snapshot) {
        let mut last_dropped = None;
        for id in ids {
            if let Some(seen) = self.seen.get_mut(&id).filter(|seen| !seen.is_dropped) {
                (seen.is_dropped, last_dropped) = (true, last_dropped.max(seen.said));
            }
        }
        while self.history.pop_if(|id| self.seen.get(id).is_none_or(|seen| seen.is_dropped)).is_some() {}
        let latest = self.latest_said();
        if self.compaction.take().is_none() && last_dropped.is_some() && last_dropped >= latest {
            let label = match latest.and_then(|said| snapshot.ancestors(said).last()).map(|turn| &snapshot[turn].body) {
                // A notice that outlived what it followed hides where the history now ends.
                _ if last_dropped == latest => String::new(),
                Some(Body::Turn { number, .. }) => number.to_string(),
                _ => "0".into(),
            };
            let turn = self.transcript.ledger.turn(snapshot, None);
            snapshot.add(Some(turn), Span::ended(None), Body::note(NoteKind::Rewound, Text::from(&*label), Vec::new()));
        }
    }
}
