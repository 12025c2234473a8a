//! Compaction and pruning of the model's context.

use super::event::DshEvent;
use super::fields::{error_message, usage};
use super::state::Dsh;
use crate::json::Text;
use crate::read::fields::parts;
use crate::snapshot::{Body, NodeId, NoteKind, Snapshot, Span};

impl Dsh {
    /// `stage` is what follows the slash in the event's type.
    pub(super) fn read_compaction(&mut self, stage: &str, event: DshEvent, snapshot: &mut Snapshot) {
        match stage {
            "start" => {
                let note = self.add_compaction(Text::default(), Span::started(event.time), snapshot);
                self.abandon_compaction(snapshot);
                self.open_compaction = Some(note);
            }
            "prune" if self.open_compaction.is_none() => {
                let note = self.add_compaction("prune".into(), Span::ended(event.time), snapshot);
                // Pruning asks no model.
                snapshot.mark_tokens_elsewhere(note);
            }
            "summary" => self.read_compaction_summary(event, snapshot),
            "end" => self.end_compaction(event, snapshot),
            _ => {
                self.find_or_add_compaction(event, snapshot);
            }
        }
    }

    /// A compaction between turns has no parent whose end would give up on it.
    pub(super) fn abandon_compaction(&self, snapshot: &mut Snapshot) {
        if let Some(note) = self.open_compaction {
            snapshot.abandon(note);
        }
    }

    fn read_compaction_summary(&mut self, event: DshEvent, snapshot: &mut Snapshot) {
        let note = self.find_or_add_compaction(event, snapshot);
        snapshot.edit_note(note, |note| {
            note.parts.extend(parts(event.data.get("summary")));
            note.usage = usage(event.data.get("usage"));
            note.model = event.data.get("model").text();
        });
    }

    fn end_compaction(&mut self, event: DshEvent, snapshot: &mut Snapshot) {
        let note = self.find_or_add_compaction(event, snapshot);
        self.open_compaction = None;
        snapshot.settle(note, event.time);
        let error = event.data.get("error");
        let has_failed = error.exists();
        if has_failed {
            snapshot.edit_note(note, |note| {
                note.parts.insert(0, error_message(error));
                note.failed = true;
            });
        }
        if let Some(step) = self.tracker.open_step() {
            self.requests.ask_after_compaction(step, event.time, has_failed, snapshot);
        }
    }

    fn find_or_add_compaction(&mut self, event: DshEvent, snapshot: &mut Snapshot) -> NodeId {
        match self.open_compaction {
            Some(note) => note,
            None => self.add_compaction(Text::default(), Span::ended(event.time), snapshot),
        }
    }

    fn add_compaction(&mut self, label: Text, span: Span, snapshot: &mut Snapshot) -> NodeId {
        let parent = self.tracker.current_parent(snapshot);
        snapshot.add(Some(parent), span, Body::note(NoteKind::Compaction, label, Vec::new()))
    }
}
