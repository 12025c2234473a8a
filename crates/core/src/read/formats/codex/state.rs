//! What the reader remembers between lines.

use super::ordinals::Ordinals;
use super::result_header::Job;
use crate::json::{Text, Value};
use crate::read::fields::parts;
use crate::read::transcript::Transcript;
use crate::snapshot::{Billing, Body, Instant, Length, NodeId, NoteKind, Snapshot, Span, Usage};
use rustc_hash::{FxHashMap, FxHashSet};

/// Lines that are written together lie closer than this.
pub(super) const BURST: Length = Length::from_milliseconds(500);

pub(super) fn is_burst(earlier: Option<Instant>, later: Option<Instant>) -> bool {
    earlier.zip(later).and_then(|(earlier, later)| later.since(earlier)).is_some_and(|pause| pause <= BURST)
}

#[derive(Default)]
pub(super) struct Codex {
    pub transcript: Transcript,
    pub model: Text,
    pub provider: Text,
    pub window: Option<u64>,
    pub billing: Billing,
    /// The person may be asked before a call runs.
    pub may_ask: bool,
    /// When the next reply's first item began to arrive.
    pub first_token: Option<Instant>,
    /// Turns are announced by `task_started`. Older rollouts only have the person's message.
    pub has_task_events: bool,
    /// The header names a version that writes a reply only after its calls have run.
    pub is_old_version: bool,
    pub history: History,
    pub ordinals: Ordinals,
    pub turn: Turn,
    pub prompts: Prompts,
    pub reply: Option<Reply>,
    pub calls: Calls,
    /// The calls of `exec`, in order.
    pub programs: Vec<NodeId>,
    pub subagents: Subagents,
    pub counts: Counts,
}

#[derive(Default)]
pub(super) struct History {
    /// The `ordinal` of the session's first own line, where the header gives it.
    pub own_from: Option<u64>,
    pub last_written: Option<Instant>,
    pub has_compared_turn_ids: bool,
    pub is_over: bool,
}

/// What is known of the latest turn.
#[derive(Default)]
pub(super) struct Turn {
    /// A hash of its `turn_id`, if `task_started` gave one.
    pub id: Option<u64>,
    pub has_failed: bool,
    /// The turn itself, if it was aborted: what was under way may still be written.
    pub aborted: Option<NodeId>,
    /// Codex has said of some text in it that a person typed it.
    pub has_typed_text: bool,
    /// A review has ended, and Codex is about to write its result in the model's name.
    pub awaits_review: bool,
}

#[derive(Default)]
pub(super) struct Prompts {
    /// The turn's texts in the user's role that Codex has not said were typed.
    pub unconfirmed: Vec<NodeId>,
    /// Typed text that was announced ahead of its item.
    pub awaited: Option<String>,
}

/// The turn's latest reply.
#[derive(Clone, Copy)]
pub(super) struct Reply {
    pub request: NodeId,
    /// More items may join it.
    pub is_open: bool,
    /// Its tokens were logged as it ended, ahead of its items.
    pub has_ended: bool,
    /// A result has been written, in a version that goes on with the reply's next call.
    pub has_result: bool,
    /// Its last item is text, so it asks for no tool.
    pub is_last_word: bool,
}

#[derive(Default)]
pub(super) struct Calls {
    pub by_id: FxHashMap<u64, NodeId>,
    /// Calls with no result yet, and when each was written.
    pub open: FxHashMap<NodeId, Option<Instant>>,
    /// Open calls whose command has already been seen to end.
    pub exited: FxHashSet<NodeId>,
    /// The call that began each job.
    pub jobs: FxHashMap<Job, NodeId>,
    /// The job that an open call asks after.
    pub polls: FxHashMap<NodeId, Job>,
    /// When an open call of an MCP tool ran, by its item.
    pub stamped: FxHashMap<NodeId, Span>,
}

#[derive(Default)]
pub(super) struct Subagents {
    /// The call that started each, by its thread's id and by its path.
    pub calls: FxHashMap<u64, NodeId>,
    pub named: FxHashSet<u64>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    Count,
    Record,
}

#[derive(Default)]
pub(super) struct Counts {
    /// The running total, to tell a repeated count from a new one.
    pub total: Option<Usage>,
    pub responses: FxHashSet<u64>,
    /// What one source has given and the other may yet repeat.
    pub unpaired: Vec<(Source, Usage)>,
    /// The latest note of tokens that belong to no reply, with its response's id.
    pub apart: Option<(NodeId, u64)>,
}

impl Codex {
    pub fn add_note(
        &mut self,
        kind: NoteKind,
        label: Text,
        text: Value,
        span: Span,
        snapshot: &mut Snapshot,
    ) -> NodeId {
        let place = self.transcript.ledger.here(snapshot);
        snapshot.add(Some(place), span, Body::note(kind, label, parts(text).collect()))
    }
}
