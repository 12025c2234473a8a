//! A host's entries as they last were, and the snapshot that they make.

use super::build::{build, refusing_mistyped};
use super::change::{HostChange, HostEntries, HostList};
use super::follow::ChangeFollower;
use crate::Error;
use crate::json::{Skim, Text};
use crate::snapshot::Snapshot;

/// Turns a series of a host's changes into snapshots.
#[derive(Default)]
pub struct HostMirror {
    entries: HostEntries,
    /// `None` if the next change cannot be followed, whatever it is.
    follower: Option<ChangeFollower>,
}

impl HostMirror {
    /// A change that only adds and updates costs what it holds. After any other, all is read again from the entries kept
    /// here.
    pub fn apply(&mut self, change: &HostChange) -> Result<Snapshot, Error> {
        if change.is_first {
            *self = Self::default();
        }
        for list_change in &change.lists {
            self.entries.apply(list_change);
        }
        if let Some(follower) = self.follower.take()
            && let Ok(follower) = follower.follow(change, &self.entries)
        {
            let snapshot = follower.snapshot.clone();
            self.follower = Some(follower);
            return Ok(snapshot);
        }
        let mut snapshot = Snapshot::default();
        let state = refusing_mistyped(&self.whole_json(change), |root| build(root, &mut snapshot))?;
        self.follower = ChangeFollower::new(&snapshot, state, &self.entries);
        Ok(snapshot)
    }

    /// The host's whole snapshot, as it is after `change`.
    fn whole_json(&self, change: &HostChange) -> String {
        let HostChange { running, has_more, .. } = change;
        let nodes = self.joined_entries(HostList::Nodes);
        let partial = self.entries.of(HostList::Partial).first().map_or("null".into(), Text::to_string);
        let running_calls = self.joined_entries(HostList::RunningCalls);
        let dispatches = self.joined_dispatches();
        format!(
            r#"{{"running":{running},"hasMore":{has_more},"nodes":[{nodes}],"partial":{partial},"runningCalls":[{running_calls}],"codeDispatches":{{{dispatches}}}}}"#
        )
    }

    fn joined_entries(&self, list: HostList) -> String {
        let entries: Vec<&[u8]> = self.entries.of(list).iter().map(Text::raw).collect();
        String::from_utf8_lossy(&entries.join(&b',')).into_owned()
    }

    fn joined_dispatches(&self) -> String {
        let mut members = Vec::new();
        for key in self.entries.of(HostList::Parents) {
            let Some(skim) = Skim::of(key) else { continue };
            let sub_calls = self.joined_entries(HostList::SubCalls(skim.root().hash()));
            members.push(format!("{key}:[{sub_calls}]"));
        }
        members.join(",")
    }
}
