//! What is kept from one event to the next, and which agent each event is from.

use crate::json::{JsonKind, Text, Value};
use crate::read::record_chain::RecordChain;
use crate::read::transcript::Transcript;
use crate::snapshot::{Body, Instant, NodeId, NoteKind, Snapshot, Span, Usage};
use rustc_hash::{FxHashMap, FxHashSet};

/// The index of the agent that the person talks to.
pub(super) const MAIN_AGENT: usize = 0;

#[derive(Clone, Copy)]
pub(super) struct CopilotEvent<'a> {
    pub data: Value<'a>,
    pub time: Option<Instant>,
    /// An index into [`Copilot::agents`].
    pub agent: usize,
}

impl CopilotEvent<'_> {
    pub fn is_from_main_agent(self) -> bool {
        self.agent == MAIN_AGENT
    }
}

/// The main agent, or a subagent.
#[derive(Default)]
pub(super) struct CopilotAgent {
    /// For a subagent, the call that started it or a stand-in for that.
    pub parent: Option<NodeId>,
    pub is_running: bool,
    pub model: Text,
    pub effort: Text,
    /// When the agent last did something. The model was asked no earlier than this.
    pub last_active: Option<Instant>,
    /// A step has begun, and has no reply yet.
    pub awaits_reply: bool,
    /// The request whose reply may go on.
    pub request: Option<NodeId>,
    /// Reasoning that was logged before its reply.
    pub early_reasoning: Text,
    /// A notice has come, and Copilot may fetch its result in a reply that no model wrote.
    pub was_notified: bool,
    pub open_call_count: usize,
    pub lone_call: Option<LoneCall>,
    pub open_compaction: Option<NodeId>,
}

#[derive(Clone, Copy)]
pub(super) struct UnsettledCall {
    pub node: NodeId,
    pub agent: usize,
}

/// An agent's only open call, which can be timed more closely than one of several. The calls of one reply are stamped
/// as begun together, and a result may wait for the others.
pub(super) struct LoneCall {
    pub node: NodeId,
    /// When the last approval or hook before the call's work ended. `None` while one is under way.
    pub work_start: Option<Instant>,
    /// When the first hook after the call's work began.
    pub work_end: Option<Instant>,
}

pub(super) struct UndecidedApproval {
    /// `None` for an approval that a hook decides.
    pub note: Option<NodeId>,
    pub agent: usize,
}

/// One model's tokens: the running total at the last shutdown, and what nodes have been given since.
#[derive(Default)]
pub(super) struct ShutdownTotals {
    pub at_shutdown: Usage,
    pub requests_at_shutdown: Option<u64>,
    pub since_shutdown: Usage,
}

/// The main agent, which is always there, and then the subagents.
pub(super) struct CopilotAgents(Vec<CopilotAgent>);

impl CopilotAgents {
    /// Returns the new agent's index.
    fn add(&mut self, agent: CopilotAgent) -> usize {
        self.0.push(agent);
        self.0.len() - 1
    }
}

impl Default for CopilotAgents {
    fn default() -> Self {
        Self(vec![CopilotAgent::default()])
    }
}

impl std::ops::Index<usize> for CopilotAgents {
    type Output = CopilotAgent;

    fn index(&self, index: usize) -> &CopilotAgent {
        &self.0[index]
    }
}

impl std::ops::IndexMut<usize> for CopilotAgents {
    fn index_mut(&mut self, index: usize) -> &mut CopilotAgent {
        &mut self.0[index]
    }
}

/// The reader's state. Its maps and sets are keyed by the hash of an id or a name.
#[derive(Default)]
pub(super) struct Copilot {
    pub transcript: Transcript,
    /// The main agent's last message is a reply that asks for no tool.
    pub is_finished: bool,
    pub is_in_step: bool,
    pub agents: CopilotAgents,
    /// Each subagent's index, by its own id and by its call's.
    pub subagent_indexes: FxHashMap<u64, usize>,
    pub open_calls: FxHashMap<u64, UnsettledCall>,
    /// Calls that start a subagent, by their own id and by the name that notices give the subagent.
    pub launches: FxHashMap<u64, NodeId>,
    /// Commands that went on in the background, by their shell's id.
    pub background_shells: FxHashMap<u64, NodeId>,
    /// The ids of commands that the person ran.
    pub user_commands: FxHashSet<u64>,
    pub approvals: FxHashMap<u64, UndecidedApproval>,
    /// Who served the last request whose tokens were logged.
    pub provider: Text,
    pub totals_by_model: FxHashMap<u64, ShutdownTotals>,
    /// The requests and compactions since Copilot last started, which its shutdown totals.
    pub awaiting_total: Vec<NodeId>,
    /// Each request's tokens are logged in a record of their own.
    pub has_usage_records: bool,
    pub chain: RecordChain,
}

impl Copilot {
    /// The index of the agent that a record is from. A subagent's events name it, or its call, or both.
    pub fn find_or_add_agent(&mut self, kind: &str, record: Value, snapshot: &mut Snapshot) -> usize {
        let agent_id = record.get("agentId");
        let call_id = launch_id(kind, record.get("data"));
        if !agent_id.exists() && !call_id.exists() {
            return MAIN_AGENT;
        }
        let agent = match find_by_either_id(&self.subagent_indexes, agent_id, call_id) {
            Some(agent) => agent,
            None => self.add_subagent(agent_id, call_id, snapshot),
        };
        for id in [agent_id, call_id] {
            if id.exists() {
                self.subagent_indexes.insert(id.hash(), agent);
            }
        }
        agent
    }

    fn add_subagent(&mut self, agent_id: Value, call_id: Value, snapshot: &mut Snapshot) -> usize {
        let parent = match self.find_launch(agent_id, call_id) {
            Some(launch) => launch,
            None => self.transcript.tracker.add_missing_parent(snapshot, agent_id.or(call_id).text()),
        };
        let last_active = snapshot[parent].span.start();
        self.agents.add(CopilotAgent { parent: Some(parent), last_active, ..CopilotAgent::default() })
    }

    /// The call that started a subagent.
    fn find_launch(&self, agent_id: Value, call_id: Value) -> Option<NodeId> {
        if let Some(launch) = find_by_either_id(&self.launches, agent_id, call_id) {
            return Some(launch);
        }
        let call = self.open_calls.get(&call_id.or(agent_id).hash())?;
        Some(call.node)
    }

    /// Adds a node beneath a subagent's call, or where the main agent has got to.
    pub fn add_node(&mut self, span: Span, body: Body, event: CopilotEvent, snapshot: &mut Snapshot) -> NodeId {
        let parent = match self.agents[event.agent].parent {
            Some(launch) => launch,
            None => self.transcript.tracker.current_parent(snapshot),
        };
        snapshot.add(Some(parent), span, body)
    }

    /// Notes that the event's agent was at work at the event's time.
    pub fn mark_active(&mut self, event: CopilotEvent) {
        self.agents[event.agent].last_active = event.time;
        if event.is_from_main_agent() {
            self.transcript.last_stamp = event.time;
        }
    }

    /// Such a note may come long after its turn, so it is given no stamp.
    pub fn add_context_note(
        &mut self,
        label: Text,
        text: Text,
        event: CopilotEvent,
        snapshot: &mut Snapshot,
    ) -> NodeId {
        let note = Body::note(NoteKind::Context, label, vec![text]);
        self.add_node(Span::ended(None), note, event, snapshot)
    }
}

/// For a subagent's event, the id of the call that started the subagent.
fn launch_id<'a>(kind: &str, data: Value<'a>) -> Value<'a> {
    match kind {
        "subagent.started" | "subagent.completed" | "subagent.failed" => data.get("toolCallId"),
        "session.usage_record" => data.get("usage").only(JsonKind::Object).get("parentToolCallId"),
        _ => data.get("parentToolCallId"),
    }
}

fn find_by_either_id<T: Copy>(by_id: &FxHashMap<u64, T>, first: Value, second: Value) -> Option<T> {
    let mut ids = [first, second].into_iter().filter(|id| id.exists());
    ids.find_map(|id| by_id.get(&id.hash()).copied())
}
