//! What is known of a session as a whole.

use super::Instant;
use super::work_id::WorkId;
use crate::json::Text;
use serde::{Deserialize, Serialize};

/// What a source's stamps mean. Views ask this, never which format they show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stamps {
    /// Results are released in submission order, so a call can be held behind another.
    #[default]
    InOrder,
    /// A stamp says when a line was written.
    WrittenLines,
    /// Each span was timed by the code that ran it.
    TrueSpans,
}

/// What the model is given before the conversation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum SetupKind {
    /// The system prompt.
    System,
    /// The tools' schemas.
    Tools,
}

/// One version of the system prompt or of the tools' schemas.
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    pub kind: SetupKind,
    /// The first turn in which this version is used.
    pub turn: u32,
    pub text: Text,
}

/// A session from which work was copied.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct OriginalSession {
    pub id: String,
    pub title: String,
}

/// What a session copied from others.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Inheritance {
    pub originals: Vec<OriginalSession>,
    /// The work that belongs to the originals.
    pub work: Vec<WorkId>,
}

/// The facts of a session that belong to no one node.
#[derive(Clone, Debug, Default)]
pub struct About {
    /// The format's name, for people.
    pub format: String,
    pub stamps: Stamps,
    pub title: Text,
    pub id: Text,
    pub created: Option<Instant>,
    /// The session that started this one.
    pub parent_session: Text,
    /// What the parent session called this one's task.
    pub label: Text,
    /// The parent's agent started this session, as opposed to a person who forked the parent.
    pub is_subagent: bool,
    /// The sessions whose work this one copied with no mark.
    pub originals: Vec<OriginalSession>,
    /// Each version of what the model is given before the conversation.
    pub setups: Vec<Setup>,
    /// The agent's working folder.
    pub folder: Text,
    /// The file holds only a subagent's lines, and belongs inside the session with the same id.
    pub is_fragment: bool,
    /// The session was exported with its texts left out.
    pub without_payloads: bool,
    /// The session was read from a stored snapshot, which holds its subagents' work too.
    pub is_stored: bool,
    /// The log ends on something that wakes the agent, which has not answered yet.
    pub awaits_reply: bool,
    /// Some subagent that works beneath its call has lines that stop before its answer.
    pub has_unended_subagent: bool,
    pub running: bool,
    /// The host can load older history.
    pub has_more: bool,
    /// The log begins in the middle of the run.
    pub lacks_older_history: bool,
}

impl About {
    /// Keeps a setup if it differs from the last of its kind.
    pub fn add_setup(&mut self, kind: SetupKind, turn: u32, text: Text) {
        if text.is_empty() {
            return;
        }
        let previous = self.setups.iter().rfind(|setup| setup.kind == kind);
        if previous.is_none_or(|previous| previous.text != text) {
            self.setups.push(Setup { kind, turn: turn.max(1), text });
        }
    }
}
