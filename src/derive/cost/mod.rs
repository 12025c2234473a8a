//! What model requests cost: an estimate, from their tokens and list prices.

mod names;
mod parse;
mod prices;
mod rates;

pub(crate) use prices::{PRICES_OF, Prices};

use super::Run;
use crate::Error;
use crate::json::Text;
use crate::snapshot::{Body, Instant, NodeId, NoteKind};
use serde::{Deserialize, Serialize};
use std::ops::{Add, AddAssign};

/// A sum that is a lower bound if anything is unpriced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cost {
    /// `None` if nothing has a price.
    pub usd: Option<f64>,
    /// How many requests have no price, or no tokens in the log.
    pub unpriced: usize,
    /// How many subagents are not in it, because their logs are not here.
    pub missing_logs: usize,
}

impl Cost {
    pub fn is_at_least(self) -> bool {
        self.unpriced + self.missing_logs > 0
    }

    /// Counts the nodes themselves, and not what lies beneath them.
    pub fn of(run: Run, nodes: impl Iterator<Item = NodeId>, prices: &Prices) -> Self {
        nodes.map(|id| Self::of_node(run, id, prices)).fold(Self::default(), Add::add)
    }

    fn of_node(run: Run, id: NodeId, prices: &Prices) -> Self {
        let node = run.node(id);
        // No request is made of no tokens: zeros stand for counts that the agent was not given.
        let Some(usage) = node.usage().filter(|usage| usage.total() > 0) else {
            let is_unlogged = node.request().is_some_and(|request| !request.failed) && !node.span.is_running();
            return Self { usd: None, unpriced: is_unlogged.into(), missing_logs: run.missing_logs(id) };
        };
        let (schedule, tier_input) = match &node.body {
            Body::Request(request) => {
                (prices.find(&request.provider, &request.model), request.largest_input.unwrap_or(usage.context()))
            }
            // Such a note may total many requests, so its size does not show that any of them reached a tier.
            Body::Note(note) if note.kind == NoteKind::Usage => (prices.find(&Text::default(), &note.model), 0),
            Body::Note(note) => (prices.find(&Text::default(), &note.model), usage.context()),
            _ => (node.details().and_then(|details| prices.find(&Text::default(), &details.model)), usage.context()),
        };
        let usd = schedule.and_then(|schedule| schedule.at(date(run, id))?.charge(usage, tier_input));
        Self { usd, unpriced: usd.is_none().into(), missing_logs: 0 }
    }
}

/// The node's own stamp, or else that of the step or turn around it, or else the day of the built-in prices.
fn date(run: Run, id: NodeId) -> Instant {
    let around = std::iter::successors(Some(run.node(id)), |node| Some(run.node(node.links.parent?))).take(3);
    let mut stamps = around.filter_map(|node| node.span.start().or(node.span.end()));
    stamps.find(|stamp| stamp.is_date()).unwrap_or_else(prices::noon_of_prices)
}

impl Prices {
    /// The list prices, after those of a table if there is one.
    pub fn given(table: Option<&[u8]>) -> Result<Self, Error> {
        table.map_or(Ok(Self::default()), Self::parse)
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            usd: self.usd.into_iter().chain(other.usd).reduce(Add::add),
            unpriced: self.unpriced + other.unpriced,
            missing_logs: self.missing_logs + other.missing_logs,
        }
    }
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}
