//! The user's filters and order, and the sessions that they leave.

use super::column::{SessionColumn, SortDirection};
use super::entry::{ProjectNames, SessionEntry};
use crate::present::hits::Hits;
use crate::snapshot::{Instant, Length};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const DAY: Length = Length::from_milliseconds(24 * 60 * 60 * 1000);

/// How the user has chosen to filter and sort the table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TableChoices {
    pub sorted_by: SessionColumn,
    pub is_rising: bool,
    pub agent: Option<String>,
    /// Only the sessions that were active within this many days.
    pub days: Option<u32>,
    pub has_failures: bool,
    /// Text to look for inside the sessions, and in what the table says of them.
    pub search: String,
}

impl TableChoices {
    pub fn sort_by(&mut self, column: SessionColumn) {
        self.is_rising = if self.sorted_by == column { !self.is_rising } else { column.is_text() };
        self.sorted_by = column;
    }

    /// The entries that pass the filters, in order. `hits` is keyed by each entry's id.
    pub fn filter_and_sort(
        &self,
        entries: &[Arc<SessionEntry>],
        projects: &ProjectNames,
        hits: &FxHashMap<String, Hits>,
        now: Instant,
    ) -> Vec<Arc<SessionEntry>> {
        let words = self.search.to_lowercase();
        let earliest = self.days.map(|days| now.shifted(-DAY.nanoseconds().saturating_mul(days.into())));
        let matches_search =
            |entry: &SessionEntry| words.is_empty() || hits.contains_key(&entry.id) || entry.is_described_by(&words);
        let passes = |entry: &SessionEntry| self.passes_filters(entry, earliest) && matches_search(entry);
        let mut listed: Vec<_> = entries.iter().filter(|entry| passes(entry)).cloned().collect();
        let direction = if self.is_rising { SortDirection::Rising } else { SortDirection::Falling };
        listed.sort_by(|first, second| {
            let order = self.sorted_by.compare(first, second, projects, direction);
            order.then_with(|| SessionColumn::Date.compare(first, second, projects, SortDirection::Falling))
        });
        listed
    }

    fn passes_filters(&self, entry: &SessionEntry, earliest: Option<Instant>) -> bool {
        let is_of_agent = self.agent.as_ref().is_none_or(|agent| *agent == entry.overview.agent);
        let is_recent = entry.overview.last_active >= earliest;
        is_of_agent && is_recent && (!self.has_failures || entry.has_failures())
    }
}
