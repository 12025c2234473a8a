//! What is kept from one entry to the next, and where turns end.

use crate::json::Text;
use crate::read::record_chain::RecordChain;
use crate::read::transcript::Transcript;
use crate::snapshot::{Body, Bound, Instant, Length, NodeId, Snapshot, Span};
use rustc_hash::FxHashMap;

/// What comes this soon after the last entry follows on from it, with nobody waited for.
pub(super) const AT_ONCE: Length = Length::from_milliseconds(1000);

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum PiTurnState {
    Working,
    /// The last request failed, and this note ends the turn unless the request is tried again.
    Failed(NodeId),
    #[default]
    Finished,
}

/// How far the session had come once an entry was written.
#[derive(Clone, Copy, Default)]
pub(super) struct PiEntryPosition {
    pub message_count: u32,
    pub turn: u32,
}

#[derive(Default)]
pub(super) struct Pi {
    pub transcript: Transcript,
    pub turn_state: PiTurnState,
    /// By the hash of an entry's id.
    pub entries: FxHashMap<u64, PiEntryPosition>,
    pub chain: RecordChain,
    pub message_count: u32,
    pub open_calls: FxHashMap<u64, NodeId>,
    /// OpenClaw's commands that went on in the background, by the id of their process.
    pub background_commands: FxHashMap<u64, NodeId>,
    /// The model that wrote the last reply.
    pub last_model: Text,
    pub last_provider: Text,
    pub effort: Text,
    pub has_system_prompt: bool,
}

impl Pi {
    /// `next` is the stamp of what ends the turn. That follows a working turn at once, unless pi was killed in the turn.
    pub fn end_turn(&mut self, next: Option<Instant>, snapshot: &mut Snapshot) {
        let was_cut_off = self.turn_state == PiTurnState::Working && self.transcript.is_silent_for(AT_ONCE, next);
        if was_cut_off && let Some(turn) = self.transcript.tracker.open_turn() {
            snapshot.edit(turn).bound = Bound::AtLeast;
        }
        self.transcript.end_turn(snapshot);
        self.turn_state = PiTurnState::Finished;
    }

    pub fn end_turn_if_finished(&mut self, next: Option<Instant>, snapshot: &mut Snapshot) {
        if self.turn_state == PiTurnState::Finished {
            self.end_turn(next, snapshot);
        }
    }

    pub fn begin_turn(&mut self, time: Option<Instant>, snapshot: &mut Snapshot) {
        self.end_turn(time, snapshot);
        self.transcript.begin_turn(snapshot, time);
        self.turn_state = PiTurnState::Working;
    }

    /// Adds a node whose start is not logged to the open step, or else to the last turn.
    pub fn append(&mut self, body: Body, end: Option<Instant>, snapshot: &mut Snapshot) -> NodeId {
        let parent = self.transcript.tracker.current_parent(snapshot);
        snapshot.add(Some(parent), Span::ended(end), body)
    }
}
