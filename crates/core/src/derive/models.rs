//! Model requests totalled by model.

use super::Run;
use super::figure::Figure;
use super::tools::{Tally, median, tally};
use crate::snapshot::{Bound, Length, NodeId};
use rustc_hash::FxHashMap;

#[derive(Clone, Debug, PartialEq)]
pub struct ModelTally {
    pub tally: Tally,
    pub requests: Vec<NodeId>,
    /// The median, of those that log it.
    pub first_token: Option<Figure>,
    pub speed: Option<Speed>,
}

/// Output tokens a second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Speed {
    pub rate: f64,
    /// Where the first token is not logged, the time includes the wait for it, and so the rate is a lower bound.
    pub is_at_least: bool,
}

impl Speed {
    pub fn of(run: Run, requests: &[NodeId]) -> Option<Self> {
        let mut tokens = 0.0;
        let mut time = Length::ZERO;
        let mut is_at_least = false;
        for (id, node) in requests.iter().map(|id| (*id, run.node(*id))) {
            let (Some(usage), Some(span)) = (node.usage().filter(|usage| usage.output > 0), node.span.measured())
            else {
                continue;
            };
            let writing = node.request().and_then(|request| span.end().since(request.first_token?));
            is_at_least |= writing.is_none() || run.bound(id) != Bound::Exact;
            (tokens, time) = (tokens + usage.output as f64, time + writing.unwrap_or(span.length()));
        }
        // A reply that came in one piece has no speed.
        (time >= Length::from_milliseconds(100))
            .then(|| Self { rate: tokens * 1000.0 / time.milliseconds(), is_at_least })
    }
}

/// With the requests of child sessions, the longest in all first.
pub(crate) fn by_model(run: Run, scope: Option<NodeId>) -> Vec<ModelTally> {
    let mut groups: FxHashMap<u64, Vec<NodeId>> = FxHashMap::default();
    for (id, request) in run.family(scope).filter_map(|id| Some((id, run.node(id).request()?))) {
        groups.entry(request.model.hash()).or_default().push(id);
    }
    let total = |requests: Vec<NodeId>| {
        let mut waits: Vec<Length> = requests.iter().filter_map(|id| run.node(*id).first_token_wait()).collect();
        waits.sort_unstable();
        let timed = requests.iter().filter(|id| run.node(**id).first_token_wait().is_some());
        let bound = timed.map(|id| run.node(*id).bound).fold(Bound::Exact, Bound::and);
        let name = run.node(requests[0]).request().map(|request| request.model.start(200)).unwrap_or_default().into();
        ModelTally {
            tally: Tally { name, ..tally(run, &requests) },
            first_token: median(&waits).map(|value| Figure { value, bound }),
            speed: Speed::of(run, &requests),
            requests,
        }
    };
    let mut tallies: Vec<_> = groups.into_values().map(total).collect();
    tallies.sort_by_key(|model| (std::cmp::Reverse(model.tally.time), model.tally.first));
    tallies
}
