//! The model's own calls. Ids repeat and can be empty, so a result is paired by its source event, or else in order.

use super::call_lookup::{CallsWithId, forget_abandoned, was_abandoned};
use super::event::DshEvent;
use super::fields::{new_call, settled_span, write_result};
use super::tools::DshTools;
use crate::json::{JsonKind, Value};
use crate::read::fields::parts;
use crate::read::turn_tracker::TurnTracker;
use crate::snapshot::{Body, Call, NoLengthReason, NodeId, Snapshot, Span};

/// How many of the announced calls with one id are compared with a call that starts.
const ANNOUNCED_CALLS_TRIED: usize = 64;

/// What a `tool/result` event says, in any version's shape.
struct ResultEvent<'a> {
    event: DshEvent<'a>,
    /// The object that has the result's `content` and `isError`.
    block: Value<'a>,
    call_id: Value<'a>,
    /// The `seq` of the event that the result answers or replaces.
    source_sequence: Option<u64>,
    error: Value<'a>,
}

impl<'a> ResultEvent<'a> {
    fn of(event: DshEvent<'a>) -> Self {
        let message = event.message();
        let first_block = message.get("content").only(JsonKind::List).first().only(JsonKind::Object);
        let block = if first_block.get("type").is("tool-result") { first_block } else { message };
        let call_id = message
            .get("source")
            .get("callId")
            .or(block.get("toolCallId"))
            .or(message.get("callId"))
            .or(event.data.get("callId"));
        let first_source = event.record.get("sourceEventSeqs").first();
        let source_sequence = first_source.only(JsonKind::List).first().or(first_source).only(JsonKind::Number).whole();
        let error = event.data.get("error").or(message.get("error"));
        Self { event, block, call_id, source_sequence, error }
    }

    fn write_to(&self, call: &mut Call) {
        let data = self.event.data;
        let is_error = self.block.get("isError").or(data.get("isError"));
        write_result(call, self.block.get("content"), is_error, self.error);
        let diffs = data.get("meta").only(JsonKind::Object).get("diffs").only(JsonKind::List);
        if diffs.items().next().is_some() {
            call.details_mut().changes = diffs.json();
        }
    }
}

impl DshTools {
    pub(super) fn start_call(&mut self, event: DshEvent, tracker: &mut TurnTracker, snapshot: &mut Snapshot) {
        let data = event.data;
        let step = tracker.find_or_start_step(snapshot, event.turn(), event.step());
        let call = new_call(data.get("callId"), data.get("name"), data.get("arguments").payload(), snapshot);
        let same_id = self.own_calls.in_current_reply(call.id.hash());
        forget_abandoned(&mut same_id.started, snapshot);
        let node = match take_announced(same_id, &call, snapshot) {
            Some(node) if snapshot[node].links.parent == Some(step) => node,
            _ => snapshot.add(Some(step), Span::unknown(NoLengthReason::NotStarted), Body::Call(call.clone())),
        };
        snapshot.edit_call(node, |announced| {
            if call.name.is_some() {
                announced.name = call.name;
                announced.purpose = call.purpose;
            }
            if !call.arguments.is_empty() {
                announced.arguments = call.arguments;
            }
        });
        snapshot.set_span(node, Span::started(event.time));
        if snapshot.is_over(step) {
            snapshot.abandon(node);
        }
        same_id.started.push_back(node);
        self.launches.call_started(node, snapshot);
        self.own_calls.note_event(event.sequence, node);
    }

    pub(super) fn settle_call(&mut self, event: DshEvent, tracker: &mut TurnTracker, snapshot: &mut Snapshot) {
        let result = ResultEvent::of(event);
        let source = self.source_call(&result, snapshot);
        let id_hash = match source.and_then(|node| snapshot[node].call()) {
            Some(call) => call.id.hash(),
            None => result.call_id.hash(),
        };
        let same_id = self.own_calls.with_id(id_hash);
        if event.replaces()
            && let Some(node) = source.or(same_id.last_settled)
        {
            self.own_calls.note_event(event.sequence, node);
            let replacement = parts(result.block.get("content")).collect();
            snapshot.edit_call(node, |call| call.details_mut().replacement = replacement);
            return;
        }
        let node = take_answered(same_id, &result, source, snapshot)
            .or_else(|| self.sub_calls.claim_missing_parent(id_hash, result.call_id.text(), snapshot))
            .unwrap_or_else(|| add_call_without_start(&result, tracker, snapshot));
        same_id.last_settled = Some(node);
        self.own_calls.note_event(event.sequence, node);
        // A pruned copy whose original is not in the log was written long after the call ended.
        let end = if event.replaces() { None } else { event.time };
        let span = settled_span(snapshot[node].span.start(), end, result.error);
        if span.reason() == Some(NoLengthReason::Repaired) {
            self.is_repairing = true;
        }
        snapshot.edit_call(node, |call| result.write_to(call));
        self.close_call(node, span, snapshot);
    }

    /// The call of the result's source event, unless the result gives another id.
    fn source_call(&self, result: &ResultEvent, snapshot: &Snapshot) -> Option<NodeId> {
        let node = self.own_calls.of_event(result.source_sequence?)?;
        if result.call_id.exists() && snapshot[node].call()?.id.hash() != result.call_id.hash() {
            return None;
        }
        Some(node)
    }
}

/// With a line lost, the oldest announced call of an id may not be the one that starts, so an equal one goes first.
fn take_announced(same_id: &mut CallsWithId, starting: &Call, snapshot: &Snapshot) -> Option<NodeId> {
    let is_equal = |node: &NodeId| {
        let Some(announced) = snapshot[*node].call() else { return false };
        announced.name == starting.name && announced.arguments.raw() == starting.arguments.raw()
    };
    let index = same_id.announced.iter().take(ANNOUNCED_CALLS_TRIED).position(is_equal);
    same_id.announced.remove(index.unwrap_or(0))
}

/// Takes the call that a result answers from among those with its id. `source` is the call of its source event.
fn take_answered(
    same_id: &mut CallsWithId,
    result: &ResultEvent,
    source: Option<NodeId>,
    snapshot: &Snapshot,
) -> Option<NodeId> {
    let CallsWithId { announced, started, .. } = same_id;
    if let Some(source) = source {
        if let Some(index) = started.iter().position(|node| *node == source) {
            return started.remove(index);
        }
        if was_abandoned(source, snapshot) {
            return Some(source);
        }
    }
    // A result whose call never started, or whose start is not in the log, must not end another call that did start.
    if result.error.only(JsonKind::Object).get("code").is("TOOL_NOT_STARTED") {
        return announced.pop_front();
    }
    if result.event.replaces() {
        return None;
    }
    let start_is_lost = result.source_sequence.is_some() && result.event.sequence.is_some();
    if start_is_lost {
        announced.pop_front().or_else(|| started.pop_front())
    } else {
        started.pop_front().or_else(|| announced.pop_front())
    }
}

fn add_call_without_start(result: &ResultEvent, tracker: &mut TurnTracker, snapshot: &mut Snapshot) -> NodeId {
    let event = result.event;
    // A pruned copy names the step of its original, which must not interrupt the one now open.
    let parent = if event.replaces() {
        tracker.current_parent(snapshot)
    } else {
        tracker.find_or_start_step(snapshot, event.turn(), event.step())
    };
    let call = Call { id: result.call_id.text(), ..Call::default() };
    snapshot.add(Some(parent), Span::ended(None), Body::Call(call))
}
