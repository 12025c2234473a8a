//! Compactions, in which the model sums up the conversation so far.

use super::state::{Copilot, CopilotEvent};
use crate::json::Text;
use crate::read::fields::parts;
use crate::snapshot::{Body, NodeId, NoteKind, Snapshot, Span};

impl Copilot {
    pub(super) fn start_compaction(&mut self, event: CopilotEvent, snapshot: &mut Snapshot) {
        let note = self.add_compaction(Span::started(event.time), event, snapshot);
        self.agents[event.agent].open_compaction = Some(note);
    }

    pub(super) fn end_compaction(&mut self, event: CopilotEvent, snapshot: &mut Snapshot) {
        let data = event.data;
        let note = match self.agents[event.agent].open_compaction.take() {
            Some(note) => note,
            None => self.add_compaction(Span::ended(None), event, snapshot),
        };
        snapshot.settle(note, event.time);
        // The next step waited for a compaction that ran between steps.
        let ran_between_steps = !self.is_in_step && snapshot[note].span.start() >= self.transcript.last_stamp;
        if event.is_from_main_agent() && ran_between_steps {
            self.mark_active(event);
        }
        self.count_compaction(note, data.get("compactionTokensUsed"), snapshot);
        let summary_or_error = data.get("summaryContent").or(data.get("error"));
        snapshot.edit_note(note, |note| {
            note.parts = parts(summary_or_error).collect();
            note.failed = data.get("success").raw() == b"false";
        });
    }

    fn add_compaction(&mut self, span: Span, event: CopilotEvent, snapshot: &mut Snapshot) -> NodeId {
        if event.is_from_main_agent() && self.is_finished && !self.is_in_step {
            self.end_turn(snapshot);
        }
        let body = Body::note(NoteKind::Compaction, Text::default(), Vec::new());
        let note = self.add_node(span, body, event, snapshot);
        self.awaiting_total.push(note);
        note
    }
}
