//! Work that is logged inside a result: the calls that a tool made, and the conversations of subagents.

use super::messages::{blocks, call_of, duration, request_of, settle_with_result, texts_of, write_result};
use crate::json::{JsonKind, Text, Value};
use crate::read::fields::milliseconds;
use crate::snapshot::{Body, Bound, NoLengthReason, NodeId, NoteKind, Snapshot, Span};
use rustc_hash::FxHashMap;

/// A nested call has a length and no stamps, so when it ran is not known.
pub(super) fn add_sub_calls(parent: NodeId, nested: Value, snapshot: &mut Snapshot) {
    for record in nested.get("calls").items() {
        let mut call = call_of(record, snapshot);
        let status = record.get("status");
        call.is_error = status.is("error");
        call.result = record.get("error").text();
        call.details_mut().reported = duration(record);
        let reason = if status.is("unfinished") { NoLengthReason::NeverSettled } else { NoLengthReason::NoTimes };
        snapshot.add(Some(parent), Span::unknown(reason), Body::Call(call));
    }
}

/// Reads the result of pi's `subagent` extension, and says whether it held any tokens.
pub(super) fn add_subagents(parent: NodeId, details: Value, snapshot: &mut Snapshot) -> bool {
    let mut has_tokens = false;
    for agent in objects(details.get("results")) {
        let mut conversation = NestedConversation { parent, open_calls: FxHashMap::default(), has_tokens: false };
        for message in objects(agent.get("messages")) {
            if message.get("role").is("assistant") && message.get("stopReason").exists() {
                conversation.add_reply(message, snapshot);
            } else {
                conversation.settle_call(message, snapshot);
            }
        }
        has_tokens |= conversation.has_tokens;
    }
    has_tokens
}

/// The items of a list that should hold objects. Any other value is read as missing, with no warning.
fn objects(list: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    list.only(JsonKind::List).items().map(|item| item.only(JsonKind::Object))
}

/// One subagent's messages, as far as they have been read.
struct NestedConversation {
    /// The call that started the subagent.
    parent: NodeId,
    open_calls: FxHashMap<u64, NodeId>,
    has_tokens: bool,
}

impl NestedConversation {
    fn add_reply(&mut self, message: Value, snapshot: &mut Snapshot) {
        let parent = Some(self.parent);
        let start = milliseconds(message.get("timestamp"));
        let request = request_of(message);
        let end = start.zip(duration(message)).map(|(start, length)| start.shifted(length.nanoseconds()));
        self.has_tokens |= request.usage.is_some();
        snapshot.add(parent, Span::between(start, end), Body::Request(Box::new(request)));
        let texts = texts_of(message);
        if !texts.is_empty() {
            snapshot.add(parent, Span::ended(end), Body::note(NoteKind::Subagent, Text::default(), texts));
        }
        for block in blocks(message, "toolCall") {
            let call = call_of(block, snapshot);
            let node = snapshot.add(parent, Span::between(end, None), Body::Call(call));
            self.open_calls.insert(block.get("id").hash(), node);
        }
    }

    /// Does nothing for a message that answers no open call.
    fn settle_call(&mut self, message: Value, snapshot: &mut Snapshot) {
        let Some(node) = self.open_calls.remove(&message.get("toolCallId").hash()) else { return };
        snapshot.edit_call(node, |call| write_result(call, message));
        snapshot.edit(node).bound = Bound::AtMost;
        settle_with_result(node, message, milliseconds(message.get("timestamp")), snapshot);
    }
}
