//! The marker on a row for the step or the request before it.

use super::context::CellContext;
use crate::derive::{Key, Run};
use crate::phrase::{Language, say};
use crate::present::row;
use crate::snapshot::{Body, NodeId};

/// Stands on a row for the step or the request before it, which has no row of its own.
#[derive(Clone, Debug, PartialEq)]
pub struct StepMarker {
    pub key: Key,
    pub step: Option<u32>,
    pub has_reasoning: bool,
    pub title: String,
    /// `None` if folding the step would hide nothing.
    pub expanded: Option<bool>,
    pub is_selected: bool,
    pub is_hit: bool,
}

impl StepMarker {
    pub(super) fn of(run: Run, row: NodeId, context: CellContext, language: Language) -> Option<Self> {
        // While a step has only its request, the step's header stands for that request.
        let own_request = run.node(row).links.first_child.filter(|request| run.stand_in_row(*request) == Some(row));
        let nodes: Vec<NodeId> = run.nodes_shown_by(row).chain(own_request).collect();
        let first = *nodes.last()?;
        let step = match run.node(first).body {
            Body::Step { number } => Some(number),
            _ => None,
        };
        let mut requests = nodes.iter().filter_map(|id| run.node(*id).request());
        let has_reasoning = requests.any(|request| !request.reasoning.is_empty());
        let is_inside_call = run.node(first).links.parent.is_some_and(|parent| run.node(parent).can_have_sub_calls());
        if step.is_none() && !has_reasoning && !is_inside_call {
            return None;
        }

        let mut title = Vec::new();
        if let Some(number) = step {
            title.push(say!(language, "Step {number}", "步骤 {number}"));
        }
        title.extend(row::time_and_tokens(run, requests_before(run, row), language));
        if has_reasoning {
            title.push(language.pick("with reasoning", "含推理").into());
        }

        let outline = run.outline();
        let key = outline[first].key;
        let can_fold = step.is_some() && outline[first].end > outline[row].position + 1;
        Some(Self {
            key,
            step,
            has_reasoning,
            title: title.join(" · "),
            expanded: can_fold.then(|| !context.folds.contains(&key)),
            is_selected: nodes.iter().any(|id| Some(outline[*id].key) == context.selected),
            is_hit: nodes.iter().any(|id| context.hits.is_hit(run, *id)),
        })
    }

    /// The marker's step, if that is folded.
    pub(super) fn folded_step(&self, run: Run) -> Option<NodeId> {
        if self.expanded == Some(false) { run.outline().find(self.key) } else { None }
    }
}

pub(super) fn requests_before(run: Run<'_>, row: NodeId) -> impl Iterator<Item = NodeId> {
    run.nodes_shown_by(row).filter(move |id| run.node(*id).request().is_some())
}
