//! A comparison as data. js/src/comparison.ts describes it.

use crate::derive::account::Part;
use crate::derive::compare::{Amount, Call, Change, Direction, Match, tool_changes};
use crate::derive::cost::PRICES_OF;
use crate::names::name_of;
use crate::present::comparison::{Comparison, Given};
use crate::snapshot::Bound;
use serde::Serialize;
use std::collections::BTreeMap;

const NANOSECONDS_PER_MILLISECOND: f64 = 1e6;

#[derive(Serialize)]
struct Bounded {
    value: f64,
    bound: &'static str,
}

#[derive(Serialize)]
struct Changed {
    base: Option<Bounded>,
    other: Option<Bounded>,
    difference: Option<Bounded>,
    percent: Option<f64>,
    direction: Direction,
}

fn in_units(change: Change, unit: f64) -> Changed {
    let bounded = |Amount { value, bound }| Bounded {
        value: value / unit,
        bound: match bound {
            Bound::Exact => "exact",
            Bound::AtMost => "at-most",
            Bound::AtLeast => "at-least",
            Bound::About => "about",
        },
    };
    let [base, other, difference] = [change.0[0], change.0[1], change.difference()].map(|amount| amount.map(bounded));
    Changed { base, other, difference, percent: change.percent(), direction: change.direction() }
}

#[derive(Serialize)]
struct Tool<'a> {
    name: &'a str,
    calls: Changed,
    failures: Changed,
    time: Changed,
}

#[derive(Serialize)]
struct Difference<'a> {
    kind: Given,
    base: Option<&'a str>,
    other: Option<&'a str>,
}

#[derive(Serialize)]
struct Made<'a> {
    index: Option<u32>,
    name: &'a str,
    label: &'a str,
    failed: bool,
}

fn made(call: &Call) -> Made<'_> {
    Made { index: call.number, name: &call.tool, label: &call.label, failed: call.failed }
}

#[derive(Serialize)]
struct Row<'a> {
    kind: Match,
    depth: usize,
    base: Option<Made<'a>>,
    other: Option<Made<'a>>,
    time: Changed,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    time: Changed,
    tokens: Changed,
    cost: Changed,
    failures: Changed,
    prices_of: &'static str,
    parts: BTreeMap<&'static str, Changed>,
    tools: Vec<Tool<'a>>,
    differences: Vec<Difference<'a>>,
    calls: Vec<Row<'a>>,
    first_divergence: Option<usize>,
    largest_changes: &'a [usize],
    coarse: bool,
}

/// Without its calls it is small, however long the runs are.
pub(crate) fn json(comparison: &Comparison, with_calls: bool) -> serde_json::Result<String> {
    let (plain, time) = (|change| in_units(change, 1.0), |change| in_units(change, NANOSECONDS_PER_MILLISECOND));
    let alignment = &comparison.alignment;
    let row = |place| {
        let row = comparison.row(place);
        let [base, other] = row.calls.map(|call| call.map(made));
        Row { kind: row.kind(), depth: row.depth, base, other, time: time(row.time()) }
    };
    let tools = tool_changes(comparison.digests()).into_iter().map(|tool| Tool {
        name: tool.name,
        calls: plain(tool.calls),
        failures: plain(tool.failures),
        time: time(tool.time),
    });
    let differences = comparison.differences().map(|(kind, texts)| {
        let [base, other] = texts.map(|text| Some(text).filter(|text| !text.is_empty()));
        Difference { kind, base, other }
    });
    serde_json::to_string(&Data {
        time: time(comparison.change(|run| run.time)),
        tokens: plain(comparison.change(|run| run.tokens)),
        cost: plain(comparison.change(|run| run.cost)),
        failures: plain(comparison.change(|run| run.failures)),
        prices_of: PRICES_OF,
        parts: Part::ALL.map(|part| (name_of(part), time(comparison.change(|run| run.parts[part as usize])))).into(),
        tools: tools.collect(),
        differences: differences.collect(),
        calls: (0..if with_calls { alignment.len() } else { 0 }).map(row).collect(),
        first_divergence: alignment.first_divergence,
        largest_changes: &alignment.largest,
        coarse: alignment.is_coarse,
    })
}
