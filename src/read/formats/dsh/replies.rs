//! Model requests: their streams, their retries and the replies that end them.

use super::event::Event;
use super::fields;
use super::tools::Calls;
use crate::json::{Kind, Text, Value};
use crate::read::fields::milliseconds;
use crate::read::ledger::Ledger;
use crate::snapshot::{Body, Instant, NodeId, NoteKind, Request, Snapshot, Span};

#[derive(Default)]
pub(super) struct Reply {
    /// The request that has not yet brought its reply.
    request: Option<NodeId>,
    /// The message that shows the text streamed so far.
    streaming: Option<NodeId>,
    /// The request was logged as a failed attempt, so the next reply or attempt is of another.
    is_spent: bool,
    retry: Option<NodeId>,
    model: Text,
}

impl Reply {
    pub fn name_model(&mut self, model: Text, snapshot: &mut Snapshot) {
        self.model = model;
        if let Some(request) = self.request {
            snapshot.edit_request(request, |request| request.model = self.model.clone());
        }
    }

    fn forget_spent_request(&mut self) {
        self.request = self.request.filter(|_| !self.is_spent);
    }

    fn discard_stream(&mut self, snapshot: &mut Snapshot) {
        if let Some(message) = self.streaming.take() {
            let parts = snapshot[message].texts().into_iter().cloned().collect();
            snapshot.edit(message).body = Body::note(NoteKind::Discarded, Text::default(), parts);
        }
    }

    pub fn begin_request(&mut self, step: NodeId, span: Span, snapshot: &mut Snapshot) -> NodeId {
        let request = Request { model: self.model.clone(), ..Request::default() };
        let id = snapshot.add(Some(step), span, Body::Request(Box::new(request)));
        (self.request, self.streaming, self.is_spent) = (Some(id), None, false);
        id
    }

    /// The event's step and its open request.
    fn open_request(&mut self, event: Event, ledger: &mut Ledger, snapshot: &mut Snapshot) -> (NodeId, NodeId) {
        let step = ledger.step(snapshot, event.turn(), event.step());
        let open = self.request.filter(|request| snapshot[*request].links.parent == Some(step));
        (
            step,
            open.unwrap_or_else(|| {
                self.begin_request(step, Span::unknown(crate::snapshot::Reason::StartNotLogged), snapshot)
            }),
        )
    }

    pub fn read_chunk(&mut self, event: Event, ledger: &mut Ledger, snapshot: &mut Snapshot) {
        let (chunk, (step, request)) = (event.data.get("chunk"), self.open_request(event, ledger, snapshot));
        match &*chunk.get("type").name() {
            "text-delta" => self.stream_text(&chunk.get("text").text(), step, request, snapshot),
            "reasoning-delta" => {
                snapshot.edit_request(request, |request| request.reasoning.extend(&chunk.get("text").text()))
            }
            "tool-call-delta" => {}
            "usage" => {
                return snapshot.edit_request(request, |request| request.usage = fields::usage(chunk.get("usage")));
            }
            "finish" => {
                let reason = chunk.get("reason").only(Kind::Object);
                if reason.get("kind").is("error") {
                    fail(request, reason.get("failure").or(reason), event.time, snapshot);
                }
                return;
            }
            _ => return,
        }
        note_first_token(request, event.time, snapshot);
    }

    pub fn read_packed_chunks(&mut self, kind: &str, event: Event, ledger: &mut Ledger, snapshot: &mut Snapshot) {
        let (step, request) = self.open_request(event, ledger, snapshot);
        note_first_token(request, event.time, snapshot);
        for piece in event.data.get("texts").items().map(Value::text) {
            if kind == "text-chunks" {
                self.stream_text(&piece, step, request, snapshot);
            } else {
                snapshot.edit_request(request, |request| request.reasoning.extend(&piece));
            }
        }
    }

    fn stream_text(&mut self, piece: &Text, step: NodeId, request: NodeId, snapshot: &mut Snapshot) {
        if piece.is_empty() {
            return;
        }
        let begin = || snapshot.add(Some(step), Span::ended(None), Body::reply(vec![Text::default()], Some(request)));
        let message = *self.streaming.get_or_insert_with(begin);
        if let Body::Message(message) = &mut snapshot.edit(message).body {
            message.parts[0].extend(piece);
        }
    }

    pub fn finish_reply(&mut self, event: Event, calls: &mut Calls, ledger: &mut Ledger, snapshot: &mut Snapshot) {
        self.forget_spent_request();
        let (step, request) = self.open_request(event, ledger, snapshot);
        let message = event.data.get("message").or(event.data);
        let model = message.get("source").or(message.get("provenance")).get("model").text();
        let blocks = message.get("content").items();
        let of_type = |kind: &'static str| blocks.clone().filter(move |block| block.get("type").is(kind));
        note_first_token(request, first_delta(event.data.get("stream")), snapshot);
        snapshot.settle(request, event.time);
        snapshot.edit_request(request, |request| {
            request.usage = fields::usage(event.data.get("usage")).or(request.usage);
            request.model = model.or(std::mem::take(&mut request.model));
            request.reasoning = Text::default();
            of_type("reasoning").for_each(|block| request.reasoning.extend(&block.get("text").text()));
        });
        calls.begin_reply();
        // The streamed message becomes the reply's first, so that it settles in place.
        let first_call = of_type("tool-call").next().map_or(u32::MAX, Value::place);
        if of_type("text").next().is_none_or(|text| text.place() > first_call) {
            self.discard_stream(snapshot);
        }
        let (mut unshown_request, mut streamed) = (self.request.take(), self.streaming.take());
        for block in blocks.clone() {
            if block.get("type").is("tool-call") {
                calls.announce(block, step, snapshot);
            } else if block.get("type").is("text") {
                let body = Body::reply(vec![block.get("text").text()], unshown_request.take());
                let message =
                    streamed.take().unwrap_or_else(|| snapshot.add(Some(step), Span::ended(None), Body::Prompt));
                snapshot.edit(message).body = body;
                snapshot.set_span(message, Span::ended(event.time));
            }
        }
        if unshown_request.is_some() && first_call == u32::MAX {
            snapshot.add(Some(step), Span::ended(event.time), Body::reply(Vec::new(), unshown_request));
        }
    }

    /// A failed try, as version 2 and later log it.
    pub fn read_attempt(&mut self, event: Event, ledger: &mut Ledger, snapshot: &mut Snapshot) {
        self.forget_spent_request();
        let (_, request) = self.open_request(event, ledger, snapshot);
        self.is_spent = true;
        let stream = event.data.get("stream");
        let chunks = || stream.only(Kind::List).items().map(|entry| entry.only(Kind::Object).get("chunk"));
        let usage = event.data.get("usage").exists().then(|| event.data.get("usage"));
        let usage = usage.or_else(|| chunks().map(|chunk| chunk.get("usage")).find(|usage| usage.exists()));
        let failure = chunks()
            .map(|chunk| chunk.get("reason").only(Kind::Object).get("failure"))
            .find(|failure| failure.exists());
        note_first_token(request, first_delta(stream), snapshot);
        snapshot.edit_request(request, |request| request.usage = usage.and_then(fields::usage).or(request.usage));
        fail(request, failure.unwrap_or(event.data.get("failure")), event.time, snapshot);
    }

    pub fn begin_retry(&mut self, event: Event, ledger: &mut Ledger, snapshot: &mut Snapshot) {
        let (step, request) = self.open_request(event, ledger, snapshot);
        let failure = event.data.get("failure");
        fail(request, failure, event.time, snapshot);
        self.discard_stream(snapshot);
        let note = Body::note(NoteKind::Retry, failure.only(Kind::Object).get("code").payload(), Vec::new());
        (self.request, self.retry) = (None, Some(snapshot.add(Some(step), Span::started(event.time), note)));
    }

    pub fn end_retry(&mut self, event: Event, ledger: &mut Ledger, snapshot: &mut Snapshot) {
        if let Some(retry) = self.retry.take() {
            snapshot.settle(retry, event.time);
        }
        self.discard_stream(snapshot);
        let step = ledger.step(snapshot, event.turn(), event.step());
        self.begin_request(step, Span::started(event.time), snapshot);
    }
}

fn note_first_token(request: NodeId, time: Option<Instant>, snapshot: &mut Snapshot) {
    if time.is_some() && snapshot[request].request().is_some_and(|request| request.first_token.is_none()) {
        snapshot.edit_request(request, |request| request.first_token = time);
    }
}

/// The stamp of the first delta in a stream that is logged inside its message.
fn first_delta(stream: Value) -> Option<Instant> {
    stream.only(Kind::List).items().map(|entry| entry.only(Kind::Object)).find_map(|entry| {
        let is_delta = entry.get("chunk").get("type").name().ends_with("-delta");
        milliseconds(if is_delta { entry.get("time") } else { entry.get("time0") })
    })
}

fn fail(request: NodeId, failure: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
    if snapshot[request].span.end().is_none() {
        snapshot.settle(request, time);
    }
    let text = failure.only(Kind::Object).get("message").or(failure).payload();
    snapshot
        .edit_request(request, |request| (request.failed, request.failure) = (true, text.or(request.failure.clone())));
}
