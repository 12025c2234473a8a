//! Calls totalled by tool, and identical calls made again and again.

use super::figure::Figure;
use super::run::{Run, tool_name};
use crate::hash::{mix, of_bytes};
use crate::pace::Pace;
use crate::snapshot::{Bound, Call, Interval, Length, NodeId};
use hashbrown::HashTable;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::ops::Add;
use std::sync::Arc;

/// Totalling more calls than this costs more than a look at the clock.
const LARGE_GROUP: usize = 100;

/// Totals over some calls, or over some requests.
#[derive(Clone, Debug, PartialEq)]
pub struct DurationTally {
    pub name: Arc<str>,
    pub first: NodeId,
    pub calls: usize,
    pub failures: usize,
    /// How many durations were bounds.
    pub bounds: usize,
    /// How many durations were unknown, or still running.
    pub unmeasured: usize,
    /// `None` when no call was measured, as are `median` and `slowest`.
    pub time: Option<Figure>,
    pub median: Option<Figure>,
    /// Never a held call.
    pub slowest: Option<(Figure, NodeId)>,
}

impl DurationTally {
    /// `calls` must not be empty.
    pub(super) fn of(run: Run, calls: &[NodeId]) -> Self {
        let first = calls[0];
        let durations: Vec<Figure> = calls.iter().filter_map(|id| duration_figure(run, *id)).collect();
        let unmeasured = calls.len() - durations.len();
        let sum = durations.iter().copied().reduce(Add::add);
        let median_length = median(durations.iter().map(|duration| duration.value).collect());
        // Any bound among the lengths makes their median a bound too.
        let median_bound = sum.map_or(Bound::Exact, |sum| sum.bound);
        Self {
            name: run.node(first).call().and_then(|call| call.name.clone()).unwrap_or_default(),
            first,
            calls: calls.len(),
            failures: calls.iter().filter(|id| run.node(**id).failed()).count(),
            bounds: durations.iter().filter(|duration| duration.bound != Bound::Exact).count(),
            unmeasured,
            time: sum.map(|sum| sum.at_least_if(unmeasured > 0)),
            median: median_length.map(|value| Figure { value, bound: median_bound }),
            slowest: slowest_not_held(run, calls),
        }
    }
}

/// Of several that are as slow, the first.
fn slowest_not_held(run: Run, calls: &[NodeId]) -> Option<(Figure, NodeId)> {
    let not_held = calls.iter().copied().filter(|id| !run.is_held(*id));
    let measured = not_held.filter_map(|id| Some((duration_figure(run, id)?, id)));
    measured.min_by_key(|(duration, _)| Reverse(duration.value))
}

/// Two calls with the same fingerprint have the same tool and arguments.
pub(super) fn fingerprint(call: &Call) -> u64 {
    mix(of_bytes(tool_name(call).as_bytes()), call.arguments.hash())
}

/// A node's own measured length, with its bound.
pub fn duration_figure(run: Run, id: NodeId) -> Option<Figure> {
    Some(Figure { value: run.node(id).span.length()?, bound: run.bound(id) })
}

/// A node's length with the background work that it launched.
pub(crate) fn work_figure(run: Run, id: NodeId) -> Option<Figure> {
    Some(Figure { value: run.node(id).work_span().length()?, bound: run.work_bound(id) })
}

/// The time in which any of some nodes ran. A held call's own time is not known, so it adds none.
pub(super) fn covered_time(run: Run, nodes: &[NodeId]) -> Option<Figure> {
    let mut intervals = Vec::new();
    let mut bound = Bound::Exact;
    for &id in nodes {
        if !run.is_held(id)
            && let Some(interval) = run.node(id).span.measured()
        {
            intervals.push(interval);
            bound = bound.and(run.bound(id));
        }
    }
    if intervals.is_empty() {
        return None;
    }
    let lacks_some = intervals.len() < nodes.len();
    let value = Interval::merged(intervals, 0).into_iter().map(Interval::length).sum();
    Some(Figure { value, bound }.at_least_if(lacks_some))
}

pub(super) fn median(mut lengths: Vec<Length>) -> Option<Length> {
    if lengths.is_empty() {
        return None;
    }
    lengths.sort_unstable();
    let lower = lengths[(lengths.len() - 1) / 2];
    let upper = lengths[lengths.len() / 2];
    let midpoint = lower.nanoseconds().midpoint(upper.nanoseconds());
    Some(Length::from_nanoseconds(midpoint as u64))
}

pub async fn by_tool(run: Run<'_>, scope: Option<NodeId>, pace: &Pace<'_>) -> Vec<DurationTally> {
    let mut groups: FxHashMap<&str, Vec<NodeId>> = FxHashMap::default();
    for id in run.members(scope) {
        let Some(call) = run.node(id).call() else { continue };
        groups.entry(tool_name(call)).or_default().push(id);
        pace.tick().await;
    }
    tally_longest_first(run, groups.values(), pace).await
}

/// The groups of calls that have the same tool and arguments.
pub(super) async fn identical_groups(run: Run<'_>, scope: Option<NodeId>, pace: &Pace<'_>) -> Vec<Vec<NodeId>> {
    if run.snapshot.about.without_payloads {
        return Vec::new();
    }
    // Nearly every call is the first with its fingerprint, so those are kept by id alone.
    let mut first_calls = HashTable::with_capacity(run.outline().range(scope).len());
    let mut groups = FxHashMap::<u64, Vec<NodeId>>::default();
    let fingerprint_of = |id: &NodeId| run.node(*id).call().map_or(0, fingerprint);
    for id in run.members(scope) {
        let Some(call) = run.node(id).call().filter(|call| call.name.is_some()) else { continue };
        let hash = fingerprint(call);
        let entry = first_calls.entry(hash, |first| fingerprint_of(first) == hash, fingerprint_of);
        let first = *entry.or_insert(id).get();
        if first != id {
            groups.entry(hash).or_insert_with(|| vec![first]).push(id);
        }
        pace.tick().await;
    }
    groups.into_values().collect()
}

/// A tally for each group of identical calls.
pub(crate) async fn tally_identical(run: Run<'_>, groups: &[Vec<NodeId>], pace: &Pace<'_>) -> Vec<DurationTally> {
    tally_longest_first(run, groups.iter(), pace).await
}

async fn tally_longest_first(
    run: Run<'_>,
    groups: impl Iterator<Item = &Vec<NodeId>>,
    pace: &Pace<'_>,
) -> Vec<DurationTally> {
    let mut tallies = Vec::new();
    for calls in groups {
        tallies.push(DurationTally::of(run, calls));
        if calls.len() > LARGE_GROUP {
            pace.pause_if_due().await;
        } else {
            pace.tick().await;
        }
    }
    tallies.sort_by_key(|tally| (Reverse(tally.time), run.outline()[tally.first].position));
    tallies
}
