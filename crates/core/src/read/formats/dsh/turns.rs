//! The starts and ends of turns and steps.

use super::event::DshEvent;
use super::fields::error_message;
use super::state::Dsh;
use crate::json::{JsonKind, Text, Value};
use crate::snapshot::{Body, NoLengthReason, NoteKind, Snapshot, Span};

impl Dsh {
    pub(super) fn start_turn(&mut self, event: DshEvent, snapshot: &mut Snapshot) {
        self.abandon_compaction(snapshot);
        self.tracker.start_turn(snapshot, event.turn(), Span::started(event.time));
        self.tools.is_repairing = false;
    }

    pub(super) fn start_step(&mut self, event: DshEvent, snapshot: &mut Snapshot) {
        let span = Span::started(event.time);
        let step = self.tracker.start_step(snapshot, event.turn(), event.step(), span);
        self.requests.begin_request(step, span, snapshot);
    }

    pub(super) fn end_step(&mut self, event: DshEvent, snapshot: &mut Snapshot) {
        let step = self.tracker.find_or_start_step(snapshot, event.turn(), event.step());
        // Crash repair closes a step with the last event's stamp. The log says so only on the next line, too late for a
        // reader that stops here, so a step that ends that way with work still open is not trusted.
        let has_open_work = snapshot.children(Some(step)).any(|child| snapshot[child].span.is_running());
        let is_repaired = self.tools.is_repairing || (has_open_work && event.time == self.last_time);
        if is_repaired {
            self.tracker.end_step(snapshot, |span| span.cut_short(NoLengthReason::Repaired));
        } else {
            self.tracker.end_step(snapshot, |span| span.settled(event.time));
        }
    }

    pub(super) fn end_turn(&mut self, event: DshEvent, snapshot: &mut Snapshot) {
        let turn = self.tracker.find_or_start_turn(snapshot, event.turn());
        let reason = event.data.get("reason");
        let kind = if reason.kind() == JsonKind::String { reason } else { reason.get("kind") };
        let is_repaired = kind.is("interrupted") || kind.is("forked");
        if is_repaired {
            self.tracker.end_turn(snapshot, |span| span.cut_short(NoLengthReason::Repaired));
        } else {
            self.tracker.end_turn(snapshot, |span| span.settled(event.time));
        }
        if !kind.exists() || kind.is("completed") {
            return;
        }
        let time = if is_repaired { None } else { event.time };
        let body = Body::note(NoteKind::Ending, kind.text(), vec![explanation(reason)]);
        let note = snapshot.add(Some(turn), Span::ended(time), body);
        snapshot.edit_note(note, |note| note.failed = kind.is("error"));
    }
}

/// The words in a `turn/end` event's reason.
fn explanation(reason: Value) -> Text {
    let details = reason.only(JsonKind::Object);
    let cause = details.get("error").or(details.get("failure"));
    if cause.exists() { error_message(cause) } else { details.get("message").payload() }
}
