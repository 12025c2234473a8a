//! Calls that ran one after another, though the agent could have run them at once.

use super::finding::{FindingDetail, FindingKind, ScopeFinding};
use super::scope_size::ScopeSize;
use crate::derive::figure::Figure;
use crate::derive::held::BACK_TO_BACK;
use crate::derive::tools::{covered_time, duration_figure, fingerprint};
use crate::derive::{Run, Shape};
use crate::pace::Pace;
use crate::read::agents;
use crate::read::vocabulary::Action;
use crate::snapshot::{Body, Bound, Length, Node, NodeId, Purpose, Role, Stamps};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// How many calls of a stretch are compared to see whether they are all the same.
const MOST_COMPARED: usize = 100;
/// A turn's own calls are its children, or those of its steps.
const DEPTH_IN_TURN: usize = 2;

/// Finds stretches of one agent's or one program's calls, each of which began after the last had ended.
pub(super) async fn serial_calls(
    run: Run<'_>,
    scope: Option<NodeId>,
    scope_size: ScopeSize,
    pace: &Pace<'_>,
) -> Vec<ScopeFinding> {
    let parallel_tools = parallel_tools(run);
    let mut found = Vec::new();
    let mut open_stretches: FxHashMap<NodeId, Vec<NodeId>> = FxHashMap::default();
    for id in run.members(scope) {
        let Some(owner) = stretch_owner(run, id) else { continue };
        let stretch = open_stretches.entry(owner).or_default();
        let overlaps_last = stretch.last().is_some_and(|last| overlap(run.node(*last), run.node(id)));
        if !overlaps_last && can_join_stretch(run, id, &parallel_tools) {
            stretch.push(id);
        } else {
            if overlaps_last {
                stretch.pop();
            }
            let ended = std::mem::take(stretch);
            found.extend(possible_saving(run, ended, scope_size));
        }
        pace.tick().await;
    }
    for stretch in open_stretches.into_values() {
        found.extend(possible_saving(run, stretch, scope_size));
    }
    found
}

/// The parent or turn whose stretch a node continues or ends. Only calls and a person's messages do either.
fn stretch_owner(run: Run, id: NodeId) -> Option<NodeId> {
    let node = run.node(id);
    let is_from_person = matches!(&node.body, Body::Message(message) if message.role == Role::User);
    if node.call().is_none() && !is_from_person {
        return None;
    }
    if run.outline()[id].shape.has(Shape::SUB_CALL) {
        return node.links.parent;
    }
    let mut ancestors = run.snapshot.ancestors(id).take(DEPTH_IN_TURN);
    ancestors.find(|ancestor| matches!(run.node(*ancestor).body, Body::Turn { .. }))
}

fn can_join_stretch(run: Run, id: NodeId, parallel_tools: &FxHashSet<Arc<str>>) -> bool {
    let node = run.node(id);
    let Some(call) = node.call() else { return false };
    let can_run_in_parallel =
        call.purpose != Purpose::Wait && call.name.as_ref().is_some_and(|name| parallel_tools.contains(name));
    let has_true_end = node.span.measured().is_some() && !run.is_held(id) && run.bound(id) != Bound::AtLeast;
    can_run_in_parallel && has_true_end && !node.failed() && node.background().is_none()
}

/// Whether both nodes are measured, and the later one began well before the earlier one ended.
fn overlap(earlier: &Node, later: &Node) -> bool {
    let Some(earlier) = earlier.span.measured() else { return false };
    let Some(later) = later.span.measured() else { return false };
    earlier.end().since(later.start()).is_some_and(|shared| shared > BACK_TO_BACK)
}

/// The tools that the agent is known to run side by side, or is seen to in this run.
fn parallel_tools(run: Run) -> FxHashSet<Arc<str>> {
    let about = &run.snapshot.about;
    let seen_overlapping = tools_seen_overlapping(run);
    let is_agent_known = about.stamps != Stamps::TrueSpans || agents::own_vocabulary(&about.format).is_some();
    let is_parallel = |tool: &str| {
        let is_seen = seen_overlapping.contains(tool);
        if !is_agent_known {
            return is_seen;
        }
        let vocabulary = agents::vocabulary(&about.format, tool);
        vocabulary.runs_in_parallel(tool) || (is_seen && vocabulary.action(tool) == Action::Other)
    };
    run.snapshot.tool_names().into_iter().filter(|tool| is_parallel(tool)).collect()
}

/// The tools of which two neighbouring calls ran at the same time.
fn tools_seen_overlapping(run: Run<'_>) -> FxHashSet<&str> {
    let mut tools = FxHashSet::default();
    // A written line's stamp says when a call was asked for, and not when it began.
    if run.snapshot.about.stamps == Stamps::WrittenLines {
        return tools;
    }
    for id in run.family(None) {
        let node = run.node(id);
        let Some(previous) = node.links.previous.map(|previous| run.node(previous)) else { continue };
        if let Some(call) = node.call()
            && let Some(tool) = call.name.as_deref()
            && previous.call().is_some_and(|other| other.name == call.name)
            && overlap(previous, node)
        {
            tools.insert(tool);
        }
    }
    tools
}

/// A finding for the time that running a stretch at once would have saved, if that is notable.
fn possible_saving(run: Run, calls: Vec<NodeId>, scope_size: ScopeSize) -> Option<ScopeFinding> {
    if calls.len() < 2 {
        return None;
    }
    let total = covered_time(run, &calls)?;
    let longest = calls.iter().filter_map(|id| duration_figure(run, *id)).max()?;
    let difference = total.value.nanoseconds() - longest.value.nanoseconds();
    let saved = Length::from_nanoseconds(difference.max(0) as u64);
    if !scope_size.is_notable_time(saved) || is_polling(run, &calls) {
        return None;
    }
    let time = Figure { value: saved, bound: Bound::AtMost };
    let finding = ScopeFinding::new(FindingKind::Serial, Some(time), calls);
    Some(finding.with_detail(FindingDetail::SerialTimes { total, longest }))
}

/// The same call again and again waits for something to change, so it could not have run at once.
fn is_polling(run: Run, calls: &[NodeId]) -> bool {
    if run.snapshot.about.without_payloads {
        return false;
    }
    let compared = calls.iter().take(MOST_COMPARED).filter_map(|id| run.node(*id).call());
    let fingerprints: FxHashSet<u64> = compared.map(fingerprint).collect();
    fingerprints.len() <= 1
}
