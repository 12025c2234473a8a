//! All that a comparison needs of one run, so that the run itself can be let go.

use super::align::CallHashes;
use super::change::ComparedAmount;
use crate::derive::account::{Account, PART_COUNT, Part};
use crate::derive::cost::Prices;
use crate::derive::figure::Figure;
use crate::derive::tool_sums::{ToolSum, tool_sums};
use crate::derive::tools::duration_figure;
use crate::derive::totals::Totals;
use crate::derive::{Key, Run};
use crate::hash::{mix, of_bytes};
use crate::pace::Pace;
use crate::snapshot::NodeId;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// What a comparison keeps of one call.
pub struct DigestCall {
    pub key: Key,
    /// The row's number, unless the call is a child session's.
    pub number: Option<u32>,
    pub tool: Arc<str>,
    pub label: String,
    pub time: Option<Figure>,
    pub failed: bool,
    pub(super) hashes: CallHashes,
    /// Indices into the run's `calls`.
    pub(super) sub_calls: Vec<usize>,
}

pub struct RunDigest {
    pub totals: Totals,
    /// In the order of [`Part::ALL`].
    pub parts: [Option<ComparedAmount>; PART_COUNT],
    pub tools: Vec<ToolSum>,
    pub calls: Vec<DigestCall>,
    /// The indices of the calls that are beneath no other.
    pub(super) outermost: Vec<usize>,
}

/// One of the four totals that runs are compared by.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Measure {
    Time,
    Tokens,
    Cost,
    Failures,
}

impl Measure {
    pub const ALL: [Self; 4] = [Self::Time, Self::Tokens, Self::Cost, Self::Failures];

    /// Unknown for a log with no work in it, which does not show that nothing failed.
    pub fn of_work(self, totals: &Totals) -> Option<ComparedAmount> {
        if totals.has_work() { self.of(totals) } else { None }
    }

    pub fn of(self, totals: &Totals) -> Option<ComparedAmount> {
        match self {
            Self::Time => totals.time().map(ComparedAmount::from),
            Self::Tokens => totals.tokens().map(ComparedAmount::from),
            Self::Cost => totals.cost(),
            Self::Failures => Some(totals.failures().into()),
        }
    }
}

impl DigestCall {
    fn new(run: Run, id: NodeId, tool: Arc<str>, label: String) -> Self {
        let entry = &run.outline()[id];
        let tool_hash = of_bytes(tool.as_bytes());
        Self {
            key: entry.key,
            number: entry.session.is_none().then_some(entry.number),
            hashes: CallHashes { tool_and_label: mix(tool_hash, of_bytes(label.as_bytes())), tool: tool_hash },
            tool,
            label,
            time: duration_figure(run, id),
            failed: run.node(id).failed(),
            sub_calls: Vec::new(),
        }
    }
}

/// A call that the walk through a run is still beneath.
struct EnclosingCall {
    /// An index into the run's `calls`.
    index: usize,
    /// The position in the outline after the call's last descendant.
    end: u32,
}

impl RunDigest {
    pub async fn of(run: Run<'_>, prices: &Prices, label: impl Fn(NodeId) -> String, pace: &Pace<'_>) -> Self {
        let account = Account::of(run, None);
        pace.pause_if_due().await;
        let totals = Totals::of_family(run, None, &account, prices);
        pace.pause_if_due().await;
        let mut digest = Self {
            totals,
            parts: part_amounts(&account, &totals),
            tools: tool_sums(run),
            calls: Vec::new(),
            outermost: Vec::new(),
        };
        digest.add_calls(run, label, pace).await;
        digest
    }

    async fn add_calls(&mut self, run: Run<'_>, label: impl Fn(NodeId) -> String, pace: &Pace<'_>) {
        let mut enclosing: Vec<EnclosingCall> = Vec::new();
        for id in run.family(None) {
            let Some(call) = run.node(id).call() else { continue };
            let entry = &run.outline()[id];
            let index = self.calls.len();
            let depth = enclosing.partition_point(|outer| outer.end > entry.position);
            enclosing.truncate(depth);
            match enclosing.last() {
                Some(parent) => self.calls[parent.index].sub_calls.push(index),
                None => self.outermost.push(index),
            }
            enclosing.push(EnclosingCall { index, end: entry.end });
            let tool = call.name.clone().unwrap_or_default();
            self.calls.push(DigestCall::new(run, id, tool, label(id)));
            pace.tick().await;
        }
    }
}

fn part_amounts(account: &Account, totals: &Totals) -> [Option<ComparedAmount>; PART_COUNT] {
    if account.wall.is_none() {
        return [None; PART_COUNT];
    }
    Part::ALL.map(|part| Some(totals.part_time(account, part).into()))
}
