//! A call, as a host's entry or a reply's block gives it.

use crate::json::Value;
use crate::read::fields::milliseconds;
use crate::read::formats::dsh::{self, settled_span, write_result};
use crate::snapshot::{Body, Call, NodeId, Purpose, Snapshot, Span};

/// Calls, each with its `subCalls`, which have yet to be read.
pub(super) type Nested<'a> = Vec<(NodeId, Value<'a>)>;

/// `called` has its name and arguments.
pub(super) fn asked(entry: Value, called: Value, snapshot: &mut Snapshot) -> Call {
    let name = called.get("name").name();
    let id = entry.get("callId").text();
    let arguments = called.get("argsRaw").text();
    Call { name: snapshot.name(&name), purpose: dsh::purpose(&name), id, arguments, ..Call::default() }
}

/// A result or a running call, without its outcome.
pub(super) fn of_entry(entry: Value, snapshot: &mut Snapshot) -> Call {
    asked(entry, if entry.get("kind").exists() { entry.get("call") } else { entry }, snapshot)
}

pub(super) fn add<'a>(parent: NodeId, entry: Value<'a>, snapshot: &mut Snapshot, nested: &mut Nested<'a>) -> NodeId {
    let call = of_entry(entry, snapshot);
    let node = snapshot.add(Some(parent), Span::ended(None), Body::Call(call));
    fill(node, entry, snapshot, nested);
    mark_program(parent, snapshot);
    node
}

pub(super) fn fill<'a>(node: NodeId, entry: Value<'a>, snapshot: &mut Snapshot, nested: &mut Nested<'a>) {
    snapshot.set_span(node, span_of(entry));
    if entry.get("kind").exists() {
        snapshot
            .edit_call(node, |call| write_result(call, entry.get("content"), entry.get("isError"), entry.get("error")));
    }
    if entry.get("subCalls").items().next().is_some() {
        nested.push((node, entry.get("subCalls")));
    }
}

/// A result whose call is not known is a program's if it has sub-calls.
pub(super) fn mark_program(node: NodeId, snapshot: &mut Snapshot) {
    let is_unmarked = snapshot[node].call().is_some_and(|call| call.name.is_none() && call.purpose != Purpose::Program);
    if is_unmarked && snapshot[node].links.first_child.is_some() {
        snapshot.edit_call(node, |call| call.purpose = Purpose::Program);
    }
}

pub(super) fn span_of(entry: Value) -> Span {
    let time = milliseconds(entry.get("time"));
    if entry.get("kind").exists() {
        settled_span(milliseconds(entry.get("callTime")), time, entry.get("error"))
    } else {
        Span::started(time)
    }
}
