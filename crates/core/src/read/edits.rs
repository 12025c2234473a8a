//! What a call changes in files, from the shapes of argument and patch that agents share.

use crate::json::{JsonKind, Skim, Text, Value};
use crate::snapshot::Call;

/// The names that agents give to the argument that is a file.
pub(crate) const PATH_KEYS: &[&str] =
    &["file_path", "filePath", "path", "absolute_path", "notebook_path", "file", "filename"];
const PATCH_KEYS: &[&str] = &["patch", "patchText", "input"];
const OLD_TEXT_KEYS: &[&str] = &["old_string", "oldString", "oldText", "old_str"];
const NEW_TEXT_KEYS: &[&str] = &["new_string", "newString", "newText", "new_str", "content", "file_text", "new_source"];
const REPLACE_ALL_KEYS: &[&str] = &["replace_all", "replaceAll"];
/// How much of a result is searched for the words that say that its file is new.
const RESULT_START_BYTES: usize = 2000;

/// One stretch of a file, before and after.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edit {
    pub path: Text,
    pub old: Text,
    pub new: Text,
    /// More may have changed: the log lacks what was overwritten or deleted, or how often a text was replaced.
    pub is_partial: bool,
    pub file_status: FileStatus,
}

/// What became of the file itself.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum FileStatus {
    #[default]
    Kept,
    Deleted,
    RenamedFrom(Text),
}

/// Sets the status on a file's edits. A deleted or renamed file that has no edits gets one with no lines.
pub(crate) fn with_file_status(mut edits: Vec<Edit>, path: &Text, file_status: FileStatus) -> Vec<Edit> {
    if edits.is_empty() && file_status != FileStatus::Kept {
        edits.push(Edit { path: path.clone(), is_partial: file_status == FileStatus::Deleted, ..Edit::default() });
    }
    for edit in &mut edits {
        edit.file_status = file_status.clone();
    }
    edits
}

/// The first of these fields that is a string.
pub(crate) fn string_among<'a>(object: Value<'a>, keys: &[&str]) -> Value<'a> {
    let object = object.only(JsonKind::Object);
    let mut values = keys.iter().map(|key| object.get(key));
    values.find(|value| value.kind() == JsonKind::String).unwrap_or(object.missing())
}

/// The edits in a call's arguments: a replacement, a list of them, a whole file's content, or a patch.
pub(crate) fn in_arguments(call: &Call) -> Vec<Edit> {
    let Some(skim) = Skim::of(&call.arguments).filter(|skim| skim.root().kind() == JsonKind::Object) else {
        return in_patch(&call.arguments.to_string());
    };
    let arguments = skim.root();
    let patch = string_among(arguments, PATCH_KEYS);
    if patch.exists() {
        return in_patch(&patch.string());
    }
    let path = string_among(arguments, PATH_KEYS).text();
    if path.is_empty() {
        return Vec::new();
    }
    let listed = arguments.get("edits").only(JsonKind::List).items();
    let replacements = listed.chain([arguments]);
    replacements.filter_map(|replacement| in_replacement(&path, replacement)).collect()
}

/// The edit in an object that has a new text, and maybe the old text that it replaces.
fn in_replacement(path: &Text, replacement: Value) -> Option<Edit> {
    let new = string_among(replacement, NEW_TEXT_KEYS);
    if !new.exists() {
        return None;
    }
    let old = string_among(replacement, OLD_TEXT_KEYS);
    let replaces_all = REPLACE_ALL_KEYS.iter().any(|key| replacement.get(key).raw() == b"true");
    Some(Edit {
        path: path.clone(),
        old: old.text(),
        new: new.text(),
        is_partial: !old.exists() || replaces_all,
        file_status: FileStatus::Kept,
    })
}

/// [`in_arguments`], for an agent whose result holds `created_words` if the file was new.
pub(crate) fn in_arguments_or_new(call: &Call, created_words: &str) -> Vec<Edit> {
    let mut edits = in_arguments(call);
    let is_new_file = call.result.start(RESULT_START_BYTES).contains(created_words);
    if is_new_file {
        for edit in &mut edits {
            edit.is_partial = false;
        }
    }
    edits
}

/// The edits in a unified diff of one file, with or without its heading.
pub(crate) fn in_diff(path: &Text, diff: &str) -> Vec<Edit> {
    let hunk_lines = diff.split_terminator('\n').skip_while(|line| !line.starts_with("@@"));
    in_hunks(path, hunk_lines)
}

/// The edits in the lines of a unified diff. Each `@@` begins another hunk.
pub(crate) fn in_hunks<'a>(path: &Text, lines: impl Iterator<Item = &'a str>) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut hunk = HunkTexts::default();
    let mut last_sign = " ";
    for line in lines {
        let (sign, text) = line.split_at_checked(1).unwrap_or((" ", line));
        match sign {
            "@" => {
                edits.extend(hunk.into_edit(path));
                hunk = HunkTexts::default();
            }
            "+" | "-" | " " => {
                hunk.change_sides(sign, |side| side.extend([text, "\n"]));
                last_sign = sign;
            }
            // "No newline at end of file"
            "\\" => hunk.change_sides(last_sign, |side| {
                side.pop();
            }),
            _ => {}
        }
    }
    edits.extend(hunk.into_edit(path));
    edits
}

/// The two sides of one hunk of a diff.
#[derive(Default)]
struct HunkTexts {
    old: String,
    new: String,
}

impl HunkTexts {
    /// Changes the sides that a line with this sign is on.
    fn change_sides(&mut self, sign: &str, change: impl Fn(&mut String)) {
        if sign != "+" {
            change(&mut self.old);
        }
        if sign != "-" {
            change(&mut self.new);
        }
    }

    fn into_edit(self, path: &Text) -> Option<Edit> {
        if self.old == self.new {
            return None;
        }
        Some(Edit {
            path: path.clone(),
            old: self.old.as_str().into(),
            new: self.new.as_str().into(),
            ..Edit::default()
        })
    }
}

/// The edits in a patch that begins `*** Begin Patch`, which several agents' models write.
pub(crate) fn in_patch(patch: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut path = Text::default();
    for section in patch.split("\n*** ") {
        let (heading, body) = section.split_once('\n').unwrap_or((section, ""));
        let (verb, name) = heading.split_once(": ").unwrap_or((heading, ""));
        let file_status = match verb {
            "Add File" | "Update File" | "End of File" => FileStatus::Kept,
            "Delete File" => FileStatus::Deleted,
            "Move to" => FileStatus::RenamedFrom(path.clone()),
            _ => continue,
        };
        if verb != "End of File" {
            path = name.trim().into();
        }
        let section_edits = in_hunks(&path, body.lines());
        edits.extend(with_file_status(section_edits, &path, file_status));
    }
    edits
}
