//! What a run is made of.

use super::{Billing, Bound, Instant, Interval, Length, Reason, Span, WorkId};
use crate::json::Text;
use serde::{Deserialize, Serialize};
use std::num::NonZeroU32;
use std::sync::Arc;

/// A node's place in its snapshot. It means nothing in another snapshot; a row's key does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(NonZeroU32);

impl NodeId {
    #[inline]
    pub fn from_index(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Links {
    pub parent: Option<NodeId>,
    pub previous: Option<NodeId>,
    pub next: Option<NodeId>,
    pub first_child: Option<NodeId>,
    pub last_child: Option<NodeId>,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub links: Links,
    pub span: Span,
    /// What the log itself shows of its length. A hold is found later, from its siblings.
    pub bound: Bound,
    /// Copied from another session: shown, but in no total.
    pub inherited: bool,
    pub body: Body,
}

#[derive(Clone, Debug)]
pub enum Body {
    /// `counted` is false for a turn that has not begun, or that stands a second time.
    Turn {
        number: u32,
        counted: bool,
    },
    Step {
        number: u32,
    },
    /// The group of what a person wrote between steps.
    Prompt,
    Message(Box<Message>),
    Request(Box<Request>),
    /// Its children are its entry in `codeDispatches`.
    Call(Call),
    Note(Box<Note>),
    /// A child session. Its children are its turns.
    Session(Box<Child>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Child {
    pub id: Text,
    pub label: Text,
    /// Nothing in the logs names the call that started it.
    pub is_inferred: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    User,
    #[default]
    Assistant,
}

#[derive(Clone, Debug, Default)]
pub struct Message {
    pub role: Role,
    /// A person's message keeps its key by this, in thousandths, since a host's may be fractional.
    pub sequence: Option<u64>,
    /// Text, and other content as JSON.
    pub parts: Vec<Text>,
    /// The request that wrote it. Only a reply's first message has one, so time and tokens show once.
    pub request: Option<NodeId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    /// Without the cached input.
    pub input: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    /// The part of `cache_write` that is kept for an hour, which costs more.
    pub cache_write_hour: u64,
    /// With the reasoning.
    pub output: u64,
    pub reasoning: u64,
}

impl Usage {
    /// All the input, cached or not.
    pub fn context(self) -> u64 {
        self.input.saturating_add(self.cache_read).saturating_add(self.cache_write)
    }

    /// Every request has some input, so zeros stand for counts that were not logged.
    pub fn has_input(self) -> bool {
        self.context() > 0
    }

    /// What is left when another's counts are taken away.
    pub fn less(self, other: Self) -> Self {
        Self {
            input: self.input.saturating_sub(other.input),
            cache_read: self.cache_read.saturating_sub(other.cache_read),
            cache_write: self.cache_write.saturating_sub(other.cache_write),
            cache_write_hour: self.cache_write_hour.saturating_sub(other.cache_write_hour),
            output: self.output.saturating_sub(other.output),
            reasoning: self.reasoning.saturating_sub(other.reasoning),
        }
    }

    pub fn total(self) -> u64 {
        self.context().saturating_add(self.output)
    }
}

impl std::ops::AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.input = self.input.saturating_add(other.input);
        self.cache_read = self.cache_read.saturating_add(other.cache_read);
        self.cache_write = self.cache_write.saturating_add(other.cache_write);
        self.cache_write_hour = self.cache_write_hour.saturating_add(other.cache_write_hour);
        self.output = self.output.saturating_add(other.output);
        self.reasoning = self.reasoning.saturating_add(other.reasoning);
    }
}

/// One try at getting a reply from the model.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub model: Text,
    pub provider: Text,
    /// How many tokens the model's context holds.
    pub window: Option<u64>,
    /// The largest input, where `usage` is the sum of several passes.
    pub largest_input: Option<u64>,
    /// It was stopped midway, which is no failure.
    pub interrupted: bool,
    /// It wrote as many tokens as it was allowed.
    pub reached_limit: bool,
    pub first_token: Option<Instant>,
    pub usage: Option<Usage>,
    pub billing: Billing,
    /// The tokens that `usage` lacks are logged on another node, such as a total.
    pub tokens_are_elsewhere: bool,
    pub work_id: Option<WorkId>,
    pub reasoning: Text,
    pub failed: bool,
    pub failure: Text,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    #[default]
    Tool,
    /// Runs a program that dispatches sub-calls.
    Program,
    /// Waits on a person.
    Question,
    /// Starts one subagent or several.
    Subagent,
    /// Waits for background work.
    Wait,
    /// A traced span that is no tool. Its name is text of the log, such as a query or an address.
    Operation,
}

#[derive(Clone, Debug, Default)]
pub struct Call {
    /// `None` when only the result is in the log.
    pub name: Option<Arc<str>>,
    pub id: Text,
    pub arguments: Text,
    /// The result's first part. Nearly every result has just one.
    pub result: Text,
    pub is_error: bool,
    pub purpose: Purpose,
    pub details: Option<Box<CallDetails>>,
}

/// What few calls have, kept apart so that a million calls stay small.
#[derive(Clone, Debug, Default)]
pub struct CallDetails {
    pub more_results: Vec<Text>,
    /// What pruning later put in the result's place.
    pub replacement: Vec<Text>,
    /// A traced span's attributes.
    pub attributes: Text,
    pub error_name: Text,
    pub error_code: Text,
    /// What the agent tells a person of the error.
    pub error_reason: Text,
    /// The log's own account of what the call changed in files, as JSON.
    pub changes: Text,
    pub stopped: Option<Stop>,
    pub background: Option<Background>,
    /// How many subagents the log says that it started.
    pub children_named: u32,
    /// Its result was first saved to a file, so it settled late and out of turn.
    pub settles_late: bool,
    /// How long hooks ran between the settle before it and its own.
    pub hooks: Length,
    /// Kept only when it is not zero.
    pub exit_code: Option<i32>,
    /// The span that the log gave, when the node's own was timed as the call really ran.
    pub logged: Option<Span>,
    /// Where the node's own span came from, if `logged` is set.
    pub retiming: Retiming,
    /// How long the tool said it took.
    pub reported: Option<Length>,
    /// No field names the parent: it was worked out from order or wording.
    pub parent_inferred: bool,
    /// For a model request that was traced inside a tool.
    pub usage: Option<Usage>,
    pub model: Text,
    pub billing: Billing,
}

/// How a call came by a truer span than that between its own two lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Retiming {
    /// The dsh plugin saw it run.
    #[default]
    Plugin,
    /// Other lines of the log stamp it more closely.
    Stamps,
    /// The log gives its length, and not when it began.
    Length,
}

/// What ended a command before it had finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Stop {
    /// Its time ran out.
    Timeout,
    /// It was killed.
    Signal,
}

/// Work that goes on after its call has returned. It runs from the call's start to the notice of its end, so its length
/// is an upper bound.
#[derive(Clone, Debug)]
pub struct Background {
    pub span: Span,
    /// How it ended, in the log's word.
    pub outcome: Text,
    pub failed: bool,
}

impl Call {
    pub fn details_mut(&mut self) -> &mut CallDetails {
        self.details.get_or_insert_default()
    }

    pub fn results(&self) -> impl Iterator<Item = &Text> + Clone {
        let more = self.details.iter().flat_map(|details| &details.more_results);
        std::iter::once(&self.result).chain(more).filter(|part| !part.is_empty())
    }

    pub fn set_results(&mut self, mut parts: impl Iterator<Item = Text>) {
        self.result = parts.next().unwrap_or_default();
        for part in parts {
            self.details_mut().more_results.push(part);
        }
    }

    pub fn exit_code(&self) -> Option<i32> {
        self.details.as_ref()?.exit_code
    }

    pub fn set_exit_code(&mut self, code: Option<i32>) {
        if code.is_some_and(|code| code != 0) {
            self.details_mut().exit_code = code;
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NoteKind {
    Context,
    /// The wait before a request is tried again.
    Retry,
    Compaction,
    Approval,
    /// A turn ended other than by completing.
    Ending,
    /// Stands in for a parent that is not in the log. Its label is that parent's id.
    MissingParent,
    /// Streamed text that no finished reply kept.
    Discarded,
    /// What a subagent was told, or said.
    Subagent,
    /// Tokens that the log gives apart from any request of the conversation.
    Usage,
    /// The conversation went back, and left what came since behind. Its label, if any, is the last turn that was kept.
    Rewound,
    /// A traced span that is neither a model request nor a tool.
    Operation,
}

#[derive(Clone, Debug)]
pub struct Note {
    pub kind: NoteKind,
    pub label: Text,
    pub parts: Vec<Text>,
    /// The call that an approval is for.
    pub about: Option<NodeId>,
    /// The model that its tokens were spent on.
    pub model: Text,
    pub provider: Text,
    pub usage: Option<Usage>,
    pub billing: Billing,
    /// For a compaction: any tokens that it cost are logged on another node.
    pub tokens_are_elsewhere: bool,
    pub work_id: Option<WorkId>,
    pub failed: bool,
}

impl Body {
    /// Whether it is another state of the same thing, which keeps its row's key.
    pub fn is_same_row(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Turn { number, .. }, Self::Turn { number: other, .. })
            | (Self::Step { number }, Self::Step { number: other }) => number == other,
            (Self::Prompt, Self::Prompt) | (Self::Request(_), Self::Request(_)) => true,
            (Self::Message(own), Self::Message(other)) => (own.role, own.sequence) == (other.role, other.sequence),
            (Self::Call(own), Self::Call(other)) => own.id == other.id && own.name == other.name,
            (Self::Note(own), Self::Note(other)) => own.kind == other.kind && own.label == other.label,
            _ => false,
        }
    }

    pub fn note(kind: NoteKind, label: Text, parts: Vec<Text>) -> Self {
        Self::Note(Box::new(Note {
            kind,
            label,
            parts,
            about: None,
            model: Text::default(),
            provider: Text::default(),
            usage: None,
            billing: Billing::default(),
            tokens_are_elsewhere: false,
            work_id: None,
            failed: false,
        }))
    }

    pub fn reply(parts: Vec<Text>, request: Option<NodeId>) -> Self {
        Self::Message(Box::new(Message { role: Role::Assistant, sequence: None, parts, request }))
    }

    pub fn user(parts: Vec<Text>, sequence: Option<u64>) -> Self {
        Self::Message(Box::new(Message { role: Role::User, sequence, parts, request: None }))
    }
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

    /// When its work ran: for a call that launched background work, that work's span.
    #[inline]
    pub fn work(&self) -> Span {
        self.background().map_or(self.span, |background| background.span)
    }

    /// From the earliest to the latest of its own stamps, its logged ones and its background work's.
    #[inline]
    pub fn stamps(&self) -> Option<Interval> {
        let Some(details) = self.details() else { return self.span.stamps() };
        let background = details.background.as_ref().map(|background| background.span);
        let others = [details.logged, background].into_iter().flatten();
        others.map(Span::stamps).fold(self.span.stamps(), Interval::join)
    }

    /// For a request, how long its first token took.
    /// It has the bound of the request's own length.
    pub fn first_token_wait(&self) -> Option<Length> {
        self.request()?.first_token?.since(self.span.start()?)
    }

    pub fn was_cut_off(&self) -> bool {
        matches!(self.span.reason(), Some(Reason::NeverRan | Reason::Repaired))
    }

    pub fn is_note(&self, kind: NoteKind) -> bool {
        self.note().is_some_and(|note| note.kind == kind)
    }

    /// Whether the calls beneath it are sub-calls.
    #[inline]
    pub fn dispatches(&self) -> bool {
        self.call().is_some() || self.is_note(NoteKind::MissingParent)
    }

    /// Whether it is something that takes time, as opposed to a message or a remark.
    pub fn lasts(&self) -> bool {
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

    /// Whether it is a request or a compaction, which are what a model is paid for.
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
        self.call().and_then(|call| call.details.as_ref()?.logged).unwrap_or(self.span)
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
                let errors = call.details.iter().flat_map(|details| {
                    [&details.error_name, &details.error_code, &details.error_reason, &details.attributes]
                });
                std::iter::once(&call.arguments).chain(call.results()).chain(errors).collect()
            }
        }
    }
}
