//! How a figure differs between two runs, as far as its bounds show.

use crate::derive::figure::Figure;
use crate::snapshot::Bound;
use serde::Serialize;

/// Nanoseconds, dollars or a count.
pub type Amount = Figure<f64>;

impl From<Figure> for Amount {
    fn from(time: Figure) -> Self {
        time.map(|length| length.nanoseconds() as f64)
    }
}

impl From<Figure<u64>> for Amount {
    fn from(count: Figure<u64>) -> Self {
        count.map(|count| count as f64)
    }
}

/// The bound of what is left when something with this one is taken away.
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
pub struct Change(pub [Option<Amount>; 2]);

impl Change {
    /// The other's less the base's, if its sign is certain. Two bounds give none.
    pub fn difference(self) -> Option<Amount> {
        let base = self.0[0]?;
        let other = self.0[1]?;
        let value = other.value - base.value;
        let bound = other.bound.and(opposite(base.bound));
        let is_certain = match bound {
            Bound::Exact => true,
            Bound::AtLeast => value > 0.0,
            Bound::AtMost => value < 0.0,
            Bound::About => false,
        };
        (is_certain && [base.bound, other.bound].contains(&Bound::Exact)).then_some(Amount { value, bound })
    }

    pub fn direction(self) -> Direction {
        match self.difference() {
            Some(difference) if difference.value > 0.0 => Direction::More,
            Some(difference) if difference.value < 0.0 => Direction::Less,
            Some(_) => Direction::Same,
            None if self.0.contains(&None) => Direction::Unknown,
            None => Direction::Undecided,
        }
    }

    /// The difference as a percentage of the base's figure, if both are exact and that is not 0.
    pub fn percent(self) -> Option<f64> {
        let base = self.0[0]?.value;
        let difference = self.difference()?;
        (difference.bound == Bound::Exact && base > 0.0).then(|| difference.value * 100.0 / base)
    }
}
