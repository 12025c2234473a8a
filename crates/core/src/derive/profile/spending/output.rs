//! Charges a request's output to what it wrote.

use super::spent::{Spent, SpentOn, charge};
use crate::derive::calendar::Day;
use crate::derive::cost::TokenRates;
use crate::derive::profile::charges::Books;
use crate::derive::profile::context_list::ChargeTarget;
use crate::derive::profile::frames::{FrameId, FrameKind};
use crate::derive::written::Output;
use crate::snapshot::{Body, NodeId, NoteKind, Role, Usage};

/// The frame of something that is in a conversation. `base` is that of the conversation's agent.
pub(super) fn frame_of_content(books: &mut Books, base: FrameId, id: NodeId) -> FrameId {
    let kind = match &books.run.node(id).body {
        Body::Call(_) => return books.frame_of(id),
        Body::Message(message) if message.role == Role::User => FrameKind::Prompt,
        Body::Note(note) if note.kind == NoteKind::Context => FrameKind::Prompt,
        _ => FrameKind::Reply,
    };
    books.frames.group(base, kind)
}

/// A request that is paid for, with what it is charged by.
pub(super) struct PaidRequest {
    pub id: NodeId,
    pub base: FrameId,
    pub day: Option<Day>,
    pub usage: Usage,
    /// All 0 if they are not known.
    pub rates: TokenRates,
}

/// Returns what was charged.
pub(super) fn charge_output(books: &mut Books, request: &PaidRequest, output: &Output) -> Spent {
    let mut charged = Spent::default();
    if request.usage.output == 0 {
        return charged;
    }
    let mut charge_tokens = |books: &mut Books, cause: ChargeTarget, tokens: u64, rate: f64| {
        let spent = Spent { tokens: tokens as f64, usd: tokens as f64 * rate };
        charge(books, cause, request.day, spent, SpentOn::Writing);
        charged.tokens += spent.tokens;
        charged.usd += spent.usd;
    };
    if output.reasoning > 0 {
        let frame = books.frames.group(request.base, FrameKind::Reasoning);
        let cause = ChargeTarget { frame, node: Some(request.id), is_estimate: !output.is_reasoning_exact };
        // Reasoning that is not logged apart was billed as output.
        let rate = if request.usage.reasoning > 0 { request.rates.reasoning } else { request.rates.output };
        charge_tokens(books, cause, output.reasoning, rate);
    }
    for visible in &output.visible {
        let frame = frame_of_content(books, request.base, visible.node);
        let cause = ChargeTarget { frame, node: Some(visible.node), is_estimate: !output.is_visible_exact() };
        charge_tokens(books, cause, visible.tokens, request.rates.output);
    }
    charged
}
