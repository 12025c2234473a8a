//! All that a comparison needs of one run, so that the run itself can be let go.

use super::change::{Amount, opposite};
use crate::derive::account::{Account, Part, possible};
use crate::derive::cost::{Cost, Prices};
use crate::derive::tools::{Figure, figure};
use crate::derive::totals::{TokenSum, ToolSum, ToolSums};
use crate::derive::{Key, Run};
use crate::hash::{mix, of_bytes};
use crate::pace::Pace;
use crate::snapshot::{Bound, NodeId};
use std::sync::Arc;

pub(crate) struct Call {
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

pub(crate) struct Digest {
    pub time: Option<Amount>,
    /// In the order of [`Part::ALL`].
    pub parts: [Option<Amount>; 8],
    pub tokens: Option<Amount>,
    pub cost: Option<Amount>,
    pub failures: Option<Amount>,
    pub tools: Vec<ToolSum>,
    pub calls: Vec<Call>,
    /// The calls that are beneath no other.
    pub(super) outermost: Vec<usize>,
    /// Records or subagents' logs are missing, so its sums are lower bounds.
    pub is_incomplete: bool,
}

impl Digest {
    pub async fn of(run: Run<'_>, prices: &Prices, label: impl Fn(NodeId) -> String, pace: &Pace<'_>) -> Self {
        let account = Account::of(run, None);
        pace.breathe().await;
        let (tokens, cost) = (TokenSum::of_family(run), Cost::of(run, run.family(None), prices));
        let is_incomplete = cost.missing_logs > 0 || run.snapshot.warnings.skipped > 0 || run.snapshot.about.has_more;
        let is_short = account.is_partial || run.snapshot.about.has_more;
        let failures = run.family(None).filter(|id| run.node(*id).failed()).count();
        pace.breathe().await;
        let mut digest = Self {
            time: account.wall.map(|wall| Amount::new(wall.nanoseconds() as f64, is_short)),
            parts: parts(run, &account, is_short),
            tokens: tokens.count.map(|count| Amount::new(count as f64, tokens.is_at_least || is_incomplete)),
            cost: cost.usd.map(|usd| Amount::new(usd, cost.is_at_least() || is_incomplete)),
            failures: Some(Amount::new(failures as f64, is_incomplete)),
            tools: ToolSums::of_family(run).longest_first(),
            calls: Vec::new(),
            outermost: Vec::new(),
            is_incomplete,
        };
        // The calls around the one at hand, each with the position at which it ends.
        let mut around: Vec<(usize, u32)> = Vec::new();
        for (id, call) in run.family(None).filter_map(|id| Some((id, run.node(id).call()?))) {
            let (row, place) = (&run.outline()[id], digest.calls.len());
            around.truncate(around.partition_point(|(_, end)| *end > row.position));
            match around.last() {
                Some((parent, _)) => digest.calls[*parent].sub_calls.push(place),
                None => digest.outermost.push(place),
            }
            around.push((place, row.end));
            let (tool, label) = (call.name.clone().unwrap_or_default(), label(id));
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
    let (program, tools) = (Part::Program as usize, Part::Tools as usize);
    bounds[Part::Other as usize] = opposite(bounds.into_iter().fold(Bound::Exact, Bound::and));
    bounds[program] = bounds[program].and(opposite(bounds[tools]));
    std::array::from_fn(|part| {
        let bound = if is_short { bounds[part].and(Bound::AtLeast) } else { bounds[part] };
        account.wall.map(|_| Figure { length: account.parts[part], bound }.into())
    })
}
