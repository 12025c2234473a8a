//! One session in the table.

use crate::derive::outcome::Outcome;
use crate::present::overview::Overview;
use crate::present::payload::escape_controls;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// A session in the table, with its subagents.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SessionEntry {
    /// The log's address, or its key among the files that were dropped.
    pub id: String,
    pub path: String,
    #[serde(rename = "mayGrow")]
    pub may_grow: bool,
    pub overview: Overview,
    /// Why the log cannot be read.
    pub error: Option<String>,
}

impl SessionEntry {
    /// With no figures yet.
    pub fn of_file(id: String, path: &str) -> Self {
        Self { id, path: escape_controls(path), ..Self::default() }
    }

    /// What the page calls a served log that has no title to go by.
    pub fn fallback_name(&self) -> Option<&str> {
        if !self.overview.title.is_empty() || self.path.is_empty() {
            return None;
        }
        Some(self.short_path())
    }

    /// The part of the page's address, after the `?`, that opens a served log.
    pub fn page_query(&self) -> String {
        let mut query = form_urlencoded::Serializer::for_suffix(format!("src={}", self.id), 0);
        if self.may_grow {
            query.append_pair("follow", "1");
        }
        if let Some(name) = self.fallback_name() {
            query.append_pair("name", name);
        }
        query.finish()
    }

    /// A session with no title goes by its file.
    pub fn title(&self) -> &str {
        if self.overview.title.is_empty() { self.short_path() } else { &self.overview.title }
    }

    /// The file's name with its folder's, since some agents give every log the same name.
    pub fn short_path(&self) -> &str {
        let slash_before_folder = self.path.rmatch_indices('/').nth(1);
        match slash_before_folder {
            Some((offset, _)) => &self.path[offset + 1..],
            None => &self.path,
        }
    }

    /// Whether each word is in the session's title, id, project, agent or model.
    pub(super) fn is_described_by(&self, words: &str) -> bool {
        let Overview { session_id, project, agent, model, .. } = &self.overview;
        let description = format!("{}\n{session_id}\n{project}\n{agent}\n{model}", self.title()).to_lowercase();
        words.split_whitespace().all(|word| description.contains(word))
    }

    pub(super) fn has_failures(&self) -> bool {
        let has_failed_work = self.overview.totals.failures().value > 0;
        let ended_badly = self.overview.outcome >= Some(Outcome::Crashed);
        has_failed_work || ended_badly || self.error.is_some()
    }
}

/// The short name of each project, by its folder.
pub type ProjectNames = FxHashMap<String, String>;

pub fn project_name<'a>(entry: &SessionEntry, names: &'a ProjectNames) -> &'a str {
    names.get(&entry.overview.project).map_or("", String::as_str)
}
