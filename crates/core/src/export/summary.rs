//! The parts of the report that are about the run as a whole.

use super::report::{Context, Cost, Family, Growth, Setup, Summary, Tally, Time, TokenTotals, Tokens};
use crate::derive::account::{Account, Part};
use crate::derive::context::context_size;
use crate::derive::cost::{PRICES_DATE, Prices};
use crate::derive::figure::Figure;
use crate::derive::findings::ScopeAnalysis;
use crate::derive::outcome::Outcome;
use crate::derive::profile::Profile;
use crate::derive::tools;
use crate::derive::totals::Totals;
use crate::derive::{Run, Shape};
use crate::pace::Pace;
use crate::present::inherited::copied_from;
use crate::present::payload;
use crate::snapshot::{Bound, Usage};

/// How many of the rows that grew the context most are listed.
const GROWTH_LISTED: usize = 10;

fn tally(run: Run, tally: &tools::DurationTally) -> Tally {
    let milliseconds = |figure: Option<Figure>| figure.map(|figure| figure.value.milliseconds());
    Tally {
        name: tally.name.to_string(),
        arguments: None,
        first_index: run.outline()[tally.first].number,
        calls: tally.calls,
        failures: tally.failures,
        bounds: tally.bounds,
        unmeasured: tally.unmeasured,
        total_ms: milliseconds(tally.time),
        median_ms: milliseconds(tally.median),
        slowest_ms: milliseconds(tally.slowest.map(|(figure, _)| figure)),
        slowest_index: tally.slowest.map(|(_, id)| run.outline()[id].number),
    }
}

fn tally_with_arguments(run: Run, repeated: &tools::DurationTally) -> Tally {
    let first_call = run.node(repeated.first).call();
    let arguments = first_call.map(|call| payload::one_line(&call.arguments, payload::ARGUMENT_CHARACTERS));
    Tally { arguments, ..tally(run, repeated) }
}

pub(super) fn tokens(usage: Usage) -> Tokens {
    let Usage { input, cache_read, cache_write, output, reasoning, .. } = usage;
    Tokens { input, cache_read, cache_write, output, reasoning }
}

pub async fn summary(run: Run<'_>, study: &ScopeAnalysis, prices: &Prices, pace: &Pace<'_>) -> Summary {
    let counts = &run.outline().counts;
    let account = &study.account;
    let session = Totals::of_session(run, account, prices);
    let family = Totals::of_family(run, None, account, prices);
    let originals = copied_from(run).unwrap_or_default();
    let by_tool = tools::by_tool(run, None, pace).await;
    let repeated = tools::tally_identical(run, &study.identical_calls, pace).await;
    Summary {
        outcome: Outcome::of(run),
        inherited_from: originals.into_iter().map(|original| original.id).collect(),
        turns: counts.turns,
        steps: counts.steps,
        calls: counts.calls,
        sub_calls: counts.sub_calls,
        failures: session.failures().value as usize,
        failures_at_least: session.gaps.lacks_work(),
        tokens: token_totals(&session),
        tokens_at_least: session.gaps.lacks_tokens(),
        peak_context_tokens: peak_context_tokens(run),
        cost: cost(&session),
        family: family_totals(&family),
        wall_ms: family.time().map(|time| time.value.milliseconds()),
        wall_at_least: family.time().map_or(account.is_partial, |time| time.bound == Bound::AtLeast),
        idle_ms: account.wall.is_some().then(|| account.idle.milliseconds()),
        time: time_by_part(account),
        time_at_most: parts_bounded_by(Bound::AtMost, account, &family),
        time_at_least: parts_bounded_by(Bound::AtLeast, account, &family),
        critical_chain: critical_chain(run, study),
        tools: by_tool.iter().map(|calls| tally(run, calls)).collect(),
        repeated: repeated.iter().map(|calls| tally_with_arguments(run, calls)).collect(),
    }
}

fn peak_context_tokens(run: Run) -> Option<u64> {
    run.members(None).filter_map(|id| context_size(run.node(id))).max()
}

fn family_totals(family: &Totals) -> Family {
    Family {
        cost: cost(family),
        tokens: token_totals(family),
        tokens_at_least: family.gaps.lacks_tokens(),
        failures: family.failures().value as usize,
        failures_at_least: family.gaps.lacks_work(),
        missing_logs: family.gaps.missing_logs,
    }
}

/// Without a wall time, every part is unknown.
fn time_by_part(account: &Account) -> Time {
    let has_wall_time = account.wall.is_some();
    let parts = account.parts.map(|length| has_wall_time.then(|| length.milliseconds()));
    let [person, retry, compaction, model, tools, unattributed, program, other] = parts;
    Time { person, retry, compaction, model, tools, unattributed, program, other }
}

/// With the parts that are made of both upper and lower bounds.
fn parts_bounded_by(bound: Bound, account: &Account, totals: &Totals) -> Vec<Part> {
    if account.wall.is_none() {
        return Vec::new();
    }
    let has_bound = |part: &Part| [bound, Bound::About].contains(&totals.part_time(account, *part).bound);
    Part::ALL.into_iter().filter(has_bound).collect()
}

/// The rows of the root session's calls on the chain.
fn critical_chain(run: Run, study: &ScopeAnalysis) -> Vec<u32> {
    let outline = run.outline();
    let calls = study.chain.iter().filter(|id| outline[**id].session.is_none() && run.node(**id).call().is_some());
    calls.map(|id| outline[*id].number).collect()
}

pub(super) fn token_totals(totals: &Totals) -> TokenTotals {
    let tokens = totals.tokens_by_kind();
    let value = |count: Option<Figure<u64>>| count.map(|count| count.value);
    TokenTotals {
        input: value(tokens.input),
        cache_read: value(tokens.cache_read),
        cache_write: value(tokens.cache_write),
        output: value(tokens.output),
        reasoning: value(tokens.reasoning),
    }
}

pub(super) fn cost(totals: &Totals) -> Cost {
    Cost {
        usd: totals.cost().map(|cost| cost.value),
        at_least: totals.gaps.lacks_cost(),
        unpriced: totals.gaps.unpriced + totals.gaps.unlogged,
        prices_of: PRICES_DATE.into(),
    }
}

pub(super) fn context(run: Run, profile: &Profile) -> Context {
    let setups = run.snapshot.about.setups.iter();
    let setups = setups.map(|setup| Setup { kind: setup.kind, turn: setup.turn, bytes: setup.text.decoded_length() });
    Context { growth: largest_growth(run, profile), setups: setups.collect() }
}

fn largest_growth(run: Run, profile: &Profile) -> Vec<Growth> {
    let outline = run.outline();
    let by_rows = profile.growth.iter().filter(|growth| outline[growth.cause].shape.has(Shape::NUMBERED));
    let listed = by_rows.take(GROWTH_LISTED).map(|growth| Growth {
        index: outline[growth.cause].number,
        tokens: growth.tokens,
        estimated: growth.is_estimate,
    });
    listed.collect()
}
