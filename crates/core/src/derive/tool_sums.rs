//! A family's calls summed by tool.

use super::figure::TimeSum;
use super::run::{Run, tool_name};
use super::tools::duration_figure;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ToolSum {
    pub name: String,
    pub calls: usize,
    pub failures: usize,
    pub time: TimeSum,
}

/// The longest comes first.
pub fn tool_sums(run: Run) -> Vec<ToolSum> {
    let mut by_name: FxHashMap<&str, ToolSum> = FxHashMap::default();
    for id in run.family(None) {
        let node = run.node(id);
        let Some(call) = node.call() else { continue };
        let name = tool_name(call);
        let sum = by_name.entry(name).or_insert_with(|| ToolSum { name: name.into(), ..ToolSum::default() });
        sum.calls += 1;
        sum.failures += usize::from(node.failed());
        sum.time += TimeSum::of(duration_figure(run, id));
    }
    let mut sums: Vec<ToolSum> = by_name.into_values().collect();
    sums.sort_by_cached_key(|sum| (Reverse(sum.time.figure()), sum.name.clone()));
    sums
}
