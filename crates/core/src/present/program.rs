//! A program's lines, each with the sub-calls that it may have made and their time.

use super::duration;
use crate::derive::program::{self, Sites};
use crate::derive::{Key, Run};
use crate::json::Text;
use crate::pace::Pace;
use crate::snapshot::{Bound, Interval, Length, NodeId};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// A longer program is shown without its calls.
const LARGEST_PROFILED: usize = 32 << 10;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LineCalls {
    pub calls: Vec<Key>,

    /// `3× 1.2s`, with `≤` if some of the calls may be another line's.
    pub figures: String,
    /// Of the time of all the program's sub-calls.
    pub share: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LineProfile {
    pub program: Option<Key>,
    /// By line, from 1.
    pub lines: BTreeMap<u32, LineCalls>,
    /// How many sub-calls fit no line.
    pub unmatched: usize,
}

/// The program that a row is, or is a sub-call of, if it has any sub-calls.
pub fn program_at(run: Run, id: NodeId) -> Option<(Key, Text)> {
    let parents = [Some(id).filter(|id| run.node(*id).links.first_child.is_some()), run.node(id).links.parent];
    let source = |call: NodeId| Some((run.outline()[call].key, program::source(run, call)?));
    parents.into_iter().flatten().find_map(source).filter(|(_, source)| source.raw().len() <= LARGEST_PROFILED)
}

impl LineProfile {
    /// The lines that may have made a sub-call.
    pub fn lines_of(&self, call: Key) -> Vec<u32> {
        self.lines.iter().filter(|(_, line)| line.calls.contains(&call)).map(|(number, _)| *number).collect()
    }

    pub async fn of(run: Run<'_>, key: Key, pace: &Pace<'_>) -> Self {
        let mut profile = Self { program: Some(key), ..Self::default() };
        let Some(call) = run.outline().find(key) else { return profile };
        let Some(sites) = Sites::paced(run, call, pace).await else {
            return Self { unmatched: run.outline().calls_beneath(call), ..profile };
        };
        let mut by_line: FxHashMap<u32, Vec<NodeId>> = FxHashMap::default();
        for id in run.snapshot.children(Some(call)).filter(|id| run.node(*id).call().is_some()) {
            profile.unmatched += usize::from(sites.lines(id).is_empty());
            sites.lines(id).iter().for_each(|line| by_line.entry(*line).or_default().push(id));
            pace.tick().await;
        }
        let whole = run.index.extent(call, None).map(Interval::length).unwrap_or_default();
        for (line, calls) in by_line {
            let is_unsure = calls.iter().any(|id| sites.lines(*id).len() > 1);
            let times = Interval::merged(calls.iter().filter_map(|id| run.node(*id).span.measured()).collect(), 0);
            let length = (!times.is_empty()).then(|| times.iter().map(|time| time.length()).sum::<Length>());
            let bound_of = |id: &NodeId| run.node(*id).span.measured().map_or(Bound::AtLeast, |_| run.bound(*id));
            let bound =
                calls.iter().map(bound_of).fold(if is_unsure { Bound::AtMost } else { Bound::Exact }, Bound::and);
            let time = length.map_or(duration::DASH.into(), |length| duration::bounded(length, bound));
            // A bar would make a held call look slow.
            let is_held = calls.iter().all(|id| run.holder(*id).is_some());
            let entry = LineCalls {
                figures: format!("{}{}× {time}", if is_unsure { "≤" } else { "" }, calls.len()),
                share: length.filter(|_| !is_held).map_or(0.0, |length| length.share_of(whole)),
                calls: calls.iter().map(|id| run.outline()[*id].key).collect(),
            };
            profile.lines.insert(line, entry);
            pace.breathe().await;
        }
        profile
    }
}
