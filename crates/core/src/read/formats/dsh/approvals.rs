//! The waits for a person to allow a call.

use super::event::DshEvent;
use super::state::Dsh;
use crate::json::{Text, Value};
use crate::snapshot::{Body, NodeId, NoteKind, Snapshot, Span};

/// How many of a call's ancestors are climbed to find its turn.
const ANCESTORS_CLIMBED: usize = 64;

impl Dsh {
    pub(super) fn ask_approval(&mut self, event: DshEvent, snapshot: &mut Snapshot) {
        let data = event.data;
        let parent = self.tracker.current_parent(snapshot);
        let parts = vec![data.get("toolName").text(), data.get("reason").payload()];
        let body = Body::note(NoteKind::Approval, Text::default(), parts);
        let note = snapshot.add(Some(parent), Span::started(event.time), body);
        let call = self.call_to_approve(data.get("callId"), note, snapshot);
        snapshot.edit_note(note, |note| note.about = call);
        self.open_approvals.insert(data.get("id").hash(), note);
    }

    pub(super) fn decide_approval(&mut self, event: DshEvent, snapshot: &mut Snapshot) {
        let Some(note) = self.open_approvals.remove(&event.data.get("id").hash()) else { return };
        snapshot.settle(note, event.time);
        snapshot.edit_note(note, |note| note.label = event.data.get("outcome").payload());
    }

    fn call_to_approve(&mut self, call_id: Value, note: NodeId, snapshot: &Snapshot) -> Option<NodeId> {
        if !call_id.exists() {
            return None;
        }
        let call = self.tools.find_call(call_id.hash(), snapshot)?;
        let turn = snapshot.ancestors(note).last()?;
        // A call of an earlier turn only shares the id.
        is_in_turn(call, turn, snapshot).then_some(call)
    }
}

/// For a very deep call, it is enough that it came after the turn began.
fn is_in_turn(call: NodeId, turn: NodeId, snapshot: &Snapshot) -> bool {
    let Some(highest) = snapshot.ancestors(call).take(ANCESTORS_CLIMBED).last() else { return false };
    let is_very_deep = snapshot[highest].links.parent.is_some();
    highest == turn || (is_very_deep && highest > turn)
}
