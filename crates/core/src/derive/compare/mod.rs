//! Two runs side by side. Each pair of things is the base's, then the other's.

mod align;
mod change;
mod digest;

pub use change::{Amount, Change, Direction};
pub use digest::{Call, Digest, Measure};

use super::tool_sums::ToolSum;
use crate::pace::Pace;
use align::{Aligner, Pair};
use rustc_hash::FxHashMap;
use serde::Serialize;

const LARGEST_MARKED: usize = 5;
/// A change is not marked if it is a smaller share than this of the largest.
const SMALLEST_SHARE: f64 = 0.05;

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
pub struct Aligned<'a> {
    pub depth: usize,
    pub calls: [Option<&'a Call>; 2],
}

impl Aligned<'_> {
    pub fn kind(self) -> Match {
        match self.calls {
            [Some(base), Some(other)] if base.label == other.label => Match::Same,
            [Some(_), Some(_)] => Match::Changed,
            [Some(_), None] => Match::Removed,
            [None, _] => Match::Added,
        }
    }

    /// The runs did something else here, or only one of them failed.
    pub fn diverges(self) -> bool {
        let [base, other] = self.calls.map(|call| call.map(|call| call.failed));
        self.kind() != Match::Same || base != other
    }

    /// A call that was not made took no time.
    pub fn time(self) -> Change {
        Change(self.calls.map(|call| call.map_or(Some(Amount::default()), |call| call.time.map(Amount::from))))
    }
}

struct Row {
    pair: Pair,
    depth: usize,
    parent: Option<usize>,
}

pub struct Alignment {
    rows: Vec<Row>,
    pub first_divergence: Option<usize>,
    /// The rows whose time changed most, in that order.
    pub largest: Vec<usize>,
    pub is_coarse: bool,
}

impl Alignment {
    pub async fn of(runs: [&Digest; 2], pace: &Pace<'_>) -> Self {
        let mut aligner = Aligner { pace, is_coarse: false };
        let mut rows = Vec::new();
        let mut waiting = Vec::new();
        let mut lists = runs.map(|run| &run.outermost[..]);
        let mut depth = 0;
        loop {
            if lists.iter().any(|list| !list.is_empty()) {
                let marks =
                    [0, 1].map(|side| Vec::from_iter(lists[side].iter().map(|call| runs[side].calls[*call].marks)));
                waiting.extend(aligner.align([&marks[0], &marks[1]]).await.into_iter().rev().map(|pair| Row {
                    pair: [0, 1].map(|side| pair[side].map(|place| lists[side][place])),
                    depth,
                    parent: rows.len().checked_sub(1),
                }));
            }
            let Some(row) = waiting.pop() else { break };
            lists = [0, 1].map(|side| row.pair[side].map_or(&[][..], |call| &runs[side].calls[call].sub_calls));
            depth = row.depth + 1;
            rows.push(row);
            pace.tick().await;
        }
        let mut alignment = Self { rows, first_divergence: None, largest: Vec::new(), is_coarse: aligner.is_coarse };
        alignment.first_divergence = (0..alignment.len()).find(|place| alignment.row(runs, *place).diverges());
        alignment.largest = alignment.largest_changes(runs);
        alignment
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// `runs` are those that it was made of.
    pub fn row<'a>(&self, runs: [&'a Digest; 2], place: usize) -> Aligned<'a> {
        let Row { pair, depth, .. } = self.rows[place];
        Aligned { depth, calls: [0, 1].map(|side| pair[side].map(|call| &runs[side].calls[call])) }
    }

    /// A call gives way to a sub-call that explains half of its change or more.
    fn largest_changes(&self, runs: [&Digest; 2]) -> Vec<usize> {
        let change = |place| self.row(runs, place).time().difference().map_or(0.0, |difference| difference.value);
        let mut changes: Vec<f64> = (0..self.len()).map(change).collect();
        // Parents come first, so a row's change is still there when its own turn comes.
        for (place, parent) in self.rows.iter().enumerate().filter_map(|(place, row)| Some((place, row.parent?))) {
            if changes[parent] != 0.0 && changes[place] / changes[parent] >= 0.5 {
                changes[parent] = 0.0;
            }
        }
        let floor = changes.iter().map(|change| change.abs()).fold(0.0, f64::max) * SMALLEST_SHARE;
        let mut largest: Vec<usize> = (0..self.len()).filter(|place| changes[*place].abs() > floor).collect();
        largest.sort_by(|first, second| changes[*second].abs().total_cmp(&changes[*first].abs()));
        largest.truncate(LARGEST_MARKED);
        largest
    }
}

pub struct ToolChange<'a> {
    pub name: &'a str,
    pub calls: Change,
    pub failures: Change,
    pub time: Change,
}

/// Each tool that either run used, the longest first.
pub(crate) fn tool_changes(runs: [&Digest; 2]) -> Vec<ToolChange<'_>> {
    let mut sums = FxHashMap::<&str, [Option<&ToolSum>; 2]>::default();
    for (side, run) in runs.iter().enumerate() {
        run.tools.iter().for_each(|tool| sums.entry(&tool.name).or_default()[side] = Some(tool));
    }
    let change = |(name, sums): (_, [Option<&ToolSum>; 2])| {
        let of = |read: fn(&ToolSum) -> Option<Amount>| {
            Change([0, 1].map(|side| {
                let amount = sums[side].map_or(Some(Amount::default()), read)?;
                Some(amount.at_least_if(runs[side].totals.gaps.lacks_work()))
            }))
        };
        ToolChange {
            name,
            calls: of(|sum| Some(Amount::exact(sum.calls as f64))),
            failures: of(|sum| Some(Amount::exact(sum.failures as f64))),
            time: of(|sum| sum.time.figure().map(Amount::from)),
        }
    };
    let mut tools: Vec<_> = sums.into_iter().map(change).collect();
    let longest = |tool: &ToolChange| tool.time.0.iter().flatten().map(|time| time.value).fold(0.0, f64::max);
    tools.sort_by(|first, second| longest(second).total_cmp(&longest(first)).then(first.name.cmp(second.name)));
    tools
}
