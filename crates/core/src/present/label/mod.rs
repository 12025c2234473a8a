//! A call on one line, as a person would name it: its file, its command, or what it was for.

mod summary;

use super::payload::{first_text, one_line};
use crate::derive::arguments::{command, first_line_of_code, parsed_arguments, purpose_of_program, task};
use crate::derive::changes::{self, LineCounts, relative_path};
use crate::derive::{Run, failure};
use crate::json::{Text, Value};
use crate::read::edits::{Edit, FileStatus, PATH_KEYS, string_among};
use crate::read::vocabulary::Action;
use crate::snapshot::{Call, NodeId};

/// More than the widest screen shows.
pub(crate) const LABEL_CHARACTERS: usize = 300;
/// An edit of more bytes than this is named, and its lines are not counted.
const LARGEST_COUNTED: usize = 256 << 10;
/// How many paths of an edit are named before its last.
const EARLIER_PATHS_NAMED: usize = 20;
// How much of each text is decoded.
const COMMAND_BYTES: usize = 8 * LABEL_CHARACTERS;
const FOLDER_BYTES: usize = 4096;
/// The arguments that say where a search looks.
const SEARCH_SCOPE_KEYS: &[&str] = &["path", "dir_path", "paths", "glob", "include"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    pub text: String,
    /// Shown after the text. Where there is no room, the path loses its middle and keeps its file name.
    pub path: String,
    pub changed: Option<LineCounts>,
}

/// Counts of lines as they are shown. A count that is not shown is empty.
pub struct LineCountTexts {
    pub added: String,
    pub removed: String,
}

impl Label {
    pub fn of(run: Run, id: NodeId) -> Self {
        let Some(call) = run.node(id).call() else { return Self::default() };
        let action = run.action(call);
        if action == Action::Edit
            && call.arguments.raw().len() <= LARGEST_COUNTED
            && let Some(label) = Self::of_edits(run, id)
        {
            return label;
        }
        let Some(skim) = parsed_arguments(call) else {
            let is_program = action == Action::Program;
            let text = if is_program { first_line_of_code(&call.arguments) } else { call.arguments.clone() };
            return Self::of_text(label_line(&text));
        };
        let arguments = skim.root();
        Self::of_action(run, action, arguments).unwrap_or_else(|| Self::of_any_arguments(run, arguments))
    }

    fn of_text(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    fn of_edits(run: Run, id: NodeId) -> Option<Self> {
        let edits = changes::edits(run, id);
        let mut paths: Vec<String> = edits.iter().map(|edit| edited_path(run, edit)).collect();
        paths.dedup();
        let last_path = paths.pop()?;
        let earlier_paths = paths.iter().take(EARLIER_PATHS_NAMED).map(|path| format!("{path}, "));
        let has_lines =
            |edit: &Edit| !edit.old.is_empty() || !edit.new.is_empty() || edit.file_status == FileStatus::Kept;
        let is_counted = edits.iter().any(has_lines) && !run.node(id).failed();
        let changed = is_counted.then(|| edits.iter().map(LineCounts::of).sum());
        Some(Self { text: earlier_paths.collect(), path: last_path, changed })
    }

    /// `None` if the arguments lack what this kind of call is named by.
    fn of_action(run: Run, action: Action, arguments: Value) -> Option<Self> {
        let text = match action {
            Action::Read | Action::Edit => return Self::of_file(run, arguments),
            Action::Search | Action::WebSearch => return Self::of_search(run, arguments),
            Action::Command => command(arguments).map(|command| command_line(run, &command)),
            Action::Fetch => string_argument(arguments, &["url", "prompt"]),
            Action::Program => purpose_of_program(arguments).map(|purpose| label_line(&purpose)),
            Action::Subagent => task(arguments).map(|task| label_line(&task)),
            Action::Other => None,
        };
        text.map(Self::of_text)
    }

    fn of_file(run: Run, arguments: Value) -> Option<Self> {
        let path = path_argument(run, arguments, PATH_KEYS)?;
        Some(Self { path, ..Self::default() })
    }

    fn of_search(run: Run, arguments: Value) -> Option<Self> {
        let pattern = string_argument(arguments, &["pattern", "query"])?;
        let label = match path_argument(run, arguments, SEARCH_SCOPE_KEYS) {
            Some(scope) if scope != "." => Self { text: pattern + "  ", path: format!("in {scope}"), changed: None },
            _ => Self::of_text(pattern),
        };
        Some(label)
    }

    fn of_any_arguments(run: Run, arguments: Value) -> Self {
        let summary = summary::of_arguments(arguments);
        let line = label_line(&summary.as_str().into());
        Self::of_text(with_relative_paths(run, &line))
    }

    /// `+6` and `−3`. Counts that may be short end in an ellipsis.
    pub fn counts(counts: LineCounts) -> LineCountTexts {
        let LineCounts { added, removed, is_partial } = counts;
        let removed = match removed {
            0 if is_partial => "−?".into(),
            0 => String::new(),
            count if is_partial => format!("−{count}…"),
            count => format!("−{count}"),
        };
        let added = if added > 0 || removed.is_empty() { format!("+{added}") } else { String::new() };
        LineCountTexts { added, removed }
    }

    /// The whole label on one line, after a tool's name.
    pub fn line_after(&self, name: &str) -> String {
        let mut pieces = vec![name.into(), format!("{}{}", self.text, self.path)];
        if let Some(counts) = self.changed {
            let LineCountTexts { added, removed } = Self::counts(counts);
            let counts = format!("{added} {removed}");
            pieces.push(counts.trim().into());
        }
        pieces.retain(|piece| !piece.is_empty());
        pieces.join("  ")
    }
}

fn label_line(text: &Text) -> String {
    one_line(text, LABEL_CHARACTERS)
}

/// A string under one of these keys, on one line. `None` if that line would be empty.
fn string_argument(arguments: Value, keys: &[&str]) -> Option<String> {
    let line = label_line(&string_among(arguments, keys).text());
    if line.is_empty() { None } else { Some(line) }
}

fn path_argument(run: Run, arguments: Value, keys: &[&str]) -> Option<String> {
    string_argument(arguments, keys).map(|path| relative_path(run, &path))
}

/// `a.js`, `old.js → new.js` or `a.js (deleted)`.
pub fn edited_path(run: Run, edit: &Edit) -> String {
    let path = relative_path(run, &label_line(&edit.path));
    match &edit.file_status {
        FileStatus::Kept => path,
        FileStatus::Deleted => format!("{path} (deleted)"),
        FileStatus::RenamedFrom(old) => format!("{} → {path}", relative_path(run, &label_line(old))),
    }
}

/// A command on one line, with ⏎ for each line break. A leading `cd` to the working folder is left out.
fn command_line(run: Run, command: &Text) -> String {
    let start = command.start(COMMAND_BYTES);
    let folder = run.snapshot.about.folder.start(FOLDER_BYTES);
    let rest = start.strip_prefix(&format!("cd {folder} && ")).unwrap_or(&start);
    let joined = rest.trim().replace('\n', " ⏎ ");
    label_line(&joined.as_str().into())
}

/// Makes each word that is a path inside the working folder relative to that folder.
fn with_relative_paths(run: Run, text: &str) -> String {
    let folder = run.snapshot.about.folder.start(FOLDER_BYTES);
    let mut words = Vec::new();
    for word in text.split(' ') {
        let is_inside = folder.len() > 1 && word.starts_with(&folder);
        words.push(if is_inside { relative_path(run, word) } else { word.into() });
    }
    words.join(" ")
}

/// What a failed call says went wrong, on one line.
pub(crate) fn error_line(run: Run, call: &Call) -> String {
    if let Some(reason) = failure::reason(run, call) {
        label_line(&reason.as_str().into())
    } else if let Some(code) = call.exit_code() {
        format!("Exit code {code}")
    } else {
        first_text(call.results(), LABEL_CHARACTERS)
    }
}
