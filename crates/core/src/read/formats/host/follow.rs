//! Applies a host's change to the snapshot in place, so that all that is derived from it goes on from where it was.
//!
//! Nodes can only be added and updated. Each step gives `None` for a change that asks for more, or whose meaning depends on
//! the rest of the run, as when calls share an id.

use super::build::Stages;
use super::calls::{self, Nested};
use super::change::{Change, List, ListChange, Lists};
use super::top_level::Trunk;
use crate::json::{Kind, Skim, Text, Value};
use crate::snapshot::copies::Copies;
use crate::snapshot::{Body, NodeId, NoteKind, Snapshot};
use rustc_hash::{FxHashMap, FxHashSet};

/// Lists can come before the entries that are their parents. So many levels of that are followed.
const ROUNDS: usize = 4;

pub(super) struct Follower {
    pub snapshot: Snapshot,
    settled: Trunk,
    trunk: Snapshot,
    /// From the trunk to the snapshot.
    copies: Copies,
    /// By id. `None` if several have it.
    calls: FxHashMap<u64, Option<NodeId>>,
    /// Those of the parents that have been changed, so that one is found by its place.
    sub_calls: FxHashMap<NodeId, Vec<NodeId>>,
    nesting: FxHashSet<NodeId>,
}

fn skims(entries: Option<&Vec<Text>>, from: usize) -> Option<Vec<Skim>> {
    entries.map_or(&[][..], Vec::as_slice).get(from..)?.iter().map(Skim::of).collect()
}

impl Follower {
    pub fn of(snapshot: &Snapshot, Stages { settled, trunk, nesting }: Stages, lists: &Lists) -> Option<Self> {
        // Events can be added to an empty one.
        if snapshot.is_empty() || snapshot.warnings.total > 0 {
            return None;
        }
        let copies = Copies::of_clone(&trunk);
        let calls = FxHashMap::default();
        let sub_calls = FxHashMap::default();
        let mut follower = Self { snapshot: snapshot.clone(), settled, trunk, copies, calls, sub_calls, nesting };
        for id in (0..snapshot.len()).map(NodeId::from_index) {
            follower.note(id, lists).filter(|()| !snapshot[id].is_note(NoteKind::MissingParent))?;
        }
        Some(follower)
    }

    /// Notes a node that is new here.
    fn note(&mut self, node: NodeId, lists: &Lists) -> Option<()> {
        let id_of = |node: NodeId| self.snapshot[node].call().map(|call| call.id.hash());
        let Some(id) = id_of(node) else { return Some(()) };
        let is_shared = self.calls.entry(id).and_modify(|known| *known = None).or_insert(Some(node)).is_none();
        let is_entangled = || {
            lists.contains_key(&List::SubCalls(id))
                || self.snapshot.ancestors(node).any(|above| id_of(above) == Some(id))
        };
        (!is_shared || !is_entangled()).then_some(())
    }

    pub fn follow(mut self, change: &Change, lists: &Lists) -> Option<Self> {
        (self.snapshot.about.has_more == change.has_more).then_some(())?;
        self.snapshot.about.running = change.running;
        let is_of_trunk =
            |change: &&ListChange| matches!(change.list, List::Nodes | List::Partial | List::RunningCalls);
        let is_past_settled = |change: &ListChange| {
            change.list != List::Nodes
                || change.places.first().is_none_or(|(place, _)| *place >= self.settled.nodes_read)
        };
        change.lists.iter().all(is_past_settled).then_some(())?;
        if change.lists.iter().any(|change| is_of_trunk(&change)) {
            self.follow_trunk(lists)?;
        }
        let mut waiting: Vec<_> = change
            .lists
            .iter()
            .filter_map(|change| if let List::SubCalls(id) = change.list { Some((id, change)) } else { None })
            .collect();
        for _ in 0..ROUNDS {
            for (id, change) in std::mem::take(&mut waiting) {
                match self.calls.get(&id).copied() {
                    Some(parent) => self.follow_list(parent?, change, lists)?,
                    None => waiting.push((id, change)),
                }
            }
        }
        waiting.is_empty().then_some(self)
    }

    /// Builds the trunk again from where it is settled, and copies what that touches.
    fn follow_trunk(&mut self, lists: &Lists) -> Option<()> {
        let nodes = skims(lists.get(&List::Nodes), self.settled.nodes_read)?;
        let partial = skims(lists.get(&List::Partial), 0)?;
        let running = skims(lists.get(&List::RunningCalls), 0)?;
        let [node_values, running_values] =
            [&nodes, &running].map(|skims| Vec::from_iter(skims.iter().map(Skim::root)));
        let mut trunk = self.settled.clone();
        let mut nested = Vec::new();
        let shared = self.settled.snapshot.revision();
        self.settled = trunk.grow(&node_values, partial.first().map(Skim::root), &running_values, &mut nested);

        let known = self.snapshot.len();
        let copied = self.copies.follow_rebuilt(&self.trunk, &trunk.snapshot, shared, &mut self.snapshot)?;
        self.trunk = trunk.snapshot;
        (known..self.snapshot.len()).try_for_each(|index| self.note(NodeId::from_index(index), lists))?;
        let nested: Nested =
            nested.into_iter().map(|(call, list)| Some((self.copies.of(call)?, list))).collect::<Option<_>>()?;
        self.follow_nested(&copied, nested, lists)?;
        (![nodes.iter(), partial.iter(), running.iter()].into_iter().flatten().any(Skim::has_mistyped)).then_some(())
    }

    fn follow_list(&mut self, parent: NodeId, change: &ListChange, lists: &Lists) -> Option<()> {
        // A client that sends both forms sends the same sub-calls twice.
        if self.nesting.contains(&parent) {
            return Some(());
        }
        (self.sub_calls_of(parent).len() <= change.length).then_some(())?;
        change.places.iter().try_for_each(|(place, _)| {
            let skim = Skim::of(lists.get(&change.list)?.get(*place)?)?;
            let mut nested = Vec::new();
            let call = self.set_sub_call(parent, *place, skim.root(), &mut nested, lists)?;
            self.follow_nested(&[call], nested, lists).filter(|()| !skim.has_mistyped())
        })
    }

    /// Goes on beneath calls that have just been written, of which some have `subCalls`.
    fn follow_nested(&mut self, written: &[NodeId], mut nested: Nested, lists: &Lists) -> Option<()> {
        let mut written = written.to_vec();
        while !written.is_empty() {
            let with_lists: FxHashSet<NodeId> = nested.iter().map(|(call, _)| *call).collect();
            for call in std::mem::take(&mut written) {
                (with_lists.contains(&call) || !self.nesting.contains(&call)).then_some(())?;
                calls::mark_program(call, &mut self.snapshot);
            }
            for (parent, list) in std::mem::take(&mut nested) {
                let is_first = self.nesting.insert(parent);
                let known = self.sub_calls_of(parent).len();
                (known <= if is_first { 0 } else { list.items().count() }).then_some(())?;
                for (place, entry) in list.items().enumerate() {
                    written.push(self.set_sub_call(parent, place, entry, &mut nested, lists)?);
                }
            }
        }
        Some(())
    }

    fn sub_calls_of(&mut self, parent: NodeId) -> &mut Vec<NodeId> {
        self.sub_calls.entry(parent).or_insert_with(|| self.snapshot.children(Some(parent)).collect())
    }

    /// Places come in order, so one that is not there yet is the next.
    fn set_sub_call<'a>(
        &mut self,
        parent: NodeId,
        place: usize,
        entry: Value<'a>,
        nested: &mut Nested<'a>,
        lists: &Lists,
    ) -> Option<NodeId> {
        (entry.kind() == Kind::Object).then_some(())?;
        let Some(node) = self.sub_calls_of(parent).get(place).copied() else {
            let node = calls::add(parent, entry, &mut self.snapshot, nested);
            self.sub_calls_of(parent).push(node);
            return self.note(node, lists).map(|()| node);
        };
        let body = Body::Call(calls::of_entry(entry, &mut self.snapshot));
        self.snapshot[node].body.is_same_row(&body).then_some(())?;
        self.snapshot.edit(node).body = body;
        calls::fill(node, entry, &mut self.snapshot, nested);
        Some(node)
    }
}
