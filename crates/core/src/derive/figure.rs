//! A value with how it stands to the true one, and sums of such values.

use crate::snapshot::{Bound, Length};
use serde::{Deserialize, Serialize};
use std::ops::{Add, AddAssign};

/// A length, a count or dollars, with its bound. An unknown figure is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Figure<T = Length> {
    pub value: T,
    pub bound: Bound,
}

impl<T> Figure<T> {
    pub fn exact(value: T) -> Self {
        Self { value, bound: Bound::Exact }
    }

    /// The same value, as a lower bound if some of what it sums is missing.
    pub fn at_least_if(self, lacks_some: bool) -> Self {
        if lacks_some { Self { bound: self.bound.and(Bound::AtLeast), ..self } } else { self }
    }

    pub fn map<Other>(self, convert: impl FnOnce(T) -> Other) -> Figure<Other> {
        Figure { value: convert(self.value), bound: self.bound }
    }
}

impl<T: Add<Output = T>> Add for Figure<T> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { value: self.value + other.value, bound: self.bound.and(other.bound) }
    }
}

/// A sum of lengths, of which some may be unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TimeSum {
    known: Option<Figure>,
    lacks_some: bool,
}

impl TimeSum {
    pub fn of(figure: Option<Figure>) -> Self {
        Self { known: figure, lacks_some: figure.is_none() }
    }

    /// `None` if no length is known.
    pub fn figure(self) -> Option<Figure> {
        self.known.map(|known| known.at_least_if(self.lacks_some))
    }
}

impl AddAssign for TimeSum {
    fn add_assign(&mut self, other: Self) {
        self.known = add_known(self.known, other.known);
        self.lacks_some = self.lacks_some || other.lacks_some;
    }
}

/// The sum of whichever values are known. `None` if neither is.
pub(super) fn add_known<T: Add<Output = T>>(first: Option<T>, second: Option<T>) -> Option<T> {
    match (first, second) {
        (Some(first), Some(second)) => Some(first + second),
        (known, None) | (None, known) => known,
    }
}
