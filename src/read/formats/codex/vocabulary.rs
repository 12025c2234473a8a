//! Codex's tools.

use crate::json::{Kind, Skim, Value};
use crate::read::edits::{self, Edit};
use crate::read::vocabulary::{Action, Vocabulary};
use crate::snapshot::Call;

pub(super) const VOCABULARY: Vocabulary = Vocabulary {
    actions: &[
        (Action::Read, "read_file view_image list_dir"),
        (Action::Search, "web_search grep_files"),
        (Action::Edit, "apply_patch"),
        (Action::Command, "exec_command shell shell_command local_shell container.exec"),
        (Action::Program, "exec"),
        (Action::Subagent, "spawn_agent"),
    ],
    parallel: "exec_command read_file list_dir grep_files",
    edits,
    preamble: &[
        "Script failed",
        "Script error:",
        "Wall time",
        "Output:",
        "Exit code: ",
        "Chunk ID: ",
        "Command: ",
        "Process exited with",
        "Original token count: ",
    ],
};

/// The log's own account of a patch has what a deleted file held.
fn edits(call: &Call) -> Vec<Edit> {
    let Some(changes) = call.details.as_ref().and_then(|details| Skim::of(&details.changes)) else {
        return edits::in_arguments(call);
    };
    let of_file = |change: Value| {
        // Older versions name the kind by a key, and newer ones by `type`.
        let tagged = change.only(Kind::Object).fields().next().filter(|_| !change.get("type").exists());
        let (kind, facts) = tagged.map_or((change.get("type").text(), change), |facts| (facts.key(), facts));
        let (path, content) = (facts.get("move_path").text().or(change.key()), facts.get("content").text());
        match kind.raw() {
            b"add" => vec![Edit { path, new: content, ..Edit::default() }],
            b"delete" => vec![Edit { path, is_partial: content.is_empty(), old: content, ..Edit::default() }],
            _ => edits::in_hunks(
                &path,
                facts.get("unified_diff").name().lines().skip_while(|line| !line.starts_with("@@")),
            ),
        }
    };
    changes.root().fields().flat_map(of_file).collect()
}
