//! The subagents that calls start, and work that goes on in the background.

use super::calls::facts;
use crate::json::{Kind, Text, Value};
use crate::read::fields::leading_number;
use crate::snapshot::{Instant, Naming, NodeId, Purpose, Snapshot};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub(super) struct Subagents {
    named: FxHashSet<u64>,
    /// The calls that left each session or shell at work in the background.
    working: FxHashMap<u64, Vec<NodeId>>,
}

impl Subagents {
    pub fn note_call(&mut self, part: Value, node: NodeId, snapshot: &mut Snapshot) {
        if snapshot[node].inherited {
            return;
        }
        let facts = facts(part);
        let is_launch = snapshot[node].call().is_some_and(|call| call.purpose == Purpose::Subagent);
        let child = facts.get("sessionId").or(facts.get("sessionID")).only(Kind::String);
        // A later call can give the same session more to do.
        if is_launch && child.exists() && self.named.insert(child.hash()) {
            let input = part.get("state").get("input").only(Kind::Object);
            let label = input.get("description").only(Kind::String).text();
            snapshot.name_child(Naming { child: child.text(), call: Some(node), label, is_inferred: false });
        }
        let worker = if is_launch { child } else { facts.get("shellID") };
        let goes_on = facts.get("background").raw() == b"true" || facts.get("status").only(Kind::String).is("running");
        if worker.exists() && goes_on && snapshot[node].span.end().is_some() {
            snapshot.start_background(node);
            self.working.entry(worker.hash()).or_default().push(node);
        }
    }

    /// Reads `<task id="…" state="…">`, which tells that background work is over. False for any other text.
    pub fn read_notice(&mut self, text: &Text, time: Option<Instant>, snapshot: &mut Snapshot) -> bool {
        let start = text.start(200);
        let ["<task id=", id, " state=", state, ..] = start.split('"').collect::<Vec<_>>()[..] else { return false };
        self.end_work(Text::from(id).hash(), state, time, snapshot);
        true
    }

    /// The same from the `metadata` of OpenCode 2's notice.
    pub fn read_notice_facts(&mut self, facts: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let worker = facts.get("childID").or(facts.get("shellID"));
        for call in self.end_work(worker.hash(), &facts.get("state").name(), time, snapshot) {
            snapshot.edit_call(call, |call| call.set_exit_code(leading_number(facts.get("exit").raw())));
        }
    }

    /// Gives the calls whose work it was.
    fn end_work(&mut self, worker: u64, state: &str, time: Option<Instant>, snapshot: &mut Snapshot) -> Vec<NodeId> {
        let calls = self.working.remove(&worker).unwrap_or_default();
        for call in &calls {
            snapshot.end_background(*call, time, state.into(), matches!(state, "error" | "failed"));
        }
        calls
    }
}
