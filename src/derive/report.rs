//! The `analyze` report: the views' own derivations, as JSON.

use super::account::{Account, Part};
use super::row::{RowKind, total_usage, words};
use super::tools::{self, Figure, Tally};
use super::{Run, Shape, chain, lane, payload};
use crate::phrase::Language;
use crate::snapshot::{Length, NodeId, Snapshot};
use serde::{Serialize, Serializer};

/// Milliseconds, written without a fraction when they have none.
struct Milliseconds(Length);

impl Serialize for Milliseconds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.nanoseconds() {
            nanoseconds if nanoseconds % 1_000_000 == 0 => serializer.serialize_i64(nanoseconds / 1_000_000),
            _ => serializer.serialize_f64(self.0.milliseconds()),
        }
    }
}

/// A list that is made as it is written, so that a million rows are never all in memory.
struct Each<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Each<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RowReport<'a> {
    index: u32,
    kind: &'static str,
    turn: u32,
    text: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    inherited: bool,
    #[serde(flatten)]
    call: Option<CallReport<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct CallReport<'a> {
    name: Option<&'a str>,
    call_id: String,
    timing: &'static str,
    duration_ms: Option<Milliseconds>,
    at_most: bool,
    is_error: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    exit_code: Option<i32>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct LaneReport<'a> {
    turn: u32,
    #[serde(flatten)]
    call: Option<CallReport<'a>>,
    offset_fraction: Option<f64>,
    width_fraction: Option<f64>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Summary {
    turns: usize,
    steps: usize,
    calls: usize,
    sub_calls: usize,
    failures: usize,
    tokens: Tokens,
    wall_ms: Option<Milliseconds>,
    wall_at_least: bool,
    idle_ms: Option<Milliseconds>,
    #[serde(serialize_with = "write_parts")]
    time: Account,
    critical_chain: Vec<u32>,
    tools: Vec<TallyReport>,
    repeated: Vec<TallyReport>,
}

fn write_parts<S: Serializer>(account: &Account, serializer: S) -> Result<S::Ok, S::Error> {
    let parts = Part::ALL.iter().zip(account.parts);
    serializer.collect_map(parts.map(|(part, length)| (part.name(), account.wall.map(|_| Milliseconds(length)))))
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Tokens {
    input: u64,
    cache_read: u64,
    cache_write: u64,
    output: u64,
    reasoning: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TallyReport {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    arguments: Option<String>,
    first_index: u32,
    calls: usize,
    failures: usize,
    bounds: usize,
    unmeasured: usize,
    total_ms: Option<Milliseconds>,
    median_ms: Option<Milliseconds>,
    slowest_ms: Option<Milliseconds>,
    slowest_index: Option<u32>,
}

#[derive(Serialize)]
struct WarningReport {
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
}

#[derive(Serialize)]
struct Report<Rows, Lanes> {
    rows: Rows,
    lanes: Lanes,
    summary: Summary,
    warnings: Vec<WarningReport>,
}

fn call_report(run: Run<'_>, id: NodeId) -> Option<CallReport<'_>> {
    let (node, call) = (run.node(id), run.node(id).call()?);
    Some(CallReport {
        name: call.name.as_deref(),
        call_id: call.id.to_string(),
        timing: node.span.timing(),
        duration_ms: node.span.length().map(Milliseconds),
        at_most: run.at_most(id),
        is_error: call.is_error,
        exit_code: call.exit_code(),
    })
}

/// A numbered cell's entry in `rows`.
pub(crate) fn row_report(run: Run<'_>, id: NodeId) -> Option<RowReport<'_>> {
    let kind = RowKind::of(run, id).cell_name()?;
    let (name, text) = words(run, id, Shape::TRAJECTORY, Language::English);
    let (index, turn, inherited) = (run.outline()[id].number, run.turn_number(id), run.node(id).inherited);
    Some(RowReport { index, kind, turn, text: name + &text, inherited, call: call_report(run, id) })
}

fn lane_report(run: Run<'_>, id: NodeId) -> LaneReport<'_> {
    let fractions = lane::fractions(run, id, None);
    LaneReport {
        turn: run.turn_number(id),
        call: call_report(run, id),
        offset_fraction: fractions.map(|fractions| fractions.offset),
        width_fraction: fractions.map(|fractions| fractions.width),
    }
}

fn tally_report(run: Run, tally: &Tally, with_arguments: bool) -> TallyReport {
    let milliseconds = |figure: Option<Figure>| figure.map(|figure| Milliseconds(figure.length));
    let call = run.node(tally.first).call().filter(|_| with_arguments);
    TallyReport {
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

fn summary(run: Run) -> Summary {
    let (outline, account) = (run.outline(), Account::of(run, None));
    let own = || outline.order().iter().copied().filter(|id| !run.node(*id).inherited);
    let usage = total_usage(run, own()).unwrap_or_default();
    Summary {
        turns: outline.totals.turns,
        steps: outline.totals.steps,
        calls: outline.totals.calls,
        sub_calls: outline.totals.sub_calls,
        failures: own().filter(|id| run.node(*id).failed()).count(),
        tokens: Tokens {
            input: usage.input,
            cache_read: usage.cache_read,
            cache_write: usage.cache_write,
            output: usage.output,
            reasoning: usage.reasoning,
        },
        wall_ms: account.wall.map(Milliseconds),
        wall_at_least: account.is_partial,
        idle_ms: account.wall.map(|_| Milliseconds(account.idle)),
        time: account,
        critical_chain: chain::critical_chain(run, None).iter().map(|id| outline[*id].number).collect(),
        tools: tools::by_tool(run, None).iter().map(|tally| tally_report(run, tally, false)).collect(),
        repeated: tools::repeated(run, None).iter().map(|tally| tally_report(run, tally, true)).collect(),
    }
}

fn warnings(snapshot: &Snapshot) -> Vec<WarningReport> {
    let (kept, total) = (&snapshot.warnings.kept, snapshot.warnings.total);
    let listed =
        kept.iter().map(|warning| WarningReport { message: warning.message.english.clone(), line: warning.line });
    let rest = (total > kept.len())
        .then(|| format!("{} more warnings are over the limit of {} kept.", total - kept.len(), kept.len()));
    listed.chain(rest.map(|message| WarningReport { message, line: None })).collect()
}

pub(crate) fn report(run: Run) -> String {
    let (order, outline) = (run.outline().order(), run.outline());
    let report = Report {
        rows: Each(|| order.iter().filter_map(|id| row_report(run, *id))),
        lanes: Each(|| {
            order.iter().filter(|id| outline[**id].shape.has(Shape::SUB_CALL)).map(|id| lane_report(run, *id))
        }),
        summary: summary(run),
        warnings: warnings(run.snapshot),
    };
    serde_json::to_string(&report).unwrap_or_default()
}
