//! What the views are given of the workspace.

use crate::Error;
use crate::history::History;
use crate::read::RunId;
use crate::read::document::Status;
use crate::snapshot::{Revision, SubagentId};
use std::sync::Arc;

/// Where a run came from.
#[derive(Clone, Default, PartialEq)]
pub struct RunOrigin {
    /// `None` unless the run was read from a history.
    pub session: Option<SessionInHistory>,
}

/// The sessions that a run was opened with, and its index among them.
#[derive(Clone)]
pub struct SessionInHistory {
    pub history: Arc<History>,
    pub index: usize,
}

impl PartialEq for SessionInHistory {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.history, &other.history) && self.index == other.index
    }
}

/// A subagent that is shown alone, and who started it.
#[derive(Clone, Copy, PartialEq)]
pub struct SubagentLineage {
    pub id: SubagentId,
    /// `None` if the run itself did.
    pub parent: Option<SubagentId>,
}

/// How far a load has got, coarsely, so that the views are seldom notified of it.
#[derive(Clone, Copy, PartialEq)]
pub struct LoadProgress {
    /// `None` if the size is unknown or 0.
    pub tenths_read: Option<u64>,
}

/// All that the views depend on. The views are notified when this changes, and not at every write to the workspace.
#[derive(Clone, Default, PartialEq)]
pub struct PublishedState {
    /// What the views show: a run, or one of its subagents alone.
    pub run: RunId,
    /// Differs from `run` while a subagent is shown alone.
    pub whole_run: RunId,
    pub subagent: Option<SubagentLineage>,
    pub origin: RunOrigin,
    pub revision: Revision,
    pub warning_count: usize,
    pub status: Status,
    pub is_live: bool,
    pub is_followed: bool,
    pub is_replaying: bool,
    /// `Some` while a run loads. That run is the latest to be opened, which may not be on show yet.
    pub loading: Option<LoadProgress>,
    /// Why following has nothing to read just now.
    pub waiting_cause: Option<Error>,
    /// The message above the views.
    pub refusal: Option<Error>,
}
