//! What happened again and again: loops of identical calls, and errors that recur.

use super::finding::{FindingDetail, FindingKind, ScopeFinding};
use crate::derive::run::tool_name;
use crate::derive::tools::covered_time;
use crate::derive::{Run, failure};
use crate::hash::{mix, of_bytes};
use crate::pace::Pace;
use crate::snapshot::{Instant, Length, NodeId, NoteKind};
use rustc_hash::FxHashMap;

/// This many identical calls are a loop if their results are the same too.
const SHORTEST_LOOP_WITH_ONE_RESULT: usize = 3;
/// This many identical calls are a loop whatever their results.
const SHORTEST_LOOP: usize = 5;
/// A call that ends this soon before its turn is aborted was ended by that.
const ABORT_DELAY: Length = Length::from_milliseconds(150);

pub(super) async fn loops(run: Run<'_>, identical_groups: &[Vec<NodeId>], pace: &Pace<'_>) -> Vec<ScopeFinding> {
    let mut found = Vec::new();
    for calls in identical_groups.iter().filter(|calls| calls.len() >= SHORTEST_LOOP_WITH_ONE_RESULT) {
        let has_one_result = have_same_result(run, calls);
        let is_loop = has_one_result || calls.len() >= SHORTEST_LOOP;
        if is_loop && calls.iter().any(|id| !run.node(*id).failed()) {
            let detail = if has_one_result { FindingDetail::SameResult } else { FindingDetail::None };
            let finding = ScopeFinding::new(FindingKind::Repeat, covered_time(run, calls), calls.clone());
            found.push(finding.with_detail(detail));
        }
        pace.tick().await;
    }
    found
}

fn have_same_result(run: Run, calls: &[NodeId]) -> bool {
    let result_of = |id: NodeId| run.node(id).call().map(|call| &call.result);
    let first_result = result_of(calls[0]);
    calls.iter().all(|&id| {
        let result = result_of(id);
        // The empty result of a call with unknown timing may only be missing.
        let may_be_missing = run.node(id).span.reason().is_some() && result.is_some_and(|result| result.is_empty());
        result == first_result && !may_be_missing
    })
}

/// Calls of one tool that failed for the same reason.
pub(super) async fn recurring_failures(run: Run<'_>, scope: Option<NodeId>, pace: &Pace<'_>) -> Vec<ScopeFinding> {
    let mut groups: FxHashMap<u64, Vec<NodeId>> = FxHashMap::default();
    for id in run.members(scope) {
        let node = run.node(id);
        let Some(call) = node.call().filter(|call| call.is_error) else { continue };
        // A call that was cancelled or cut off has no error of its own.
        let has_own_error = !node.was_cut_off() && !was_cancelled(run, id);
        if has_own_error && let Some(line) = failure::reason(run, call) {
            let tool_and_reason = mix(of_bytes(tool_name(call).as_bytes()), of_bytes(line.as_bytes()));
            groups.entry(tool_and_reason).or_default().push(id);
        }
        pace.tick().await;
    }
    let recurring = groups.into_values().filter(|calls| calls.len() > 1);
    recurring.map(|calls| ScopeFinding::new(FindingKind::Failure, covered_time(run, &calls), calls)).collect()
}

fn was_cancelled(run: Run, call: NodeId) -> bool {
    let node = run.node(call);
    if node.details().is_some_and(|details| details.error_name.raw() == b"cancelled") {
        return true;
    }
    let Some(abort) = abort_time(run, run.outline()[call].turn) else { return false };
    node.span.end().is_some_and(|end| end.shifted(ABORT_DELAY.nanoseconds()) >= abort)
}

/// When a turn was aborted, if it was.
fn abort_time(run: Run, turn: NodeId) -> Option<Instant> {
    let last = run.node(run.node(turn).links.last_child?);
    let note = last.note()?;
    let is_abort = note.kind == NoteKind::Ending && note.label.raw() == b"aborted";
    if is_abort { last.span.end() } else { None }
}
