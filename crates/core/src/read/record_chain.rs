//! For logs in which each record names the one before it: a name that no record has shows that a line is gone.

use crate::json::Value;
use crate::phrase::{Phrase, phrase};
use crate::snapshot::{Snapshot, Warning};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct RecordChain {
    ids: FxHashSet<u64>,
    /// Each id that was named and not seen, with the line that named it. A parent can stand after its child.
    unseen_parents: FxHashMap<u64, u32>,
    /// How many losses there were at the last record. A further loss, such as a torn line, has its own warning.
    known_losses: usize,
    warning: Option<Warning>,
}

impl RecordChain {
    pub fn has(&self, id: Value) -> bool {
        self.ids.contains(&id.hash())
    }

    /// Notes a record's own id.
    pub fn add(&mut self, id: Value) {
        if id.exists() {
            let hash = id.hash();
            self.ids.insert(hash);
            self.unseen_parents.remove(&hash);
        }
    }

    /// Notes the parent that a record names. False if that has not been seen.
    pub fn follow(&mut self, parent: Value, line: u32, snapshot: &Snapshot) -> bool {
        let follows_damage = snapshot.warnings.losses > self.known_losses;
        self.known_losses = snapshot.warnings.losses;
        // A host's window of events may begin anywhere, and a copied history may leave records out.
        let may_lack_parent = snapshot.expects_repeats || snapshot.inheriting;
        if !parent.exists() || self.has(parent) || may_lack_parent {
            return true;
        }
        if !follows_damage {
            self.unseen_parents.entry(parent.hash()).or_insert(line);
        }
        false
    }

    /// Brings the one warning of missing records up to date.
    pub fn warn(&mut self, snapshot: &mut Snapshot) {
        let warnings = &mut snapshot.warnings;
        if let Some(outdated) = self.warning.take() {
            warnings.withdraw_missing(&outdated);
        }
        if let Some(line) = self.unseen_parents.values().min().copied() {
            let message = missing_records_message(self.unseen_parents.len());
            warnings.add_missing(Some(line), || message.clone());
            self.warning = Some(Warning { message, line: Some(line), skipped: false });
        }
        self.known_losses = warnings.losses;
    }
}

fn missing_records_message(count: usize) -> Phrase {
    if count == 1 {
        return phrase!("The record before this one is missing.", "此记录之前的记录缺失。");
    }
    phrase!(
        "The record before this one is missing. Records are missing in {count} places.",
        "此记录之前的记录缺失。共有 {count} 处缺少记录。"
    )
}
