//! What the run waited for: a person, the model, a call or a subagent.

use super::finding::{Detail, Finding, FindingKind, Scale};
use crate::derive::Run;
use crate::derive::account::{Part, belongs_to};
use crate::derive::chain::link_figure;
use crate::derive::figure::Figure;
use crate::derive::tools::{covered, figure};
use crate::pace::Pace;
use crate::snapshot::{Bound, Length, NodeId, NoteKind, Purpose};
use rustc_hash::FxHashMap;

/// Any model takes a few seconds, so a request is slow only if it took this long, or nearly and a tenth of the whole.
const SLOW_REQUEST: Length = Length::from_milliseconds(5000);
const NEARLY_SLOW_REQUEST: Length = Length::from_milliseconds(3000);
/// How many siblings on each side are tried for those that ran beside a subagent.
const REACH: usize = 200;

/// Waits on a person, retries and compactions.
pub(super) async fn waits(run: Run<'_>, scope: Option<NodeId>, scale: Scale, pace: &Pace<'_>) -> Vec<Finding> {
    let mut found = Vec::new();
    let mut retries = Vec::new();
    let mut compactions = Vec::new();
    let nearby = run.family(scope.map(|id| run.outline()[id].turn));
    for id in nearby.filter(|id| belongs_to(run, *id, scope)) {
        pace.tick().await;
        match Part::of(run, id, scope) {
            Some(Part::Person) => {
                let time = figure(run, id).filter(|time| scale.is_notable(time.value) && run.holder(id).is_none());
                let nodes = || [id].into_iter().chain(run.node(id).note().and_then(|note| note.about)).collect();
                found.extend(time.map(|time| Finding::new(FindingKind::Person, Some(time), nodes())));
            }
            Some(Part::Retry) => retries.push(id),
            Some(Part::Compaction) if run.node(id).note().is_some_and(|note| note.label.raw() != b"prune") => {
                compactions.push(id)
            }
            _ => {}
        }
    }
    for (kind, nodes) in [(FindingKind::Retry, retries), (FindingKind::Compaction, compactions)] {
        let time = covered(run, &nodes);
        if !nodes.is_empty() && time.is_none_or(|time| scale.is_notable(time.value)) {
            found.push(Finding::new(kind, time, nodes));
        }
    }
    found
}

/// The long links of the critical chain, on which no held call is.
pub(super) async fn links(
    run: Run<'_>,
    scope: Option<NodeId>,
    chain: &[NodeId],
    scale: Scale,
    pace: &Pace<'_>,
) -> Vec<Finding> {
    let mut approvals: FxHashMap<NodeId, Length> = FxHashMap::default();
    for node in run
        .family(scope.map(|id| run.outline()[id].turn))
        .map(|id| run.node(id))
        .filter(|node| node.is_note(NoteKind::Approval))
    {
        if let Some((call, length)) = node.note().and_then(|note| note.about).zip(node.span.length()) {
            *approvals.entry(call).or_default() += length;
        }
    }
    pace.breathe().await;
    let finding = |&id: &NodeId| {
        let node = run.node(id);
        let time = link_figure(run, id)
            .filter(|time| scale.is_notable(time.value) && Some(id) != scope && run.holder(id).is_none())?;
        let parent = node.links.parent.map(|parent| run.node(parent));
        let has_several = |call: NodeId| {
            run.snapshot.children(Some(call)).filter(|id| run.node(*id).child().is_some()).nth(1).is_some()
        };
        let kind = match node.call().map(|call| call.purpose) {
            None if node.request().is_some() => ((time.value >= SLOW_REQUEST
                || (time.value >= NEARLY_SLOW_REQUEST && time.value.share_of(scale.0) >= 0.1))
                && Part::of(run, id, scope) == Some(Part::Model))
            .then_some(FindingKind::Request)?,
            // A lone child goes by its call, and one of several by itself.
            None => (parent?.call().is_some() && has_several(node.links.parent?)).then_some(FindingKind::Subagent)?,
            Some(Purpose::Subagent) => (!has_several(id)).then_some(FindingKind::Subagent)?,
            Some(Purpose::Question) => return None,
            // Time that went on its approval, or on its sub-calls, is found there.
            _ if approvals.get(&id).is_some_and(|wait| wait.share_of(time.value) > 0.5) => return None,
            _ if run.index.extent(id, None).is_some_and(|inside| inside.length().share_of(time.value) > 0.5) => {
                return None;
            }
            _ => FindingKind::Call,
        };
        let detail = if kind == FindingKind::Subagent { outlasted(run, id, scale) } else { Detail::None };
        Some(Finding { detail, ..Finding::new(kind, Some(time), vec![id]) })
    };
    let mut found = Vec::new();
    for link in chain {
        found.extend(finding(link));
        pace.tick().await;
    }
    found
}

fn outlasted(run: Run, subagent: NodeId, scale: Scale) -> Detail {
    let Some(own) = run.node(subagent).work().measured() else { return Detail::None };
    let around = |step: fn(Run, NodeId) -> Option<NodeId>| {
        std::iter::successors(step(run, subagent), move |id| step(run, *id)).take(REACH)
    };
    let siblings = around(|run, id| run.node(id).links.previous)
        .chain(around(|run, id| run.node(id).links.next))
        .map(|id| run.node(id));
    let subagents = siblings
        .filter(|node| node.child().is_some() || node.call().is_some_and(|call| call.purpose == Purpose::Subagent));
    // A held call's own end is not logged, and its child's may be.
    let ends = subagents.filter(|node| !node.failed()).filter_map(|node| {
        let child = node.links.first_child.map(|first| run.node(first)).filter(|first| first.child().is_some());
        child.unwrap_or(node).work().measured().filter(|time| time.start() < own.end() && time.end() > own.start())
    });
    let (count, latest) = ends.fold((0, None), |(count, latest), time| (count + 1, latest.max(Some(time.end()))));
    // The gap between two ends that are bounds is no bound itself.
    let bound = if run.work_bound(subagent) == Bound::Exact { Bound::Exact } else { Bound::About };
    let lead = latest.and_then(|latest| own.end().since(latest)).filter(|lead| scale.is_notable(*lead));
    lead.map_or(Detail::None, |length| Detail::Outlasted(count, Figure { value: length, bound }))
}
