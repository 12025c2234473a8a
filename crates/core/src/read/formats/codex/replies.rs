//! Groups items into the model's replies, each of which is a step.

use super::state::{Codex, Reply, is_burst};
use crate::json::{Text, Value};
use crate::read::fields::{milliseconds, parts};
use crate::read::transcript::{self, add_reply};
use crate::snapshot::{Instant, NodeId, NoteKind, Reason, Snapshot, Span};

impl Codex {
    /// Whether a reply's items are written only after its calls have run, each call with its result.
    pub(super) fn writes_late(&self) -> bool {
        self.is_old_version && !self.has_task_events
    }

    pub(super) fn has_answered(&self) -> bool {
        self.reply.is_some_and(|reply| reply.is_last_word)
    }

    /// Marks the request that ended its turn in an error. If it wrote nothing, only its end is known.
    pub(super) fn fail_reply(&mut self, failure: Text, time: Option<Instant>, snapshot: &mut Snapshot) {
        let request = if let Some(reply) =
            self.reply.filter(|reply| reply.is_open && snapshot[reply.request].usage().is_none())
        {
            snapshot.settle(reply.request, time);
            reply.request
        } else {
            let place = self.transcript.ledger.here(snapshot);
            snapshot.add(Some(place), Span::ended(time), transcript::request(self.model.clone()))
        };
        snapshot.edit_request(request, |request| (request.failed, request.failure) = (true, failure));
    }

    pub(super) fn close_reply(&mut self) {
        if let Some(reply) = &mut self.reply {
            reply.is_open = false;
        }
    }

    pub(super) fn interrupt_reply(&mut self, snapshot: &mut Snapshot) {
        if let Some(reply) = self.reply.filter(|reply| reply.is_open && snapshot[reply.request].usage().is_none()) {
            snapshot.edit_request(reply.request, |request| request.interrupted = true);
            // It went on after its last item.
            snapshot.set_span(reply.request, snapshot[reply.request].span.cut_short(Reason::EndNotLogged));
        }
    }

    pub(super) fn begin_reply(&mut self, snapshot: &mut Snapshot) -> Reply {
        let model = self.model.clone();
        let request = if let Some(turn) = self.turn.aborted {
            let step = self.transcript.ledger.add_unseen_step(snapshot, turn, None);
            snapshot.add(Some(step), Span::unknown(Reason::StartNotLogged), transcript::request(model))
        } else {
            if self.transcript.ledger.open_turn().is_none() {
                self.begin_turn(self.transcript.last, snapshot);
            }
            self.transcript.begin_reply(snapshot, model)
        };
        let start = snapshot[request].span.start();
        let first_token = self.first_token.take().filter(|first| start.is_some_and(|start| start <= *first));
        snapshot.edit_request(request, |request| {
            request.provider = self.provider.clone();
            request.window = self.window;
            request.billing = self.billing;
            request.first_token = first_token;
        });
        *self.reply.insert(Reply {
            request,
            is_open: true,
            has_ended: self.turn.aborted.is_some(),
            has_result: false,
            is_last_word: false,
        })
    }

    /// An item's event comes before the item itself, which begins its reply.
    pub(super) fn note_first_token(&mut self, event: Value) {
        let is_first = self.reply.is_none_or(|reply| !reply.is_open);
        if is_first && self.first_token.is_none() {
            self.first_token = milliseconds(event.get("started_at_ms"));
        }
    }

    /// The request that wrote an item, with its span brought up to the item's line.
    pub(super) fn request_of_item(&mut self, time: Option<Instant>, snapshot: &mut Snapshot) -> NodeId {
        let goes_on = |reply: &Reply| reply.is_open && (!reply.has_result || is_burst(self.transcript.last, time));
        let reply = self.reply.filter(goes_on).unwrap_or_else(|| self.begin_reply(snapshot));
        if !reply.has_ended && !reply.has_result && self.turn.aborted.is_none() {
            snapshot.settle(reply.request, time);
        }
        (self.reply, self.transcript.last) = (Some(Reply { is_last_word: false, ..reply }), time);
        reply.request
    }

    pub(super) fn read_answer(&mut self, item: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        if std::mem::take(&mut self.turn.awaits_review) {
            self.add_note(NoteKind::Subagent, "review".into(), item.get("content"), Span::ended(time), snapshot);
            return;
        }
        let request = self.request_of_item(time, snapshot);
        add_reply(snapshot, request, parts(item.get("content")).collect(), time);
        self.reply = self.reply.map(|reply| Reply { is_last_word: true, ..reply });
    }

    pub(super) fn read_reasoning(&mut self, item: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let request = self.request_of_item(time, snapshot);
        snapshot.edit_request(request, |request| {
            parts(item.get("summary")).for_each(|part| request.reasoning.extend(&part));
        });
    }
}
