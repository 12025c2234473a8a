//! A snapshot that a host hands over as JSON: finished nodes, a partial reply, running calls and `codeDispatches`.

mod build;
mod calls;
mod change;
mod differ;
mod dispatches;
mod follow;
mod mirror;
mod replies;
mod top_level;

pub use change::HostChange;
pub use differ::HostDiffer;
pub use mirror::HostMirror;

use crate::Error;
use crate::json::{JsonKind, Value};
use crate::phrase::phrase;
use crate::read::format::{Format, Registration};
use crate::snapshot::Snapshot;

struct HostFormat;

pub(super) const FORMAT: Registration = Registration::new("", recognise);

fn recognise(record: Value) -> Option<Box<dyn Format>> {
    // A key counts even when its value is `null`.
    let has_key = |key: &str| !record.get(key).is_missing();
    let nodes = record.get("nodes");
    let has_own_nodes =
        nodes.kind() == JsonKind::List && nodes.items().next().is_none_or(|node| node.get("kind").exists());
    if has_own_nodes || has_key("codeDispatches") || has_key("runningCalls") {
        Some(Box::new(HostFormat))
    } else {
        None
    }
}

impl Format for HostFormat {
    fn read(&mut self, record: Value, line: u32, snapshot: &mut Snapshot) -> Result<(), Error> {
        if snapshot.about.format.is_empty() {
            build::build(record, snapshot)?;
        } else {
            let message = phrase!("A record after the snapshot; skipped.", "快照之后的多余记录，已跳过。");
            snapshot.warnings.skip(Some(line), message);
        }
        Ok(())
    }
}

/// Reads a snapshot that a program made, or one that was stored.
pub(crate) fn read_strictly(json: &str) -> Result<Snapshot, Error> {
    build::refusing_mistyped(json, |root| {
        let mut snapshot = Snapshot::default();
        let stored_format = (super::stored::FORMAT.recognise)(root);
        let mut format = stored_format.unwrap_or_else(|| Box::new(HostFormat));
        format.read(root, 1, &mut snapshot)?;
        format.flush(&mut snapshot);
        Ok(snapshot)
    })
}
