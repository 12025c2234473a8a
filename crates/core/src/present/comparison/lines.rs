//! One figure, tool or call of a comparison, in words.

use super::Comparison;
use crate::derive::compare::{AmountChange, ComparedAmount, DigestCall, Direction, Match, Measure, ToolChange};
use crate::phrase::{Language, Words, group_digits, say};
use crate::present::duration::{self, DASH};
use crate::present::money;
use crate::present::payload::escape_controls;
use crate::snapshot::{Bound, Length};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unit {
    Time,
    Count,
    Dollars,
}

impl Unit {
    pub fn write(self, ComparedAmount { value, bound }: ComparedAmount) -> String {
        let sign = duration::sign(bound);
        match self {
            Self::Time => duration::bounded(Length::from_nanoseconds(value as u64), bound),
            // The median of an even number of runs may lie between two counts.
            Self::Count if value.fract() > 0.0 => format!("{sign}{}.5", group_digits(value as u64)),
            Self::Count => format!("{sign}{}", group_digits(value as u64)),
            Self::Dollars if bound == Bound::Exact => format!("~{}", money::dollars(value)),
            Self::Dollars => format!("{sign}{}", money::dollars(value)),
        }
    }

    fn write_both(self, AmountChange(amounts): AmountChange) -> [String; 2] {
        amounts.map(|amount| match amount {
            None => DASH.into(),
            Some(ComparedAmount { value: 0.0, bound }) if self == Self::Time => format!("{}0", duration::sign(bound)),
            Some(amount) => self.write(amount),
        })
    }

    /// `1.2s slower`, `≥300 fewer`.
    fn write_difference(self, change: AmountChange, language: Language) -> String {
        if self == Self::Time
            && let Some(shift) = change.shift_of_upper_bound()
        {
            return write_shift_of_bound(shift, language);
        }
        let word = self.direction_words(change.direction()).say(language);
        let Some(difference) = change.difference().filter(|difference| difference.value != 0.0) else {
            return word.into();
        };
        let size = ComparedAmount::exact(difference.value.abs()).at_least_if(difference.bound != Bound::Exact);
        let size = self.write(size);
        say!(language, "{size} {word}", "{word} {size}")
    }

    fn direction_words(self, direction: Direction) -> Words {
        match (direction, self) {
            (Direction::Unknown, _) => Words("unknown", "未知"),
            (Direction::Undecided, _) => Words("unclear", "无法判定"),
            (Direction::Same, _) => Words("same", "相同"),
            (Direction::More, Self::Time) => Words("slower", "慢"),
            (Direction::Less, Self::Time) => Words("faster", "快"),
            (Direction::More, _) => Words("more", "多"),
            (Direction::Less, Self::Count) => Words("fewer", "少"),
            (Direction::Less, Self::Dollars) => Words("less", "少"),
        }
    }
}

/// It is the bound that moved. The true times may differ by more or by less.
fn write_shift_of_bound(nanoseconds: f64, language: Language) -> String {
    let size = Unit::Time.write(ComparedAmount::exact(nanoseconds.abs()));
    if nanoseconds > 0.0 {
        say!(language, "bound {size} higher", "上界高 {size}")
    } else {
        say!(language, "bound {size} lower", "上界低 {size}")
    }
}

/// The name and the unit of each total.
pub(super) fn name_and_unit(measure: Measure) -> (Words, Unit) {
    match measure {
        Measure::Time => (Words("Time", "工作时间"), Unit::Time),
        Measure::Tokens => (Words("Tokens", "Token"), Unit::Count),
        Measure::Cost => (Words("Cost", "费用"), Unit::Dollars),
        Measure::Failures => (Words("Failures", "失败"), Unit::Count),
    }
}

/// A line of a table: a name, each run's figure, and the change between them.
#[derive(Clone, PartialEq)]
pub struct ComparisonLine {
    pub name: String,
    pub detail: String,
    pub figures: [String; 2],
    pub change: String,
    pub direction: Direction,
}

impl ComparisonLine {
    pub(super) fn new(name: &str, change: AmountChange, unit: Unit, language: Language) -> Self {
        let mut change_text = unit.write_difference(change, language);
        if let Some(percent) = change.percent()
            && percent.abs() >= 1.0
        {
            change_text += &format!(" ({percent:+.0}%)");
        }
        Self {
            name: escape_controls(name),
            detail: String::new(),
            figures: unit.write_both(change),
            change: change_text,
            direction: change.direction(),
        }
    }

    pub(super) fn of_tool(tool: &ToolChange, language: Language) -> Self {
        let calls = counts_text(tool.calls);
        let failures = counts_text(tool.failures);
        let detail = if failures.trim_start_matches('≥') == "0" {
            say!(language, "calls: {calls}", "调用：{calls}")
        } else {
            say!(language, "calls: {calls}, failed: {failures}", "调用：{calls}，失败：{failures}")
        };
        Self { detail, ..Self::new(tool_name(tool.name, language), tool.time, Unit::Time, language) }
    }
}

/// `3 → 5`, or one count if both are the same.
fn counts_text(change: AmountChange) -> String {
    let [base, other] = Unit::Count.write_both(change);
    if base == other { base } else { format!("{base} → {other}") }
}

fn tool_name(name: &str, language: Language) -> &str {
    if name.is_empty() { language.pick("(unnamed)", "（无名称）") } else { name }
}

/// The line of a pair of aligned calls, or of a call that only one run made.
#[derive(Clone, PartialEq)]
pub struct CallLine {
    pub line: ComparisonLine,
    pub depth: usize,
    pub sign: &'static str,
    /// Such as "first divergence".
    pub marks: Vec<&'static str>,
}

impl CallLine {
    pub fn of(comparison: &Comparison, index: usize, language: Language) -> Self {
        let row = comparison.row(index);
        let calls: Vec<_> = row.calls.into_iter().flatten().collect();
        let mut labels: Vec<_> = calls.iter().map(|call| call.label.as_str()).collect();
        labels.dedup();
        let kind = row.kind();
        let line = ComparisonLine {
            name: escape_controls(tool_name(&calls[0].tool, language)),
            detail: escape_controls(&labels.join(" → ")),
            figures: row.calls.map(|call| call.map(call_figure).unwrap_or_default()),
            change: match kind {
                Match::Same | Match::Changed => Unit::Time.write_difference(row.time(), language),
                Match::Added => language.pick("added", "新增").into(),
                Match::Removed => language.pick("removed", "移除").into(),
            },
            direction: row.time().direction(),
        };
        let sign = match kind {
            Match::Same => "",
            Match::Changed => "~",
            Match::Added => "+",
            Match::Removed => "−",
        };
        let mut marks = Vec::new();
        if comparison.alignment.first_divergence == Some(index) {
            marks.push(language.pick("first divergence", "首个分歧"));
        }
        if comparison.alignment.largest_changes.contains(&index) {
            marks.push(language.pick("large change", "较大变化"));
        }
        Self { line, depth: row.depth, sign, marks }
    }
}

/// A call's time, after a cross if the call failed.
fn call_figure(call: &DigestCall) -> String {
    let time = duration::of(call.time);
    if call.failed { format!("✕ {time}") } else { time }
}
