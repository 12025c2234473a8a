//! Calls totalled by tool, and identical calls made again and again.

use super::Run;
use crate::hash::{mix, of_bytes};
use crate::snapshot::{Bound, Call, Length, NodeId};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A length, and how it stands to the true one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Figure {
    pub length: Length,
    pub bound: Bound,
}

/// Totals over some calls.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tally {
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
pub(crate) fn fingerprint(call: &Call) -> u64 {
    mix(of_bytes(call.name.as_deref().unwrap_or_default().as_bytes()), call.arguments.hash())
}

pub(crate) fn figure(run: Run, id: NodeId) -> Option<Figure> {
    Some(Figure { length: run.node(id).span.length()?, bound: run.bound(id) })
}

/// With the background work that it launched.
pub(crate) fn work_figure(run: Run, id: NodeId) -> Option<Figure> {
    Some(Figure { length: run.node(id).work().length()?, bound: run.work_bound(id) })
}

fn tally(run: Run, calls: &[NodeId]) -> Tally {
    let mut figures: Vec<Figure> = calls.iter().filter_map(|id| figure(run, *id)).collect();
    let (measured, bounds) = (figures.len(), figures.iter().filter(|figure| figure.bound != Bound::Exact).count());
    // Any bound among the lengths makes their sum and their median bounds too.
    let bound = figures.iter().fold(Bound::Exact, |bound, figure| bound.and(figure.bound));
    let bounded = |length: Length| Figure { length, bound };
    let median = (measured > 0).then(|| {
        figures.sort_by_key(|figure| figure.length);
        let (lower, upper) = (figures[(measured - 1) / 2], figures[measured / 2]);
        bounded(Length::from_nanoseconds(lower.length.nanoseconds().midpoint(upper.length.nanoseconds()) as u64))
    });
    Tally {
        name: run.node(calls[0]).call().and_then(|call| call.name.clone()).unwrap_or_default(),
        first: calls[0],
        calls: calls.len(),
        failures: calls.iter().filter(|id| run.node(**id).failed()).count(),
        bounds,
        unmeasured: calls.len() - measured,
        time: median.map(|_| bounded(figures.iter().map(|figure| figure.length).sum())),
        median,
        slowest: calls
            .iter()
            .rev()
            .filter(|id| run.holder(**id).is_none())
            .filter_map(|id| Some((figure(run, *id)?, *id)))
            .max_by_key(|(figure, _)| figure.length),
    }
}

fn calls_in(run: Run<'_>, scope: Option<NodeId>) -> impl Iterator<Item = (NodeId, &Call)> {
    run.members(scope).filter_map(move |id| Some((id, run.node(id).call()?)))
}

fn longest_first(run: Run, groups: FxHashMap<u64, Vec<NodeId>>) -> Vec<Tally> {
    let mut tallies: Vec<Tally> = groups.values().map(|calls| tally(run, calls)).collect();
    tallies.sort_by_key(|tally| (std::cmp::Reverse(tally.time), run.outline()[tally.first].position));
    tallies
}

pub(crate) fn by_tool(run: Run, scope: Option<NodeId>) -> Vec<Tally> {
    let mut groups: FxHashMap<u64, Vec<NodeId>> = FxHashMap::default();
    for (id, call) in calls_in(run, scope) {
        groups.entry(of_bytes(call.name.as_deref().unwrap_or_default().as_bytes())).or_default().push(id);
    }
    longest_first(run, groups)
}

/// Calls made more than once with the same tool and arguments.
pub(crate) fn repeated(run: Run, scope: Option<NodeId>) -> Vec<Tally> {
    let (mut firsts, mut groups) = (FxHashMap::default(), FxHashMap::<u64, Vec<NodeId>>::default());
    for (id, call) in
        calls_in(run, scope).filter(|(_, call)| call.name.is_some() && !run.snapshot.about.without_payloads)
    {
        let fingerprint = fingerprint(call);
        let first = *firsts.entry(fingerprint).or_insert(id);
        if first != id {
            groups.entry(fingerprint).or_insert_with(|| vec![first]).push(id);
        }
    }
    longest_first(run, groups)
}
