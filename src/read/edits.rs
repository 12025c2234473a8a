//! What a call changes in files, from the shapes of argument and patch that agents share.

use crate::json::{Kind, Skim, Text, Value};
use crate::snapshot::Call;

/// The names that agents give to the argument that is a file.
pub(crate) const PATH_KEYS: &[&str] =
    &["file_path", "filePath", "path", "absolute_path", "notebook_path", "file", "filename"];

/// One stretch of a file, before and after.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Edit {
    pub path: Text,
    pub old: Text,
    pub new: Text,
    /// More may have changed: the log lacks what was overwritten or deleted, or how often a text was replaced.
    pub is_partial: bool,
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
    let (arguments, path) = (skim.root(), string_among(skim.root(), PATH_KEYS).text());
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
        })
    };
    arguments.get("edits").only(Kind::List).items().chain([arguments]).filter_map(edit).collect()
}

/// [`in_arguments`], for an agent whose result says so in these words if the file was new.
pub(crate) fn in_arguments_or_new(call: &Call, was_created: &str) -> Vec<Edit> {
    let is_new = call.result.start(2000).contains(was_created);
    in_arguments(call).into_iter().map(|edit| Edit { is_partial: edit.is_partial && !is_new, ..edit }).collect()
}

/// The lines of a unified diff. Each `@@` begins another stretch.
pub(crate) fn in_hunks<'a>(path: &Text, lines: impl Iterator<Item = &'a str>) -> Vec<Edit> {
    let mut hunks = vec![(String::new(), String::new())];
    for line in lines {
        let (sign, text) = line.split_at_checked(1).unwrap_or((" ", line));
        match (sign, hunks.last_mut()) {
            ("@", _) => hunks.push(Default::default()),
            ("+" | "-" | " ", Some((old, new))) => {
                for side in [(sign != "+").then_some(old), (sign != "-").then_some(new)].into_iter().flatten() {
                    side.extend([text, "\n"]);
                }
            }
            _ => {}
        }
    }
    let edit = |(old, new): (String, String)| Edit {
        path: path.clone(),
        old: old.as_str().into(),
        new: new.as_str().into(),
        is_partial: false,
    };
    hunks.into_iter().filter(|(old, new)| old != new).map(edit).collect()
}

/// The patch that begins `*** Begin Patch`, which several agents' models write.
pub(crate) fn in_patch(patch: &str) -> Vec<Edit> {
    let files = patch.split("\n*** ").scan(Text::default(), |path, part| {
        let (head, body) = part.split_once('\n').unwrap_or((part, ""));
        let (verb, name) = head.split_once(": ").unwrap_or((head, ""));
        if matches!(verb, "Add File" | "Update File" | "Delete File" | "Move to") {
            *path = name.trim().into();
        }
        Some(match verb {
            "Delete File" => vec![Edit { path: path.clone(), is_partial: true, ..Edit::default() }],
            "Add File" | "Update File" | "Move to" | "End of File" => in_hunks(path, body.lines()),
            _ => Vec::new(),
        })
    });
    files.flatten().collect()
}
