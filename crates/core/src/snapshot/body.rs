//! The kinds of node, and what each holds.

use super::{Billing, Call, Instant, NodeId, Usage, WorkId};
use crate::json::Text;
use serde::{Deserialize, Serialize};

/// What kind of thing a node is, with the data of that kind.
#[derive(Clone, Debug)]
pub enum Body {
    Turn {
        number: u32,
        /// False for a turn that has not begun, or that appears a second time.
        counted: bool,
    },
    Step {
        number: u32,
    },
    /// The group of what a person wrote between steps.
    Prompt,
    Message(Box<Message>),
    Request(Box<Request>),
    /// A call of a tool. Its children are its entry in `codeDispatches`.
    Call(Call),
    Note(Box<Note>),
    /// A child session. Its children are its turns.
    Session(Box<Child>),
}

/// A session that another session started.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Child {
    pub id: Text,
    pub label: Text,
    /// Nothing in the logs names the call that started this session.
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
    /// The sequence number by which a person's message keeps its row's key. In thousandths, since a host's may be
    /// fractional.
    pub sequence: Option<u64>,
    /// Text, and other content as JSON.
    pub parts: Vec<Text>,
    /// The request that wrote the message. Only a reply's first message has one, so time and tokens show once.
    pub request: Option<NodeId>,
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
    /// The request was stopped midway, which is no failure.
    pub interrupted: bool,
    /// The model wrote as many tokens as it was allowed.
    pub reached_limit: bool,
    pub first_token: Option<Instant>,
    pub usage: Option<Usage>,
    pub billing: Billing,
    /// The tokens that `usage` lacks are logged on another node, such as a total.
    pub tokens_are_elsewhere: bool,
    pub work_id: Option<WorkId>,
    /// A hash of the id that the provider gave the reply, by which recorded times find it. It is not stored.
    pub response_id: Option<u64>,
    pub reasoning: Text,
    /// How hard the model was asked to reason, in the log's word.
    pub effort: Text,
    /// The parts of the reply in order, where the log has them apart.
    pub blocks: Vec<Block>,
    pub failed: bool,
    pub failure: Text,
}

/// A part of a reply. The model was writing it until the next began, or the request ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    pub kind: BlockKind,
    pub start: Option<Instant>,
}

impl Block {
    /// Reasoning that a log shows to have been done, with no stamp and perhaps no text.
    pub const UNTIMED_REASONING: Self = Self { kind: BlockKind::Reasoning, start: None };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BlockKind {
    Reasoning,
    Reply,
    Call,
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

/// Anything in a run that is not a message, a request or a call.
#[derive(Clone, Debug)]
pub struct Note {
    pub kind: NoteKind,
    pub label: Text,
    pub parts: Vec<Text>,
    /// The call that an approval is for.
    pub about: Option<NodeId>,
    /// The model that the note's tokens were spent on.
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
    /// Whether the two are states of the same thing, and so have the same row's key.
    pub fn is_same_row(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Turn { number, .. }, Self::Turn { number: other, .. })
            | (Self::Step { number }, Self::Step { number: other }) => number == other,
            (Self::Prompt, Self::Prompt) | (Self::Request(_), Self::Request(_)) => true,
            (Self::Message(own), Self::Message(other)) => own.role == other.role && own.sequence == other.sequence,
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
