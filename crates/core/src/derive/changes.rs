//! The files that a run wrote or edited. What shell commands changed is in no log.

use super::{Run, diff};
use crate::json::Text;
use crate::pace::Pace;
use crate::read::edits::{Edit, FileStatus};
use crate::read::vocabulary::Action;
use crate::snapshot::{Node, NodeId};
use rustc_hash::FxHashMap;
use similar::DiffTag;
use std::iter::Sum;
use std::ops::AddAssign;

/// An edit whose two sides together are longer than these is not compared, since that takes quadratic time.
const LARGEST_COMPARED_BYTES: usize = 200_000;
const LARGEST_COMPARED_LINES: usize = 4000;
/// Paths are cut at this length, so a path must be cut alike before it is compared with a changed file's.
pub const LONGEST_PATH_BYTES: usize = 4096;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LineCounts {
    pub added: usize,
    pub removed: usize,
    /// The true counts may be higher.
    pub is_partial: bool,
}

impl AddAssign for LineCounts {
    fn add_assign(&mut self, other: Self) {
        self.added += other.added;
        self.removed += other.removed;
        self.is_partial |= other.is_partial;
    }
}

impl Sum for LineCounts {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        let mut sum = Self::default();
        for counts in all {
            sum += counts;
        }
        sum
    }
}

impl LineCounts {
    pub fn of(edit: &Edit) -> Self {
        if edit.old.is_empty() {
            return Self::from_lengths(edit);
        }
        let Some([old, new]) = comparable_sides(edit) else { return Self::from_lengths(edit) };
        let mut counts = Self { is_partial: edit.is_partial, ..Self::default() };
        for operation in diff::of_texts(&lines_with_endings(&old), &lines_with_endings(&new)) {
            if operation.tag() != DiffTag::Equal {
                counts.added += operation.new_range().len();
                counts.removed += operation.old_range().len();
            }
        }
        counts
    }

    /// Without a comparison, only the difference between the two sides' lengths is certain.
    fn from_lengths(edit: &Edit) -> Self {
        let old = count_lines(&edit.old);
        let new = count_lines(&edit.new);
        let has_both_sides = old > 0 && new > 0;
        Self {
            added: new.saturating_sub(old),
            removed: old.saturating_sub(new),
            is_partial: edit.is_partial || has_both_sides,
        }
    }
}

fn count_lines(text: &Text) -> usize {
    text.bytes().split_inclusive(|byte| *byte == b'\n').count()
}

/// An edit's old and new text, if they are small enough to compare. Each ends in a newline, unless that is what changed.
pub fn comparable_sides(edit: &Edit) -> Option<[String; 2]> {
    if edit.old.raw().len() + edit.new.raw().len() > LARGEST_COMPARED_BYTES {
        return None;
    }
    let mut old = edit.old.to_string();
    let mut new = edit.new.to_string();
    if !old.ends_with('\n') && !new.ends_with('\n') {
        for side in [&mut old, &mut new] {
            if !side.is_empty() {
                side.push('\n');
            }
        }
    }
    let lines = old.lines().count() + new.lines().count();
    (lines <= LARGEST_COMPARED_LINES).then_some([old, new])
}

/// A text's lines as they are compared, so that a change of their endings counts.
pub(crate) fn lines_with_endings(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

/// What a call asks to change, whether or not it did.
pub fn edits(run: Run, id: NodeId) -> Vec<Edit> {
    let Some(call) = run.node(id).call() else { return Vec::new() };
    if run.action(call) == Action::Edit { (run.vocabulary(call).edits)(call) } else { Vec::new() }
}

/// A path from the agent's working folder, if it lies beneath that.
pub fn relative_path(run: Run, path: &str) -> String {
    let folder = run.snapshot.about.folder.start(LONGEST_PATH_BYTES);
    let folder = folder.trim_end_matches(['/', '\\']);
    let within_folder = if folder.is_empty() { None } else { path.strip_prefix(folder) };
    let shortened = match within_folder {
        Some("" | "/") => Some("."),
        Some(rest) => rest.strip_prefix(['/', '\\']),
        None => path.strip_prefix("./").filter(|rest| !rest.is_empty()),
    };
    shortened.unwrap_or(path).into()
}

#[derive(Clone, Debug, PartialEq)]
pub struct ChangedFile {
    pub path: String,
    pub counts: LineCounts,
    /// The last change deleted the file.
    pub is_deleted: bool,
    pub renamed_from: Option<String>,
    pub calls: Vec<NodeId>,
}

impl ChangedFile {
    fn new(path: String) -> Self {
        Self { path, counts: LineCounts::default(), is_deleted: false, renamed_from: None, calls: Vec::new() }
    }

    fn add_edit(&mut self, run: Run, call: NodeId, edit: &Edit) {
        self.counts += LineCounts::of(edit);
        self.is_deleted = edit.file_status == FileStatus::Deleted;
        if let FileStatus::RenamedFrom(old_path) = &edit.file_status {
            self.renamed_from = Some(relative_path(run, &old_path.start(LONGEST_PATH_BYTES)));
        }
        if self.calls.last() != Some(&call) {
            self.calls.push(call);
        }
    }
}

/// The files that some calls changed, in the order of their first change.
pub(crate) async fn changed_files(
    run: Run<'_>,
    nodes: impl Iterator<Item = NodeId>,
    pace: &Pace<'_>,
) -> Vec<ChangedFile> {
    let mut files = Vec::new();
    let mut index_by_path = FxHashMap::default();
    for id in nodes.filter(|id| is_successful_call(run.node(*id))) {
        for edit in edits(run, id) {
            let path = relative_path(run, &edit.path.start(LONGEST_PATH_BYTES));
            let index = *index_by_path.entry(path.clone()).or_insert(files.len());
            if index == files.len() {
                files.push(ChangedFile::new(path));
            }
            files[index].add_edit(run, id, &edit);
        }
        pace.tick().await;
    }
    files
}

fn is_successful_call(node: &Node) -> bool {
    let Some(call) = node.call() else { return false };
    let has_settled = node.span.end().is_some() || !call.result.is_empty();
    has_settled && !call.is_error && call.exit_code().is_none()
}
