//! The table of sessions: which are listed, in what order, and their totals.

use super::hits::Hits;
use super::overview::Overview;
use super::{duration, money};
use crate::derive::cost::Cost;
use crate::derive::totals::{Outcome, TimeSum, TokenSum, ToolSum, ToolSums};
use crate::phrase::{Language, Words, grouped};
use crate::snapshot::{Instant, Length};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;
use std::sync::Arc;

/// How many hits are listed under each session.
pub(crate) const HITS_LISTED: usize = 3;

/// One family.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub(crate) struct Entry {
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
    pub fn title(&self) -> &str {
        if self.overview.title.is_empty() { &self.path } else { &self.overview.title }
    }

    /// The last folder of its project's path.
    pub fn project(&self) -> &str {
        self.overview.project.trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next().unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Column {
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
    fn compare(self, first: &Entry, second: &Entry, is_rising: bool) -> Ordering {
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
        let (own, other) = (&first.overview, &second.overview);
        match self {
            Self::Title => text(first.title(), second.title()),
            Self::Project => text(first.project(), second.project()),
            Self::Agent => text(&own.agent, &other.agent),
            Self::Model => text(&own.model, &other.model),
            Self::Date => by(own.date, other.date, is_rising),
            Self::Time => by(own.length, other.length, is_rising),
            Self::Tokens => by(own.tokens.count, other.tokens.count, is_rising),
            Self::Cost => by(own.cost.usd, other.cost.usd, is_rising),
            Self::Failures => by(Some(own.failures), Some(other.failures), is_rising),
            Self::Outcome => by(own.outcome, other.outcome, is_rising),
        }
    }
}

/// What the user has chosen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Choices {
    pub sorted_by: Column,
    pub is_rising: bool,
    /// Each of its words must be in the title, project, agent or model.
    pub filter: String,
    pub agent: Option<String>,
    /// Only those that began in so many days before now.
    pub days: Option<u32>,
    pub has_failures: bool,
    /// Text to look for inside the sessions.
    pub search: String,
}

impl Choices {
    pub fn sort_by(&mut self, column: Column) {
        self.is_rising = if self.sorted_by == column { !self.is_rising } else { column.is_text() };
        self.sorted_by = column;
    }

    /// `hits` is by each entry's id.
    pub fn listed(&self, entries: &[Arc<Entry>], hits: &FxHashMap<String, Hits>, now: Instant) -> Vec<Arc<Entry>> {
        let (filter, day) = (self.filter.to_lowercase(), Length::from_milliseconds(86_400_000).nanoseconds());
        let earliest = self.days.map(|days| now.shifted(-day.saturating_mul(days.into())));
        let has_words = |entry: &Entry| {
            let Overview { project, agent, model, .. } = &entry.overview;
            let text = format!("{}\n{project}\n{agent}\n{model}", entry.title()).to_lowercase();
            filter.split_whitespace().all(|word| text.contains(word))
        };
        let passes = |entry: &&Arc<Entry>| {
            let overview = &entry.overview;
            self.agent.as_ref().is_none_or(|agent| *agent == overview.agent)
                && overview.date >= earliest
                && (!self.has_failures
                    || overview.failures > 0
                    || overview.outcome >= Some(Outcome::Crashed)
                    || entry.error.is_some())
                && (self.search.is_empty() || hits.contains_key(&entry.id))
                && (filter.is_empty() || has_words(entry))
        };
        let mut listed: Vec<_> = entries.iter().filter(passes).cloned().collect();
        listed.sort_by(|first, second| {
            self.sorted_by
                .compare(first, second, self.is_rising)
                .then_with(|| Column::Date.compare(first, second, false))
        });
        listed
    }
}

/// A line of the table: a session or, if it has a place, one of that session's hits.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Line {
    pub entry: Arc<Entry>,
    pub hit: Option<usize>,
}

pub(crate) fn lines(listed: &[Arc<Entry>], hits: &FxHashMap<String, Hits>) -> Vec<Line> {
    let of = |entry: &Arc<Entry>| {
        let (entry, count) = (entry.clone(), hits.get(&entry.id).map_or(0, |hits| hits.first.len()));
        std::iter::once(None).chain((0..count).map(Some)).map(move |hit| Line { entry: entry.clone(), hit })
    };
    listed.iter().flat_map(of).collect()
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Totals {
    pub time: TimeSum,
    pub tokens: TokenSum,
    pub cost: Cost,
    pub failures: usize,
}

impl Totals {
    pub fn of(listed: &[Arc<Entry>]) -> Self {
        let mut totals = Self::default();
        for Overview { length, tokens, cost, failures, .. } in listed.iter().map(|entry| &entry.overview) {
            totals.time.add(TimeSum::of(*length));
            totals.tokens.add(TokenSum { is_at_least: tokens.is_at_least || tokens.count.is_none(), ..*tokens });
            totals.cost += Cost { unpriced: cost.unpriced.max(cost.usd.is_none().into()), ..*cost };
            totals.failures += failures;
        }
        totals
    }
}

pub(crate) fn by_tool(listed: &[Arc<Entry>]) -> Vec<ToolSum> {
    let mut sums = ToolSums::default();
    for tool in listed.iter().flat_map(|entry| &entry.overview.tools) {
        sums.add(&tool.name, tool.calls, tool.failures, tool.time);
    }
    sums.longest_first()
}

/// The cells for working time, tokens and cost.
pub(crate) fn figures(time: TimeSum, tokens: TokenSum, cost: Cost) -> [String; 3] {
    let sign = if tokens.is_at_least { "≥" } else { "" };
    [
        duration::of(time.figure()),
        tokens.count.map_or(duration::DASH.into(), |count| format!("{sign}{}", grouped(count))),
        money::estimate(cost),
    ]
}

pub(crate) fn outcome(outcome: Option<Outcome>, language: Language) -> &'static str {
    match outcome {
        None => duration::DASH,
        Some(Outcome::Completed) => language.pick("completed", "已完成"),
        Some(Outcome::Unfinished) => language.pick("unfinished", "未结束"),
        Some(Outcome::Stopped) => language.pick("stopped", "已停止"),
        Some(Outcome::Crashed) => language.pick("crashed", "已崩溃"),
        Some(Outcome::Failed) => language.pick("failed", "失败"),
    }
}
