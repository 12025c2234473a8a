//! How the use of each tool differs between two runs.

use super::change::{AmountChange, ComparedAmount};
use super::digest::RunDigest;
use crate::derive::tool_sums::ToolSum;
use rustc_hash::FxHashMap;

pub struct ToolChange<'a> {
    pub name: &'a str,
    pub calls: AmountChange,
    pub failures: AmountChange,
    pub time: AmountChange,
}

impl<'a> ToolChange<'a> {
    fn of(name: &'a str, sums: [Option<&ToolSum>; 2], runs: [&RunDigest; 2]) -> Self {
        let change_in = |read: fn(&ToolSum) -> Option<ComparedAmount>| {
            AmountChange(std::array::from_fn(|side| amount_in_run(runs[side], sums[side], read)))
        };
        Self {
            name,
            calls: change_in(|sum| Some(ComparedAmount::exact(sum.calls as f64))),
            failures: change_in(|sum| Some(ComparedAmount::exact(sum.failures as f64))),
            time: change_in(|sum| sum.time.figure().map(ComparedAmount::from)),
        }
    }

    fn longer_time(&self) -> f64 {
        let AmountChange(times) = self.time;
        times.iter().flatten().map(|time| time.value).fold(0.0, f64::max)
    }
}

/// Every amount is zero for a tool that the run did not use.
fn amount_in_run(
    run: &RunDigest,
    sum: Option<&ToolSum>,
    read: fn(&ToolSum) -> Option<ComparedAmount>,
) -> Option<ComparedAmount> {
    let amount = match sum {
        Some(sum) => read(sum)?,
        None => ComparedAmount::default(),
    };
    Some(amount.at_least_if(run.totals.gaps.lacks_work()))
}

/// Each tool that either run used, the longest first.
pub(crate) fn tool_changes(runs: [&RunDigest; 2]) -> Vec<ToolChange<'_>> {
    let mut sums_by_name = FxHashMap::<&str, [Option<&ToolSum>; 2]>::default();
    for (side, run) in runs.iter().enumerate() {
        for sum in &run.tools {
            sums_by_name.entry(&sum.name).or_default()[side] = Some(sum);
        }
    }
    let mut changes: Vec<_> = sums_by_name.into_iter().map(|(name, sums)| ToolChange::of(name, sums, runs)).collect();
    changes.sort_by(|first, second| {
        let by_time = second.longer_time().total_cmp(&first.longer_time());
        by_time.then(first.name.cmp(second.name))
    });
    changes
}
