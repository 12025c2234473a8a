//! The sentences of the findings about what made the requests dear.

use super::writer::SentenceWriter;
use crate::derive::findings::MissCauses;
use crate::derive::profile::{FrameKind, ProfileMeasure};
use crate::phrase::{group_digits, say};
use crate::present::duration;
use crate::present::profile::{kind_label, percent};
use crate::snapshot::Bound;

impl SentenceWriter<'_> {
    pub(super) fn setup(&self, tokens: u64, largest_part: Option<(FrameKind, f64)>) -> String {
        let language = self.language;
        let spending = self.spending();
        let count = group_digits(tokens);
        let size =
            if tokens > 0 { say!(language, " ({count} tokens)", "（{count} 个 token）") } else { String::new() };
        let part = largest_part.map(|(kind, share)| {
            let part = kind_label(kind, None).say(language).to_lowercase();
            let share = percent(share);
            say!(
                language,
                "; its largest known part, about {share} of it, is the {part}",
                "；已知的最大部分是{part}，约占 {share}"
            )
        });
        let part = part.unwrap_or_default();
        say!(
            language,
            "The setup{size}, which is sent again with every request, cost {spending}{part}.",
            "每次请求都会重发的固定开头{size}花费 {spending}{part}。"
        )
    }

    pub(super) fn carried_turns(&self, saving: f64) -> String {
        let spending = self.spending();
        let turn = self.short_name(self.subject()).to_lowercase();
        let saving = self.spent_in_words(saving);
        say!(
            self.language,
            "Later turns paid {spending} to carry earlier ones; a new session at {turn} could have saved at most {saving}.",
            "后面的轮次为携带先前的轮次花费了 {spending}；若在{turn}开始新会话，至多可节省 {saving}。"
        )
    }

    pub(super) fn costly_content(&self, kind: FrameKind) -> String {
        let language = self.language;
        let spending = self.spending();
        let largest = self.short_name(self.subject());
        match kind {
            FrameKind::Prompt => say!(
                language,
                "Prompts, and what the agent added to them, cost {spending} to carry in the context, most of all {largest}.",
                "提示及智能体附加的内容在上下文中携带花费 {spending}，其中最多的是 {largest}。"
            ),
            _ => say!(
                language,
                "The model's replies cost {spending} to write and to carry in the context, most of all {largest}.",
                "模型回复的生成和后续携带花费 {spending}，其中最多的是 {largest}。"
            ),
        }
    }

    pub(super) fn cache_misses(&self, tokens: u64, causes: MissCauses) -> String {
        let language = self.language;
        let requests = self.requests();
        let tokens = group_digits(tokens);
        let spending = self.spending();
        let cost = if self.scope_size.spending_measure == ProfileMeasure::Cost {
            say!(language, ", which cost {spending} more", "，多花费了 {spending}")
        } else {
            String::new()
        };
        let causes = self.miss_causes(causes);
        say!(
            language,
            "{requests} missed the cache for {tokens} tokens that had been sent before{cost}{causes}.",
            "{requests}有 {tokens} 个此前已发送的 token 未命中缓存{cost}{causes}。"
        )
    }

    fn miss_causes(&self, causes: MissCauses) -> String {
        let language = self.language;
        let pause = causes.shortest_pause.unwrap_or_default();
        let after_pause = if causes.pauses == 1 {
            let pause = duration::brief(pause);
            say!(language, "a pause of {pause}", "停顿 {pause} ")
        } else {
            let pause = duration::without_sign(pause, Bound::AtLeast);
            say!(language, "pauses of {pause} or more", "停顿至少 {pause} ")
        };
        let counted_causes = [
            (causes.pauses, after_pause.as_str()),
            (causes.model_changes, language.pick("a change of model", "更换模型")),
            (causes.effort_changes, language.pick("a change of effort", "更改推理强度")),
            (causes.setup_changes, language.pick("a change of the tools or the system prompt", "工具或系统提示变更")),
        ];
        let mut clauses = String::new();
        for (count, cause) in counted_causes.into_iter().filter(|(count, _)| *count > 0) {
            let which = if self.is_of_one_node() {
                language.pick("it", "它").into()
            } else {
                say!(language, "{count}", "{count} 次")
            };
            clauses += &say!(language, "; {which} came after {cause}", "；{which}发生在{cause}之后");
        }
        clauses
    }
}
