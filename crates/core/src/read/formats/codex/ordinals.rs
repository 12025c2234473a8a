//! Newer rollouts number their lines, so a number that is passed over shows that a line is gone.

use crate::json::Value;
use crate::phrase::phrase;
use crate::snapshot::Snapshot;

#[derive(Default)]
pub(super) struct Ordinals {
    last: Option<u64>,
    /// How many losses there were at the last line. A torn line has been warned of already.
    known_losses: usize,
}

impl Ordinals {
    pub fn warn_of_gap(&mut self, record: Value, line_number: u32, snapshot: &mut Snapshot) {
        let ordinal = record.get("ordinal").whole();
        let has_gap = self.last.zip(ordinal).is_some_and(|(last, ordinal)| ordinal.saturating_sub(last) > 1);
        let follows_damage = snapshot.warnings.losses > self.known_losses;
        // A host's events may leave some out.
        if has_gap && !follows_damage && !snapshot.expects_repeats {
            let message = || phrase!("The record before this one is missing.", "此记录之前的记录缺失。");
            snapshot.warnings.add_missing(Some(line_number), message);
        }
        self.last = ordinal;
        self.known_losses = snapshot.warnings.losses;
    }
}
