//! Codex's tools.

use crate::json::{JsonKind, Skim, Text, Value};
use crate::read::edits::{self, Edit, FileStatus};
use crate::read::vocabulary::{Action, LoggedArgument, Vocabulary};
use crate::snapshot::Call;

pub(super) const VOCABULARY: Vocabulary = Vocabulary {
    actions: &[
        (Action::Read, "read_file view_image list_dir"),
        (Action::Search, "grep_files"),
        (Action::WebSearch, "web_search"),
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
    logged_argument: argument_in_program,
};

/// A name this long may have been cut to fit.
const LONGEST_TOOL_NAME: usize = 64;
const PATCH_COMMANDS: [&str; 2] = ["apply_patch", "applypatch"];

/// A sub-call is logged by what it did, not as the program asked for it. `tool` is the name in the program.
fn argument_in_program<'a>(
    tool: Option<&str>,
    call: &Call,
    arguments: Option<Value<'a>>,
) -> Option<LoggedArgument<'a>> {
    let Some(tool) = tool else { return Some(LoggedArgument::Unknown) };
    let Some(logged_name) = call.name.as_deref() else { return Some(LoggedArgument::Unknown) };
    let action = VOCABULARY.action(tool);
    let script_field = if tool == "exec_command" { "cmd" } else { "command" };
    match logged_name {
        "exec_command" if action == Action::Command => match arguments.and_then(shell_script) {
            Some(script) => Some(LoggedArgument::Field(script_field, script.string())),
            None => Some(LoggedArgument::Unknown),
        },
        "apply_patch" if action == Action::Command => {
            Some(LoggedArgument::FieldMatching(script_field, may_apply_patch))
        }
        "apply_patch" if action == Action::Edit => Some(LoggedArgument::Mention(first_changed_file_name(arguments))),
        "web_search" if tool.starts_with("web_") => Some(LoggedArgument::Unknown),
        _ if tool.starts_with("mcp__") => {
            let may_be_same = tool.len() >= LONGEST_TOOL_NAME || is_same_tool(tool, logged_name);
            let object = arguments.filter(|arguments| arguments.kind() == JsonKind::Object);
            may_be_same.then(|| object.map_or(LoggedArgument::Unknown, LoggedArgument::Whole))
        }
        _ => {
            let is_same = is_same_tool(tool, logged_name) || is_same_tool(tool, &format!("{logged_name}_agent"));
            is_same.then_some(LoggedArgument::Unknown)
        }
    }
}

/// Only the name, since the log has whole paths and the patch may not.
fn first_changed_file_name(changes: Option<Value>) -> String {
    let first_change = changes.and_then(|changes| changes.only(JsonKind::Object).fields().next());
    let path = first_change.map(|change| change.key().to_string()).unwrap_or_default();
    path.rsplit(['/', '\\']).next().unwrap_or_default().into()
}

/// A program's name for a tool has its namespace before it, and `_` for what a name in JavaScript cannot hold.
fn is_same_tool(name_in_program: &str, logged_name: &str) -> bool {
    let name_in_program = as_identifier(name_in_program);
    let Some(namespace) = name_in_program.strip_suffix(&as_identifier(logged_name)) else { return false };
    namespace.is_empty() || namespace.ends_with('_')
}

fn as_identifier(name: &str) -> String {
    name.replace(|character: char| !character.is_ascii_alphanumeric(), "_").to_lowercase()
}

/// The script of a command that is logged as three words: a shell, its flag and the script.
fn shell_script(command: Value) -> Option<Value> {
    let mut arguments = command.only(JsonKind::List).items().skip(1);
    let flag = arguments.next()?;
    let script = arguments.next()?;
    let is_script = (flag.is("-c") || flag.is("-lc")) && arguments.next().is_none();
    is_script.then_some(script)
}

/// Codex itself applies a patch that is sent as a command, perhaps after a `cd`. `start` is as much of the command as
/// is known.
fn may_apply_patch(start: &str, is_whole: bool) -> bool {
    let start = start.trim_start();
    if PATCH_COMMANDS.iter().any(|name| start.contains(name)) {
        return true;
    }
    let may_be_cd = start.starts_with("cd") || "cd".starts_with(start);
    let may_be_patch_command = PATCH_COMMANDS.iter().any(|name| name.starts_with(start));
    !is_whole && (may_be_cd || may_be_patch_command)
}

/// Prefers the log's own account of a patch, which has what a deleted file held.
fn edits(call: &Call) -> Vec<Edit> {
    let changes = call.details.as_ref().and_then(|details| Skim::of(&details.changes));
    match changes {
        Some(changes) => changes.root().fields().flat_map(edits_of_file).collect(),
        None => edits::in_arguments(call),
    }
}

/// `change` is a field whose key is the file's path.
fn edits_of_file(change: Value) -> Vec<Edit> {
    // Older versions name the kind of change by a key, and newer ones by `type`.
    if let Some(facts) = change.only(JsonKind::Object).fields().next()
        && !change.get("type").exists()
    {
        edits_of_kind(&facts.key(), change.key(), facts)
    } else {
        edits_of_kind(&change.get("type").text(), change.key(), change)
    }
}

fn edits_of_kind(kind: &Text, old_path: Text, facts: Value) -> Vec<Edit> {
    let new_path = facts.get("move_path");
    let path = new_path.text().or(old_path.clone());
    let content = facts.get("content").text();
    match kind.raw() {
        b"add" => vec![Edit { path, new: content, ..Edit::default() }],
        b"delete" => {
            let is_partial = content.is_empty();
            vec![Edit { path, is_partial, old: content, file_status: FileStatus::Deleted, ..Edit::default() }]
        }
        _ => {
            let in_diff = edits::in_diff(&path, &facts.get("unified_diff").string());
            let file_change = if new_path.exists() { FileStatus::RenamedFrom(old_path) } else { FileStatus::Kept };
            edits::with_file_status(in_diff, &path, file_change)
        }
    }
}
