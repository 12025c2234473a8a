//! Whether a total grew by more than it may.
//!
//! A limit passes or fails only if it would for every value within the bounds. A run that lacks some of its work passes
//! no limit.

use super::Comparison;
use crate::derive::compare::{AmountChange, ComparedAmount, Measure};
use crate::names::name_of;
use crate::phrase::{Language, group_digits, say};
use crate::present::duration::sign;
use crate::snapshot::Bound;

/// A float's last bits must not put a total over a limit that it just meets.
const TOLERANCE: f64 = 1e-12;
const NANOSECONDS_IN_A_MILLISECOND: f64 = 1e6;

/// By how much a total may grow from the base's.
#[derive(Clone, Copy)]
pub struct Limit {
    pub measure: Measure,
    pub percent: f64,
}

/// Each variant's value is the command's exit status.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LimitVerdict {
    Within = 0,
    Unknown = 1,
    Over = 3,
}

impl Limit {
    /// A log with no work in it does not show that nothing failed.
    fn change(self, comparison: &Comparison) -> AmountChange {
        comparison.change(|run| if run.totals.has_work() { self.measure.of(&run.totals) } else { None })
    }

    pub fn verdict(self, comparison: &Comparison) -> LimitVerdict {
        let AmountChange([Some(base), Some(other)]) = self.change(comparison) else { return LimitVerdict::Unknown };
        let is_over = |base: f64, other: f64| other * 100.0 > base * (100.0 + self.percent) * (1.0 + TOLERANCE);
        let [_, other_run] = comparison.digests();
        if is_over(greatest(base), least(other)) {
            LimitVerdict::Over
        } else if is_over(least(base), greatest(other)) || other_run.totals.gaps.lacks_work() {
            LimitVerdict::Unknown
        } else {
            LimitVerdict::Within
        }
    }

    /// The verdict with its figures, on one line.
    pub fn explanation(self, comparison: &Comparison, language: Language) -> String {
        let change = self.change(comparison);
        let finding = match change {
            AmountChange([None, None]) => unknown_for(language.pick("both runs", "两次运行"), language),
            AmountChange([None, _]) => unknown_for(language.pick("the base", "基准"), language),
            AmountChange([_, None]) => unknown_for(language.pick("this run", "本次运行"), language),
            AmountChange([Some(base), Some(other)]) => {
                let figures =
                    format!("{} → {}{}", self.amount_text(base), self.amount_text(other), growth_text(change));
                let is_exact = base.bound == Bound::Exact && other.bound == Bound::Exact;
                verdict_text(self.verdict(comparison), &figures, is_exact, language)
            }
        };
        let limit = format!("{}={}%", name_of(self.measure), self.percent);
        say!(language, "{limit}: {finding}", "{limit}：{finding}")
    }

    /// Unrounded, so that a person can check the verdict.
    fn amount_text(self, amount: ComparedAmount) -> String {
        let sign = sign(amount.bound);
        match self.measure {
            Measure::Time => format!("{sign}{} ms", decimal(amount.value / NANOSECONDS_IN_A_MILLISECOND)),
            Measure::Cost => format!("{sign}${}", decimal(amount.value)),
            Measure::Tokens | Measure::Failures => format!("{sign}{}", decimal(amount.value)),
        }
    }
}

fn unknown_for(runs: &str, language: Language) -> String {
    say!(language, "cannot be checked, since the figure is unknown for {runs}.", "无法检查：{runs}的该数值未知。")
}

fn verdict_text(verdict: LimitVerdict, figures: &str, is_exact: bool, language: Language) -> String {
    match verdict {
        LimitVerdict::Over => say!(language, "over the limit: {figures}.", "超出限度：{figures}。"),
        LimitVerdict::Within => say!(language, "within the limit: {figures}.", "未超出限度：{figures}。"),
        LimitVerdict::Unknown if is_exact => say!(
            language,
            "cannot be checked, since a subagent's log is missing: {figures}.",
            "无法检查：缺少子智能体的日志：{figures}。"
        ),
        LimitVerdict::Unknown => say!(
            language,
            "cannot be checked, since bounds leave it open: {figures}.",
            "无法检查：上下界不足以判定：{figures}。"
        ),
    }
}

/// ` (+12.5%)`, to two decimal places. Empty if the growth is zero or unknown.
fn growth_text(change: AmountChange) -> String {
    match change.percent() {
        Some(percent) if percent != 0.0 => format!(" ({:+}%)", (percent * 100.0).round() / 100.0),
        _ => String::new(),
    }
}

/// The least value that an amount's bound allows.
fn least(amount: ComparedAmount) -> f64 {
    if matches!(amount.bound, Bound::Exact | Bound::AtLeast) { amount.value } else { 0.0 }
}

/// The greatest value that an amount's bound allows.
fn greatest(amount: ComparedAmount) -> f64 {
    if matches!(amount.bound, Bound::Exact | Bound::AtMost) { amount.value } else { f64::INFINITY }
}

/// With up to six decimal places.
fn decimal(value: f64) -> String {
    let millionths = (value * 1e6).round();
    let whole = group_digits((millionths / 1e6) as u64);
    let fraction = format!(".{:06}", (millionths % 1e6) as u64);
    whole + fraction.trim_end_matches('0').trim_end_matches('.')
}
