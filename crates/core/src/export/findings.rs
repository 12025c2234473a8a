//! The report's findings, which refer to its rows, requests and children by number.

use super::report::Finding;
use crate::derive::findings::{ScopeFinding, ScopeSize};
use crate::derive::profile::ProfileMeasure;
use crate::derive::{Run, Shape};
use crate::phrase::Language;
use crate::present::findings::sentence;
use crate::snapshot::NodeId;

/// How many nodes, from one that has no number on, are tried for a row that stands for it.
const NODES_TRIED: usize = 8;

pub(super) fn finding(run: Run, found: &ScopeFinding, scope_size: ScopeSize) -> Finding {
    let first = found.nodes[0];
    let session = run.outline()[first].session;
    let rows = found.nodes.iter().filter_map(|id| nearest_row(run, *id, session));
    let mut indexes: Vec<u32> = rows.map(|row| run.outline()[row].number).collect();
    indexes.sort_unstable();
    indexes.dedup();
    let is_request = |id: NodeId| run.node(id).request().is_some();
    Finding {
        kind: found.kind,
        text: sentence(run, found, scope_size, Language::English),
        ms: found.time.map(|time| time.value.milliseconds()),
        usd: found.spent.filter(|_| scope_size.spending_measure == ProfileMeasure::Cost),
        indexes,
        request: is_request(first).then(|| index_in_session(run, first, is_request)),
        child: path_to_session(run, session),
    }
}

/// The number of the root's row that stands for a node, which may be in a child session.
pub(super) fn root_row(run: Run, id: NodeId) -> Option<u32> {
    let outline = run.outline();
    if outline[id].session.is_some() {
        return Some(outline.number_in(None, id)).filter(|number| *number > 0);
    }
    nearest_row(run, id, None).map(|row| outline[row].number)
}

/// A node that has no number leads to its call, or else to the first row after it in its step.
fn nearest_row(run: Run, id: NodeId, session: Option<NodeId>) -> Option<NodeId> {
    let outline = run.outline();
    let node = run.node(id);
    // A turn has no parent, and leads to its own first row.
    let parent = node.links.parent.unwrap_or(id);
    let subject = node.note().and_then(|note| note.about);
    let rest_of_parent = &outline.order()[outline[id].position as usize..outline[parent].end as usize];
    let following = rest_of_parent.iter().copied().take(NODES_TRIED);
    let mut candidates = [Some(id), subject, Some(parent)].into_iter().flatten().chain(following);
    candidates.find(|id| outline[*id].shape.has(Shape::NUMBERED) && outline[*id].session == session)
}

/// The index of each child session on the way from the root to this one.
fn path_to_session(run: Run, session: Option<NodeId>) -> Vec<usize> {
    let is_session = |id: NodeId| run.node(id).child().is_some();
    let sessions = std::iter::successors(session, |session| run.outline()[*session].session);
    let mut path: Vec<usize> = sessions.map(|session| index_in_session(run, session, is_session)).collect();
    path.reverse();
    path
}

/// How many nodes of a kind come before one in its own session.
fn index_in_session(run: Run, id: NodeId, is_of_kind: impl Fn(NodeId) -> bool) -> usize {
    let session = run.outline()[id].session;
    let earlier = run.family(session).take_while(|other| *other != id);
    earlier.filter(|other| run.outline()[*other].session == session && is_of_kind(*other)).count()
}
