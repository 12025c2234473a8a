//! Where a turn begins, and how it ends. Codex's events call a turn a task.

use super::state::{Codex, CodexTurn, are_written_together};
use crate::json::{JsonKind, Value};
use crate::read::fields::length;
use crate::snapshot::{Bound, Instant, Length, NodeId, NoteKind, Snapshot, Span};

/// A turn's stamps and its `duration_ms` are each cut to the millisecond.
const ROUNDING: Length = Length::from_milliseconds(2);

impl Codex {
    pub(super) fn begin_turn(&mut self, time: Option<Instant>, snapshot: &mut Snapshot) {
        self.transcript.begin_turn(snapshot, time);
        self.turn = CodexTurn::default();
        self.reply = None;
        self.first_token = None;
        // The turn's node may have been added earlier, to hold copied context.
        if let Some(turn) = self.transcript.tracker.open_turn()
            && snapshot[turn].inherited
            && !snapshot.inheriting
        {
            snapshot.edit(turn).inherited = false;
            snapshot.start_new_generation();
        }
    }

    pub(super) fn read_turn_context(&mut self, context: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        self.model = context.get("model").text();
        self.effort = context.get("effort").text();
        self.may_ask_approval = !context.get("approval_policy").is("never");
        if snapshot.about.folder.is_empty() {
            snapshot.about.folder = context.get("cwd").text();
        }

        let id = turn_id(context);
        let is_of_other_turn = id.is_some() && self.turn.id.is_some() && id != self.turn.id;
        if is_of_other_turn && self.has_open_turn() {
            // The line that began that turn is lost.
            self.start_task(context, time, snapshot);
        }
        if self.has_task_events {
            return;
        }

        // Older versions write a `turn_context` before each request. After an answer and a pause, that is new work.
        self.close_reply();
        if !are_written_together(self.transcript.last_stamp, time) && self.has_answered() {
            self.transcript.end_turn(snapshot);
        }
        if !self.has_open_turn() {
            self.transcript.last_stamp = time;
            self.turn.aborted = None;
        }
    }

    pub(super) fn start_task(&mut self, event: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        if self.has_task_events
            && let Some(unended) = self.transcript.tracker.open_turn()
        {
            // Codex was killed some time after the turn's last line.
            snapshot.edit(unended).bound = Bound::AtLeast;
            snapshot.abandon_backgrounds();
        }
        self.has_task_events = true;
        self.context_window = event.get("model_context_window").whole().or(self.context_window);
        self.prompts.clear();
        self.begin_turn(time, snapshot);
        self.turn.id = turn_id(event);
    }

    pub(super) fn fail_turn(&mut self, message: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        if self.turn.has_failed {
            return;
        }
        self.turn.has_failed = true;
        let note = self.add_note(NoteKind::Ending, "error".into(), message, time, snapshot);
        snapshot.edit_note(note, |note| note.failed = true);
    }

    pub(super) fn abort_task(&mut self, event: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        self.add_note(NoteKind::Ending, "aborted".into(), event.get("reason"), time, snapshot);
        self.interrupt_reply(snapshot);
        self.turn.aborted = self.transcript.tracker.open_turn();
        self.end_task(event, time, snapshot);
    }

    pub(super) fn end_task(&mut self, event: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let error = event.get("error");
        if error.exists() && !self.turn.has_failed {
            self.turn.has_failed = true;
            let message = error.only(JsonKind::Object).get("message").or(error);
            self.fail_reply(message.payload(), time, snapshot);
            self.add_note(NoteKind::Ending, "error".into(), message, time, snapshot);
        }

        let tracker = &mut self.transcript.tracker;
        let turn = tracker.open_turn();
        tracker.end_step(snapshot, |span| span.settled(time));
        tracker.end_turn(snapshot, |span| span.settled(time));
        self.transcript.last_stamp = time;
        self.prompts.clear();
        if self.turn.aborted.is_none() {
            self.close_reply();
        }

        if let Some(duration) = length(event.get("duration_ms"))
            && let Some(turn) = turn
        {
            lengthen_to_duration(turn, duration, snapshot);
        }
    }
}

fn turn_id(event: Value) -> Option<u64> {
    let id = event.get("turn_id");
    id.exists().then(|| id.hash())
}

/// `task_started` can be written late. The turn's own duration then says when the turn began.
fn lengthen_to_duration(turn: NodeId, duration: Length, snapshot: &mut Snapshot) {
    let Some(stamped) = snapshot[turn].span.measured() else { return };
    if stamped.length() + ROUNDING >= duration {
        return;
    }
    let start = stamped.end().shifted(-duration.nanoseconds());
    let previous_end = snapshot[turn].links.previous.and_then(|previous| snapshot[previous].span.end());
    if start.is_date() && Some(start) >= previous_end {
        snapshot.set_span(turn, Span::between(Some(start), Some(stamped.end())));
    } else {
        snapshot.edit(turn).bound = Bound::AtLeast;
    }
}
