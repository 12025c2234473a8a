//! A host's whole snapshot, read afresh.

use super::dispatches::SubCallBuilder;
use super::top_level::TopLevelBuilder;
use crate::error::error;
use crate::json::{JsonKind, Skim, Value};
use crate::read::format::report_mistyped;
use crate::snapshot::{NodeId, Snapshot, Warnings};
use crate::{Error, ErrorKind};
use rustc_hash::FxHashSet;

/// What it takes to go on from a snapshot that has been read.
pub(super) struct BuildState {
    /// The builder after the last node that later entries cannot move to another turn.
    pub checkpoint: TopLevelBuilder,
    /// The snapshot before its sub-calls were added.
    pub top_level: Snapshot,
    /// The calls whose sub-calls came from their own `subCalls`.
    pub nesting_calls: FxHashSet<NodeId>,
}

pub(super) fn build(root: Value, snapshot: &mut Snapshot) -> Result<BuildState, Error> {
    let nodes = root.get("nodes");
    if nodes.kind() != JsonKind::List {
        return Err(error!(Invalid, "The snapshot's `nodes` should be a list.", "快照的 `nodes` 应为列表。"));
    }
    snapshot.about.format = "snapshot".into();
    snapshot.about.running = root.get("running").flag();
    snapshot.about.has_more = root.get("hasMore").flag();

    let nodes: Vec<Value> = nodes.items().collect();
    let partial = root.get("partial");
    let partial = partial.exists().then_some(partial);
    let running_calls: Vec<Value> = root.get("runningCalls").items().collect();
    let mut builder = TopLevelBuilder::new(std::mem::take(snapshot));
    let mut nested = Vec::new();
    let checkpoint = builder.add_entries(&nodes, partial, &running_calls, &mut nested);

    *snapshot = builder.snapshot.clone();
    let mut sub_calls = SubCallBuilder::new(snapshot, builder.tracker, nested);
    sub_calls.add_all(root.get("codeDispatches"));
    Ok(BuildState { checkpoint, top_level: builder.snapshot, nesting_calls: sub_calls.nesting_calls })
}

/// Parses `json` and gives it to `read`. Unlike a file, a snapshot that a program made is refused for any mistyped field:
/// its author can mend it.
pub(super) fn refusing_mistyped<T>(json: &str, read: impl FnOnce(Value) -> Result<T, Error>) -> Result<T, Error> {
    let Some(skim) = Skim::of(&json.into()).filter(|skim| skim.root().kind() == JsonKind::Object) else {
        return Err(error!(Invalid, "`snapshot` should be a JSON object.", "`snapshot` 应为 JSON 对象。"));
    };
    let output = read(skim.root())?;
    let mut mistakes = Warnings::default();
    report_mistyped(&skim, None, &mut mistakes);
    match mistakes.kept.first() {
        Some(mistake) => Err(ErrorKind::Invalid.with_message(mistake.message.about("snapshot"))),
        None => Ok(output),
    }
}
