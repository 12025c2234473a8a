//! Gemini CLI's tools.

use crate::json::Skim;
use crate::read::edits::{self, Edit};
use crate::read::vocabulary::{Action, Vocabulary};
use crate::snapshot::Call;

pub(super) const VOCABULARY: Vocabulary = Vocabulary {
    actions: &[
        (Action::Read, "read_file read_many_files list_directory"),
        (Action::Search, "glob grep_search search_file_content"),
        (Action::WebSearch, "google_web_search"),
        (Action::Edit, "replace write_file"),
        (Action::Command, "run_shell_command"),
        (Action::Fetch, "web_fetch"),
        (Action::Subagent, "invoke_agent delegate_to_agent codebase_investigator cli_help generalist"),
    ],
    parallel: "read_file read_many_files list_directory glob grep_search google_web_search web_fetch invoke_agent",
    edits,
    preamble: &[
        "<untrusted_context>",
        "</untrusted_context>",
        "Command: ",
        "Directory: ",
        "Output: (empty)",
        "Process Group PGID: ",
    ],
    ..Vocabulary::NONE
};

/// Prefers the diff that the screen showed, which has what was overwritten, and every occurrence of a replaced text.
fn edits(call: &Call) -> Vec<Edit> {
    let requested = edits::in_arguments_or_new(call, "Successfully created");
    let Some(first) = requested.first() else { return requested };
    let diff = call.details.as_ref().and_then(|details| Skim::of(&details.changes));
    let Some(diff) = diff else { return requested };
    edits::in_diff(&first.path, &diff.root().string())
}
