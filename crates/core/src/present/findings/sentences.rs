//! The sentence for each kind of finding.

use super::requests::{cache_miss, slow_request};
use crate::derive::Run;
use crate::derive::figure::Figure;
use crate::derive::findings::{FindingDetail, FindingKind, ScopeFinding};
use crate::phrase::{Language, count_with_noun, group_digits, say};
use crate::present::details::short_name;
use crate::present::duration;
use crate::present::label::{Label, error_line};
use crate::present::payload::one_line;
use crate::snapshot::{Bound, NodeId, NoteKind};

const LABEL_CHARACTERS: usize = 48;
const RETRY_CAUSE_CHARACTERS: usize = 60;
const ERROR_CHARACTERS: usize = 80;

pub fn sentence(run: Run, finding: &ScopeFinding, language: Language) -> String {
    let subject = finding.nodes[0];
    let writer = SentenceWriter { run, finding, subject, language };
    match (finding.kind, finding.detail) {
        (FindingKind::Person, _) => writer.wait_for_person(),
        (FindingKind::Request, _) => slow_request(run, subject, &writer.took(), language),
        (FindingKind::Subagent, FindingDetail::Outlasted { others, overrun }) => {
            writer.slowest_subagent(others, overrun)
        }
        (FindingKind::Subagent, _) => writer.wait_for_subagent(),
        (FindingKind::Serial, FindingDetail::SerialTimes { total, longest }) => writer.serial_calls(total, longest),
        (FindingKind::Repeat, _) => writer.repeated_call(),
        (FindingKind::Retry, _) => writer.retries(),
        (FindingKind::Compaction, _) => writer.compactions(),
        (FindingKind::Failure, _) => writer.recurring_failure(),
        (_, FindingDetail::CacheMiss { tokens, pause }) => cache_miss(run, subject, tokens, pause, language),
        (_, FindingDetail::LargeResult { tokens, is_estimate, peak }) => {
            writer.context_growth(tokens, is_estimate, peak)
        }
        _ => writer.slow_call(),
    }
}

struct SentenceWriter<'a> {
    run: Run<'a>,
    finding: &'a ScopeFinding,
    /// The node that the finding is chiefly about.
    subject: NodeId,
    language: Language,
}

impl SentenceWriter<'_> {
    fn wait_for_person(&self) -> String {
        let language = self.language;
        let took = self.took();
        if self.run.node(self.subject).call().is_some() {
            let name = self.short_name(self.subject);
            return say!(
                language,
                "The run waited {took} for a person to answer {name}.",
                "等待用户回应 {name} 用了{took}。"
            );
        }
        let call = match self.finding.nodes.get(1) {
            Some(call) => self.labelled_name(*call),
            None => language.pick("a call", "一个调用").into(),
        };
        say!(
            language,
            "The run waited {took} for a person to approve {call}; allowing it beforehand would save that.",
            "等待用户批准 {call} 用了{took}；预先授权可省去这段时间。"
        )
    }

    fn slowest_subagent(&self, others: usize, lead: Figure) -> String {
        let name = self.labelled_name(self.subject);
        let took = self.took();
        let others = count_with_noun(self.language, others, "other", "个");
        let lead = time_in_words(lead, self.language);
        say!(
            self.language,
            "{name} took {took}, and went on for {lead} after the {others} beside it had ended; a smaller share of the work would end it sooner.",
            "{name} 耗时{took}，在并行的其余 {others}结束后又持续了{lead}；减少它分到的工作可更早结束。"
        )
    }

    fn wait_for_subagent(&self) -> String {
        let name = self.labelled_name(self.subject);
        let took = self.took();
        say!(self.language, "The run waited {took} for a subagent, {name}.", "等待 {name} 的子智能体用了{took}。")
    }

    fn serial_calls(&self, total: Figure, longest: Figure) -> String {
        let nodes = &self.finding.nodes;
        let count = self.node_count();
        let first = self.short_name(self.subject);
        let last = self.short_name(nodes[nodes.len() - 1]);
        let total = duration::bounded(total.value, total.bound);
        let longest = duration::bounded(longest.value, longest.bound);
        let saved = self.took();
        say!(
            self.language,
            "{count} calls, {first} to {last}, ran one after another; if independent, {total} becomes {longest}, which saves {saved}.",
            "{first} 至 {last} 共 {count} 个调用依次运行；若彼此独立，{total} 可变为 {longest}，节省{saved}。"
        )
    }

    fn repeated_call(&self) -> String {
        let name = self.labelled_name(self.subject);
        let count = self.node_count();
        let taking = self.taking_clause();
        if self.finding.detail == FindingDetail::SameResult {
            say!(
                self.language,
                "{name} was called {count} times with the same arguments and the same result{taking}.",
                "{name} 以相同参数调用了 {count} 次，结果也相同{taking}。"
            )
        } else {
            say!(
                self.language,
                "{name} was called {count} times with the same arguments{taking}.",
                "{name} 以相同参数调用了 {count} 次{taking}。"
            )
        }
    }

    fn retries(&self) -> String {
        let language = self.language;
        let nodes = || self.finding.nodes.iter().map(|id| self.run.node(*id));
        let retries = nodes().filter(|node| node.is_note(NoteKind::Retry)).count();
        let tries = how_often(retries.max(1), language);
        let first_request = nodes().find_map(|node| node.request());
        let cause = match first_request.map(|request| one_line(&request.failure, RETRY_CAUSE_CHARACTERS)) {
            Some(cause) if !cause.is_empty() => say!(language, " ({cause})", "（{cause}）"),
            _ => String::new(),
        };
        let taking = self.taking_clause();
        say!(
            language,
            "A failed request{cause} was tried again {tries}{taking}.",
            "请求失败{cause}后重试了 {tries}{taking}。"
        )
    }

    fn compactions(&self) -> String {
        let times = how_often(self.finding.nodes.len(), self.language);
        let taking = self.taking_clause();
        say!(
            self.language,
            "The context was compacted {times}{taking}; smaller results would put that off.",
            "上下文压缩了 {times}{taking}；缩小结果可推迟压缩。"
        )
    }

    fn recurring_failure(&self) -> String {
        let name = self.short_name(self.subject);
        let count = self.node_count();
        let taking = self.taking_clause();
        let call = self.run.node(self.subject).call();
        let error = call.map(|call| error_line(self.run, call)).unwrap_or_default();
        let error = one_line(&error.as_str().into(), ERROR_CHARACTERS);
        say!(
            self.language,
            "{name} failed with the same error {count} times{taking}: {error}",
            "{name} 以同一错误失败了 {count} 次{taking}：{error}"
        )
    }

    fn context_growth(&self, tokens: u64, is_estimate: bool, peak: u64) -> String {
        let name = self.labelled_name(self.subject);
        let sign = if is_estimate { "~" } else { "" };
        let tokens = group_digits(tokens);
        let peak = group_digits(peak);
        say!(
            self.language,
            "{name} added {sign}{tokens} tokens to a context that peaked at {peak}; a narrower call would spare every later request.",
            "{name} 使上下文增加了 {sign}{tokens} 个 token（峰值 {peak}）；缩小调用范围可减轻此后每次请求。"
        )
    }

    fn slow_call(&self) -> String {
        let language = self.language;
        let name = self.labelled_name(self.subject);
        let took = self.took();
        if self.run.node(self.subject).background().is_some() {
            say!(
                language,
                "The run waited for the background work of {name}, which took {took}.",
                "运行等待了 {name} 的后台工作，其耗时{took}。"
            )
        } else if self.run.is_upper_bound(self.subject) {
            say!(
                language,
                "{name} took {took}, including any wait for permission.",
                "{name} 耗时{took}（含可能的授权等待）。"
            )
        } else {
            say!(language, "{name} took {took}, and the run waited for it.", "{name} 耗时{took}，运行在等待它。")
        }
    }

    /// The finding's time in words. Empty if it has none.
    fn took(&self) -> String {
        self.finding.time.map(|time| time_in_words(time, self.language)).unwrap_or_default()
    }

    /// `, taking 4s`. Empty if the finding has no time.
    fn taking_clause(&self) -> String {
        let Some(time) = self.finding.time else { return String::new() };
        let took = time_in_words(time, self.language);
        say!(self.language, ", taking {took}", "，耗时{took}")
    }

    fn node_count(&self) -> String {
        group_digits(self.finding.nodes.len() as u64)
    }

    fn short_name(&self, id: NodeId) -> String {
        short_name(self.run, id, self.language)
    }

    /// `#4 bash (npm test)`
    fn labelled_name(&self, id: NodeId) -> String {
        let name = self.short_name(id);
        let label = match self.run.node(id).child() {
            Some(child) => child.label.clone(),
            None => Label::of(self.run, id).line_after("").as_str().into(),
        };
        let label = one_line(&label, LABEL_CHARACTERS);
        if label.is_empty() { name } else { say!(self.language, "{name} ({label})", "{name}（{label}）") }
    }
}

fn time_in_words(time: Figure, language: Language) -> String {
    let length = duration::without_sign(time.value, time.bound);
    match time.bound {
        Bound::Exact => say!(language, "{length}", " {length}"),
        Bound::AtMost => say!(language, "at most {length}", "至多 {length}"),
        Bound::AtLeast => say!(language, "at least {length}", "至少 {length}"),
        Bound::About => say!(language, "about {length}", "约 {length}"),
    }
}

fn how_often(count: usize, language: Language) -> String {
    if count == 1 { language.pick("once", "1 次").into() } else { count_with_noun(language, count, "time", "次") }
}
