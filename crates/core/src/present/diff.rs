//! An edit as lines removed and added, with marks on what changed inside them.

use super::payload::inert;
use crate::derive::changes::{LineCounts, changed_files, sides, with_endings};
use crate::derive::{Key, Run, diff};
use crate::pace::Pace;
use crate::phrase::Words;
use crate::read::edits::{Edit, Fate};
use serde::Serialize;
use similar::{DiffOp, DiffTag, DiffableStr, diff_ratio, group_diff_ops};

const LINES_OF_CONTEXT: usize = 3;
const MOST_WORDS_COMPARED: usize = 4000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    Kept,
    Removed,
    Added,
    /// Lines that did not change are left out here.
    Gap,
}

/// Its pieces each say whether they are what changed.
#[derive(Clone, Debug, PartialEq)]
pub struct Line(pub Change, pub Vec<(String, bool)>);

/// `None` if the edit is too large to compare.
pub fn lines(edit: &Edit) -> Option<Vec<Line>> {
    let [old, new] = sides(edit)?;
    let operations = diff::of_texts(&with_endings(&old), &with_endings(&new));
    let [old, new] = [&old, &new].map(|side| Vec::from_iter(side.lines()));
    let mut lines = Vec::new();
    for (place, group) in group_diff_ops(operations, LINES_OF_CONTEXT).into_iter().enumerate() {
        lines.extend((place > 0).then(|| Line(Change::Gap, Vec::new())));
        for (tag, before, after) in group.iter().map(DiffOp::as_tag_tuple) {
            match tag {
                DiffTag::Equal => {
                    lines.extend(old[before].iter().map(|line| Line(Change::Kept, vec![(inert(line), false)])))
                }
                _ => lines.extend(replaced([&old[before], &new[after]])),
            }
        }
    }
    Some(lines)
}

/// What the lines of a diff do not show.
pub fn remarks(edit: &Edit) -> Vec<Words> {
    let mut remarks = Vec::new();
    if edit.fate == Fate::Deleted {
        remarks.push(Words("The file was deleted.", "文件已删除。"));
    }
    if edit.is_partial && edit.old.is_empty() {
        remarks.push(Words("The log does not show what the file held before.", "日志未显示文件此前的内容。"));
    } else if edit.is_partial {
        remarks
            .push(Words("The log does not show in how many places this was replaced.", "日志未显示共替换了多少处。"));
    }
    let Some([old, new]) = sides(edit).filter(|sides| sides.iter().all(|side| !side.is_empty())) else {
        return remarks;
    };
    match (old.contains("\r\n"), new.contains("\r\n")) {
        (true, false) => remarks.push(Words("The line endings changed from CRLF to LF.", "换行符由 CRLF 改为 LF。")),
        (false, true) => remarks.push(Words("The line endings changed from LF to CRLF.", "换行符由 LF 改为 CRLF。")),
        _ => {}
    }
    match (old.ends_with('\n'), new.ends_with('\n')) {
        (false, true) => remarks.push(Words("A newline was added at the end.", "末尾新增了换行符。")),
        (true, false) => remarks.push(Words("The newline at the end was removed.", "末尾的换行符已删除。")),
        _ => {}
    }
    remarks
}

/// Lines that were removed, and those that were added in their place. Words are marked if at least half stayed.
fn replaced(sides: [&[&str]; 2]) -> Vec<Line> {
    let words = sides
        .map(|lines| Vec::from_iter(lines.iter().flat_map(|line| line.tokenize_words().into_iter().chain(["\n"]))));
    let operations = if words[0].len() + words[1].len() <= MOST_WORDS_COMPARED {
        diff::of_texts(&words[0], &words[1])
    } else {
        Vec::new()
    };
    let is_alike = diff_ratio(&operations, words[0].len(), words[1].len()) >= 0.5;
    let mut lines = Vec::new();
    let mut pieces = Vec::<(String, bool)>::new();
    for (side, change) in [Change::Removed, Change::Added].into_iter().enumerate() {
        let mut is_changed = vec![false; words[side].len()];
        for (_, before, after) in
            operations.iter().map(DiffOp::as_tag_tuple).filter(|(tag, ..)| is_alike && *tag != DiffTag::Equal)
        {
            is_changed[if side == 0 { before } else { after }].fill(true);
        }
        for (word, is_changed) in words[side].iter().zip(is_changed) {
            match pieces.last_mut() {
                _ if *word == "\n" => lines.push(Line(change, std::mem::take(&mut pieces))),
                Some((text, was_changed)) if *was_changed == is_changed => *text += &inert(word),
                _ => pieces.push((inert(word), is_changed)),
            }
        }
    }
    lines
}

/// A changed file, as the Changes panel lists it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FileLine {
    pub path: String,
    pub counts: LineCounts,
    pub is_deleted: bool,
    pub renamed_from: Option<String>,
    pub calls: Vec<Key>,
}

impl FileLine {
    pub async fn all_of(run: Run<'_>, pace: &Pace<'_>) -> Vec<Self> {
        let files = changed_files(run, run.family(None), pace).await.into_iter();
        files
            .map(|file| Self {
                path: file.path,
                counts: file.counts,
                is_deleted: file.is_deleted,
                renamed_from: file.renamed_from,
                calls: file.calls.iter().map(|id| run.outline()[*id].key).collect(),
            })
            .collect()
    }
}
