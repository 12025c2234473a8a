//! The work that a session holds, and whose it is where several hold the same.

use crate::present::overview::listed_title;
use crate::snapshot::{Body, Inheritance, Instant, NodeId, Original, Snapshot, Usage, WorkId};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// What is marked as inherited is left out.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Work {
    /// Sorted, and each once.
    pub ids: Vec<WorkId>,
    pub requests: usize,
    /// Some request has no id, as in a log with no stamps, or a snapshot from before ids were stored.
    pub lacks_ids: bool,
    pub tokens: u64,
    pub first_stamp: Option<Instant>,
    pub last_stamp: Option<Instant>,
    pub nodes: usize,
    pub title: String,
}

impl Work {
    /// With the subagents'.
    pub fn of_family(snapshot: &Snapshot) -> Self {
        Self::of(snapshot, (0..snapshot.len()).map(NodeId::from_index))
    }

    /// Without the subagents', which one form of a session holds and another does not.
    pub fn of_steps(snapshot: &Snapshot) -> Self {
        let in_turns = snapshot.children(None).flat_map(|turn| snapshot.children(Some(turn)));
        let steps = in_turns.filter(|id| matches!(snapshot[*id].body, Body::Step { .. }));
        Self::of(snapshot, steps.flat_map(|step| snapshot.children(Some(step))))
    }

    fn of(snapshot: &Snapshot, nodes: impl Iterator<Item = NodeId>) -> Self {
        let mut work =
            Self { nodes: snapshot.len(), title: listed_title(snapshot).unwrap_or_default(), ..Self::default() };
        for node in nodes.map(|id| &snapshot[id]).filter(|node| !node.inherited) {
            work.ids.extend(node.work_id());
            work.requests += usize::from(node.request().is_some());
            work.lacks_ids |= node.request().is_some() && node.work_id().is_none();
            work.tokens = work.tokens.saturating_add(node.usage().map_or(0, Usage::total));
            if let Some(stamps) = node.stamps() {
                work.first_stamp = Some(work.first_stamp.map_or(stamps.start(), |first| first.min(stamps.start())));
                work.last_stamp = work.last_stamp.max(Some(stamps.end()));
            }
        }
        work.ids.sort_unstable();
        work.ids.dedup();
        work
    }

    /// Whether it is an earlier or equal state of the other, where both are of one session.
    pub fn is_within(&self, other: &Self) -> bool {
        if !self.lacks_ids && !other.lacks_ids {
            return self.ids.iter().all(|id| other.ids.binary_search(id).is_ok());
        }
        let is_within_time =
            self.first_stamp.is_some() && other.first_stamp <= self.first_stamp && self.last_stamp <= other.last_stamp;
        self.requests == 0 || is_within_time || self.is_like(other)
    }

    pub fn is_like(&self, other: &Self) -> bool {
        let is_same_size = self.nodes == other.nodes && self.tokens == other.tokens;
        is_same_size && self.last_stamp == other.last_stamp && self.title == other.title && self.ids == other.ids
    }
}

/// A session with its work.
pub(super) struct Holder<'a> {
    /// The session's place in its history.
    pub place: usize,
    pub session_id: &'a str,
    pub work: &'a Work,
}

/// What each session inherits, by its place. Work that several hold belongs to the one that ends first.
pub(super) fn inheritances(mut holders: Vec<Holder>) -> FxHashMap<usize, Inheritance> {
    holders.sort_by_key(|holder| (holder.work.last_stamp, holder.work.nodes, holder.session_id));
    let mut owners: FxHashMap<WorkId, u32> = FxHashMap::default();
    owners.reserve(holders.iter().map(|holder| holder.work.ids.len()).sum());
    let mut inheritances = FxHashMap::default();
    for (rank, holder) in (0..).zip(&holders) {
        let mut work = Vec::new();
        let mut owner_ranks = Vec::new();
        for id in &holder.work.ids {
            let owner_rank = *owners.entry(*id).or_insert(rank);
            if owner_rank != rank {
                work.push(*id);
                owner_ranks.push(owner_rank);
            }
        }
        if !work.is_empty() {
            owner_ranks.sort_unstable();
            owner_ranks.dedup();
            let originals = owner_ranks.into_iter().map(|rank| holders[rank as usize].as_original()).collect();
            inheritances.insert(holder.place, Inheritance { originals, work });
        }
    }
    inheritances
}

impl Holder<'_> {
    fn as_original(&self) -> Original {
        Original { id: self.session_id.into(), title: self.work.title.clone() }
    }
}
