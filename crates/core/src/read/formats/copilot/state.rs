//! What is kept from one event to the next, and which agent each is of.

use crate::json::{Kind, Text, Value};
use crate::read::record_chain::RecordChain;
use crate::read::transcript::Transcript;
use crate::snapshot::{Body, Instant, NodeId, NoteKind, Snapshot, Span, Usage};
use rustc_hash::{FxHashMap, FxHashSet};

/// The place among the agents of the one that the person talks to.
pub(super) const MAIN: usize = 0;

#[derive(Clone, Copy)]
pub(super) struct Event<'a> {
    pub data: Value<'a>,
    pub time: Option<Instant>,
    pub agent: usize,
}

#[derive(Default)]
pub(super) struct Agent {
    /// For a subagent, the call that started it or a stand-in for that.
    pub parent: Option<NodeId>,
    pub is_running: bool,
    pub model: Text,
    /// The model was asked no earlier than this.
    pub last: Option<Instant>,
    /// A step has begun, and has no reply yet.
    pub is_asking: bool,
    /// The request whose reply may go on.
    pub request: Option<NodeId>,
    /// Reasoning that was logged before its reply.
    pub reasoning: Text,
    /// A notice has come, and Copilot may fetch its result in a reply that no model wrote.
    pub was_notified: bool,
    pub open_calls: usize,
    pub lone_call: Option<LoneCall>,
    pub compaction: Option<NodeId>,
}

pub(super) struct OpenCall {
    pub node: NodeId,
    pub agent: usize,
}

/// An agent's only open call. The calls of one reply are stamped as begun together, and a result may wait for the
/// others, so nothing more is known of those.
pub(super) struct LoneCall {
    pub node: NodeId,
    /// When the last approval or hook before its work ended. `None` while one is under way.
    pub ready: Option<Instant>,
    /// When the first hook after its work began.
    pub finished: Option<Instant>,
}

/// One model's tokens.
#[derive(Default)]
pub(super) struct Spent {
    pub at_shutdown: Usage,
    pub requests_at_shutdown: Option<u64>,
    pub since: Usage,
}

/// The main agent comes first.
pub(super) struct Agents(Vec<Agent>);

impl Default for Agents {
    fn default() -> Self {
        Self(vec![Agent::default()])
    }
}

impl std::ops::Index<usize> for Agents {
    type Output = Agent;

    fn index(&self, agent: usize) -> &Agent {
        &self.0[agent]
    }
}

impl std::ops::IndexMut<usize> for Agents {
    fn index_mut(&mut self, agent: usize) -> &mut Agent {
        &mut self.0[agent]
    }
}

#[derive(Default)]
pub(super) struct Copilot {
    pub transcript: Transcript,
    /// The last word is a reply that asks for no tool.
    pub is_finished: bool,
    pub is_in_step: bool,
    pub agents: Agents,
    /// Subagents by their own id, and by their call's.
    pub subagents: FxHashMap<u64, usize>,
    pub open_calls: FxHashMap<u64, OpenCall>,
    /// Calls that start a subagent, by their own id and by the name that notices give it.
    pub launches: FxHashMap<u64, NodeId>,
    /// Commands that went on in the background, by their shell's id.
    pub shells: FxHashMap<u64, NodeId>,
    /// The ids of commands that the person ran.
    pub own_commands: FxHashSet<u64>,
    /// Approvals that are not decided yet, each with its agent. One that a hook decides has no note.
    pub approvals: FxHashMap<u64, (Option<NodeId>, usize)>,
    /// Who served the last request whose tokens were logged.
    pub provider: Text,
    pub spent: FxHashMap<u64, Spent>,
    /// The requests and compactions since Copilot last started, which its shutdown totals.
    pub untotalled: Vec<NodeId>,
    /// Each request's tokens are logged in a record of their own.
    pub has_usage_records: bool,
    pub chain: RecordChain,
}

impl Copilot {
    /// A subagent's events name it, or its call, or both.
    pub fn agent_of(&mut self, kind: &str, record: Value, snapshot: &mut Snapshot) -> usize {
        let data = record.get("data");
        let call = match kind {
            "subagent.started" | "subagent.completed" | "subagent.failed" => data.get("toolCallId"),
            "session.usage_record" => data.get("usage").only(Kind::Object).get("parentToolCallId"),
            _ => data.get("parentToolCallId"),
        };
        let names = [record.get("agentId"), call].into_iter().filter(|name| name.exists());
        let Some(name) = names.clone().next() else { return MAIN };
        let known = names.clone().find_map(|name| self.subagents.get(&name.hash()).copied());
        let agent = known.unwrap_or_else(|| {
            let launch = names.clone().find_map(|name| self.launches.get(&name.hash()).copied());
            let launch = launch.or_else(|| Some(self.open_calls.get(&call.or(name).hash())?.node));
            let parent = launch.unwrap_or_else(|| self.transcript.ledger.add_missing_parent(snapshot, name.text()));
            self.agents.0.push(Agent { parent: Some(parent), last: snapshot[parent].span.start(), ..Agent::default() });
            self.agents.0.len() - 1
        });
        self.subagents.extend(names.map(|name| (name.hash(), agent)));
        agent
    }

    /// Where an agent's next row goes.
    pub fn place(&mut self, event: Event, snapshot: &mut Snapshot) -> NodeId {
        self.agents[event.agent].parent.unwrap_or_else(|| self.transcript.ledger.here(snapshot))
    }

    /// Notes that an agent's work has come this far.
    pub fn advance(&mut self, event: Event) {
        self.agents[event.agent].last = event.time;
        if event.agent == MAIN {
            self.transcript.last = event.time;
        }
    }

    /// A remark may come long after its turn, so it is given no place in time.
    pub fn add_remark(&mut self, label: Text, text: Text, event: Event, snapshot: &mut Snapshot) -> NodeId {
        let place = self.place(event, snapshot);
        snapshot.add(Some(place), Span::ended(None), Body::note(NoteKind::Context, label, vec![text]))
    }
}
