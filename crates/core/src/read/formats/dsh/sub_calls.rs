//! The calls that a `run_code` program dispatches.

use super::event::Event;
use super::fields::{new_call, settled_span, write_result};
use super::tools::{SubCalls, Tools, forget_abandoned};
use crate::json::{Text, Value, take_fields};
use crate::read::fields::cycle;
use crate::read::ledger::Ledger;
use crate::snapshot::{Body, NodeId, Snapshot, Span};
use std::collections::hash_map::Entry;

impl Tools {
    fn add_sub_call(
        &mut self,
        event: Event,
        dispatch: &Dispatch,
        span: Span,
        ledger: &mut Ledger,
        snapshot: &mut Snapshot,
    ) -> NodeId {
        let data = event.data;
        let (parent_id, id) = dispatch.ids;
        let stand_in = self.sub_calls.missing_parents.get(&parent_id).copied();
        let parent =
            self.calls.running(parent_id).or(stand_in).or_else(|| self.find_call(parent_id, snapshot)).unwrap_or_else(
                || {
                    let stand_in = ledger.add_missing_parent(snapshot, data.get("parentCallId").text());
                    self.sub_calls.missing_parents.insert(parent_id, stand_in);
                    stand_in
                },
            );
        let arguments = if dispatch.arguments.exists() { dispatch.arguments.json() } else { Text::default() };
        let body = Body::Call(new_call(dispatch.id, dispatch.name, arguments, snapshot));
        let Some(&awaited) = self.sub_calls.missing_parents.get(&id) else {
            return snapshot.add(Some(parent), span, body);
        };
        if is_within(parent, awaited, snapshot) {
            snapshot.warnings.doubt(Some(event.line), cycle(&dispatch.id.text().start(80)));
            return snapshot.add(Some(parent), span, body);
        }
        self.sub_calls.claim_missing_parent(id, Text::default(), snapshot);
        snapshot.edit(awaited).body = body;
        snapshot.set_span(awaited, span);
        snapshot.move_under(awaited, parent);
        awaited
    }

    pub(super) fn start_sub_call(&mut self, event: Event, ledger: &mut Ledger, snapshot: &mut Snapshot) {
        let dispatch = Dispatch::of(event.data);
        let node = self.add_sub_call(event, &dispatch, Span::started(event.time), ledger, snapshot);
        if event.time.is_some() && snapshot[node].links.parent.is_some_and(|parent| snapshot.is_over(parent)) {
            snapshot.abandon(node);
        }
        let SubCalls { open, spare, .. } = &mut self.sub_calls;
        let namesakes = open.entry(dispatch.ids).or_insert_with(|| spare.pop().unwrap_or_default());
        forget_abandoned(namesakes, snapshot);
        namesakes.push_back(node);
        self.launches.call_started(node, snapshot);
    }

    pub(super) fn settle_sub_call(&mut self, event: Event, ledger: &mut Ledger, snapshot: &mut Snapshot) {
        let dispatch @ Dispatch { ids, content, is_error, error, .. } = Dispatch::of(event.data);
        let mut started = None;
        if let Entry::Occupied(mut namesakes) = self.sub_calls.open.entry(ids) {
            started = namesakes.get_mut().pop_front();
            if namesakes.get().is_empty() {
                self.sub_calls.spare.push(namesakes.remove());
            }
        }
        // A start left open under an earlier parent with the same id is not this call's.
        let parent = self.calls.running(ids.0);
        let started = started.filter(|node| parent.is_none() || snapshot[*node].links.parent == parent);
        let node = started.unwrap_or_else(|| self.add_sub_call(event, &dispatch, Span::ended(None), ledger, snapshot));
        let content = if content.exists() { content } else { event.data.get("resultSummary") };
        snapshot.edit_call(node, |call| write_result(call, content, is_error, error));
        self.close_call(node, settled_span(snapshot[node].span.start(), event.time, error), snapshot);
    }
}

/// Whether `node` is `top` or beneath it. The climb takes no more steps than `top` has nodes, so that joining many short
/// chains to a deep one stays cheap.
fn is_within(node: NodeId, top: NodeId, snapshot: &Snapshot) -> bool {
    let mut pending = Vec::from_iter(snapshot[top].links.first_child);
    let beneath = std::iter::from_fn(|| {
        let links = snapshot[pending.pop()?].links;
        pending.extend(links.first_child.into_iter().chain(links.next));
        Some(())
    });
    node == top || snapshot.ancestors(node).zip(beneath).any(|(ancestor, ())| ancestor == top)
}

/// What a sub-call's start or settle says.
struct Dispatch<'a> {
    /// The hashes of its parent's id and its own.
    ids: (u64, u64),
    id: Value<'a>,
    name: Value<'a>,
    arguments: Value<'a>,
    content: Value<'a>,
    is_error: Value<'a>,
    error: Value<'a>,
}

impl<'a> Dispatch<'a> {
    fn of(data: Value<'a>) -> Self {
        take_fields!(data, {
            "parentCallId" => parent_id, "subCallId" => id, "name" => name, "arguments" => arguments,
            "isError" => is_error, "content" => content, "error" => error,
        });
        Self { ids: (parent_id.hash(), id.hash()), id, name, arguments, content, is_error, error }
    }
}
