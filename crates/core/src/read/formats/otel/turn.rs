//! One trace as a turn. A model request begins a step, and all the spans beneath a tool are its sub-calls.

use super::bodies::{approval_body, call_body, merge_execution, operation_body};
use super::hierarchy::{SpanOrders, SpanTreeEntry};
use super::requests::{TracedRequest, gather_requests};
use super::roles::SpanRole;
use super::span::TraceSpan;
use crate::json::Text;
use crate::snapshot::{Body, Interval, NoLengthReason, NodeId, NoteKind, Request, Snapshot, Span, Usage, WorkId};
use rustc_hash::FxHashMap;

pub(super) fn add_turn(
    number: u32,
    spans: &[TraceSpan],
    tree: &mut [SpanTreeEntry],
    orders: &SpanOrders,
    snapshot: &mut Snapshot,
) {
    let time = enclosing(orders.by_start.iter().map(|index| spans[*index].time));
    let turn = snapshot.add(None, time, Body::Turn { number, counted: true });
    let requests = gather_requests(spans, tree, orders);
    let is_agent_work = |index: &usize| matches!(spans[*index].attributes.role, SpanRole::Model | SpanRole::Tool);
    let is_agent = orders.by_start.iter().any(is_agent_work);
    let mut builder = TraceTurnBuilder {
        spans,
        tree,
        requests,
        snapshot,
        turn,
        is_agent,
        step: None,
        step_count: 0,
        stand_ins: FxHashMap::default(),
    };
    if is_agent {
        builder.add_steps(&orders.by_start);
    }
    for &index in &orders.top_down {
        builder.add_remaining(index);
    }
}

/// From the first start to the last end, if every span was measured.
fn enclosing(times: impl Iterator<Item = Span>) -> Span {
    let mut extent = None;
    let mut all_are_measured = true;
    for time in times {
        extent = Interval::join_optional(extent, time.measured());
        all_are_measured &= time.measured().is_some();
    }
    match extent {
        Some(extent) if all_are_measured => Span::Measured(extent),
        _ => Span::Unknown { reason: NoLengthReason::EndNotLogged, start: extent.map(Interval::start), end: None },
    }
}

struct TraceTurnBuilder<'a> {
    spans: &'a [TraceSpan],
    tree: &'a mut [SpanTreeEntry],
    /// The requests that have not become a step, by the index of their span.
    requests: FxHashMap<usize, TracedRequest>,
    snapshot: &'a mut Snapshot,
    turn: NodeId,
    /// The trace has a model request or a tool. In any other, every span is shown as a call.
    is_agent: bool,
    /// The latest step.
    step: Option<NodeId>,
    step_count: u32,
    /// The notes for parents that are not in the trace, by the hash of their id.
    stand_ins: FxHashMap<u64, NodeId>,
}

impl TraceTurnBuilder<'_> {
    /// Adds the innermost model requests and the outermost tools, in order of time.
    fn add_steps(&mut self, by_start: &[usize]) {
        for &index in by_start {
            if self.tree[index].is_inside_tool {
                continue;
            }
            let node = if self.spans[index].attributes.role == SpanRole::Tool {
                self.add_call(index, self.step.unwrap_or(self.turn))
            } else if let Some(request) = self.requests.remove(&index) {
                self.begin_step(index, request)
            } else {
                continue;
            };
            self.tree[index].node = Some(node);
            self.tree[index].step = self.step;
        }
        self.end_step();
    }

    /// Returns the node of the step's request.
    fn begin_step(&mut self, index: usize, traced: TracedRequest) -> NodeId {
        let span = &self.spans[index];
        if self.step.is_none() && !traced.prompt.is_empty() {
            let group = self.snapshot.add(Some(self.turn), Span::ended(None), Body::Prompt);
            self.snapshot.add(Some(group), Span::ended(None), Body::user(traced.prompt, None));
        }
        self.end_step();
        self.step_count += 1;
        let step = self.snapshot.add(Some(self.turn), Span::ended(None), Body::Step { number: self.step_count });
        self.step = Some(step);
        let work_id = WorkId::new(span.id.hash(), span.time.start());
        let body = Body::Request(Box::new(Request { work_id, ..traced.request }));
        let request = self.snapshot.add(Some(step), span.time, body);
        if !traced.reply.is_empty() {
            self.snapshot.add(Some(step), Span::ended(span.time.end()), Body::reply(traced.reply, Some(request)));
        }
        request
    }

    fn end_step(&mut self) {
        let Some(step) = self.step else { return };
        let children = self.snapshot.children(Some(step)).map(|child| &self.snapshot[child]);
        let time = enclosing(children.filter(|child| child.takes_time()).map(|child| child.span));
        self.snapshot.set_span(step, time);
    }

    /// Adds a span unless `add_steps` has. The span's parent must be done.
    fn add_remaining(&mut self, index: usize) {
        let parent = self.tree[index].parent;
        let parent_node = parent.and_then(|parent| self.tree[parent].node);
        let parent_step = parent.and_then(|parent| self.tree[parent].step);
        self.tree[index].step = self.tree[index].step.or(parent_step);
        if self.tree[index].node.is_none() {
            self.tree[index].node = Some(self.add_beneath(index, parent_node));
        }
    }

    /// `parent` is the node of the span's parent. Returns the node that stands for the span.
    fn add_beneath(&mut self, index: usize, parent: Option<NodeId>) -> NodeId {
        let span = &self.spans[index];
        let entry = &self.tree[index];
        if span.attributes.role == SpanRole::Approval {
            let body = approval_body(span, parent, self.snapshot);
            return self.snapshot.add(Some(entry.step.unwrap_or(self.turn)), span.time, body);
        }
        if entry.is_inside_tool
            && let Some(parent) = parent
        {
            if span.attributes.role == SpanRole::Execution {
                self.snapshot.edit_call(parent, |call| merge_execution(span, call));
                return parent;
            }
            return self.add_call(index, parent);
        }
        if self.is_agent {
            let parent_note = parent.filter(|parent| self.snapshot[*parent].note().is_some());
            let body = operation_body(span, self.usage(index));
            return self.snapshot.add(Some(parent_note.unwrap_or(self.turn)), span.time, body);
        }
        let parent = parent.unwrap_or_else(|| self.turn_or_stand_in(&span.parent_id));
        self.add_call(index, parent)
    }

    /// The parent for a span whose own parent is not in the trace.
    fn turn_or_stand_in(&mut self, parent_id: &Text) -> NodeId {
        // Some exporters write zeros for no parent.
        if parent_id.raw().iter().all(|byte| *byte == b'0') {
            return self.turn;
        }
        *self.stand_ins.entry(parent_id.hash()).or_insert_with(|| {
            let body = Body::note(NoteKind::MissingParent, parent_id.clone(), Vec::new());
            self.snapshot.add(Some(self.turn), Span::unknown(NoLengthReason::StartNotLogged), body)
        })
    }

    fn add_call(&mut self, index: usize, parent: NodeId) -> NodeId {
        let span = &self.spans[index];
        let body = call_body(span, self.usage(index), self.snapshot);
        self.snapshot.add(Some(parent), span.time, body)
    }

    fn usage(&self, index: usize) -> Option<Usage> {
        match self.requests.get(&index) {
            Some(traced) => traced.request.usage,
            None => self.tree[index].usage,
        }
    }
}
