//! The sentences of the findings about the model's time.

use super::figures::{quoted, time_in_words};
use super::writer::SentenceWriter;
use crate::derive::figure::Figure;
use crate::derive::profile::FrameKind;
use crate::derive::written::longest_call_of;
use crate::phrase::{group_digits, say};
use crate::snapshot::NodeId;

/// No lower effort can be chosen than these, as far as their names show.
const LOWEST_EFFORTS: [&str; 5] = ["", "none", "off", "minimal", "low"];

impl SentenceWriter<'_> {
    pub(super) fn reasoning(&self, effort: &str) -> String {
        let language = self.language;
        let figures = self.took_and_cost();
        let requests = self.counted("request", "次请求");
        let name = quoted(effort);
        let remark = if effort.is_empty() {
            String::new()
        } else if LOWEST_EFFORTS.contains(&effort) {
            say!(language, ", at the effort {name}", "，推理强度为 {name}")
        } else {
            say!(language, "; an effort lower than {name} would shorten it", "；推理强度低于 {name} 可缩短它")
        };
        let waits = self.remark_on_first_wait();
        say!(
            language,
            "Reasoning in {requests} {figures}{waits}{remark}.",
            "{requests}中的推理{figures}{waits}{remark}。"
        )
    }

    /// Where the log has no first token, the wait for it cannot be told from the writing.
    fn remark_on_first_wait(&self) -> &'static str {
        let first_token = self.run.node(self.subject()).request().and_then(|request| request.first_token);
        if first_token.is_some() || self.finding.time.is_none() {
            return "";
        }
        self.language.pick(", with any wait for the model to begin", "（含等待模型开始的时间）")
    }

    pub(super) fn round_trips(&self, all_requests: usize) -> String {
        let count = group_digits(self.finding.nodes.len() as u64);
        let all = group_digits(all_requests as u64);
        let figures = self.took_and_cost();
        say!(
            self.language,
            "{count} of {all} requests made one quick call and no more; they {figures}.",
            "{all} 次请求中有 {count} 次只发起了一个快速调用，共{figures}。"
        )
    }

    pub(super) fn cut_offs(&self, wrote_nothing: bool, was_asked_again: bool) -> String {
        let language = self.language;
        let requests = self.requests();
        let nothing =
            if wrote_nothing { language.pick(" and wrote nothing", "，没有写出任何内容") } else { "" };
        let again = if was_asked_again {
            language.pick(", so the model was asked again", "，于是再次请求了模型")
        } else {
            ""
        };
        let figures = self.took_and_cost();
        let was = if self.is_of_one_node() { "was" } else { "were" };
        say!(
            language,
            "{requests} {was} cut off at the limit on output{nothing}{again}; that {figures}.",
            "{requests}因达到输出上限而被截断{nothing}{again}；{figures}。"
        )
    }

    pub(super) fn slow_request(&self, kind: FrameKind, part: Figure) -> String {
        let language = self.language;
        let request = self.request_name(self.subject());
        let time = self.time();
        let Some(activity) = self.activity(kind, self.subject()) else {
            return say!(language, "{request} took {time}.", "{request}耗时{time}。");
        };
        if self.finding.time.is_some_and(|whole| whole.value == part.value) {
            return say!(language, "{request} took {time}, {activity}.", "{request}耗时{time}，用于{activity}。");
        }
        let part = time_in_words(part, language);
        say!(
            language,
            "{request} took {time}, with {part} of that {activity}.",
            "{request}耗时{time}，其中{part} 用于{activity}。"
        )
    }

    /// What a request was doing. `None` if the log does not show it.
    fn activity(&self, kind: FrameKind, request: NodeId) -> Option<String> {
        let language = self.language;
        let words = match kind {
            FrameKind::FirstToken => language.pick("waiting for its first token", "等待首个 token"),
            FrameKind::Reasoning => language.pick("reasoning", "推理"),
            FrameKind::Reply => language.pick("writing its reply", "生成回复"),
            FrameKind::Arguments => {
                let call = self.labelled_name(longest_call_of(self.run, request)?);
                return Some(say!(language, "writing {call}", "生成 {call}"));
            }
            _ => return None,
        };
        Some(words.into())
    }

    pub(super) fn writing(&self, kind: FrameKind) -> String {
        let language = self.language;
        let time = self.time();
        let requests = self.counted("request", "次请求");
        let longest = longest_call_of(self.run, self.subject()).filter(|_| kind == FrameKind::Arguments);
        let longest = longest.map(|call| self.labelled_name(call)).unwrap_or_else(|| self.location(self.subject()));
        let activity = match kind {
            FrameKind::FirstToken => {
                say!(language, "Waiting for the first token of {requests}", "等待 {requests}的首个 token")
            }
            FrameKind::Reply => say!(language, "Writing the replies of {requests}", "生成 {requests}的回复"),
            FrameKind::Arguments => say!(language, "Writing the calls of {requests}", "生成 {requests}的调用"),
            _ => say!(language, "{requests} whose output is not logged", "未记录输出的 {requests}"),
        };
        let waits = self.remark_on_first_wait();
        let which = if self.is_of_one_node() {
            language.pick("it was", "即")
        } else {
            language.pick("the longest was", "最长的是")
        };
        say!(
            language,
            "{activity} took {time}{waits}; {which} {longest}.",
            "{activity}耗时{time}{waits}；{which} {longest}。"
        )
    }
}
