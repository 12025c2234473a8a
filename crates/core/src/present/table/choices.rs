//! The user's filters and order, and the sessions that they leave.

use super::column::Column;
use super::entry::{Entry, ProjectNames};
use crate::present::hits::Hits;
use crate::snapshot::{Instant, Length};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// What the user has chosen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    pub sorted_by: Column,
    pub is_rising: bool,
    pub agent: Option<String>,
    /// Only those that were active in so many days before now.
    pub days: Option<u32>,
    pub has_failures: bool,
    /// Text to look for inside the sessions, and in what the table says of them.
    pub search: String,
}

impl Choices {
    pub fn sort_by(&mut self, column: Column) {
        self.is_rising = if self.sorted_by == column { !self.is_rising } else { column.is_text() };
        self.sorted_by = column;
    }

    /// `hits` is by each entry's id.
    pub fn listed(
        &self,
        entries: &[Arc<Entry>],
        projects: &ProjectNames,
        hits: &FxHashMap<String, Hits>,
        now: Instant,
    ) -> Vec<Arc<Entry>> {
        let words = self.search.to_lowercase();
        let day = Length::from_milliseconds(86_400_000).nanoseconds();
        let earliest = self.days.map(|days| now.shifted(-day.saturating_mul(days.into())));
        let passes = |entry: &&Arc<Entry>| {
            self.agent.as_ref().is_none_or(|agent| *agent == entry.overview.agent)
                && entry.overview.last_active >= earliest
                && (!self.has_failures || entry.has_failures())
                && (words.is_empty() || hits.contains_key(&entry.id) || entry.is_described_by(&words))
        };
        let mut listed: Vec<_> = entries.iter().filter(passes).cloned().collect();
        listed.sort_by(|first, second| {
            let order = self.sorted_by.compare(first, second, projects, self.is_rising);
            order.then_with(|| Column::Date.compare(first, second, projects, false))
        });
        listed
    }
}
