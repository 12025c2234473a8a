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

/// What the node's own tokens cost, in US dollars. `None` if it has none, or they have no price.
pub(crate) fn price(run: Run, id: NodeId, prices: &Prices) -> Option<f64> {
    let node = run.node(id);
    let usage = node.usage().filter(|usage| usage.total() > 0)?;
    let (schedule, tier_input) = match &node.body {
        Body::Request(request) => {
            (prices.find(&request.provider, &request.model), request.largest_input.unwrap_or(usage.context()))
        }
        // Such a note may total many requests, so its size does not show that any of them reached a tier.
        Body::Note(note) if note.kind == NoteKind::Usage => (prices.find(&Text::default(), &note.model), 0),
        Body::Note(note) => (prices.find(&Text::default(), &note.model), usage.context()),
        _ => (prices.find(&Text::default(), &node.details()?.model), usage.context()),
    };
    schedule?.at(date(run, id))?.charge(usage, tier_input)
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
