//! What one span is shown as, when it is no request of the conversation: a call or a note.

use super::roles::SpanRole;
use super::span::TraceSpan;
use crate::json::Text;
use crate::read::formats::dsh;
use crate::snapshot::{Body, Call, NodeId, NoteKind, Purpose, Snapshot, Usage};

/// How many bytes of a span's name a call keeps.
const NAME_BYTES: usize = 1000;

pub(super) fn call_body(span: &TraceSpan, usage: Option<Usage>, snapshot: &mut Snapshot) -> Body {
    let attributes = &span.attributes;
    let name = attributes.tool.clone().or(span.name.clone()).quotation(NAME_BYTES);
    let name = name.strip_prefix("execute_tool ").unwrap_or(&name);
    let mut call = Call {
        name: snapshot.intern_tool_name(name),
        purpose: purpose(attributes.role, name),
        id: attributes.id.clone().or(span.id.clone()),
        arguments: attributes.input.clone(),
        result: attributes.output.clone(),
        is_error: attributes.failed,
        ..Call::default()
    };
    if usage.is_some() || !attributes.json.is_empty() || !attributes.failure.is_empty() {
        let details = call.details_mut();
        details.usage = usage;
        details.attributes = attributes.json.clone();
        details.error_name = attributes.failure.clone();
        details.model = attributes.model.clone();
    }
    Body::Call(call)
}

fn purpose(role: SpanRole, name: &str) -> Purpose {
    if role != SpanRole::Tool {
        return Purpose::Operation;
    }
    match dsh::purpose(name) {
        Purpose::Subagent => Purpose::Tool,
        purpose => purpose,
    }
}

/// `parent` is the node of the span's parent, which is the call to approve if it is a call.
pub(super) fn approval_body(span: &TraceSpan, parent: Option<NodeId>, snapshot: &Snapshot) -> Body {
    let call = parent.filter(|parent| snapshot[*parent].call().is_some());
    let tool_name = call.and_then(|call| snapshot[call].call()?.name.as_deref());
    let parts = vec![tool_name.map(Text::from).unwrap_or_default(), span.attributes.json.clone()];
    let mut body = Body::note(NoteKind::Approval, Text::default(), parts);
    if let Body::Note(note) = &mut body {
        note.about = call;
    }
    body
}

pub(super) fn operation_body(span: &TraceSpan, usage: Option<Usage>) -> Body {
    let attributes = &span.attributes;
    let parts = [&attributes.failure, &attributes.json].into_iter().filter(|part| !part.is_empty()).cloned().collect();
    let mut body = Body::note(NoteKind::Operation, span.name.clone(), parts);
    if let Body::Note(note) = &mut body {
        note.usage = usage;
        note.model = attributes.model.clone();
        note.failed = attributes.failed;
    }
    body
}

/// The span in which a tool ran is no call of its own. That span says how long the call took, and how it went.
pub(super) fn merge_execution(execution: &TraceSpan, call: &mut Call) {
    call.is_error |= execution.attributes.failed;
    let details = call.details_mut();
    details.reported = execution.time.length();
    if details.error_name.is_empty() {
        details.error_name = execution.attributes.failure.clone();
    }
}
