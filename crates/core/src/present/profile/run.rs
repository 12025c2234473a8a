//! A run's profile as the viewer keeps it. It holds keys, so it outlives its snapshot.

use super::words::amount_text;
use crate::derive::profile::{Amount, FrameId, Profile, ProfileMeasure, Tree};
use crate::derive::totals::Totals;
use crate::derive::{Key, Run};
use crate::pace::Pace;
use crate::phrase::Language;
use crate::present::details::long_name;
use crate::present::ranking::{RankedRow, Ranking};
use rustc_hash::FxHashMap;
use std::sync::Arc;

const ROWS_LISTED: usize = 10;

/// What one row was charged in one frame.
struct RowCharge {
    row: Key,
    frame: FrameId,
    measure: ProfileMeasure,
    amount: Amount,
    is_for_carrying: bool,
}

pub struct RunProfile {
    pub tree: Arc<Tree>,
    pub totals: Totals,
    /// Those of one row are together.
    charges: Vec<RowCharge>,
    /// Where each row's charges begin, for the rows that cost something.
    first_charge_by_row: FxHashMap<Key, usize>,
}

/// What a call or a message cost, in words.
#[derive(Clone, Debug, PartialEq)]
pub struct RowCost {
    pub to_write: Option<String>,
    pub to_carry: Option<String>,
}

impl RunProfile {
    pub async fn of(run: Run<'_>, profile: Profile, pace: &Pace<'_>) -> Self {
        let mut charges = Vec::new();
        let mut first_charge_by_row = FxHashMap::default();
        for charge in profile.charges.iter().filter(|charge| charge.amount.value > 0.0) {
            let Some(node) = charge.node else { continue };
            let row = run.outline()[node].key;
            if charge.measure != ProfileMeasure::Time {
                first_charge_by_row.entry(row).or_insert(charges.len());
            }
            let (frame, measure, amount) = (charge.frame, charge.measure, charge.amount);
            charges.push(RowCharge { row, frame, measure, amount, is_for_carrying: charge.is_for_carrying });
            pace.tick().await;
        }
        Self { tree: Arc::new(profile.tree), totals: profile.totals, charges, first_charge_by_row }
    }

    /// The rows that a frame and those beneath it were charged for, the largest first.
    pub fn largest_rows(&self, run: Run, frame: FrameId, measure: ProfileMeasure, language: Language) -> Ranking {
        let mut rows: Vec<(Key, Amount)> = Vec::new();
        let in_measure = self.charges.iter().filter(|charge| charge.measure == measure);
        for charge in in_measure.filter(|charge| self.tree.frames.is_within(charge.frame, frame)) {
            match rows.last_mut() {
                Some((row, amount)) if *row == charge.row => *amount += charge.amount,
                _ => rows.push((charge.row, charge.amount)),
            }
        }
        let largest_first = |first: &(Key, Amount), second: &(Key, Amount)| second.1.value.total_cmp(&first.1.value);
        let unlisted = rows.len().saturating_sub(ROWS_LISTED);
        if unlisted > 0 {
            rows.select_nth_unstable_by(ROWS_LISTED, largest_first);
            rows.truncate(ROWS_LISTED);
        }
        rows.sort_by(largest_first);
        let ranked = rows.into_iter().filter_map(|(key, amount)| {
            let name = long_name(run, run.outline().find(key)?, language);
            Some(RankedRow { name, figure: amount_text(amount, measure), key })
        });
        Ranking { rows: ranked.collect(), unlisted }
    }

    /// `None` if no tokens are put down to the row.
    pub fn cost_of(&self, row: Key, language: Language) -> Option<RowCost> {
        let first = *self.first_charge_by_row.get(&row)?;
        let charges = || self.charges[first..].iter().take_while(|charge| charge.row == row);
        let in_words = |is_for_carrying: bool| {
            let sum = |measure: ProfileMeasure| {
                let mut sum = Amount::default();
                for charge in
                    charges().filter(|charge| charge.measure == measure && charge.is_for_carrying == is_for_carrying)
                {
                    sum += charge.amount;
                }
                (sum.value > 0.0).then(|| amount_text(sum, measure))
            };
            let tokens = format!("{} {}", sum(ProfileMeasure::Tokens)?, language.pick("tokens", "个 token"));
            Some(sum(ProfileMeasure::Cost).map_or(tokens.clone(), |cost| format!("{cost} · {tokens}")))
        };
        Some(RowCost { to_write: in_words(false), to_carry: in_words(true) })
    }
}
