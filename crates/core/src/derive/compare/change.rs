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

/// The bound of what is left when an amount with this bound is subtracted.
pub(super) fn opposite(bound: Bound) -> Bound {
    match bound {
        Bound::AtMost => Bound::AtLeast,
        Bound::AtLeast => Bound::AtMost,
        bound => bound,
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
        let bound = other.bound.and(opposite(base.bound));
        let is_certain = match bound {
            Bound::Exact => true,
            Bound::AtLeast => value > 0.0,
            Bound::AtMost => value < 0.0,
            Bound::About => false,
        };
        is_certain.then_some(ComparedAmount { value, bound })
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
