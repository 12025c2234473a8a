//! Each span's place among its parents and children.

use super::attributes::Sort;
use super::span::Traced;
use crate::read::fields::cycle;
use crate::snapshot::{NodeId, Snapshot, Usage};

/// One span's place in its trace.
#[derive(Clone, Default)]
pub(super) struct Placed {
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    is_listed: bool,
    /// Passed on the way up to a cycle.
    is_climbed: bool,
    pub is_inside_tool: bool,
    /// Wrappers repeat the usage of what they wrap, so only the innermost counts.
    has_usage_beneath: bool,
    /// It wraps a model request other than through a tool.
    pub has_model_beneath: bool,
    /// The tokens that count on this span.
    pub usage: Option<Usage>,
    pub node: Option<NodeId>,
    /// The step that it is part of.
    pub step: Option<NodeId>,
}

/// The spans with each parent before its children. A cycle is cut where the earliest span in or beneath it joins it.
pub(super) fn top_down(
    spans: &[Traced],
    by_start: &[usize],
    placed: &mut [Placed],
    snapshot: &mut Snapshot,
) -> Vec<usize> {
    let roots: Vec<usize> = by_start.iter().copied().filter(|index| placed[*index].parent.is_none()).collect();
    let mut order = Vec::new();
    for mut root in roots.into_iter().chain(by_start.iter().copied()) {
        while !placed[root].is_listed && !std::mem::replace(&mut placed[root].is_climbed, true) {
            root = placed[root].parent.unwrap_or(root);
        }
        if !placed[root].is_listed && placed[root].parent.take().is_some() {
            snapshot.warnings.doubt(None, cycle(&spans[root].id.start(40)));
        }
        let mut pending = vec![root];
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut placed[index].is_listed, true) {
                let is_tool =
                    |parent: usize| placed[parent].is_inside_tool || spans[parent].attributes.sort == Sort::Tool;
                placed[index].is_inside_tool = placed[index].parent.is_some_and(is_tool);
                pending.extend(placed[index].children.iter().rev());
                order.push(index);
            }
        }
    }
    for &index in order.iter().rev() {
        let own = &placed[index];
        let attributes = &spans[index].attributes;
        let has_usage = own.has_usage_beneath || attributes.usage.is_some();
        let has_model = attributes.sort != Sort::Tool && (own.has_model_beneath || attributes.sort == Sort::Model);
        placed[index].usage = attributes.usage.filter(|_| !own.has_usage_beneath);
        if let Some(parent) = placed[index].parent {
            // A model request that runs its tools inside its span has not used their tokens.
            placed[parent].has_usage_beneath |=
                has_usage && !(attributes.sort == Sort::Tool && spans[parent].attributes.sort == Sort::Model);
            placed[parent].has_model_beneath |= has_model;
        }
    }
    order
}
