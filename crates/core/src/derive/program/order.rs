//! Tells like sites apart by order, in code that runs from top to bottom.
//!
//! Any site may have been skipped, or its call left out of the log. So all that is used is that awaited sites outside
//! loops and functions run at most once, and in turn.

use super::sites::{Candidates, Site};

/// Rules out the sites that would leave none for an earlier or a later sub-call.
pub(super) fn narrow(candidates: &mut [Candidates], sites: &[Site]) {
    let turns = |fitting: &Candidates| fitting.iter().map(|site| sites[*site].turn).collect::<Option<Vec<_>>>();
    // Each sub-call's turn lies between these. One that fits no site, or has no turn left, shows that the program is
    // not understood, and then order is not trusted.
    let mut after = vec![0];
    let mut before = vec![usize::MAX];
    for (early, late) in candidates.iter().zip(candidates.iter().rev()) {
        let low = after[after.len() - 1];
        let high = before[before.len() - 1];
        let low = turns(early).map_or(Some(low), |turns| turns.into_iter().filter(|turn| *turn > low).min());
        let high = turns(late).map_or(Some(high), |turns| turns.into_iter().filter(|turn| *turn < high).max());
        let Some((low, high)) = low.zip(high) else { return };
        after.push(low);
        before.push(high);
    }
    let mut last = None;
    let limits = after.into_iter().zip(before.into_iter().rev().skip(1));
    for (fitting, (low, high)) in candidates.iter_mut().zip(limits) {
        let is_possible = |site: &usize| sites[*site].turn.is_none_or(|turn| low < turn && turn < high);
        if !fitting.iter().all(is_possible) {
            let left: Candidates = fitting.iter().copied().filter(is_possible).collect();
            // A loop's sub-calls go on sharing one list.
            *fitting = last.take().filter(|last| *last == left).unwrap_or(left);
            last = Some(fitting.clone());
        }
    }
}
