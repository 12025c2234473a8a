//! Which subagent each line belongs to, and which call started that subagent.

use super::background::ClaudeCalls;
use crate::json::{Text, Value};
use crate::read::fields::parts;
use crate::read::turn_tracker::TurnTracker;
use crate::snapshot::{Body, Instant, Launch, NodeId, NoteKind, Snapshot, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::{Index, IndexMut};

/// How many of the latest subagent calls are tried against a subagent's prompt.
const LAUNCHES_TRIED: usize = 2000;

pub(super) type SubagentIndex = usize;

pub(super) struct ClaudeSubagent {
    /// The call that started the subagent, or a stand-in for that call.
    pub parent: NodeId,
    pub is_parent_inferred: bool,
    /// The stamp of the subagent's last line.
    pub last_time: Option<Instant>,
    /// The subagent's lines so far end with its answer, or with an interruption.
    pub has_ended: bool,
}

impl ClaudeSubagent {
    /// Adds text from the subagent's conversation beneath the call that started it.
    pub fn add_note(&self, parts: Vec<Text>, time: Option<Instant>, snapshot: &mut Snapshot) {
        let note = Body::note(NoteKind::Subagent, Text::default(), parts);
        snapshot.add(Some(self.parent), Span::ended(time), note);
    }
}

#[derive(Default)]
pub(super) struct ClaudeSubagents {
    all: Vec<ClaudeSubagent>,
    /// Which subagent each line belongs to: by its `uuid`, by `agentId`, and in a stream by its call's id.
    owners: FxHashMap<u64, Option<SubagentIndex>>,
    calls_with_subagent: FxHashSet<NodeId>,
    /// Of the name of the folder of the file being read. A workflow's agents lie in a folder named for its run.
    folder_hash: u64,
}

impl Index<SubagentIndex> for ClaudeSubagents {
    type Output = ClaudeSubagent;

    fn index(&self, index: SubagentIndex) -> &ClaudeSubagent {
        &self.all[index]
    }
}

impl IndexMut<SubagentIndex> for ClaudeSubagents {
    fn index_mut(&mut self, index: SubagentIndex) -> &mut ClaudeSubagent {
        &mut self.all[index]
    }
}

impl ClaudeSubagents {
    pub fn enter_file(&mut self, path: &str) {
        let folder = path.rsplit(['/', '\\']).nth(1).unwrap_or_default();
        self.folder_hash = Text::from(folder).hash();
    }

    /// Counts only subagents that a call started. Claude Code drops its own side agents when it no longer needs them.
    pub fn have_all_ended(&self, snapshot: &Snapshot) -> bool {
        self.all.iter().all(|subagent| subagent.has_ended || snapshot[subagent.parent].call().is_none())
    }

    pub fn has_seen(&self, record: Value) -> bool {
        let uuid = record.get("uuid");
        uuid.exists() && self.owners.contains_key(&uuid.hash())
    }

    /// `None` for a line of the main conversation. A subagent's file that is opened alone is the main conversation.
    pub fn owner_of(
        &mut self,
        record: Value,
        time: Option<Instant>,
        calls: &ClaudeCalls,
        tracker: &mut TurnTracker,
        snapshot: &mut Snapshot,
    ) -> Option<SubagentIndex> {
        let is_from_subagent = record.get("parent_tool_use_id").exists()
            || (record.get("isSidechain").flag() && !snapshot.about.is_fragment);
        let owner = if is_from_subagent {
            self.known_owner(record).or_else(|| Some(self.add(record, time, calls, tracker, snapshot)))
        } else {
            None
        };
        self.owners.insert(record.get("uuid").hash(), owner);
        owner
    }

    fn known_owner(&self, record: Value) -> Option<SubagentIndex> {
        let id = subagent_id(record);
        if id.exists() {
            return self.owners.get(&id.hash()).copied().flatten();
        }
        let previous_line = record.get("parentUuid");
        if !previous_line.exists() {
            return None;
        }
        match self.owners.get(&previous_line.hash()) {
            Some(owner) => *owner,
            // A line whose predecessor is lost most likely goes on with the latest subagent.
            None => self.all.len().checked_sub(1),
        }
    }

    fn add(
        &mut self,
        first_record: Value,
        time: Option<Instant>,
        calls: &ClaudeCalls,
        tracker: &mut TurnTracker,
        snapshot: &mut Snapshot,
    ) -> SubagentIndex {
        let id = subagent_id(first_record);
        let named_call = calls.launching_call(id.hash()).or_else(|| calls.launching_call(self.folder_hash));
        let call = named_call.or_else(|| self.likeliest_call(first_record, time, snapshot));
        let is_parent_inferred = named_call.is_none() && call.is_some();
        let parent = call.unwrap_or_else(|| tracker.add_missing_parent(snapshot, id.text()));
        self.calls_with_subagent.insert(parent);

        let index = self.all.len();
        self.all.push(ClaudeSubagent { parent, is_parent_inferred, last_time: None, has_ended: false });
        if id.exists() {
            self.owners.insert(id.hash(), Some(index));
        }
        index
    }

    fn likeliest_call(&self, first_record: Value, time: Option<Instant>, snapshot: &Snapshot) -> Option<NodeId> {
        let content = first_record.get("message").get("content");
        let prompt_hash = parts(content).next().unwrap_or_default().hash();
        let launches = &snapshot.child_sessions.launches;
        let recent = &launches[launches.len().saturating_sub(LAUNCHES_TRIED)..];
        let best = recent
            .iter()
            .filter(|launch| launch.starts_many || !self.calls_with_subagent.contains(&launch.call))
            .map(|launch| LaunchRank::new(launch, prompt_hash, time, snapshot))
            .min()?;
        if best.has_other_prompt && best.was_over { None } else { Some(best.call) }
    }
}

fn subagent_id(record: Value) -> Value {
    record.get("parent_tool_use_id").or(record.get("agentId"))
}

/// How unlikely a call is to have started a subagent. The fields are compared in order, and the least rank wins.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct LaunchRank {
    has_other_prompt: bool,
    was_over: bool,
    failed: bool,
    call: NodeId,
}

impl LaunchRank {
    fn new(launch: &Launch, prompt_hash: u64, time: Option<Instant>, snapshot: &Snapshot) -> Self {
        let span = snapshot[launch.call].work_span();
        let was_open = span.end().is_none() || (launch.starts_many && span.start() <= time && time <= span.end());
        Self {
            has_other_prompt: launch.prompt.hash() != prompt_hash,
            was_over: !was_open,
            failed: snapshot[launch.call].failed(),
            call: launch.call,
        }
    }
}
