//! A comparison of two groups as text for a terminal, and as Markdown.

use super::groups::{GroupComparison, GroupLine, RunDot};
use super::sheet::{CHANGE, SIDES};
use super::writing::{ComparisonFormat, escaped_figure, style_of};
use crate::phrase::{Language, say};
use crate::present::digest::writing::document;
use crate::present::terminal::{Terminal, TerminalStyle};
use unicode_width::UnicodeWidthStr;

const PLOT_WIDTH: usize = 30;

/// `names` are what the base's group and the other are called.
pub fn write(comparison: &GroupComparison, names: [String; 2], layout: ComparisonFormat, language: Language) -> String {
    let sizes = comparison.sizes(language);
    let names = std::array::from_fn(|side| format!("{} ({})", names[side], sizes[side]));
    let lines = comparison.lines(language);
    let mut blocks = vec![layout.text_pair(language.pick("Groups", "两组运行"), &names, language)];
    match layout {
        ComparisonFormat::Text(terminal) => blocks.extend(text_blocks(&lines, terminal, language)),
        ComparisonFormat::Markdown => blocks.push(markdown_table(&lines, language)),
    }
    blocks.push(say!(
        language,
        "Each dot is a run, and a digit is so many runs in one place.",
        "每个点是一次运行，数字表示同一位置的运行次数。"
    ));
    blocks.extend(comparison.remarks(language));
    document(blocks)
}

fn text_blocks(lines: &[GroupLine], terminal: Terminal, language: Language) -> Vec<String> {
    let sides = SIDES.map(|side| side.say(language));
    let side_width = sides.iter().map(|side| side.width()).max().unwrap_or(0);
    let median_width = lines.iter().flat_map(|line| &line.medians.figures).map(|median| median.width()).max();
    let padding = |text: &str, width: usize| " ".repeat(width - text.width());
    let mut blocks = Vec::new();
    for line in lines {
        let name = terminal.paint(TerminalStyle::Bold, &line.medians.name);
        let verdict = terminal.paint(style_of(line.medians.direction), &line.verdict(language));
        let mut rows = vec![format!("{name}  {verdict}")];
        for (index, side) in sides.iter().enumerate() {
            let median = &line.medians.figures[index];
            let side = format!("{side}{}", padding(side, side_width));
            let median = format!("{}{median}", padding(median, median_width.unwrap_or(0)));
            let median = say!(language, "median {median}", "中位数 {median}");
            rows.push(format!("  {side}  {median}  {}  {}", plot(&line.dots[index]), line.spreads[index]));
        }
        blocks.push(rows.join("\n"));
    }
    blocks
}

fn markdown_table(lines: &[GroupLine], language: Language) -> String {
    let change = CHANGE.say(language);
    let header = say!(
        language,
        "| Total | Group | Median | Spread | Runs | {change} |",
        "| 总计 | 组 | 中位数 | 范围 | 各次运行 | {change} |"
    );
    let mut rows = vec![header, "| --- | --- | --: | --- | --- | --- |".into()];
    for line in lines {
        let names = [line.medians.name.as_str(), ""];
        let verdicts = [String::new(), escaped_figure(&line.verdict(language))];
        for (index, side) in SIDES.into_iter().enumerate() {
            let cells = [
                names[index].to_string(),
                side.say(language).into(),
                escaped_figure(&line.medians.figures[index]),
                escaped_figure(&line.spreads[index]),
                format!("`{}`", plot(&line.dots[index])),
                verdicts[index].clone(),
            ];
            rows.push(format!("| {} |", cells.join(" | ")));
        }
    }
    rows.join("\n")
}

fn plot(dots: &[RunDot]) -> String {
    let mut counts = [0; PLOT_WIDTH];
    for dot in dots {
        let column = (dot.position * (PLOT_WIDTH - 1) as f64).round() as usize;
        counts[column] += 1;
    }
    let mark = |count: u32| match count {
        0 => '·',
        1 => '●',
        _ => char::from_digit(count, 10).unwrap_or('+'),
    };
    counts.into_iter().map(mark).collect()
}
