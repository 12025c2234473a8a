//! How one snapshot differs from the last, for a host whose changed entries are new objects.

use crate::json::{Encoding, JsonKind, Skim, Text, Value};
use rustc_hash::FxHashMap;

/// One of the lists that a host's snapshot is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum HostList {
    Nodes,
    /// The partial reply, as a list of one entry or none.
    Partial,
    RunningCalls,
    /// The keys of `codeDispatches`.
    Parents,
    /// The sub-calls under the key with this hash.
    SubCalls(u64),
}

/// Where an updated entry comes from.
pub(super) enum EntrySource {
    /// The entry stood at this index before.
    Moved(usize),
    New(Text),
}

/// An index of a list that holds another entry now.
pub(super) struct EntryUpdate {
    pub index: usize,
    pub source: EntrySource,
}

pub(super) struct ListChange {
    pub list: HostList,
    pub length: usize,
    /// In order of index.
    pub updates: Vec<EntryUpdate>,
}

#[derive(Default)]
pub struct HostChange {
    /// There was no snapshot before this change.
    pub(super) is_first: bool,
    pub(super) running: bool,
    pub(super) has_more: bool,
    pub(super) lists: Vec<ListChange>,
}

impl HostChange {
    /// Reads what js/src/element/changes.ts writes.
    pub fn from_json(json: String) -> Option<Self> {
        let skim = Skim::of(&Text::owned(json.into(), Encoding::Plain))?;
        let root = skim.root();
        Some(Self {
            is_first: root.get("isFirst").flag(),
            running: root.get("running").flag(),
            has_more: root.get("hasMore").flag(),
            lists: root.get("lists").items().map(ListChange::read).collect::<Option<_>>()?,
        })
    }

    /// How many of the host's entries had to be read for this change.
    #[cfg(test)]
    pub fn entries_read(&self) -> usize {
        let updates = self.lists.iter().flat_map(|list| &list.updates);
        updates.filter(|update| matches!(update.source, EntrySource::New(_))).count()
    }
}

impl ListChange {
    fn read(change: Value) -> Option<Self> {
        let list = match &*change.get("list").string() {
            "nodes" => HostList::Nodes,
            "partial" => HostList::Partial,
            "runningCalls" => HostList::RunningCalls,
            "parents" => HostList::Parents,
            _ => HostList::SubCalls(change.get("parent").hash()),
        };
        let length = change.get("length").whole_u32()? as usize;
        let updates = change.get("places").items().map(EntryUpdate::read).collect::<Option<_>>()?;
        Some(Self { list, length, updates })
    }
}

impl EntryUpdate {
    /// Reads a pair: the index, and either the entry or the index that it had before.
    fn read(pair: Value) -> Option<Self> {
        let index = pair.first().whole_u32()? as usize;
        let entry = pair.items().nth(1)?;
        let source = match entry.only(JsonKind::Number).whole_u32() {
            Some(old_index) => EntrySource::Moved(old_index as usize),
            None => EntrySource::New(entry.json()),
        };
        Some(Self { index, source })
    }

    fn json(&self, old_entries: &[Text]) -> Text {
        match &self.source {
            EntrySource::Moved(old_index) => old_entries.get(*old_index).cloned().unwrap_or_default(),
            EntrySource::New(json) => json.clone(),
        }
    }
}

/// Every entry of a host's snapshot, as JSON.
#[derive(Default)]
pub(super) struct HostEntries {
    by_list: FxHashMap<HostList, Vec<Text>>,
}

impl HostEntries {
    pub fn of(&self, list: HostList) -> &[Text] {
        self.by_list.get(&list).map_or(&[], Vec::as_slice)
    }

    pub fn apply(&mut self, change: &ListChange) {
        if change.length == 0 {
            self.by_list.remove(&change.list);
            return;
        }
        let entries = self.by_list.entry(change.list).or_default();
        // Every moved entry is fetched before any is overwritten.
        let updated: Vec<Text> = change.updates.iter().map(|update| update.json(entries)).collect();
        entries.resize(change.length, Text::default());
        for (update, json) in change.updates.iter().zip(updated) {
            if let Some(entry) = entries.get_mut(update.index) {
                *entry = json;
            }
        }
    }
}
