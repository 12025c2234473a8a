//! The frames of a profile: each cause, with the wider cause that it is a part of.

use crate::derive::account::Part;
use crate::hash::{mix, of_bytes};
use crate::names::name_of;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// What a node of a profile stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ProfileKind"))]
pub enum FrameKind {
    /// The whole.
    Total,
    /// Waiting on a person.
    Person,
    /// Failed requests that were tried again, and the waits after them.
    Retry,
    /// Shrinking the context, and carrying its summary.
    Compaction,
    /// Model requests.
    Model,
    /// Calls.
    Tools,
    /// Where a span of unknown timing may have been running.
    Unattributed,
    /// Inside a program, with no sub-call open.
    Program,
    /// Time in no other part, or calls of no other kind.
    Other,
    /// Waiting for a call to be approved.
    Approval,
    /// Waiting for an answer.
    Question,
    /// Waiting for the model to begin.
    FirstToken,
    /// The model's reasoning.
    Reasoning,
    /// The model's words.
    Reply,
    /// Writing calls.
    Arguments,
    /// What the log does not let be placed.
    Unsplit,
    /// The first request's input, which every later one sends again.
    Setup,
    /// The system prompt.
    System,
    /// The tools' schemas.
    Schemas,
    /// What the agent put before the first prompt.
    Instructions,
    /// What a person wrote, and what the agent added between requests.
    Prompt,
    /// Shell commands.
    Command,
    /// Reading files.
    Read,
    /// Writing and editing files.
    Edit,
    /// Searching files.
    Search,
    /// Fetching from the web, and searching it.
    Web,
    /// Subagents.
    Subagent,
    /// One command, file, host, tool, program or subagent.
    Target,
    /// What its parent has beside its other children.
    Own,
    /// The smallest children of its parent, together.
    More,
}

impl From<Part> for FrameKind {
    fn from(part: Part) -> Self {
        match part {
            Part::Person => Self::Person,
            Part::Retry => Self::Retry,
            Part::Compaction => Self::Compaction,
            Part::Model => Self::Model,
            Part::Tools => Self::Tools,
            Part::Unattributed => Self::Unattributed,
            Part::Program => Self::Program,
            Part::Other => Self::Other,
        }
    }
}

/// A frame's place among its [`Frames`]. A parent's is before its children's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FrameId(u32);

impl FrameId {
    pub const ROOT: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The hash of a frame's path, which names it in any profile. Links hold it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FrameKey(pub u64);

impl FrameKey {
    pub(super) fn of_child(self, kind: FrameKind, name: &str) -> Self {
        let kind_hash = of_bytes(name_of(kind).as_bytes());
        Self(mix(mix(self.0, kind_hash), of_bytes(name.as_bytes())))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub key: FrameKey,
    pub parent: Option<FrameId>,
    pub kind: FrameKind,
    /// Text of the log. Empty unless the frame is a target.
    pub name: Box<str>,
    last_child: Option<FrameId>,
    previous_sibling: Option<FrameId>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Frames {
    frames: Vec<Frame>,
    by_key: FxHashMap<FrameKey, FrameId>,
}

impl Default for Frames {
    fn default() -> Self {
        let key = FrameKey::default();
        let root = Frame {
            key,
            parent: None,
            kind: FrameKind::Total,
            name: "".into(),
            last_child: None,
            previous_sibling: None,
        };
        Self { frames: vec![root], by_key: [(key, FrameId::ROOT)].into_iter().collect() }
    }
}

impl std::ops::Index<FrameId> for Frames {
    type Output = Frame;

    fn index(&self, id: FrameId) -> &Frame {
        &self.frames[id.index()]
    }
}

impl Frames {
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = FrameId> + ExactSizeIterator + use<> {
        (0..self.frames.len() as u32).map(FrameId)
    }

    pub fn find(&self, key: FrameKey) -> Option<FrameId> {
        self.by_key.get(&key).copied()
    }

    pub fn find_group(&self, parent: FrameId, kind: FrameKind) -> Option<FrameId> {
        self.find(self[parent].key.of_child(kind, ""))
    }

    /// The child that stands for a kind of cause, added if it is new.
    pub(super) fn group(&mut self, parent: FrameId, kind: FrameKind) -> FrameId {
        self.child(parent, kind, "")
    }

    pub(super) fn child(&mut self, parent: FrameId, kind: FrameKind, name: &str) -> FrameId {
        let key = self[parent].key.of_child(kind, name);
        let next_id = FrameId(self.frames.len() as u32);
        let id = *self.by_key.entry(key).or_insert(next_id);
        if id == next_id {
            let previous_sibling = self.frames[parent.index()].last_child.replace(id);
            self.frames.push(Frame {
                key,
                parent: Some(parent),
                kind,
                name: name.into(),
                last_child: None,
                previous_sibling,
            });
        }
        id
    }

    /// A target's like under another parent: its group, and it beneath that.
    pub(super) fn like_target(&mut self, parent: FrameId, target: FrameId) -> FrameId {
        let group = self.group(parent, self.group_kind(target));
        self.same_name(group, target)
    }

    /// A target of the same name under another parent.
    pub(super) fn same_name(&mut self, parent: FrameId, target: FrameId) -> FrameId {
        let name = self[target].name.clone();
        self.child(parent, FrameKind::Target, &name)
    }

    /// The kind of a frame's parent.
    pub fn group_kind(&self, id: FrameId) -> FrameKind {
        self[id].parent.map_or(FrameKind::Total, |parent| self[parent].kind)
    }

    /// The last added comes first.
    pub fn children(&self, id: FrameId) -> impl Iterator<Item = FrameId> {
        std::iter::successors(self[id].last_child, |child| self[*child].previous_sibling)
    }

    /// A frame, its parent, and so on to the root.
    pub fn outwards(&self, id: FrameId) -> impl Iterator<Item = FrameId> {
        std::iter::successors(Some(id), |frame| self[*frame].parent)
    }

    pub fn is_within(&self, id: FrameId, outer: FrameId) -> bool {
        self.outwards(id).any(|frame| frame == outer)
    }

    /// Whether a target stands for the calls themselves, and not for writing them or waiting to start them.
    pub fn is_of_calls(&self, id: FrameId) -> bool {
        let Some(group) = self[id].parent else { return false };
        self[id].kind == FrameKind::Target
            && matches!(self.group_kind(group), FrameKind::Tools | FrameKind::Target)
            && self[group].kind != FrameKind::Program
    }
}
