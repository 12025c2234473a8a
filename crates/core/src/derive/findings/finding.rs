//! One thing that made a run slow or costly.

use crate::derive::figure::Figure;
use crate::derive::profile::{Amount, FrameKind, ProfileMeasure};
use crate::snapshot::{Length, NodeId};
use serde::{Deserialize, Serialize};

/// What a finding is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum FindingKind {
    /// A wait on a person.
    Person,
    /// What the model was slow to write.
    Request,
    /// Slow calls.
    Call,
    /// Subagents that the run waited or paid for.
    Subagent,
    /// Calls, one after another, that the agent could have run at once.
    Serial,
    /// A loop of identical calls.
    Repeat,
    /// Requests that failed and were tried again.
    Retry,
    /// Shrinking the context.
    Compaction,
    /// An error that recurs.
    Failure,
    /// Input that was not read from the cache.
    CacheMiss,
    /// What cost the most to write and to carry in the context.
    Context,
    /// The model's reasoning.
    Reasoning,
    /// Requests that made one quick call and no more.
    RoundTrips,
    /// The fixed start of the context.
    Setup,
    /// What later turns paid for earlier ones.
    Carried,
    /// A reply that reached its limit.
    CutOff,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ScopeFinding {
    pub kind: FindingKind,
    /// The time that the finding explains.
    pub time: Option<Figure>,
    /// The dollars or tokens that it explains, in the scope's measure of spending.
    pub spent: Option<f64>,
    /// The first node is what the finding is chiefly about.
    pub nodes: Vec<NodeId>,
    pub detail: FindingDetail,
}

/// What a finding's sentence needs beyond its nodes.
#[derive(Clone, Debug, PartialEq)]
pub enum FindingDetail {
    None,
    Outlasted {
        /// How many others ran beside the subagent.
        others: usize,
        /// How long the subagent went on after the last of the others.
        overrun: Figure,
    },
    /// The calls' time in all, and the longest one's.
    SerialTimes {
        total: Figure,
        longest: Figure,
    },
    SameResult,
    /// The calls of one command, file, host or tool.
    Target {
        kind: FrameKind,
        name: String,
    },
    /// All the calls, or all the waits, of one kind.
    Group {
        kind: FrameKind,
        targets: usize,
        largest: Option<TargetAmount>,
    },
    /// All of one kind of thing that has no targets, such as the replies.
    Content(FrameKind),
    /// What most of one request's time went on, and how much.
    OneRequest {
        kind: FrameKind,
        part: Figure,
    },
    /// The effort at which most of the reasoning was done. Empty if the log names none.
    Reasoning {
        effort: String,
    },
    RoundTrips {
        all_requests: usize,
    },
    CutOff {
        wrote_nothing: bool,
        was_asked_again: bool,
    },
    /// The size of the root's setup, and its largest known part with that one's share.
    Setup {
        tokens: u64,
        largest_part: Option<(FrameKind, f64)>,
    },
    /// What a new session at the finding's turn could have saved.
    Carried {
        saving: f64,
    },
    CacheMisses {
        tokens: u64,
        causes: MissCauses,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct TargetAmount {
    pub name: String,
    pub measure: ProfileMeasure,
    pub amount: Amount,
}

/// How many cache misses came after each thing that empties a cache.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MissCauses {
    pub pauses: usize,
    pub shortest_pause: Option<Length>,
    pub model_changes: usize,
    pub effort_changes: usize,
    pub setup_changes: usize,
}

impl ScopeFinding {
    pub(super) fn new(kind: FindingKind, time: Option<Figure>, nodes: Vec<NodeId>) -> Self {
        Self { kind, time, spent: None, nodes, detail: FindingDetail::None }
    }

    pub(super) fn with_detail(self, detail: FindingDetail) -> Self {
        Self { detail, ..self }
    }

    /// 0 stands for spending that is not known.
    pub(super) fn with_spent(self, spent: f64) -> Self {
        Self { spent: (spent > 0.0).then_some(spent), ..self }
    }
}
