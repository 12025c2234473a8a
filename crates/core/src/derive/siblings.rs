//! Walks along a node's siblings, the nearest first.

use crate::snapshot::{NodeId, Snapshot};
use std::iter::successors;

pub(super) fn earlier_siblings(snapshot: &Snapshot, id: NodeId) -> impl Iterator<Item = NodeId> {
    successors(snapshot[id].links.previous, |sibling| snapshot[*sibling].links.previous)
}

pub(super) fn later_siblings(snapshot: &Snapshot, id: NodeId) -> impl Iterator<Item = NodeId> {
    successors(snapshot[id].links.next, |sibling| snapshot[*sibling].links.next)
}
