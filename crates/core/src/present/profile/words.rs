//! What a profile's frames and amounts are called.

use crate::derive::account::Part;
use crate::derive::figure::Figure;
use crate::derive::profile::{Amount, Branch, FrameKind, ProfileMeasure};
use crate::derive::totals::Totals;
use crate::phrase::{Language, Words, group_digits, say};
use crate::present::payload::escape_controls;
use crate::present::{duration, explain, money, totals};
use crate::snapshot::Bound;

pub fn measure_label(measure: ProfileMeasure) -> Words {
    match measure {
        ProfileMeasure::Time => Words("Time", "时间"),
        ProfileMeasure::Cost => Words("Cost", "费用"),
        ProfileMeasure::Tokens => Words("Tokens", "Token"),
    }
}

/// Why a profile has no tree in a measure.
pub fn nothing_measured(measure: ProfileMeasure) -> Words {
    match measure {
        ProfileMeasure::Time => Words("No stretch of time was observed here.", "此处没有观测到任何时间段。"),
        ProfileMeasure::Cost => {
            Words("No cost is known here. The same tree is there in tokens.", "此处没有已知的费用。可改按 token 查看。")
        }
        ProfileMeasure::Tokens => Words("No tokens are logged here.", "此处没有记录用量。"),
    }
}

/// Some kinds mean a little more beneath a certain parent.
pub fn kind_label(kind: FrameKind, parent: Option<FrameKind>) -> Words {
    match kind {
        FrameKind::Total => Words("All", "全部"),
        FrameKind::Person => explain::part(Part::Person),
        FrameKind::Retry => explain::part(Part::Retry),
        FrameKind::Compaction => explain::part(Part::Compaction),
        FrameKind::Model => explain::part(Part::Model),
        FrameKind::Tools => explain::part(Part::Tools),
        FrameKind::Unattributed => explain::part(Part::Unattributed),
        FrameKind::Program => explain::part(Part::Program),
        FrameKind::Other if parent == Some(FrameKind::Total) => explain::part(Part::Other),
        FrameKind::Other => Words("Programs and other tools", "程序及其他工具"),
        FrameKind::Approval => Words("Approvals", "批准"),
        FrameKind::Question => Words("Questions", "提问"),
        FrameKind::FirstToken => Words("First token", "首个 token"),
        FrameKind::Reasoning => Words("Reasoning", "推理"),
        FrameKind::Reply => Words("Replies", "回复"),
        FrameKind::Arguments => Words("Writing calls", "生成调用"),
        FrameKind::Unsplit => Words("Cannot be split", "无法拆分"),
        FrameKind::Setup => Words("Setup", "固定开头"),
        FrameKind::System => Words("System prompt", "系统提示"),
        FrameKind::Schemas => Words("Tools' schemas", "工具定义"),
        FrameKind::Instructions => Words("Instructions", "指令"),
        FrameKind::Prompt if matches!(parent, None | Some(FrameKind::Setup)) => Words("First prompt", "首条提示"),
        FrameKind::Prompt => Words("Prompts", "提示"),
        FrameKind::Command => Words("Commands", "命令"),
        FrameKind::Read => Words("Reads", "读取"),
        FrameKind::Edit => Words("Edits", "编辑"),
        FrameKind::Search => Words("Searches", "搜索"),
        FrameKind::Web => Words("Web", "网络"),
        FrameKind::Subagent => Words("Subagents", "子智能体"),
        FrameKind::Target => Words("(no name)", "（未命名）"),
        FrameKind::Own if parent == Some(FrameKind::Setup) => Words("Not in the log", "日志未包含的部分"),
        FrameKind::Own if parent == Some(FrameKind::Target) => Words("The call itself", "调用本身"),
        FrameKind::Own | FrameKind::More => Words("The rest", "其余"),
    }
}

pub fn branch_label(branch: &Branch, language: Language) -> String {
    if branch.kind == FrameKind::More {
        let count = group_digits(branch.count.into());
        say!(language, "{count} more", "另有 {count} 项")
    } else if branch.name.is_empty() {
        kind_label(branch.kind, branch.parent_kind).say(language).into()
    } else {
        escape_controls(&branch.name)
    }
}

pub fn amount_text(amount: Amount, measure: ProfileMeasure) -> String {
    match measure {
        ProfileMeasure::Time => duration::of(amount.time_figure()),
        ProfileMeasure::Cost => money::short_estimate(Some(Figure::exact(amount.value))),
        ProfileMeasure::Tokens => {
            let bound = if amount.is_estimate { Bound::About } else { Bound::Exact };
            totals::short_count(Some(Figure { value: amount.value as u64, bound }))
        }
    }
}

/// A tree's root, with the bound that the totals have.
pub fn total_text(totals: &Totals, measure: ProfileMeasure) -> String {
    match measure {
        ProfileMeasure::Time => duration::of(totals.time()),
        ProfileMeasure::Cost => money::short_estimate(totals.cost()),
        ProfileMeasure::Tokens => totals::short_count(totals.tokens()),
    }
}

/// `12%`. Nothing is shown as 0% or 100% that is not.
pub fn percent(share: f64) -> String {
    match (share * 100.0).round() {
        0.0 if share > 0.0 => "<1%".into(),
        100.0 if share < 1.0 - 1e-9 => ">99%".into(),
        percent => format!("{percent}%"),
    }
}

/// `Fresh ~$0.10`, and so on for each rate that was paid. Empty for time.
pub fn rate_lines(totals: &Totals, measure: ProfileMeasure, language: Language) -> Vec<String> {
    let tokens = totals.tokens_by_kind();
    let usd = totals.cost_by_rate;
    let rates = [
        (Words("Fresh", "未缓存"), tokens.input, usd.fresh),
        (Words("Cache read", "缓存读取"), tokens.cache_read, usd.cache_read),
        (Words("Cache written", "缓存写入"), tokens.cache_write, usd.cache_write),
        (Words("Output", "输出"), tokens.output, usd.output),
    ];
    let mut lines = Vec::new();
    for (name, tokens, usd) in rates {
        let figure = match (measure, tokens) {
            (ProfileMeasure::Cost, Some(tokens)) if usd > 0.0 => money::short_estimate(Some(tokens.map(|_| usd))),
            (ProfileMeasure::Tokens, Some(count)) if count.value > 0 => totals::short_count(tokens),
            _ => continue,
        };
        lines.push(format!("{} {figure}", name.say(language)));
    }
    lines
}
