//! Calls totalled by tool, and identical calls made again and again.

use super::Run;
use super::figure::Figure;
use crate::hash::{mix, of_bytes};
use crate::pace::Pace;
use crate::snapshot::{Bound, Call, Interval, Length, NodeId};
use hashbrown::HashTable;
use rustc_hash::FxHashMap;
use std::ops::Add;
use std::sync::Arc;

/// Totals over some calls.
#[derive(Clone, Debug, PartialEq)]
pub struct Tally {
    pub name: Arc<str>,
    pub first: NodeId,
    pub calls: usize,
    pub failures: usize,
    /// How many durations were bounds, and how many were unknown or still running.
    pub bounds: usize,
    pub unmeasured: usize,
    /// Each is `None` when no call was measured.
    pub time: Option<Figure>,
    pub median: Option<Figure>,
    /// Never a held call.
    pub slowest: Option<(Figure, NodeId)>,
}

/// Two calls with the same fingerprint have the same tool and arguments.
pub fn fingerprint(call: &Call) -> u64 {
    mix(of_bytes(call.name.as_deref().unwrap_or_default().as_bytes()), call.arguments.hash())
}

pub fn figure(run: Run, id: NodeId) -> Option<Figure> {
    Some(Figure { value: run.node(id).span.length()?, bound: run.bound(id) })
}

/// The time in which any of some nodes ran. A held call's own time is not known, so it adds none.
pub(crate) fn covered(run: Run, nodes: &[NodeId]) -> Option<Figure> {
    let timed = || {
        nodes
            .iter()
            .filter(|id| run.holder(**id).is_none())
            .filter_map(|id| Some((run.node(*id).span.measured()?, *id)))
    };
    let bound = timed().fold(Bound::Exact, |bound, (_, id)| bound.and(run.bound(id)));
    let bound = if timed().count() < nodes.len() { bound.and(Bound::AtLeast) } else { bound };
    let merged = Interval::merged(timed().map(|(time, _)| time).collect(), 0);
    (!merged.is_empty()).then(|| Figure { value: merged.into_iter().map(Interval::length).sum(), bound })
}

/// With the background work that it launched.
pub(crate) fn work_figure(run: Run, id: NodeId) -> Option<Figure> {
    Some(Figure { value: run.node(id).work().length()?, bound: run.work_bound(id) })
}

pub(super) fn median(sorted: &[Length]) -> Option<Length> {
    let lower = sorted.get(sorted.len().checked_sub(1)? / 2)?;
    let upper = sorted[sorted.len() / 2];
    Some(Length::from_nanoseconds(lower.nanoseconds().midpoint(upper.nanoseconds()) as u64))
}

pub(super) fn tally(run: Run, calls: &[NodeId]) -> Tally {
    let mut figures: Vec<Figure> = calls.iter().filter_map(|id| figure(run, *id)).collect();
    let measured = figures.len();
    let bounds = figures.iter().filter(|figure| figure.bound != Bound::Exact).count();
    // Any bound among the lengths makes their median a bound too.
    let bound = figures.iter().fold(Bound::Exact, |bound, figure| bound.and(figure.bound));
    let bounded = |length: Length| Figure { value: length, bound };
    figures.sort_by_key(|figure| figure.value);
    let median = median(&figures.iter().map(|figure| figure.value).collect::<Vec<_>>()).map(bounded);
    Tally {
        name: run.node(calls[0]).call().and_then(|call| call.name.clone()).unwrap_or_default(),
        first: calls[0],
        calls: calls.len(),
        failures: calls.iter().filter(|id| run.node(**id).failed()).count(),
        bounds,
        unmeasured: calls.len() - measured,
        time: figures.iter().copied().reduce(Add::add).map(|sum| sum.at_least_if(measured < calls.len())),
        median,
        slowest: calls
            .iter()
            .rev()
            .filter(|id| run.holder(**id).is_none())
            .filter_map(|id| Some((figure(run, *id)?, *id)))
            .max_by_key(|(figure, _)| figure.value),
    }
}

fn calls_in(run: Run<'_>, scope: Option<NodeId>) -> impl Iterator<Item = (NodeId, &Call)> {
    run.members(scope).filter_map(move |id| Some((id, run.node(id).call()?)))
}

async fn longest_first(run: Run<'_>, groups: impl Iterator<Item = &Vec<NodeId>>, pace: &Pace<'_>) -> Vec<Tally> {
    let mut tallies = Vec::new();
    for calls in groups {
        tallies.push(tally(run, calls));
        if calls.len() > 100 { pace.breathe().await } else { pace.tick().await }
    }
    tallies.sort_by_key(|tally| (std::cmp::Reverse(tally.time), run.outline()[tally.first].position));
    tallies
}

pub async fn by_tool(run: Run<'_>, scope: Option<NodeId>, pace: &Pace<'_>) -> Vec<Tally> {
    let mut groups: FxHashMap<&str, Vec<NodeId>> = FxHashMap::default();
    for (id, call) in calls_in(run, scope) {
        groups.entry(call.name.as_deref().unwrap_or_default()).or_default().push(id);
        pace.tick().await;
    }
    longest_first(run, groups.values(), pace).await
}

/// The groups of calls that have the same tool and arguments.
pub async fn identical(run: Run<'_>, scope: Option<NodeId>, pace: &Pace<'_>) -> Vec<Vec<NodeId>> {
    // Nearly every call is the first of its sort, so those are held by id alone.
    let mut firsts = HashTable::with_capacity(run.outline().range(scope).len());
    let mut groups = FxHashMap::<u64, Vec<NodeId>>::default();
    let fingerprint_of = |id: &NodeId| run.node(*id).call().map_or(0, fingerprint);
    for (id, call) in
        calls_in(run, scope).filter(|(_, call)| call.name.is_some() && !run.snapshot.about.without_payloads)
    {
        let fingerprint = fingerprint(call);
        let first = *firsts
            .entry(fingerprint, |first| fingerprint_of(first) == fingerprint, fingerprint_of)
            .or_insert(id)
            .get();
        if first != id {
            groups.entry(fingerprint).or_insert_with(|| vec![first]).push(id);
        }
        pace.tick().await;
    }
    groups.into_values().collect()
}

pub(crate) async fn repeated(run: Run<'_>, identical: &[Vec<NodeId>], pace: &Pace<'_>) -> Vec<Tally> {
    longest_first(run, identical.iter(), pace).await
}
