//! What the reader remembers between lines. Ids are kept as hashes.

use super::ordinals::Ordinals;
use super::result_header::Job;
use crate::json::{Text, Value};
use crate::read::fields::parts;
use crate::read::transcript::Transcript;
use crate::snapshot::{Billing, Body, Instant, Length, NodeId, NoteKind, Snapshot, Span, Usage};
use rustc_hash::{FxHashMap, FxHashSet};

/// Lines that are written together are stamped within this of each other.
pub(super) const WRITTEN_TOGETHER_WITHIN: Length = Length::from_milliseconds(500);

/// `None` if a stamp is missing, or the two are out of order.
pub(super) fn pause_between(earlier: Option<Instant>, later: Option<Instant>) -> Option<Length> {
    later?.since(earlier?)
}

pub(super) fn are_written_together(earlier: Option<Instant>, later: Option<Instant>) -> bool {
    pause_between(earlier, later).is_some_and(|pause| pause <= WRITTEN_TOGETHER_WITHIN)
}

#[derive(Default)]
pub(super) struct Codex {
    pub transcript: Transcript,
    pub model: Text,
    pub effort: Text,
    pub provider: Text,
    pub context_window: Option<u64>,
    pub billing: Billing,
    /// The person may be asked before a call runs.
    pub may_ask_approval: bool,
    /// When the next reply's first item began to arrive.
    pub first_token: Option<Instant>,
    /// Turns are announced by `task_started`. Older rollouts only have the person's message.
    pub has_task_events: bool,
    /// The header names a version that writes a reply only after its calls have run.
    pub is_late_writing_version: bool,
    pub copied_history: CodexCopiedHistory,
    pub ordinals: Ordinals,
    pub turn: CodexTurn,
    pub prompts: CodexPrompts,
    pub reply: Option<CodexReply>,
    pub calls: CodexCalls,
    /// The calls of `exec`, in order.
    pub programs: Vec<NodeId>,
    pub subagents: CodexSubagents,
    pub tokens: CodexTokens,
}

/// What is needed to find the end of the parent's history, with which a session may begin.
#[derive(Default)]
pub(super) struct CodexCopiedHistory {
    /// The `ordinal` of the session's first own line, where the header gives it.
    pub first_own_ordinal: Option<u64>,
    pub last_written_at: Option<Instant>,
    pub has_compared_turn_ids: bool,
    pub is_over: bool,
}

/// What is known of the latest turn.
#[derive(Default)]
pub(super) struct CodexTurn {
    /// The `turn_id`, if `task_started` gave one.
    pub id: Option<u64>,
    pub has_failed: bool,
    /// The turn's node, if the turn was aborted: what was under way may still be written.
    pub aborted: Option<NodeId>,
    /// Codex has said of some text in the turn that a person typed it.
    pub has_typed_text: bool,
    /// A review has ended, and Codex is about to write its result in the model's name.
    pub awaits_review_result: bool,
}

/// Typed text is logged both as an item and as an event. These have been seen as only one of the two.
#[derive(Default)]
pub(super) struct CodexPrompts {
    /// The turn's texts in the user's role that Codex has not said were typed.
    pub unconfirmed: Vec<NodeId>,
    /// Typed text that was announced ahead of its item.
    pub announced: Option<String>,
}

/// The turn's latest reply.
#[derive(Clone, Copy)]
pub(super) struct CodexReply {
    pub request: NodeId,
    /// More items may join the reply.
    pub is_open: bool,
    /// The reply's tokens were logged as it ended, ahead of its items.
    pub has_ended: bool,
    /// A result has been written, in a version that goes on with the reply's next call.
    pub has_result: bool,
    /// The reply's last item is text, so it asks for no tool.
    pub ends_with_text: bool,
}

#[derive(Default)]
pub(super) struct CodexCalls {
    pub by_id: FxHashMap<u64, NodeId>,
    /// Calls with no result yet, and when each was written.
    pub open: FxHashMap<NodeId, Option<Instant>>,
    /// Open calls whose command has already been seen to end.
    pub exited: FxHashSet<NodeId>,
    /// The call that began each job.
    pub by_job: FxHashMap<Job, NodeId>,
    /// The job that each open call polls.
    pub polled_jobs: FxHashMap<NodeId, Job>,
    /// When each open call of an MCP tool ran, according to its item.
    pub item_spans: FxHashMap<NodeId, Span>,
}

impl CodexCalls {
    pub fn find(&self, id: Value) -> Option<NodeId> {
        self.by_id.get(&id.hash()).copied()
    }
}

#[derive(Default)]
pub(super) struct CodexSubagents {
    /// The call that started each subagent, by its thread's id and by its path.
    pub calls: FxHashMap<u64, NodeId>,
    /// The threads that the snapshot already lists as its children.
    pub named_threads: FxHashSet<u64>,
}

/// The two kinds of line that log a request's tokens.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum UsageLineKind {
    TokenCount,
    UsageRecord,
}

#[derive(Clone, Copy)]
pub(super) struct UnpairedUsage {
    pub kind: UsageLineKind,
    pub usage: Usage,
}

/// A note of tokens that belong to no reply.
#[derive(Clone, Copy)]
pub(super) struct CodexUsageNote {
    pub node: NodeId,
    pub response_id: u64,
}

#[derive(Default)]
pub(super) struct CodexTokens {
    /// Tells a repeated count from a new one.
    pub running_total: Option<Usage>,
    pub response_ids: FxHashSet<u64>,
    /// What one kind of line has logged and the other may yet repeat.
    pub unpaired: Vec<UnpairedUsage>,
    pub latest_note: Option<CodexUsageNote>,
}

impl Codex {
    pub fn has_open_turn(&self) -> bool {
        self.transcript.tracker.open_turn().is_some()
    }

    /// Adds a node to the open step, or else to the last turn.
    pub fn add_node(&mut self, span: Span, body: Body, snapshot: &mut Snapshot) -> NodeId {
        let parent = self.transcript.tracker.current_parent(snapshot);
        snapshot.add(Some(parent), span, body)
    }

    pub fn add_note(
        &mut self,
        kind: NoteKind,
        label: Text,
        content: Value,
        time: Option<Instant>,
        snapshot: &mut Snapshot,
    ) -> NodeId {
        let note = Body::note(kind, label, parts(content).collect());
        self.add_node(Span::ended(time), note, snapshot)
    }
}
