//! What the run waited for: a person, the model, a call or a subagent.

use super::finding::{FindingDetail, FindingKind, ScopeFinding, ScopeTime};
use crate::derive::Run;
use crate::derive::account::{Part, belongs_to};
use crate::derive::chain::link_figure;
use crate::derive::figure::Figure;
use crate::derive::siblings::{earlier_siblings, later_siblings};
use crate::derive::tools::{covered_time, duration_figure};
use crate::pace::Pace;
use crate::snapshot::{Bound, Interval, Length, Node, NodeId, NoteKind, Purpose};
use rustc_hash::FxHashMap;

/// Any model takes a few seconds, so a request is slow only if it took this long.
const SLOW_REQUEST: Length = Length::from_milliseconds(5000);
/// A request that took this long, and this share of the scope's time, is slow too.
const NEARLY_SLOW_REQUEST: Length = Length::from_milliseconds(3000);
const NEARLY_SLOW_SHARE: f64 = 0.1;
/// A call is not itself slow if more than this share of its time went on its approval, or on its sub-calls.
const EXPLAINED_SHARE: f64 = 0.5;
/// How many siblings on each side are tried for those that ran beside a subagent.
const REACH: usize = 200;

/// Waits on a person, retries and compactions.
pub(super) async fn long_waits(
    run: Run<'_>,
    scope: Option<NodeId>,
    scope_time: ScopeTime,
    pace: &Pace<'_>,
) -> Vec<ScopeFinding> {
    let mut found = Vec::new();
    let mut retries = Vec::new();
    let mut compactions = Vec::new();
    let nearby = run.family(run.turn_around(scope));
    for id in nearby.filter(|id| belongs_to(run, *id, scope)) {
        pace.tick().await;
        match Part::of(run, id, scope) {
            Some(Part::Person) => found.extend(wait_on_person(run, id, scope_time)),
            Some(Part::Retry) => retries.push(id),
            Some(Part::Compaction) if !is_pruning(run.node(id)) => compactions.push(id),
            _ => {}
        }
    }
    found.extend(combined_waits(run, FindingKind::Retry, retries, scope_time));
    found.extend(combined_waits(run, FindingKind::Compaction, compactions, scope_time));
    found
}

fn is_pruning(compaction: &Node) -> bool {
    compaction.note().is_some_and(|note| note.label.raw() == b"prune")
}

fn wait_on_person(run: Run, id: NodeId, scope_time: ScopeTime) -> Option<ScopeFinding> {
    let time = duration_figure(run, id)?;
    if !scope_time.is_notable(time.value) || run.is_held(id) {
        return None;
    }
    let mut nodes = vec![id];
    let approved_call = run.node(id).note().and_then(|note| note.about);
    nodes.extend(approved_call);
    Some(ScopeFinding::new(FindingKind::Person, Some(time), nodes))
}

/// One finding for all the nodes, unless they are known to have taken little time.
fn combined_waits(run: Run, kind: FindingKind, nodes: Vec<NodeId>, scope_time: ScopeTime) -> Option<ScopeFinding> {
    let time = covered_time(run, &nodes);
    let is_short = time.is_some_and(|time| !scope_time.is_notable(time.value));
    if nodes.is_empty() || is_short {
        return None;
    }
    Some(ScopeFinding::new(kind, time, nodes))
}

/// The long links of the critical chain, leaving out held calls.
pub(super) async fn long_links(
    run: Run<'_>,
    scope: Option<NodeId>,
    chain: &[NodeId],
    scope_time: ScopeTime,
    pace: &Pace<'_>,
) -> Vec<ScopeFinding> {
    let rules = SlowLinkRules { run, scope, scope_time, approval_times: approval_times(run, scope) };
    pace.pause_if_due().await;
    let mut found = Vec::new();
    for &link in chain {
        found.extend(rules.finding_for(link));
        pace.tick().await;
    }
    found
}

/// How long each call waited to be approved.
fn approval_times(run: Run, scope: Option<NodeId>) -> FxHashMap<NodeId, Length> {
    let mut times: FxHashMap<NodeId, Length> = FxHashMap::default();
    for id in run.family(run.turn_around(scope)) {
        let node = run.node(id);
        if let Some(note) = node.note()
            && note.kind == NoteKind::Approval
            && let Some(call) = note.about
            && let Some(length) = node.span.length()
        {
            *times.entry(call).or_default() += length;
        }
    }
    times
}

/// Decides which links of one scope's chain are findings.
struct SlowLinkRules<'a> {
    run: Run<'a>,
    scope: Option<NodeId>,
    scope_time: ScopeTime,
    approval_times: FxHashMap<NodeId, Length>,
}

impl SlowLinkRules<'_> {
    fn finding_for(&self, link: NodeId) -> Option<ScopeFinding> {
        let time = link_figure(self.run, link)?;
        if !self.scope_time.is_notable(time.value) || Some(link) == self.scope || self.run.is_held(link) {
            return None;
        }
        let kind = self.kind_of(link, time.value)?;
        let mut finding = ScopeFinding::new(kind, Some(time), vec![link]);
        if kind == FindingKind::Subagent
            && let Some(detail) = outlasted_siblings(self.run, link, self.scope_time)
        {
            finding.detail = detail;
        }
        Some(finding)
    }

    fn kind_of(&self, link: NodeId, length: Length) -> Option<FindingKind> {
        let run = self.run;
        let node = run.node(link);
        if node.request().is_some() {
            return self.is_slow_request(link, length).then_some(FindingKind::Request);
        }
        // A lone child session is reported as its call, and one of several as itself.
        let Some(call) = node.call() else {
            let parent = node.links.parent?;
            let is_one_of_several = run.node(parent).call().is_some() && has_several_sessions(run, parent);
            return is_one_of_several.then_some(FindingKind::Subagent);
        };
        match call.purpose {
            Purpose::Subagent if has_several_sessions(run, link) => None,
            Purpose::Subagent => Some(FindingKind::Subagent),
            Purpose::Question => None,
            _ if self.is_explained_elsewhere(link, length) => None,
            _ => Some(FindingKind::Call),
        }
    }

    fn is_slow_request(&self, request: NodeId, length: Length) -> bool {
        let share = length.share_of(self.scope_time.wall);
        let is_slow = length >= SLOW_REQUEST || (length >= NEARLY_SLOW_REQUEST && share >= NEARLY_SLOW_SHARE);
        is_slow && Part::of(self.run, request, self.scope) == Some(Part::Model)
    }

    /// Time that went on a call's approval, or on its sub-calls, is reported for those.
    fn is_explained_elsewhere(&self, call: NodeId, length: Length) -> bool {
        let explains = |part: Length| part.share_of(length) > EXPLAINED_SHARE;
        let approval = self.approval_times.get(&call).copied();
        let sub_calls = self.run.index.extent(call, None).map(Interval::length);
        approval.is_some_and(explains) || sub_calls.is_some_and(explains)
    }
}

fn has_several_sessions(run: Run, call: NodeId) -> bool {
    let mut sessions = run.snapshot.children(Some(call)).filter(|id| run.node(*id).child().is_some());
    sessions.nth(1).is_some()
}

/// `None` unless a subagent went on for notably longer than all those that ran beside it.
fn outlasted_siblings(run: Run, subagent: NodeId, scope_time: ScopeTime) -> Option<FindingDetail> {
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
    if !scope_time.is_notable(overrun) {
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
