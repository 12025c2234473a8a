//! The table's columns, and how each one orders the sessions.

use super::entry::{Entry, ProjectNames, project_name};
use crate::phrase::Words;
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;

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
    pub(super) fn compare(self, first: &Entry, second: &Entry, projects: &ProjectNames, is_rising: bool) -> Ordering {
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
