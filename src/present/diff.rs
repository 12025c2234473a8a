//! An edit as lines removed and added, with marks on what changed inside them.

use super::payload::inert;
use crate::derive::changes::{LineCounts, changed_files, sides};
use crate::derive::{Key, Run};
use crate::pace::Pace;
use crate::read::edits::Edit;
use serde::Serialize;
use similar::{ChangeTag, TextDiff};

const LINES_OF_CONTEXT: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Change {
    Kept,
    Removed,
    Added,
    /// Lines that did not change are left out here.
    Gap,
}

/// Its pieces each say whether they are what changed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Line(pub Change, pub Vec<(String, bool)>);

/// `None` if the edit is too large to compare.
pub(crate) fn lines(edit: &Edit) -> Option<Vec<Line>> {
    let [old, new] = sides(edit)?;
    let (diff, mut lines) = (TextDiff::from_lines(&old, &new), Vec::new());
    for (place, group) in diff.grouped_ops(LINES_OF_CONTEXT).iter().enumerate() {
        lines.extend((place > 0).then(|| Line(Change::Gap, Vec::new())));
        for change in group.iter().flat_map(|operation| diff.iter_inline_changes(operation)) {
            let pieces = change
                .iter_strings_lossy()
                .map(|(is_changed, text)| (inert(text.trim_end_matches(['\n', '\r'])), is_changed));
            let kind = match change.tag() {
                ChangeTag::Equal => Change::Kept,
                ChangeTag::Delete => Change::Removed,
                ChangeTag::Insert => Change::Added,
            };
            lines.push(Line(kind, pieces.collect()));
        }
    }
    Some(lines)
}

/// A changed file, as the Changes panel lists it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FileLine {
    pub path: String,
    pub counts: LineCounts,
    pub calls: Vec<Key>,
}

impl FileLine {
    pub async fn all_of(run: Run<'_>, pace: &Pace<'_>) -> Vec<Self> {
        let files = changed_files(run, run.family(None), pace).await.into_iter();
        files
            .map(|file| Self {
                path: file.path,
                counts: file.counts,
                calls: file.calls.iter().map(|id| run.outline()[*id].key).collect(),
            })
            .collect()
    }
}
