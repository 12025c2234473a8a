//! Totals in words: counts with their bounds, and why a run is not whole.

use super::duration::{DASH, sign};
use crate::derive::figure::Figure;
use crate::derive::totals::Totals;
use crate::phrase::{Language, count_with_noun, group_digits, say};
use crate::snapshot::Bound;

/// A smaller count is written in full.
const SMALLEST_SHORTENED: u64 = 100_000;

/// `1,204`, `≥1,204`, or a dash.
pub fn count(figure: Option<Figure<u64>>) -> String {
    match figure {
        Some(figure) => format!("{}{}", sign(figure.bound), group_digits(figure.value)),
        None => DASH.into(),
    }
}

/// `1 call` or `≥89 calls`.
pub fn counted_figure(figure: Figure<u64>, english: &str, chinese: &str, language: Language) -> String {
    format!("{}{}", sign(figure.bound), count_with_noun(language, figure.value as usize, english, chinese))
}

/// The requests, and the tokens of each kind, in full and on a line each.
pub fn tokens_by_kind(totals: &Totals, language: Language) -> String {
    let tokens = totals.tokens_by_kind();
    let lines = [
        (language.pick("Requests", "请求"), Some(totals.requests())),
        (language.pick("Input", "输入"), tokens.input),
        (language.pick("Cache read", "缓存读取"), tokens.cache_read),
        (language.pick("Cache written", "缓存写入"), tokens.cache_write),
        (language.pick("Output", "输出"), tokens.output),
    ];
    lines.map(|(name, figure)| format!("{name} {}", count(figure))).join("\n")
}

/// [`count`], but `139K` or `13.9M` for a large one.
pub fn short_count(figure: Option<Figure<u64>>) -> String {
    match figure {
        Some(figure) if figure.value >= SMALLEST_SHORTENED => shortened(figure),
        _ => count(figure),
    }
}

fn shortened(figure: Figure<u64>) -> String {
    let thousands = in_units_of(1000, figure);
    let tenths_of_millions = in_units_of(100_000, figure);
    let tenths_of_billions = in_units_of(100_000_000, figure);
    let written = if thousands < 1000 {
        format!("{thousands}K")
    } else if tenths_of_millions < 10_000 {
        format!("{}.{}M", tenths_of_millions / 10, tenths_of_millions % 10)
    } else {
        format!("{}.{}B", group_digits(tenths_of_billions / 10), tenths_of_billions % 10)
    };
    format!("{}{written}", sign(figure.bound))
}

/// Rounds to the nearest unit. A lower bound is rounded down, so that it still holds.
fn in_units_of(unit: u64, figure: Figure<u64>) -> u64 {
    if figure.bound == Bound::AtLeast {
        return figure.value / unit;
    }
    figure.value.saturating_add(unit / 2) / unit
}

/// Why some figures are lower bounds. `None` if none is. A missing price is left to the words on cost.
pub fn why_not_whole(totals: &Totals, language: Language) -> Option<String> {
    let gaps = totals.gaps;
    let mut reasons: Vec<String> = Vec::new();
    if gaps.unended > 0 {
        reasons.push(language.pick("Some work has not ended, or was cut off.", "部分工作尚未结束或被中断。").into());
    }
    if gaps.lost_records > 0 {
        reasons.push(language.pick("Records are damaged or missing.", "有记录损坏或缺失。").into());
    }
    if gaps.older_history > 0 {
        reasons.push(language.pick("Older history is not loaded.", "较早的历史尚未加载。").into());
    }
    if gaps.missing_logs > 0 {
        let subagents = count_with_noun(language, gaps.missing_logs, "subagent", "个子智能体");
        reasons.push(say!(
            language,
            "The work of {subagents} is left out, for want of a log.",
            "{subagents}缺少日志，其工作未计入。"
        ));
    }
    if gaps.unlogged > 0 && totals.tokens().is_some() {
        let requests = count_with_noun(language, gaps.unlogged, "request", "次请求");
        reasons.push(say!(language, "The log lacks tokens of {requests}.", "日志缺少 {requests}的用量。"));
    }
    if reasons.is_empty() {
        return None;
    }
    let reasons = reasons.join(language.pick(" ", ""));
    Some(say!(language, "Figures with ≥ are lower bounds. {reasons}", "带 ≥ 的数值为下界。{reasons}"))
}
