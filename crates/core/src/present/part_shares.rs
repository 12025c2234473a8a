//! The parts of the wall time, as the Time panel and a summary list them.

use super::duration;
use crate::derive::account::{Account, Part};
use crate::derive::figure::Figure;
use crate::derive::totals::Totals;
use crate::snapshot::Length;

pub struct PartShare {
    pub part: Part,
    pub time: Figure,
    /// Such as `42%` or `<1%`.
    pub percent: String,
}

/// The parts that took any time, in the order of [`Part::ALL`].
pub fn part_shares(account: &Account, totals: &Totals) -> Vec<PartShare> {
    let percentages = duration::percentages(&account.parts);
    let mut shares = Vec::new();
    for (part, percent) in Part::ALL.into_iter().zip(percentages) {
        let time = totals.part_time(account, part);
        if time.value > Length::ZERO {
            let percent = if percent == 0 { "<1%".into() } else { format!("{percent}%") };
            shares.push(PartShare { part, time, percent });
        }
    }
    shares
}
