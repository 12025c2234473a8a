//! Makes the report from the views' own derivations.

use super::json;
use super::report::{Call, Lane, Report, Row, Summary, Tally, Time, Tokens, Warning};
use crate::derive::account::Account;
use crate::derive::tools::{self, Figure};
use crate::derive::{Run, Shape, chain};
use crate::phrase::Language;
use crate::present::row::{RowKind, total_usage, words};
use crate::present::{explain, lane, payload};
use crate::snapshot::{Length, NodeId, Usage};

fn call(run: Run, id: NodeId) -> Option<Call> {
    let (node, call) = (run.node(id), run.node(id).call()?);
    Some(Call {
        name: call.name.as_deref().map(Into::into),
        call_id: call.id.to_string(),
        timing: node.span.timing(),
        duration_ms: node.span.length().map(Length::milliseconds),
        at_most: run.at_most(id),
        is_error: call.is_error,
        exit_code: call.exit_code(),
    })
}

/// A numbered cell's entry in `rows`.
pub(crate) fn row(run: Run, id: NodeId) -> Option<Row> {
    let kind = RowKind::of(run, id).cell()?;
    let (name, text) = words(run, id, Shape::TRAJECTORY, Language::English);
    let (index, turn, inherited) = (run.outline()[id].number, run.turn_number(id), run.node(id).inherited);
    Some(Row { index, kind, turn, text: name + &text, inherited, call: call(run, id) })
}

fn rows(run: Run<'_>) -> impl Iterator<Item = Row> {
    run.outline().order().iter().filter_map(move |id| row(run, *id))
}

fn lanes(run: Run<'_>) -> impl Iterator<Item = Lane> {
    let sub_calls = run.outline().order().iter().filter(move |id| run.outline()[**id].shape.has(Shape::SUB_CALL));
    sub_calls.filter_map(move |&id| {
        let fractions = lane::fractions(run, id, None);
        Some(Lane {
            turn: run.turn_number(id),
            call: call(run, id)?,
            offset_fraction: fractions.map(|fractions| fractions.offset),
            width_fraction: fractions.map(|fractions| fractions.width),
        })
    })
}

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

fn tokens(Usage { input, cache_read, cache_write, output, reasoning }: Usage) -> Tokens {
    Tokens { input, cache_read, cache_write, output, reasoning }
}

fn summary(run: Run) -> Summary {
    let (outline, account) = (run.outline(), Account::of(run, None));
    let own = || outline.order().iter().copied().filter(|id| !run.node(*id).inherited);
    let [person, retry, compaction, model, tools, unattributed, program, other] =
        account.parts.map(|length| account.wall.map(|_| length.milliseconds()));
    Summary {
        turns: outline.totals.turns,
        steps: outline.totals.steps,
        calls: outline.totals.calls,
        sub_calls: outline.totals.sub_calls,
        failures: own().filter(|id| run.node(*id).failed()).count(),
        tokens: tokens(total_usage(run, own()).unwrap_or_default()),
        wall_ms: account.wall.map(Length::milliseconds),
        wall_at_least: account.is_partial,
        idle_ms: account.wall.map(|_| account.idle.milliseconds()),
        time: Time { person, retry, compaction, model, tools, unattributed, program, other },
        critical_chain: chain::critical_chain(run, None).iter().map(|id| outline[*id].number).collect(),
        tools: tools::by_tool(run, None).iter().map(|found| tally(run, found, false)).collect(),
        repeated: tools::repeated(run, None).iter().map(|found| tally(run, found, true)).collect(),
    }
}

fn warnings(run: Run) -> Vec<Warning> {
    let kept = run
        .snapshot
        .warnings
        .kept
        .iter()
        .map(|warning| Warning { message: warning.message.english.clone(), line: warning.line });
    let rest = explain::unlisted_warnings(run.snapshot, Language::English);
    kept.chain(rest.map(|message| Warning { message, line: None })).collect()
}

pub(crate) fn report(run: Run) -> Report {
    Report { rows: rows(run).collect(), lanes: lanes(run).collect(), summary: summary(run), warnings: warnings(run) }
}

/// [`report`] as JSON, without ever holding all its rows.
pub(super) fn write(run: Run, text: &mut Vec<u8>) {
    text.extend(br#"{"rows":["#);
    json::write_items(text, "", rows(run));
    text.extend(br#"],"lanes":["#);
    json::write_items(text, "", lanes(run));
    text.extend(br#"],"summary":"#);
    json::write(text, &summary(run));
    text.extend(br#","warnings":"#);
    json::write(text, &warnings(run));
    text.push(b'}');
}
