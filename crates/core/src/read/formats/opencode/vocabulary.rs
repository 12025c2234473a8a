//! OpenCode's tools.

use crate::json::{Kind, Skim, Value};
use crate::read::edits::{self, Edit, Fate};
use crate::read::vocabulary::{Action, Vocabulary};
use crate::snapshot::Call;

pub(super) const VOCABULARY: Vocabulary = Vocabulary {
    actions: &[
        (Action::Read, "read list"),
        (Action::Search, "grep glob websearch codesearch"),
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

/// The result's own diff knows every place where a text was replaced, and `exists` whether a written file was new.
fn edits(call: &Call) -> Vec<Edit> {
    let mut asked = edits::in_arguments(call);
    let Some(facts) = call.details.as_ref().and_then(|details| Skim::of(&details.changes)) else { return asked };
    let files = facts.root().get("files").only(Kind::List).items();
    if files.clone().any(|file| diff_of(file).exists()) {
        return files.flat_map(of_file).collect();
    }
    let diff = facts.root().get("diff").name();
    if let ([only], true, Some("edit")) = (&asked[..], diff.contains("\n@@"), call.name.as_deref()) {
        return edits::in_diff(&only.path, &diff);
    }
    if facts.root().get("exists").raw() == b"false" {
        asked.iter_mut().for_each(|edit| edit.is_partial = false);
    }
    asked
}

fn diff_of(file: Value) -> Value {
    file.only(Kind::Object).get("patch").or(file.only(Kind::Object).get("diff"))
}

/// A patch is matched loosely, so this is what was applied, and may not be what was asked for.
fn of_file(file: Value) -> Vec<Edit> {
    let old_path = file.get("filePath").or(file.get("file")).text();
    let path = file.get("movePath").text().or(old_path.clone());
    let fate = match &*file.get("type").or(file.get("status")).name() {
        "delete" | "deleted" => Fate::Deleted,
        _ if path != old_path => Fate::RenamedFrom(old_path),
        _ => Fate::Kept,
    };
    edits::with_fate(edits::in_diff(&path, &diff_of(file).name()), &path, fate)
}
