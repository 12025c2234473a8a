//! Claude Code's tools.

use crate::json::{Skim, Text, Value};
use crate::read::edits::{self, Edit};
use crate::read::vocabulary::{Action, Vocabulary, as_logged};
use crate::snapshot::Call;

pub(super) const VOCABULARY: Vocabulary = Vocabulary {
    actions: &[
        (Action::Read, "Read NotebookRead LS"),
        (Action::Search, "Grep Glob ToolSearch"),
        (Action::WebSearch, "WebSearch"),
        (Action::Edit, "Edit MultiEdit Write NotebookEdit"),
        (Action::Command, "Bash PowerShell"),
        (Action::Fetch, "WebFetch"),
        (Action::Program, "Workflow"),
        (Action::Subagent, "Task Agent"),
    ],
    parallel: "Read NotebookRead LS Grep Glob WebSearch WebFetch Task Agent",
    edits,
    preamble: &["Exit code "],
    logged_argument: as_logged,
};

/// Prefers the result's own patch, which has what was overwritten, and every occurrence of a text that was replaced.
fn edits(call: &Call) -> Vec<Edit> {
    let requested = edits::in_arguments_or_new(call, "File created");
    let Some(first) = requested.first() else { return requested };
    let patch = call.details.as_ref().and_then(|details| Skim::of(&details.changes));
    let Some(patch) = patch else { return requested };
    patch.root().items().flat_map(|hunk| edits_in_hunk(&first.path, hunk)).collect()
}

fn edits_in_hunk(path: &Text, hunk: Value) -> Vec<Edit> {
    let lines: Vec<_> = hunk.get("lines").items().map(Value::string).collect();
    edits::in_hunks(path, lines.iter().map(|line| &**line))
}
