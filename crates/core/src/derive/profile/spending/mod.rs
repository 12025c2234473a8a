//! Charges tokens and dollars: a thing costs what it took to write, and to carry from then on.

mod carried;
mod conversation;
mod output;

pub use carried::CarriedTurns;

use super::charges::{Books, Charge};
use super::context_list::Cause;
use super::frames::FrameKind;
use super::tree::{Amount, ProfileMeasure};
use crate::derive::Run;
use crate::derive::calendar::Day;
use crate::derive::context::owning_agent;
use crate::derive::cost::{Prices, price};
use crate::pace::Pace;
use crate::snapshot::{Bound, Instant, NodeId, NoteKind};
use conversation::ConversationCosts;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// How many of a node's ancestors are asked for a stamp.
const ANCESTORS_ASKED: usize = 8;

/// The tokens that one node added to the context.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ContextGrowth {
    pub cause: NodeId,
    pub tokens: u64,
    /// Other things were added with the cause. The measured growth, less any reasoning, is shared among them by their bytes.
    pub is_estimate: bool,
}

/// What is learned of the root's conversation on the way.
#[derive(Default)]
pub(super) struct RootSpending {
    pub growth: Vec<ContextGrowth>,
    pub carried: Option<CarriedTurns>,
    pub setup_tokens: u64,
}

/// Some tokens, and what was paid for them.
#[derive(Clone, Copy, Default)]
struct Spent {
    tokens: f64,
    usd: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum SpentOn {
    Writing,
    Carrying,
}

pub(super) async fn charge_tokens(books: &mut Books<'_>, prices: &Prices, pace: &Pace<'_>) -> RootSpending {
    let run = books.run;
    let mut by_agent: BTreeMap<Option<NodeId>, ConversationCosts> = BTreeMap::new();
    // What came before the scope is in its context, and so is what a session inherited.
    let scope_end = run.outline().range(books.scope).end as usize;
    for &id in &run.outline().order()[..scope_end] {
        let node = run.node(id);
        let agent = owning_agent(run, id);
        let is_sub_call_of_program = node.call().is_some() && agent.is_some() && !by_agent.contains_key(&agent);
        if !is_sub_call_of_program {
            let conversation = by_agent.entry(agent).or_insert_with(|| ConversationCosts::new(books, agent));
            conversation.add_node(books, id, prices);
        }
        if node.request().is_none() && is_paid_in_scope(books, id) {
            charge_as_whole(books, id, prices);
        }
        pace.tick().await;
    }
    for conversation in by_agent.values_mut() {
        conversation.settle(books);
        pace.tick().await;
    }
    let Some(mut root) = by_agent.remove(&None) else { return RootSpending::default() };
    root.growth.sort_by_key(|growth| Reverse(growth.tokens));
    RootSpending { setup_tokens: root.setup_tokens(), growth: root.growth, carried: CarriedTurns::of(&root.payments) }
}

/// Whether a node has tokens that count in the scope's totals.
fn is_paid_in_scope(books: &Books, id: NodeId) -> bool {
    let run = books.run;
    let is_scope_inherited = books.scope.is_some_and(|scope| run.node(scope).inherited);
    let is_counted = run.outline().is_within(id, books.scope) && (is_scope_inherited || !run.node(id).inherited);
    is_counted && run.node(id).usage().is_some_and(|usage| usage.total() > 0)
}

/// Charges the tokens of a node that is no request: a compaction, a total, or a traced call.
fn charge_as_whole(books: &mut Books, id: NodeId, prices: &Prices) {
    let node = books.run.node(id);
    let frame = if node.call().is_some() {
        books.frame_of(id)
    } else {
        let kind = if node.is_note(NoteKind::Compaction) { FrameKind::Compaction } else { FrameKind::Unsplit };
        books.frames.group(books.frame_around(id), kind)
    };
    let day = day_of_node(books, id);
    let spent = all_spent_by(books, id, prices);
    charge(books, Cause { frame, node: Some(id), is_estimate: false }, day, spent, SpentOn::Writing);
}

fn all_spent_by(books: &Books, id: NodeId, prices: &Prices) -> Spent {
    let tokens = books.run.node(id).usage().map_or(0, |usage| usage.total());
    Spent { tokens: tokens as f64, usd: price(books.run, id, prices).map_or(0.0, |price| price.usd) }
}

fn charge(books: &mut Books, cause: Cause, day: Option<Day>, spent: Spent, spent_on: SpentOn) {
    let node = cause.node.map(|node| books.polled_call(node).unwrap_or(node));
    for (measure, value) in [(ProfileMeasure::Cost, spent.usd), (ProfileMeasure::Tokens, spent.tokens)] {
        if value > 0.0 {
            let amount = Amount { value, bound: Bound::Exact, is_estimate: cause.is_estimate };
            let is_for_carrying = spent_on == SpentOn::Carrying;
            books.charges.push(Charge { frame: cause.frame, node, day, measure, amount, is_for_carrying });
        }
    }
}

fn day_of_node(books: &mut Books, id: NodeId) -> Option<Day> {
    books.calendar.day_of(stamp_of_node(books.run, id)?)
}

/// When a node's work was done: its end, or else the nearest stamp around it, or else the run's last.
pub(super) fn stamp_of_node(run: Run, id: NodeId) -> Option<Instant> {
    let mut outwards = std::iter::once(id).chain(run.snapshot.ancestors(id).take(ANCESTORS_ASKED));
    let nearest = outwards.find_map(|nearby| run.node(nearby).span.stamps());
    nearest.map(|stamps| stamps.end()).or(run.index.latest_stamp())
}
