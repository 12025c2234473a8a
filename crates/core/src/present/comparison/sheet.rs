//! A comparison in words, which the page and the command both lay out.

use super::{Comparison, Given};
use crate::derive::account::Part;
use crate::derive::compare::{Amount, Change, Direction, Match, Measure, ToolChange, tool_changes};
use crate::phrase::{Language, Words, grouped, say};
use crate::present::duration::{self, DASH};
use crate::present::payload::{inert, one_line};
use crate::present::{explain, money, totals};
use crate::snapshot::{Bound, Length};

pub const SIDES: [Words; 2] = [Words("Base", "基准"), Words("Other", "对比")];
pub const CHANGE: Words = Words("Change", "变化");

const EXCERPT_CHARACTERS: usize = 160;
/// How much of an excerpt stands before the first difference.
const LEAD_CHARACTERS: usize = 40;

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Time,
    Count,
    Dollars,
}

impl Unit {
    fn write(self, Amount { value, bound }: Amount) -> String {
        let sign = duration::sign(bound);
        match self {
            Self::Time => duration::bounded(Length::from_nanoseconds(value as u64), bound),
            Self::Count => format!("{sign}{}", grouped(value as u64)),
            Self::Dollars => format!("{}{}", if bound == Bound::Exact { "~" } else { sign }, money::dollars(value)),
        }
    }

    fn both(self, change: Change) -> [String; 2] {
        change.0.map(|amount| match amount {
            None => DASH.into(),
            Some(Amount { value: 0.0, bound }) if self == Self::Time => format!("{}0", duration::sign(bound)),
            Some(amount) => self.write(amount),
        })
    }

    /// `1.2s slower`, `≥300 fewer`.
    fn difference(self, change: Change, language: Language) -> String {
        let word = match (change.direction(), self) {
            (Direction::Unknown, _) => Words("unknown", "未知"),
            (Direction::Undecided, _) => Words("unclear", "无法判定"),
            (Direction::Same, _) => Words("same", "相同"),
            (Direction::More, Self::Time) => Words("slower", "慢"),
            (Direction::Less, Self::Time) => Words("faster", "快"),
            (Direction::More, _) => Words("more", "多"),
            (Direction::Less, Self::Count) => Words("fewer", "少"),
            (Direction::Less, Self::Dollars) => Words("less", "少"),
        }
        .say(language);
        let Some(difference) = change.difference().filter(|difference| difference.value != 0.0) else {
            return word.into();
        };
        let size = self.write(Amount::exact(difference.value.abs()).at_least_if(difference.bound != Bound::Exact));
        say!(language, "{size} {word}", "{word} {size}")
    }
}

#[derive(Clone, PartialEq)]
pub struct Line {
    pub name: String,
    pub detail: String,
    pub figures: [String; 2],
    pub change: String,
    pub direction: Direction,
}

impl Line {
    fn new(name: &str, change: Change, unit: Unit, language: Language) -> Self {
        let percent =
            change.percent().filter(|percent| percent.abs() >= 1.0).map(|percent| format!(" ({percent:+.0}%)"));
        Self {
            name: inert(name),
            detail: String::new(),
            figures: unit.both(change),
            change: unit.difference(change, language) + &percent.unwrap_or_default(),
            direction: change.direction(),
        }
    }

    fn of_tool(tool: &ToolChange, language: Language) -> Self {
        let counts = |change| match Unit::Count.both(change) {
            [base, other] if base == other => base,
            both => both.join(" → "),
        };
        let calls = counts(tool.calls);
        let failures = counts(tool.failures);
        let detail = match failures.trim_start_matches('≥') {
            "0" => say!(language, "calls: {calls}", "调用：{calls}"),
            _ => say!(language, "calls: {calls}, failed: {failures}", "调用：{calls}，失败：{failures}"),
        };
        Self { detail, ..Self::new(tool_name(tool.name, language), tool.time, Unit::Time, language) }
    }
}

fn tool_name(name: &str, language: Language) -> &str {
    if name.is_empty() { language.pick("(unnamed)", "（无名称）") } else { name }
}

#[derive(Clone, PartialEq)]
pub struct CallLine {
    pub line: Line,
    pub depth: usize,
    pub sign: &'static str,
    /// Such as that it is the first divergence.
    pub marks: Vec<&'static str>,
}

impl CallLine {
    pub fn of(comparison: &Comparison, place: usize, language: Language) -> Self {
        let row = comparison.row(place);
        let alignment = &comparison.alignment;
        let calls: Vec<_> = row.calls.into_iter().flatten().collect();
        let mut labels: Vec<_> = calls.iter().map(|call| &call.label[..]).collect();
        labels.dedup();
        let mut line = Line::new(tool_name(&calls[0].tool, language), row.time(), Unit::Time, language);
        line.detail = inert(&labels.join(" → "));
        for (figure, call) in line.figures.iter_mut().zip(row.calls) {
            let failure = |failed| if failed { "✕ " } else { "" };
            *figure = call.map_or(String::new(), |call| format!("{}{}", failure(call.failed), duration::of(call.time)));
        }
        let sign;
        (sign, line.change) = match row.kind() {
            Match::Same => ("", Unit::Time.difference(row.time(), language)),
            Match::Changed => ("~", Unit::Time.difference(row.time(), language)),
            Match::Added => ("+", language.pick("added", "新增").into()),
            Match::Removed => ("−", language.pick("removed", "移除").into()),
        };
        let marks = [
            (alignment.first_divergence == Some(place)).then(|| language.pick("first divergence", "首个分歧")),
            alignment.largest.contains(&place).then(|| language.pick("large change", "较大变化")),
        ];
        Self { line, depth: row.depth, sign, marks: marks.into_iter().flatten().collect() }
    }
}

/// All but the calls.
pub struct Sheet {
    pub tables: [(&'static str, Vec<Line>); 3],
    /// In the order of [`Comparison::differences`]: a name, and each run's text from just before they part.
    pub differences: Vec<(&'static str, [String; 2])>,
    pub remarks: Vec<String>,
}

impl Sheet {
    pub fn of(comparison: &Comparison, language: Language) -> Self {
        let line = |name: Words, change, unit| Line::new(name.say(language), change, unit, language);
        let totals = vec![
            line(Words("Time", "工作时间"), comparison.total(Measure::Time), Unit::Time),
            line(Words("Tokens", "Token"), comparison.total(Measure::Tokens), Unit::Count),
            line(Words("Cost", "费用"), comparison.total(Measure::Cost), Unit::Dollars),
            line(Words("Failures", "失败"), comparison.total(Measure::Failures), Unit::Count),
        ];
        let parts = Part::ALL.map(|part| (part, comparison.change(|run| run.parts[part as usize]))).into_iter();
        let parts = parts.filter(|(_, change)| change.0.iter().flatten().any(|time| time.value > 0.0));
        let tools = tool_changes(comparison.digests());
        let tables = [
            (language.pick("Totals", "总计"), totals),
            (
                language.pick("Time by part", "时间构成"),
                parts.map(|(part, change)| line(explain::part(part), change, Unit::Time)).collect(),
            ),
            (
                language.pick("Time by tool", "各工具耗时"),
                tools.iter().map(|tool| Line::of_tool(tool, language)).collect(),
            ),
        ];
        let difference = |(given, texts)| {
            let name = match given {
                Given::Agent => Words("Agent", "智能体"),
                Given::Model => Words("Model", "模型"),
                Given::Prompt => Words("Prompt", "提示词"),
                Given::SystemPrompt => Words("System prompt", "系统提示"),
            };
            (name.say(language), excerpts(texts, language))
        };
        let alignment = &comparison.alignment;
        let differences = Vec::from_iter(comparison.differences().map(difference));
        let remarks = [
            (
                differences.is_empty(),
                Words("The logs show no difference in prompt or model.", "日志未显示提示词或模型有差异。"),
            ),
            (
                alignment.first_divergence.is_none() && !alignment.is_empty(),
                Words("Both runs made the same calls.", "两次运行的调用相同。"),
            ),
            (
                tables.iter().flat_map(|(_, lines)| lines).any(|line| line.direction == Direction::Undecided),
                Words(
                    "A change is unclear where bounds (≤, ≥, ~) leave it open.",
                    "上下界（≤、≥、~）不足以确定变化时，标为“无法判定”。",
                ),
            ),
            (
                alignment.is_coarse,
                Words(
                    "These runs are long and were aligned a stretch at a time, so some matching calls may be unpaired.",
                    "运行较长，已分段对齐，部分相同的调用可能未配对。",
                ),
            ),
        ];
        let remarks = remarks.into_iter().filter(|(holds, _)| *holds).map(|(_, words)| words.say(language).into());
        let gaps = SIDES.into_iter().zip(comparison.digests()).filter_map(|(side, run)| {
            let side = side.say(language);
            let why = totals::why_not_whole(&run.totals, language)?;
            Some(say!(language, "{side}: {why}", "{side}：{why}"))
        });
        let remarks = remarks.chain(gaps).collect();
        Self { tables, differences, remarks }
    }
}

fn excerpts(texts: [&str; 2], language: Language) -> [String; 2] {
    let shared = texts[0].chars().zip(texts[1].chars()).take_while(|(base, other)| base == other).count();
    let skipped = if shared > 2 * LEAD_CHARACTERS { shared - LEAD_CHARACTERS } else { 0 };
    texts.map(|text| {
        if text.is_empty() {
            return language.pick("(not logged)", "（未记录）").into();
        }
        let rest: String = (skipped > 0).then_some('…').into_iter().chain(text.chars().skip(skipped)).collect();
        inert(&one_line(&rest.as_str().into(), EXCERPT_CHARACTERS))
    })
}
