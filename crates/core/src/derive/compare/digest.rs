//! All that a comparison needs of one run, so that the run itself can be let go.

use super::change::{Amount, opposite};
use crate::derive::account::{Account, Part, possible};
use crate::derive::cost::Prices;
use crate::derive::figure::Figure;
use crate::derive::tool_sums::{ToolSum, ToolSums};
use crate::derive::tools::figure;
use crate::derive::totals::Totals;
use crate::derive::{Key, Run};
use crate::hash::{mix, of_bytes};
use crate::pace::Pace;
use crate::snapshot::{Bound, NodeId};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

pub struct Call {
    pub key: Key,
    /// Its row's number, unless it is a child session's.
    pub number: Option<u32>,
    pub tool: Arc<str>,
    pub label: String,
    pub time: Option<Figure>,
    pub failed: bool,
    /// Hashes of its tool and label, and of its tool alone.
    pub(super) marks: [u64; 2],
    /// Places in [`Digest::calls`].
    pub(super) sub_calls: Vec<usize>,
}

pub struct Digest {
    pub totals: Totals,
    /// In the order of [`Part::ALL`].
    pub parts: [Option<Amount>; 8],
    pub tools: Vec<ToolSum>,
    pub calls: Vec<Call>,
    /// The calls that are beneath no other.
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
    pub fn of(self, totals: &Totals) -> Option<Amount> {
        match self {
            Self::Time => totals.time().map(Amount::from),
            Self::Tokens => totals.tokens().map(Amount::from),
            Self::Cost => totals.cost(),
            Self::Failures => Some(totals.failures().into()),
        }
    }
}

impl Digest {
    pub async fn of(run: Run<'_>, prices: &Prices, label: impl Fn(NodeId) -> String, pace: &Pace<'_>) -> Self {
        let account = Account::of(run, None);
        pace.breathe().await;
        let totals = Totals::of_family(run, None, &account, prices);
        let is_short = totals.time().is_some_and(|time| time.bound != Bound::Exact);
        pace.breathe().await;
        let mut digest = Self {
            totals,
            parts: parts(run, &account, is_short),
            tools: ToolSums::of_family(run).longest_first(),
            calls: Vec::new(),
            outermost: Vec::new(),
        };
        // The calls around the one at hand, each with the position at which it ends.
        let mut around: Vec<(usize, u32)> = Vec::new();
        for (id, call) in run.family(None).filter_map(|id| Some((id, run.node(id).call()?))) {
            let row = &run.outline()[id];
            let place = digest.calls.len();
            around.truncate(around.partition_point(|(_, end)| *end > row.position));
            match around.last() {
                Some((parent, _)) => digest.calls[*parent].sub_calls.push(place),
                None => digest.outermost.push(place),
            }
            around.push((place, row.end));
            let tool = call.name.clone().unwrap_or_default();
            let label = label(id);
            let tool_mark = of_bytes(tool.as_bytes());
            digest.calls.push(Call {
                key: row.key,
                number: row.session.is_none().then_some(row.number),
                marks: [mix(tool_mark, of_bytes(label.as_bytes())), tool_mark],
                tool,
                label,
                time: figure(run, id),
                failed: run.node(id).failed(),
                sub_calls: Vec::new(),
            });
            pace.tick().await;
        }
        digest
    }
}

/// A part that is made of bounds is a bound, even where the parts add up to an exact time.
fn parts(run: Run, account: &Account, is_short: bool) -> [Option<Amount>; 8] {
    let mut bounds = [Bound::Exact; 8];
    for (id, part) in run.members(None).filter_map(|id| Some((id, Part::of(run, id, None)?))) {
        // A hold adds nothing to its part: the holder fills the same time.
        let own = match run.node(id) {
            node if node.background().is_some() => run.work_bound(id),
            node if node.span.measured().is_some() => node.bound,
            _ if possible(run, id).is_some() => Bound::AtLeast,
            _ => Bound::Exact,
        };
        bounds[part as usize] = bounds[part as usize].and(own);
    }
    // A program has the time that its sub-calls leave, and the last part has what all leave.
    let program = Part::Program as usize;
    let tools = Part::Tools as usize;
    bounds[Part::Other as usize] = opposite(bounds.into_iter().fold(Bound::Exact, Bound::and));
    bounds[program] = bounds[program].and(opposite(bounds[tools]));
    std::array::from_fn(|part| {
        let bound = if is_short { bounds[part].and(Bound::AtLeast) } else { bounds[part] };
        account.wall.map(|_| Figure { value: account.parts[part], bound }.into())
    })
}
