//! Model requests: their streams, their retries and the replies that end them.

use super::event::Event;
use super::fields;
use super::tools::Calls;
use crate::json::{Kind, Text, Value};
use crate::read::fields::milliseconds;
use crate::read::ledger::Ledger;
use crate::snapshot::{Body, Instant, NodeId, NoteKind, Request, Snapshot, Span, WorkId};

#[derive(Default)]
pub(super) struct Reply {
    /// The request that has not yet brought its reply.
    request: Option<NodeId>,
    /// The message that shows the text streamed so far.
    streaming: Option<NodeId>,
    /// The request was logged as a failed attempt, so the next reply or attempt is of another.
    is_spent: bool,
    retry: Option<NodeId>,
    /// What the next request is known to be made with.
    settings: Request,
}

impl Reply {
    pub fn name_model(&mut self, named: Value, snapshot: &mut Snapshot) {
        let settings = &mut self.settings;
        (settings.model, settings.provider) = (named.get("model").text(), named.get("provider").text());
        settings.window = named.get("contextWindow").whole().or(settings.window);
        if let Some(request) = self.request {
            snapshot.edit_request(request, |request| {
                (request.model, request.provider) = (settings.model.clone(), settings.provider.clone());
                request.window = settings.window;
            });
        }
    }

    /// dsh compacts inside a step, before it asks or after the context proved full. Either way it asks when that ends.
    pub fn ask_after_compaction(
        &mut self,
        step: Option<NodeId>,
        time: Option<Instant>,
        has_failed: bool,
        snapshot: &mut Snapshot,
    ) {
        let open = self.request.filter(|request| step.is_some() && snapshot[*request].links.parent == step);
        let (Some(step), Some(request)) = (step, open) else { return };
        if snapshot[request].failed() && !has_failed {
            self.discard_stream(snapshot);
            self.begin_request(step, Span::started(time), snapshot);
        } else if snapshot[request].span.is_running()
            && snapshot[request].request().is_some_and(|request| request.first_token.is_none())
        {
            snapshot.set_span(request, Span::started(time));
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
        let request = self.settings.clone();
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
        let chunk = event.data.get("chunk");
        let (step, request) = self.open_request(event, ledger, snapshot);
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
        note_first_token(request, event.time.filter(|_| holds_token(chunk)), snapshot);
    }

    pub fn read_packed_chunks(&mut self, kind: &str, event: Event, ledger: &mut Ledger, snapshot: &mut Snapshot) {
        let (step, request) = self.open_request(event, ledger, snapshot);
        note_first_token(request, first_in_run(event.data, event.time), snapshot);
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
        // Where a reply has no id, the session's own keeps it apart from those of other sessions.
        let id = if message.get("id").exists() { message.get("id").hash() } else { snapshot.about.id.hash() };
        snapshot.set_work_id(request, WorkId::new(id, event.time));
        snapshot.edit_request(request, |request| {
            request.usage = fields::usage(event.data.get("usage")).or(request.usage);
            request.model = model.or(std::mem::take(&mut request.model));
            (request.reasoning, request.interrupted) = (Text::default(), event.data.get("interrupted").flag());
            of_type("reasoning").for_each(|block| request.reasoning.extend(&block.get("text").text()));
        });
        calls.begin_reply();
        // The streamed message becomes the reply's first, so that it settles in place.
        let first_call = of_type("tool-call").next().map_or(u32::MAX, Value::place);
        if of_type("text").next().is_none_or(|text| text.place() > first_call) {
            self.discard_stream(snapshot);
        }
        let mut unshown_request = self.request.take();
        let mut streamed = self.streaming.take();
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

    /// A try that brought no reply, as version 2 and later log it. With no failure, it was cancelled.
    pub fn read_attempt(&mut self, event: Event, ledger: &mut Ledger, snapshot: &mut Snapshot) {
        self.forget_spent_request();
        let (step, request) = self.open_request(event, ledger, snapshot);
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
        match failure.or(Some(event.data.get("failure")).filter(|failure| failure.exists())) {
            Some(failure) => fail(request, failure, event.time, snapshot),
            None => {
                snapshot.settle(request, event.time);
                snapshot.edit_request(request, |request| request.interrupted = true);
            }
        }
        if self.streaming.is_none() {
            for entry in stream.only(Kind::List).items().map(|entry| entry.only(Kind::Object)) {
                let run = entry.get("texts").items().filter(|_| entry.get("type").is("text-chunks"));
                let delta = Some(entry.get("chunk")).filter(|chunk| chunk.get("type").is("text-delta"));
                for piece in run.chain(delta.map(|chunk| chunk.get("text"))) {
                    self.stream_text(&piece.text(), step, request, snapshot);
                }
            }
        }
        self.discard_stream(snapshot);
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
    stream.only(Kind::List).items().map(|entry| entry.only(Kind::Object)).find_map(|entry| match entry.get("chunk") {
        chunk if chunk.exists() => milliseconds(entry.get("time")).filter(|_| holds_token(chunk)),
        _ => first_in_run(entry, milliseconds(entry.get("time0"))),
    })
}

/// An empty delta is no token.
fn holds_token(chunk: Value) -> bool {
    let kind = chunk.get("type").name();
    kind == "tool-call-delta" || (kind.ends_with("-delta") && !chunk.get("text").text().is_empty())
}

/// The stamp of the first token in a packed run of deltas that began at `start`.
fn first_in_run(run: Value, start: Option<Instant>) -> Option<Instant> {
    let texts = run.get("texts");
    let empty = if texts.exists() { texts.items().position(|text| !text.text().is_empty())? } else { 0 };
    let delay: f64 = run.get("dt").items().take(empty).filter_map(Value::number).sum();
    Some(start?.shifted((delay * 1e6) as i64))
}

fn fail(request: NodeId, failure: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
    if snapshot[request].span.end().is_none() {
        snapshot.settle(request, time);
    }
    let text = failure.only(Kind::Object).get("message").or(failure).payload();
    snapshot
        .edit_request(request, |request| (request.failed, request.failure) = (true, text.or(request.failure.clone())));
}
