//! A snapshot that a host hands over as JSON: finished nodes, a partial reply, running calls and `codeDispatches`.

mod build;
mod calls;
mod change;
mod differ;
mod dispatches;
mod follow;
mod mirror;
mod top_level;

pub use change::Change;
pub use differ::Shared;
pub use mirror::Mirror;

use crate::Error;
use crate::json::{Kind, Value};
use crate::phrase::phrase;
use crate::read::format::{Format, Registration};
use crate::snapshot::Snapshot;

struct Host;

pub(super) const FORMAT: Registration = Registration::new("", recognise);

fn recognise(record: Value) -> Option<Box<dyn Format>> {
    let has = |key: &str| record.get(key).raw() != b"";
    let nodes = record.get("nodes");
    let has_own_nodes = nodes.kind() == Kind::List && nodes.items().next().is_none_or(|node| node.get("kind").exists());
    (has_own_nodes || has("codeDispatches") || has("runningCalls")).then(|| Box::new(Host) as Box<dyn Format>)
}

impl Format for Host {
    fn read(&mut self, record: Value, line: u32, snapshot: &mut Snapshot) -> Result<(), Error> {
        if snapshot.about.format.is_empty() {
            return build::build(record, snapshot).map(drop);
        }
        snapshot
            .warnings
            .skip(Some(line), phrase!("A record after the snapshot; skipped.", "快照之后的多余记录，已跳过。"));
        Ok(())
    }
}

/// Reads a snapshot that a program made, or one that was stored.
pub(crate) fn read_strictly(json: &str) -> Result<Snapshot, Error> {
    build::strictly(json, |root| {
        let mut snapshot = Snapshot::default();
        let mut format = (super::stored::FORMAT.recognise)(root).unwrap_or_else(|| Box::new(Host));
        format.read(root, 1, &mut snapshot)?;
        format.flush(&mut snapshot);
        Ok(snapshot)
    })
}
