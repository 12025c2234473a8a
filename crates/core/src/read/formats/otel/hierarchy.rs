//! Each span's parent and children, and what follows from them. A span is named by its index among all the spans.

use super::roles::SpanRole;
use super::span::TraceSpan;
use crate::read::fields::cycle_warning;
use crate::snapshot::{NodeId, Usage, Warnings};

/// What is worked out about one span from the others in its trace.
#[derive(Clone, Default)]
pub(super) struct SpanTreeEntry {
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// The span is in the top-down order already.
    is_listed: bool,
    /// The span was passed on the way up to a cycle.
    is_climbed: bool,
    pub is_inside_tool: bool,
    /// Wrappers repeat the usage of what they wrap, so only the innermost counts.
    has_usage_beneath: bool,
    /// The span wraps a model request other than through a tool.
    pub has_model_beneath: bool,
    /// The tokens that count on this span.
    pub usage: Option<Usage>,
    pub node: Option<NodeId>,
    /// The step that the span is part of.
    pub step: Option<NodeId>,
}

/// One trace's spans, in the two orders in which they are visited.
pub(super) struct SpanOrders {
    pub by_start: Vec<usize>,
    /// Each parent comes before its children.
    pub top_down: Vec<usize>,
}

/// Orders one trace's spans, and fills in their entries. A cycle is cut where the earliest span in or beneath it joins it.
pub(super) fn order_trace(
    spans: &[TraceSpan],
    by_start: Vec<usize>,
    tree: &mut [SpanTreeEntry],
    warnings: &mut Warnings,
) -> SpanOrders {
    let mut top_down = Vec::new();
    for &index in &by_start {
        if tree[index].parent.is_none() {
            list_subtree(index, spans, tree, &mut top_down);
        }
    }
    // What no root leads to is in a cycle, or beneath one.
    for &index in &by_start {
        if !tree[index].is_listed {
            let root = climb_to_cycle(index, tree);
            tree[root].parent = None;
            warnings.add_doubt(None, cycle_warning(&spans[root].id_for_warning()));
            list_subtree(root, spans, tree, &mut top_down);
        }
    }
    for &index in top_down.iter().rev() {
        pass_up_to_parent(index, spans, tree);
    }
    SpanOrders { by_start, top_down }
}

/// The first span that is met twice on the way up from `start`.
fn climb_to_cycle(start: usize, tree: &mut [SpanTreeEntry]) -> usize {
    let mut index = start;
    while !tree[index].is_climbed {
        tree[index].is_climbed = true;
        index = tree[index].parent.unwrap_or(index);
    }
    index
}

fn list_subtree(root: usize, spans: &[TraceSpan], tree: &mut [SpanTreeEntry], top_down: &mut Vec<usize>) {
    let mut pending = vec![root];
    while let Some(index) = pending.pop() {
        if tree[index].is_listed {
            continue;
        }
        tree[index].is_listed = true;
        if let Some(parent) = tree[index].parent {
            tree[index].is_inside_tool = tree[parent].is_inside_tool || spans[parent].attributes.role == SpanRole::Tool;
        }
        pending.extend(tree[index].children.iter().rev());
        top_down.push(index);
    }
}

/// Settles which tokens count on a span whose children are done, and notes on its parent what lies beneath.
fn pass_up_to_parent(index: usize, spans: &[TraceSpan], tree: &mut [SpanTreeEntry]) {
    let attributes = &spans[index].attributes;
    let entry = &mut tree[index];
    if !entry.has_usage_beneath {
        entry.usage = attributes.usage;
    }
    let Some(parent) = entry.parent else { return };
    let is_tool = attributes.role == SpanRole::Tool;
    let has_usage = entry.has_usage_beneath || attributes.usage.is_some();
    let has_model = entry.has_model_beneath || attributes.role == SpanRole::Model;
    // A model request that runs its tools inside its span has not used their tokens.
    let is_tool_in_request = is_tool && spans[parent].attributes.role == SpanRole::Model;
    tree[parent].has_usage_beneath |= has_usage && !is_tool_in_request;
    tree[parent].has_model_beneath |= has_model && !is_tool;
}
