//! The model's replies: the chunks that are streamed, and the message that ends a request.

use super::call_lookup::OwnCallLookup;
use super::event::DshEvent;
use super::fields::usage;
use super::first_token::{first_token_in_packed, first_token_in_stream, holds_token, note_first_token, stream_entries};
use super::requests::{DshRequests, fail_request};
use crate::json::{JsonKind, Text, Value};
use crate::read::fields::milliseconds;
use crate::read::turn_tracker::TurnTracker;
use crate::snapshot::{Block, BlockKind, Body, Instant, NodeId, Snapshot, Span, WorkId};

impl DshRequests {
    pub(super) fn read_chunk(&mut self, event: DshEvent, tracker: &mut TurnTracker, snapshot: &mut Snapshot) {
        let chunk = event.data.get("chunk");
        let current = self.request_of(event, tracker, snapshot);
        let request = current.request;
        let kind = chunk.get("type").string();
        match &*kind {
            "text-delta" => self.stream_text(&chunk.get("text").text(), current, snapshot),
            "reasoning-delta" => stream_reasoning(&chunk.get("text").text(), request, snapshot),
            "block-start" => snapshot
                .edit_request(request, |request| request.blocks.extend(block(chunk.get("blockType"), event.time))),
            "usage" => snapshot.edit_request(request, |request| request.usage = usage(chunk.get("usage"))),
            "finish" => {
                let reason = chunk.get("reason").only(JsonKind::Object);
                if reason.get("kind").is("error") {
                    fail_request(request, reason.get("failure").or(reason), event.time, snapshot);
                }
            }
            _ => {}
        }
        let is_delta = matches!(&*kind, "text-delta" | "reasoning-delta" | "tool-call-delta");
        if is_delta && holds_token(chunk) {
            note_first_token(request, event.time, snapshot);
        }
    }

    pub(super) fn read_packed_chunks(
        &mut self,
        kind: &str,
        event: DshEvent,
        tracker: &mut TurnTracker,
        snapshot: &mut Snapshot,
    ) {
        let current = self.request_of(event, tracker, snapshot);
        note_first_token(current.request, first_token_in_packed(event.data, event.time), snapshot);
        for piece in event.data.get("texts").items().map(Value::text) {
            if kind == "text-chunks" {
                self.stream_text(&piece, current, snapshot);
            } else {
                stream_reasoning(&piece, current.request, snapshot);
            }
        }
    }

    pub(super) fn finish_reply(
        &mut self,
        event: DshEvent,
        own_calls: &mut OwnCallLookup,
        tracker: &mut TurnTracker,
        snapshot: &mut Snapshot,
    ) {
        self.forget_failed_attempt();
        let current = self.request_of(event, tracker, snapshot);
        let request = current.request;
        let message = event.message();
        let model = message.get("source").or(message.get("provenance")).get("model").text();
        let blocks = message.get("content").items();
        note_first_token(request, first_token_in_stream(event.data.get("stream")), snapshot);
        snapshot.settle(request, event.time);
        // Where a reply has no id, the session's own keeps it apart from those of other sessions.
        let id = if message.get("id").exists() { message.get("id").hash() } else { snapshot.about.id.hash() };
        snapshot.set_work_id(request, WorkId::new(id, event.time));
        snapshot.edit_request(request, |request| {
            request.usage = usage(event.data.get("usage")).or(request.usage);
            if !model.is_empty() {
                request.model = model;
            }
            request.interrupted = event.data.get("interrupted").flag();
            if request.blocks.is_empty() {
                request.blocks = blocks_in_stream(event.data.get("stream"));
            }
            request.reasoning = Text::default();
            for block in blocks.clone().filter(|block| block.get("type").is("reasoning")) {
                request.reasoning.extend(&block.get("text").text());
            }
        });
        own_calls.begin_reply();
        self.add_blocks(blocks, current.step, event.time, own_calls, snapshot);
    }

    /// Adds a finished reply's messages and calls.
    fn add_blocks<'a>(
        &mut self,
        blocks: impl Iterator<Item = Value<'a>> + Clone,
        step: NodeId,
        time: Option<Instant>,
        own_calls: &mut OwnCallLookup,
        snapshot: &mut Snapshot,
    ) {
        let first_call = blocks.clone().position(|block| block.get("type").is("tool-call"));
        let first_text = blocks.clone().position(|block| block.get("type").is("text"));
        let opens_with_text = first_text.is_some_and(|text| first_call.is_none_or(|call| text < call));
        // The streamed message becomes the reply's first, so that it settles where it stands.
        if !opens_with_text {
            self.discard_stream(snapshot);
        }
        let mut unshown_request = self.open_request.take();
        for block in blocks {
            if block.get("type").is("tool-call") {
                own_calls.announce(block, step, snapshot);
            } else if block.get("type").is("text") {
                let message = match self.streamed_message.take() {
                    Some(streamed) => streamed,
                    None => snapshot.add(Some(step), Span::ended(None), Body::Prompt),
                };
                snapshot.edit(message).body = Body::reply(vec![block.get("text").text()], unshown_request.take());
                snapshot.set_span(message, Span::ended(time));
            }
        }
        if unshown_request.is_some() && first_call.is_none() {
            snapshot.add(Some(step), Span::ended(time), Body::reply(Vec::new(), unshown_request));
        }
    }
}

fn stream_reasoning(piece: &Text, request: NodeId, snapshot: &mut Snapshot) {
    snapshot.edit_request(request, |request| request.reasoning.extend(piece));
}

/// A block of a stream begins with a `block-start` chunk, or with its first run of packed deltas.
fn blocks_in_stream(stream: Value) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut last_index = None;
    for entry in stream_entries(stream) {
        let chunk = entry.get("chunk");
        let index = chunk.get("index").or(entry.get("index")).whole();
        let kind = chunk.get("blockType").or(entry.get("type"));
        let start = milliseconds(entry.get("time").or(entry.get("time0")));
        if let Some(block) = block(kind, start).filter(|_| index > last_index) {
            blocks.push(block);
            last_index = index;
        }
    }
    blocks
}

fn block(kind: Value, start: Option<Instant>) -> Option<Block> {
    let kind = match kind.string().trim_end_matches("-chunks") {
        "reasoning" => BlockKind::Reasoning,
        "text" => BlockKind::Reply,
        "tool-call" => BlockKind::Call,
        _ => return None,
    };
    Some(Block { kind, start })
}
