//! dsh's tools.

use crate::json::{Skim, Value};
use crate::read::edits::{self, Edit};
use crate::read::vocabulary::{Action, Vocabulary, as_logged};
use crate::snapshot::Call;

pub(super) const VOCABULARY: Vocabulary = Vocabulary {
    actions: &[
        (Action::Read, "read read_image"),
        (Action::Search, "grep glob"),
        (Action::WebSearch, "web_search"),
        (Action::Edit, "edit write"),
        (Action::Command, "bash pwsh"),
        (Action::Fetch, "web_fetch"),
        (Action::Program, "run_code workflow"),
        (Action::Subagent, "subagent subagent_fork ralph"),
    ],
    parallel: "read read_image subagent subagent_fork web_search web_fetch",
    edits,
    preamble: &["(no output)", "[stderr]"],
    logged_argument: as_logged,
};

fn edits(call: &Call) -> Vec<Edit> {
    let Some(diffs) = call.details.as_ref().and_then(|details| Skim::of(&details.changes)) else {
        return edits::in_arguments_or_new(call, "Created file");
    };
    diffs.root().items().map(edit_of_diff).collect()
}

fn edit_of_diff(diff: Value) -> Edit {
    Edit {
        path: diff.get("path").text(),
        old: diff.get("oldText").text(),
        new: diff.get("newText").text(),
        ..Edit::default()
    }
}
