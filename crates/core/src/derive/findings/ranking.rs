//! Puts findings in order, and keeps the few that matter most.

use super::finding::{FindingKind, ScopeFinding};
use super::scope_size::ScopeSize;
use crate::derive::Run;
use crate::snapshot::NodeId;
use rustc_hash::FxHashMap;

const MOST_FINDINGS: usize = 8;
/// The largest cause of time and the largest of spending are among so many first findings.
const LEADING: usize = 3;

fn most_of_kind(kind: FindingKind) -> usize {
    match kind {
        FindingKind::Call => 3,
        FindingKind::Context | FindingKind::Failure | FindingKind::Person | FindingKind::Request => 2,
        _ => 1,
    }
}

/// Whether a finding is another view of time and money that other findings explain by their causes.
fn is_cross_cutting(kind: FindingKind) -> bool {
    matches!(kind, FindingKind::RoundTrips | FindingKind::Carried | FindingKind::Serial)
}

pub(super) fn most_important(run: Run, mut findings: Vec<ScopeFinding>, scope_size: ScopeSize) -> Vec<ScopeFinding> {
    // What outlives its scope does not explain that scope's length.
    let is_within_scope = |finding: &ScopeFinding| finding.time.is_none_or(|time| time.value <= scope_size.wall);
    findings.retain(|finding| !finding.nodes.is_empty() && scope_size.is_notable(finding) && is_within_scope(finding));
    remove_calls_told_as_loops(&mut findings);
    findings.sort_by(|first, second| {
        let position = |finding: &ScopeFinding| (run.outline()[finding.nodes[0]].position, finding.kind as u8);
        scope_size.weight(second).total_cmp(&scope_size.weight(first)).then(position(first).cmp(&position(second)))
    });
    bring_largest_causes_forward(&mut findings, scope_size);
    let mut listed_by_kind: FxHashMap<FindingKind, usize> = FxHashMap::default();
    findings.retain(|finding| {
        let listed = listed_by_kind.entry(finding.kind).or_default();
        *listed += 1;
        *listed <= most_of_kind(finding.kind)
    });
    findings.truncate(MOST_FINDINGS);
    findings
}

/// A loop, or an error that recurs, says more of the same calls than that they were slow.
fn remove_calls_told_as_loops(findings: &mut Vec<ScopeFinding>) {
    let loops = findings.iter().filter(|finding| matches!(finding.kind, FindingKind::Repeat | FindingKind::Failure));
    let loop_by_call: FxHashMap<NodeId, NodeId> =
        loops.flat_map(|found| found.nodes.iter().map(|call| (*call, found.nodes[0]))).collect();
    let is_in_one_loop = |calls: &[NodeId]| {
        let first_loop = loop_by_call.get(&calls[0]);
        first_loop.is_some() && calls.iter().all(|call| loop_by_call.get(call) == first_loop)
    };
    findings.retain(|finding| finding.kind != FindingKind::Call || !is_in_one_loop(&finding.nodes));
}

fn bring_largest_causes_forward(findings: &mut [ScopeFinding], scope_size: ScopeSize) {
    let largest_by = |share: fn(ScopeSize, &ScopeFinding) -> f64| {
        let causes = (0..findings.len()).filter(|index| !is_cross_cutting(findings[*index].kind));
        let with_share = causes.filter(|index| share(scope_size, &findings[*index]) > 0.0);
        with_share.min_by(|first, second| {
            share(scope_size, &findings[*second]).total_cmp(&share(scope_size, &findings[*first]))
        })
    };
    let mut largest: Vec<usize> =
        [ScopeSize::time_share, ScopeSize::spending_share].into_iter().filter_map(largest_by).collect();
    largest.sort_unstable();
    largest.dedup();
    let first_place = LEADING - largest.len();
    for (latest_place, index) in (first_place..).zip(largest) {
        if index > latest_place {
            findings[latest_place..=index].rotate_right(1);
        }
    }
}
