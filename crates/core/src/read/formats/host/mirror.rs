//! A host's entries as they last were, and the snapshot that they make.

use super::build::{build, strictly};
use super::change::{Change, List, Lists};
use super::follow::Follower;
use crate::Error;
use crate::json::{Skim, Text};
use crate::snapshot::Snapshot;

#[derive(Default)]
pub struct Mirror {
    lists: Lists,
    /// `None` if the next change cannot be followed, whatever it is.
    follower: Option<Follower>,
}

impl Mirror {
    /// A change that only adds and updates costs what it holds. After any other, all is read again from the entries kept here.
    pub fn apply(&mut self, change: &Change) -> Result<Snapshot, Error> {
        if change.is_first {
            *self = Self::default();
        }
        change.lists.iter().for_each(|list| list.apply(&mut self.lists));
        self.follower = self.follower.take().and_then(|follower| follower.follow(change, &self.lists));
        if let Some(follower) = &self.follower {
            return Ok(follower.snapshot.clone());
        }
        let mut snapshot = Snapshot::default();
        let stages = strictly(&self.json(change), |root| build(root, &mut snapshot))?;
        self.follower = Follower::of(&snapshot, stages, &self.lists);
        Ok(snapshot)
    }

    fn json(&self, Change { running, has_more, .. }: &Change) -> String {
        let entries = |list: List| self.lists.get(&list).map_or(&[][..], Vec::as_slice);
        let joined = |list: List| {
            String::from_utf8_lossy(&entries(list).iter().map(Text::raw).collect::<Vec<_>>().join(&b',')).into_owned()
        };
        let dispatches = entries(List::Parents).iter().filter_map(|parent| {
            Some(format!("{parent}:[{}]", joined(List::SubCalls(Skim::of(parent)?.root().hash()))))
        });
        format!(
            r#"{{"running":{running},"hasMore":{has_more},"nodes":[{}],"partial":{},"runningCalls":[{}],"codeDispatches":{{{}}}}}"#,
            joined(List::Nodes),
            entries(List::Partial).first().map_or("null".into(), Text::to_string),
            joined(List::RunningCalls),
            dispatches.collect::<Vec<_>>().join(",")
        )
    }
}
