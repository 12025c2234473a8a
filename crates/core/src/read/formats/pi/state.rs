//! What is kept from one entry to the next, and where turns end.

use crate::json::Text;
use crate::read::record_chain::RecordChain;
use crate::read::transcript::Transcript;
use crate::snapshot::{Bound, Instant, Length, NodeId, Snapshot};
use rustc_hash::FxHashMap;

/// What comes this soon after the last entry follows on from it, with nobody waited for.
pub(super) const AT_ONCE: Length = Length::from_milliseconds(1000);

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Progress {
    Working,
    /// The last request failed, and this note ends the turn unless it is tried again.
    Failed(NodeId),
    #[default]
    Finished,
}

#[derive(Default)]
pub(super) struct Pi {
    pub transcript: Transcript,
    pub progress: Progress,
    /// For each entry's id, how many messages had been written up to it, and its turn.
    pub entries: FxHashMap<u64, (u32, u32)>,
    pub chain: RecordChain,
    pub messages: u32,
    pub open_calls: FxHashMap<u64, NodeId>,
    /// OpenClaw's commands that went on in the background, by the id of their process.
    pub processes: FxHashMap<u64, NodeId>,
    /// The last to reply.
    pub model: Text,
    pub provider: Text,
    pub has_setup: bool,
}

impl Pi {
    /// `next` is the stamp of what ends it. A turn that is at work hands over at once, unless pi was killed in it.
    pub fn end_turn(&mut self, next: Option<Instant>, snapshot: &mut Snapshot) {
        let was_cut_off = self.progress == Progress::Working && self.transcript.is_silent_for(AT_ONCE, next);
        if let Some(turn) = self.transcript.ledger.open_turn().filter(|_| was_cut_off) {
            snapshot.edit(turn).bound = Bound::AtLeast;
        }
        self.transcript.end_turn(snapshot);
        self.progress = Progress::Finished;
    }

    pub fn begin_turn(&mut self, time: Option<Instant>, snapshot: &mut Snapshot) {
        self.end_turn(time, snapshot);
        self.transcript.begin_turn(snapshot, time);
        self.progress = Progress::Working;
    }
}
