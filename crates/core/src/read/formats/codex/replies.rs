//! Groups items into the model's replies, each of which is a step.

use super::state::{Codex, CodexReply, are_written_together};
use crate::json::{Text, Value};
use crate::read::fields::{milliseconds, parts};
use crate::read::transcript::{self, add_reply};
use crate::snapshot::{Block, BlockKind, Instant, NoLengthReason, NodeId, NoteKind, Snapshot, Span};

impl Codex {
    /// Whether a reply's items are written only after its calls have run, each call with its result.
    pub(super) fn writes_replies_late(&self) -> bool {
        self.is_late_writing_version && !self.has_task_events
    }

    pub(super) fn has_answered(&self) -> bool {
        self.reply.is_some_and(|reply| reply.ends_with_text)
    }

    /// The latest reply, if its tokens have not been logged.
    pub(super) fn reply_without_tokens(&self, snapshot: &Snapshot) -> Option<CodexReply> {
        self.reply.filter(|reply| snapshot[reply.request].usage().is_none())
    }

    /// The request whose reply is still being written.
    fn unfinished_request(&self, snapshot: &Snapshot) -> Option<NodeId> {
        let reply = self.reply_without_tokens(snapshot)?;
        reply.is_open.then_some(reply.request)
    }

    /// Marks the request that ended its turn in an error. If that request wrote nothing, only its end is known.
    pub(super) fn fail_reply(&mut self, failure: Text, time: Option<Instant>, snapshot: &mut Snapshot) {
        let request = if let Some(request) = self.unfinished_request(snapshot) {
            snapshot.settle(request, time);
            request
        } else {
            self.add_node(Span::ended(time), transcript::request_body(self.model.clone()), snapshot)
        };
        snapshot.fail_request(request, failure);
    }

    pub(super) fn close_reply(&mut self) {
        if let Some(reply) = &mut self.reply {
            reply.is_open = false;
        }
    }

    pub(super) fn interrupt_reply(&mut self, snapshot: &mut Snapshot) {
        let Some(request) = self.unfinished_request(snapshot) else { return };
        snapshot.edit_request(request, |request| request.interrupted = true);
        // The reply went on after its last item.
        snapshot.set_span(request, snapshot[request].span.cut_short(NoLengthReason::EndNotLogged));
    }

    pub(super) fn begin_reply(&mut self, snapshot: &mut Snapshot) -> CodexReply {
        let request = self.add_request(snapshot);
        let start = snapshot[request].span.start();
        let first_token = self.first_token.take();
        let is_first_token_of_request = start.is_some() && start <= first_token;
        snapshot.edit_request(request, |request| {
            request.provider = self.provider.clone();
            request.effort = self.effort.clone();
            request.window = self.context_window;
            request.billing = self.billing;
            request.first_token = if is_first_token_of_request { first_token } else { None };
        });
        let has_ended = self.turn.aborted.is_some();
        let reply = CodexReply { request, is_open: true, has_ended, has_result: false, ends_with_text: false };
        self.reply = Some(reply);
        reply
    }

    /// Adds a request in a step of its own.
    fn add_request(&mut self, snapshot: &mut Snapshot) -> NodeId {
        let model = self.model.clone();
        if let Some(aborted_turn) = self.turn.aborted {
            let step = self.transcript.tracker.add_unseen_step(snapshot, aborted_turn, None);
            return snapshot.add(
                Some(step),
                Span::unknown(NoLengthReason::StartNotLogged),
                transcript::request_body(model),
            );
        }
        if !self.has_open_turn() {
            self.begin_turn(self.transcript.last_stamp, snapshot);
        }
        self.transcript.begin_reply(snapshot, model)
    }

    /// An item's event comes before the item itself, which begins its reply.
    pub(super) fn note_first_token(&mut self, event: Value) {
        let is_first_item = self.reply.is_none_or(|reply| !reply.is_open);
        if is_first_item && self.first_token.is_none() {
            self.first_token = milliseconds(event.get("started_at_ms"));
        }
    }

    /// Brings the open reply up to an item that is written at `time`, or begins a reply. Returns its request.
    pub(super) fn add_item_to_reply(&mut self, time: Option<Instant>, snapshot: &mut Snapshot) -> NodeId {
        let mut reply = if let Some(reply) = self.reply
            && reply.is_open
            && (!reply.has_result || are_written_together(self.transcript.last_stamp, time))
        {
            reply
        } else {
            self.begin_reply(snapshot)
        };
        if !reply.has_ended && !reply.has_result && self.turn.aborted.is_none() {
            snapshot.settle(reply.request, time);
        }
        reply.ends_with_text = false;
        self.reply = Some(reply);
        self.transcript.last_stamp = time;
        reply.request
    }

    /// An item is written as it ends, so it began when the reply's last item was written. Returns its request.
    pub(super) fn add_block(&mut self, kind: BlockKind, time: Option<Instant>, snapshot: &mut Snapshot) -> NodeId {
        let last_item = self.reply.map(|reply| (reply.request, snapshot[reply.request].span.end()));
        let request = self.add_item_to_reply(time, snapshot);
        let start = match last_item {
            Some((last_request, end)) if last_request == request => end,
            _ => snapshot[request].span.start(),
        };
        let is_stamped_as_written = !self.writes_replies_late() && self.reply.is_some_and(|reply| !reply.has_result);
        let block = Block { kind, start: start.filter(|_| is_stamped_as_written) };
        snapshot.edit_request(request, |request| request.blocks.push(block));
        request
    }

    pub(super) fn read_assistant_message(&mut self, item: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let content = item.get("content");
        if self.turn.awaits_review_result {
            self.turn.awaits_review_result = false;
            self.add_note(NoteKind::Subagent, "review".into(), content, time, snapshot);
            return;
        }
        let request = self.add_block(BlockKind::Reply, time, snapshot);
        add_reply(snapshot, request, parts(content).collect(), time);
        if let Some(reply) = &mut self.reply {
            reply.ends_with_text = true;
        }
    }

    pub(super) fn read_reasoning(&mut self, item: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let request = self.add_block(BlockKind::Reasoning, time, snapshot);
        snapshot.edit_request(request, |request| {
            for part in parts(item.get("summary")) {
                request.reasoning.extend(&part);
            }
        });
    }
}
