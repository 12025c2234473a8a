//! How one snapshot differs from the last, for a host whose changed entries are new objects.

use crate::json::{Kind, Skim, Text, Value};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum List {
    Nodes,
    /// It has one entry or none.
    Partial,
    RunningCalls,
    /// The keys of `codeDispatches`.
    Parents,
    /// The sub-calls under the key with this hash.
    SubCalls(u64),
}

/// Every entry of a snapshot, as JSON.
pub(super) type Lists = FxHashMap<List, Vec<Text>>;

pub(super) enum Entry {
    /// It stood at this place before.
    Moved(usize),
    New(Text),
}

pub(super) struct ListChange {
    pub list: List,
    pub length: usize,
    /// Each place that holds another entry now, in order.
    pub places: Vec<(usize, Entry)>,
}

#[derive(Default)]
pub struct Change {
    /// It is a change from nothing.
    pub(super) is_first: bool,
    pub(super) running: bool,
    pub(super) has_more: bool,
    pub(super) lists: Vec<ListChange>,
}

impl Change {
    /// Reads what js/src/element/changes.ts writes.
    pub fn from_json(json: String) -> Option<Self> {
        let skim = Skim::of(&Text::owned(json.into(), Default::default()))?;
        let place = |pair: Value| {
            let place = pair.first().small()? as usize;
            let entry = pair.items().nth(1)?;
            Some((
                place,
                entry
                    .only(Kind::Number)
                    .small()
                    .map_or_else(|| Entry::New(entry.json()), |from| Entry::Moved(from as usize)),
            ))
        };
        let list = |change: Value| {
            let list = match &*change.get("list").name() {
                "nodes" => List::Nodes,
                "partial" => List::Partial,
                "runningCalls" => List::RunningCalls,
                "parents" => List::Parents,
                _ => List::SubCalls(change.get("parent").hash()),
            };
            Some(ListChange {
                list,
                length: change.get("length").small()? as usize,
                places: change.get("places").items().map(place).collect::<Option<_>>()?,
            })
        };
        let root = skim.root();
        let flag = |name: &str| skim.root().get(name).flag();
        let lists = root.get("lists").items().map(list).collect::<Option<_>>()?;
        Some(Self { is_first: flag("isFirst"), running: flag("running"), has_more: flag("hasMore"), lists })
    }

    /// How many of the host's entries had to be read for it.
    #[cfg(test)]
    pub fn entries_read(&self) -> usize {
        self.lists.iter().flat_map(|list| &list.places).filter(|(_, entry)| matches!(entry, Entry::New(_))).count()
    }
}

impl ListChange {
    pub fn apply(&self, lists: &mut Lists) {
        let entries = lists.entry(self.list).or_default();
        let text = |entry: &Entry| match entry {
            Entry::Moved(from) => entries.get(*from).cloned().unwrap_or_default(),
            Entry::New(text) => text.clone(),
        };
        let texts: Vec<Text> = self.places.iter().map(|(_, entry)| text(entry)).collect();
        entries.resize(self.length, Text::default());
        for ((place, _), text) in self.places.iter().zip(texts).filter(|((place, _), _)| *place < self.length) {
            entries[*place] = text;
        }
        if self.length == 0 {
            lists.remove(&self.list);
        }
    }
}
