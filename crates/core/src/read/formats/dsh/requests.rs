//! Model requests: when each begins, how it fails, and its retries.

use super::event::DshEvent;
use super::fields::{error_message, usage};
use super::first_token::{awaits_first_token, first_token_in_stream, note_first_token, stream_entries};
use crate::json::{JsonKind, Text, Value};
use crate::read::turn_tracker::TurnTracker;
use crate::snapshot::{Body, Instant, NoLengthReason, NodeId, NoteKind, Request, Snapshot, Span};

/// All that the reader keeps about requests.
#[derive(Default)]
pub(super) struct DshRequests {
    /// The request that has not yet brought its reply.
    pub open_request: Option<NodeId>,
    /// The message that shows the text streamed so far.
    pub streamed_message: Option<NodeId>,
    /// The open request was logged as a failed attempt, so the next reply or attempt is of another.
    is_failed_attempt: bool,
    /// The note for a wait to retry that has not ended.
    open_retry: Option<NodeId>,
    /// What the next request is known to be made with.
    settings: Request,
}

#[derive(Clone, Copy)]
pub(super) struct RequestInStep {
    pub step: NodeId,
    pub request: NodeId,
}

impl DshRequests {
    pub fn set_model(&mut self, config: Value, snapshot: &mut Snapshot) {
        let settings = &mut self.settings;
        settings.model = config.get("model").text();
        settings.provider = config.get("provider").text();
        settings.window = config.get("contextWindow").whole().or(settings.window);
        settings.effort = config.get("reasoningEffort").only(JsonKind::String).text().or(settings.effort.clone());
        if let Some(request) = self.open_request {
            snapshot.edit_request(request, |request| {
                request.model = settings.model.clone();
                request.provider = settings.provider.clone();
                request.window = settings.window;
                request.effort = settings.effort.clone();
            });
        }
    }

    pub fn begin_request(&mut self, step: NodeId, span: Span, snapshot: &mut Snapshot) -> NodeId {
        let body = Body::Request(Box::new(self.settings.clone()));
        let request = snapshot.add(Some(step), span, body);
        self.open_request = Some(request);
        self.streamed_message = None;
        self.is_failed_attempt = false;
        request
    }

    /// The open request of the event's step, begun here if its start is not in the log.
    pub fn request_of(&mut self, event: DshEvent, tracker: &mut TurnTracker, snapshot: &mut Snapshot) -> RequestInStep {
        let step = tracker.find_or_start_step(snapshot, event.turn(), event.step());
        let request = match self.open_request_in(step, snapshot) {
            Some(request) => request,
            None => self.begin_request(step, Span::unknown(NoLengthReason::StartNotLogged), snapshot),
        };
        RequestInStep { step, request }
    }

    fn open_request_in(&self, step: NodeId, snapshot: &Snapshot) -> Option<NodeId> {
        self.open_request.filter(|request| snapshot[*request].links.parent == Some(step))
    }

    pub fn forget_failed_attempt(&mut self) {
        if self.is_failed_attempt {
            self.open_request = None;
        }
    }

    /// dsh compacts inside a step, before it asks or after the context proved full. Either way it asks when that ends.
    pub fn ask_after_compaction(
        &mut self,
        step: NodeId,
        time: Option<Instant>,
        compaction_failed: bool,
        snapshot: &mut Snapshot,
    ) {
        let Some(request) = self.open_request_in(step, snapshot) else { return };
        if snapshot[request].failed() && !compaction_failed {
            self.discard_stream(snapshot);
            self.begin_request(step, Span::started(time), snapshot);
        } else if snapshot[request].span.is_running() && awaits_first_token(request, snapshot) {
            snapshot.set_span(request, Span::started(time));
        }
    }

    pub fn stream_text(&mut self, piece: &Text, current: RequestInStep, snapshot: &mut Snapshot) {
        if piece.is_empty() {
            return;
        }
        let node = *self.streamed_message.get_or_insert_with(|| {
            let body = Body::reply(vec![Text::default()], Some(current.request));
            snapshot.add(Some(current.step), Span::ended(None), body)
        });
        if let Body::Message(message) = &mut snapshot.edit(node).body {
            message.parts[0].extend(piece);
        }
    }

    /// Turns the text streamed so far into a note, since no reply will keep it.
    pub fn discard_stream(&mut self, snapshot: &mut Snapshot) {
        if let Some(message) = self.streamed_message.take() {
            let parts = snapshot[message].texts().into_iter().cloned().collect();
            snapshot.edit(message).body = Body::note(NoteKind::Discarded, Text::default(), parts);
        }
    }

    /// A try that brought no reply, as version 2 and later log it. With no failure, it was cancelled.
    pub fn read_attempt(&mut self, event: DshEvent, tracker: &mut TurnTracker, snapshot: &mut Snapshot) {
        self.forget_failed_attempt();
        let current = self.request_of(event, tracker, snapshot);
        let request = current.request;
        self.is_failed_attempt = true;
        let stream = event.data.get("stream");
        let counts = attempt_counts(event.data);
        let failure = attempt_failure(event.data);
        note_first_token(request, first_token_in_stream(stream), snapshot);
        snapshot.edit_request(request, |request| request.usage = usage(counts).or(request.usage));
        if failure.exists() {
            fail_request(request, failure, event.time, snapshot);
        } else {
            snapshot.settle(request, event.time);
            snapshot.edit_request(request, |request| request.interrupted = true);
        }
        if self.streamed_message.is_none() {
            for entry in stream_entries(stream) {
                self.stream_entry_text(entry, current, snapshot);
            }
        }
        self.discard_stream(snapshot);
    }

    fn stream_entry_text(&mut self, entry: Value, current: RequestInStep, snapshot: &mut Snapshot) {
        let packed_pieces = entry.get("texts").items();
        let chunk = entry.get("chunk");
        let is_text_delta = chunk.get("type").is("text-delta");
        if entry.get("type").is("text-chunks") {
            for piece in packed_pieces {
                self.stream_text(&piece.text(), current, snapshot);
            }
        }
        if is_text_delta {
            self.stream_text(&chunk.get("text").text(), current, snapshot);
        }
    }

    pub fn begin_retry(&mut self, event: DshEvent, tracker: &mut TurnTracker, snapshot: &mut Snapshot) {
        let RequestInStep { step, request } = self.request_of(event, tracker, snapshot);
        let failure = event.data.get("failure");
        fail_request(request, failure, event.time, snapshot);
        self.discard_stream(snapshot);
        let code = failure.only(JsonKind::Object).get("code").payload();
        let body = Body::note(NoteKind::Retry, code, Vec::new());
        self.open_request = None;
        self.open_retry = Some(snapshot.add(Some(step), Span::started(event.time), body));
    }

    pub fn end_retry(&mut self, event: DshEvent, tracker: &mut TurnTracker, snapshot: &mut Snapshot) {
        if let Some(retry) = self.open_retry.take() {
            snapshot.settle(retry, event.time);
        }
        self.discard_stream(snapshot);
        let step = tracker.find_or_start_step(snapshot, event.turn(), event.step());
        self.begin_request(step, Span::started(event.time), snapshot);
    }
}

fn attempt_chunks(attempt: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    stream_entries(attempt.get("stream")).map(|entry| entry.get("chunk"))
}

/// The attempt's own token counts, or else the first in its stream.
fn attempt_counts(attempt: Value) -> Value {
    let own = attempt.get("usage");
    if own.exists() {
        return own;
    }
    let mut streamed = attempt_chunks(attempt).map(|chunk| chunk.get("usage"));
    streamed.find(|counts| counts.exists()).unwrap_or(own)
}

/// The first failure in the attempt's stream, or else its own.
fn attempt_failure(attempt: Value) -> Value {
    let mut streamed = attempt_chunks(attempt).map(|chunk| chunk.get("reason").only(JsonKind::Object).get("failure"));
    streamed.find(|failure| failure.exists()).unwrap_or(attempt.get("failure"))
}

pub(super) fn fail_request(request: NodeId, failure: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
    if snapshot[request].span.end().is_none() {
        snapshot.settle(request, time);
    }
    let message = error_message(failure);
    snapshot.edit_request(request, |request| {
        request.failed = true;
        if !message.is_empty() {
            request.failure = message;
        }
    });
}
