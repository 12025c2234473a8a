//! The model's replies. A reply's own stamp is when it was asked for, and its entry's is when it was whole.

use super::messages::{blocks, call_of, duration, request_of, texts_of};
use super::state::{AT_ONCE, Pi, PiTurnState};
use crate::json::{JsonKind, Text, Value};
use crate::read::fields::{milliseconds, parts};
use crate::read::transcript::{add_reply, add_upper_bounded};
use crate::snapshot::{Body, Bound, Instant, Length, NoLengthReason, NodeId, NoteKind, Request, Snapshot, Span};

/// A longer silence before a request is no wait to retry, nor any other part of a turn.
const LONGEST_WAIT: Length = Length::from_milliseconds(300_000);
/// No request is sent and stopped as quickly as this.
const TOO_QUICK_FOR_REQUEST: Length = Length::from_milliseconds(5);
/// An entry may be written this long after the next request has begun.
const WRITE_DELAY: Length = Length::from_milliseconds(50);

impl Pi {
    pub(super) fn read_reply(&mut self, message: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        if let Some(turn) = self.transcript.tracker.open_turn()
            && was_never_sent(message)
        {
            snapshot.add(Some(turn), Span::ended(time), ending_note(message));
            self.transcript.last_stamp = time;
            self.turn_state = PiTurnState::Finished;
            return;
        }
        let start = milliseconds(message.get("timestamp"));
        let step = self.step_for_request(start, snapshot);
        let request = Request { effort: self.effort.clone(), ..request_of(message) };
        let was_cut_short = request.failed || request.interrupted;
        let request_node = self.add_request(request, step, start, time, snapshot);
        let texts = texts_of(message);
        if !texts.is_empty() {
            add_reply(snapshot, request_node, texts, time);
        }
        self.transcript.last_stamp = time;
        self.turn_state = PiTurnState::Finished;
        for block in blocks(message, "toolCall") {
            let call = Body::Call(call_of(block, snapshot));
            let node = if was_cut_short {
                // The call never runs, but OpenClaw writes a result for it all the same.
                snapshot.add(Some(step), Span::unknown(NoLengthReason::NeverRan), call)
            } else {
                self.turn_state = PiTurnState::Working;
                add_upper_bounded(snapshot, step, time, call)
            };
            self.open_calls.insert(block.get("id").hash(), node);
        }
        let stop_reason = message.get("stopReason");
        let ends_at_limit = stop_reason.is("length") && self.turn_state == PiTurnState::Finished;
        if was_cut_short || ends_at_limit {
            let ending = snapshot.add(snapshot[step].links.parent, Span::ended(time), ending_note(message));
            if stop_reason.is("error") {
                self.turn_state = PiTurnState::Failed(ending);
            }
        }
    }

    fn add_request(
        &mut self,
        request: Request,
        step: NodeId,
        start: Option<Instant>,
        end: Option<Instant>,
        snapshot: &mut Snapshot,
    ) -> NodeId {
        self.last_model = request.model.clone();
        self.last_provider = request.provider.clone();
        let last_entry = self.transcript.last_stamp;
        let span = Span::between(start.or(last_entry), end);
        let node = snapshot.add(Some(step), span, Body::Request(Box::new(request)));
        // If the entry before the reply was written late, the reply's may have been too.
        let follows_late_entry = start.is_some_and(|start| last_entry > Some(start.shifted(WRITE_DELAY.nanoseconds())));
        if start.is_none() || follows_late_entry {
            snapshot.edit(node).bound = Bound::AtMost;
        }
        node
    }

    /// A try that follows a failure is of the same step. A reply long after the last entry was set off by something that
    /// is not logged, and begins a turn.
    fn step_for_request(&mut self, start: Option<Instant>, snapshot: &mut Snapshot) -> NodeId {
        let open_step = self.transcript.tracker.open_step();
        let follows_soon = !self.transcript.is_silent_for(LONGEST_WAIT, start);
        let follows_at_once = !self.transcript.is_silent_for(AT_ONCE, start);
        if follows_soon
            && let PiTurnState::Failed(ending) = self.turn_state
            && let Some(step) = open_step
        {
            let wait = Span::between(self.transcript.last_stamp, start);
            change_ending_to_retry(ending, step, wait, snapshot);
            return step;
        }
        let goes_on_working = self.turn_state == PiTurnState::Working && follows_soon;
        let continues_turn = goes_on_working || (open_step.is_some() && follows_at_once);
        if !continues_turn {
            self.begin_turn(start, snapshot);
        }
        self.transcript.begin_step(snapshot, start.or(self.transcript.last_stamp))
    }
}

/// When a person stops a call, pi writes an empty reply for the request that would have followed.
fn was_never_sent(message: Value) -> bool {
    let is_empty = message.get("content").only(JsonKind::List).items().next().is_none();
    let is_aborted = message.get("stopReason").is("aborted");
    is_aborted && is_empty && duration(message).is_some_and(|length| length <= TOO_QUICK_FOR_REQUEST)
}

/// The note for a reply that ends its turn other than by completing it.
fn ending_note(message: Value) -> Body {
    let stop_reason = message.get("stopReason").text();
    let error = parts(message.get("errorMessage")).collect();
    Body::note(NoteKind::Ending, stop_reason, error)
}

fn change_ending_to_retry(ending: NodeId, step: NodeId, wait: Span, snapshot: &mut Snapshot) {
    snapshot.edit_note(ending, |note| {
        note.kind = NoteKind::Retry;
        note.label = Text::default();
    });
    snapshot.edit(ending).bound = Bound::AtMost;
    snapshot.set_span(ending, wait);
    snapshot.move_under(ending, step);
}
