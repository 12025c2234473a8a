//! The pieces that the findings' sentences share.

use super::figures::{spending_in_words, time_in_words, with_share};
use crate::derive::Run;
use crate::derive::findings::{ScopeFinding, ScopeSize, TargetAmount};
use crate::derive::profile::ProfileMeasure;
use crate::phrase::{Language, count_with_noun, say};
use crate::present::details::short_name;
use crate::present::label::Label;
use crate::present::payload::fitted_name;
use crate::present::row::request_location;
use crate::snapshot::{Body, NodeId};

const LABEL_CHARACTERS: usize = 48;
/// Beside another figure, one with a smaller share than this is left out.
const SMALLEST_SHARE_SAID: f64 = 0.005;

#[derive(Clone, Copy)]
pub(super) struct SentenceWriter<'a> {
    pub run: Run<'a>,
    pub finding: &'a ScopeFinding,
    pub scope_size: ScopeSize,
    pub language: Language,
}

impl SentenceWriter<'_> {
    /// The node that the finding is chiefly about.
    pub fn subject(&self) -> NodeId {
        self.finding.nodes[0]
    }

    pub fn is_of_one_node(&self) -> bool {
        self.finding.nodes.len() == 1
    }

    pub fn counted(&self, english: &str, chinese: &str) -> String {
        count_with_noun(self.language, self.finding.nodes.len(), english, chinese)
    }

    /// `4s (12%)`. Empty if the finding has no time.
    pub fn time(&self) -> String {
        let Some(time) = self.finding.time else { return String::new() };
        with_share(&time_in_words(time, self.language), self.scope_size.time_share(self.finding), self.language)
    }

    /// `~$0.40 (12%)`
    pub fn spending(&self) -> String {
        let spent = self.spent_in_words(self.finding.spent.unwrap_or_default());
        with_share(&spent, self.scope_size.spending_share(self.finding), self.language)
    }

    pub fn spent_in_words(&self, spent: f64) -> String {
        spending_in_words(spent, self.scope_size.spending_measure, self.language)
    }

    /// Of work in the background, a finding has only the time in which the run did nothing else.
    fn took(&self) -> String {
        let time = self.time();
        if self.finding.nodes.iter().any(|id| self.run.node(*id).background().is_some()) {
            say!(self.language, "kept the run waiting for {time}", "使运行等待了{time}")
        } else {
            say!(self.language, "took {time}", "耗时{time}")
        }
    }

    pub fn says_spending(&self) -> bool {
        let is_trifle = self.finding.spent.is_none_or(|spent| self.scope_size.is_trifle(spent));
        !is_trifle && self.scope_size.spending_share(self.finding) >= SMALLEST_SHARE_SAID
    }

    /// `took 4s (12%) and cost ~$0.40 (8%)`, or either half.
    pub fn took_and_cost(&self) -> String {
        let language = self.language;
        let took = self.took();
        let spending = self.spending();
        let says_time = self.scope_size.time_share(self.finding) >= SMALLEST_SHARE_SAID;
        if says_time && self.says_spending() {
            say!(language, "{took} and cost {spending}", "{took}，花费 {spending}")
        } else if says_time {
            took
        } else {
            say!(language, "cost {spending}", "花费 {spending}")
        }
    }

    pub fn amount_in_words(&self, target: &TargetAmount) -> String {
        match target.amount.time_figure() {
            Some(time) if target.measure == ProfileMeasure::Time => time_in_words(time, self.language),
            _ => self.spent_in_words(target.amount.value),
        }
    }

    pub fn short_name(&self, id: NodeId) -> String {
        short_name(self.run, id, self.language)
    }

    /// `#4 bash (npm test)`
    pub fn labelled_name(&self, id: NodeId) -> String {
        let label = match self.run.node(id).child() {
            Some(child) => child.label.to_string(),
            None => Label::of(self.run, id).line_after(""),
        };
        self.name_with(id, &fitted_name(&label, LABEL_CHARACTERS))
    }

    pub fn name_with(&self, id: NodeId, label: &str) -> String {
        let name = self.short_name(id);
        if label.is_empty() { name } else { say!(self.language, "{name} ({label})", "{name}（{label}）") }
    }

    pub fn location(&self, request: NodeId) -> String {
        request_location(self.run, request, self.language).trim_end().into()
    }

    /// A step has one request, and an agent that logs no steps has many.
    pub fn request_name(&self, request: NodeId) -> String {
        let location = self.location(request);
        match self.run.node(request).links.parent.map(|parent| &self.run.node(parent).body) {
            Some(Body::Step { .. }) => say!(self.language, "The request of {location}", "{location}的请求"),
            _ => say!(self.language, "A request of {location}", "{location}的一次请求"),
        }
    }

    /// The one request by its name, or else how many there are.
    pub fn requests(&self) -> String {
        if self.is_of_one_node() { self.request_name(self.subject()) } else { self.counted("request", "次请求") }
    }
}
