//! What model requests cost: an estimate, from their tokens and list prices, or else the agent's own word.

mod fields;
mod names;
mod parse;
mod prices;
mod rates;

pub use prices::{PRICES_DATE, Prices};
pub use rates::{CostByRate, TokenRates};

use super::Run;
use crate::json::Text;
use crate::snapshot::{Body, Instant, Node, NodeId, NoteKind};
use prices::{ModelPrices, PriceOrigin};
use serde::{Deserialize, Serialize};

/// How many of a node's ancestors are asked for a date: its step and its turn.
const ANCESTORS_ASKED: usize = 2;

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
    /// `None` for a logged cost of a model that no table has.
    pub rates: Option<TokenRates>,
}

/// What the node's own tokens cost. `None` if it has none, or they have no price.
pub fn price(run: Run, id: NodeId, prices: &Prices) -> Option<Price> {
    let from_tables = price_from_tables(run, id, prices);
    let is_certain = from_tables.is_some_and(|price| matches!(price.source, PriceSource::Own | PriceSource::List));
    let Some(usd) = run.node(id).billing().logged_usd.filter(|_| !is_certain) else { return from_tables };
    // A logged cost is shared among the kinds of token as the table's price would be.
    let rates = from_tables.and_then(|price| Some(price.rates?.scaled(usd / price.usd)));
    Some(Price { usd, source: PriceSource::Logged, rates })
}

fn price_from_tables(run: Run, id: NodeId, prices: &Prices) -> Option<Price> {
    let node = run.node(id);
    let usage = node.usage().filter(|usage| usage.total() > 0)?;
    let ModelPrices { schedule, origin } = prices_of_model(node, prices)?;
    let largest_input = match &node.body {
        Body::Request(request) => request.largest_input.unwrap_or(usage.total_input()),
        // Such a note may total many requests, so its size does not show that any of them paid the rate for long input.
        Body::Note(note) if note.kind == NoteKind::Usage => 0,
        _ => usage.total_input(),
    };
    let charge = schedule.charge(usage, largest_input, node.billing(), billing_date(run, id))?;
    let source = match origin {
        PriceOrigin::User => PriceSource::Own,
        _ if charge.usd == 0.0 || charge.may_be_too_high => return None,
        _ if charge.lacks_surcharge => PriceSource::Standard,
        PriceOrigin::Provider => PriceSource::List,
        PriceOrigin::Maker => PriceSource::Maker,
    };
    Some(Price { usd: charge.usd, source, rates: Some(charge.rates) })
}

fn prices_of_model(node: &Node, prices: &Prices) -> Option<ModelPrices> {
    match &node.body {
        Body::Request(request) => prices.find(&request.provider, &request.model),
        Body::Note(note) => prices.find(&note.provider, &note.model),
        _ => prices.find(&Text::default(), &node.details()?.model),
    }
}

/// The node's own stamp, or else that of the step or turn around it, or else the day of the built-in prices.
fn billing_date(run: Run, id: NodeId) -> Instant {
    let ancestors = run.snapshot.ancestors(id).take(ANCESTORS_ASKED);
    for nearby in std::iter::once(id).chain(ancestors) {
        let span = run.node(nearby).span;
        if let Some(stamp) = span.start().or(span.end())
            && stamp.is_date()
        {
            return stamp;
        }
    }
    prices::noon_of_prices()
}
