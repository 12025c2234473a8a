//! The identity of a piece of work, which is the same in every file that holds it.

use super::Instant;
use crate::hash::mix;
use serde::{Deserialize, Serialize};

/// A hash of the id that a request or a compaction was given, and of its stamp. Stored snapshots hold it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct WorkId(pub u64);

impl WorkId {
    /// Gateways repeat ids, so an id without a stamp tells nothing.
    pub fn new(id_hash: u64, stamp: Option<Instant>) -> Option<Self> {
        let nanoseconds = stamp?.nanoseconds() as u64;
        Some(Self(mix(id_hash, nanoseconds)))
    }
}
