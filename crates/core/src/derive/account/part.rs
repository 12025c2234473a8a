//! The parts that time is split into, and which of them a node's time counts as.

use crate::derive::siblings::later_siblings;
use crate::derive::{Run, Shape};
use crate::snapshot::{Body, NodeId, NoteKind, Purpose};
use serde::{Deserialize, Serialize};

/// How many siblings after a failed request its retry may stand.
pub(crate) const RETRY_REACH: usize = 3;

pub(in crate::derive) const PART_COUNT: usize = 8;

/// Each instant is counted under the first of these that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Part {
    Person,
    Retry,
    Compaction,
    Model,
    Tools,
    Unattributed,
    Program,
    Other,
}

impl Part {
    pub const ALL: [Self; PART_COUNT] = [
        Self::Person,
        Self::Retry,
        Self::Compaction,
        Self::Model,
        Self::Tools,
        Self::Unattributed,
        Self::Program,
        Self::Other,
    ];

    /// What a node's time counts as, within a scope.
    pub fn of(run: Run, id: NodeId, scope: Option<NodeId>) -> Option<Self> {
        match &run.node(id).body {
            Body::Request(request) if request.failed && was_retried(run, id) => Some(Self::Retry),
            Body::Request(_) => Some(Self::Model),
            Body::Call(call) => Some(Self::of_call(run, id, call.purpose, scope)),
            Body::Note(note) => match note.kind {
                NoteKind::Approval => Some(Self::Person),
                NoteKind::Retry => Some(Self::Retry),
                NoteKind::Compaction => Some(Self::Compaction),
                _ => None,
            },
            _ => None,
        }
    }

    fn of_call(run: Run, id: NodeId, purpose: Purpose, scope: Option<NodeId>) -> Self {
        let is_scope = Some(id) == scope;
        let is_scope_with_children = is_scope && run.node(id).links.first_child.is_some();
        match purpose {
            Purpose::Question => Self::Person,
            Purpose::Subagent if is_scope_with_children => Self::Other,
            Purpose::Program if is_scope || !run.outline()[id].shape.has(Shape::SUB_CALL) => Self::Program,
            _ if is_scope_with_children => Self::Program,
            _ => Self::Tools,
        }
    }
}

fn was_retried(run: Run, request: NodeId) -> bool {
    let mut next_siblings = later_siblings(run.snapshot, request).take(RETRY_REACH);
    next_siblings.any(|id| run.node(id).is_note(NoteKind::Retry))
}
