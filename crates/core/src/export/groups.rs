//! A comparison of two groups of runs as data, in the units of a comparison of two runs.

use super::comparison::{Amount, Change, NANOSECONDS_PER_MILLISECOND, amount_in_units, in_units};
use crate::derive::compare::{GroupAmounts, Measure, Noise};
use crate::derive::cost::PRICES_DATE;
use crate::present::comparison::groups::{GroupComparison, GroupRun};
use serde::Serialize;

#[derive(Serialize)]
struct Sides<T> {
    base: T,
    other: T,
}

impl<T> Sides<T> {
    fn of<Side>([base, other]: &[Side; 2], convert: impl Fn(&Side) -> T) -> Self {
        Self { base: convert(base), other: convert(other) }
    }
}

#[derive(Serialize)]
struct Spread {
    least: Amount,
    greatest: Amount,
}

#[derive(Serialize)]
struct GroupTotal {
    #[serde(flatten)]
    medians: Change,
    noise: Noise,
    spread: Sides<Option<Spread>>,
    /// Each run's figure, in the order of `runs`.
    values: Sides<Vec<Option<Amount>>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct GroupsData {
    runs: Sides<Vec<String>>,
    time: GroupTotal,
    tokens: GroupTotal,
    cost: GroupTotal,
    failures: GroupTotal,
    prices_of: &'static str,
}

fn total(comparison: &GroupComparison, measure: Measure) -> GroupTotal {
    let unit = if measure == Measure::Time { NANOSECONDS_PER_MILLISECOND } else { 1.0 };
    let convert = |amount| amount_in_units(amount, unit);
    let spread = |group: &GroupAmounts| {
        let [least, greatest] = group.spread()?.map(convert);
        Some(Spread { least, greatest })
    };
    let change = comparison.change(measure);
    GroupTotal {
        medians: in_units(change.medians(), unit),
        noise: change.noise(),
        spread: Sides::of(&change.0, spread),
        values: Sides::of(&change.0, |group| group.0.iter().map(|amount| amount.map(convert)).collect()),
    }
}

pub fn json(comparison: &GroupComparison) -> serde_json::Result<String> {
    let names = |runs: &Vec<GroupRun>| runs.iter().map(|run| run.name.clone()).collect();
    let [time, tokens, cost, failures] = Measure::ALL.map(|measure| total(comparison, measure));
    let runs = Sides::of(&comparison.groups, names);
    serde_json::to_string(&GroupsData { runs, time, tokens, cost, failures, prices_of: PRICES_DATE })
}
