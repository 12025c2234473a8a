//! What was wrong with a log: records that were skipped, missing or doubtful.

use crate::phrase::{Phrase, phrase};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warning {
    pub message: Phrase,
    pub line: Option<u32>,
    /// Something was left out, as opposed to only being doubtful.
    pub skipped: bool,
}

impl Warning {
    pub fn message_with_line(&self) -> Phrase {
        let Some(line) = self.line else { return self.message.clone() };
        let Phrase { english, chinese } = &self.message;
        phrase!("Line {line}: {english}", "第 {line} 行：{chinese}")
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warnings {
    /// The first warnings, up to [`Warnings::LIMIT`]. The counts include the rest.
    pub kept: Vec<Warning>,
    pub total: usize,
    pub skipped: usize,
    /// How many warnings show that some of the run is not here. A repeated record is skipped, but is no loss.
    pub losses: usize,
    /// How many records of each type that is not known were passed over.
    pub passed_over: BTreeMap<String, usize>,
}

impl Warnings {
    pub const LIMIT: usize = 1000;

    /// Takes the message lazily: a hopeless file has millions, and only the first are kept.
    fn add(&mut self, line: Option<u32>, skipped: bool, message: impl FnOnce() -> Phrase) {
        self.count_one(skipped);
        if self.kept.len() < Self::LIMIT {
            self.kept.push(Warning { message: message(), line, skipped });
        }
    }

    fn count_one(&mut self, skipped: bool) {
        self.total += 1;
        if skipped {
            self.skipped += 1;
            self.losses += 1;
        }
    }

    pub fn append(&mut self, other: Self) {
        self.total += other.total;
        self.skipped += other.skipped;
        self.losses += other.losses;
        self.kept.extend(other.kept);
        self.kept.truncate(Self::LIMIT);
    }

    /// Adds the warning that must be read first.
    pub fn add_first(&mut self, warning: Warning) {
        self.count_one(warning.skipped);
        self.kept.insert(0, warning);
        self.kept.truncate(Self::LIMIT);
    }

    /// Takes back a warning that no longer holds.
    pub fn withdraw(&mut self, warning: &Warning) {
        let Some(index) = self.kept.iter().position(|kept| kept == warning) else { return };
        self.kept.remove(index);
        self.total -= 1;
        if warning.skipped {
            self.skipped -= 1;
            self.losses -= 1;
        }
    }

    /// Undoes [`Warnings::append`].
    pub fn withdraw_all(&mut self, appended: &Self) {
        self.total -= appended.total;
        self.skipped -= appended.skipped;
        self.losses -= appended.losses;
        // A file's name may have been put before a message since.
        let was_appended = |kept: &Warning| {
            appended.kept.iter().any(|warning| kept.message.english.ends_with(&warning.message.english))
        };
        self.kept.retain(|kept| !was_appended(kept));
    }

    /// Takes back a warning of missing records.
    pub fn withdraw_missing(&mut self, warning: &Warning) {
        self.kept.retain(|kept| kept != warning);
        self.total -= 1;
        self.losses -= 1;
    }

    /// Counts a record of a type that its format does not know. Agents add types, so a few are no fault.
    pub fn count_unknown_type(&mut self, kind: &str) {
        const MAX_TYPES: usize = 200;
        const MAX_TYPE_BYTES: usize = 80;
        let has_room = self.passed_over.len() < MAX_TYPES || self.passed_over.contains_key(kind);
        let key = if has_room && kind.len() <= MAX_TYPE_BYTES { kind } else { "…" };
        *self.passed_over.entry(key.into()).or_default() += 1;
    }

    /// Puts a file's name before each kept warning, from `first_index` on.
    pub fn prefix_with_file(&mut self, first_index: usize, file: &str) {
        if file.is_empty() {
            return;
        }
        for warning in self.kept.iter_mut().skip(first_index) {
            warning.message = warning.message.about(file);
        }
    }

    /// For part of the run that had to be left out.
    pub fn skip(&mut self, line: Option<u32>, message: Phrase) {
        self.skip_lazily(line, || message);
    }

    /// [`Warnings::skip`] for a warning that may come often. The message is made only if the warning is kept.
    pub fn skip_lazily(&mut self, line: Option<u32>, message: impl FnOnce() -> Phrase) {
        self.add(line, true, message);
    }

    /// For what is skipped and is no part of the run, such as a repeated record.
    pub fn skip_without_loss(&mut self, line: Option<u32>, message: impl FnOnce() -> Phrase) {
        self.add(line, true, message);
        self.losses -= 1;
    }

    /// For records that the log shows to be missing from it.
    pub fn add_missing(&mut self, line: Option<u32>, message: impl FnOnce() -> Phrase) {
        self.add(line, false, message);
        self.losses += 1;
    }

    /// For what was read, but may be wrong.
    pub fn add_doubt(&mut self, line: Option<u32>, message: Phrase) {
        self.add_doubt_lazily(line, || message);
    }

    /// [`Warnings::add_doubt`] for a warning that may come often. The message is made only if the warning is kept.
    pub fn add_doubt_lazily(&mut self, line: Option<u32>, message: impl FnOnce() -> Phrase) {
        self.add(line, false, message);
    }
}
