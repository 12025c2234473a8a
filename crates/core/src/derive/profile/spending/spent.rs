//! What a node spent, and how that is entered in the books.

use crate::derive::calendar::{Day, stamp_of_node};
use crate::derive::cost::{Prices, price};
use crate::derive::profile::charges::{Books, Charge};
use crate::derive::profile::context_list::ChargeTarget;
use crate::derive::profile::tree::{Amount, ProfileMeasure};
use crate::snapshot::NodeId;

/// Some tokens, and what was paid for them.
#[derive(Clone, Copy, Default)]
pub(super) struct Spent {
    pub tokens: f64,
    pub usd: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SpentOn {
    Writing,
    Carrying,
}

/// Whether a node has tokens that count in the scope's totals.
pub(super) fn is_paid_in_scope(books: &Books, id: NodeId) -> bool {
    let run = books.run;
    let is_scope_inherited = books.scope.is_some_and(|scope| run.node(scope).inherited);
    let is_counted = run.outline().is_within(id, books.scope) && (is_scope_inherited || !run.node(id).inherited);
    is_counted && run.node(id).usage().is_some_and(|usage| usage.total() > 0)
}

pub(super) fn all_spent_by(books: &Books, id: NodeId, prices: &Prices) -> Spent {
    let tokens = books.run.node(id).usage().map_or(0, |usage| usage.total());
    Spent { tokens: tokens as f64, usd: price(books.run, id, prices).map_or(0.0, |price| price.usd) }
}

pub(super) fn charge(books: &mut Books, cause: ChargeTarget, day: Option<Day>, spent: Spent, spent_on: SpentOn) {
    let node = cause.node.map(|node| books.polled_call(node).unwrap_or(node));
    for (measure, value) in [(ProfileMeasure::Cost, spent.usd), (ProfileMeasure::Tokens, spent.tokens)] {
        if value > 0.0 {
            let amount = Amount { is_estimate: cause.is_estimate, ..Amount::exact(value) };
            let is_for_carrying = spent_on == SpentOn::Carrying;
            books.charges.push(Charge { frame: cause.frame, node, day, measure, amount, is_for_carrying });
        }
    }
}

pub(super) fn day_of_node(books: &mut Books, id: NodeId) -> Option<Day> {
    books.calendar.day_of(stamp_of_node(books.run, id)?)
}
