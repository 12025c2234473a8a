//! A comparison as text for a terminal, and as Markdown.

use super::Comparison;
use super::sheet::{CHANGE, CallLine, ComparisonLine, ComparisonText, SIDES};
use crate::derive::compare::Direction;
use crate::phrase::{Language, say};
use crate::present::digest::writing::document;
use crate::present::payload::one_line;
use crate::present::quoting::{code_span, plain_line};
use crate::present::terminal::{Terminal, TerminalStyle};
use unicode_width::UnicodeWidthStr;

/// With more calls than this, only this many diverging calls are listed, and those marked as a large change.
const CALLS_LISTED: usize = 100;
const DEEPEST_INDENT: usize = 8;
const NAME_CHARACTERS: usize = 80;

#[derive(Clone, Copy)]
pub enum ComparisonFormat {
    Text(Terminal),
    Markdown,
}

/// A line of a table.
struct TableRow {
    line: ComparisonLine,
    /// A call's indent and sign, which stand before its name.
    prefix: String,
    marks: Vec<&'static str>,
}

impl TableRow {
    fn of_line(line: ComparisonLine) -> Self {
        Self { line, prefix: String::new(), marks: Vec::new() }
    }

    fn of_call(call: CallLine) -> Self {
        let indent = "  ".repeat(call.depth.min(DEEPEST_INDENT));
        Self { line: call.line, prefix: format!("{indent}{:1} ", call.sign), marks: call.marks }
    }

    fn figures(&self) -> [&str; 3] {
        let [base, other] = &self.line.figures;
        [base, other, &self.line.change]
    }
}

/// `names` are what the base and the other run are called.
pub fn write(comparison: &Comparison, names: [String; 2], layout: ComparisonFormat, language: Language) -> String {
    let sheet = ComparisonText::of(comparison, language);
    let mut blocks = vec![layout.text_pair(language.pick("Runs", "运行"), &names, language)];
    for table in sheet.tables {
        let rows: Vec<TableRow> = table.lines.into_iter().map(TableRow::of_line).collect();
        blocks.push(layout.table(table.heading, &rows, language));
    }
    for difference in &sheet.differences {
        blocks.push(layout.text_pair(difference.name, &difference.excerpts, language));
    }
    let call_lines = listed_calls(comparison).into_iter().map(|index| CallLine::of(comparison, index, language));
    let calls: Vec<TableRow> = call_lines.map(TableRow::of_call).collect();
    blocks.push(layout.table(language.pick("Calls", "调用"), &calls, language));
    let unlisted = comparison.alignment.len() - calls.len();
    if unlisted > 0 {
        blocks.push(say!(
            language,
            "Calls not listed: {unlisted}. --json gives them all.",
            "另有 {unlisted} 个调用未列出，可用 --json 查看。"
        ));
    }
    blocks.extend(sheet.remarks);
    document(blocks)
}

/// Indices into the alignment, in order.
fn listed_calls(comparison: &Comparison) -> Vec<usize> {
    let alignment = &comparison.alignment;
    let is_listed = |index: &usize| alignment.len() <= CALLS_LISTED || comparison.row(*index).diverges();
    let mut indices: Vec<usize> = (0..alignment.len()).filter(is_listed).take(CALLS_LISTED).collect();
    indices.extend(&alignment.largest_changes);
    indices.sort_unstable();
    indices.dedup();
    indices
}

impl ComparisonFormat {
    /// A text of each run, under a heading.
    pub(super) fn text_pair(self, heading: &str, texts: &[String; 2], language: Language) -> String {
        let [base_name, other_name] = SIDES.map(|side| side.say(language));
        match self {
            Self::Text(terminal) => {
                let heading = terminal.paint(TerminalStyle::Bold, heading);
                let padding = " ".repeat(other_name.width() - base_name.width());
                let [base, other] = texts.each_ref().map(|text| plain_line(text));
                format!("{heading}\n  {base_name}{padding}  {base}\n  {other_name}  {other}")
            }
            Self::Markdown => {
                let [base, other] = texts.each_ref().map(|text| code_span(text));
                format!("**{heading}**\n\n- {base_name}: {base}\n- {other_name}: {other}")
            }
        }
    }

    /// Empty if there are no rows.
    fn table(self, heading: &str, rows: &[TableRow], language: Language) -> String {
        if rows.is_empty() {
            return String::new();
        }
        let [base, other] = SIDES;
        let columns = [base, other, CHANGE].map(|column| column.say(language));
        match self {
            Self::Text(terminal) => text_table(heading, columns, rows, terminal),
            Self::Markdown => markdown_table(heading, columns, rows),
        }
    }
}

fn shortened(text: &str) -> String {
    plain_line(&one_line(&text.into(), NAME_CHARACTERS))
}

/// Names come last, so that a long one does not push the figures out of line.
fn text_table(heading: &str, columns: [&str; 3], rows: &[TableRow], terminal: Terminal) -> String {
    let mut widths = columns.map(|column| column.width());
    for row in rows {
        for (width, figure) in widths.iter_mut().zip(row.figures()) {
            *width = figure.width().max(*width);
        }
    }
    let header = format!("  {}", right_aligned(columns, widths).join("  "));
    let mut lines = vec![terminal.paint(TerminalStyle::Bold, heading), terminal.paint(TerminalStyle::Dim, &header)];
    lines.extend(rows.iter().map(|row| text_row(row, widths, terminal)));
    lines.join("\n")
}

fn right_aligned(cells: [&str; 3], widths: [usize; 3]) -> [String; 3] {
    std::array::from_fn(|column| {
        let padding = " ".repeat(widths[column] - cells[column].width());
        padding + cells[column]
    })
}

pub(super) fn style_of(direction: Direction) -> TerminalStyle {
    match direction {
        Direction::More => TerminalStyle::Red,
        Direction::Less => TerminalStyle::Green,
        _ => TerminalStyle::Dim,
    }
}

fn text_row(row: &TableRow, widths: [usize; 3], terminal: Terminal) -> String {
    let [base, other, change] = right_aligned(row.figures(), widths);
    let colour = style_of(row.line.direction);
    let name = format!("{}{}", row.prefix, shortened(&row.line.name));
    let mut cells = vec![base, other, terminal.paint(colour, &change), name];
    if !row.line.detail.is_empty() {
        cells.push(terminal.paint(TerminalStyle::Dim, &shortened(&row.line.detail)));
    }
    for mark in &row.marks {
        cells.push(terminal.paint(TerminalStyle::Yellow, &format!("[{mark}]")));
    }
    format!("  {}", cells.join("  "))
}

fn markdown_table(heading: &str, columns: [&str; 3], rows: &[TableRow]) -> String {
    let header = format!("| {heading} | {} |", columns.join(" | "));
    let mut lines = vec![header, "| --- | --: | --: | --: |".into()];
    lines.extend(rows.iter().map(markdown_row));
    lines.join("\n")
}

fn markdown_row(row: &TableRow) -> String {
    let prefix = row.prefix.replace("  ", "&emsp;");
    let mut words = vec![prefix + &code_in_cell(&row.line.name)];
    if !row.line.detail.is_empty() {
        words.push(code_in_cell(&row.line.detail));
    }
    words.extend(row.marks.iter().map(|mark| format!("**{mark}**")));
    let figures = row.figures().map(escaped_figure);
    format!("| {} | {} |", words.join(" "), figures.join(" | "))
}

pub(super) fn escaped_figure(figure: &str) -> String {
    figure.replace('~', r"\~").replace('$', r"\$").replace('<', r"\<")
}

/// A bar would end the cell, and a backslash of the text's own would undo the bar's escape.
fn code_in_cell(text: &str) -> String {
    code_span(&shortened(text)).replace(r"\|", r"\ |").replace('|', r"\|")
}
