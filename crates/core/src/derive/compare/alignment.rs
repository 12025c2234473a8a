//! The calls of two runs as one list of rows, each call beside its counterpart.

use super::align::{Aligner, CallHashes, PairedIndices};
use super::change::{AmountChange, ComparedAmount};
use super::digest::{DigestCall, RunDigest};
use crate::pace::Pace;
use serde::Serialize;

/// How many of the largest changes are marked.
const MOST_MARKED: usize = 5;
/// A change is not marked if it is a smaller share than this of the largest.
const SMALLEST_MARKED_SHARE: f64 = 0.05;
/// A sub-call that explains this share of its parent's change, or more, is marked instead of the parent.
const EXPLAINING_SHARE: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Match {
    Same,
    /// The same tool, with another label.
    Changed,
    Added,
    Removed,
}

/// A call of one run, with its counterpart if it has one.
#[derive(Clone, Copy)]
pub struct CallPair<'a> {
    pub depth: usize,
    pub calls: [Option<&'a DigestCall>; 2],
}

impl CallPair<'_> {
    pub fn kind(self) -> Match {
        match self.calls {
            [Some(base), Some(other)] if base.label == other.label => Match::Same,
            [Some(_), Some(_)] => Match::Changed,
            [Some(_), None] => Match::Removed,
            [None, _] => Match::Added,
        }
    }

    /// Whether the runs did something else here, or only one of them failed.
    pub fn diverges(self) -> bool {
        match self.calls {
            [Some(base), Some(other)] => base.label != other.label || base.failed != other.failed,
            _ => true,
        }
    }

    pub fn time(self) -> AmountChange {
        AmountChange(self.calls.map(|call| match call {
            Some(call) => call.time.map(ComparedAmount::from),
            // A call that was not made took no time.
            None => Some(ComparedAmount::default()),
        }))
    }
}

struct AlignmentRow {
    /// Indices into each run's `calls`.
    calls: PairedIndices,
    depth: usize,
    /// The index of the row above this one in the tree.
    parent: Option<usize>,
}

pub struct Alignment {
    rows: Vec<AlignmentRow>,
    pub first_divergence: Option<usize>,
    /// The rows whose time changed most, the largest change first.
    pub largest_changes: Vec<usize>,
    /// Some list was aligned a window at a time, so there may be pairs that were not found.
    pub is_coarse: bool,
}

impl Alignment {
    pub async fn of(runs: [&RunDigest; 2], pace: &Pace<'_>) -> Self {
        let [base, other] = runs;
        let mut aligner = Aligner { pace, is_coarse: false };
        let mut rows = Vec::new();
        // A stack, with the next row in reading order on top.
        let mut pending = Vec::new();
        let outermost = pair_calls(&mut aligner, runs, &base.outermost, &other.outermost).await;
        pending.extend(outermost.into_iter().rev().map(|calls| AlignmentRow { calls, depth: 0, parent: None }));
        while let Some(row) = pending.pop() {
            let [base_call, other_call] = row.calls;
            let depth = row.depth + 1;
            let parent = Some(rows.len());
            rows.push(row);
            pace.tick().await;
            let beneath =
                pair_calls(&mut aligner, runs, sub_calls(base, base_call), sub_calls(other, other_call)).await;
            pending.extend(beneath.into_iter().rev().map(|calls| AlignmentRow { calls, depth, parent }));
        }
        let mut alignment =
            Self { rows, first_divergence: None, largest_changes: Vec::new(), is_coarse: aligner.is_coarse };
        alignment.first_divergence = (0..alignment.len()).find(|index| alignment.row(runs, *index).diverges());
        alignment.largest_changes = alignment.find_largest_changes(runs);
        alignment
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// `runs` must be those that the alignment was made of.
    pub fn row<'a>(&self, runs: [&'a RunDigest; 2], index: usize) -> CallPair<'a> {
        let row = &self.rows[index];
        let [base, other] = runs;
        let [base_call, other_call] = row.calls;
        let calls = [base_call.map(|call| &base.calls[call]), other_call.map(|call| &other.calls[call])];
        CallPair { depth: row.depth, calls }
    }

    fn find_largest_changes(&self, runs: [&RunDigest; 2]) -> Vec<usize> {
        let mut changes: Vec<f64> = (0..self.len()).map(|index| self.time_change(runs, index)).collect();
        // Parents come first, so a row's change has not been cleared yet when it is compared with its parent's.
        for (index, row) in self.rows.iter().enumerate() {
            if let Some(parent) = row.parent
                && changes[parent] != 0.0
                && changes[index] / changes[parent] >= EXPLAINING_SHARE
            {
                changes[parent] = 0.0;
            }
        }
        let size = |index: usize| changes[index].abs();
        let floor = (0..self.len()).map(size).fold(0.0, f64::max) * SMALLEST_MARKED_SHARE;
        let mut largest: Vec<usize> = (0..self.len()).filter(|index| size(*index) > floor).collect();
        largest.sort_by(|first, second| size(*second).total_cmp(&size(*first)));
        largest.truncate(MOST_MARKED);
        largest
    }

    /// In nanoseconds. Where the change is not certain, that of the upper bound stands for it.
    fn time_change(&self, runs: [&RunDigest; 2], index: usize) -> f64 {
        let time = self.row(runs, index).time();
        let certain = time.difference().map(|difference| difference.value);
        certain.or(time.shift_of_upper_bound()).unwrap_or(0.0)
    }
}

fn sub_calls(run: &RunDigest, call: Option<usize>) -> &[usize] {
    match call {
        Some(call) => &run.calls[call].sub_calls,
        None => &[],
    }
}

/// Pairs two lists of sibling calls. Both the lists and the pairs hold indices into their run's `calls`.
async fn pair_calls(
    aligner: &mut Aligner<'_>,
    [base, other]: [&RunDigest; 2],
    base_calls: &[usize],
    other_calls: &[usize],
) -> Vec<PairedIndices> {
    if base_calls.is_empty() && other_calls.is_empty() {
        return Vec::new();
    }
    let mut pairs = aligner.align(&hashes_of(base, base_calls), &hashes_of(other, other_calls)).await;
    for [in_base, in_other] in &mut pairs {
        *in_base = in_base.map(|index| base_calls[index]);
        *in_other = in_other.map(|index| other_calls[index]);
    }
    pairs
}

fn hashes_of(run: &RunDigest, calls: &[usize]) -> Vec<CallHashes> {
    calls.iter().map(|call| run.calls[*call].hashes).collect()
}
