//! What the views are given of the workspace.

use crate::Error;
use crate::history::History;
use crate::read::RunId;
use crate::read::document::Status;
use crate::snapshot::Revision;
use std::sync::Arc;

/// Where a run came from.
#[derive(Clone, Default)]
pub struct RunOrigin {
    /// The sessions that the run was opened with, and its index among them.
    pub history: Option<(Arc<History>, usize)>,
}

impl PartialEq for RunOrigin {
    fn eq(&self, other: &Self) -> bool {
        match (&self.history, &other.history) {
            (Some((history, index)), Some((other_history, other_index))) => {
                Arc::ptr_eq(history, other_history) && index == other_index
            }
            (None, None) => true,
            _ => false,
        }
    }
}

/// All that the views depend on. The views are notified when this changes, and not at every write to the workspace.
#[derive(Clone, Default, PartialEq)]
pub struct PublishedState {
    pub run: RunId,
    pub origin: RunOrigin,
    pub revision: Revision,
    pub warning_count: usize,
    pub status: Status,
    pub is_live: bool,
    pub is_followed: bool,
    pub is_replaying: bool,
    /// `Some` while a run loads, with how many tenths are read if the size is known. That run is the latest to be
    /// opened, which may not be on show yet.
    pub loading_tenths: Option<Option<u64>>,
    /// Why following has nothing to read just now.
    pub waiting_cause: Option<Error>,
    /// The message above the views.
    pub refusal: Option<Error>,
}
