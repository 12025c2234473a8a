//! One thing that made a run slow or costly.

use crate::derive::figure::Figure;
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
    /// A slow model request.
    Request,
    /// A slow call.
    Call,
    /// A subagent that the run waited for.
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
    /// A result that filled the context.
    Context,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ScopeFinding {
    pub kind: FindingKind,
    /// The time that the finding explains.
    pub time: Option<Figure>,
    /// The first node is what the finding is chiefly about.
    pub nodes: Vec<NodeId>,
    pub detail: FindingDetail,
}

/// What a finding's sentence needs beyond its nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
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
    /// The tokens not read from the cache, and the pause before their request.
    CacheMiss {
        tokens: u64,
        pause: Option<Length>,
    },
    /// The tokens added, whether they are an estimate, and the context's peak.
    LargeResult {
        tokens: u64,
        is_estimate: bool,
        peak: u64,
    },
}

impl ScopeFinding {
    pub(super) fn new(kind: FindingKind, time: Option<Figure>, nodes: Vec<NodeId>) -> Self {
        Self { kind, time, nodes, detail: FindingDetail::None }
    }

    pub(super) fn with_detail(self, detail: FindingDetail) -> Self {
        Self { detail, ..self }
    }
}

const NOTABLE_LENGTH: Length = Length::from_milliseconds(1000);
const NOTABLE_SHARE: f64 = 0.02;
/// In a short scope, a shorter length is notable too if it is a large enough share.
const SHORT_NOTABLE_LENGTH: Length = Length::from_milliseconds(500);
const SHORT_NOTABLE_SHARE: f64 = 0.25;

/// The wall time of a scope, against which a length is judged.
#[derive(Clone, Copy)]
pub(super) struct ScopeTime {
    pub wall: Length,
}

impl ScopeTime {
    pub fn is_notable(self, length: Length) -> bool {
        let share = length.share_of(self.wall);
        (length >= NOTABLE_LENGTH && share >= NOTABLE_SHARE)
            || (length >= SHORT_NOTABLE_LENGTH && share >= SHORT_NOTABLE_SHARE)
    }
}
