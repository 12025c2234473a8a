//! A comparison as data. Times are milliseconds, and cost is an estimate in US dollars.

use crate::derive::account::Part;
use crate::derive::compare::{self, DigestCall, Direction, Match, Measure, tool_changes};
use crate::derive::cost::PRICES_DATE;
use crate::names::name_of;
use crate::present::comparison::{Comparison, Given};
use crate::snapshot::Bound;
use serde::Serialize;
use std::collections::BTreeMap;

pub(super) const NANOSECONDS_PER_MILLISECOND: f64 = 1e6;

/// Declares a part of the data.
macro_rules! compared {
    ($($item:item)+) => {$(
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        #[cfg_attr(test, derive(ts_rs::TS))]
        $item
    )+};
}

compared! {
    /// Its figures are the family's: each run's with its subagents'. Times are in milliseconds.
    #[cfg_attr(test, ts(rename = "Comparison"))]
    pub struct ComparisonData<'a> {
        time: Change,
        tokens: Change,
        /// An estimate in US dollars.
        cost: Change,
        failures: Change,
        /// The date of the list prices.
        prices_of: &'static str,
        #[cfg_attr(test, ts(type = "Record<Part, Change>"))]
        parts: BTreeMap<&'static str, Change>,
        /// The longest first.
        tools: Vec<ComparedTool<'a>>,
        /// What the runs were not given alike.
        differences: Vec<Difference<'a>>,
        /// In order, each followed by its sub-calls.
        calls: Vec<AlignedCall<'a>>,
        /// The place in `calls` of the first that is not `same`, or that failed in only one run.
        first_divergence: Option<usize>,
        /// Up to five places in `calls`, the largest change in time first.
        largest_changes: &'a [usize],
        /// The calls were aligned a stretch at a time, so some that match may be unpaired.
        coarse: bool,
    }

    pub struct Amount {
        value: f64,
        /// How `value` stands to the true one. `about` is a sum of upper and lower bounds, which is neither.
        #[cfg_attr(test, ts(type = r#""exact" | "at-most" | "at-least" | "about""#))]
        bound: &'static str,
    }

    pub struct Change {
        /// `None` if the log does not give it.
        base: Option<Amount>,
        other: Option<Amount>,
        /// `other` less `base`. `None` if either is unknown, both are bounds, or a bound leaves its sign open.
        difference: Option<Amount>,
        /// The difference as a percentage of `base`. `None` unless both are exact and `base` is above 0.
        percent: Option<f64>,
        direction: Direction,
    }

    pub struct ComparedTool<'a> {
        name: &'a str,
        calls: Change,
        failures: Change,
        time: Change,
    }

    pub struct Difference<'a> {
        kind: Given,
        /// `None` if the log does not say.
        base: Option<&'a str>,
        other: Option<&'a str>,
    }

    pub struct ComparedCall<'a> {
        /// Its row's `index` in the run's report. `None` for a call of a child session.
        index: Option<u32>,
        name: &'a str,
        label: &'a str,
        failed: bool,
    }

    pub struct AlignedCall<'a> {
        /// `changed` is the same tool with another label.
        kind: Match,
        /// How many calls it is beneath.
        depth: usize,
        base: Option<ComparedCall<'a>>,
        other: Option<ComparedCall<'a>>,
        /// A call that was not made took exactly 0.
        time: Change,
    }
}

fn bound_name(bound: Bound) -> &'static str {
    match bound {
        Bound::Exact => "exact",
        Bound::AtMost => "at-most",
        Bound::AtLeast => "at-least",
        Bound::About => "about",
    }
}

pub(super) fn amount_in_units(amount: compare::ComparedAmount, unit: f64) -> Amount {
    Amount { value: amount.value / unit, bound: bound_name(amount.bound) }
}

pub(super) fn in_units(change: compare::AmountChange, unit: f64) -> Change {
    let convert = |amount| amount_in_units(amount, unit);
    let compare::AmountChange([base, other]) = change;
    Change {
        base: base.map(convert),
        other: other.map(convert),
        difference: change.difference().map(convert),
        percent: change.percent(),
        direction: change.direction(),
    }
}

/// A count or a cost, which keeps its unit.
fn plain(change: compare::AmountChange) -> Change {
    in_units(change, 1.0)
}

/// A time, from nanoseconds to milliseconds.
fn time(change: compare::AmountChange) -> Change {
    in_units(change, NANOSECONDS_PER_MILLISECOND)
}

fn compared_call(call: &DigestCall) -> ComparedCall<'_> {
    ComparedCall { index: call.number, name: &call.tool, label: &call.label, failed: call.failed }
}

fn aligned_call(comparison: &Comparison, index: usize) -> AlignedCall<'_> {
    let row = comparison.row(index);
    let [base, other] = row.calls;
    AlignedCall {
        kind: row.kind(),
        depth: row.depth,
        base: base.map(compared_call),
        other: other.map(compared_call),
        time: time(row.time()),
    }
}

fn compared_tools(comparison: &Comparison) -> Vec<ComparedTool<'_>> {
    let tools = tool_changes(comparison.digests()).into_iter().map(|tool| ComparedTool {
        name: tool.name,
        calls: plain(tool.calls),
        failures: plain(tool.failures),
        time: time(tool.time),
    });
    tools.collect()
}

fn differences(comparison: &Comparison) -> Vec<Difference<'_>> {
    let differences = comparison.differences().map(|(kind, [base, other])| Difference {
        kind,
        base: (!base.is_empty()).then_some(base),
        other: (!other.is_empty()).then_some(other),
    });
    differences.collect()
}

fn time_by_part(comparison: &Comparison) -> BTreeMap<&'static str, Change> {
    let mut parts = BTreeMap::new();
    for part in Part::ALL {
        let change = comparison.change(|run| run.parts[part as usize]);
        parts.insert(name_of(part), time(change));
    }
    parts
}

pub fn json(comparison: &Comparison) -> serde_json::Result<String> {
    let alignment = &comparison.alignment;
    serde_json::to_string(&ComparisonData {
        time: time(comparison.total(Measure::Time)),
        tokens: plain(comparison.total(Measure::Tokens)),
        cost: plain(comparison.total(Measure::Cost)),
        failures: plain(comparison.total(Measure::Failures)),
        prices_of: PRICES_DATE,
        parts: time_by_part(comparison),
        tools: compared_tools(comparison),
        differences: differences(comparison),
        calls: (0..alignment.len()).map(|index| aligned_call(comparison, index)).collect(),
        first_divergence: alignment.first_divergence,
        largest_changes: &alignment.largest_changes,
        coarse: alignment.is_coarse,
    })
}
