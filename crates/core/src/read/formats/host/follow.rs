//! Applies a host's change to the snapshot in place, so that all that is derived from it goes on from where it was.

use super::build::BuildState;
use super::calls::{self, NestedList};
use super::change::{HostChange, HostEntries, HostList, ListChange};
use super::top_level::TopLevelBuilder;
use crate::json::{JsonKind, Skim, Text, Value};
use crate::snapshot::copies::NodeCopies;
use crate::snapshot::{Body, NodeId, NoteKind, Revision, Snapshot};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::hash_map::Entry;

/// Lists can come before the entries that are their parents. So many levels of that are followed.
const ROUNDS: usize = 4;

/// A change cannot be applied in place. Nodes can only be added and updated, and the change asks for more, or its meaning
/// depends on the rest of the run, as when calls share an id.
pub(super) struct NeedsRebuild;

pub(super) struct ChangeFollower {
    pub snapshot: Snapshot,
    /// Where the top level is built again from.
    checkpoint: TopLevelBuilder,
    /// The snapshot without its sub-calls.
    top_level: Snapshot,
    /// From the nodes of `top_level` to those of `snapshot`.
    copies: NodeCopies,
    /// `None` for an id that several calls have.
    calls_by_id: FxHashMap<u64, Option<NodeId>>,
    /// The sub-calls of each parent that has been changed, so that one is found by its index.
    sub_calls: FxHashMap<NodeId, Vec<NodeId>>,
    /// The calls whose sub-calls came from their own `subCalls`.
    nesting_calls: FxHashSet<NodeId>,
}

impl ChangeFollower {
    /// `None` if no change to this snapshot could be followed.
    pub fn new(snapshot: &Snapshot, state: BuildState, entries: &HostEntries) -> Option<Self> {
        // Events can be added to an empty snapshot.
        if snapshot.is_empty() || snapshot.warnings.total > 0 {
            return None;
        }
        let mut follower = Self {
            snapshot: snapshot.clone(),
            checkpoint: state.checkpoint,
            copies: NodeCopies::for_clone_of(&state.top_level),
            top_level: state.top_level,
            calls_by_id: FxHashMap::default(),
            sub_calls: FxHashMap::default(),
            nesting_calls: state.nesting_calls,
        };
        for node in (0..snapshot.len()).map(NodeId::from_index) {
            if snapshot[node].is_note(NoteKind::MissingParent) {
                return None;
            }
            follower.index_new_node(node, entries).ok()?;
        }
        Some(follower)
    }

    /// `entries` already holds the change.
    pub fn follow(mut self, change: &HostChange, entries: &HostEntries) -> Result<Self, NeedsRebuild> {
        if self.snapshot.about.has_more != change.has_more {
            return Err(NeedsRebuild);
        }
        if change.lists.iter().any(|list| self.is_before_checkpoint(list)) {
            return Err(NeedsRebuild);
        }
        self.snapshot.about.running = change.running;
        if change.lists.iter().any(is_of_top_level) {
            self.follow_top_level(entries)?;
        }
        self.follow_dispatches(change, entries)?;
        Ok(self)
    }

    fn is_before_checkpoint(&self, change: &ListChange) -> bool {
        let Some(first) = change.updates.first() else { return false };
        change.list == HostList::Nodes && first.index < self.checkpoint.nodes_read
    }

    /// Notes a call by its id. Calls may share an id only if it has no list, and neither is beneath the other.
    fn index_new_node(&mut self, node: NodeId, entries: &HostEntries) -> Result<(), NeedsRebuild> {
        let Some(id) = calls::id_hash(node, &self.snapshot) else { return Ok(()) };
        if let Entry::Vacant(vacant) = self.calls_by_id.entry(id) {
            vacant.insert(Some(node));
            return Ok(());
        }
        self.calls_by_id.insert(id, None);
        let has_list = !entries.of(HostList::SubCalls(id)).is_empty();
        let has_same_id = |other: NodeId| calls::id_hash(other, &self.snapshot) == Some(id);
        if has_list || self.snapshot.ancestors(node).any(has_same_id) {
            return Err(NeedsRebuild);
        }
        Ok(())
    }

    /// Builds the top level again from the checkpoint, and copies what that touches.
    fn follow_top_level(&mut self, entries: &HostEntries) -> Result<(), NeedsRebuild> {
        let unread_nodes = entries.of(HostList::Nodes).get(self.checkpoint.nodes_read..).ok_or(NeedsRebuild)?;
        let nodes = parse_all(unread_nodes)?;
        let partial = parse_all(entries.of(HostList::Partial))?;
        let running_calls = parse_all(entries.of(HostList::RunningCalls))?;

        let shared_revision = self.checkpoint.snapshot.revision();
        let mut builder = self.checkpoint.clone();
        let mut nested = Vec::new();
        let partial_reply = partial.first().map(Skim::root);
        self.checkpoint = builder.add_entries(&roots(&nodes), partial_reply, &roots(&running_calls), &mut nested);

        let written = self.copy_top_level(builder.snapshot, shared_revision, entries)?;
        for list in &mut nested {
            list.parent = self.copies.copy_of(list.parent).ok_or(NeedsRebuild)?;
        }
        self.follow_nested(written, nested, entries)?;
        if nodes.iter().chain(&partial).chain(&running_calls).any(Skim::has_mistyped) {
            return Err(NeedsRebuild);
        }
        Ok(())
    }

    /// Brings the snapshot up to date with a rebuilt top level, and returns the nodes that this wrote.
    fn copy_top_level(
        &mut self,
        rebuilt: Snapshot,
        shared_revision: Revision,
        entries: &HostEntries,
    ) -> Result<Vec<NodeId>, NeedsRebuild> {
        let old_length = self.snapshot.len();
        let written = self.copies.follow_rebuilt(&self.top_level, &rebuilt, shared_revision, &mut self.snapshot);
        let written = written.ok_or(NeedsRebuild)?;
        self.top_level = rebuilt;
        for node in (old_length..self.snapshot.len()).map(NodeId::from_index) {
            self.index_new_node(node, entries)?;
        }
        Ok(written)
    }

    /// Follows the changed lists of `codeDispatches`, each once its parent is known.
    fn follow_dispatches(&mut self, change: &HostChange, entries: &HostEntries) -> Result<(), NeedsRebuild> {
        let mut waiting: Vec<&ListChange> = change.lists.iter().collect();
        for _ in 0..ROUNDS {
            for list_change in std::mem::take(&mut waiting) {
                let HostList::SubCalls(parent_id) = list_change.list else { continue };
                match self.calls_by_id.get(&parent_id).copied() {
                    Some(Some(parent)) => self.follow_list(parent, list_change, entries)?,
                    Some(None) => return Err(NeedsRebuild),
                    None => waiting.push(list_change),
                }
            }
        }
        if waiting.is_empty() { Ok(()) } else { Err(NeedsRebuild) }
    }

    fn follow_list(&mut self, parent: NodeId, change: &ListChange, entries: &HostEntries) -> Result<(), NeedsRebuild> {
        // A client that sends both forms sends the same sub-calls twice.
        if self.nesting_calls.contains(&parent) {
            return Ok(());
        }
        let has_shrunk = change.length < self.sub_calls_of(parent).len();
        if has_shrunk {
            return Err(NeedsRebuild);
        }
        for update in &change.updates {
            let json = entries.of(change.list).get(update.index).ok_or(NeedsRebuild)?;
            let skim = parse(json)?;
            let mut nested = Vec::new();
            let call = self.set_sub_call(parent, update.index, skim.root(), &mut nested, entries)?;
            self.follow_nested(vec![call], nested, entries)?;
            if skim.has_mistyped() {
                return Err(NeedsRebuild);
            }
        }
        Ok(())
    }

    /// Goes on beneath calls that have just been written. `nested` holds the `subCalls` of those that have any.
    fn follow_nested(
        &mut self,
        mut written: Vec<NodeId>,
        mut nested: Vec<NestedList>,
        entries: &HostEntries,
    ) -> Result<(), NeedsRebuild> {
        while !written.is_empty() {
            let calls_with_list: FxHashSet<NodeId> = nested.iter().map(|list| list.parent).collect();
            for call in std::mem::take(&mut written) {
                let has_lost_list = self.nesting_calls.contains(&call) && !calls_with_list.contains(&call);
                if has_lost_list {
                    return Err(NeedsRebuild);
                }
                calls::mark_if_program(call, &mut self.snapshot);
            }
            for list in std::mem::take(&mut nested) {
                let is_first_list = self.nesting_calls.insert(list.parent);
                // A call's first `subCalls` would replace any sub-calls that it has from `codeDispatches`.
                let kept_count = if is_first_list { 0 } else { list.entries.items().count() };
                if self.sub_calls_of(list.parent).len() > kept_count {
                    return Err(NeedsRebuild);
                }
                for (index, entry) in list.entries.items().enumerate() {
                    written.push(self.set_sub_call(list.parent, index, entry, &mut nested, entries)?);
                }
            }
        }
        Ok(())
    }

    fn sub_calls_of(&mut self, parent: NodeId) -> &mut Vec<NodeId> {
        self.sub_calls.entry(parent).or_insert_with(|| self.snapshot.children(Some(parent)).collect())
    }

    /// Indices come in order, so one that has no sub-call yet is the next.
    fn set_sub_call<'a>(
        &mut self,
        parent: NodeId,
        index: usize,
        entry: Value<'a>,
        nested: &mut Vec<NestedList<'a>>,
        entries: &HostEntries,
    ) -> Result<NodeId, NeedsRebuild> {
        if entry.kind() != JsonKind::Object {
            return Err(NeedsRebuild);
        }
        let Some(node) = self.sub_calls_of(parent).get(index).copied() else {
            let node = calls::add(parent, entry, &mut self.snapshot, nested);
            self.sub_calls_of(parent).push(node);
            self.index_new_node(node, entries)?;
            return Ok(node);
        };
        let body = Body::Call(calls::of_entry(entry, &mut self.snapshot));
        if !self.snapshot[node].body.is_same_row(&body) {
            return Err(NeedsRebuild);
        }
        self.snapshot.edit(node).body = body;
        calls::fill(node, entry, &mut self.snapshot, nested);
        Ok(node)
    }
}

fn is_of_top_level(change: &ListChange) -> bool {
    matches!(change.list, HostList::Nodes | HostList::Partial | HostList::RunningCalls)
}

fn parse(entry: &Text) -> Result<Skim, NeedsRebuild> {
    Skim::of(entry).ok_or(NeedsRebuild)
}

fn parse_all(entries: &[Text]) -> Result<Vec<Skim>, NeedsRebuild> {
    entries.iter().map(parse).collect()
}

fn roots(skims: &[Skim]) -> Vec<Value<'_>> {
    skims.iter().map(Skim::root).collect()
}
