//! Charges tokens and dollars: a thing costs what it took to write, and to carry from then on.

mod carried;
mod conversation;
mod output;
mod spent;

pub use carried::CarriedTurns;
pub use conversation::ContextGrowth;

use super::charges::Books;
use super::context_list::ChargeTarget;
use super::frames::FrameKind;
use crate::derive::context::owning_agent;
use crate::derive::cost::Prices;
use crate::pace::Pace;
use crate::snapshot::{NodeId, NoteKind};
use conversation::ConversationCosts;
use spent::{SpentOn, all_spent_by, charge, day_of_node, is_paid_in_scope};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// What is learned of the root's conversation on the way.
#[derive(Default)]
pub(super) struct RootSpending {
    pub growth: Vec<ContextGrowth>,
    pub carried: Option<CarriedTurns>,
    pub setup_tokens: u64,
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
    charge(books, ChargeTarget { frame, node: Some(id), is_estimate: false }, day, spent, SpentOn::Writing);
}
