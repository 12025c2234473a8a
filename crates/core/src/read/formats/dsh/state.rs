//! What the dsh reader keeps from one event to the next.

use super::requests::DshRequests;
use super::sequence::SequenceCheck;
use super::tools::DshTools;
use crate::json::Text;
use crate::read::turn_tracker::TurnTracker;
use crate::snapshot::{Instant, NodeId};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Dsh {
    pub tracker: TurnTracker,
    pub sequence: SequenceCheck,
    pub requests: DshRequests,
    pub tools: DshTools,
    /// The notes of approvals that have not been decided, by the hash of their id.
    pub open_approvals: FxHashMap<u64, NodeId>,
    pub open_compaction: Option<NodeId>,
    pub unlinked_children: Vec<UnlinkedChild>,
    pub seed: Seed,
    pub has_seen_header: bool,
    pub has_seen_date: bool,
    pub events_read: u64,
    /// The stamp of the event before the one that is being read.
    pub last_time: Option<Instant>,
}

/// A child session that the plugin saw start, and whose call has not been read yet.
pub(super) struct UnlinkedChild {
    pub id: Text,
    pub call_id: u64,
}

/// How much of the log a fork copied from its parent.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Seed {
    #[default]
    None,
    Events(u64),
    /// All up to a `session/end-seed` event.
    UntilMarked,
}
