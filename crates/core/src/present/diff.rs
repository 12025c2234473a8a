//! An edit as lines removed and added, with marks on what changed inside them.

use super::payload::escape_controls;
use crate::derive::changes::{LineCounts, changed_files, comparable_sides, lines_with_endings};
use crate::derive::{Key, Run, diff};
use crate::pace::Pace;
use crate::phrase::Words;
use crate::read::edits::{Edit, FileStatus};
use serde::Serialize;
use similar::{DiffOp, DiffTag, DiffableStr, diff_ratio, group_diff_ops};

const LINES_OF_CONTEXT: usize = 3;
const MOST_WORDS_COMPARED: usize = 4000;
/// Changed words are marked only if at least this share of the words stayed.
const LEAST_SHARE_KEPT: f32 = 0.5;
/// Stands after each line in a list of words.
const LINE_END: &str = "\n";

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum DiffLineKind {
    Kept,
    Removed,
    Added,
    /// Lines that did not change are left out here.
    Gap,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DiffLine {
    pub kind: DiffLineKind,
    pub pieces: Vec<DiffPiece>,
}

/// Neighbouring words of a line that all changed, or all stayed.
#[derive(Clone, Debug, PartialEq)]
pub struct DiffPiece {
    pub text: String,
    pub is_changed: bool,
}

/// `None` if the edit is too large to compare.
pub fn lines(edit: &Edit) -> Option<Vec<DiffLine>> {
    let [old, new] = comparable_sides(edit)?;
    let operations = diff::of_texts(&lines_with_endings(&old), &lines_with_endings(&new));
    let old_lines: Vec<&str> = old.lines().collect();
    let new_lines: Vec<&str> = new.lines().collect();
    let mut lines = Vec::new();
    for (index, group) in group_diff_ops(operations, LINES_OF_CONTEXT).into_iter().enumerate() {
        if index > 0 {
            lines.push(DiffLine { kind: DiffLineKind::Gap, pieces: Vec::new() });
        }
        for (tag, old_range, new_range) in group.iter().map(DiffOp::as_tag_tuple) {
            if tag == DiffTag::Equal {
                lines.extend(old_lines[old_range].iter().map(|line| kept_line(line)));
            } else {
                lines.extend(replaced_lines(&old_lines[old_range], &new_lines[new_range]));
            }
        }
    }
    Some(lines)
}

/// What the lines of a diff do not show.
pub fn remarks(edit: &Edit) -> Vec<Words> {
    let mut remarks = Vec::new();
    if edit.file_status == FileStatus::Deleted {
        remarks.push(Words("The file was deleted.", "文件已删除。"));
    }
    if edit.is_partial && edit.old.is_empty() {
        remarks.push(Words("The log does not show what the file held before.", "日志未显示文件此前的内容。"));
    } else if edit.is_partial {
        remarks
            .push(Words("The log does not show in how many places this was replaced.", "日志未显示共替换了多少处。"));
    }
    if let Some([old, new]) = comparable_sides(edit)
        && !old.is_empty()
        && !new.is_empty()
    {
        remarks.extend(line_ending_remark(&old, &new));
        remarks.extend(last_newline_remark(&old, &new));
    }
    remarks
}

fn line_ending_remark(old: &str, new: &str) -> Option<Words> {
    let had_crlf = old.contains("\r\n");
    let has_crlf = new.contains("\r\n");
    if had_crlf == has_crlf {
        None
    } else if had_crlf {
        Some(Words("The line endings changed from CRLF to LF.", "换行符由 CRLF 改为 LF。"))
    } else {
        Some(Words("The line endings changed from LF to CRLF.", "换行符由 LF 改为 CRLF。"))
    }
}

fn last_newline_remark(old: &str, new: &str) -> Option<Words> {
    let had_newline = old.ends_with('\n');
    let has_newline = new.ends_with('\n');
    if had_newline == has_newline {
        None
    } else if has_newline {
        Some(Words("A newline was added at the end.", "末尾新增了换行符。"))
    } else {
        Some(Words("The newline at the end was removed.", "末尾的换行符已删除。"))
    }
}

fn kept_line(text: &str) -> DiffLine {
    let piece = DiffPiece { text: escape_controls(text), is_changed: false };
    DiffLine { kind: DiffLineKind::Kept, pieces: vec![piece] }
}

/// The lines that were removed, and then the lines that replaced them.
fn replaced_lines(old_lines: &[&str], new_lines: &[&str]) -> Vec<DiffLine> {
    let old_words = words_of(old_lines);
    let new_words = words_of(new_lines);
    let can_compare = old_words.len() + new_words.len() <= MOST_WORDS_COMPARED;
    let operations = if can_compare { diff::of_texts(&old_words, &new_words) } else { Vec::new() };

    let mut is_removed = vec![false; old_words.len()];
    let mut is_added = vec![false; new_words.len()];
    if diff_ratio(&operations, old_words.len(), new_words.len()) >= LEAST_SHARE_KEPT {
        for (tag, old_range, new_range) in operations.iter().map(DiffOp::as_tag_tuple) {
            if tag != DiffTag::Equal {
                is_removed[old_range].fill(true);
                is_added[new_range].fill(true);
            }
        }
    }
    let mut lines = lines_of_words(DiffLineKind::Removed, &old_words, &is_removed);
    lines.extend(lines_of_words(DiffLineKind::Added, &new_words, &is_added));
    lines
}

fn words_of<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let mut words = Vec::new();
    for line in lines {
        words.extend(line.tokenize_words());
        words.push(LINE_END);
    }
    words
}

/// Joins words into lines again. Neighbours that are both changed, or both unchanged, make one piece.
fn lines_of_words(kind: DiffLineKind, words: &[&str], is_changed: &[bool]) -> Vec<DiffLine> {
    let mut lines = Vec::new();
    let mut pieces: Vec<DiffPiece> = Vec::new();
    for (&word, &is_changed) in words.iter().zip(is_changed) {
        if word == LINE_END {
            lines.push(DiffLine { kind, pieces: std::mem::take(&mut pieces) });
        } else if let Some(last) = pieces.last_mut()
            && last.is_changed == is_changed
        {
            last.text += &escape_controls(word);
        } else {
            pieces.push(DiffPiece { text: escape_controls(word), is_changed });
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
        let mut lines = Vec::new();
        for file in changed_files(run, run.family(None), pace).await {
            lines.push(Self {
                path: file.path,
                counts: file.counts,
                is_deleted: file.is_deleted,
                renamed_from: file.renamed_from,
                calls: file.calls.iter().map(|id| run.outline()[*id].key).collect(),
            });
        }
        lines
    }
}
