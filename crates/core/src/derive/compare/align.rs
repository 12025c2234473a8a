//! Pairs two lists of calls: by tool and label, and then what lies between those pairs by tool alone.

use crate::derive::diff;
use crate::pace::Pace;
use similar::DiffOp;

/// A diff's time can grow with the square of its length, so none is given more of a list than this.
const WINDOW: usize = 2000;

/// What a call is paired by.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct CallHashes {
    pub tool_and_label: u64,
    pub tool: u64,
}

/// An index into the base's list and one into the other's. A call with no counterpart has only one.
pub(super) type PairedIndices = [Option<usize>; 2];

/// An index into each of two lists.
#[derive(Clone, Copy, Default, PartialEq)]
struct ListIndices {
    first: usize,
    second: usize,
}

impl ListIndices {
    fn offset_by(self, other: Self) -> Self {
        Self { first: self.first + other.first, second: self.second + other.second }
    }

    fn advanced(self, steps: usize) -> Self {
        Self { first: self.first + steps, second: self.second + steps }
    }

    fn sum(self) -> usize {
        self.first + self.second
    }
}

pub(super) struct Aligner<'a> {
    pub pace: &'a Pace<'a>,
    /// Some list was aligned a window at a time, so there may be pairs that were not found.
    pub is_coarse: bool,
}

impl Aligner<'_> {
    /// The lesser list is always taken first, so that swapping the lists swaps each pair and changes nothing else.
    pub async fn align(&mut self, base: &[CallHashes], other: &[CallHashes]) -> Vec<PairedIndices> {
        let is_swapped = base > other;
        let first = if is_swapped { other } else { base };
        let second = if is_swapped { base } else { other };
        let end = ListIndices { first: first.len(), second: second.len() };
        let matches = self.match_calls(first, second).await;
        let mut pairs = with_unmatched(&matches, end);
        if is_swapped {
            for pair in &mut pairs {
                pair.reverse();
            }
        }
        pairs
    }

    async fn match_calls(&mut self, first: &[CallHashes], second: &[CallHashes]) -> Vec<ListIndices> {
        let by_label = self.match_hashes(&label_hashes(first), &label_hashes(second)).await;
        let end = ListIndices { first: first.len(), second: second.len() };
        let mut matches = Vec::new();
        let mut from = ListIndices::default();
        for next in by_label.into_iter().chain([end]) {
            let first_between = tool_hashes(&first[from.first..next.first]);
            let second_between = tool_hashes(&second[from.second..next.second]);
            let by_tool = self.match_hashes(&first_between, &second_between).await;
            matches.extend(by_tool.into_iter().map(|found| from.offset_by(found)));
            if next != end {
                matches.push(next);
            }
            from = next.advanced(1);
        }
        matches
    }

    /// The indices at which two lists have the same hash, in order.
    async fn match_hashes(&mut self, first: &[u64], second: &[u64]) -> Vec<ListIndices> {
        let head = common_head(first, second);
        let tail = common_tail(&first[head..], &second[head..]);
        let end = ListIndices { first: first.len() - tail, second: second.len() - tail };
        let mut matches = Vec::new();
        push_consecutive(&mut matches, ListIndices::default(), head);
        let mut from = ListIndices { first: head, second: head };
        while from.first < end.first && from.second < end.second {
            let until =
                ListIndices { first: end.first.min(from.first + WINDOW), second: end.second.min(from.second + WINDOW) };
            for operation in diff::of_hashes(&first[from.first..until.first], &second[from.second..until.second]) {
                if let DiffOp::Equal { old_index, new_index, len } = operation {
                    let start = from.offset_by(ListIndices { first: old_index, second: new_index });
                    push_consecutive(&mut matches, start, len);
                }
            }
            let is_last_window = until == end;
            self.is_coarse |= !is_last_window;
            // The next window starts after the last match, unless that would be too little progress.
            let after_last_match = matches.last().map(|last| last.advanced(1));
            from = match after_last_match {
                Some(after) if !is_last_window && after.sum() >= from.sum() + WINDOW / 2 => after,
                _ => until,
            };
            self.pace.pause_if_due().await;
        }
        push_consecutive(&mut matches, end, tail);
        matches
    }
}

fn label_hashes(calls: &[CallHashes]) -> Vec<u64> {
    calls.iter().map(|call| call.tool_and_label).collect()
}

fn tool_hashes(calls: &[CallHashes]) -> Vec<u64> {
    calls.iter().map(|call| call.tool).collect()
}

fn common_head(first: &[u64], second: &[u64]) -> usize {
    first.iter().zip(second).take_while(|(one, other)| one == other).count()
}

fn common_tail(first: &[u64], second: &[u64]) -> usize {
    first.iter().rev().zip(second.iter().rev()).take_while(|(one, other)| one == other).count()
}

fn push_consecutive(matches: &mut Vec<ListIndices>, start: ListIndices, count: usize) {
    matches.extend((0..count).map(|steps| start.advanced(steps)));
}

/// Every index of both lists, in order: the matches, and between them those that have no counterpart.
fn with_unmatched(matches: &[ListIndices], end: ListIndices) -> Vec<PairedIndices> {
    let mut pairs = Vec::new();
    let mut from = ListIndices::default();
    for &next in matches {
        push_unmatched(&mut pairs, from, next);
        pairs.push([Some(next.first), Some(next.second)]);
        from = next.advanced(1);
    }
    push_unmatched(&mut pairs, from, end);
    pairs
}

fn push_unmatched(pairs: &mut Vec<PairedIndices>, from: ListIndices, until: ListIndices) {
    pairs.extend((from.first..until.first).map(|index| [Some(index), None]));
    pairs.extend((from.second..until.second).map(|index| [None, Some(index)]));
}
