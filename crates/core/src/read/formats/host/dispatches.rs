//! Adds a host's sub-calls beneath their parents.

use super::calls::{self, NestedList};
use crate::json::{JsonKind, Text, Value};
use crate::read::fields::cycle_warning;
use crate::read::turn_tracker::TurnTracker;
use crate::snapshot::{Body, Interval, NodeId, NoteKind, Snapshot};
use rustc_hash::{FxHashMap, FxHashSet};

/// How many bytes of an id a warning quotes.
const QUOTED_ID_BYTES: usize = 80;

pub(super) struct SubCallBuilder<'json, 'snapshot> {
    snapshot: &'snapshot mut Snapshot,
    tracker: TurnTracker,
    /// Calls whose list in `codeDispatches` has not been looked for.
    new_calls: Vec<NodeId>,
    nested: Vec<NestedList<'json>>,
    /// The lists in `codeDispatches` that have not been read, by the hash of their key.
    unread_lists: FxHashMap<u64, Value<'json>>,
    /// The calls whose sub-calls came from their own `subCalls`.
    pub nesting_calls: FxHashSet<NodeId>,
}

impl<'json, 'snapshot> SubCallBuilder<'json, 'snapshot> {
    pub fn new(snapshot: &'snapshot mut Snapshot, tracker: TurnTracker, nested: Vec<NestedList<'json>>) -> Self {
        let nodes = (0..snapshot.len()).map(NodeId::from_index);
        let new_calls = nodes.filter(|node| snapshot[*node].call().is_some()).collect();
        Self {
            snapshot,
            tracker,
            new_calls,
            nested,
            unread_lists: FxHashMap::default(),
            nesting_calls: FxHashSet::default(),
        }
    }

    pub fn add_all(&mut self, dispatches: Value<'json>) {
        self.unread_lists = dispatches.fields().map(|list| (list.key().hash(), list)).collect();
        let entries = dispatches.fields().flat_map(Value::items);
        let listed_ids: FxHashSet<u64> = entries.map(|entry| entry.get("callId").hash()).collect();
        self.add_beneath_known_parents();
        // What is left has no parent here. Lists whose parent is in no list go first; any still left are cycles.
        let has_listed_parent = |list: &Value| listed_ids.contains(&list.key().hash());
        for list in dispatches.fields().filter(|list| !has_listed_parent(list)) {
            self.add_beneath_stand_in(list);
        }
        for list in dispatches.fields().filter(has_listed_parent) {
            self.add_beneath_stand_in(list);
        }
        for id in ids_in_cycles(self.snapshot) {
            self.snapshot.warnings.add_doubt(None, cycle_warning(&id));
        }
    }

    /// Does nothing for a list that is empty or has been read.
    fn add_beneath_stand_in(&mut self, list: Value<'json>) {
        let was_unread = self.unread_lists.remove(&list.key().hash()).is_some();
        if !was_unread || list.items().next().is_none() {
            return;
        }
        let stand_in = self.tracker.add_missing_parent(self.snapshot, list.key());
        for entry in list.items() {
            self.add_sub_call(stand_in, entry);
        }
        self.add_beneath_known_parents();
    }

    /// Works down from the calls added so far, a level at a time. Each list is read once, so a cycle ends.
    fn add_beneath_known_parents(&mut self) {
        while !self.new_calls.is_empty() || !self.nested.is_empty() {
            let level = std::mem::take(&mut self.new_calls);
            for list in std::mem::take(&mut self.nested) {
                self.add_nested_list(list);
            }
            self.add_dispatches_of(&level);
        }
    }

    fn add_nested_list(&mut self, list: NestedList<'json>) {
        self.nesting_calls.insert(list.parent);
        // A client that sends both forms sends the same sub-calls twice.
        if let Some(id) = calls::id_hash(list.parent, self.snapshot) {
            self.unread_lists.remove(&id);
        }
        for entry in list.entries.items() {
            self.add_sub_call(list.parent, entry);
        }
    }

    /// Adds the lists that `codeDispatches` has for these calls.
    fn add_dispatches_of(&mut self, level: &[NodeId]) {
        let mut parents_by_id: FxHashMap<u64, Vec<NodeId>> = FxHashMap::default();
        for &call in level {
            if let Some(id) = calls::id_hash(call, self.snapshot)
                && self.unread_lists.contains_key(&id)
            {
                parents_by_id.entry(id).or_default().push(call);
            }
        }
        for &call in level {
            let Some(id) = calls::id_hash(call, self.snapshot) else { continue };
            let Some(list) = self.unread_lists.remove(&id) else { continue };
            let parents = &parents_by_id[&id];
            for entry in list.items() {
                let parent = choose_parent(parents, entry, self.snapshot);
                self.add_sub_call(parent, entry);
            }
        }
    }

    fn add_sub_call(&mut self, parent: NodeId, entry: Value<'json>) {
        if entry.kind() != JsonKind::Object {
            entry.reject(JsonKind::Object);
            return;
        }
        let call = calls::add(parent, entry, self.snapshot, &mut self.nested);
        self.new_calls.push(call);
    }
}

/// Calls that share an id share a list. An entry goes to the last of them that began before it.
fn choose_parent(parents: &[NodeId], entry: Value, snapshot: &Snapshot) -> NodeId {
    let entry_start = calls::span_of(entry).stamps().map(Interval::start);
    let began_before = |parent: &NodeId| {
        let start = snapshot[*parent].span.start();
        start.is_some() && start <= entry_start
    };
    let earlier_count = parents.partition_point(began_before);
    parents[earlier_count.saturating_sub(1)]
}

/// A step of a depth-first walk.
enum CycleWalk {
    Enter(NodeId),
    /// All beneath the call with this id has been walked.
    Leave(u64),
}

/// The id of each call that has the id of one of its ancestors.
fn ids_in_cycles(snapshot: &Snapshot) -> Vec<String> {
    let mut ancestor_ids = FxHashSet::default();
    let mut cycles = Vec::new();
    let mut stack: Vec<CycleWalk> = snapshot.children(None).map(CycleWalk::Enter).collect();
    while let Some(next) = stack.pop() {
        match next {
            CycleWalk::Enter(node) => {
                if let Some(id) = call_id(node, snapshot) {
                    let hash = id.hash();
                    if ancestor_ids.insert(hash) {
                        stack.push(CycleWalk::Leave(hash));
                    } else {
                        cycles.push(id.quotation(QUOTED_ID_BYTES));
                    }
                }
                stack.extend(snapshot.children(Some(node)).map(CycleWalk::Enter));
            }
            CycleWalk::Leave(hash) => {
                ancestor_ids.remove(&hash);
            }
        }
    }
    cycles
}

/// The id of a call or of the stand-in for one, unless it is empty.
fn call_id(node: NodeId, snapshot: &Snapshot) -> Option<&Text> {
    let id = match &snapshot[node].body {
        Body::Call(call) => &call.id,
        Body::Note(note) if note.kind == NoteKind::MissingParent => &note.label,
        _ => return None,
    };
    (!id.is_empty()).then_some(id)
}
