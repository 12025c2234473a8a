//! OpenCode's tools.

use crate::json::{JsonKind, Skim, Value};
use crate::read::edits::{self, Edit, FileStatus};
use crate::read::vocabulary::{Action, Vocabulary};
use crate::snapshot::Call;

pub(super) const VOCABULARY: Vocabulary = Vocabulary {
    actions: &[
        (Action::Read, "read list"),
        (Action::Search, "grep glob"),
        (Action::WebSearch, "websearch codesearch"),
        (Action::Edit, "edit multiedit write patch apply_patch"),
        (Action::Command, "bash shell"),
        (Action::Fetch, "webfetch"),
        (Action::Program, "execute"),
        (Action::Subagent, "task subagent"),
    ],
    parallel: "read list grep glob websearch codesearch webfetch task subagent",
    edits,
    ..Vocabulary::NONE
};

/// The result's own diff shows every replacement that was made, and `exists` shows whether a written file was new.
fn edits(call: &Call) -> Vec<Edit> {
    let mut requested = edits::in_arguments(call);
    let Some(details) = &call.details else { return requested };
    let Some(skim) = Skim::of(&details.changes) else { return requested };
    let changes = skim.root();
    let files = changes.get("files").only(JsonKind::List).items();
    if files.clone().any(|file| diff_of(file).exists()) {
        return files.flat_map(edits_of_file).collect();
    }
    let diff = changes.get("diff").string();
    if let [edit] = &requested[..]
        && call.name.as_deref() == Some("edit")
        && diff.contains("\n@@")
    {
        return edits::in_diff(&edit.path, &diff);
    }
    let is_new_file = changes.get("exists").raw() == b"false";
    if is_new_file {
        for edit in &mut requested {
            edit.is_partial = false;
        }
    }
    requested
}

fn diff_of(file: Value) -> Value {
    let file = file.only(JsonKind::Object);
    file.get("patch").or(file.get("diff"))
}

/// The edits that were applied to a file. A patch is matched loosely, so they may not be those that were asked for.
fn edits_of_file(file: Value) -> Vec<Edit> {
    let old_path = file.get("filePath").or(file.get("file")).text();
    let path = file.get("movePath").text().or(old_path.clone());
    let change_type = file.get("type").or(file.get("status")).string();
    let file_change = if matches!(&*change_type, "delete" | "deleted") {
        FileStatus::Deleted
    } else if path != old_path {
        FileStatus::RenamedFrom(old_path)
    } else {
        FileStatus::Kept
    };
    let applied = edits::in_diff(&path, &diff_of(file).string());
    edits::with_file_status(applied, &path, file_change)
}
