//! The subagents that calls start, and work that goes on in the background.

use super::calls;
use crate::json::{JsonKind, Text, Value};
use crate::read::fields::leading_number;
use crate::snapshot::{BackgroundEnding, Instant, NamedChild, NodeId, Purpose, Snapshot};
use rustc_hash::{FxHashMap, FxHashSet};

/// How much of a text's start holds the opening tag of a notice.
const NOTICE_TAG_BYTES: usize = 200;

#[derive(Default)]
pub(super) struct OpenCodeSubagents {
    /// The hashes of the ids of the child sessions that have been named.
    named_children: FxHashSet<u64>,
    /// The calls that left a worker running in the background, by the hash of its id. A worker is a session or a shell.
    calls_by_worker: FxHashMap<u64, Vec<NodeId>>,
}

impl OpenCodeSubagents {
    /// Notes the child session or the background work that a call has started, if any.
    pub fn track_call(&mut self, part: Value, node: NodeId, snapshot: &mut Snapshot) {
        if snapshot[node].inherited {
            return;
        }
        let metadata = calls::metadata(part);
        let is_launch = snapshot[node].call().is_some_and(|call| call.purpose == Purpose::Subagent);
        let child_id = metadata.get("sessionId").or(metadata.get("sessionID")).only(JsonKind::String);
        if is_launch && child_id.exists() {
            self.name_child_once(child_id, part, node, snapshot);
        }
        let worker_id = if is_launch { child_id } else { metadata.get("shellID") };
        let goes_on = metadata.get("background").raw() == b"true" || metadata.get("status").is("running");
        let has_returned = snapshot[node].span.end().is_some();
        if worker_id.exists() && goes_on && has_returned {
            snapshot.start_background(node);
            self.calls_by_worker.entry(worker_id.hash()).or_default().push(node);
        }
    }

    /// A later call can give the same session more to do, and does not name it again.
    fn name_child_once(&mut self, child_id: Value, part: Value, call: NodeId, snapshot: &mut Snapshot) {
        let is_new = self.named_children.insert(child_id.hash());
        if is_new {
            let input = part.get("state").get("input").only(JsonKind::Object);
            let label = input.get("description").only(JsonKind::String).text();
            snapshot.name_child(NamedChild { child: child_id.text(), call: Some(call), label, is_inferred: false });
        }
    }

    /// Reads `<task id="…" state="…">`, which says that background work is over. False for any other text.
    pub fn read_notice_text(&mut self, text: &Text, time: Option<Instant>, snapshot: &mut Snapshot) -> bool {
        let start = text.start(NOTICE_TAG_BYTES);
        let pieces: Vec<&str> = start.split('"').collect();
        let ["<task id=", worker_id, " state=", state, ..] = pieces[..] else { return false };
        self.end_work(Text::from(worker_id).hash(), state, time, snapshot);
        true
    }

    /// Reads the `metadata` of OpenCode 2's notice that background work is over.
    pub fn read_notice_metadata(&mut self, metadata: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let worker = metadata.get("childID").or(metadata.get("shellID")).hash();
        let state = metadata.get("state").string();
        let exit_code = leading_number(metadata.get("exit").raw());
        for call in self.end_work(worker, &state, time, snapshot) {
            snapshot.edit_call(call, |call| call.set_exit_code(exit_code));
        }
    }

    /// Ends a worker's background work, and returns the calls that started it.
    fn end_work(&mut self, worker: u64, state: &str, time: Option<Instant>, snapshot: &mut Snapshot) -> Vec<NodeId> {
        let calls = self.calls_by_worker.remove(&worker).unwrap_or_default();
        let failed = matches!(state, "error" | "failed");
        for call in &calls {
            let ending = BackgroundEnding { time, outcome: state.into(), failed };
            snapshot.end_background(*call, ending);
        }
        calls
    }
}
