//! Work that is logged inside a result: the calls that a tool made, and the conversations of subagents.

use super::messages::{blocks, call_of, duration, request_of, texts_of, write_result};
use crate::json::{Kind, Text, Value};
use crate::read::fields::milliseconds;
use crate::read::true_length;
use crate::snapshot::{Body, Bound, NodeId, NoteKind, Reason, Snapshot, Span};
use rustc_hash::FxHashMap;

/// These have a length and no stamps, so they have no place in time.
pub(super) fn add_sub_calls(parent: NodeId, nested: Value, snapshot: &mut Snapshot) {
    for record in nested.get("calls").items() {
        let mut call = call_of(record, snapshot);
        (call.is_error, call.result) = (record.get("status").is("error"), record.get("error").text());
        call.details_mut().reported = duration(record);
        let reason = if record.get("status").is("unfinished") { Reason::NeverSettled } else { Reason::NoTimes };
        snapshot.add(Some(parent), Span::unknown(reason), Body::Call(call));
    }
}

/// Reads the result of pi's `subagent` extension, and says whether it held any tokens.
pub(super) fn add_subagents(parent: NodeId, facts: Value, snapshot: &mut Snapshot) -> bool {
    let mut has_tokens = false;
    for agent in facts.get("results").only(Kind::List).items().map(|agent| agent.only(Kind::Object)) {
        let mut open = FxHashMap::default();
        for message in agent.get("messages").only(Kind::List).items().map(|message| message.only(Kind::Object)) {
            if message.get("role").is("assistant") && message.get("stopReason").exists() {
                let asked = milliseconds(message.get("timestamp"));
                let request = request_of(message);
                let end = asked.zip(duration(message)).map(|(asked, length)| asked.shifted(length.nanoseconds()));
                has_tokens |= request.usage.is_some();
                snapshot.add(Some(parent), Span::between(asked, end), Body::Request(Box::new(request)));
                let texts = texts_of(message);
                if !texts.is_empty() {
                    snapshot.add(
                        Some(parent),
                        Span::ended(end),
                        Body::note(NoteKind::Subagent, Text::default(), texts),
                    );
                }
                for block in blocks(message, "toolCall") {
                    let call = Body::Call(call_of(block, snapshot));
                    open.insert(block.get("id").hash(), snapshot.add(Some(parent), Span::between(end, None), call));
                }
            } else if let Some(node) = open.remove(&message.get("toolCallId").hash()) {
                snapshot.edit_call(node, |call| write_result(call, message));
                snapshot.edit(node).bound = Bound::AtMost;
                snapshot.settle(node, milliseconds(message.get("timestamp")));
                if let Some(length) = duration(message) {
                    true_length::apply(node, length, snapshot);
                }
            }
        }
    }
    has_tokens
}
