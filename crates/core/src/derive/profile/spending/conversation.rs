//! Follows one agent's context from request to request, and charges each request's input to the pieces of it.

use super::carried::TurnPayment;
use super::output::{PaidRequest, charge_output, frame_of_content};
use super::spent::{Spent, SpentOn, all_spent_by, charge, day_of_node, is_paid_in_scope};
use crate::derive::calendar::Day;
use crate::derive::context::{context_size, is_pruning, is_same_model, is_successful_compaction};
use crate::derive::cost::{Prices, price};
use crate::derive::profile::charges::Books;
use crate::derive::profile::context_list::{Carriage, ChargeTarget, ContextList, InputPayment, Piece, PieceKind};
use crate::derive::profile::frames::{FrameId, FrameKind};
use crate::derive::written::{Output, estimated_text_tokens, estimated_tokens, has_words, share_out};
use crate::snapshot::{Body, Node, NodeId, NoteKind, Request, SetupKind};

/// Less than this share of a request's cost is left by rounding, and is no fee.
const ROUNDING_SHARE: f64 = 1e-10;

/// The tokens that one node added to the context.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ContextGrowth {
    pub cause: NodeId,
    pub tokens: u64,
    /// Other things were added with the cause. The measured growth, less any reasoning, is shared among them by their bytes.
    pub is_estimate: bool,
}

pub(super) struct ConversationCosts {
    /// The child session or call that the agent runs in.
    agent: Option<NodeId>,
    base: FrameId,
    list: ContextList,
    /// The day of the payments that are not settled yet.
    day: Option<Day>,
    /// The last request whose input is logged.
    last_measured: Option<NodeId>,
    /// What has come since then.
    added: Vec<NodeId>,
    reasoning_added: u64,
    compaction: Option<NodeId>,
    has_had_request: bool,
    /// What came before the first request.
    opening: Vec<NodeId>,
    pub growth: Vec<ContextGrowth>,
    pub payments: Vec<TurnPayment>,
}

impl ConversationCosts {
    pub fn new(books: &Books, agent: Option<NodeId>) -> Self {
        Self {
            agent,
            base: agent.map_or(FrameId::ROOT, |agent| books.frame_of(agent)),
            list: ContextList::default(),
            day: None,
            last_measured: None,
            added: Vec::new(),
            reasoning_added: 0,
            compaction: None,
            has_had_request: false,
            opening: Vec::new(),
            growth: Vec::new(),
            payments: Vec::new(),
        }
    }

    pub fn setup_tokens(&self) -> u64 {
        self.list.setup_size()
    }

    pub fn add_node(&mut self, books: &mut Books, id: NodeId, prices: &Prices) {
        let node = books.run.node(id);
        if let Some(request) = node.request() {
            self.add_request(books, id, request, prices);
        } else if is_successful_compaction(node) && !is_pruning(node) {
            self.compaction = Some(id);
            self.added.clear();
        } else if adds_to_context(node) {
            let is_opening = !self.has_had_request && self.compaction.is_none() && node.call().is_none();
            if is_opening { self.opening.push(id) } else { self.added.push(id) }
        }
    }

    fn add_request(&mut self, books: &mut Books, id: NodeId, request: &Request, prices: &Prices) {
        self.has_had_request = true;
        let Some(usage) = request.usage else { return };
        let size = context_size(books.run.node(id)).map(|size| size.min(usage.total_input()));
        if let Some(size) = size {
            self.resize(books, id, size);
        }
        let output = Output::of(books.run, id, request);
        self.reasoning_added = self.reasoning_added.saturating_add(output.reasoning);
        if !is_paid_in_scope(books, id) {
            return;
        }
        let rates = price(books.run, id, prices).and_then(|price| price.rates).unwrap_or_default();
        let paid = PaidRequest { id, base: self.base, day: day_of_node(books, id), usage, rates };
        let for_output = charge_output(books, &paid, &output);
        let for_input = if size.is_some() { self.pay_for_input(books, &paid) } else { Spent::default() };
        let all = all_spent_by(books, id, prices);
        let unplaced_usd = all.usd - for_output.usd - for_input.usd;
        let unplaced = Spent {
            tokens: all.tokens - for_output.tokens - for_input.tokens,
            usd: if unplaced_usd > all.usd * ROUNDING_SHARE { unplaced_usd } else { 0.0 },
        };
        let cause = self.cause(books, FrameKind::Unsplit, id, false);
        charge(books, cause, paid.day, unplaced, SpentOn::Writing);
    }

    fn pay_for_input(&mut self, books: &mut Books, request: &PaidRequest) -> Spent {
        if request.day != self.day {
            self.settle(books);
            self.day = request.day;
        }
        let size = self.list.size();
        // Of a request that made several passes, the list is charged for one.
        let passes = request.usage.total_input() as f64 / size.max(1) as f64;
        let input = InputPayment {
            cached_tokens: ((request.usage.cache_read as f64 / passes).round() as u64).min(size),
            cached_rate: request.rates.cache_read,
            uncached_rate: request.rates.uncached(request.usage),
        };
        self.list.pay(input);
        if self.agent.is_none() {
            self.payments.push(TurnPayment::of(books.run, request.id, input, &self.list, self.payments.last()));
        }
        Spent { tokens: size as f64, usd: input.usd_between(0, size) }
    }

    pub fn settle(&mut self, books: &mut Books) {
        let carriages = self.list.settle();
        self.charge_carriages(books, carriages);
    }

    fn charge_carriages(&self, books: &mut Books, carriages: Vec<Carriage>) {
        for carriage in carriages {
            let spent = Spent { tokens: carriage.tokens, usd: carriage.usd };
            charge(books, carriage.cause, self.day, spent, SpentOn::Carrying);
        }
    }

    /// Brings the list to the size of a request's input.
    fn resize(&mut self, books: &mut Books, request: NodeId, size: u64) {
        let estimates: Vec<u64> = self.added.iter().map(|id| estimated_tokens(books.run.node(*id))).collect();
        match (self.last_measured, self.compaction.take()) {
            (Some(last), None) if size > self.list.size() => self.grow(books, last, request, size, &estimates),
            (Some(_), None) if size == self.list.size() => {}
            (_, compaction) => {
                // The growth is not measured, so what was added goes by its size, within half of the whole.
                let added_tokens = estimates.iter().sum::<u64>().min(size / 2);
                self.make_front(books, request, compaction, size - added_tokens);
                self.push_added(books, &share_out(added_tokens, &estimates), true);
            }
        }
        self.last_measured = Some(request);
        self.added.clear();
        self.reasoning_added = 0;
    }

    /// Shares a measured growth among what was added.
    fn grow(&mut self, books: &mut Books, last: NodeId, request: NodeId, size: u64, estimates: &[u64]) {
        let run = books.run;
        let growth = size - self.list.size();
        // Reasoning is often sent back, and so is what the rest cannot account for.
        let reasoning = growth.saturating_sub(estimates.iter().sum()).min(self.reasoning_added);
        if reasoning > 0 {
            let cause = self.cause(books, FrameKind::Reasoning, last, true);
            self.list.push(Piece { cause, kind: PieceKind::Reasoning, tokens: reasoning });
        }
        let shares = share_out(growth - reasoning, estimates);
        let is_estimate = shares.len() > 1 || self.reasoning_added > 0;
        self.push_added(books, &shares, is_estimate);
        if shares.is_empty() {
            let cause = self.cause(books, FrameKind::Unsplit, request, false);
            self.list.push(Piece { cause, kind: PieceKind::Content, tokens: growth - reasoning });
        }
        if !run.node(last).inherited && is_same_model(run.node(last), run.node(request)) {
            let grown = self.added.iter().zip(shares).filter(|(_, tokens)| *tokens > 0);
            self.growth.extend(grown.map(|(&cause, tokens)| ContextGrowth { cause, tokens, is_estimate }));
        }
    }

    /// Makes the list hold so many tokens of what came before the nodes that were added.
    fn make_front(&mut self, books: &mut Books, request: NodeId, compaction: Option<NodeId>, size: u64) {
        let about = &books.run.snapshot.about;
        let lacks_start = self.agent.is_none() && (about.has_more || about.lacks_older_history);
        let is_first = self.last_measured.is_none();
        if is_first && compaction.is_none() && !lacks_start {
            self.push_setup(books, request, size);
            return;
        }
        if compaction.is_some() {
            self.settle(books);
            self.list.keep_only_setup();
        }
        let carriages = self.list.shrink_to(size);
        self.charge_carriages(books, carriages);
        let cause = match compaction {
            Some(compaction) if !is_first => self.cause(books, FrameKind::Compaction, compaction, true),
            // The setup was never seen apart from the rest.
            _ => self.cause(books, FrameKind::Unsplit, request, false),
        };
        self.list.push(Piece { cause, kind: PieceKind::Content, tokens: size.saturating_sub(self.list.size()) });
    }

    /// The parts that the log has go by their sizes, and the rest is the setup's own.
    fn push_setup(&mut self, books: &mut Books, request: NodeId, size: u64) {
        let run = books.run;
        let mut parts = Vec::new();
        for (setup_kind, kind) in [(SetupKind::Tools, FrameKind::Schemas), (SetupKind::System, FrameKind::System)] {
            let setup = run.snapshot.about.setups.iter().find(|setup| setup.kind == setup_kind && self.agent.is_none());
            parts.extend(setup.map(|setup| (kind, None, estimated_text_tokens(&setup.text))));
        }
        for &id in &self.opening {
            let kind =
                if run.node(id).is_note(NoteKind::Context) { FrameKind::Instructions } else { FrameKind::Prompt };
            parts.push((kind, Some(id), estimated_tokens(run.node(id))));
        }
        let estimates: Vec<u64> = parts.iter().map(|(_, _, tokens)| *tokens).collect();
        let known_tokens = estimates.iter().sum::<u64>().min(size);
        let own = self.cause(books, FrameKind::Setup, request, known_tokens > 0);
        self.list.push(Piece { cause: own, kind: PieceKind::Setup, tokens: size - known_tokens });
        for ((kind, node, _), tokens) in parts.into_iter().zip(share_out(known_tokens, &estimates)) {
            let cause = ChargeTarget { frame: books.frames.group(own.frame, kind), node, is_estimate: true };
            self.list.push(Piece { cause, kind: PieceKind::Setup, tokens });
        }
    }

    fn push_added(&mut self, books: &mut Books, shares: &[u64], is_estimate: bool) {
        for (&id, &tokens) in self.added.iter().zip(shares) {
            let cause = ChargeTarget { frame: frame_of_content(books, self.base, id), node: Some(id), is_estimate };
            self.list.push(Piece { cause, kind: PieceKind::Content, tokens });
        }
    }

    fn cause(&self, books: &mut Books, kind: FrameKind, node: NodeId, is_estimate: bool) -> ChargeTarget {
        ChargeTarget { frame: books.frames.group(self.base, kind), node: Some(node), is_estimate }
    }
}

fn adds_to_context(node: &Node) -> bool {
    match &node.body {
        // A reply that only asks for calls has no words of its own.
        Body::Message(message) => has_words(&message.parts),
        Body::Call(_) => true,
        Body::Note(note) => matches!(note.kind, NoteKind::Context | NoteKind::Subagent),
        _ => false,
    }
}
