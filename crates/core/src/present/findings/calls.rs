//! The sentences of the findings about calls.

use super::figures::{quoted, time_in_words};
use super::writer::SentenceWriter;
use crate::derive::figure::Figure;
use crate::derive::findings::{FindingDetail, FindingKind, TargetAmount};
use crate::derive::profile::FrameKind;
use crate::phrase::{count_with_noun, group_digits, say};
use crate::present::duration;
use crate::present::label::error_line;
use crate::present::payload::{fitted_name, one_line};
use crate::snapshot::{NodeId, Purpose, Stop};

const ERROR_CHARACTERS: usize = 80;
const TARGET_CHARACTERS: usize = 80;

impl SentenceWriter<'_> {
    pub(super) fn calls_of_target(&self, kind: FrameKind, name: &str) -> String {
        let language = self.language;
        let figures = self.figures_of_calls();
        let remark = self.remark_on_calls();
        if self.is_of_one_node() {
            let tool = self.run.node(self.subject()).call().and_then(|call| call.name.as_deref());
            let call = if tool == Some(name) {
                self.labelled_name(self.subject())
            } else {
                self.name_with(self.subject(), &fitted_name(name, TARGET_CHARACTERS))
            };
            return say!(language, "{call} {figures}{remark}.", "{call} {figures}{remark}。");
        }
        let name = quoted(name);
        let count = group_digits(self.finding.nodes.len() as u64);
        let calls = match kind {
            FrameKind::Command => say!(language, "{count} runs of {name}", "运行 {name} {count} 次"),
            FrameKind::Read => say!(language, "{count} reads of {name}", "读取 {name} {count} 次"),
            FrameKind::Edit => say!(language, "{count} edits of {name}", "编辑 {name} {count} 次"),
            _ => say!(language, "{count} calls of {name}", "调用 {name} {count} 次"),
        };
        say!(language, "{calls} {figures}{remark}.", "{calls}{figures}{remark}。")
    }

    pub(super) fn calls_of_kind(&self, kind: FrameKind, targets: usize, largest: Option<&TargetAmount>) -> String {
        let language = self.language;
        let files = count_with_noun(language, targets, "file", "个文件");
        let is_program = |id: &NodeId| self.run.node(*id).call().is_some_and(|call| call.purpose == Purpose::Program);
        let calls = match kind {
            FrameKind::Command => self.counted("command", "条命令"),
            FrameKind::Read => say!(language, "Reading {files}", "读取 {files}"),
            FrameKind::Edit => say!(language, "Editing {files}", "编辑 {files}"),
            FrameKind::Search => self.counted("search call", "次搜索"),
            FrameKind::Web => self.counted("web call", "次网络调用"),
            _ if self.finding.nodes.iter().all(is_program) => self.counted("program", "个程序"),
            _ => self.counted("other call", "个其他调用"),
        };
        let figures = self.figures_of_calls();
        let largest = largest.map(|largest| self.largest_clause(largest)).unwrap_or_default();
        let remark = self.remark_on_calls();
        say!(language, "{calls} {figures}{largest}{remark}.", "{calls}{figures}{largest}{remark}。")
    }

    pub(super) fn largest_clause(&self, largest: &TargetAmount) -> String {
        let name = quoted(&largest.name);
        let amount = self.amount_in_words(largest);
        say!(self.language, ", most of all {name} ({amount})", "，其中最多的是 {name}（{amount}）")
    }

    fn figures_of_calls(&self) -> String {
        let figures = self.took_and_cost();
        if self.finding.kind == FindingKind::Call {
            return figures;
        }
        say!(self.language, "{figures} to write and to carry in the context", "的生成和后续携带{figures}")
    }

    /// What else the log shows of the time of some calls.
    fn remark_on_calls(&self) -> String {
        let language = self.language;
        if self.finding.kind != FindingKind::Call {
            return String::new();
        }
        let nodes = || self.finding.nodes.iter().map(|id| self.run.node(*id));
        let timeouts =
            nodes().filter(|node| node.details().is_some_and(|details| details.stopped == Some(Stop::Timeout))).count();
        if timeouts > 0 && self.is_of_one_node() {
            language.pick(", and timed out", "，并已超时").into()
        } else if timeouts > 0 {
            say!(language, "; {timeouts} timed out", "；其中 {timeouts} 个超时")
        } else if nodes().all(|node| node.background().is_some()) {
            language.pick(", in the background", "（在后台）").into()
        } else {
            String::new()
        }
    }

    pub(super) fn serial_calls(&self, total: Figure, longest: Figure) -> String {
        let nodes = &self.finding.nodes;
        let count = group_digits(nodes.len() as u64);
        let first = self.short_name(self.subject());
        let last = self.short_name(nodes[nodes.len() - 1]);
        let total = duration::bounded(total.value, total.bound);
        let longest = duration::bounded(longest.value, longest.bound);
        let saved = self.time();
        say!(
            self.language,
            "{count} calls, {first} to {last}, ran one after another; if independent, {total} becomes {longest}, which saves {saved}.",
            "{first} 至 {last} 共 {count} 个调用依次运行；若彼此独立，{total} 可变为 {longest}，节省{saved}。"
        )
    }

    pub(super) fn repeated_call(&self) -> String {
        let language = self.language;
        let name = self.labelled_name(self.subject());
        let times = self.counted("time", "次");
        let has_one_result = self.finding.detail == FindingDetail::SameResult;
        let result = if has_one_result { language.pick(" and the same result", "，结果也相同") } else { "" };
        let figures = self.took_and_cost();
        say!(
            language,
            "{name} was called {times} in one turn with the same arguments{result}, which {figures}.",
            "{name} 在一轮中以相同参数调用了 {times}{result}，{figures}。"
        )
    }

    pub(super) fn recurring_failure(&self) -> String {
        let name = self.short_name(self.subject());
        let times = self.counted("time", "次");
        let figures = self.took_and_cost();
        let call = self.run.node(self.subject()).call();
        let error = call.map(|call| error_line(self.run, call)).unwrap_or_default();
        let error = one_line(&error.as_str().into(), ERROR_CHARACTERS);
        say!(
            self.language,
            "{name} failed with the same error {times}, which {figures}: {error}",
            "{name} 以同一错误失败了 {times}，{figures}：{error}"
        )
    }

    pub(super) fn subagents(&self) -> String {
        let language = self.language;
        let name = self.labelled_name(self.subject());
        let figures = self.took_and_cost();
        let missing = self.remark_on_missing_tokens();
        if self.is_of_one_node() {
            return say!(language, "A subagent, {name}, {figures}{missing}.", "子智能体 {name} {figures}{missing}。");
        }
        let subagents = self.counted("subagent", "个子智能体");
        say!(
            language,
            "{subagents} {figures}, most of all {name}{missing}.",
            "{subagents}{figures}，其中最多的是 {name}{missing}。"
        )
    }

    fn remark_on_missing_tokens(&self) -> &'static str {
        let lacks_tokens = |id: NodeId| {
            let node = self.run.node(id);
            let lacks_input = node.request().is_some() && !node.usage().is_some_and(|usage| usage.has_input());
            (lacks_input && !node.failed()) || self.run.missing_logs(id) > 0
        };
        let mut beneath = self.finding.nodes.iter().flat_map(|id| self.run.family(Some(*id)));
        if !self.says_spending() || !beneath.any(lacks_tokens) {
            return "";
        }
        self.language
            .pick("; that cost is a lower bound, as the logs lack some tokens", "；日志缺少部分 token，该费用为下限")
    }

    pub(super) fn slowest_subagent(&self, others: usize, lead: Figure) -> String {
        let name = self.labelled_name(self.subject());
        let figures = self.took_and_cost();
        let others = count_with_noun(self.language, others, "other", "个");
        let lead = time_in_words(lead, self.language);
        let missing = self.remark_on_missing_tokens();
        say!(
            self.language,
            "{name} {figures}, and went on for {lead} after the {others} beside it had ended; a smaller share of the work would end it sooner{missing}.",
            "{name} {figures}，在并行的其余 {others}结束后又持续了{lead}；减少它分到的工作可更早结束{missing}。"
        )
    }
}
