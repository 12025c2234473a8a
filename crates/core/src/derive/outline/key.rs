//! A row's key, and what is hashed to make it. Links hold keys, so the hash must never change.

use crate::hash::mix;
use crate::snapshot::{Body, Node, NoteKind, Role};
use serde::{Deserialize, Serialize};
use std::fmt;

/// Names a row across appending, paging and a replaced snapshot. A call's id cannot: ids repeat and can be empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key(pub u64);

impl Key {
    pub fn from_text(text: &str) -> Option<Self> {
        u64::from_str_radix(text, 16).ok().map(Self)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

/// Stands for the key of a parent or a child session where there is none.
pub(super) const ROOT_KEY: Key = Key(0);

/// These numbers are hashed into keys, so they must never change.
enum KeyKind {
    Turn = 1,
    Step = 2,
    Prompt = 3,
    UserMessage = 4,
    Reply = 5,
    Call = 6,
    Request = 7,
    Note = 8,
    Session = 9,
}

/// For a node that is told from its siblings of the same kind only by its occurrence.
const NO_IDENTITY: u64 = 0;

/// The key that a node gets unless another has it already.
pub(super) fn preferred_key(node: &Node, parent: Key, session: Key) -> Key {
    match &node.body {
        Body::Session(child) => hash_key(parent, KeyKind::Session, child.id.hash()),
        Body::Turn { number, .. } => hash_key(session, KeyKind::Turn, u64::from(*number)),
        Body::Step { number } => hash_key(parent, KeyKind::Step, u64::from(*number)),
        Body::Prompt => hash_key(parent, KeyKind::Prompt, NO_IDENTITY),
        Body::Message(message) if message.role == Role::User => match message.sequence {
            Some(sequence) => hash_key(session, KeyKind::UserMessage, sequence),
            None => hash_key(parent, KeyKind::UserMessage, NO_IDENTITY),
        },
        // A reply has no `seq` while it streams, so it goes by its position in its step.
        Body::Message(_) => hash_key(parent, KeyKind::Reply, NO_IDENTITY),
        Body::Call(call) => hash_key(parent, KeyKind::Call, call.id.hash()),
        Body::Request(_) => hash_key(parent, KeyKind::Request, NO_IDENTITY),
        Body::Note(note) => match note.kind {
            NoteKind::Discarded => hash_key(parent, KeyKind::Reply, NO_IDENTITY),
            NoteKind::MissingParent => hash_key(parent, KeyKind::Call, note.label.hash()),
            _ => hash_key(parent, KeyKind::Note, NO_IDENTITY),
        },
    }
}

/// The key of a later node with the same preferred key. The first repeat is 1.
pub(super) fn repeated_key(preferred: Key, repeat: u64) -> Key {
    Key(mix(preferred.0, repeat))
}

fn hash_key(scope: Key, kind: KeyKind, identity: u64) -> Key {
    Key(mix(mix(scope.0, kind as u64), identity))
}
