//! How a total differs between two groups of runs, and whether by more than the runs differ among themselves.

use super::change::{AmountChange, ComparedAmount, PossibleValues};
use super::digest::Measure;
use super::rank_test::{FEWEST_RUNS, ranks_above};
use crate::derive::totals::Totals;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Noise {
    /// The groups differ by more than chance would make them.
    Beyond,
    Within,
    /// Some figures are bounds or unknown, and the others do not settle it.
    Undecided,
    TooFewRuns,
}

/// One total of each run in a group. `None` is unknown.
#[derive(Clone, Debug)]
pub struct GroupAmounts(pub Vec<Option<ComparedAmount>>);

impl GroupAmounts {
    /// A run that lacks some of its work gives only a lower bound.
    pub fn of<'a>(measure: Measure, runs: impl Iterator<Item = &'a Totals>) -> Self {
        let amount = |totals: &Totals| Some(measure.of_work(totals)?.at_least_if(totals.gaps.lacks_work()));
        Self(runs.map(amount).collect())
    }

    fn least_values(&self) -> Vec<f64> {
        self.0.iter().map(|amount| PossibleValues::of(*amount).least).collect()
    }

    fn greatest_values(&self) -> Vec<f64> {
        self.0.iter().map(|amount| PossibleValues::of(*amount).greatest).collect()
    }

    fn is_exact(&self) -> bool {
        self.least_values() == self.greatest_values()
    }

    pub fn possible_medians(&self) -> PossibleValues {
        PossibleValues { least: median(self.least_values()), greatest: median(self.greatest_values()) }
    }

    /// `None` unless more than half of the figures are known.
    pub fn median(&self) -> Option<ComparedAmount> {
        if self.0.iter().flatten().count() * 2 <= self.0.len() {
            return None;
        }
        let PossibleValues { least, greatest } = self.possible_medians();
        Some(ComparedAmount::exact(least).at_least_if(greatest > least))
    }

    /// The least and the greatest of the figures that are known.
    pub fn spread(&self) -> Option<[ComparedAmount; 2]> {
        let known = self.0.iter().flatten().copied();
        let by_value = |first: &ComparedAmount, second: &ComparedAmount| first.value.total_cmp(&second.value);
        let least = known.clone().min_by(by_value)?;
        let greatest = known.max_by(by_value)?;
        Some([least, greatest.at_least_if(!self.is_exact())])
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    if values.is_empty() {
        return 0.0;
    }
    values.sort_by(f64::total_cmp);
    let lower_middle = values[(values.len() - 1) / 2];
    let upper_middle = values[values.len() / 2];
    lower_middle.midpoint(upper_middle)
}

/// The base's group, then the other's.
pub struct GroupChange(pub [GroupAmounts; 2]);

impl GroupChange {
    pub fn medians(&self) -> AmountChange {
        AmountChange(self.0.each_ref().map(GroupAmounts::median))
    }

    /// A difference is beyond noise only if it would be for every value within the bounds.
    pub fn noise(&self) -> Noise {
        let Self([base, other]) = self;
        if base.0.len().min(other.0.len()) < FEWEST_RUNS {
            return Noise::TooFewRuns;
        }
        let is_more = ranks_above(&other.least_values(), &base.greatest_values());
        let is_less = ranks_above(&base.least_values(), &other.greatest_values());
        if is_more || is_less {
            return Noise::Beyond;
        }
        let may_be_more = ranks_above(&other.greatest_values(), &base.least_values());
        let may_be_less = ranks_above(&base.greatest_values(), &other.least_values());
        if may_be_more || may_be_less { Noise::Undecided } else { Noise::Within }
    }
}
