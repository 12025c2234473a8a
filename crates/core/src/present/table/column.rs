//! The table's columns, and how each one orders the sessions.

use super::entry::{ProjectNames, SessionEntry, project_name};
use crate::phrase::Words;
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SessionColumn {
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

impl SessionColumn {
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
    pub(super) fn compare(
        self,
        first: &SessionEntry,
        second: &SessionEntry,
        projects: &ProjectNames,
        direction: SortDirection,
    ) -> Ordering {
        let one = &first.overview;
        let other = &second.overview;
        match self {
            Self::Title => direction.compare_texts(first.title(), second.title()),
            Self::Project => direction.compare_texts(project_name(first, projects), project_name(second, projects)),
            Self::Agent => direction.compare_texts(&one.agent, &other.agent),
            Self::Model => direction.compare_texts(&one.model, &other.model),
            Self::Date => direction.compare_values(one.last_active, other.last_active),
            Self::Time => direction.compare_values(one.totals.time(), other.totals.time()),
            Self::Tokens => direction.compare_values(one.totals.tokens(), other.totals.tokens()),
            Self::Cost => direction.compare_values(one.totals.cost(), other.totals.cost()),
            Self::Failures => direction.compare_values(Some(one.totals.failures()), Some(other.totals.failures())),
            Self::Outcome => direction.compare_values(one.outcome, other.outcome),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum SortDirection {
    Rising,
    Falling,
}

impl SortDirection {
    /// `None` comes last in either direction.
    fn compare_values<T: PartialOrd>(self, first: Option<T>, second: Option<T>) -> Ordering {
        let rising = first.partial_cmp(&second).unwrap_or(Ordering::Equal);
        match self {
            Self::Rising if first.is_some() && second.is_some() => rising,
            // `None` is less than any value, so the reverse order puts it last.
            _ => rising.reverse(),
        }
    }

    /// Ignores case. Empty text comes last in either direction.
    fn compare_texts(self, first: &str, second: &str) -> Ordering {
        let empty_last = first.is_empty().cmp(&second.is_empty());
        let first = first.chars().flat_map(char::to_lowercase);
        let second = second.chars().flat_map(char::to_lowercase);
        empty_last.then_with(|| match self {
            Self::Rising => first.cmp(second),
            Self::Falling => second.cmp(first),
        })
    }
}
