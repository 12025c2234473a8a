//! A node of the tree, and what can be asked of it whatever its kind.

use super::body::{Body, Child, Note, NoteKind, Request};
use super::call::{Background, Call, CallDetails};
use super::{Billing, Bound, Interval, Length, Links, NoLengthReason, Span, Usage, WorkId};
use crate::json::Text;

#[derive(Clone, Debug)]
pub struct Node {
    pub links: Links,
    pub span: Span,
    /// What the log itself shows of the node's length. A hold is found later, from its siblings.
    pub bound: Bound,
    /// Copied from another session: shown, but in no total.
    pub inherited: bool,
    pub body: Body,
}

impl Node {
    #[inline]
    pub fn call(&self) -> Option<&Call> {
        if let Body::Call(call) = &self.body { Some(call) } else { None }
    }

    pub fn request(&self) -> Option<&Request> {
        if let Body::Request(request) = &self.body { Some(request) } else { None }
    }

    pub fn note(&self) -> Option<&Note> {
        if let Body::Note(note) = &self.body { Some(note) } else { None }
    }

    pub fn child(&self) -> Option<&Child> {
        if let Body::Session(child) = &self.body { Some(child) } else { None }
    }

    #[inline]
    pub fn details(&self) -> Option<&CallDetails> {
        self.call()?.details.as_deref()
    }

    #[inline]
    pub fn background(&self) -> Option<&Background> {
        self.details()?.background.as_ref()
    }

    /// When the node's work ran: for a call that launched background work, that work's span.
    #[inline]
    pub fn work_span(&self) -> Span {
        self.background().map_or(self.span, |background| background.span)
    }

    /// From the earliest to the latest of the node's own stamps, its logged ones and its background work's.
    #[inline]
    pub fn stamps(&self) -> Option<Interval> {
        let Some(details) = self.details() else { return self.span.stamps() };
        let logged = details.logged.and_then(Span::stamps);
        let background = details.background.as_ref().and_then(|background| background.span.stamps());
        let own_and_logged = Interval::join_optional(self.span.stamps(), logged);
        Interval::join_optional(own_and_logged, background)
    }

    /// For a request, how long its first token took. The wait has the bound of the request's own length.
    pub fn first_token_wait(&self) -> Option<Length> {
        let first_token = self.request()?.first_token?;
        first_token.since(self.span.start()?)
    }

    /// Whether the node never ran, or had its end written by crash repair.
    pub fn was_cut_off(&self) -> bool {
        matches!(self.span.reason(), Some(NoLengthReason::NeverRan | NoLengthReason::Repaired))
    }

    pub fn is_note(&self, kind: NoteKind) -> bool {
        self.note().is_some_and(|note| note.kind == kind)
    }

    /// Whether the calls beneath the node are sub-calls.
    #[inline]
    pub fn can_have_sub_calls(&self) -> bool {
        self.call().is_some() || self.is_note(NoteKind::MissingParent)
    }

    /// Whether the node is something that takes time, as opposed to a message or a remark.
    pub fn takes_time(&self) -> bool {
        match &self.body {
            Body::Turn { .. } | Body::Step { .. } | Body::Request(_) | Body::Call(_) | Body::Session(_) => true,
            Body::Prompt | Body::Message(_) => false,
            Body::Note(note) => {
                matches!(note.kind, NoteKind::Retry | NoteKind::Compaction | NoteKind::Approval | NoteKind::Operation)
            }
        }
    }

    pub fn failed(&self) -> bool {
        match &self.body {
            Body::Call(call) => call.is_error || self.background().is_some_and(|background| background.failed),
            Body::Request(request) => request.failed,
            Body::Note(note) => note.failed,
            _ => false,
        }
    }

    pub fn usage(&self) -> Option<Usage> {
        match &self.body {
            Body::Request(request) => request.usage,
            Body::Note(note) => note.usage,
            Body::Call(call) => call.details.as_ref()?.usage,
            _ => None,
        }
    }

    pub fn billing(&self) -> Billing {
        match &self.body {
            Body::Request(request) => request.billing,
            Body::Note(note) => note.billing,
            _ => self.details().map(|details| details.billing).unwrap_or_default(),
        }
    }

    /// Whether the node is a request or a compaction, which are what a model is paid for.
    pub fn asks_model(&self) -> bool {
        self.request().is_some() || self.is_note(NoteKind::Compaction)
    }

    pub fn tokens_are_elsewhere(&self) -> bool {
        match &self.body {
            Body::Request(request) => request.tokens_are_elsewhere,
            Body::Note(note) => note.tokens_are_elsewhere,
            _ => false,
        }
    }

    pub fn work_id(&self) -> Option<WorkId> {
        match &self.body {
            Body::Request(request) => request.work_id,
            Body::Note(note) => note.work_id,
            _ => None,
        }
    }

    /// The span as the log gave it.
    #[inline]
    pub fn logged_span(&self) -> Span {
        self.details().and_then(|details| details.logged).unwrap_or(self.span)
    }

    /// Every payload, for search.
    pub fn texts(&self) -> Vec<&Text> {
        match &self.body {
            Body::Turn { .. } | Body::Step { .. } | Body::Prompt => Vec::new(),
            Body::Message(message) => message.parts.iter().collect(),
            Body::Session(child) => vec![&child.label, &child.id],
            Body::Request(request) => vec![&request.reasoning, &request.failure],
            Body::Note(note) => std::iter::once(&note.label).chain(&note.parts).collect(),
            Body::Call(call) => {
                let detail_texts = call.details.iter().flat_map(|details| {
                    [&details.error_name, &details.error_code, &details.error_reason, &details.attributes]
                });
                std::iter::once(&call.arguments).chain(call.results()).chain(detail_texts).collect()
            }
        }
    }
}
