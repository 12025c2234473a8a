//! Makes the report from the views' own derivations.

use super::findings::finding;
use super::output::ExportOutput;
use super::profile::profile;
use super::report::{Background, Call, Change, Child, Finding, Lane, Report, Request, Row, Warning};
use super::summary::{context, summary, tokens};
use crate::derive::changes::changed_files;
use crate::derive::cost::{Prices, price};
use crate::derive::findings::Diagnosis;
use crate::derive::program::SubCallLines;
use crate::derive::{Index, Run, Shape};
use crate::json::Text;
use crate::pace::run_without_pauses;
use crate::phrase::Language;
use crate::present::label::Label;
use crate::present::row::{RowKind, name_and_text};
use crate::present::{explain, lane, payload};
use crate::snapshot::{self, Body, Bound, Length, MAX_FAMILY_DEPTH, NodeId};
use rustc_hash::FxHashMap;

fn non_empty(text: &Text) -> Option<String> {
    (!text.is_empty()).then(|| text.to_string())
}

/// The root session's nodes, with its inherited history.
fn root_nodes(run: Run<'_>) -> impl Iterator<Item = NodeId> {
    run.outline().order().iter().copied().filter(move |id| run.outline()[*id].session.is_none())
}

/// The row of the call that a node lies directly inside.
fn parent_call_row(run: Run, id: NodeId) -> Option<u32> {
    let parent = run.node(id).links.parent?;
    let is_call = run.node(parent).call().is_some();
    is_call.then(|| run.outline()[parent].number)
}

fn call_label(run: Run, id: NodeId, call: &snapshot::Call) -> String {
    let name = call.name.as_deref().unwrap_or_default();
    let label = Label::of(run, id).line_after(name);
    if !label.is_empty() {
        return label;
    }
    payload::call_name_and_text(call).text
}

fn call(run: Run, id: NodeId) -> Option<Call> {
    let node = run.node(id);
    let call = node.call()?;
    Some(Call {
        name: call.name.as_deref().map(Into::into),
        call_id: call.id.to_string(),
        label: call_label(run, id, call),
        timing: node.span.timing(),
        duration_ms: node.span.length().map(Length::milliseconds),
        at_most: run.is_upper_bound(id),
        is_error: call.is_error,
        exit_code: call.exit_code(),
        at_least: run.bound(id) == Bound::AtLeast,
        stopped: node.details().and_then(|details| details.stopped),
        background: node.background().map(|work| Background {
            timing: work.span.timing(),
            duration_ms: work.span.length().map(Length::milliseconds),
            at_most: run.work_bound(id) == Bound::AtMost,
            outcome: non_empty(&work.outcome),
        }),
    })
}

/// A numbered cell's entry in `rows`.
pub fn row(run: Run, id: NodeId) -> Option<Row> {
    let is_in_child_session = run.outline()[id].session.is_some();
    if is_in_child_session {
        return None;
    }
    row_in_any_session(run, id)
}

pub(super) fn row_in_any_session(run: Run, id: NodeId) -> Option<Row> {
    let kind = RowKind::of(run, id).cell()?;
    let payload::NameAndText { name, text } = name_and_text(run, id, Language::English);
    let index = run.outline()[id].number;
    let turn = run.turn_number(id);
    let inherited = run.node(id).inherited;
    Some(Row { index, kind, turn, text: name + &text, inherited, call: call(run, id) })
}

fn rows(run: Run<'_>) -> impl Iterator<Item = Row> {
    run.outline().order().iter().filter_map(move |id| row(run, *id))
}

/// A call that made sub-calls.
struct ParentProgram {
    call: NodeId,
    sites: Option<SubCallLines>,
}

/// The programs above a sub-call, outermost first. They are kept so that each program is parsed only once.
#[derive(Default)]
struct ProgramStack {
    programs: Vec<ParentProgram>,
}

impl ProgramStack {
    /// The lines of its parent's program that may have made a sub-call. Sub-calls must be given in the outline's order.
    fn lines_of(&mut self, run: Run, sub_call: NodeId, parent: NodeId) -> Vec<u32> {
        let position = run.outline()[sub_call].position;
        let still_open = self.programs.partition_point(|program| run.outline()[program.call].end > position);
        self.programs.truncate(still_open);
        if self.programs.last().is_none_or(|program| program.call != parent) {
            self.programs.push(ParentProgram { call: parent, sites: SubCallLines::of(run, parent) });
        }
        let sites = self.programs.last().and_then(|program| program.sites.as_ref());
        sites.map(|sites| sites.lines(sub_call).to_vec()).unwrap_or_default()
    }
}

fn lanes(run: Run<'_>) -> impl Iterator<Item = Lane> {
    let sub_calls = root_nodes(run).filter(move |id| run.outline()[*id].shape.has(Shape::SUB_CALL));
    let mut programs = ProgramStack::default();
    sub_calls.filter_map(move |id| {
        let parent = run.node(id).links.parent?;
        let program_lines = programs.lines_of(run, id, parent);
        let fractions = lane::dispatch_fractions(run, id, None);
        Some(Lane {
            turn: run.turn_number(id),
            call: call(run, id)?,
            offset_fraction: fractions.map(|fractions| fractions.offset),
            width_fraction: fractions.map(|fractions| fractions.width),
            program_lines,
        })
    })
}

fn requests(run: Run<'_>, diagnosis: &Diagnosis, prices: &Prices) -> impl Iterator<Item = Request> {
    let readings = diagnosis.conversations.values().flat_map(|conversation| &conversation.readings);
    let misses = readings.filter(|reading| reading.missed_tokens > 0);
    let missed_tokens: FxHashMap<NodeId, u64> =
        misses.map(|reading| (reading.request, reading.missed_tokens)).collect();
    run.members(None).filter_map(move |id| request(run, id, prices, &missed_tokens))
}

/// `missed_tokens` is the size of each cache miss, by its request.
fn request(run: Run, id: NodeId, prices: &Prices, missed_tokens: &FxHashMap<NodeId, u64>) -> Option<Request> {
    let node = run.node(id);
    let request = node.request()?;
    let usage = request.usage.filter(|usage| usage.has_input());
    let price = if usage.is_some() { price(run, id, prices) } else { None };
    // Only the duration has a mark for its bound, so a wait with another bound is left out.
    let first_token_wait = if node.bound == run.bound(id) { node.first_token_wait() } else { None };
    Some(Request {
        turn: run.turn_number(id),
        step: step_number(run, id),
        model: non_empty(&request.model),
        timing: node.span.timing(),
        duration_ms: node.span.length().map(Length::milliseconds),
        at_most: run.is_upper_bound(id),
        first_token_ms: first_token_wait.map(Length::milliseconds),
        failed: request.failed,
        tokens: usage.map(tokens),
        usd: price.map(|price| price.usd),
        price_source: price.map(|price| price.source),
        context_window: request.window,
        cache_miss_tokens: missed_tokens.get(&id).copied(),
        parent_index: parent_call_row(run, id),
    })
}

fn step_number(run: Run, id: NodeId) -> Option<u32> {
    for ancestor in run.snapshot.ancestors(id).take(MAX_FAMILY_DEPTH) {
        if let Body::Step { number } = run.node(ancestor).body {
            return Some(number);
        }
    }
    None
}

/// `depth` is how many sessions stand above this one.
fn children(run: Run<'_>, prices: &Prices, depth: usize) -> impl Iterator<Item = Child> {
    let lists_children = run.index.has_children() && depth < MAX_FAMILY_DEPTH;
    let nodes = lists_children.then(|| root_nodes(run));
    nodes.into_iter().flatten().filter_map(move |id| child(run, id, prices, depth + 1))
}

fn child(run: Run, id: NodeId, prices: &Prices, depth: usize) -> Option<Child> {
    let child = run.node(id).child()?;
    let snapshot = run.snapshot.extract_subagent(id);
    let index = Index::of(&snapshot);
    Some(Child {
        parent_index: parent_call_row(run, id),
        session_id: child.id.to_string(),
        label: non_empty(&child.label),
        inferred: child.is_inferred,
        report: report_at_depth(Run { snapshot: &snapshot, index: &index }, prices, depth),
    })
}

fn changes(run: Run) -> Vec<Change> {
    let files = run_without_pauses(async |pace| changed_files(run, run.members(None), pace).await);
    let changes = files.into_iter().map(|file| Change {
        path: file.path,
        added: file.counts.added,
        removed: file.counts.removed,
        at_least: file.counts.is_partial,
        deleted: file.is_deleted,
        renamed_from: file.renamed_from,
        indexes: file.calls.iter().map(|id| run.outline()[*id].number).collect(),
    });
    changes.collect()
}

fn findings(run: Run, diagnosis: &Diagnosis) -> impl Iterator<Item = Finding> {
    diagnosis.findings.iter().map(move |found| finding(run, found, diagnosis.scope_size))
}

fn warnings(run: Run) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for warning in &run.snapshot.warnings.kept {
        warnings.push(Warning { message: warning.message.english.clone(), line: warning.line });
    }
    if let Some(message) = explain::unlisted_warnings(run.snapshot, Language::English) {
        warnings.push(Warning { message, line: None });
    }
    warnings
}

pub fn report(run: Run, prices: &Prices) -> Report {
    report_at_depth(run, prices, 0)
}

fn report_at_depth(run: Run, prices: &Prices, depth: usize) -> Report {
    run_without_pauses(async |pace| {
        let diagnosis = Diagnosis::of(run, None, prices, pace).await;
        Report {
            rows: rows(run).collect(),
            lanes: lanes(run).collect(),
            requests: requests(run, &diagnosis, prices).collect(),
            children: children(run, prices, depth).collect(),
            changes: changes(run),
            findings: findings(run, &diagnosis).collect(),
            profile: profile(run, &diagnosis.profile),
            context: context(run, &diagnosis.profile),
            summary: summary(run, &diagnosis.analysis, prices, pace).await,
            warnings: warnings(run),
        }
    })
}

/// [`report`] as JSON, without ever holding all its rows.
pub(super) async fn write(run: Run<'_>, prices: &Prices, output: &mut ExportOutput<'_>) {
    let pace = output.pace;
    let diagnosis = Diagnosis::of(run, None, prices, pace).await;
    output.list(r#"{"rows":["#, "", rows(run)).await;
    output.list(r#"],"lanes":["#, "", lanes(run)).await;
    output.list(r#"],"requests":["#, "", requests(run, &diagnosis, prices)).await;
    output.list(r#"],"children":["#, "", children(run, prices, 0)).await;
    output.list(r#"],"changes":["#, "", changes(run).into_iter()).await;
    output.list(r#"],"findings":["#, "", findings(run, &diagnosis)).await;
    output.value(r#"],"profile":"#, &profile(run, &diagnosis.profile));
    output.value(r#","context":"#, &context(run, &diagnosis.profile));
    let summary = summary(run, &diagnosis.analysis, prices, pace).await;
    output.value(r#","summary":"#, &summary);
    output.value(r#","warnings":"#, &warnings(run));
    output.text("}");
}
