//! Codex's tools.

use crate::json::{Kind, Skim, Value};
use crate::read::edits::{self, Edit, Fate};
use crate::read::vocabulary::{Action, Given, Vocabulary};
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
    given,
};

/// A name this long may have been cut to fit.
const LONGEST_TOOL_NAME: usize = 64;

/// A sub-call is logged by what it did, not as the program asked for it.
fn given<'a>(tool: Option<&str>, call: &Call, arguments: Option<Value<'a>>) -> Option<Given<'a>> {
    let (Some(tool), Some(logged)) = (tool, call.name.as_deref()) else { return Some(Given::Unknown) };
    let script_field = if tool == "exec_command" { "cmd" } else { "command" };
    match (logged, VOCABULARY.action(tool)) {
        ("exec_command", Action::Command) => {
            Some(arguments.and_then(script).map_or(Given::Unknown, |script| Given::Field(script_field, script.name())))
        }
        ("apply_patch", Action::Command) => Some(Given::FieldThat(script_field, may_apply_patch)),
        ("apply_patch", Action::Edit) => {
            // The log has whole paths, and the patch may not.
            let change = arguments.and_then(|changes| changes.only(Kind::Object).fields().next());
            let path = change.map(|change| change.key().to_string()).unwrap_or_default();
            Some(Given::Mention(path.rsplit(['/', '\\']).next().unwrap_or_default().into()))
        }
        ("web_search", _) if tool.starts_with("web_") => Some(Given::Unknown),
        _ if tool.starts_with("mcp__") => {
            let whole = arguments.filter(|arguments| arguments.kind() == Kind::Object);
            let may_be_same = tool.len() >= LONGEST_TOOL_NAME || has_name(tool, logged);
            may_be_same.then(|| whole.map_or(Given::Unknown, Given::Whole))
        }
        _ => (has_name(tool, logged) || has_name(tool, &format!("{logged}_agent"))).then_some(Given::Unknown),
    }
}

/// A program's name for a tool has its namespace before it, and `_` for what a name in JavaScript cannot hold.
fn has_name(tool: &str, logged: &str) -> bool {
    let plain = |name: &str| name.replace(|character: char| !character.is_ascii_alphanumeric(), "_").to_lowercase();
    plain(tool).strip_suffix(&plain(logged)).is_some_and(|namespace| namespace.is_empty() || namespace.ends_with('_'))
}

/// The script of a command that is logged as a shell and its arguments.
fn script(command: Value) -> Option<Value> {
    match command.only(Kind::List).items().take(4).collect::<Vec<_>>()[..] {
        [_, flag, script] if flag.is("-c") || flag.is("-lc") => Some(script),
        _ => None,
    }
}

/// Codex itself applies a patch that is sent as a command, perhaps after a `cd`.
fn may_apply_patch(start: &str, is_whole: bool) -> bool {
    let start = start.trim_start();
    let names = ["apply_patch", "applypatch"];
    let may_follow = start.starts_with("cd") || names.iter().chain(&["cd"]).any(|name| name.starts_with(start));
    names.iter().any(|name| start.contains(name)) || (!is_whole && may_follow)
}

/// The log's own account of a patch has what a deleted file held.
fn edits(call: &Call) -> Vec<Edit> {
    let Some(changes) = call.details.as_ref().and_then(|details| Skim::of(&details.changes)) else {
        return edits::in_arguments(call);
    };
    let of_file = |change: Value| {
        // Older versions name the kind by a key, and newer ones by `type`.
        let tagged = change.only(Kind::Object).fields().next().filter(|_| !change.get("type").exists());
        let (kind, facts) = tagged.map_or((change.get("type").text(), change), |facts| (facts.key(), facts));
        let path = facts.get("move_path").text().or(change.key());
        let content = facts.get("content").text();
        match kind.raw() {
            b"add" => vec![Edit { path, new: content, ..Edit::default() }],
            b"delete" => {
                vec![Edit {
                    path,
                    is_partial: content.is_empty(),
                    old: content,
                    fate: Fate::Deleted,
                    ..Edit::default()
                }]
            }
            _ => {
                let fate = if facts.get("move_path").exists() { Fate::RenamedFrom(change.key()) } else { Fate::Kept };
                edits::with_fate(edits::in_diff(&path, &facts.get("unified_diff").name()), &path, fate)
            }
        }
    };
    changes.root().fields().flat_map(of_file).collect()
}
