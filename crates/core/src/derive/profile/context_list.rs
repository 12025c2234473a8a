//! A conversation's context as a list of pieces, and what the requests have paid to carry each.
//!
//! A request pays one rate for the front of the list and another for the rest. That is noted on two or three pieces,
//! and spread over them all only when the list is settled, so that a request's cost does not grow with the list.

use super::frames::FrameId;
use crate::derive::written::share_out;
use crate::snapshot::NodeId;

/// A list of up to so many pieces is cheap to go through.
const FEW_PIECES: usize = 100;
/// A longer one is gone through again only once it has grown by one part in so many.
const GROWTH_PARTS: usize = 16;

/// What some tokens are charged to.
#[derive(Clone, Copy)]
pub(super) struct ChargeTarget {
    pub frame: FrameId,
    pub node: Option<NodeId>,
    pub is_estimate: bool,
}

/// When the context shrinks, the pieces are taken to have gone in this order.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PieceKind {
    Reasoning,
    Content,
    Setup,
}

#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub cause: ChargeTarget,
    pub kind: PieceKind,
    pub tokens: u64,
}

/// What one request paid for its input.
#[derive(Clone, Copy)]
pub(super) struct InputPayment {
    /// How many tokens at the front were read from the cache.
    pub cached_tokens: u64,
    pub cached_rate: f64,
    pub uncached_rate: f64,
}

impl InputPayment {
    /// The dollars for the tokens between two offsets in the list.
    pub fn usd_between(self, start: u64, end: u64) -> f64 {
        let tokens = end.saturating_sub(start);
        let cached = self.cached_tokens.saturating_sub(start).min(tokens);
        cached as f64 * self.cached_rate + (tokens - cached) as f64 * self.uncached_rate
    }
}

/// What was paid to carry one piece.
pub(super) struct Carriage {
    pub cause: ChargeTarget,
    pub usd: f64,
    pub tokens: f64,
}

struct ListedPiece {
    piece: Piece,
    /// The offset after its last token.
    end: u64,
    /// Dollars that are owed for each token of this piece and of all before it.
    rate_up_to_here: f64,
    /// How many requests carried this piece and all before it.
    requests_up_to_here: u32,
    /// Dollars that are owed for this piece alone.
    own_usd: f64,
}

#[derive(Default)]
pub(super) struct ContextList {
    pieces: Vec<ListedPiece>,
    /// How many pieces there were when the whole list last shrank.
    count_at_last_shrinking: usize,
}

impl ContextList {
    pub fn size(&self) -> u64 {
        self.pieces.last().map_or(0, |last| last.end)
    }

    /// The size of the pieces at the front that pass a test. None after them may pass it.
    pub fn size_while(&self, test: impl Fn(&Piece) -> bool) -> u64 {
        let count = self.pieces.partition_point(|listed| test(&listed.piece));
        self.pieces[..count].last().map_or(0, |last| last.end)
    }

    pub fn setup_size(&self) -> u64 {
        self.size_while(|piece| piece.kind == PieceKind::Setup)
    }

    pub fn push(&mut self, piece: Piece) {
        if piece.tokens > 0 {
            let end = self.size() + piece.tokens;
            self.pieces.push(ListedPiece { piece, end, rate_up_to_here: 0.0, requests_up_to_here: 0, own_usd: 0.0 });
        }
    }

    /// Notes that a request carried the whole list.
    pub fn pay(&mut self, payment: InputPayment) {
        let Some(last) = self.pieces.last_mut() else { return };
        last.requests_up_to_here += 1;
        last.rate_up_to_here += payment.uncached_rate;
        let saving_per_token = payment.uncached_rate - payment.cached_rate;
        let cached_count = self.pieces.partition_point(|listed| listed.end <= payment.cached_tokens);
        let (cached, uncached) = self.pieces.split_at_mut(cached_count);
        if let Some(last_cached) = cached.last_mut() {
            last_cached.rate_up_to_here -= saving_per_token;
        }
        if let Some(partly_cached) = uncached.first_mut() {
            let cached_tokens = payment.cached_tokens - (partly_cached.end - partly_cached.piece.tokens);
            partly_cached.own_usd -= saving_per_token * cached_tokens as f64;
        }
    }

    /// What has been paid for each piece since the list was last settled.
    pub fn settle(&mut self) -> Vec<Carriage> {
        self.settle_from(0)
    }

    /// Settles the pieces from an index on. What is owed for those before them stays owed.
    fn settle_from(&mut self, first: usize) -> Vec<Carriage> {
        let mut rate = 0.0;
        let mut requests = 0;
        let mut carriages = Vec::new();
        let (earlier, settled) = self.pieces.split_at_mut(first);
        for listed in settled.iter_mut().rev() {
            rate += std::mem::take(&mut listed.rate_up_to_here);
            requests += std::mem::take(&mut listed.requests_up_to_here);
            let tokens = listed.piece.tokens as f64;
            let usd = rate * tokens + std::mem::take(&mut listed.own_usd);
            if requests > 0 {
                carriages.push(Carriage {
                    cause: listed.piece.cause,
                    usd: usd.max(0.0),
                    tokens: tokens * f64::from(requests),
                });
            }
        }
        if let Some(last) = earlier.last_mut() {
            last.rate_up_to_here += rate;
            last.requests_up_to_here += requests;
        }
        carriages
    }

    /// Shrinks the list, and returns what was paid for the pieces that may have lost tokens.
    ///
    /// A long list that shrinks again and again loses them at its end, so that the work stays linear.
    pub fn shrink_to(&mut self, size: u64) -> Vec<Carriage> {
        let count = self.pieces.len();
        if count <= FEW_PIECES || count >= self.count_at_last_shrinking + count / GROWTH_PARTS {
            self.count_at_last_shrinking = count;
            return self.shrink_from(0, size);
        }
        self.shrink_from(self.pieces.partition_point(|listed| listed.end <= size), size)
    }

    /// No log says what was left out, so each piece of a kind loses the same share.
    fn shrink_from(&mut self, first: usize, size: u64) -> Vec<Carriage> {
        let carriages = self.settle_from(first);
        let mut excess = self.size().saturating_sub(size);
        let mut pieces: Vec<Piece> = self.pieces.drain(first..).map(|listed| listed.piece).collect();
        for kind in [PieceKind::Reasoning, PieceKind::Content, PieceKind::Setup] {
            let sizes: Vec<u64> =
                pieces.iter().map(|piece| if piece.kind == kind { piece.tokens } else { 0 }).collect();
            let losses = share_out(excess.min(sizes.iter().sum()), &sizes);
            for (piece, loss) in pieces.iter_mut().zip(losses) {
                let loss = loss.min(piece.tokens);
                piece.tokens -= loss;
                piece.cause.is_estimate |= loss > 0;
                excess -= loss;
            }
        }
        for piece in pieces {
            self.push(piece);
        }
        carriages
    }

    /// Settle the list first.
    pub fn keep_only_setup(&mut self) {
        self.pieces.retain(|listed| listed.piece.kind == PieceKind::Setup);
        self.count_at_last_shrinking = 0;
    }
}
