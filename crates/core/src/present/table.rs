//! The table of sessions: which are listed, in what order, and their totals.

use super::duration;
use super::hits::Hits;
use super::overview::Overview;
use super::payload::inert;
use crate::derive::outcome::Outcome;
use crate::derive::tool_sums::{ToolSum, ToolSums};
use crate::derive::totals::Totals;
use crate::phrase::{Language, Words};
use crate::snapshot::{Instant, Length};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;
use std::sync::Arc;

/// How many hits are listed under each session.
pub const HITS_LISTED: usize = 3;

/// One family.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Its address, or its key among the files that were dropped.
    pub id: String,
    pub path: String,
    #[serde(rename = "mayGrow")]
    pub may_grow: bool,
    pub overview: Overview,
    /// Why it cannot be read.
    pub error: Option<String>,
}

impl Entry {
    /// With no figures yet.
    pub fn of_file(id: String, path: &str) -> Self {
        Self { id, path: inert(path), ..Self::default() }
    }

    /// What the page calls a served log that has no title to go by.
    pub fn stand_in_name(&self) -> Option<&str> {
        (self.overview.title.is_empty() && !self.path.is_empty()).then(|| self.short_path())
    }

    /// The part of the page's address, after the `?`, that opens a served log.
    pub fn page_query(&self) -> String {
        let mut query = form_urlencoded::Serializer::for_suffix(format!("src={}", self.id), 0);
        if self.may_grow {
            query.append_pair("follow", "1");
        }
        if let Some(name) = self.stand_in_name() {
            query.append_pair("name", name);
        }
        query.finish()
    }

    /// One with no title goes by its file.
    pub fn title(&self) -> &str {
        if self.overview.title.is_empty() { self.short_path() } else { &self.overview.title }
    }

    /// The file's name with its folder's, since some agents give every log the same name.
    pub fn short_path(&self) -> &str {
        self.path.rmatch_indices('/').nth(1).map_or(&self.path, |(slash, _)| &self.path[slash + 1..])
    }

    /// Whether each word is in its title, id, project, agent or model.
    fn is_described_by(&self, words: &str) -> bool {
        let Overview { session_id, project, agent, model, .. } = &self.overview;
        let description = format!("{}\n{session_id}\n{project}\n{agent}\n{model}", self.title()).to_lowercase();
        words.split_whitespace().all(|word| description.contains(word))
    }

    fn has_failures(&self) -> bool {
        let overview = &self.overview;
        overview.totals.failures().value > 0 || overview.outcome >= Some(Outcome::Crashed) || self.error.is_some()
    }
}

/// The short name of each project, by its folder.
pub type ProjectNames = FxHashMap<String, String>;

pub fn project_name<'a>(entry: &Entry, names: &'a ProjectNames) -> &'a str {
    names.get(&entry.overview.project).map_or("", String::as_str)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Column {
    Title,
    Project,
    Agent,
    Model,
    #[default]
    Date,
    Time,
    Tokens,
    Cost,
    Failures,
    Outcome,
}

impl Column {
    pub const ALL: [(Self, Words); 10] = [
        (Self::Title, Words("Title", "标题")),
        (Self::Project, Words("Project", "项目")),
        (Self::Agent, Words("Agent", "智能体")),
        (Self::Model, Words("Model", "模型")),
        (Self::Date, Words("Date", "日期")),
        (Self::Time, Words("Time", "工作时间")),
        (Self::Tokens, Words("Tokens", "Token")),
        (Self::Cost, Words("Cost", "费用")),
        (Self::Failures, Words("Failed", "失败")),
        (Self::Outcome, Words("Outcome", "结果")),
    ];

    pub fn is_text(self) -> bool {
        matches!(self, Self::Title | Self::Project | Self::Agent | Self::Model)
    }

    /// What is unknown comes last, whichever way the rest runs.
    fn compare(self, first: &Entry, second: &Entry, projects: &ProjectNames, is_rising: bool) -> Ordering {
        fn by<T: PartialOrd>(first: Option<T>, second: Option<T>, is_rising: bool) -> Ordering {
            let order = first.partial_cmp(&second).unwrap_or(Ordering::Equal);
            if is_rising && first.is_some() && second.is_some() { order } else { order.reverse() }
        }
        let text = |first: &str, second: &str| {
            let [own, other] = [first, second].map(|text| text.chars().flat_map(char::to_lowercase));
            first
                .is_empty()
                .cmp(&second.is_empty())
                .then_with(|| if is_rising { own.cmp(other) } else { other.cmp(own) })
        };
        let own = &first.overview;
        let other = &second.overview;
        match self {
            Self::Title => text(first.title(), second.title()),
            Self::Project => text(project_name(first, projects), project_name(second, projects)),
            Self::Agent => text(&own.agent, &other.agent),
            Self::Model => text(&own.model, &other.model),
            Self::Date => by(own.last_active, other.last_active, is_rising),
            Self::Time => by(own.totals.time(), other.totals.time(), is_rising),
            Self::Tokens => by(own.totals.tokens(), other.totals.tokens(), is_rising),
            Self::Cost => by(own.totals.cost(), other.totals.cost(), is_rising),
            Self::Failures => by(Some(own.totals.failures()), Some(other.totals.failures()), is_rising),
            Self::Outcome => by(own.outcome, other.outcome, is_rising),
        }
    }
}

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

/// A line of the table: a session or, if it has a place, one of that session's hits.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub entry: Arc<Entry>,
    pub hit: Option<usize>,
}

impl Line {
    /// Whether it stands for the same session or hit, whatever the figures.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.hit == other.hit && self.entry.id == other.entry.id
    }
}

pub fn lines(listed: &[Arc<Entry>], hits: &FxHashMap<String, Hits>) -> Vec<Line> {
    let of = |entry: &Arc<Entry>| {
        let (entry, count) = (entry.clone(), hits.get(&entry.id).map_or(0, |hits| hits.first.len()));
        std::iter::once(None).chain((0..count).map(Some)).map(move |hit| Line { entry: entry.clone(), hit })
    };
    listed.iter().flat_map(of).collect()
}

pub fn totals(listed: &[Arc<Entry>]) -> Totals {
    listed.iter().map(|entry| entry.overview.totals).sum()
}

pub fn by_tool(listed: &[Arc<Entry>]) -> Vec<ToolSum> {
    let mut sums = ToolSums::default();
    for tool in listed.iter().flat_map(|entry| &entry.overview.tools) {
        sums.add(&tool.name, tool.calls, tool.failures, tool.time);
    }
    sums.longest_first()
}

pub fn outcome(outcome: Option<Outcome>, language: Language) -> &'static str {
    match outcome {
        None => duration::DASH,
        Some(Outcome::Completed) => language.pick("completed", "已完成"),
        Some(Outcome::Unfinished) => language.pick("unfinished", "未结束"),
        Some(Outcome::Stopped) => language.pick("stopped", "已停止"),
        Some(Outcome::Crashed) => language.pick("crashed", "已崩溃"),
        Some(Outcome::Failed) => language.pick("failed", "失败"),
    }
}
