//! Where a turn begins, and how it ends.

use super::state::{Codex, Turn, is_burst};
use crate::json::{Kind, Value};
use crate::read::fields::length;
use crate::snapshot::{Bound, Instant, Length, NodeId, NoteKind, Snapshot, Span};

/// A turn's stamps and its `duration_ms` are each cut to the millisecond.
const ROUNDING: Length = Length::from_milliseconds(2);

impl Codex {
    pub(super) fn begin_turn(&mut self, time: Option<Instant>, snapshot: &mut Snapshot) {
        self.transcript.begin_turn(snapshot, time);
        (self.turn, self.reply) = (Turn::default(), None);
        self.first_token = None;
        // Copied context may have been waiting for this turn.
        if let Some(turn) =
            self.transcript.ledger.open_turn().filter(|id| snapshot[*id].inherited && !snapshot.inheriting)
        {
            snapshot.edit(turn).inherited = false;
            snapshot.reshape();
        }
    }

    pub(super) fn read_context(&mut self, context: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        self.model = context.get("model").text();
        self.may_ask = !context.get("approval_policy").only(Kind::String).is("never");
        if snapshot.about.folder.is_empty() {
            snapshot.about.folder = context.get("cwd").text();
        }
        let id = turn_id(context);
        if self.turn.id.is_some() && id.is_some() && id != self.turn.id && self.transcript.ledger.open_turn().is_some()
        {
            // The line that began this turn is lost.
            self.start_task(context, time, snapshot);
        }
        if !self.has_task_events {
            // These versions write it before each request. After a last word and a pause, that is new work.
            self.close_reply();
            if !is_burst(self.transcript.last, time) && self.has_answered() {
                self.transcript.end_turn(snapshot);
            }
            if self.transcript.ledger.open_turn().is_none() {
                (self.transcript.last, self.turn.aborted) = (time, None);
            }
        }
    }

    pub(super) fn start_task(&mut self, event: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        if let Some(unended) = self.transcript.ledger.open_turn().filter(|_| self.has_task_events) {
            // Codex was killed some time after the turn's last line.
            snapshot.edit(unended).bound = Bound::AtLeast;
            snapshot.abandon_backgrounds();
        }
        self.has_task_events = true;
        self.window = event.get("model_context_window").whole().or(self.window);
        self.prompts.forget();
        self.begin_turn(time, snapshot);
        self.turn.id = turn_id(event);
    }

    pub(super) fn fail_turn(&mut self, message: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        if !std::mem::replace(&mut self.turn.has_failed, true) {
            let note = self.add_note(NoteKind::Ending, "error".into(), message, Span::ended(time), snapshot);
            snapshot.edit_note(note, |note| note.failed = true);
        }
    }

    pub(super) fn abort_task(&mut self, event: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        self.add_note(NoteKind::Ending, "aborted".into(), event.get("reason"), Span::ended(time), snapshot);
        self.interrupt_reply(snapshot);
        self.turn.aborted = self.transcript.ledger.open_turn();
        self.end_task(event, time, snapshot);
    }

    pub(super) fn end_task(&mut self, event: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let error = event.get("error");
        if error.exists() && !std::mem::replace(&mut self.turn.has_failed, true) {
            let message = error.only(Kind::Object).get("message").or(error);
            self.fail_reply(message.payload(), time, snapshot);
            self.add_note(NoteKind::Ending, "error".into(), message, Span::ended(time), snapshot);
        }
        let ledger = &mut self.transcript.ledger;
        let turn = ledger.open_turn();
        ledger.end_step(snapshot, |span| span.settled(time));
        ledger.end_turn(snapshot, |span| span.settled(time));
        self.transcript.last = time;
        self.prompts.forget();
        if self.turn.aborted.is_none() {
            self.close_reply();
        }
        let duration = length(event.get("duration_ms"));
        if let Some((turn, duration)) = turn.zip(duration) {
            lengthen(turn, duration, snapshot);
        }
    }
}

fn turn_id(event: Value) -> Option<u64> {
    let id = event.get("turn_id");
    id.exists().then(|| id.hash())
}

/// `task_started` can be written late. The turn's own duration then says when it began.
fn lengthen(turn: NodeId, duration: Length, snapshot: &mut Snapshot) {
    let Some(stamped) = snapshot[turn].span.measured().filter(|stamped| stamped.length() + ROUNDING < duration) else {
        return;
    };
    let start = stamped.end().shifted(-duration.nanoseconds());
    let earliest = snapshot[turn].links.previous.and_then(|previous| snapshot[previous].span.end());
    if start.is_date() && Some(start) >= earliest {
        snapshot.set_span(turn, Span::between(Some(start), Some(stamped.end())));
    } else {
        snapshot.edit(turn).bound = Bound::AtLeast;
    }
}
