//! A call, as a host's entry or a reply's block gives it.

use crate::json::Value;
use crate::read::fields::milliseconds;
use crate::read::formats::dsh;
use crate::snapshot::{Body, Call, NodeId, Purpose, Snapshot, Span};

/// A call's own `subCalls`, which have yet to be read.
pub(super) struct NestedList<'a> {
    pub parent: NodeId,
    pub entries: Value<'a>,
}

/// An entry for a call is either its result or a running call, which has no `kind`.
fn is_result(entry: Value) -> bool {
    entry.get("kind").exists()
}

/// The call that a reply's block asks for.
pub(super) fn of_block(block: Value, snapshot: &mut Snapshot) -> Call {
    new_call(block, block, snapshot)
}

/// A result or a running call, without its outcome.
pub(super) fn of_entry(entry: Value, snapshot: &mut Snapshot) -> Call {
    let name_and_arguments = if is_result(entry) { entry.get("call") } else { entry };
    new_call(entry, name_and_arguments, snapshot)
}

fn new_call(entry: Value, name_and_arguments: Value, snapshot: &mut Snapshot) -> Call {
    let name = name_and_arguments.get("name").string();
    let id = entry.get("callId").text();
    let arguments = name_and_arguments.get("argsRaw").text();
    Call { name: snapshot.intern_tool_name(&name), purpose: dsh::purpose(&name), id, arguments, ..Call::default() }
}

pub(super) fn add<'a>(
    parent: NodeId,
    entry: Value<'a>,
    snapshot: &mut Snapshot,
    nested: &mut Vec<NestedList<'a>>,
) -> NodeId {
    let call = of_entry(entry, snapshot);
    let node = snapshot.add(Some(parent), Span::ended(None), Body::Call(call));
    fill(node, entry, snapshot, nested);
    mark_if_program(parent, snapshot);
    node
}

/// Gives a call its entry's span and result. The entry's `subCalls` are left in `nested`.
pub(super) fn fill<'a>(node: NodeId, entry: Value<'a>, snapshot: &mut Snapshot, nested: &mut Vec<NestedList<'a>>) {
    snapshot.set_span(node, span_of(entry));
    if is_result(entry) {
        snapshot.edit_call(node, |call| {
            dsh::write_result(call, entry.get("content"), entry.get("isError"), entry.get("error"));
        });
    }
    let sub_calls = entry.get("subCalls");
    if sub_calls.items().next().is_some() {
        nested.push(NestedList { parent: node, entries: sub_calls });
    }
}

/// A result whose call is not known is a program's if it has sub-calls.
pub(super) fn mark_if_program(node: NodeId, snapshot: &mut Snapshot) {
    let is_unmarked = snapshot[node].call().is_some_and(|call| call.name.is_none() && call.purpose != Purpose::Program);
    if is_unmarked && snapshot[node].links.first_child.is_some() {
        snapshot.edit_call(node, |call| call.purpose = Purpose::Program);
    }
}

pub(super) fn span_of(entry: Value) -> Span {
    let time = milliseconds(entry.get("time"));
    if !is_result(entry) {
        return Span::started(time);
    }
    let start = milliseconds(entry.get("callTime"));
    dsh::settled_span(start, time, entry.get("error"))
}

/// `None` for a node that is no call.
pub(super) fn id_hash(node: NodeId, snapshot: &Snapshot) -> Option<u64> {
    snapshot[node].call().map(|call| call.id.hash())
}
