//! What is kept from one line to the next. Ids and the names of models are kept as hashes.

use super::background::ClaudeCalls;
use super::subagents::{ClaudeSubagents, SubagentIndex};
use crate::json::Value;
use crate::read::record_chain::RecordChain;
use crate::read::transcript::Transcript;
use crate::snapshot::{Billing, Instant, NodeId, Snapshot, Usage};
use rustc_hash::FxHashMap;

/// A line of type `user`, `assistant`, `system` or `attachment`.
#[derive(Clone, Copy)]
pub(super) struct ConversationLine<'a> {
    pub record: Value<'a>,
    pub time: Option<Instant>,
    /// `None` for a line of the main conversation.
    pub subagent: Option<SubagentIndex>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ClaudeReplyKey {
    pub message_id: u64,
    pub subagent: Option<SubagentIndex>,
}

/// What is needed to tell whether a later line is more of a reply. One reply is split over several lines.
#[derive(Clone, Copy)]
pub(super) struct ClaudeReply {
    pub request: NodeId,
    /// A hash of the request's id and input tokens, which each line of the reply repeats.
    pub input_hash: u64,
    /// How many prompts and results had come before the reply's latest line.
    pub user_lines_before: u32,
}

/// One entry in the `iterations` of a request's usage.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct IterationKey {
    pub request: NodeId,
    pub index: usize,
}

/// What was spent on one model.
#[derive(Clone, Copy, Default)]
pub(super) struct ClaudeSpending {
    pub usage: Usage,
    pub web_searches: u64,
    pub usd: f64,
}

#[derive(Default)]
pub(super) struct Claude {
    /// The main conversation, as opposed to the subagents'.
    pub main: Transcript,
    pub subagents: ClaudeSubagents,
    pub calls: ClaudeCalls,
    pub chain: RecordChain,
    pub replies: FxHashMap<ClaudeReplyKey, ClaudeReply>,
    /// How many prompts and results each conversation has had, by its subagent.
    pub user_line_counts: FxHashMap<Option<SubagentIndex>, u32>,
    /// A stream's requests and compactions since its last result. The next result totals their tokens.
    pub awaiting_totals: Vec<NodeId>,
    /// The last tier and region among `awaiting_totals` that are not the standard ones.
    pub billing_for_totals: Billing,
    pub is_stream: bool,
    /// The last reply says that it goes on with a call.
    pub expects_call: bool,
    /// The person has stopped the open turn.
    pub is_interrupted: bool,
    /// Notes of tokens that are outside a reply's own counts.
    pub iteration_notes: FxHashMap<IterationKey, NodeId>,
    /// By model.
    pub running_totals: FxHashMap<u64, ClaudeSpending>,
    /// A transcript's requests since its last totals, by model.
    pub awaiting_cost: FxHashMap<u64, Vec<NodeId>>,
    /// When each request that has no reply yet was sent, by the id that its reply will name.
    pub send_times: FxHashMap<u64, Instant>,
    /// The next request is the first with its tools and system prompt, and is stamped only once those are written.
    pub has_new_request_shape: bool,
    /// When each open call was allowed to start, by its id.
    pub call_start_times: FxHashMap<u64, Instant>,
    /// The last try of a request failed, and the next try belongs to the same step.
    pub is_retrying: bool,
    /// The note of the wait before the next try.
    pub retry_note: Option<NodeId>,
    /// A slash command that is the person's message if the model answers it.
    pub pending_command: Option<NodeId>,
    /// The numbers of lines that repeat earlier ones. A repeat is no damage if a compaction wrote it.
    pub repeated_lines: Vec<u32>,
    pub has_compacted: bool,
    pub is_past_first_line: bool,
    pub has_custom_title: bool,
}

impl Claude {
    /// The stamp of the last line in the same conversation as `line`.
    pub fn last_time(&self, line: ConversationLine) -> Option<Instant> {
        match line.subagent {
            Some(index) => self.subagents[index].last_time,
            None => self.main.last_stamp,
        }
    }

    pub fn set_last_time(&mut self, line: ConversationLine, time: Option<Instant>) {
        match line.subagent {
            Some(index) => self.subagents[index].last_time = time,
            None => self.main.last_stamp = time,
        }
    }

    /// The parent for a node that belongs to no request.
    pub fn current_parent(&mut self, line: ConversationLine, snapshot: &mut Snapshot) -> NodeId {
        match line.subagent {
            Some(index) => self.subagents[index].parent,
            None => self.main.tracker.current_parent(snapshot),
        }
    }
}
