//! The parts of the report that are about the run as a whole.

use super::report::{Context, Cost, Family, Finding, Growth, Setup, Summary, Tally, Time, Tokens};
use crate::derive::cost::{self, PRICES_OF, Prices};
use crate::derive::findings::{self, Study};
use crate::derive::tools::{self, Figure};
use crate::derive::{Run, Shape};
use crate::pace::Pace;
use crate::phrase::Language;
use crate::present::findings::sentence;
use crate::present::payload;
use crate::present::row::total_usage;
use crate::snapshot::{Length, NodeId, Usage};

const GROWTH_LISTED: usize = 10;

fn tally(run: Run, tally: &tools::Tally, with_arguments: bool) -> Tally {
    let milliseconds = |figure: Option<Figure>| figure.map(|figure| figure.length.milliseconds());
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

pub(crate) async fn summary(run: Run<'_>, study: &Study, prices: &Prices, pace: &Pace<'_>) -> Summary {
    let (outline, account) = (run.outline(), &study.account);
    let own = || run.members(None);
    let [person, retry, compaction, model, tools, unattributed, program, other] =
        account.parts.map(|length| account.wall.map(|_| length.milliseconds()));
    let is_row = |id: &NodeId| outline[*id].session.is_none() && run.node(*id).call().is_some();
    Summary {
        turns: outline.totals.turns,
        steps: outline.totals.steps,
        calls: outline.totals.calls,
        sub_calls: outline.totals.sub_calls,
        failures: own().filter(|id| run.node(*id).failed()).count(),
        tokens: tokens(total_usage(run, own()).unwrap_or_default()),
        peak_context_tokens: own()
            .filter_map(|id| run.node(id).request())
            .filter_map(|request| request.largest_input.or(Some(request.usage?.context())))
            .filter(|tokens| *tokens > 0)
            .max(),
        cost: cost(run, own(), prices),
        family: Family {
            cost: cost(run, run.family(None), prices),
            tokens: tokens(total_usage(run, run.family(None)).unwrap_or_default()),
            failures: run.family(None).filter(|id| run.node(*id).failed()).count(),
            missing_logs: run.family(None).map(|id| run.missing_logs(id)).sum(),
        },
        wall_ms: account.wall.map(Length::milliseconds),
        wall_at_least: account.is_partial,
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

fn cost(run: Run, nodes: impl Iterator<Item = NodeId>, prices: &Prices) -> Cost {
    let cost::Cost { usd, unpriced, .. } = cost::Cost::of(run, nodes, prices);
    Cost { usd, unpriced, prices_of: PRICES_OF.into() }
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
    let (outline, first) = (run.outline(), found.nodes[0]);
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
        ms: found.time.map(|time| time.length.milliseconds()),
        indexes,
        request: is_request(first).then(|| place_among(run, first, is_request)),
        child,
    }
}
