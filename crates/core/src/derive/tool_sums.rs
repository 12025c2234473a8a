//! Calls summed by tool, in a form that can be added up across runs.

use super::figure::TimeSum;
use super::run::{Run, tool_name};
use super::tools::duration_figure;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ToolSum {
    pub name: String,
    pub calls: usize,
    pub failures: usize,
    pub time: TimeSum,
}

/// Sums by tool, as they are gathered.
#[derive(Default)]
pub struct ToolSums<'a> {
    by_name: FxHashMap<&'a str, ToolSum>,
}

impl<'a> ToolSums<'a> {
    pub fn of_family(run: Run<'a>) -> Self {
        let mut sums = Self::default();
        for id in run.family(None) {
            let node = run.node(id);
            if let Some(call) = node.call() {
                let failures = usize::from(node.failed());
                let time = TimeSum::of(duration_figure(run, id));
                sums.add(tool_name(call), 1, failures, time);
            }
        }
        sums
    }

    pub fn add(&mut self, name: &'a str, calls: usize, failures: usize, time: TimeSum) {
        let sum = self.by_name.entry(name).or_insert_with(|| ToolSum { name: name.into(), ..ToolSum::default() });
        sum.calls += calls;
        sum.failures += failures;
        sum.time += time;
    }

    pub fn longest_first(self) -> Vec<ToolSum> {
        let mut sums: Vec<ToolSum> = self.by_name.into_values().collect();
        sums.sort_by_cached_key(|sum| (Reverse(sum.time.figure()), sum.name.clone()));
        sums
    }
}
