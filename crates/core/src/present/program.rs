//! A program's lines, each with the sub-calls that it may have made and their time.

use super::duration;
use crate::derive::program::{self, SubCallLines};
use crate::derive::{Key, Run};
use crate::json::Text;
use crate::pace::Pace;
use crate::snapshot::{Bound, Interval, Length, NodeId};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// A longer program is shown without its calls.
const MAX_SOURCE_BYTES: usize = 32 << 10;

/// The sub-calls that one line may have made.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LineCalls {
    pub calls: Vec<Key>,
    /// `3× 1.2s`, with `≤` if some of the calls may be another line's.
    pub figures: String,
    /// The line's fraction of the time of all the program's sub-calls.
    pub share: f64,
}

impl LineCalls {
    fn of(run: Run, calls: &[NodeId], sites: &SubCallLines, program_length: Length) -> Self {
        let is_ambiguous = calls.iter().any(|id| sites.lines(*id).len() > 1);
        let mut bound = if is_ambiguous { Bound::AtMost } else { Bound::Exact };
        for id in calls {
            let is_measured = run.node(*id).span.measured().is_some();
            let call_bound = if is_measured { run.bound(*id) } else { Bound::AtLeast };
            bound = bound.and(call_bound);
        }
        let length = covered_length(run, calls);
        let time = match length {
            Some(length) => duration::bounded(length, bound),
            None => duration::DASH.into(),
        };
        // A bar would make a held call look slow.
        let all_are_held = calls.iter().all(|id| run.holder(*id).is_some());
        let share = match length {
            Some(length) if !all_are_held => length.share_of(program_length),
            _ => 0.0,
        };
        let count_sign = if is_ambiguous { "≤" } else { "" };
        Self {
            calls: calls.iter().map(|id| run.outline()[*id].key).collect(),
            figures: format!("{count_sign}{}× {time}", calls.len()),
            share,
        }
    }
}

/// How long at least one of the calls was running. `None` if none was measured.
fn covered_length(run: Run, calls: &[NodeId]) -> Option<Length> {
    let measured = calls.iter().filter_map(|id| run.node(*id).span.measured()).collect();
    let merged = Interval::merged(measured, 0);
    if merged.is_empty() {
        return None;
    }
    Some(merged.into_iter().map(Interval::length).sum())
}

/// A program's sub-calls, by the line that may have made them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LineProfile {
    pub program: Option<Key>,
    /// By line, from 1.
    pub lines: BTreeMap<u32, LineCalls>,
    /// How many sub-calls fit no line.
    pub unmatched: usize,
}

#[derive(Clone, PartialEq)]
pub struct ProgramSource {
    /// The call that ran the program.
    pub call: Key,
    pub source: Text,
}

/// The program that a row is, or is a sub-call of, if it has any sub-calls.
pub fn program_at(run: Run, id: NodeId) -> Option<ProgramSource> {
    let node = run.node(id);
    let itself = node.links.first_child.is_some().then_some(id);
    for call in [itself, node.links.parent].into_iter().flatten() {
        let Some(source) = program::source(run, call) else { continue };
        if source.raw().len() > MAX_SOURCE_BYTES {
            return None;
        }
        return Some(ProgramSource { call: run.outline()[call].key, source });
    }
    None
}

impl LineProfile {
    /// The lines that may have made a sub-call.
    pub fn lines_of(&self, call: Key) -> Vec<u32> {
        let lines = self.lines.iter().filter(|(_, line)| line.calls.contains(&call));
        lines.map(|(number, _)| *number).collect()
    }

    pub async fn of(run: Run<'_>, key: Key, pace: &Pace<'_>) -> Self {
        let mut profile = Self { program: Some(key), ..Self::default() };
        let Some(program) = run.outline().find(key) else { return profile };
        let Some(sites) = SubCallLines::paced(run, program, pace).await else {
            profile.unmatched = run.outline().calls_beneath(program);
            return profile;
        };
        let mut calls_by_line: FxHashMap<u32, Vec<NodeId>> = FxHashMap::default();
        let sub_calls = run.snapshot.children(Some(program)).filter(|id| run.node(*id).call().is_some());
        for sub_call in sub_calls {
            let lines = sites.lines(sub_call);
            if lines.is_empty() {
                profile.unmatched += 1;
            }
            for line in lines {
                calls_by_line.entry(*line).or_default().push(sub_call);
            }
            pace.tick().await;
        }
        let program_length = run.index.extent(program, None).map(Interval::length).unwrap_or_default();
        for (line, calls) in calls_by_line {
            profile.lines.insert(line, LineCalls::of(run, &calls, &sites, program_length));
            pace.pause_if_due().await;
        }
        profile
    }
}
