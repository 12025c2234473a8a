//! How a figure differs between two runs, as far as its bounds show.

use crate::derive::figure::Figure;
use crate::snapshot::Bound;
use serde::Serialize;

/// Nanoseconds, dollars or a count.
pub type ComparedAmount = Figure<f64>;

impl From<Figure> for ComparedAmount {
    fn from(time: Figure) -> Self {
        time.map(|length| length.nanoseconds() as f64)
    }
}

impl From<Figure<u64>> for ComparedAmount {
    fn from(count: Figure<u64>) -> Self {
        count.map(|count| count as f64)
    }
}

/// The values that an amount's bound allows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PossibleValues {
    pub least: f64,
    pub greatest: f64,
}

impl PossibleValues {
    pub fn of(amount: Option<ComparedAmount>) -> Self {
        let ComparedAmount { value, bound } = amount.unwrap_or(ComparedAmount { value: 0.0, bound: Bound::AtLeast });
        Self {
            least: if matches!(bound, Bound::Exact | Bound::AtLeast) { value } else { 0.0 },
            greatest: if matches!(bound, Bound::Exact | Bound::AtMost) { value } else { f64::INFINITY },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Direction {
    More,
    Less,
    Same,
    /// Both figures are there, but bounds leave it open.
    Undecided,
    Unknown,
}

/// The base's figure, then the other's. `None` is unknown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AmountChange(pub [Option<ComparedAmount>; 2]);

impl AmountChange {
    fn both_known(self) -> Option<[ComparedAmount; 2]> {
        let Self([base, other]) = self;
        Some([base?, other?])
    }

    /// The other's figure less the base's, if its sign is certain. `None` unless at least one figure is exact.
    pub fn difference(self) -> Option<ComparedAmount> {
        let [base, other] = self.both_known()?;
        if base.bound != Bound::Exact && other.bound != Bound::Exact {
            return None;
        }
        let value = other.value - base.value;
        let bound = other.bound.and(base.bound.opposite());
        let is_certain = match bound {
            Bound::Exact => true,
            Bound::AtLeast => value > 0.0,
            Bound::AtMost => value < 0.0,
            Bound::About => false,
        };
        is_certain.then_some(ComparedAmount { value, bound })
    }

    /// Of two times whose difference is not certain, how far the upper bound moved, if it moved by much.
    pub fn shift_of_upper_bound(self) -> Option<f64> {
        const SMALLEST_NANOSECONDS: f64 = 1e9;
        const SMALLEST_SHARE: f64 = 0.2;
        let [base, other] = self.both_known()?;
        let are_upper_bounds = [base, other].iter().all(|time| matches!(time.bound, Bound::Exact | Bound::AtMost));
        let shift = other.value - base.value;
        let is_large = shift.abs() >= SMALLEST_NANOSECONDS.max(SMALLEST_SHARE * base.value.max(other.value));
        (are_upper_bounds && is_large && self.difference().is_none()).then_some(shift)
    }

    pub fn direction(self) -> Direction {
        match self.difference() {
            Some(difference) if difference.value > 0.0 => Direction::More,
            Some(difference) if difference.value < 0.0 => Direction::Less,
            Some(_) => Direction::Same,
            None if self.both_known().is_none() => Direction::Unknown,
            None => Direction::Undecided,
        }
    }

    /// The difference as a percentage of the base's figure, if both are exact and the base's is not 0.
    pub fn percent(self) -> Option<f64> {
        let [base, _] = self.both_known()?;
        let difference = self.difference()?;
        (difference.bound == Bound::Exact && base.value > 0.0).then(|| difference.value * 100.0 / base.value)
    }
}
