//! The parts of the report that are about the run as a whole.

use super::report::{Context, Cost, Family, Finding, Growth, Setup, Summary, Tally, Time, TokenTotals, Tokens};
use crate::derive::cost::{PRICES_OF, Prices};
use crate::derive::figure::Figure;
use crate::derive::findings::{self, Study};
use crate::derive::outcome::Outcome;
use crate::derive::tools;
use crate::derive::totals::Totals;
use crate::derive::{Run, Shape};
use crate::pace::Pace;
use crate::phrase::Language;
use crate::present::findings::sentence;
use crate::present::inherited::copied_from;
use crate::present::payload;
use crate::snapshot::{Bound, NodeId, Usage};

const GROWTH_LISTED: usize = 10;

fn tally(run: Run, tally: &tools::Tally, with_arguments: bool) -> Tally {
    let milliseconds = |figure: Option<Figure>| figure.map(|figure| figure.value.milliseconds());
    let call = run.node(tally.first).call().filter(|_| with_arguments);
    Tally {
        name: tally.name.to_string(),
        arguments: call.map(|call| payload::one_line(&call.arguments, payload::ARGUMENT_CHARACTERS)),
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

pub(super) fn tokens(Usage { input, cache_read, cache_write, output, reasoning, .. }: Usage) -> Tokens {
    Tokens { input, cache_read, cache_write, output, reasoning }
}

pub async fn summary(run: Run<'_>, study: &Study, prices: &Prices, pace: &Pace<'_>) -> Summary {
    let outline = run.outline();
    let account = &study.account;
    let own = || run.members(None);
    let [person, retry, compaction, model, tools, unattributed, program, other] =
        account.parts.map(|length| account.wall.map(|_| length.milliseconds()));
    let is_row = |id: &NodeId| outline[*id].session.is_none() && run.node(*id).call().is_some();
    let session = Totals::of_session(run, account, prices);
    let family = Totals::of_family(run, None, account, prices);
    Summary {
        outcome: Outcome::of(run),
        inherited_from: copied_from(run).into_iter().flatten().map(|original| original.id).collect(),
        turns: outline.counts.turns,
        steps: outline.counts.steps,
        calls: outline.counts.calls,
        sub_calls: outline.counts.sub_calls,
        failures: session.failures().value as usize,
        failures_at_least: session.gaps.lacks_work(),
        tokens: token_totals(&session),
        tokens_at_least: session.gaps.lacks_tokens(),
        peak_context_tokens: own()
            .filter_map(|id| run.node(id).request())
            .filter_map(|request| request.largest_input.or(Some(request.usage?.context())))
            .filter(|tokens| *tokens > 0)
            .max(),
        cost: cost(&session),
        family: Family {
            cost: cost(&family),
            tokens: token_totals(&family),
            tokens_at_least: family.gaps.lacks_tokens(),
            failures: family.failures().value as usize,
            failures_at_least: family.gaps.lacks_work(),
            missing_logs: family.gaps.missing_logs,
        },
        wall_ms: family.time().map(|time| time.value.milliseconds()),
        wall_at_least: family.time().map_or(account.is_partial, |time| time.bound == Bound::AtLeast),
        idle_ms: account.wall.map(|_| account.idle.milliseconds()),
        time: Time { person, retry, compaction, model, tools, unattributed, program, other },
        critical_chain: study.chain.iter().copied().filter(is_row).map(|id| outline[id].number).collect(),
        tools: tools::by_tool(run, None, pace).await.iter().map(|found| tally(run, found, false)).collect(),
        repeated: tools::repeated(run, &study.identical, pace)
            .await
            .iter()
            .map(|found| tally(run, found, true))
            .collect(),
    }
}

fn token_totals(totals: &Totals) -> TokenTotals {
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

fn cost(totals: &Totals) -> Cost {
    Cost {
        usd: totals.cost().map(|cost| cost.value),
        at_least: totals.gaps.lacks_cost(),
        unpriced: totals.gaps.unpriced + totals.gaps.unlogged,
        prices_of: PRICES_OF.into(),
    }
}

pub(super) fn context(run: Run, study: &Study) -> Context {
    let growth = study.conversations.get(&None).into_iter().flat_map(|conversation| &conversation.growth);
    let growth = growth.filter(|growth| run.outline()[growth.cause].shape.has(Shape::NUMBERED)).take(GROWTH_LISTED);
    let setups = run.snapshot.about.setups.iter();
    Context {
        growth: growth
            .map(|growth| Growth {
                index: run.outline()[growth.cause].number,
                tokens: growth.tokens,
                estimated: growth.is_estimate,
            })
            .collect(),
        setups: setups
            .map(|setup| Setup { kind: setup.kind, turn: setup.turn, bytes: setup.text.bytes().len() })
            .collect(),
    }
}

/// How many nodes of a sort come before one in its own session.
fn place_among(run: Run, id: NodeId, is_of_sort: impl Fn(NodeId) -> bool) -> usize {
    let session = run.outline()[id].session;
    run.family(session)
        .take_while(|other| *other != id)
        .filter(|other| run.outline()[*other].session == session && is_of_sort(*other))
        .count()
}

pub(super) fn finding(run: Run, found: &findings::Finding) -> Finding {
    let outline = run.outline();
    let first = found.nodes[0];
    let session = outline[first].session;
    // What has no number leads to its call, or else to the first row after it in its step.
    let row_of = |id: NodeId| {
        let around = run.node(id).links.parent?;
        let after = &outline.order()[outline[id].position as usize..outline[around].end as usize];
        let is_row = |id: &NodeId| outline[*id].shape.has(Shape::NUMBERED) && outline[*id].session == session;
        let about = run.node(id).note().and_then(|note| note.about);
        [id].into_iter().chain(about).chain([around]).chain(after.iter().copied().take(8)).find(is_row)
    };
    let mut indexes: Vec<u32> = found.nodes.iter().filter_map(|id| row_of(*id)).map(|id| outline[id].number).collect();
    indexes.dedup();
    let sessions = std::iter::successors(session, |session| outline[*session].session);
    let mut child: Vec<usize> =
        sessions.map(|session| place_among(run, session, |id| run.node(id).child().is_some())).collect();
    child.reverse();
    let is_request = |id: NodeId| run.node(id).request().is_some();
    Finding {
        kind: found.kind,
        text: sentence(run, found, Language::English),
        ms: found.time.map(|time| time.value.milliseconds()),
        indexes,
        request: is_request(first).then(|| place_among(run, first, is_request)),
        child,
    }
}
