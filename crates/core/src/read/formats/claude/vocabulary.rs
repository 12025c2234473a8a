//! Claude Code's tools.

use crate::json::{Skim, Value};
use crate::read::edits::{self, Edit};
use crate::read::vocabulary::{Action, Vocabulary, as_logged};
use crate::snapshot::Call;

pub(super) const VOCABULARY: Vocabulary = Vocabulary {
    actions: &[
        (Action::Read, "Read NotebookRead LS"),
        (Action::Search, "Grep Glob WebSearch ToolSearch"),
        (Action::Edit, "Edit MultiEdit Write NotebookEdit"),
        (Action::Command, "Bash PowerShell"),
        (Action::Fetch, "WebFetch"),
        (Action::Program, "Workflow"),
        (Action::Subagent, "Task Agent"),
    ],
    parallel: "Read NotebookRead LS Grep Glob WebSearch WebFetch Task Agent",
    edits,
    preamble: &["Exit code "],
    given: as_logged,
};

/// The result's own patch knows what was overwritten, and every place where a text was replaced.
fn edits(call: &Call) -> Vec<Edit> {
    let asked = edits::in_arguments_or_new(call, "File created");
    let (Some(first), Some(patch)) =
        (asked.first(), call.details.as_ref().and_then(|details| Skim::of(&details.changes)))
    else {
        return asked;
    };
    let hunk = |hunk: Value| {
        let lines: Vec<_> = hunk.get("lines").items().map(|line| line.name()).collect();
        edits::in_hunks(&first.path, lines.iter().map(|line| &**line))
    };
    patch.root().items().flat_map(hunk).collect()
}
