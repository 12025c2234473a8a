//! Puts findings in order, and keeps the few that matter most.

use super::finding::{FindingDetail, FindingKind, ScopeFinding, ScopeTime};
use crate::derive::Run;
use crate::snapshot::Length;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

const MOST_TIMED: usize = 6;
const MOST_TIMED_OF_A_KIND: usize = 3;
/// Findings that explain tokens or errors more than time have a quota of their own.
const MOST_UNTIMED: usize = 4;
const MOST_UNTIMED_OF_A_KIND: usize = 1;

/// How many more findings may be listed, in all and of each kind.
struct FindingQuota {
    left: usize,
    most_of_a_kind: usize,
    listed_by_kind: FxHashMap<FindingKind, usize>,
}

impl FindingQuota {
    fn new(most: usize, most_of_a_kind: usize) -> Self {
        Self { left: most, most_of_a_kind, listed_by_kind: FxHashMap::default() }
    }

    /// Counts a finding if there is room for it, and says whether there was.
    fn try_add(&mut self, kind: FindingKind) -> bool {
        let listed = self.listed_by_kind.entry(kind).or_default();
        if self.left == 0 || *listed >= self.most_of_a_kind {
            return false;
        }
        *listed += 1;
        self.left -= 1;
        true
    }
}

pub(super) fn most_important(run: Run, mut findings: Vec<ScopeFinding>, scope_time: ScopeTime) -> Vec<ScopeFinding> {
    // What outlives its scope does not explain that scope's length.
    findings.retain(|finding| finding.time.is_none_or(|time| time.value <= scope_time.wall));
    findings.sort_by_cached_key(|finding| {
        let time = notable_time(finding, scope_time);
        let position = run.outline()[finding.nodes[0]].position;
        (Reverse(time), finding.kind as u8, Reverse(tokens_or_node_count(finding)), position)
    });
    let mut timed = FindingQuota::new(MOST_TIMED, MOST_TIMED_OF_A_KIND);
    let mut untimed = FindingQuota::new(MOST_UNTIMED, MOST_UNTIMED_OF_A_KIND);
    findings.retain(|finding| {
        let quota = if notable_time(finding, scope_time).is_some() { &mut timed } else { &mut untimed };
        quota.try_add(finding.kind)
    });
    findings
}

fn notable_time(finding: &ScopeFinding, scope_time: ScopeTime) -> Option<Length> {
    let length = finding.time?.value;
    scope_time.is_notable(length).then_some(length)
}

fn tokens_or_node_count(finding: &ScopeFinding) -> u64 {
    match finding.detail {
        FindingDetail::CacheMiss { tokens, .. } | FindingDetail::LargeResult { tokens, .. } => tokens,
        _ => finding.nodes.len() as u64,
    }
}
