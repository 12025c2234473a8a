//! Finds what changed in a typed snapshot. Its entries are shared, and the last ones are held here, so one that was changed is
//! at another address.

use super::change::{Change, Entry, List, ListChange};
use crate::hash;
use crate::json::{Encoding, Text};
use crate::snapshot::host::HostSnapshot;
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::sync::Arc;

#[derive(Default)]
pub struct Shared(Option<HostSnapshot>);

fn new_entry(value: &impl Serialize) -> Entry {
    Entry::New(Text::owned(serde_json::to_vec(value).unwrap_or_default(), Encoding::Json))
}

/// Brings `held` up to date.
fn change_of<T: Serialize>(list: List, held: &mut Vec<Arc<T>>, given: &[Arc<T>]) -> Option<ListChange> {
    let is_changed = |place: &usize| held.get(*place).is_none_or(|held| !Arc::ptr_eq(held, &given[*place]));
    let changed: Vec<usize> = (0..given.len()).filter(is_changed).collect();
    if changed.is_empty() && held.len() == given.len() {
        return None;
    }
    // An entry that has moved has left its place to another, or to none.
    let left = changed.iter().copied().take_while(|place| *place < held.len()).chain(given.len()..held.len());
    let left: FxHashMap<_, _> = left.map(|place| (Arc::as_ptr(&held[place]), place)).collect();
    let entry =
        |entry: &Arc<T>| left.get(&Arc::as_ptr(entry)).map_or_else(|| new_entry(entry), |from| Entry::Moved(*from));
    let places = changed.iter().map(|place| (*place, entry(&given[*place]))).collect();
    held.truncate(given.len());
    for place in changed {
        if place < held.len() { held[place] = given[place].clone() } else { held.push(given[place].clone()) }
    }
    Some(ListChange { list, length: given.len(), places })
}

impl Shared {
    pub fn change_to(&mut self, given: &HostSnapshot) -> Change {
        let is_first = self.0.is_none();
        let held = self.0.get_or_insert_default();
        let mut lists = Vec::from_iter(change_of(List::Nodes, &mut held.nodes, &given.nodes));
        lists.extend(change_of(List::RunningCalls, &mut held.running_calls, &given.running_calls));
        if held.partial != given.partial {
            held.partial.clone_from(&given.partial);
            let places = Vec::from_iter(given.partial.iter().map(new_entry).enumerate());
            lists.push(ListChange { list: List::Partial, length: places.len(), places });
        }
        let sub_calls = |parent: &str| List::SubCalls(hash::of_bytes(parent.as_bytes()));
        if !held.code_dispatches.keys().eq(given.code_dispatches.keys()) {
            let known: FxHashMap<_, _> = held.code_dispatches.keys().zip(0..).collect();
            let entry =
                |parent: &String| known.get(parent).map_or_else(|| new_entry(parent), |from| Entry::Moved(*from));
            let places = Vec::from_iter(given.code_dispatches.keys().map(entry).enumerate());
            lists.push(ListChange { list: List::Parents, length: places.len(), places });
            held.code_dispatches.retain(|parent, held| {
                let stays = given.code_dispatches.contains_key(parent);
                lists.extend((!stays).then(|| change_of(sub_calls(parent), held, &[])).flatten());
                stays
            });
            for parent in given.code_dispatches.keys() {
                if !held.code_dispatches.contains_key(parent) {
                    held.code_dispatches.insert(parent.clone(), Vec::new());
                }
            }
        }
        for ((parent, held), given) in held.code_dispatches.iter_mut().zip(given.code_dispatches.values()) {
            lists.extend(change_of(sub_calls(parent), held, given));
        }
        Change { is_first, running: given.running, has_more: given.has_more, lists }
    }
}
