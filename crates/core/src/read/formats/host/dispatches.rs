//! Hangs a host's sub-calls beneath their parents.

use super::calls::{self, Nested, span_of};
use crate::json::{Kind, Value};
use crate::read::ledger::Ledger;
use crate::snapshot::{NodeId, NoteKind, Snapshot};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) struct Dispatches<'a, 'b> {
    snapshot: &'b mut Snapshot,
    ledger: Ledger,
    /// Calls whose entry in `codeDispatches` has not been looked for.
    calls: Vec<NodeId>,
    nested: Nested<'a>,
    /// The calls whose sub-calls came from their own `subCalls`.
    pub nesting: FxHashSet<NodeId>,
}

impl<'a, 'b> Dispatches<'a, 'b> {
    pub fn new(snapshot: &'b mut Snapshot, ledger: Ledger, nested: Nested<'a>) -> Self {
        let calls = (0..snapshot.len()).map(NodeId::from_index).filter(|id| snapshot[*id].call().is_some()).collect();
        Self { snapshot, ledger, calls, nested, nesting: FxHashSet::default() }
    }

    fn add_sub_call(&mut self, parent: NodeId, entry: Value<'a>) {
        match entry.kind() {
            Kind::Object => self.calls.push(calls::add(parent, entry, self.snapshot, &mut self.nested)),
            _ => entry.reject(Kind::Object),
        }
    }

    pub fn add(&mut self, dispatches: Value<'a>) {
        let mut unread: FxHashMap<u64, Value> = dispatches.fields().map(|list| (list.key().hash(), list)).collect();
        let listed: FxHashSet<u64> =
            dispatches.fields().flat_map(Value::items).map(|entry| entry.get("callId").hash()).collect();
        self.add_beneath_known_parents(&mut unread);
        // What is left has no parent here. Lists whose parent is in no list go first; any still left are cycles.
        for in_cycle in [false, true] {
            for list in dispatches.fields().filter(|list| listed.contains(&list.key().hash()) == in_cycle) {
                if unread.remove(&list.key().hash()).is_some() && list.items().next().is_some() {
                    let stand_in = self.ledger.add_missing_parent(self.snapshot, list.key());
                    list.items().for_each(|entry| self.add_sub_call(stand_in, entry));
                    self.add_beneath_known_parents(&mut unread);
                }
            }
        }
        self.warn_of_cycles();
    }

    /// Works down from the calls added so far, a level at a time. Each list is read once, so a cycle ends.
    fn add_beneath_known_parents(&mut self, unread: &mut FxHashMap<u64, Value<'a>>) {
        while !self.calls.is_empty() || !self.nested.is_empty() {
            let level = std::mem::take(&mut self.calls);
            for (parent, list) in std::mem::take(&mut self.nested) {
                self.nesting.insert(parent);
                // A client that sends both forms sends the same sub-calls twice.
                if let Some(call) = self.snapshot[parent].call() {
                    unread.remove(&call.id.hash());
                }
                list.items().for_each(|entry| self.add_sub_call(parent, entry));
            }
            let id_of = |snapshot: &Snapshot, node: NodeId| snapshot[node].call().map_or(0, |call| call.id.hash());
            let mut namesakes: FxHashMap<u64, Vec<NodeId>> = FxHashMap::default();
            for node in level.iter().filter(|node| unread.contains_key(&id_of(self.snapshot, **node))) {
                namesakes.entry(id_of(self.snapshot, *node)).or_default().push(*node);
            }
            for id in level.iter().map(|node| id_of(self.snapshot, *node)).collect::<Vec<_>>() {
                let (Some(list), Some(parents)) = (unread.remove(&id), namesakes.get(&id)) else { continue };
                for entry in list.items() {
                    // Calls that share an id share a list. An entry goes to the last of them that began before it.
                    let began = span_of(entry).stamps().map(|stamps| stamps.start());
                    let after = parents.partition_point(|parent| {
                        self.snapshot[*parent].span.start().is_some_and(|start| Some(start) <= began)
                    });
                    self.add_sub_call(parents[after.saturating_sub(1)], entry);
                }
            }
        }
    }

    /// Warns of each call that has the id of one of its ancestors.
    fn warn_of_cycles(&mut self) {
        let snapshot = &*self.snapshot;
        let id_of = |node: NodeId| {
            let stand_in =
                snapshot[node].note().filter(|note| note.kind == NoteKind::MissingParent).map(|note| &note.label);
            snapshot[node].call().map(|call| &call.id).or(stand_in).filter(|id| !id.is_empty())
        };
        let mut above = FxHashSet::default();
        let mut cycles = Vec::new();
        let mut stack: Vec<(NodeId, bool)> = snapshot.children(None).map(|turn| (turn, false)).collect();
        while let Some((node, leaving)) = stack.pop() {
            match id_of(node) {
                Some(id) if leaving => drop(above.remove(&id.hash())),
                Some(id) if !above.insert(id.hash()) => cycles.push(id.start(80)),
                Some(_) => stack.push((node, true)),
                None => {}
            }
            if !leaving {
                stack.extend(snapshot.children(Some(node)).map(|child| (child, false)));
            }
        }
        cycles.iter().for_each(|id| self.snapshot.warnings.doubt(None, crate::read::fields::cycle(id)));
    }
}
