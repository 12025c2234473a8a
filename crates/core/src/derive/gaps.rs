//! Why a run is not whole.

use super::Run;
use crate::read::agents;
use crate::snapshot::{Body, Bound, NoLengthReason, Node, NodeId, NoteKind, Purpose, Span, Usage};
use serde::{Deserialize, Serialize};
use std::ops::AddAssign;

/// How often each reason holds. A run with none is whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gaps {
    /// Turns and subagents whose end is not in the log: they still run, or were cut off.
    pub unended: usize,
    /// Places where a record is damaged or missing.
    pub lost_records: usize,
    /// Runs whose older history is not loaded.
    pub older_history: usize,
    /// Subagents whose logs are not here.
    pub missing_logs: usize,
    /// Requests and compactions with tokens that are on no node and in no total.
    pub unlogged: usize,
    /// Requests whose tokens have no price.
    pub unpriced: usize,
    /// Requests at the standard price, whose surcharge is not known.
    pub underpriced: usize,
}

impl Gaps {
    /// The gaps of the log as a whole, which may lie anywhere in it.
    pub(super) fn of_log(run: Run) -> Self {
        let about = &run.snapshot.about;
        Self {
            lost_records: run.snapshot.warnings.losses,
            older_history: usize::from(about.has_more || about.lacks_older_history),
            ..Self::default()
        }
    }

    /// The gaps that one node shows, but for those of its price.
    pub(super) fn of_node(run: Run, id: NodeId) -> Self {
        let node = run.node(id);
        Self {
            unended: usize::from(is_unended(run, id)),
            lost_records: usize::from(shows_lost_record(run, node)),
            missing_logs: run.missing_logs(id),
            unlogged: usize::from(lacks_own_tokens(node) && !node.tokens_are_elsewhere()),
            ..Self::default()
        }
    }

    /// Whether the run may have gone on for longer than the log shows.
    pub fn lacks_time(self) -> bool {
        self.unended + self.lost_records + self.older_history > 0
    }

    /// Whether there may have been calls, requests and failures that are not here.
    pub fn lacks_work(self) -> bool {
        self.lacks_time() || self.missing_logs > 0
    }

    pub fn lacks_tokens(self) -> bool {
        self.lacks_work() || self.unlogged > 0
    }

    pub fn lacks_cost(self) -> bool {
        self.lacks_tokens() || self.unpriced + self.underpriced > 0
    }
}

impl AddAssign for Gaps {
    fn add_assign(&mut self, other: Self) {
        self.unended += other.unended;
        self.lost_records += other.lost_records;
        self.older_history += other.older_history;
        self.missing_logs += other.missing_logs;
        self.unlogged += other.unlogged;
        self.unpriced += other.unpriced;
        self.underpriced += other.underpriced;
    }
}

/// Whether a node asked a model, and does not itself say for how many tokens. A request that failed is not billed.
pub(super) fn lacks_own_tokens(node: &Node) -> bool {
    node.asks_model() && !node.failed() && !node.span.is_running() && !node.usage().is_some_and(Usage::has_input)
}

fn is_unended(run: Run, id: NodeId) -> bool {
    let node = run.node(id);
    match &node.body {
        Body::Turn { .. } => lacks_end(node.span) || run.bound(id) == Bound::AtLeast,
        // A child session is judged by its own turns. A subagent that works beneath its call has no turns.
        Body::Call(call) if call.purpose == Purpose::Subagent => {
            let has_session = node.links.first_child.is_some_and(|first| run.node(first).child().is_some());
            !has_session && lacks_end(node.work_span())
        }
        // A child session was given a task, so one with no turn of its own has not done it yet.
        Body::Session(_) => !run.snapshot.children(Some(id)).any(|turn| is_own_turn(run.node(turn))),
        _ => false,
    }
}

/// Whether a node is a turn that the session began itself.
pub(super) fn is_own_turn(node: &Node) -> bool {
    !node.inherited && matches!(node.body, Body::Turn { counted: true, .. })
}

fn lacks_end(span: Span) -> bool {
    span.is_running()
        || matches!(
            span.reason(),
            Some(NoLengthReason::NeverSettled | NoLengthReason::Repaired | NoLengthReason::EndNotLogged)
        )
}

/// Whether a node is a stand-in for a parent, or a result without its call.
fn shows_lost_record(run: Run, node: &Node) -> bool {
    let is_stand_in = node.is_note(NoteKind::MissingParent) && !agents::has_side_agents(&run.snapshot.about.format);
    is_stand_in || node.call().is_some_and(|call| call.name.is_none())
}
