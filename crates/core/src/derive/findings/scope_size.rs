//! A scope's time and spending, against which a cause is judged.

use super::finding::ScopeFinding;
use crate::derive::profile::{FrameId, Profile, ProfileMeasure};
use crate::snapshot::Length;

const NOTABLE_SHARE: f64 = 0.02;
const NOTABLE_LENGTH: Length = Length::from_milliseconds(1000);
/// In a short scope, a shorter length is notable too if it is a large enough share.
const SHORT_NOTABLE_LENGTH: Length = Length::from_milliseconds(500);
const SHORT_NOTABLE_SHARE: f64 = 0.25;
const NOTABLE_USD: f64 = 0.01;
const NOTABLE_TOKENS: f64 = 4096.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScopeSize {
    pub wall: Length,
    /// Dollars, or tokens where the cost is not known by its causes.
    pub spending_measure: ProfileMeasure,
    pub spending: f64,
}

impl ScopeSize {
    pub(super) fn of(profile: &Profile) -> Self {
        let spending_measure = profile.tree.spending_measure();
        let spending = profile.tree.total(FrameId::ROOT, spending_measure).value;
        Self { wall: profile.account.wall.unwrap_or_default(), spending_measure, spending }
    }

    pub fn time_share(self, finding: &ScopeFinding) -> f64 {
        finding.time.map_or(0.0, |time| time.value.share_of(self.wall))
    }

    pub fn spending_share(self, finding: &ScopeFinding) -> f64 {
        finding.spent.map_or(0.0, |spent| self.share_of_spending(spent))
    }

    fn share_of_spending(self, spent: f64) -> f64 {
        if self.spending > 0.0 { spent / self.spending } else { 0.0 }
    }

    pub(super) fn is_notable_time(self, length: Length) -> bool {
        let share = length.share_of(self.wall);
        (length >= NOTABLE_LENGTH && share >= NOTABLE_SHARE)
            || (length >= SHORT_NOTABLE_LENGTH && share >= SHORT_NOTABLE_SHARE)
    }

    pub(super) fn is_notable_spending(self, spent: f64) -> bool {
        !self.is_trifle(spent) && self.share_of_spending(spent) >= NOTABLE_SHARE
    }

    /// Whether some spending is too little to speak of, whatever its share.
    pub fn is_trifle(self, spent: f64) -> bool {
        spent < if self.spending_measure == ProfileMeasure::Cost { NOTABLE_USD } else { NOTABLE_TOKENS }
    }

    pub(super) fn is_notable(self, finding: &ScopeFinding) -> bool {
        finding.time.is_some_and(|time| self.is_notable_time(time.value))
            || finding.spent.is_some_and(|spent| self.is_notable_spending(spent))
    }

    /// The larger of a finding's two shares.
    pub(super) fn weight(self, finding: &ScopeFinding) -> f64 {
        self.time_share(finding).max(self.spending_share(finding))
    }
}
