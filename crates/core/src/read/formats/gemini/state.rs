//! What is kept from one line to the next.

use crate::read::transcript::Transcript;
use crate::snapshot::{Bound, Instant, NodeId, Snapshot};
use rustc_hash::FxHashMap;

/// A message that has been read, and may be written again.
#[derive(Clone, Copy, Default)]
pub(super) struct Seen {
    /// Its request, or the person's message. `None` if it is neither the model's word nor the person's.
    pub said: Option<NodeId>,
    /// The last thing said in the history up to and with it.
    pub latest: Option<NodeId>,
    /// The text of its reply.
    pub reply: Option<NodeId>,
    /// The agent has taken it out of the history.
    pub is_dropped: bool,
}

#[derive(Default)]
pub(super) struct Calls {
    /// By their message's id and their place in it, since a call's own id may be empty or repeat.
    pub listed: FxHashMap<(u64, usize), NodeId>,
    /// Those that have no result yet, by id.
    pub open: FxHashMap<u64, NodeId>,
    /// The latest of each id, and whether only its result has been seen.
    pub known: FxHashMap<u64, (NodeId, bool)>,
}

#[derive(Default)]
pub(super) struct Gemini {
    pub transcript: Transcript,
    pub calls: Calls,
    pub seen: FxHashMap<u64, Seen>,
    /// The messages' ids in order, as far back as a rewind can reach.
    pub history: Vec<u64>,
    pub last_request: Option<NodeId>,
    /// The compaction whose kept messages are being written again under new ids, and its stamp.
    pub compaction: Option<(NodeId, Option<Instant>)>,
    /// A slash command that is the person's message if the model answers it.
    pub command: Option<NodeId>,
    /// The chat was begun again, and the next message shows whether by a resume or by a compaction.
    pub is_restarted: bool,
}

impl Gemini {
    pub fn end_turn(&mut self, snapshot: &mut Snapshot) {
        let ledger = &self.transcript.ledger;
        // The model was asked, and the log does not say for how long.
        if let Some(turn) = ledger.open_turn().filter(|_| ledger.last_step().is_none()) {
            snapshot.edit(turn).bound = Bound::AtLeast;
        }
        self.transcript.end_turn(snapshot);
        (self.transcript.last, self.command) = (None, None);
    }

    /// The agent was stopped, and nothing that it began still runs.
    pub fn resume(&mut self, snapshot: &mut Snapshot) {
        self.end_turn(snapshot);
        snapshot.abandon_backgrounds();
    }

    pub fn latest_said(&self) -> Option<NodeId> {
        self.seen.get(self.history.last()?)?.latest
    }

    /// Whether a turn is open and has not had its last word.
    pub fn is_at_work(&self, snapshot: &Snapshot) -> bool {
        self.transcript.ledger.open_turn().is_some() && !self.transcript.looks_finished(snapshot)
    }

    pub fn note_work_until(&mut self, time: Option<Instant>) {
        if self.transcript.ledger.open_turn().is_some() {
            self.transcript.last = self.transcript.last.max(time);
        }
    }
}
