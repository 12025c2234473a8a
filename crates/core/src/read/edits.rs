//! What a call changes in files, from the shapes of argument and patch that agents share.

use crate::json::{Kind, Skim, Text, Value};
use crate::snapshot::Call;

/// The names that agents give to the argument that is a file.
pub(crate) const PATH_KEYS: &[&str] =
    &["file_path", "filePath", "path", "absolute_path", "notebook_path", "file", "filename"];

/// One stretch of a file, before and after.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edit {
    pub path: Text,
    pub old: Text,
    pub new: Text,
    /// More may have changed: the log lacks what was overwritten or deleted, or how often a text was replaced.
    pub is_partial: bool,
    pub fate: Fate,
}

/// What became of the file itself.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Fate {
    #[default]
    Kept,
    Deleted,
    RenamedFrom(Text),
}

/// Says of a file's edits that it was deleted or renamed. If it has none, one with no lines stands for that.
pub(crate) fn with_fate(mut edits: Vec<Edit>, path: &Text, fate: Fate) -> Vec<Edit> {
    if edits.is_empty() && fate != Fate::Kept {
        edits.push(Edit { path: path.clone(), is_partial: fate == Fate::Deleted, ..Edit::default() });
    }
    for edit in &mut edits {
        edit.fate = fate.clone();
    }
    edits
}

/// The first of these fields that is a string.
pub(crate) fn string_among<'a>(object: Value<'a>, keys: &[&str]) -> Value<'a> {
    let mut found = keys.iter().map(|key| object.only(Kind::Object).get(key).only(Kind::String));
    found.find(|value| value.exists()).unwrap_or(object.missing())
}

/// Replacements, a list of them, a whole file's content, or a patch.
pub(crate) fn in_arguments(call: &Call) -> Vec<Edit> {
    let Some(skim) = Skim::of(&call.arguments).filter(|skim| skim.root().kind() == Kind::Object) else {
        return in_patch(&call.arguments.to_string());
    };
    let arguments = skim.root();
    let path = string_among(skim.root(), PATH_KEYS).text();
    let patch = string_among(arguments, &["patch", "patchText", "input"]);
    if patch.exists() {
        return in_patch(&patch.name());
    }
    let edit = |stretch: Value| {
        let old = string_among(stretch, &["old_string", "oldString", "oldText", "old_str"]);
        let new = string_among(
            stretch,
            &["new_string", "newString", "newText", "new_str", "content", "file_text", "new_source"],
        );
        let is_repeated =
            ["replace_all", "replaceAll"].iter().any(|key| stretch.only(Kind::Object).get(key).raw() == b"true");
        (new.exists() && !path.is_empty()).then(|| Edit {
            path: path.clone(),
            old: old.text(),
            new: new.text(),
            is_partial: !old.exists() || is_repeated,
            fate: Fate::Kept,
        })
    };
    arguments.get("edits").only(Kind::List).items().chain([arguments]).filter_map(edit).collect()
}

/// [`in_arguments`], for an agent whose result says so in these words if the file was new.
pub(crate) fn in_arguments_or_new(call: &Call, was_created: &str) -> Vec<Edit> {
    let is_new = call.result.start(2000).contains(was_created);
    in_arguments(call).into_iter().map(|edit| Edit { is_partial: edit.is_partial && !is_new, ..edit }).collect()
}

/// A unified diff of one file, with or without its heading.
pub(crate) fn in_diff(path: &Text, diff: &str) -> Vec<Edit> {
    in_hunks(path, diff.split_terminator('\n').skip_while(|line| !line.starts_with("@@")))
}

/// The lines of a unified diff. Each `@@` begins another stretch.
pub(crate) fn in_hunks<'a>(path: &Text, lines: impl Iterator<Item = &'a str>) -> Vec<Edit> {
    let mut hunks = Vec::new();
    let mut old = String::new();
    let mut new = String::new();
    let mut last_sign = " ";
    for line in lines {
        let (sign, text) = line.split_at_checked(1).unwrap_or((" ", line));
        match sign {
            "@" => hunks.push((std::mem::take(&mut old), std::mem::take(&mut new))),
            "+" | "-" | " " => {
                for side in sides(sign, &mut old, &mut new) {
                    side.extend([text, "\n"]);
                }
                last_sign = sign;
            }
            // "No newline at end of file"
            "\\" => {
                for side in sides(last_sign, &mut old, &mut new) {
                    side.pop();
                }
            }
            _ => {}
        }
    }
    hunks.push((old, new));
    let edit = |(old, new): (String, String)| Edit {
        path: path.clone(),
        old: old.as_str().into(),
        new: new.as_str().into(),
        ..Edit::default()
    };
    hunks.into_iter().filter(|(old, new)| old != new).map(edit).collect()
}

/// The sides that a line with this sign is on.
fn sides<'a>(sign: &str, old: &'a mut String, new: &'a mut String) -> impl Iterator<Item = &'a mut String> + use<'a> {
    [(sign != "+").then_some(old), (sign != "-").then_some(new)].into_iter().flatten()
}

/// The patch that begins `*** Begin Patch`, which several agents' models write.
pub(crate) fn in_patch(patch: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut path = Text::default();
    for part in patch.split("\n*** ") {
        let (head, body) = part.split_once('\n').unwrap_or((part, ""));
        let (verb, name) = head.split_once(": ").unwrap_or((head, ""));
        let fate = match verb {
            "Add File" | "Update File" | "End of File" => Fate::Kept,
            "Delete File" => Fate::Deleted,
            "Move to" => Fate::RenamedFrom(path.clone()),
            _ => continue,
        };
        if verb != "End of File" {
            path = name.trim().into();
        }
        edits.extend(with_fate(in_hunks(&path, body.lines()), &path, fate));
    }
    edits
}
