//! Whether a total grew by more than it may.
//!
//! A limit passes or fails only if it would for every value within the bounds. A run that lacks some of its work passes
//! no limit.

use super::Comparison;
use super::groups::GroupComparison;
use crate::derive::compare::{AmountChange, ComparedAmount, Measure, Noise, PossibleValues};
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

/// How a limit came out.
pub struct Judgement {
    pub verdict: LimitVerdict,
    /// The verdict with its figures, on one line.
    pub explanation: String,
}

impl Limit {
    pub fn judge_pair(self, comparison: &Comparison, language: Language) -> Judgement {
        let change = comparison.change(|run| self.measure.of_work(&run.totals));
        let AmountChange([base, other]) = change;
        let [_, other_run] = comparison.digests();
        let other = other.map(|amount| amount.at_least_if(other_run.totals.gaps.lacks_work()));
        let verdict = self.verdict(change, [base, other].map(PossibleValues::of));
        self.judgement(verdict, self.finding(verdict, change, language), language)
    }

    /// Goes by the medians. A growth that may be noise fails no limit, and passes none.
    pub fn judge_groups(self, groups: &GroupComparison, language: Language) -> Judgement {
        let change = groups.change(self.measure);
        let medians = change.medians();
        let verdict = self.verdict(medians, change.0.each_ref().map(|group| group.possible_medians()));
        let figures = self.figures(medians);
        let (verdict, finding) = match (verdict, change.noise()) {
            (LimitVerdict::Over, Noise::Within) => (
                LimitVerdict::Unknown,
                say!(language, "over the limit, but within noise: {figures}.", "超出限度，但在噪声范围内：{figures}。"),
            ),
            (LimitVerdict::Over, Noise::Undecided) => (
                LimitVerdict::Unknown,
                say!(
                    language,
                    "over the limit, but bounds leave open whether it is noise: {figures}.",
                    "超出限度，但上下界不足以判定是否为噪声：{figures}。"
                ),
            ),
            (LimitVerdict::Over, Noise::Beyond) => (
                verdict,
                say!(language, "over the limit, and beyond noise: {figures}.", "超出限度，且超出噪声：{figures}。"),
            ),
            _ => (verdict, self.finding(verdict, medians, language)),
        };
        let remark = if change.noise() == Noise::TooFewRuns {
            language
                .pick(" These are medians, of too few runs to show noise.", "以上为中位数；运行太少，无法显示噪声。")
        } else {
            language.pick(" These are medians.", "以上为中位数。")
        };
        self.judgement(verdict, finding + remark, language)
    }

    fn verdict(self, AmountChange(amounts): AmountChange, [base, other]: [PossibleValues; 2]) -> LimitVerdict {
        let is_over = |base: f64, other: f64| other * 100.0 > base * (100.0 + self.percent) * (1.0 + TOLERANCE);
        if amounts.contains(&None) {
            LimitVerdict::Unknown
        } else if is_over(base.greatest, other.least) {
            LimitVerdict::Over
        } else if is_over(base.least, other.greatest) {
            LimitVerdict::Unknown
        } else {
            LimitVerdict::Within
        }
    }

    fn finding(self, verdict: LimitVerdict, change: AmountChange, language: Language) -> String {
        match change {
            AmountChange([None, None]) => unknown_for(language.pick("both sides", "双方"), language),
            AmountChange([None, _]) => unknown_for(language.pick("the base", "基准"), language),
            AmountChange([_, None]) => unknown_for(language.pick("the other side", "对比方"), language),
            AmountChange([Some(base), Some(other)]) => {
                let is_exact = base.bound == Bound::Exact && other.bound == Bound::Exact;
                verdict_text(verdict, &self.figures(change), is_exact, language)
            }
        }
    }

    fn judgement(self, verdict: LimitVerdict, finding: String, language: Language) -> Judgement {
        let limit = format!("{}={}%", name_of(self.measure), self.percent);
        Judgement { verdict, explanation: say!(language, "{limit}: {finding}", "{limit}：{finding}") }
    }

    /// Empty unless both figures are known.
    fn figures(self, change: AmountChange) -> String {
        let AmountChange([Some(base), Some(other)]) = change else { return String::new() };
        format!("{} → {}{}", self.amount_text(base), self.amount_text(other), growth_text(change))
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

/// With up to six decimal places.
fn decimal(value: f64) -> String {
    let millionths = (value * 1e6).round();
    let whole = group_digits((millionths / 1e6) as u64);
    let fraction = format!(".{:06}", (millionths % 1e6) as u64);
    whole + fraction.trim_end_matches('0').trim_end_matches('.')
}
