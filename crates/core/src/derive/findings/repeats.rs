//! What happened again and again: loops of identical calls, and errors that recur.

use super::causes::Causes;
use super::finding::{FindingDetail, FindingKind, ScopeFinding};
use crate::derive::run::tool_name;
use crate::derive::siblings::earlier_siblings;
use crate::derive::tools::covered_time;
use crate::derive::written::lone_call_of;
use crate::derive::{Run, failure};
use crate::hash::{mix, of_bytes};
use crate::pace::Pace;
use crate::snapshot::{NodeId, Purpose};
use rustc_hash::FxHashMap;

/// This many identical calls are a loop if their results are the same too.
const SHORTEST_LOOP_WITH_ONE_RESULT: usize = 3;
/// This many identical calls are a loop whatever their results.
const SHORTEST_LOOP: usize = 5;
/// How many siblings before a call its request may stand.
const REQUEST_REACH: usize = 4;

pub(super) async fn repeats(
    causes: &Causes<'_>,
    identical_groups: &[Vec<NodeId>],
    pace: &Pace<'_>,
) -> Vec<ScopeFinding> {
    let run = causes.run;
    let mut found = Vec::new();
    // What a person asks for again in another turn is no loop.
    let in_one_turn = |first: &NodeId, second: &NodeId| run.outline()[*first].turn == run.outline()[*second].turn;
    for calls in identical_groups.iter().flat_map(|calls| calls.chunk_by(in_one_turn)) {
        if let Some(detail) = loop_detail(run, calls) {
            found.push(with_their_requests(causes, FindingKind::Repeat, calls.to_vec()).with_detail(detail));
        }
        pace.tick().await;
    }
    for calls in recurring_failures(run, causes.scope, pace).await {
        found.push(with_their_requests(causes, FindingKind::Failure, calls));
        pace.tick().await;
    }
    found
}

/// A finding for some calls, and for the requests that made one of them and no other call.
fn with_their_requests(causes: &Causes, kind: FindingKind, calls: Vec<NodeId>) -> ScopeFinding {
    let run = causes.run;
    let request_of = |call: &NodeId| {
        let mut earlier = earlier_siblings(run.snapshot, *call).take(REQUEST_REACH);
        earlier
            .find(|id| run.node(*id).request().is_some())
            .filter(|request| lone_call_of(run, *request) == Some(*call))
    };
    let requests: Vec<NodeId> = calls.iter().filter_map(request_of).collect();
    let time = covered_time(run, &[calls.as_slice(), &requests].concat());
    ScopeFinding::new(kind, time, calls).with_spent(causes.spent_by(requests.into_iter()))
}

/// `None` if some identical calls are no loop.
fn loop_detail(run: Run, calls: &[NodeId]) -> Option<FindingDetail> {
    let is_polling = run.node(calls[0]).call().is_some_and(|call| call.purpose == Purpose::Wait);
    if calls.len() < SHORTEST_LOOP_WITH_ONE_RESULT || is_polling || calls.iter().all(|id| run.node(*id).failed()) {
        return None;
    }
    if have_same_result(run, calls) {
        return Some(FindingDetail::SameResult);
    }
    (calls.len() >= SHORTEST_LOOP).then_some(FindingDetail::None)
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

/// The groups of calls of one tool that failed for the same reason.
async fn recurring_failures(run: Run<'_>, scope: Option<NodeId>, pace: &Pace<'_>) -> Vec<Vec<NodeId>> {
    let mut groups: FxHashMap<u64, Vec<NodeId>> = FxHashMap::default();
    for id in run.members(scope) {
        let Some(call) = run.node(id).call().filter(|call| call.is_error) else { continue };
        if let Some(line) = failure::own_reason(run, id) {
            let tool_and_reason = mix(of_bytes(tool_name(call).as_bytes()), of_bytes(line.as_bytes()));
            groups.entry(tool_and_reason).or_default().push(id);
        }
        pace.tick().await;
    }
    groups.into_values().filter(|calls| calls.len() > 1).collect()
}
