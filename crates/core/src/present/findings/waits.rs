//! The sentences of the findings about waits on a person, retries and compactions.

use super::figures::quoted;
use super::writer::SentenceWriter;
use crate::derive::findings::TargetAmount;
use crate::derive::profile::FrameKind;
use crate::phrase::{Language, count_with_noun, say};
use crate::present::payload::one_line;
use crate::snapshot::NoteKind;

const RETRY_CAUSE_CHARACTERS: usize = 60;

impl SentenceWriter<'_> {
    pub(super) fn waits_on_person(&self, kind: FrameKind, targets: usize, largest: Option<&TargetAmount>) -> String {
        let language = self.language;
        let time = self.time();
        if kind == FrameKind::Question {
            let asked = if self.is_of_one_node() {
                self.short_name(self.subject())
            } else {
                self.counted("question", "个问题")
            };
            return say!(
                language,
                "The run waited {time} for a person to answer {asked}.",
                "等待用户回应 {asked} 用了{time}。"
            );
        }
        let approved_call = self.run.node(self.subject()).note().and_then(|note| note.about);
        let calls = self.counted("call", "个调用");
        let approved = match (approved_call, largest) {
            (Some(call), _) if self.is_of_one_node() => self.labelled_name(call),
            (_, Some(largest)) if targets == 1 => {
                let name = quoted(&largest.name);
                say!(language, "{calls} of {name}", "{name} 的 {calls}")
            }
            (_, Some(largest)) => calls + &self.largest_clause(largest),
            (_, None) => calls,
        };
        let them = if self.is_of_one_node() { "it" } else { "them" };
        say!(
            language,
            "The run waited {time} for a person to approve {approved}; allowing {them} beforehand would save that.",
            "等待用户批准用了{time}：{approved}；预先授权可省去这段时间。"
        )
    }

    pub(super) fn retries(&self) -> String {
        let language = self.language;
        let nodes = || self.finding.nodes.iter().map(|id| self.run.node(*id));
        let retries = nodes().filter(|node| node.is_note(NoteKind::Retry)).count();
        let tries = how_often(retries.max(1), language);
        let first_request = nodes().find_map(|node| node.request());
        let cause = match first_request.map(|request| one_line(&request.failure, RETRY_CAUSE_CHARACTERS)) {
            Some(cause) if !cause.is_empty() => say!(language, " ({cause})", "（{cause}）"),
            _ => String::new(),
        };
        let figures = self.took_and_cost();
        say!(
            language,
            "A failed request{cause} was tried again {tries}, which {figures}.",
            "请求失败{cause}后重试了 {tries}，{figures}。"
        )
    }

    pub(super) fn compactions(&self) -> String {
        let times = how_often(self.finding.nodes.len(), self.language);
        let figures = self.took_and_cost();
        say!(self.language, "The context was compacted {times}, which {figures}.", "上下文压缩了 {times}，{figures}。")
    }
}

fn how_often(count: usize, language: Language) -> String {
    if count == 1 { language.pick("once", "1 次").into() } else { count_with_noun(language, count, "time", "次") }
}
