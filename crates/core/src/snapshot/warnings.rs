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
    pub fn with_line(&self) -> Phrase {
        let Phrase { english, chinese } = &self.message;
        self.line
            .map_or_else(|| self.message.clone(), |line| phrase!("Line {line}: {english}", "第 {line} 行：{chinese}"))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warnings {
    pub kept: Vec<Warning>,
    pub total: usize,
    pub skipped: usize,
    /// How many show that some of the run is not here. A repeated record is skipped, and nothing is lost.
    pub losses: usize,
    /// How many records of each type that is not known were passed over.
    pub passed_over: BTreeMap<String, usize>,
}

impl Warnings {
    pub const LIMIT: usize = 1000;

    /// Takes the message lazily: a hopeless file has millions, and only the first are kept.
    pub fn add(&mut self, line: Option<u32>, skipped: bool, message: impl FnOnce() -> Phrase) {
        self.total += 1;
        self.skipped += usize::from(skipped);
        self.losses += usize::from(skipped);
        if self.kept.len() < Self::LIMIT {
            self.kept.push(Warning { message: message(), line, skipped });
        }
    }

    pub fn append(&mut self, other: Self) {
        self.total += other.total;
        self.skipped += other.skipped;
        self.losses += other.losses;
        self.kept.extend(other.kept);
        self.kept.truncate(Self::LIMIT);
    }

    /// Adds the one that must be read first.
    pub fn lead(&mut self, warning: Warning) {
        self.total += 1;
        self.skipped += usize::from(warning.skipped);
        self.losses += usize::from(warning.skipped);
        self.kept.insert(0, warning);
        self.kept.truncate(Self::LIMIT);
    }

    /// Takes back one that no longer holds.
    pub fn withdraw(&mut self, warning: &Warning) {
        if let Some(place) = self.kept.iter().position(|kept| kept == warning) {
            self.total -= 1;
            self.skipped -= usize::from(warning.skipped);
            self.losses -= usize::from(warning.skipped);
            self.kept.remove(place);
        }
    }

    /// Takes back one that [`Warnings::missing`] added.
    pub fn withdraw_missing(&mut self, warning: &Warning) {
        self.kept.retain(|kept| kept != warning);
        self.total -= 1;
        self.losses -= 1;
    }

    /// Counts a record of a type that its format does not know. Agents add types, so a few are no fault.
    pub fn pass_over(&mut self, kind: &str) {
        const MOST_TYPES: usize = 200;
        let is_listed =
            kind.len() <= 80 && (self.passed_over.len() < MOST_TYPES || self.passed_over.contains_key(kind));
        *self.passed_over.entry(if is_listed { kind } else { "…" }.into()).or_default() += 1;
    }

    /// Names the file that the kept ones are about, from the one at `first`.
    pub fn attribute(&mut self, first: usize, file: &str) {
        for warning in self.kept.iter_mut().skip(first).filter(|_| !file.is_empty()) {
            warning.message = warning.message.about(file);
        }
    }

    pub fn skip(&mut self, line: Option<u32>, message: Phrase) {
        self.add(line, true, || message);
    }

    /// For what is skipped and is no part of the run, such as a record that stood before.
    pub fn skip_without_loss(&mut self, line: Option<u32>, message: impl FnOnce() -> Phrase) {
        self.add(line, true, message);
        self.losses -= 1;
    }

    /// For records that the log shows to be missing from it.
    pub fn missing(&mut self, line: Option<u32>, message: impl FnOnce() -> Phrase) {
        self.add(line, false, message);
        self.losses += 1;
    }

    pub fn doubt(&mut self, line: Option<u32>, message: Phrase) {
        self.add(line, false, || message);
    }
}
