//! Model requests totalled by model.

use super::Run;
use super::figure::Figure;
use super::tools::{DurationTally, median};
use crate::json::Text;
use crate::snapshot::{Bound, Length, NodeId};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

const LONGEST_MODEL_NAME: usize = 200;
/// A reply that took less time than this came in one piece, and has no speed.
const SHORTEST_WRITING_TIME: Length = Length::from_milliseconds(100);

#[derive(Clone, Debug, PartialEq)]
pub struct ModelTally {
    pub tally: DurationTally,
    pub requests: Vec<NodeId>,
    /// The median wait, among the requests that log it.
    pub first_token: Option<Figure>,
    pub speed: Option<Speed>,
}

impl ModelTally {
    /// `requests` are to one model, and there is at least one.
    fn of(run: Run, requests: Vec<NodeId>) -> Self {
        let name = run.node(requests[0]).request().map(|request| model_name(&request.model)).unwrap_or_default();
        Self {
            tally: DurationTally { name: name.into(), ..DurationTally::of(run, &requests) },
            first_token: median_first_token_wait(run, &requests),
            speed: Speed::of(run, &requests),
            requests,
        }
    }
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
        for &id in requests {
            let node = run.node(id);
            let Some(usage) = node.usage().filter(|usage| usage.output > 0) else { continue };
            let Some(interval) = node.span.measured() else { continue };
            let first_token = node.request().and_then(|request| request.first_token);
            let writing_time = first_token.and_then(|first_token| interval.end().since(first_token));
            is_at_least |= writing_time.is_none() || run.bound(id) != Bound::Exact;
            tokens += usage.output as f64;
            time += writing_time.unwrap_or(interval.length());
        }
        if time < SHORTEST_WRITING_TIME {
            return None;
        }
        Some(Self { rate: tokens * 1000.0 / time.milliseconds(), is_at_least })
    }
}

/// The name that a model is listed and filtered by.
pub(super) fn model_name(model: &Text) -> String {
    model.start(LONGEST_MODEL_NAME)
}

/// Includes the requests of child sessions. The model with the most time comes first.
pub(crate) fn by_model(run: Run, scope: Option<NodeId>) -> Vec<ModelTally> {
    let mut groups: FxHashMap<u64, Vec<NodeId>> = FxHashMap::default();
    for id in run.family(scope) {
        if let Some(request) = run.node(id).request() {
            groups.entry(request.model.hash()).or_default().push(id);
        }
    }
    let mut tallies: Vec<_> = groups.into_values().map(|requests| ModelTally::of(run, requests)).collect();
    tallies.sort_by_key(|model| (Reverse(model.tally.time), model.tally.first));
    tallies
}

fn median_first_token_wait(run: Run, requests: &[NodeId]) -> Option<Figure> {
    let mut waits = Vec::new();
    let mut bound = Bound::Exact;
    for &id in requests {
        let node = run.node(id);
        if let Some(wait) = node.first_token_wait() {
            waits.push(wait);
            bound = bound.and(node.bound);
        }
    }
    Some(Figure { value: median(waits)?, bound })
}
