//! OpenCode's tools.

use crate::json::Skim;
use crate::read::edits::{self, Edit};
use crate::read::vocabulary::{Action, Vocabulary};
use crate::snapshot::Call;

pub(super) const VOCABULARY: Vocabulary = Vocabulary {
    actions: &[
        (Action::Read, "read list"),
        (Action::Search, "grep glob websearch codesearch"),
        (Action::Edit, "edit multiedit write patch apply_patch"),
        (Action::Command, "bash shell"),
        (Action::Fetch, "webfetch"),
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
    let diff = facts.root().get("diff").name();
    if let ([only], Some(start), Some("edit")) = (&asked[..], diff.find("\n@@"), call.name.as_deref()) {
        return edits::in_hunks(&only.path, diff[start + 1..].lines());
    }
    if facts.root().get("exists").raw() == b"false" {
        asked.iter_mut().for_each(|edit| edit.is_partial = false);
    }
    asked
}
