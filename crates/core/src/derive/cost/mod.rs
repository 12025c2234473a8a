//! What model requests cost: an estimate, from their tokens and list prices, or else the agent's own word.

mod names;
mod parse;
mod prices;
mod rates;

pub use prices::{PRICES_OF, Prices};

use super::Run;
use crate::Error;
use crate::json::Text;
use crate::snapshot::{Body, Instant, NodeId, NoteKind};
use prices::Origin;
use serde::{Deserialize, Serialize};

/// What a request's cost rests on. The first that applies is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum PriceSource {
    /// The table of prices that was given.
    Own,
    /// The list price of its provider, model and tier.
    List,
    /// The cost that the agent logged.
    Logged,
    /// The standard price, which is a lower bound: a surcharge is not known.
    Standard,
    /// The price of the model's maker, since no list has the provider.
    Maker,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Price {
    pub usd: f64,
    pub source: PriceSource,
}

/// What the node's own tokens cost. `None` if it has none, or they have no price.
pub fn price(run: Run, id: NodeId, prices: &Prices) -> Option<Price> {
    let logged = run.node(id).billing().logged_usd.map(|usd| Price { usd, source: PriceSource::Logged });
    match from_tables(run, id, prices) {
        Some(price) if matches!(price.source, PriceSource::Own | PriceSource::List) => Some(price),
        lesser => logged.or(lesser),
    }
}

fn from_tables(run: Run, id: NodeId, prices: &Prices) -> Option<Price> {
    let node = run.node(id);
    let usage = node.usage().filter(|usage| usage.total() > 0)?;
    let (found, largest_input) = match &node.body {
        Body::Request(request) => (prices.find(&request.provider, &request.model), request.largest_input),
        // Such a note may total many requests, so its size does not show that any of them paid the rate for long input.
        Body::Note(note) if note.kind == NoteKind::Usage => (prices.find(&note.provider, &note.model), Some(0)),
        Body::Note(note) => (prices.find(&note.provider, &note.model), None),
        _ => (prices.find(&Text::default(), &node.details()?.model), None),
    };
    let found = found?;
    let largest_input = largest_input.unwrap_or(usage.context());
    let charge = found.schedule.charge(usage, largest_input, node.billing(), date(run, id))?;
    let source = match found.origin {
        Origin::Own => PriceSource::Own,
        _ if charge.usd == 0.0 || charge.may_be_too_high => return None,
        _ if charge.lacks_surcharge => PriceSource::Standard,
        Origin::Provider => PriceSource::List,
        Origin::Maker => PriceSource::Maker,
    };
    Some(Price { usd: charge.usd, source })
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
