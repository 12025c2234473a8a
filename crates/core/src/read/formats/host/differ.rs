//! Finds what changed in a typed snapshot, by comparing `Arc` pointers. A clone of each previous entry is kept here, so
//! the host cannot edit one in place: a changed entry is always a new allocation.

use super::change::{EntrySource, EntryUpdate, HostChange, HostList, ListChange};
use crate::hash;
use crate::json::{Encoding, Text};
use crate::snapshot::host::{HostSnapshot, SubCall};
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::Arc;

type CodeDispatches = BTreeMap<String, Vec<Arc<SubCall>>>;

/// Compares each of a host's snapshots with the one before it.
#[derive(Default)]
pub struct HostDiffer {
    last: Option<HostSnapshot>,
}

impl HostDiffer {
    pub fn change_to(&mut self, next: &HostSnapshot) -> HostChange {
        let is_first = self.last.is_none();
        let last = self.last.get_or_insert_default();
        let mut lists = Vec::new();
        lists.extend(update_list(HostList::Nodes, &mut last.nodes, &next.nodes));
        lists.extend(update_list(HostList::RunningCalls, &mut last.running_calls, &next.running_calls));
        if last.partial != next.partial {
            last.partial.clone_from(&next.partial);
            lists.push(whole_list(HostList::Partial, next.partial.iter().map(new_entry)));
        }
        if !last.code_dispatches.keys().eq(next.code_dispatches.keys()) {
            update_parents(&mut last.code_dispatches, &next.code_dispatches, &mut lists);
        }
        // The two maps have the same keys by now.
        for ((parent, last_list), next_list) in last.code_dispatches.iter_mut().zip(next.code_dispatches.values()) {
            lists.extend(update_list(sub_calls_of(parent), last_list, next_list));
        }
        HostChange { is_first, running: next.running, has_more: next.has_more, lists }
    }
}

/// Makes `last` equal to `next`, and returns the change if there was one.
fn update_list<T: Serialize>(list: HostList, last: &mut Vec<Arc<T>>, next: &[Arc<T>]) -> Option<ListChange> {
    let is_changed = |index: &usize| last.get(*index).is_none_or(|entry| !Arc::ptr_eq(entry, &next[*index]));
    let changed: Vec<usize> = (0..next.len()).filter(is_changed).collect();
    if changed.is_empty() && last.len() == next.len() {
        return None;
    }
    // An entry that has moved has left its index to another entry, or to none.
    let overwritten = changed.iter().copied().take_while(|index| *index < last.len());
    let vacated = overwritten.chain(next.len()..last.len());
    let old_indices: FxHashMap<*const T, usize> = vacated.map(|index| (Arc::as_ptr(&last[index]), index)).collect();

    last.truncate(next.len());
    let mut updates = Vec::with_capacity(changed.len());
    for index in changed {
        let entry = &next[index];
        let source = match old_indices.get(&Arc::as_ptr(entry)) {
            Some(&old_index) => EntrySource::Moved(old_index),
            None => new_entry(entry),
        };
        updates.push(EntryUpdate { index, source });
        if index < last.len() {
            last[index] = entry.clone();
        } else {
            last.push(entry.clone());
        }
    }
    Some(ListChange { list, length: next.len(), updates })
}

/// Gives `last` the keys of `next`. A new key has no sub-calls yet.
fn update_parents(last: &mut CodeDispatches, next: &CodeDispatches, lists: &mut Vec<ListChange>) {
    let old_indices: FxHashMap<&String, usize> = last.keys().zip(0..).collect();
    let sources = next.keys().map(|parent| match old_indices.get(parent) {
        Some(&old_index) => EntrySource::Moved(old_index),
        None => new_entry(parent),
    });
    lists.push(whole_list(HostList::Parents, sources));
    last.retain(|parent, sub_calls| {
        let stays = next.contains_key(parent);
        if !stays {
            lists.extend(update_list(sub_calls_of(parent), sub_calls, &[]));
        }
        stays
    });
    for parent in next.keys() {
        if !last.contains_key(parent) {
            last.insert(parent.clone(), Vec::new());
        }
    }
}

/// A change that gives every entry of a list.
fn whole_list(list: HostList, sources: impl Iterator<Item = EntrySource>) -> ListChange {
    let updates: Vec<EntryUpdate> = sources.enumerate().map(|(index, source)| EntryUpdate { index, source }).collect();
    ListChange { list, length: updates.len(), updates }
}

fn new_entry(value: &impl Serialize) -> EntrySource {
    let json = serde_json::to_vec(value).unwrap_or_default();
    EntrySource::New(Text::owned(json, Encoding::Json))
}

fn sub_calls_of(parent: &str) -> HostList {
    HostList::SubCalls(hash::of_bytes(parent.as_bytes()))
}
