//! Makes the report from the views' own derivations.

use super::json;
use super::report::{
    Background, Call, Change, Child, Family, Lane, Report, Request, Row, Summary, Tally, Time, Tokens, Warning,
};
use crate::derive::account::Account;
use crate::derive::changes::changed_files;
use crate::derive::tools::{self, Figure};
use crate::derive::{Index, Run, Shape, chain};
use crate::json::Text;
use crate::pace::at_once;
use crate::phrase::Language;
use crate::present::label::Label;
use crate::present::row::{RowKind, total_usage, words};
use crate::present::{explain, lane, payload};
use crate::snapshot::{Body, Bound, DEEPEST_FAMILY, Length, NodeId, Usage};

fn given(text: &Text) -> Option<String> {
    (!text.is_empty()).then(|| text.to_string())
}

/// The root session's nodes, with its inherited history.
fn in_root(run: Run<'_>) -> impl Iterator<Item = NodeId> {
    run.outline().order().iter().copied().filter(move |id| run.outline()[*id].session.is_none())
}

fn call(run: Run, id: NodeId) -> Option<Call> {
    let (node, call) = (run.node(id), run.node(id).call()?);
    Some(Call {
        name: call.name.as_deref().map(Into::into),
        call_id: call.id.to_string(),
        label: Some(Label::of(run, id).after(call.name.as_deref().unwrap_or_default()))
            .filter(|label| !label.is_empty())
            .unwrap_or_else(|| payload::call_text(call).1),
        timing: node.span.timing(),
        duration_ms: node.span.length().map(Length::milliseconds),
        at_most: run.at_most(id),
        is_error: call.is_error,
        exit_code: call.exit_code(),
        at_least: run.bound(id) == Bound::AtLeast,
        stopped: node.details().and_then(|details| details.stopped),
        background: node.background().map(|work| Background {
            timing: work.span.timing(),
            duration_ms: work.span.length().map(Length::milliseconds),
            at_most: run.work_bound(id) == Bound::AtMost,
            outcome: given(&work.outcome),
        }),
    })
}

/// A numbered cell's entry in `rows`.
pub(crate) fn row(run: Run, id: NodeId) -> Option<Row> {
    let kind = RowKind::of(run, id).cell().filter(|_| run.outline()[id].session.is_none())?;
    let (name, text) = words(run, id, Language::English);
    let (index, turn, inherited) = (run.outline()[id].number, run.turn_number(id), run.node(id).inherited);
    Some(Row { index, kind, turn, text: name + &text, inherited, call: call(run, id) })
}

fn rows(run: Run<'_>) -> impl Iterator<Item = Row> {
    run.outline().order().iter().filter_map(move |id| row(run, *id))
}

fn lanes(run: Run<'_>) -> impl Iterator<Item = Lane> {
    let sub_calls = in_root(run).filter(move |id| run.outline()[*id].shape.has(Shape::SUB_CALL));
    sub_calls.filter_map(move |id| {
        let fractions = lane::fractions(run, id, None);
        Some(Lane {
            turn: run.turn_number(id),
            call: call(run, id)?,
            offset_fraction: fractions.map(|fractions| fractions.offset),
            width_fraction: fractions.map(|fractions| fractions.width),
        })
    })
}

fn requests(run: Run<'_>) -> impl Iterator<Item = Request> {
    run.members(None).filter_map(move |id| {
        let (node, request) = (run.node(id), run.node(id).request()?);
        let call = node.links.parent.filter(|parent| run.node(*parent).call().is_some());
        let step = |id: NodeId| if let Body::Step { number } = run.node(id).body { Some(number) } else { None };
        Some(Request {
            turn: run.turn_number(id),
            step: run.snapshot.ancestors(id).take(DEEPEST_FAMILY).find_map(step),
            model: given(&request.model),
            timing: node.span.timing(),
            duration_ms: node.span.length().map(Length::milliseconds),
            at_most: run.at_most(id),
            first_token_ms: node.first_token_wait().map(Length::milliseconds),
            failed: request.failed,
            tokens: request.usage.map(tokens),
            parent_index: call.map(|call| run.outline()[call].number),
        })
    })
}

/// `depth` is how many sessions stand above this one.
fn children(run: Run<'_>, depth: usize) -> impl Iterator<Item = Child> {
    in_root(run).filter(move |_| run.index.has_children() && depth < DEEPEST_FAMILY).filter_map(move |id| {
        let (child, call) =
            (run.node(id).child()?, run.node(id).links.parent.filter(|parent| run.node(*parent).call().is_some()));
        let snapshot = run.snapshot.extract(id);
        Some(Child {
            parent_index: call.map(|call| run.outline()[call].number),
            session_id: child.id.to_string(),
            label: given(&child.label),
            inferred: child.is_inferred,
            report: report_at(Run { snapshot: &snapshot, index: &Index::of(&snapshot) }, depth + 1),
        })
    })
}

fn changes(run: Run) -> Vec<Change> {
    let files = at_once(async |pace| changed_files(run, run.members(None), pace).await).into_iter();
    files
        .map(|file| Change {
            path: file.path,
            added: file.counts.added,
            removed: file.counts.removed,
            at_least: file.counts.is_partial,
            indexes: file.calls.iter().map(|id| run.outline()[*id].number).collect(),
        })
        .collect()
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

fn tokens(Usage { input, cache_read, cache_write, output, reasoning, .. }: Usage) -> Tokens {
    Tokens { input, cache_read, cache_write, output, reasoning }
}

fn summary(run: Run) -> Summary {
    let (outline, account) = (run.outline(), Account::of(run, None));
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
        family: Family {
            tokens: tokens(total_usage(run, run.family(None)).unwrap_or_default()),
            failures: run.family(None).filter(|id| run.node(*id).failed()).count(),
            missing_logs: run.family(None).map(|id| run.missing_logs(id)).sum(),
        },
        wall_ms: account.wall.map(Length::milliseconds),
        wall_at_least: account.is_partial,
        idle_ms: account.wall.map(|_| account.idle.milliseconds()),
        time: Time { person, retry, compaction, model, tools, unattributed, program, other },
        critical_chain: chain::critical_chain(run, None)
            .into_iter()
            .filter(is_row)
            .map(|id| outline[id].number)
            .collect(),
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
    report_at(run, 0)
}

fn report_at(run: Run, depth: usize) -> Report {
    Report {
        rows: rows(run).collect(),
        lanes: lanes(run).collect(),
        requests: requests(run).collect(),
        children: children(run, depth).collect(),
        changes: changes(run),
        summary: summary(run),
        warnings: warnings(run),
    }
}

/// [`report`] as JSON, without ever holding all its rows.
pub(super) fn write(run: Run, text: &mut Vec<u8>) {
    text.extend(br#"{"rows":["#);
    json::write_items(text, "", rows(run));
    text.extend(br#"],"lanes":["#);
    json::write_items(text, "", lanes(run));
    text.extend(br#"],"requests":["#);
    json::write_items(text, "", requests(run));
    text.extend(br#"],"children":["#);
    json::write_items(text, "", children(run, 0));
    text.extend(br#"],"changes":["#);
    json::write_items(text, "", changes(run).into_iter());
    text.extend(br#"],"summary":"#);
    json::write(text, &summary(run));
    text.extend(br#","warnings":"#);
    json::write(text, &warnings(run));
    text.push(b'}');
}
