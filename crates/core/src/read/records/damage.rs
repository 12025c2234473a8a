//! Warns of records that are damaged, and finds where reading can go on.

use crate::Error;
use crate::json::{InputBlock, NESTING_LIMIT, Skim, SkimError};
use crate::phrase::phrase;
use crate::read::limits;
use crate::snapshot::Warnings;
use std::ops::Range;

/// How many objects in a damaged line are tried as the start of a record.
const MOST_RECORD_STARTS: usize = 32;

/// Warns of a record that could not be parsed. `column` is that of the byte at fault, if the record is not just cut off.
pub(super) fn report_fault(
    fault: SkimError,
    line: u32,
    column: Option<usize>,
    warnings: &mut Warnings,
) -> Result<(), Error> {
    match fault {
        SkimError::OutOfMemory => return Err(limits::out_of_memory()),
        SkimError::TooDeep => {
            let error = limits::too_many(NESTING_LIMIT, "levels of nesting", "层嵌套");
            warnings.skip(Some(line), error.message);
        }
        SkimError::Invalid { .. } | SkimError::Unfinished => match column {
            Some(column) => warn_of_invalid_json(line, column, warnings),
            None => warn_of_torn_record(line, warnings),
        },
    }
    Ok(())
}

/// The column of the byte at fault, counted from 1. `None` if the fault is that the line ends.
pub(super) fn column_of(fault: SkimError, block: &[u8], line_start: usize) -> Option<usize> {
    let SkimError::Invalid { at } = fault else { return None };
    if matches!(block.get(at), None | Some(b'\n' | b'\r')) {
        return None;
    }
    Some(at.checked_sub(line_start)? + 1)
}

fn warn_of_invalid_json(line: u32, column: usize, warnings: &mut Warnings) {
    warnings.skip_lazily(Some(line), || {
        phrase!(
            "Not valid JSON at byte {column} of the line; skipped.",
            "该行第 {column} 字节处不是有效的 JSON，已跳过。"
        )
    });
}

pub(super) fn warn_of_torn_record(line: u32, warnings: &mut Warnings) {
    warnings.skip_lazily(Some(line), || {
        phrase!("The record is torn or is not valid JSON; skipped.", "该记录被截断或不是有效的 JSON，已跳过。")
    });
}

pub(super) fn warn_if_invalid_utf8(record: &[u8], line: u32, warnings: &mut Warnings) {
    if simdutf8::basic::from_utf8(record).is_err() {
        warnings.add_doubt_lazily(Some(line), || {
            phrase!("Bytes that are not valid UTF-8 are shown as \u{fffd}.", "无效的 UTF-8 字节显示为 \u{fffd}。")
        });
    }
}

/// The start of a whole record that ends the damaged part of a line: a writer that resumes after a crash appends to
/// the torn line.
pub(super) fn find_appended_record(block: &InputBlock, damaged: Range<usize>, skim: &mut Skim) -> Option<usize> {
    let text_end = damaged.start + block[damaged.clone()].trim_ascii_end().len();
    let search_start = damaged.start + 1;
    let searched = block.get(search_start..damaged.end)?;
    for offset in memchr::memmem::find_iter(searched, b"{\"").take(MOST_RECORD_STARTS) {
        let start = search_start + offset;
        if !is_inner_object(block, start) && skim.parse_within_line(block, start..damaged.end) == Ok(text_end) {
            return Some(start);
        }
    }
    None
}

/// An inner object follows a colon, a comma or a bracket. A record written after a tear seldom does.
fn is_inner_object(block: &[u8], start: usize) -> bool {
    matches!(block[..start], [.., b'"', b':'] | [.., b':', b'['] | [.., b'}', b','])
}
