//! Tells like sites apart by order, in code that runs from top to bottom.
//!
//! Any site may have been skipped, or its call left out of the log. So all that is used is that awaited sites outside
//! loops and functions run at most once, and in the order of their ranks.

use super::sites::{CallSite, CandidateSites};

/// Rules out the sites that would leave none for an earlier or a later sub-call. `by_sub_call` is in order of start.
pub(super) fn narrow(by_sub_call: &mut [CandidateSites], sites: &[CallSite]) {
    // A sub-call that fits no site, or has no rank left, shows that the program is not understood, and then order is
    // not trusted.
    let Some(lower_limits) = lower_limits(by_sub_call, sites) else { return };
    let Some(upper_limits) = upper_limits(by_sub_call, sites) else { return };
    let mut last_narrowed: Option<CandidateSites> = None;
    for (index, candidates) in by_sub_call.iter_mut().enumerate() {
        let is_within_limits = |rank: usize| lower_limits[index] < rank && rank < upper_limits[index];
        let is_possible = |site: &usize| sites[*site].rank.is_none_or(is_within_limits);
        if candidates.iter().all(is_possible) {
            continue;
        }
        let narrowed: CandidateSites = candidates.iter().copied().filter(is_possible).collect();
        // A loop's sub-calls go on sharing one list.
        *candidates = match last_narrowed {
            Some(last) if last == narrowed => last,
            _ => narrowed,
        };
        last_narrowed = Some(candidates.clone());
    }
}

/// For each sub-call, the rank that its own must exceed to leave a site for every earlier sub-call.
fn lower_limits(by_sub_call: &[CandidateSites], sites: &[CallSite]) -> Option<Vec<usize>> {
    let mut limits = Vec::new();
    let mut limit = 0;
    for candidates in by_sub_call {
        limits.push(limit);
        if let Some(ranks) = ranks_of(candidates, sites) {
            limit = ranks.into_iter().filter(|rank| *rank > limit).min()?;
        }
    }
    Some(limits)
}

/// For each sub-call, the rank that its own must stay below to leave a site for every later sub-call.
fn upper_limits(by_sub_call: &[CandidateSites], sites: &[CallSite]) -> Option<Vec<usize>> {
    let mut limits = Vec::new();
    let mut limit = usize::MAX;
    for candidates in by_sub_call.iter().rev() {
        limits.push(limit);
        if let Some(ranks) = ranks_of(candidates, sites) {
            limit = ranks.into_iter().filter(|rank| *rank < limit).max()?;
        }
    }
    limits.reverse();
    Some(limits)
}

/// `None` if any of the candidates has no rank.
fn ranks_of(candidates: &[usize], sites: &[CallSite]) -> Option<Vec<usize>> {
    candidates.iter().map(|site| sites[*site].rank).collect()
}
