//! The subagents that the run waited for, or paid for.

use super::causes::{CauseAmounts, Causes};
use super::finding::{FindingDetail, FindingKind, ScopeFinding};
use super::scope_size::ScopeSize;
use crate::derive::Run;
use crate::derive::figure::Figure;
use crate::derive::siblings::{earlier_siblings, later_siblings};
use crate::pace::Pace;
use crate::snapshot::{Bound, Interval, NodeId, Purpose};
use std::ops::Add;

/// How many siblings on each side are tried for those that ran beside a subagent.
const REACH: usize = 200;
/// A subagent stands out if it weighs this share of them all.
const STANDING_OUT_SHARE: f64 = 0.6;

/// One finding for all the subagents, unless one stands out.
pub(super) async fn subagents(causes: &Causes<'_>, pace: &Pace<'_>) -> Option<ScopeFinding> {
    let Causes { run, scope_size, .. } = *causes;
    let mut each = Vec::new();
    let mut skip_until = 0;
    for id in run.family(causes.scope).filter(|id| Some(*id) != causes.scope) {
        if run.outline()[id].position >= skip_until && stands_for_subagent(run, id, causes.scope) {
            skip_until = run.outline()[id].end;
            let CauseAmounts { time, spent } = causes.amounts_beneath(id);
            each.push(ScopeFinding::new(FindingKind::Subagent, time.time_figure(), vec![id]).with_spent(spent.value));
        }
        pace.tick().await;
    }
    each.sort_by(|first, second| scope_size.weight(second).total_cmp(&scope_size.weight(first)));
    let time = each.iter().filter_map(|one| one.time).reduce(Add::add);
    let spent = each.iter().filter_map(|one| one.spent).sum();
    let nodes = each.iter().map(|one| one.nodes[0]).collect();
    let all = ScopeFinding::new(FindingKind::Subagent, time, nodes).with_spent(spent);
    let largest = each.into_iter().next()?;
    if scope_size.weight(&largest) < scope_size.weight(&all) * STANDING_OUT_SHARE {
        return Some(all);
    }
    let detail = outlasted_siblings(run, largest.nodes[0], scope_size).filter(|_| largest.time.is_some());
    Some(largest.with_detail(detail.unwrap_or(FindingDetail::None)))
}

/// A lone child session is reported as its call, and one of several as itself.
fn stands_for_subagent(run: Run, id: NodeId, scope: Option<NodeId>) -> bool {
    let node = run.node(id);
    match node.call() {
        Some(call) => call.purpose == Purpose::Subagent && !has_several_sessions(run, id),
        None => {
            node.child().is_some()
                && (node.links.parent != scope || node.links.parent.is_some_and(|call| has_several_sessions(run, call)))
        }
    }
}

fn has_several_sessions(run: Run, call: NodeId) -> bool {
    let mut sessions = run.snapshot.children(Some(call)).filter(|id| run.node(*id).child().is_some());
    sessions.nth(1).is_some()
}

/// `None` unless a subagent went on for notably longer than all those that ran beside it.
fn outlasted_siblings(run: Run, subagent: NodeId, scope_size: ScopeSize) -> Option<FindingDetail> {
    let own = run.node(subagent).work_span().measured()?;
    let earlier = earlier_siblings(run.snapshot, subagent).take(REACH);
    let later = later_siblings(run.snapshot, subagent).take(REACH);
    let mut overlapping = 0;
    let mut latest_end = None;
    for sibling in earlier.chain(later) {
        if let Some(other) = successful_subagent_work(run, sibling)
            && other.start() < own.end()
            && other.end() > own.start()
        {
            overlapping += 1;
            latest_end = latest_end.max(Some(other.end()));
        }
    }
    let overrun = own.end().since(latest_end?)?;
    if !scope_size.is_notable_time(overrun) {
        return None;
    }
    // The gap between two ends that are bounds is no bound itself.
    let bound = if run.work_bound(subagent) == Bound::Exact { Bound::Exact } else { Bound::About };
    Some(FindingDetail::Outlasted { others: overlapping, overrun: Figure { value: overrun, bound } })
}

/// When a node ran, if it is a subagent that did not fail.
fn successful_subagent_work(run: Run, id: NodeId) -> Option<Interval> {
    let node = run.node(id);
    let is_subagent = node.child().is_some() || node.call().is_some_and(|call| call.purpose == Purpose::Subagent);
    if !is_subagent || node.failed() {
        return None;
    }
    // A held call's own end is not logged, and its child session's may be.
    let first_child = node.links.first_child.map(|first| run.node(first));
    let session = first_child.filter(|first| first.child().is_some());
    session.unwrap_or(node).work_span().measured()
}
