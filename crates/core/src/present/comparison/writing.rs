//! A comparison as text for a terminal, and as Markdown.

use super::Comparison;
use super::sheet::{CHANGE, CallLine, Line, SIDES, Sheet};
use crate::derive::compare::Direction;
use crate::phrase::{Language, say};
use crate::present::digest::writing::document;
use crate::present::payload::one_line;
use crate::present::quoting::{code, plain};
use crate::present::terminal::{Style, Terminal};
use unicode_width::UnicodeWidthStr;

/// Of more calls than this, only so many that diverge are listed, with those that are marked.
const CALLS_LISTED: usize = 100;
const DEEPEST_INDENT: usize = 8;
const NAME_CHARACTERS: usize = 80;

#[derive(Clone, Copy)]
pub enum Layout {
    Text(Terminal),
    Markdown,
}

/// A line of a table.
struct Row {
    line: Line,
    /// A call's indent and sign, which stand before its name.
    lead: String,
    marks: Vec<&'static str>,
}

impl Row {
    fn of_line(line: Line) -> Self {
        Self { line, lead: String::new(), marks: Vec::new() }
    }

    fn of_call(call: CallLine) -> Self {
        let indent = "  ".repeat(call.depth.min(DEEPEST_INDENT));
        Self { line: call.line, lead: format!("{indent}{:1} ", call.sign), marks: call.marks }
    }

    fn figures(&self) -> [&str; 3] {
        [&self.line.figures[0], &self.line.figures[1], &self.line.change]
    }
}

/// `names` are what the base and the other run are called.
pub fn write(comparison: &Comparison, names: [String; 2], layout: Layout, language: Language) -> String {
    let sheet = Sheet::of(comparison, language);
    let mut blocks = vec![layout.pair(language.pick("Runs", "运行"), &names, language)];
    for (heading, lines) in sheet.tables {
        let rows: Vec<Row> = lines.into_iter().map(Row::of_line).collect();
        blocks.push(layout.table(heading, &rows, language));
    }
    for (heading, texts) in &sheet.differences {
        blocks.push(layout.pair(heading, texts, language));
    }
    let call = |place| Row::of_call(CallLine::of(comparison, place, language));
    let calls: Vec<Row> = listed_calls(comparison).into_iter().map(call).collect();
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

fn listed_calls(comparison: &Comparison) -> Vec<usize> {
    let alignment = &comparison.alignment;
    let is_listed = |place: &usize| alignment.len() <= CALLS_LISTED || comparison.row(*place).diverges();
    let mut places: Vec<usize> = (0..alignment.len()).filter(is_listed).take(CALLS_LISTED).collect();
    places.extend(&alignment.largest);
    places.sort_unstable();
    places.dedup();
    places
}

impl Layout {
    /// A text of each run, under a heading.
    fn pair(self, heading: &str, texts: &[String; 2], language: Language) -> String {
        let [base_name, other_name] = SIDES.map(|side| side.say(language));
        match self {
            Self::Text(terminal) => {
                let heading = terminal.paint(Style::Bold, heading);
                let padding = " ".repeat(other_name.width() - base_name.width());
                let [base, other] = texts.each_ref().map(|text| plain(text));
                format!("{heading}\n  {base_name}{padding}  {base}\n  {other_name}  {other}")
            }
            Self::Markdown => {
                let [base, other] = texts.each_ref().map(|text| code(text));
                format!("**{heading}**\n\n- {base_name}: {base}\n- {other_name}: {other}")
            }
        }
    }

    /// Empty if there are no rows.
    fn table(self, heading: &str, rows: &[Row], language: Language) -> String {
        let columns = [SIDES[0], SIDES[1], CHANGE].map(|column| column.say(language));
        match self {
            _ if rows.is_empty() => String::new(),
            Self::Text(terminal) => text_table(heading, columns, rows, terminal),
            Self::Markdown => markdown_table(heading, columns, rows),
        }
    }
}

fn shortened(text: &str) -> String {
    plain(&one_line(&text.into(), NAME_CHARACTERS))
}

/// Names come last, so that a long one does not push the figures out of line.
fn text_table(heading: &str, columns: [&str; 3], rows: &[Row], terminal: Terminal) -> String {
    let width =
        |column: usize| rows.iter().map(|row| row.figures()[column].width()).fold(columns[column].width(), usize::max);
    let widths = [0, 1, 2].map(width);
    let aligned =
        |cells: [&str; 3]| [0, 1, 2].map(|column| " ".repeat(widths[column] - cells[column].width()) + cells[column]);
    let head = format!("  {}", aligned(columns).join("  "));
    let mut lines = vec![terminal.paint(Style::Bold, heading), terminal.paint(Style::Dim, &head)];
    for row in rows {
        let [base, other, change] = aligned(row.figures());
        let colour = match row.line.direction {
            Direction::More => Style::Red,
            Direction::Less => Style::Green,
            _ => Style::Dim,
        };
        let mut cells =
            vec![base, other, terminal.paint(colour, &change), format!("{}{}", row.lead, shortened(&row.line.name))];
        if !row.line.detail.is_empty() {
            cells.push(terminal.paint(Style::Dim, &shortened(&row.line.detail)));
        }
        cells.extend(row.marks.iter().map(|mark| terminal.paint(Style::Yellow, &format!("[{mark}]"))));
        lines.push(format!("  {}", cells.join("  ")));
    }
    lines.join("\n")
}

fn markdown_table(heading: &str, columns: [&str; 3], rows: &[Row]) -> String {
    let mut lines = vec![format!("| {heading} | {} |", columns.join(" | ")), "| --- | --: | --: | --: |".into()];
    for row in rows {
        let mut words = vec![row.lead.replace("  ", "&emsp;") + &code_in_cell(&row.line.name)];
        if !row.line.detail.is_empty() {
            words.push(code_in_cell(&row.line.detail));
        }
        words.extend(row.marks.iter().map(|mark| format!("**{mark}**")));
        let figures = row.figures().map(|figure| figure.replace('~', r"\~").replace('$', r"\$").replace('<', r"\<"));
        lines.push(format!("| {} | {} |", words.join(" "), figures.join(" | ")));
    }
    lines.join("\n")
}

/// A bar would end the cell, and a backslash of the text's own would undo the bar's escape.
fn code_in_cell(text: &str) -> String {
    code(&shortened(text)).replace(r"\|", r"\ |").replace('|', r"\|")
}
