//! The files that a run wrote or edited. What shell commands changed is in no log.

use super::{Run, diff};
use crate::pace::Pace;
use crate::read::edits::{Edit, Fate};
use crate::read::vocabulary::Action;
use crate::snapshot::NodeId;
use rustc_hash::FxHashMap;
use similar::DiffTag;

/// An edit whose two sides together are longer than this is not compared, since that takes time by the square.
pub(crate) const LARGEST_COMPARED_BYTES: usize = 200_000;
pub(crate) const LARGEST_COMPARED_LINES: usize = 4000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LineCounts {
    pub added: usize,
    pub removed: usize,
    /// The true counts may be higher.
    pub is_partial: bool,
}

impl std::iter::Sum for LineCounts {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::default(), |all, one| Self {
            added: all.added + one.added,
            removed: all.removed + one.removed,
            is_partial: all.is_partial || one.is_partial,
        })
    }
}

/// An edit's two sides, if they are small enough to compare. Each ends in a newline, unless that is what changed.
pub fn sides(edit: &Edit) -> Option<[String; 2]> {
    if edit.old.raw().len() + edit.new.raw().len() > LARGEST_COMPARED_BYTES {
        return None;
    }
    let mut sides = [edit.old.to_string(), edit.new.to_string()];
    if !sides.iter().any(|side| side.ends_with('\n')) {
        sides.iter_mut().filter(|side| !side.is_empty()).for_each(|side| side.push('\n'));
    }
    (sides.iter().map(|side| side.lines().count()).sum::<usize>() <= LARGEST_COMPARED_LINES).then_some(sides)
}

/// A text's lines as they are compared, so that a change of their endings counts.
pub(crate) fn with_endings(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

impl LineCounts {
    pub fn of(edit: &Edit) -> Self {
        let Some([old, new]) = sides(edit).filter(|_| !edit.old.is_empty()) else {
            let [old, new] =
                [&edit.old, &edit.new].map(|side| side.bytes().split_inclusive(|byte| *byte == b'\n').count());
            let is_partial = edit.is_partial || old.min(new) > 0;
            return Self { added: new.saturating_sub(old), removed: old.saturating_sub(new), is_partial };
        };
        let operations = diff::of_texts(&with_endings(&old), &with_endings(&new));
        let changed = operations.iter().filter(|operation| operation.tag() != DiffTag::Equal);
        changed
            .map(|operation| Self {
                added: operation.new_range().len(),
                removed: operation.old_range().len(),
                is_partial: false,
            })
            .chain([Self { is_partial: edit.is_partial, ..Self::default() }])
            .sum()
    }
}

/// What a call asks to change, whether or not it did.
pub fn edits(run: Run, id: NodeId) -> Vec<Edit> {
    let Some(call) = run.node(id).call() else { return Vec::new() };
    match run.meaning(call) {
        (vocabulary, Action::Edit) => (vocabulary.edits)(call),
        _ => Vec::new(),
    }
}

/// A path from the agent's working folder, if it lies beneath that.
pub fn relative(run: Run, path: &str) -> String {
    let folder = run.snapshot.about.folder.start(4096);
    let folder = folder.trim_end_matches(['/', '\\']);
    match path.strip_prefix(folder).filter(|_| !folder.is_empty()) {
        Some("" | "/") => ".",
        Some(rest) => rest.strip_prefix(['/', '\\']).unwrap_or(path),
        None => path.strip_prefix("./").filter(|rest| !rest.is_empty()).unwrap_or(path),
    }
    .into()
}

#[derive(Clone, Debug, PartialEq)]
pub struct ChangedFile {
    pub path: String,
    pub counts: LineCounts,
    /// Its last change deleted it.
    pub is_deleted: bool,
    pub renamed_from: Option<String>,
    pub calls: Vec<NodeId>,
}

/// The files that some calls changed, in the order of their first change.
pub(crate) async fn changed_files(
    run: Run<'_>,
    nodes: impl Iterator<Item = NodeId>,
    pace: &Pace<'_>,
) -> Vec<ChangedFile> {
    let mut files = Vec::<ChangedFile>::new();
    let mut places = FxHashMap::default();
    let has_succeeded = |id: &NodeId| {
        let node = run.node(*id);
        node.call().is_some_and(|call| {
            !call.is_error && call.exit_code().is_none() && (node.span.end().is_some() || !call.result.is_empty())
        })
    };
    for id in nodes.filter(has_succeeded) {
        for edit in edits(run, id) {
            let path = relative(run, &edit.path.start(4096));
            let place = *places.entry(path.clone()).or_insert(files.len());
            files.extend((place == files.len()).then(|| ChangedFile {
                path,
                counts: LineCounts::default(),
                is_deleted: false,
                renamed_from: None,
                calls: Vec::new(),
            }));
            let file = &mut files[place];
            file.counts = [file.counts, LineCounts::of(&edit)].into_iter().sum();
            file.is_deleted = edit.fate == Fate::Deleted;
            if let Fate::RenamedFrom(old) = &edit.fate {
                file.renamed_from = Some(relative(run, &old.start(4096)));
            }
            file.calls.extend((file.calls.last() != Some(&id)).then_some(id));
        }
        pace.tick().await;
    }
    files
}
