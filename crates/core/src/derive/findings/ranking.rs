//! Puts findings in order, and keeps the few that matter most.

use super::finding::{FindingKind, ScopeFinding};
use super::scale::Scale;
use crate::derive::Run;
use crate::snapshot::NodeId;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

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

pub(super) fn most_important(run: Run, mut findings: Vec<ScopeFinding>, scale: Scale) -> Vec<ScopeFinding> {
    // What outlives its scope does not explain that scope's length.
    let is_within_scope = |finding: &ScopeFinding| finding.time.is_none_or(|time| time.value <= scale.wall);
    findings.retain(|finding| !finding.nodes.is_empty() && scale.is_notable(finding) && is_within_scope(finding));
    remove_calls_told_as_loops(&mut findings);
    findings.sort_by(|first, second| {
        let position = |finding: &ScopeFinding| (run.outline()[finding.nodes[0]].position, finding.kind as u8);
        scale.weight(second).total_cmp(&scale.weight(first)).then(position(first).cmp(&position(second)))
    });
    bring_largest_causes_forward(&mut findings, scale);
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
    let sorted_nodes = |finding: &ScopeFinding| finding.nodes.iter().copied().collect::<BTreeSet<NodeId>>();
    let loops = findings.iter().filter(|finding| matches!(finding.kind, FindingKind::Repeat | FindingKind::Failure));
    let loops: Vec<BTreeSet<NodeId>> = loops.map(sorted_nodes).collect();
    findings.retain(|finding| {
        let is_same = |calls: &BTreeSet<NodeId>| calls.len() == finding.nodes.len() && *calls == sorted_nodes(finding);
        finding.kind != FindingKind::Call || !loops.iter().any(is_same)
    });
}

fn bring_largest_causes_forward(findings: &mut [ScopeFinding], scale: Scale) {
    let largest_by = |share: fn(Scale, &ScopeFinding) -> f64| {
        let causes = (0..findings.len()).filter(|index| !is_cross_cutting(findings[*index].kind));
        let with_share = causes.filter(|index| share(scale, &findings[*index]) > 0.0);
        with_share.min_by(|first, second| share(scale, &findings[*second]).total_cmp(&share(scale, &findings[*first])))
    };
    let mut largest: Vec<usize> =
        [Scale::time_share, Scale::spending_share].into_iter().filter_map(largest_by).collect();
    largest.sort_unstable();
    largest.dedup();
    let first_place = LEADING - largest.len();
    for (latest_place, index) in (first_place..).zip(largest) {
        if index > latest_place {
            findings[latest_place..=index].rotate_right(1);
        }
    }
}
