//! Which subagent each line is of, and which call started it.

use super::background::Calls;
use crate::json::{Text, Value};
use crate::read::fields::parts;
use crate::read::ledger::Ledger;
use crate::snapshot::{Instant, NodeId, Snapshot};
use rustc_hash::{FxHashMap, FxHashSet};

/// How many of the latest subagent calls are tried against a subagent's prompt.
const LAUNCHES_TRIED: usize = 2000;

pub(super) struct Agent {
    /// The call that started it, or a stand-in for that.
    pub parent: NodeId,
    pub is_inferred: bool,
    pub last: Option<Instant>,
    /// Its lines so far end with its answer, or with an interruption.
    pub has_ended: bool,
}

#[derive(Default)]
pub(super) struct Agents {
    all: Vec<Agent>,
    /// Which subagent each line is of, by its `uuid`, by `agentId`, and in a stream by its call's id.
    owners: FxHashMap<u64, Option<usize>>,
    /// The calls that have their subagent.
    taken: FxHashSet<NodeId>,
    /// The name of the folder of the file being read. A workflow's agents lie in one named for its run.
    folder: u64,
}

impl std::ops::Index<usize> for Agents {
    type Output = Agent;

    fn index(&self, agent: usize) -> &Agent {
        &self.all[agent]
    }
}

impl std::ops::IndexMut<usize> for Agents {
    fn index_mut(&mut self, agent: usize) -> &mut Agent {
        &mut self.all[agent]
    }
}

impl Agents {
    pub fn enter(&mut self, path: &str) {
        self.folder = Text::from(path.rsplit(['/', '\\']).nth(1).unwrap_or_default()).hash();
    }

    /// Of those that a call started. Claude Code drops its own side agents when it no longer needs them.
    pub fn have_all_ended(&self, snapshot: &Snapshot) -> bool {
        self.all.iter().all(|agent| agent.has_ended || snapshot[agent.parent].call().is_none())
    }

    pub fn named(&self, id: Value) -> Option<usize> {
        *self.owners.get(&id.hash())?
    }

    pub fn has_seen(&self, record: Value) -> bool {
        record.get("uuid").exists() && self.owners.contains_key(&record.get("uuid").hash())
    }

    /// `None` for a line of the main conversation. A subagent's file that is opened alone is that conversation.
    pub fn owner_of(
        &mut self,
        record: Value,
        time: Option<Instant>,
        calls: &Calls,
        ledger: &mut Ledger,
        snapshot: &mut Snapshot,
    ) -> Option<usize> {
        let name = record.get("parent_tool_use_id").or(record.get("agentId"));
        let is_aside = record.get("parent_tool_use_id").exists()
            || (record.get("isSidechain").flag() && !snapshot.about.is_fragment);
        let owner = is_aside.then(|| {
            self.known_owner(name, record.get("parentUuid")).unwrap_or_else(|| {
                let named = [name.hash(), self.folder].iter().find_map(|id| calls.launched(*id));
                let inferred = named.is_none().then(|| self.likeliest_call(record, time, snapshot)).flatten();
                let parent = named.or(inferred).unwrap_or_else(|| ledger.add_missing_parent(snapshot, name.text()));
                self.taken.insert(parent);
                self.owners.extend(name.exists().then(|| (name.hash(), Some(self.all.len()))));
                self.all.push(Agent { parent, is_inferred: inferred.is_some(), last: None, has_ended: false });
                self.all.len() - 1
            })
        });
        self.owners.insert(record.get("uuid").hash(), owner);
        owner
    }

    fn known_owner(&self, name: Value, previous: Value) -> Option<usize> {
        if name.exists() {
            return self.named(name);
        }
        // A line whose predecessor is lost most likely goes on with the latest subagent.
        previous
            .exists()
            .then(|| self.owners.get(&previous.hash()).copied().unwrap_or(self.all.len().checked_sub(1)))?
    }

    fn likeliest_call(&self, first_line: Value, time: Option<Instant>, snapshot: &Snapshot) -> Option<NodeId> {
        let prompt = parts(first_line.get("message").get("content")).next().unwrap_or_default().hash();
        let launches = &snapshot.offspring.launches;
        let recent = launches[launches.len().saturating_sub(LAUNCHES_TRIED)..].iter();
        let scored = recent.filter(|launch| launch.starts_many || !self.taken.contains(&launch.call)).map(|launch| {
            let span = snapshot[launch.call].work();
            let was_open = span.end().is_none() || (launch.starts_many && span.start() <= time && time <= span.end());
            ((launch.prompt.hash() != prompt, !was_open, snapshot[launch.call].failed()), launch.call)
        });
        scored.min().filter(|((is_other, is_over, _), _)| !is_other || !is_over).map(|(_, call)| call)
    }
}
