//! What is kept from one line to the next.

use super::background::Calls;
use super::subagents::Agents;
use crate::json::Value;
use crate::read::record_chain::RecordChain;
use crate::read::transcript::Transcript;
use crate::snapshot::{Billing, Instant, NodeId, Snapshot, Usage};
use rustc_hash::FxHashMap;

/// One line of the conversation.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub record: Value<'a>,
    pub time: Option<Instant>,
    /// The subagent that it is of.
    pub agent: Option<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Reply {
    pub request: NodeId,
    /// A hash of its input counts, which each of its lines repeats.
    pub input_counts: u64,
    /// How many prompts and results had come before its last line.
    pub inputs_before: u32,
}

/// What was spent on one model.
#[derive(Clone, Copy, Default)]
pub(super) struct Spent {
    pub usage: Usage,
    pub web_searches: u64,
    pub usd: f64,
}

#[derive(Default)]
pub(super) struct Claude {
    pub main: Transcript,
    pub agents: Agents,
    pub calls: Calls,
    pub chain: RecordChain,
    /// Replies by message id and subagent. One reply is split over several lines.
    pub replies: FxHashMap<(u64, Option<usize>), Reply>,
    /// How many prompts and results each conversation has had, by its subagent.
    pub inputs: FxHashMap<Option<usize>, u32>,
    /// A stream's requests and compactions since its last result, which totals their tokens.
    pub untotalled: Vec<NodeId>,
    /// The last tier and region among them that are not the standard ones.
    pub untotalled_billing: Billing,
    pub is_stream: bool,
    /// The last reply says that it goes on with a call.
    pub promises_call: bool,
    /// The person has stopped the open turn.
    pub is_interrupted: bool,
    /// Notes of tokens that are outside a reply's own counts, by its request and their place among its passes.
    pub side_usage: FxHashMap<(NodeId, usize), NodeId>,
    /// The running totals, by model.
    pub totals: FxHashMap<u64, Spent>,
    /// A transcript's requests since its last totals, by model.
    pub uncosted: FxHashMap<u64, Vec<NodeId>>,
    /// When each request that has no reply yet was sent, by the id that its reply will name.
    pub sent: FxHashMap<u64, Instant>,
    /// The next request is the first with its tools and system prompt. It is stamped only once those have been written.
    pub has_new_shape: bool,
    /// When each open call was allowed to start, by its id.
    pub started: FxHashMap<u64, Instant>,
    /// The last try failed, and the next is of the same step.
    pub is_retrying: bool,
    /// The wait before that try.
    pub retry: Option<NodeId>,
    /// A slash command that is the person's message if the model answers it.
    pub command: Option<NodeId>,
    /// Lines that stood before too. They are no damage if a compaction wrote them again.
    pub repeats: Vec<u32>,
    pub has_compacted: bool,
    pub has_lines: bool,
    pub is_renamed: bool,
}

impl Claude {
    /// The stamp of the last line of the conversation that a line is of.
    pub fn last(&mut self, line: Line) -> &mut Option<Instant> {
        line.agent.map_or(&mut self.main.last, |agent| &mut self.agents[agent].last)
    }

    /// Where something goes that is of no request.
    pub fn place(&mut self, line: Line, snapshot: &mut Snapshot) -> NodeId {
        line.agent.map_or_else(|| self.main.ledger.here(snapshot), |agent| self.agents[agent].parent)
    }
}

/// Whether a line is of `stream-json`. A transcript written at a terminal has `session_id` too, beside `sessionId`.
pub(super) fn is_of_stream(record: Value) -> bool {
    record.get("session_id").exists() && !record.get("sessionId").exists()
}
