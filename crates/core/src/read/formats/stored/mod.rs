//! Sublane's own snapshot, as it is exported. Every version ever written must open here.

mod body;
mod fields;
mod header;

use crate::Error;
use crate::json::{Text, Value};
use crate::phrase::phrase;
use crate::read::format::{Format, Registration};
use crate::read::turn_tracker::TurnTracker;
use crate::snapshot::{Body, Bound, NodeId, NoteKind, STORED_FORMAT, Snapshot, Warnings};
use body::read_body;
use fields::span;
use header::read_header;
use rustc_hash::FxHashMap;

pub(super) const FORMAT: Registration = Registration::new("", recognise);

/// The number of the one stand-in for the parent of every node that names none.
const UNKNOWN_PARENT: u64 = u64::MAX;

#[derive(Default)]
struct StoredSnapshotFormat {
    ids_by_number: FxHashMap<u64, NodeId>,
    approvals: Vec<PendingApproval>,
    /// How many nodes the headers say there are.
    nodes_expected: u64,
    nodes_read: u64,
    /// For nodes whose parent's line is lost.
    tracker: TurnTracker,
    /// The snapshot was written before snapshots marked the requests whose tokens are in a total.
    lacks_token_marks: bool,
}

/// An approval that is not yet tied to its call, which may come later.
struct PendingApproval {
    note: NodeId,
    call_number: u64,
}

fn recognise(record: Value) -> Option<Box<dyn Format>> {
    if !record.get("format").is(STORED_FORMAT) {
        return None;
    }
    Some(Box::new(StoredSnapshotFormat::default()))
}

impl Format for StoredSnapshotFormat {
    fn read(&mut self, record: Value, line: u32, snapshot: &mut Snapshot) -> Result<(), Error> {
        let is_header = record.get("format").exists();
        if !is_header {
            self.read_node(record, line, snapshot);
            return Ok(());
        }
        read_header(record, snapshot)?;
        // `lossCount` came with the token marks, so a snapshot without it has none.
        self.lacks_token_marks = !record.get("lossCount").exists();
        let node_count = record.get("nodeCount").whole().unwrap_or(0);
        self.nodes_expected = self.nodes_expected.saturating_add(node_count);
        for node in record.get("nodes").items() {
            self.read_node(node, line, snapshot);
        }
        Ok(())
    }

    fn flush(&mut self, snapshot: &mut Snapshot) {
        for approval in std::mem::take(&mut self.approvals) {
            let named = self.ids_by_number.get(&approval.call_number).copied();
            let call = named.filter(|id| snapshot[*id].call().is_some());
            snapshot.edit_note(approval.note, |note| note.about = call);
        }
        if self.lacks_token_marks {
            mark_requests_before_totals(snapshot);
        }
        self.check_node_count(&mut snapshot.warnings);
    }
}

impl StoredSnapshotFormat {
    fn read_node(&mut self, node: Value, line: u32, snapshot: &mut Snapshot) {
        let Some(body) = read_body(node, &self.ids_by_number, snapshot) else {
            let message = || phrase!("A node of no known kind; skipped.", "类型未知的节点，已跳过。");
            snapshot.warnings.skip_lazily(Some(line), message);
            return;
        };
        snapshot.inheriting = node.get("inherited").flag();
        let id = self.add_node(node, body, snapshot);
        snapshot.edit(id).bound = read_bound(node);
        if let Some(number) = node.get("n").whole() {
            self.ids_by_number.insert(number, id);
        }
        if let Some(call_number) = node.get("about").whole() {
            self.approvals.push(PendingApproval { note: id, call_number });
        }
        self.nodes_read += 1;
    }

    /// Adds a node beneath its parent, or beneath a stand-in if the parent is missing. A turn needs no parent.
    fn add_node(&mut self, node: Value, body: Body, snapshot: &mut Snapshot) -> NodeId {
        let named_parent = node.get("parent");
        if let Body::Turn { number, .. } = body
            && !named_parent.exists()
        {
            let turn = snapshot.add(None, span(node), body);
            self.tracker = TurnTracker::at_turn(turn, number);
            return turn;
        }
        let parent_number = named_parent.whole().unwrap_or(UNKNOWN_PARENT);
        let add_stand_in = || self.tracker.add_missing_parent(snapshot, Text::default());
        let parent = *self.ids_by_number.entry(parent_number).or_insert_with(add_stand_in);
        snapshot.add(Some(parent), span(node), body)
    }

    /// Warns if nodes are missing, and starts both counts again.
    fn check_node_count(&mut self, warnings: &mut Warnings) {
        let expected = std::mem::take(&mut self.nodes_expected);
        let found = std::mem::take(&mut self.nodes_read);
        if found < expected {
            warnings.add_missing(None, || {
                phrase!(
                    "The snapshot should have {expected} nodes, but {found} were read.",
                    "快照应有 {expected} 个节点，实际读到 {found} 个。"
                )
            });
        }
    }
}

fn read_bound(node: Value) -> Bound {
    let includes_waiting = node.get("includesWaiting").flag();
    let is_at_least = node.get("atLeast").flag();
    if includes_waiting {
        Bound::AtMost
    } else if is_at_least {
        Bound::AtLeast
    } else {
        Bound::Exact
    }
}

/// For old snapshots: assumes that a request with no tokens, before the last usage total, is counted in that total.
fn mark_requests_before_totals(snapshot: &mut Snapshot) {
    let ids = (0..snapshot.len()).map(NodeId::from_index);
    let Some(last_total) = ids.clone().rposition(|id| snapshot[id].is_note(NoteKind::Usage)) else { return };
    for id in ids.take(last_total) {
        let node = &snapshot[id];
        if node.request().is_some() && node.usage().is_none() && !node.tokens_are_elsewhere() {
            snapshot.mark_tokens_elsewhere(id);
        }
    }
}
