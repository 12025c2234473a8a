//! The work that a session holds, and whose it is where several hold the same.

use crate::present::overview::listed_title;
use crate::snapshot::{Body, Inheritance, Instant, Node, NodeId, OriginalSession, Snapshot, Usage, WorkId};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The ids and totals by which one session's work is compared with another's. What is marked as inherited is left out.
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
    /// With the subagents' work.
    pub fn of_family(snapshot: &Snapshot) -> Self {
        Self::of(snapshot, (0..snapshot.len()).map(NodeId::from_index))
    }

    /// Without the subagents' work, which one form of a session holds and another does not.
    pub fn of_steps(snapshot: &Snapshot) -> Self {
        let in_turns = snapshot.children(None).flat_map(|turn| snapshot.children(Some(turn)));
        let steps = in_turns.filter(|id| matches!(snapshot[*id].body, Body::Step { .. }));
        Self::of(snapshot, steps.flat_map(|step| snapshot.children(Some(step))))
    }

    fn of(snapshot: &Snapshot, nodes: impl Iterator<Item = NodeId>) -> Self {
        let title = listed_title(snapshot).unwrap_or_default();
        let mut work = Self { nodes: snapshot.len(), title, ..Self::default() };
        for id in nodes {
            let node = &snapshot[id];
            if !node.inherited {
                work.add(node);
            }
        }
        work.ids.sort_unstable();
        work.ids.dedup();
        work
    }

    fn add(&mut self, node: &Node) {
        let work_id = node.work_id();
        self.ids.extend(work_id);
        if node.request().is_some() {
            self.requests += 1;
            self.lacks_ids |= work_id.is_none();
        }
        let tokens = node.usage().map_or(0, Usage::total);
        self.tokens = self.tokens.saturating_add(tokens);
        if let Some(stamps) = node.stamps() {
            let first_so_far = self.first_stamp.unwrap_or(stamps.start());
            self.first_stamp = Some(first_so_far.min(stamps.start()));
            self.last_stamp = self.last_stamp.max(Some(stamps.end()));
        }
    }

    /// Whether this work is an earlier or equal state of the other, where both are of one session.
    pub fn is_within(&self, other: &Self) -> bool {
        if !self.lacks_ids && !other.lacks_ids {
            return self.ids.iter().all(|id| other.ids.binary_search(id).is_ok());
        }
        let is_within_time =
            self.first_stamp.is_some() && other.first_stamp <= self.first_stamp && self.last_stamp <= other.last_stamp;
        self.requests == 0 || is_within_time || self.is_same_as(other)
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        let is_same_size = self.nodes == other.nodes && self.tokens == other.tokens;
        is_same_size && self.last_stamp == other.last_stamp && self.title == other.title && self.ids == other.ids
    }
}

/// A session with its work.
pub(super) struct SessionWork<'a> {
    pub session_index: usize,
    pub session_id: &'a str,
    pub work: Arc<Work>,
}

impl SessionWork<'_> {
    fn as_original(&self) -> OriginalSession {
        OriginalSession { id: self.session_id.into(), title: self.work.title.clone() }
    }
}

/// What each session inherits, by its index. Work that several hold belongs to the one that ends first.
pub(super) fn inheritances(mut sessions: Vec<SessionWork>) -> FxHashMap<usize, Inheritance> {
    // A session's rank is its position in this order.
    sessions.sort_by_key(|session| (session.work.last_stamp, session.work.nodes, session.session_id));
    let mut owner_by_work: FxHashMap<WorkId, u32> = FxHashMap::default();
    owner_by_work.reserve(sessions.iter().map(|session| session.work.ids.len()).sum());
    let mut inheritances = FxHashMap::default();
    for (rank, session) in (0..).zip(&sessions) {
        let mut inherited = Vec::new();
        let mut owner_ranks = Vec::new();
        for &id in &session.work.ids {
            let owner_rank = *owner_by_work.entry(id).or_insert(rank);
            if owner_rank != rank {
                inherited.push(id);
                owner_ranks.push(owner_rank);
            }
        }
        if inherited.is_empty() {
            continue;
        }
        owner_ranks.sort_unstable();
        owner_ranks.dedup();
        let originals = owner_ranks.into_iter().map(|rank| sessions[rank as usize].as_original()).collect();
        inheritances.insert(session.session_index, Inheritance { originals, work: inherited });
    }
    inheritances
}
