//! The totals of a run, of a part of one, or of many runs. Every output takes its figures from here.

use super::Run;
use super::account::{Account, Part};
use super::cost::{CostByRate, Price, PriceSource, Prices, price};
use super::figure::{Figure, TimeSum, add_known};
use super::gaps::{Gaps, lacks_own_tokens};
use crate::read::agents;
use crate::snapshot::{Bound, Length, NodeId, NoteKind, Usage};
use serde::{Deserialize, Serialize};
use std::iter::Sum;
use std::ops::AddAssign;

/// Sums of what was logged. Each is read through a method, which gives it the bound that the gaps call for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    time: TimeSum,
    /// `None` if no tokens are logged.
    usage: Option<Usage>,
    /// `None` if nothing has a price.
    usd: Option<f64>,
    /// Without fees, and the logged costs of models that no table has.
    pub cost_by_rate: CostByRate,
    requests: u64,
    /// With the sub-calls.
    calls: u64,
    failures: u64,
    failed_calls: u64,
    pub gaps: Gaps,
    /// How many requests cost what the given table says.
    pub priced_as_given: usize,
    /// How many requests cost what their agent logged.
    pub priced_as_logged: usize,
    /// How many requests cost what the model's maker charges, under another provider.
    pub priced_as_makers: usize,
}

/// The tokens of each kind. A count that the log leaves unknown is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TokenFigures {
    pub input: Option<Figure<u64>>,
    pub cache_read: Option<Figure<u64>>,
    pub cache_write: Option<Figure<u64>>,
    pub output: Option<Figure<u64>>,
    pub reasoning: Option<Figure<u64>>,
}

impl Totals {
    /// The totals of the session, a turn or a call, with the child sessions beneath it. The account gives the scope's time.
    pub fn of_family(run: Run, scope: Option<NodeId>, account: &Account, prices: &Prices) -> Self {
        let totals = Self::of_nodes(run, run.family(scope), prices);
        totals.with_time_and_log_gaps(run, scope, account)
    }

    /// The totals of the session without its child sessions.
    pub fn of_session(run: Run, account: &Account, prices: &Prices) -> Self {
        let mut totals = Self::of_nodes(run, run.members(None), prices);
        if agents::has_child_sessions(&run.snapshot.about.format) {
            totals.gaps.missing_logs = 0;
        }
        totals.with_time_and_log_gaps(run, None, account)
    }

    /// The totals of the nodes themselves, and not of what lies beneath them. No time is included.
    pub fn of_nodes(run: Run, nodes: impl Iterator<Item = NodeId>, prices: &Prices) -> Self {
        Self::sum_nodes(run, nodes, |id| price(run, id, prices))
    }

    /// The totals of some of a run's nodes and some of its time, such as one day's.
    pub(super) fn of_slice(run: Run, nodes: &[NodeId], time: Length, whole: &Self, prices: &Prices) -> Self {
        let mut totals = Self::of_nodes(run, nodes.iter().copied(), prices);
        totals.gaps += Gaps::of_log(run);
        totals.time = TimeSum::of(whole.time().map(|whole_time| Figure { value: time, ..whole_time }));
        totals
    }

    /// The tokens of [`Totals::of_nodes`], which need no prices.
    pub fn tokens_of_nodes(run: Run, nodes: impl Iterator<Item = NodeId>) -> Option<Figure<u64>> {
        Self::sum_nodes(run, nodes, |_| None).tokens()
    }

    fn sum_nodes(run: Run, nodes: impl Iterator<Item = NodeId>, price_of: impl Fn(NodeId) -> Option<Price>) -> Self {
        let mut totals = Self::default();
        let mut requests_needing_usage_note = 0;
        let mut has_usage_note = false;
        for id in nodes {
            let node = run.node(id);
            totals.requests += u64::from(node.request().is_some());
            totals.calls += u64::from(node.call().is_some());
            totals.failures += u64::from(node.failed());
            totals.failed_calls += u64::from(node.call().is_some() && node.failed());
            totals.gaps += Gaps::of_node(run, id);
            if let Some(usage) = node.usage().filter(|usage| usage.total() > 0) {
                totals.add_tokens(usage, price_of(id));
            }
            let names_model = node.request().is_some_and(|request| !request.model.is_empty());
            if names_model && node.tokens_are_elsewhere() && lacks_own_tokens(node) {
                requests_needing_usage_note += 1;
            }
            has_usage_note |= node.is_note(NoteKind::Usage);
        }
        if !has_usage_note {
            totals.gaps.unlogged += requests_needing_usage_note;
        }
        totals
    }

    /// Stands for a log that cannot be read, so that a sum with it is a lower bound.
    pub fn of_unreadable_log() -> Self {
        Self { gaps: Gaps { lost_records: 1, ..Gaps::default() }, ..Self::default() }
    }

    fn add_tokens(&mut self, usage: Usage, price: Option<Price>) {
        *self.usage.get_or_insert_default() += usage;
        let Some(Price { usd, source, rates }) = price else {
            // A request that lacks its input is counted among the unlogged.
            self.gaps.unpriced += usize::from(usage.has_input());
            return;
        };
        *self.usd.get_or_insert_default() += usd;
        self.cost_by_rate += rates.unwrap_or_default().cost_of(usage);
        match source {
            PriceSource::Own => self.priced_as_given += 1,
            PriceSource::List => {}
            PriceSource::Logged => self.priced_as_logged += 1,
            PriceSource::Standard => self.gaps.underpriced += 1,
            PriceSource::Maker => self.priced_as_makers += 1,
        }
    }

    fn with_time_and_log_gaps(mut self, run: Run, scope: Option<NodeId>, account: &Account) -> Self {
        self.gaps += Gaps::of_log(run);
        let about = &run.snapshot.about;
        if scope.is_none() && (about.awaits_reply || about.has_unended_subagent) {
            self.gaps.unended += 1;
        }
        // Where every request failed or is a copy, no tokens were spent.
        let has_requests = || run.outline().within(scope).iter().any(|id| run.node(*id).asks_model());
        if self.usage.is_none() && !self.gaps.lacks_tokens() && has_requests() {
            self.usage = Some(Usage::default());
        }
        // A session that only copied another's work took no time, which is not the same as an unknown time.
        if account.wall.is_some() || account.is_partial {
            let wall = account.wall.map(|wall| Figure::exact(wall).at_least_if(account.is_partial));
            self.time = TimeSum::of(wall);
        }
        self
    }

    /// False for a log that ends before its first turn, and for one that holds nothing but copies.
    pub fn has_work(&self) -> bool {
        self.time.figure().is_some() || self.requests + self.calls > 0
    }

    /// Working time.
    pub fn time(&self) -> Option<Figure> {
        self.time.figure().map(|time| time.at_least_if(self.gaps.lacks_time()))
    }

    /// One part of the working time. `account` is the one that these totals were made with.
    pub fn part_time(&self, account: &Account, part: Part) -> Figure {
        let mut time = Figure { value: account.parts[part as usize], bound: account.bounds[part as usize] };
        // The time of a call whose records are lost falls to what is around it.
        if self.gaps.lost_records > 0 && matches!(part, Part::Program | Part::Other) {
            time.bound = time.bound.and(Bound::AtMost);
        }
        time.at_least_if(self.time().is_some_and(|whole| whole.bound != Bound::Exact))
    }

    /// The tokens of all kinds.
    pub fn tokens(&self) -> Option<Figure<u64>> {
        self.usage.map(|usage| self.token_figure(usage.total()))
    }

    pub fn tokens_by_kind(&self) -> TokenFigures {
        let Some(usage) = self.usage else { return TokenFigures::default() };
        let has_only_output = usage.output > 0 && !usage.has_input();
        let figure_if_known = |count| (!has_only_output).then(|| self.token_figure(count));
        TokenFigures {
            input: figure_if_known(usage.input),
            cache_read: figure_if_known(usage.cache_read),
            cache_write: figure_if_known(usage.cache_write),
            output: Some(self.token_figure(usage.output)),
            reasoning: figure_if_known(usage.reasoning),
        }
    }

    fn token_figure(&self, count: u64) -> Figure<u64> {
        Figure::exact(count).at_least_if(self.gaps.lacks_tokens())
    }

    /// In US dollars, at the prices that were given.
    pub fn cost(&self) -> Option<Figure<f64>> {
        self.usd.map(|usd| Figure::exact(usd).at_least_if(self.gaps.lacks_cost()))
    }

    pub fn requests(&self) -> Figure<u64> {
        self.count_figure(self.requests)
    }

    /// With the sub-calls.
    pub fn calls(&self) -> Figure<u64> {
        self.count_figure(self.calls)
    }

    /// The failures of calls, requests and turns.
    pub fn failures(&self) -> Figure<u64> {
        self.count_figure(self.failures)
    }

    pub fn failed_calls(&self) -> Figure<u64> {
        self.count_figure(self.failed_calls)
    }

    /// Gives a bound to a count of some of the work, such as one tool's calls.
    pub fn count_figure(&self, count: u64) -> Figure<u64> {
        Figure::exact(count).at_least_if(self.gaps.lacks_work())
    }
}

impl AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.time += other.time;
        if let Some(usage) = other.usage {
            *self.usage.get_or_insert_default() += usage;
        }
        self.usd = add_known(self.usd, other.usd);
        self.cost_by_rate += other.cost_by_rate;
        self.requests += other.requests;
        self.calls += other.calls;
        self.failures += other.failures;
        self.failed_calls += other.failed_calls;
        self.gaps += other.gaps;
        self.priced_as_given += other.priced_as_given;
        self.priced_as_logged += other.priced_as_logged;
        self.priced_as_makers += other.priced_as_makers;
    }
}

impl Sum for Totals {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        let mut sum = Self::default();
        for totals in all {
            sum += totals;
        }
        sum
    }
}
