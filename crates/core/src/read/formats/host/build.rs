//! A host's whole snapshot, read afresh.

use super::dispatches::Dispatches;
use super::top_level::Trunk;
use crate::error::error;
use crate::json::{Kind, Skim, Value};
use crate::read::format::report_mistyped;
use crate::snapshot::{NodeId, Snapshot, Warnings};
use crate::{Error, ErrorKind};
use rustc_hash::FxHashSet;

/// What it takes to go on from a snapshot that has been read.
pub(super) struct Stages {
    pub settled: Trunk,
    /// The snapshot before its sub-calls were added.
    pub trunk: Snapshot,
    /// The calls whose sub-calls came from their own `subCalls`.
    pub nesting: FxHashSet<NodeId>,
}

pub(super) fn build(root: Value, snapshot: &mut Snapshot) -> Result<Stages, Error> {
    let nodes = root.get("nodes");
    if nodes.kind() != Kind::List {
        return Err(error!(Invalid, "The snapshot's `nodes` should be a list.", "快照的 `nodes` 应为列表。"));
    }
    let about = &mut snapshot.about;
    (about.format, about.running, about.has_more) =
        ("snapshot".into(), root.get("running").flag(), root.get("hasMore").flag());

    let mut trunk = Trunk::of(std::mem::take(snapshot));
    let mut nested = Vec::new();
    let partial = Some(root.get("partial")).filter(|partial| partial.exists());
    let running = Vec::from_iter(root.get("runningCalls").items());
    let settled = trunk.grow(&Vec::from_iter(nodes.items()), partial, &running, &mut nested);
    *snapshot = trunk.snapshot.clone();
    let mut dispatches = Dispatches::new(snapshot, trunk.ledger, nested);
    dispatches.add(root.get("codeDispatches"));
    Ok(Stages { settled, trunk: trunk.snapshot, nesting: dispatches.nesting })
}

/// Unlike a file, a snapshot that a program made is refused for any mistyped field: its author can mend it.
pub(super) fn strictly<T>(json: &str, read: impl FnOnce(Value) -> Result<T, Error>) -> Result<T, Error> {
    let skim = Skim::of(&json.into()).filter(|skim| skim.root().kind() == Kind::Object);
    let skim =
        skim.ok_or_else(|| error!(Invalid, "`snapshot` should be a JSON object.", "`snapshot` 应为 JSON 对象。"))?;
    let read = read(skim.root())?;
    let mut mistakes = Warnings::default();
    report_mistyped(&skim, None, &mut mistakes);
    mistakes.kept.first().map_or(Ok(read), |mistake| Err(ErrorKind::Invalid.saying(mistake.message.about("snapshot"))))
}
