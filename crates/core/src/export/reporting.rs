//! Makes the report from the views' own derivations.

use super::output::Output;
use super::report::{Background, Call, Change, Child, Lane, Report, Request, Row, Warning};
use super::summary::{context, finding, summary, tokens};
use crate::derive::changes::changed_files;
use crate::derive::cost::{Prices, price};
use crate::derive::findings::Study;
use crate::derive::program::Sites;
use crate::derive::{Index, Run, Shape};
use crate::json::Text;
use crate::pace::at_once;
use crate::phrase::Language;
use crate::present::label::Label;
use crate::present::row::{RowKind, words};
use crate::present::{explain, lane, payload};
use crate::snapshot::{Body, Bound, DEEPEST_FAMILY, Length, NodeId};
use rustc_hash::FxHashMap;

fn given(text: &Text) -> Option<String> {
    (!text.is_empty()).then(|| text.to_string())
}

/// The root session's nodes, with its inherited history.
fn in_root(run: Run<'_>) -> impl Iterator<Item = NodeId> {
    run.outline().order().iter().copied().filter(move |id| run.outline()[*id].session.is_none())
}

fn call(run: Run, id: NodeId) -> Option<Call> {
    let node = run.node(id);
    let call = run.node(id).call()?;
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
pub fn row(run: Run, id: NodeId) -> Option<Row> {
    let kind = RowKind::of(run, id).cell().filter(|_| run.outline()[id].session.is_none())?;
    let (name, text) = words(run, id, Language::English);
    let index = run.outline()[id].number;
    let turn = run.turn_number(id);
    let inherited = run.node(id).inherited;
    Some(Row { index, kind, turn, text: name + &text, inherited, call: call(run, id) })
}

fn rows(run: Run<'_>) -> impl Iterator<Item = Row> {
    run.outline().order().iter().filter_map(move |id| row(run, *id))
}

fn lanes(run: Run<'_>) -> impl Iterator<Item = Lane> {
    let sub_calls = in_root(run).filter(move |id| run.outline()[*id].shape.has(Shape::SUB_CALL));
    // The programs above the lane at hand, outermost first.
    let mut programs: Vec<(NodeId, Option<Sites>)> = Vec::new();
    sub_calls.filter_map(move |id| {
        let parent = run.node(id).links.parent?;
        programs
            .truncate(programs.partition_point(|(above, _)| run.outline()[*above].end > run.outline()[id].position));
        if programs.last().is_none_or(|(last, _)| *last != parent) {
            programs.push((parent, Sites::of(run, parent)));
        }
        let sites = programs.last().and_then(|(_, sites)| sites.as_ref());
        let fractions = lane::fractions(run, id, None);
        Some(Lane {
            turn: run.turn_number(id),
            call: call(run, id)?,
            offset_fraction: fractions.map(|fractions| fractions.offset),
            width_fraction: fractions.map(|fractions| fractions.width),
            program_lines: sites.map(|sites| sites.lines(id).to_vec()).unwrap_or_default(),
        })
    })
}

fn requests(run: Run<'_>, study: &Study, prices: &Prices) -> impl Iterator<Item = Request> {
    let readings = study.conversations.values().flat_map(|conversation| &conversation.readings);
    let missed: FxHashMap<_, _> =
        readings.filter(|reading| reading.missed > 0).map(|reading| (reading.request, reading.missed)).collect();
    run.members(None).filter_map(move |id| {
        let node = run.node(id);
        let request = run.node(id).request()?;
        let call = node.links.parent.filter(|parent| run.node(*parent).call().is_some());
        let step = |id: NodeId| if let Body::Step { number } = run.node(id).body { Some(number) } else { None };
        let usage = request.usage.filter(|usage| usage.has_input());
        let price = usage.and_then(|_| price(run, id, prices));
        Some(Request {
            turn: run.turn_number(id),
            step: run.snapshot.ancestors(id).take(DEEPEST_FAMILY).find_map(step),
            model: given(&request.model),
            timing: node.span.timing(),
            duration_ms: node.span.length().map(Length::milliseconds),
            at_most: run.at_most(id),
            // Only the duration has a mark for its bound.
            first_token_ms: node.first_token_wait().filter(|_| node.bound == run.bound(id)).map(Length::milliseconds),
            failed: request.failed,
            tokens: usage.map(tokens),
            usd: price.map(|price| price.usd),
            price_source: price.map(|price| price.source),
            context_window: request.window,
            cache_miss_tokens: missed.get(&id).copied(),
            parent_index: call.map(|call| run.outline()[call].number),
        })
    })
}

/// `depth` is how many sessions stand above this one.
fn children(run: Run<'_>, prices: &Prices, depth: usize) -> impl Iterator<Item = Child> {
    in_root(run).filter(move |_| run.index.has_children() && depth < DEEPEST_FAMILY).filter_map(move |id| {
        let child = run.node(id).child()?;
        let call = run.node(id).links.parent.filter(|parent| run.node(*parent).call().is_some());
        let snapshot = run.snapshot.extract(id);
        Some(Child {
            parent_index: call.map(|call| run.outline()[call].number),
            session_id: child.id.to_string(),
            label: given(&child.label),
            inferred: child.is_inferred,
            report: report_at(Run { snapshot: &snapshot, index: &Index::of(&snapshot) }, prices, depth + 1),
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
            deleted: file.is_deleted,
            renamed_from: file.renamed_from,
            indexes: file.calls.iter().map(|id| run.outline()[*id].number).collect(),
        })
        .collect()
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

pub fn report(run: Run, prices: &Prices) -> Report {
    report_at(run, prices, 0)
}

fn report_at(run: Run, prices: &Prices, depth: usize) -> Report {
    at_once(async |pace| {
        let study = Study::of(run, None, pace).await;
        Report {
            rows: rows(run).collect(),
            lanes: lanes(run).collect(),
            requests: requests(run, &study, prices).collect(),
            children: children(run, prices, depth).collect(),
            changes: changes(run),
            findings: study.findings(run, pace).await.iter().map(|found| finding(run, found)).collect(),
            context: context(run, &study),
            summary: summary(run, &study, prices, pace).await,
            warnings: warnings(run),
        }
    })
}

/// [`report`] as JSON, without ever holding all its rows.
pub(super) async fn write(run: Run<'_>, prices: &Prices, output: &mut Output<'_>) {
    let pace = output.pace;
    let study = Study::of(run, None, output.pace).await;
    output.list(r#"{"rows":["#, "", rows(run)).await;
    output.list(r#"],"lanes":["#, "", lanes(run)).await;
    output.list(r#"],"requests":["#, "", requests(run, &study, prices)).await;
    output.list(r#"],"children":["#, "", children(run, prices, 0)).await;
    output.list(r#"],"changes":["#, "", changes(run).into_iter()).await;
    output.list(r#"],"findings":["#, "", study.findings(run, pace).await.iter().map(|found| finding(run, found))).await;
    output.value(r#"],"context":"#, &context(run, &study));
    output.value(r#","summary":"#, &summary(run, &study, prices, pace).await);
    output.value(r#","warnings":"#, &warnings(run));
    output.text("}");
}
