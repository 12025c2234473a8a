//! A comparison in words, which the page and the command both lay out.

pub use super::lines::{CallLine, ComparisonLine};

use super::lines::{Unit, name_and_unit};
use super::{Comparison, Given};
use crate::derive::account::Part;
use crate::derive::compare::{AmountChange, Direction, Measure, tool_changes};
use crate::phrase::{Language, Words, say};
use crate::present::payload::{escape_controls, one_line};
use crate::present::{explain, totals};

pub const SIDES: [Words; 2] = [Words("Base", "基准"), Words("Other", "对比")];
pub const CHANGE: Words = Words("Change", "变化");

const EXCERPT_CHARACTERS: usize = 160;
/// How much of an excerpt stands before the first difference.
const LEAD_CHARACTERS: usize = 40;

pub struct ComparisonTable {
    pub heading: &'static str,
    pub lines: Vec<ComparisonLine>,
}

/// Something that the two runs were not given alike, such as the prompt.
pub struct DifferenceText {
    pub name: &'static str,
    /// Each run's text, from just before the two differ.
    pub excerpts: [String; 2],
}

/// All of a comparison but its calls.
pub struct ComparisonText {
    pub tables: [ComparisonTable; 3],
    /// In the order of [`Comparison::differences`].
    pub differences: Vec<DifferenceText>,
    pub remarks: Vec<String>,
}

impl ComparisonText {
    pub fn of(comparison: &Comparison, language: Language) -> Self {
        let tables = [
            ComparisonTable { heading: language.pick("Totals", "总计"), lines: total_lines(comparison, language) },
            ComparisonTable {
                heading: language.pick("Time by part", "时间构成"),
                lines: part_lines(comparison, language),
            },
            ComparisonTable {
                heading: language.pick("Time by tool", "各工具耗时"),
                lines: tool_lines(comparison, language),
            },
        ];
        let mut differences = Vec::new();
        for (given, texts) in comparison.differences() {
            let name = given_name(given).say(language);
            differences.push(DifferenceText { name, excerpts: excerpts(texts, language) });
        }
        let mut sheet = Self { tables, differences, remarks: Vec::new() };
        sheet.add_comparison_remarks(comparison, language);
        sheet.add_gap_remarks(comparison, language);
        sheet
    }

    fn add_comparison_remarks(&mut self, comparison: &Comparison, language: Language) {
        let alignment = &comparison.alignment;
        if self.differences.is_empty() {
            self.remarks.push(say!(
                language,
                "The logs show no difference in prompt or model.",
                "日志未显示提示词或模型有差异。"
            ));
        }
        if alignment.first_divergence.is_none() && !alignment.is_empty() {
            self.remarks.push(say!(language, "Both runs made the same calls.", "两次运行的调用相同。"));
        }
        let mut lines = self.tables.iter().flat_map(|table| &table.lines);
        if lines.any(|line| line.direction == Direction::Undecided) {
            self.remarks.push(say!(
                language,
                "A change is unclear where bounds (≤, ≥, ~) leave it open.",
                "上下界（≤、≥、~）不足以确定变化时，标为“无法判定”。"
            ));
        }
        if Measure::ALL.iter().any(|measure| comparison.total(*measure).percent().is_some_and(|percent| percent != 0.0))
        {
            self.remarks.push(say!(
                language,
                "One pair cannot show noise. To see it, compare groups of four runs or more: give --compare two folders, or tick them in the table.",
                "一对运行无法显示噪声。要看噪声，请比较各含至少四次运行的两组：给 --compare 两个文件夹，或在列表中勾选。"
            ));
        }
        if alignment.is_coarse {
            self.remarks.push(say!(
                language,
                "These runs are long and were aligned a stretch at a time, so some matching calls may be unpaired.",
                "运行较长，已分段对齐，部分相同的调用可能未配对。"
            ));
        }
    }

    /// Says of each run what its totals leave out.
    fn add_gap_remarks(&mut self, comparison: &Comparison, language: Language) {
        for (side, run) in SIDES.into_iter().zip(comparison.digests()) {
            if let Some(why) = totals::why_not_whole(&run.totals, language) {
                let side = side.say(language);
                self.remarks.push(say!(language, "{side}: {why}", "{side}：{why}"));
            }
        }
    }
}

fn total_lines(comparison: &Comparison, language: Language) -> Vec<ComparisonLine> {
    let line = |measure| {
        let (name, unit) = name_and_unit(measure);
        ComparisonLine::new(name.say(language), comparison.total(measure), unit, language)
    };
    Measure::ALL.map(line).into()
}

/// Leaves out the parts that took no time in either run.
fn part_lines(comparison: &Comparison, language: Language) -> Vec<ComparisonLine> {
    let mut lines = Vec::new();
    for part in Part::ALL {
        let change = comparison.change(|run| run.parts[part as usize]);
        let AmountChange(times) = change;
        if times.iter().flatten().any(|time| time.value > 0.0) {
            lines.push(ComparisonLine::new(explain::part(part).say(language), change, Unit::Time, language));
        }
    }
    lines
}

fn tool_lines(comparison: &Comparison, language: Language) -> Vec<ComparisonLine> {
    tool_changes(comparison.digests()).iter().map(|tool| ComparisonLine::of_tool(tool, language)).collect()
}

fn given_name(given: Given) -> Words {
    match given {
        Given::Agent => Words("Agent", "智能体"),
        Given::Model => Words("Model", "模型"),
        Given::Prompt => Words("Prompt", "提示词"),
        Given::SystemPrompt => Words("System prompt", "系统提示"),
    }
}

/// Both texts, from just before their first difference.
fn excerpts(texts: [&str; 2], language: Language) -> [String; 2] {
    let [base, other] = texts;
    let shared = base.chars().zip(other.chars()).take_while(|(base, other)| base == other).count();
    let skipped = if shared > 2 * LEAD_CHARACTERS { shared - LEAD_CHARACTERS } else { 0 };
    texts.map(|text| excerpt(text, skipped, language))
}

fn excerpt(text: &str, skipped_characters: usize, language: Language) -> String {
    if text.is_empty() {
        return language.pick("(not logged)", "（未记录）").into();
    }
    let mut rest = String::new();
    if skipped_characters > 0 {
        rest.push('…');
    }
    rest.extend(text.chars().skip(skipped_characters));
    escape_controls(&one_line(&rest.as_str().into(), EXCERPT_CHARACTERS))
}
