//! Lines that take messages out of the history. Such a message stays on show and in the totals, and is marked.

use super::messages::{StampMeaning, are_copied_together};
use super::state::Gemini;
use crate::json::{Text, Value};
use crate::read::fields::date;
use crate::snapshot::{Body, NodeId, NoteKind, Snapshot, Span};
use rustc_hash::FxHashSet;

impl Gemini {
    /// Drops the target message and all after it. A target that is not known lies before the start of this excerpt.
    pub(super) fn rewind(&mut self, target: Value, snapshot: &mut Snapshot) {
        let target_id = target.hash();
        let index = self.history.iter().rposition(|id| *id == target_id).unwrap_or(0);
        let dropped = self.history.split_off(index);
        self.drop_messages(&dropped, snapshot);
    }

    /// A patch also shortens old texts for the model. The first copies are what happened, so those stay.
    pub(super) fn read_patch(&mut self, patch: Value, snapshot: &mut Snapshot) {
        let removed: Vec<u64> = patch.get("removeIds").items().map(Value::hash).collect();
        self.drop_messages(&removed, snapshot);
    }

    pub(super) fn replace_history(&mut self, changes: Value, snapshot: &mut Snapshot) {
        self.read_new_messages(changes, snapshot);
        let kept: Vec<u64> = changes.get("messages").items().map(|message| message.get("id").hash()).collect();
        let mut latest_node = None;
        for id in &kept {
            if let Some(message) = self.messages.get_mut(id) {
                latest_node = latest_node.max(message.node);
                message.latest_node = latest_node;
                message.is_dropped = false;
            }
        }
        let kept_ids: FxHashSet<u64> = kept.iter().copied().collect();
        let mut dropped = std::mem::replace(&mut self.history, kept);
        dropped.retain(|id| !kept_ids.contains(id));
        self.drop_messages(&dropped, snapshot);
    }

    fn read_new_messages(&mut self, changes: Value, snapshot: &mut Snapshot) {
        let written_at = date(changes.get("lastUpdated"));
        let has_begun = self.last_request.is_some();
        for message in changes.get("messages").items() {
            if self.messages.contains_key(&message.get("id").hash()) {
                continue;
            }
            let is_copy = has_begun && are_copied_together(date(message.get("timestamp")), written_at);
            let stamp_meaning = if is_copy { StampMeaning::WhenCopied } else { StampMeaning::WhenSaid };
            self.read_message(message, stamp_meaning, snapshot);
        }
    }

    /// Notes a rewind if the latest request or person's message is among those dropped.
    fn drop_messages(&mut self, ids: &[u64], snapshot: &mut Snapshot) {
        let latest_dropped = self.mark_dropped(ids);
        self.trim_history();
        // What a compaction drops is summed up, and not undone.
        let is_compaction = self.compaction.is_some();
        self.compaction = None;
        let latest_kept = self.latest_node();
        if is_compaction || latest_dropped.is_none() || latest_dropped < latest_kept {
            return;
        }

        // The last kept message is a notice that came after the dropped one, so the turn that was rewound to is
        // unknown.
        let is_end_hidden = latest_dropped == latest_kept;
        let label = if is_end_hidden { String::new() } else { turn_number(latest_kept, snapshot).to_string() };
        let turn = self.transcript.tracker.find_or_start_turn(snapshot, None);
        let note = Body::note(NoteKind::Rewound, Text::from(label.as_str()), Vec::new());
        snapshot.add(Some(turn), Span::ended(None), note);
    }

    /// Returns the latest node among the messages that were not dropped already.
    fn mark_dropped(&mut self, ids: &[u64]) -> Option<NodeId> {
        let mut latest_node = None;
        for id in ids {
            if let Some(message) = self.messages.get_mut(id)
                && !message.is_dropped
            {
                message.is_dropped = true;
                latest_node = latest_node.max(message.node);
            }
        }
        latest_node
    }

    /// Takes dropped and unknown messages off the end of the history.
    fn trim_history(&mut self) {
        while let Some(last_id) = self.history.last()
            && self.messages.get(last_id).is_none_or(|message| message.is_dropped)
        {
            self.history.pop();
        }
    }
}

/// The number of the turn that holds a node, or 0 if there is none.
fn turn_number(node: Option<NodeId>, snapshot: &Snapshot) -> u32 {
    let Some(root) = node.and_then(|node| snapshot.ancestors(node).last()) else { return 0 };
    match snapshot[root].body {
        Body::Turn { number, .. } => number,
        _ => 0,
    }
}
