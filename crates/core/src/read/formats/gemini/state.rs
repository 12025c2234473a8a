//! What is kept from one line to the next. Ids are kept as hashes.

use crate::read::transcript::Transcript;
use crate::snapshot::{Bound, Instant, NodeId, Snapshot};
use rustc_hash::FxHashMap;

/// A message that has been read, and may be written again.
#[derive(Clone, Copy, Default)]
pub(super) struct GeminiMessage {
    /// The node of the model's request, or of the person's message. `None` if the message is from neither.
    pub node: Option<NodeId>,
    /// The latest `node` in the history, up to and including this message.
    pub latest_node: Option<NodeId>,
    /// The node of the reply's text.
    pub text_node: Option<NodeId>,
    /// The agent has taken the message out of the history.
    pub is_dropped: bool,
}

/// Names a call by where it is listed, since its own id may be empty or repeat.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct CallInMessage {
    pub message_id: u64,
    pub index: usize,
}

#[derive(Clone, Copy)]
pub(super) struct GeminiCall {
    pub node: NodeId,
    /// No message has listed the call yet.
    pub has_only_result: bool,
}

#[derive(Default)]
pub(super) struct GeminiCalls {
    pub listed: FxHashMap<CallInMessage, NodeId>,
    /// Calls that have no result yet, by id.
    pub open: FxHashMap<u64, NodeId>,
    pub latest_by_id: FxHashMap<u64, GeminiCall>,
}

/// A compaction whose kept messages are being written again under new ids.
#[derive(Clone, Copy)]
pub(super) struct GeminiCompaction {
    pub note: NodeId,
    pub time: Option<Instant>,
}

#[derive(Default)]
pub(super) struct Gemini {
    pub transcript: Transcript,
    pub calls: GeminiCalls,
    /// By id.
    pub messages: FxHashMap<u64, GeminiMessage>,
    /// The messages' ids in order, as far back as a rewind can reach.
    pub history: Vec<u64>,
    pub last_request: Option<NodeId>,
    pub compaction: Option<GeminiCompaction>,
    /// A slash command that is the person's message if the model answers it.
    pub pending_command: Option<NodeId>,
    /// The chat was begun again, and the next message shows whether by a resume or by a compaction.
    pub is_restarted: bool,
}

impl Gemini {
    pub fn end_turn(&mut self, snapshot: &mut Snapshot) {
        let tracker = &self.transcript.tracker;
        // The model was asked, and the log does not say for how long.
        let lacks_reply = tracker.last_step().is_none();
        if lacks_reply && let Some(turn) = tracker.open_turn() {
            snapshot.edit(turn).bound = Bound::AtLeast;
        }
        self.transcript.end_turn(snapshot);
        self.transcript.last_stamp = None;
        self.pending_command = None;
    }

    /// The agent was stopped, and nothing that it began still runs.
    pub fn note_resume(&mut self, snapshot: &mut Snapshot) {
        self.end_turn(snapshot);
        snapshot.abandon_backgrounds();
    }

    /// The latest request or person's message that is still in the history.
    pub fn latest_node(&self) -> Option<NodeId> {
        let last_id = self.history.last()?;
        self.messages.get(last_id)?.latest_node
    }

    /// Whether a turn is open and has not had its final reply.
    pub fn is_mid_turn(&self, snapshot: &Snapshot) -> bool {
        self.transcript.tracker.open_turn().is_some() && !self.transcript.looks_finished(snapshot)
    }

    pub fn extend_turn_to(&mut self, time: Option<Instant>) {
        if self.transcript.tracker.open_turn().is_some() {
            self.transcript.last_stamp = self.transcript.last_stamp.max(time);
        }
    }

    /// A note goes outside the steps, because those are searched for the final reply.
    pub fn parent_for_note(&mut self, snapshot: &mut Snapshot) -> NodeId {
        let tracker = &mut self.transcript.tracker;
        tracker.open_turn().unwrap_or_else(|| tracker.current_parent(snapshot))
    }
}
