//! The calls that a `run_code` program dispatches.

use super::call_lookup::SubCallKey;
use super::event::DshEvent;
use super::fields::{new_call, settled_span, write_result};
use super::tools::DshTools;
use crate::json::{Text, Value, take_fields};
use crate::read::fields::cycle_warning;
use crate::read::turn_tracker::TurnTracker;
use crate::snapshot::{Body, NodeId, Snapshot, Span};

/// How many bytes of an id a warning quotes.
const QUOTED_ID_BYTES: usize = 80;

/// What a sub-call's start or settle says.
struct SubCallFields<'a> {
    key: SubCallKey,
    id: Value<'a>,
    name: Value<'a>,
    arguments: Value<'a>,
    content: Value<'a>,
    is_error: Value<'a>,
    error: Value<'a>,
}

impl<'a> SubCallFields<'a> {
    fn of(data: Value<'a>) -> Self {
        take_fields!(data, {
            "parentCallId" => parent_id,
            "subCallId" => id,
            "name" => name,
            "arguments" => arguments,
            "isError" => is_error,
            "content" => content,
            "error" => error,
        });
        let key = SubCallKey { parent_id: parent_id.hash(), id: id.hash() };
        Self { key, id, name, arguments, content, is_error, error }
    }
}

impl DshTools {
    pub(super) fn start_sub_call(&mut self, event: DshEvent, tracker: &mut TurnTracker, snapshot: &mut Snapshot) {
        let fields = SubCallFields::of(event.data);
        let node = self.add_sub_call(event, &fields, Span::started(event.time), tracker, snapshot);
        if event.time.is_some()
            && let Some(parent) = snapshot[node].links.parent
            && snapshot.is_over(parent)
        {
            snapshot.abandon(node);
        }
        self.sub_calls.add_open(fields.key, node, snapshot);
        self.launches.call_started(node, snapshot);
    }

    pub(super) fn settle_sub_call(&mut self, event: DshEvent, tracker: &mut TurnTracker, snapshot: &mut Snapshot) {
        let fields = SubCallFields::of(event.data);
        let running_parent = self.own_calls.running(fields.key.parent_id);
        let node = match self.sub_calls.take_oldest_open(fields.key) {
            // A start left open under an earlier parent with the same id is not this call's.
            Some(started) if running_parent.is_none() || snapshot[started].links.parent == running_parent => started,
            _ => self.add_sub_call(event, &fields, Span::ended(None), tracker, snapshot),
        };
        let content = if fields.content.exists() { fields.content } else { event.data.get("resultSummary") };
        snapshot.edit_call(node, |call| write_result(call, content, fields.is_error, fields.error));
        let span = settled_span(snapshot[node].span.start(), event.time, fields.error);
        self.close_call(node, span, snapshot);
    }

    fn add_sub_call(
        &mut self,
        event: DshEvent,
        fields: &SubCallFields,
        span: Span,
        tracker: &mut TurnTracker,
        snapshot: &mut Snapshot,
    ) -> NodeId {
        let parent = self.find_or_add_parent(event, fields.key.parent_id, tracker, snapshot);
        let arguments = if fields.arguments.exists() { fields.arguments.json() } else { Text::default() };
        let body = Body::Call(new_call(fields.id, fields.name, arguments, snapshot));
        let Some(&stand_in) = self.sub_calls.missing_parents.get(&fields.key.id) else {
            return snapshot.add(Some(parent), span, body);
        };
        if is_within(parent, stand_in, snapshot) {
            let id = fields.id.text().quotation(QUOTED_ID_BYTES);
            snapshot.warnings.add_doubt(Some(event.line), cycle_warning(&id));
            return snapshot.add(Some(parent), span, body);
        }
        // The call's own sub-calls came before it, so their stand-in parent becomes the call.
        self.sub_calls.claim_missing_parent(fields.key.id, Text::default(), snapshot);
        snapshot.edit(stand_in).body = body;
        snapshot.set_span(stand_in, span);
        snapshot.move_under(stand_in, parent);
        stand_in
    }

    #[inline]
    fn find_or_add_parent(
        &mut self,
        event: DshEvent,
        parent_id: u64,
        tracker: &mut TurnTracker,
        snapshot: &mut Snapshot,
    ) -> NodeId {
        if let Some(call) = self.own_calls.running(parent_id) {
            return call;
        }
        if let Some(&stand_in) = self.sub_calls.missing_parents.get(&parent_id) {
            return stand_in;
        }
        if let Some(call) = self.find_call(parent_id, snapshot) {
            return call;
        }
        let stand_in = tracker.add_missing_parent(snapshot, event.data.get("parentCallId").text());
        self.sub_calls.missing_parents.insert(parent_id, stand_in);
        stand_in
    }
}

/// Whether `node` is `top` or beneath it. The climb takes no more steps than `top` has descendants, so that joining many
/// short chains to a deep one stays cheap.
fn is_within(node: NodeId, top: NodeId, snapshot: &Snapshot) -> bool {
    if node == top {
        return true;
    }
    // Each step of the climb uses up one descendant of `top`. If they run out, `node` is too deep to be beneath it.
    let mut uncounted = Vec::from_iter(snapshot[top].links.first_child);
    for ancestor in snapshot.ancestors(node) {
        let Some(descendant) = uncounted.pop() else { return false };
        if ancestor == top {
            return true;
        }
        let links = snapshot[descendant].links;
        uncounted.extend(links.first_child);
        uncounted.extend(links.next);
    }
    false
}
