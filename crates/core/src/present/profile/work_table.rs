//! Work by day, project, model or agent, as a table for a terminal or in Markdown.

use crate::derive::profile::set::{SetProfile, WorkKey};
use crate::derive::totals::Totals;
use crate::phrase::{Language, Words, group_digits};
use crate::present::digest::writing::document;
use crate::present::quoting::{code_span, markdown_sentence, plain_line};
use crate::present::terminal::{Terminal, TerminalStyle};
use crate::present::totals::{count, why_not_whole};
use crate::present::{duration, money};
use unicode_width::UnicodeWidthStr;

const FIGURE_HEADINGS: [Words; 7] = [
    Words("Sessions", "会话"),
    Words("Time", "工作时间"),
    Words("Input", "输入"),
    Words("Cache read", "缓存读取"),
    Words("Cache written", "缓存写入"),
    Words("Output", "输出"),
    Words("Cost", "费用"),
];

pub fn key_label(key: WorkKey) -> Words {
    match key {
        WorkKey::Day => Words("Day", "日期"),
        WorkKey::Project => Words("Project", "项目"),
        WorkKey::Model => Words("Model", "模型"),
        WorkKey::Agent => Words("Agent", "智能体"),
    }
}

pub struct WorkTable {
    key_count: usize,
    headings: Vec<String>,
    rows: Vec<Vec<String>>,
    total: Vec<String>,
    remark: String,
}

impl WorkTable {
    pub fn of(set: &SetProfile, keys: &[WorkKey], language: Language) -> Self {
        let headings = keys.iter().map(|key| key_label(*key)).chain(FIGURE_HEADINGS);
        let mut rows = Vec::new();
        for group in set.groups(keys) {
            let values = keys
                .iter()
                .map(|key| group.label.value(*key).map_or(duration::DASH.into(), |value| plain_line(&value)));
            rows.push(values.chain(figure_cells(group.sessions, &group.totals)).collect());
        }
        let mut total = vec![String::new(); keys.len()];
        if let Some(first) = total.first_mut() {
            *first = language.pick("All", "全部").into();
        }
        total.extend(figure_cells(set.session_count(), &set.totals));
        Self {
            key_count: keys.len(),
            headings: headings.map(|heading| heading.say(language).into()).collect(),
            rows,
            total,
            remark: why_not_whole(&set.totals, language).unwrap_or_default(),
        }
    }

    pub fn text(&self, terminal: Terminal) -> String {
        let all_rows = || self.rows.iter().chain([&self.headings, &self.total]);
        let width_of = |column: usize| all_rows().map(|row| row[column].width()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..self.headings.len()).map(width_of).collect();
        let line_of = |row: &Vec<String>| {
            let mut cells = Vec::new();
            for (column, cell) in row.iter().enumerate() {
                let padding = " ".repeat(widths[column] - cell.width());
                cells.push(if column < self.key_count {
                    format!("{cell}{padding}")
                } else {
                    format!("{padding}{cell}")
                });
            }
            cells.join("  ")
        };
        let mut lines = vec![terminal.paint(TerminalStyle::Bold, &line_of(&self.headings))];
        lines.extend(self.rows.iter().map(line_of));
        lines.push(terminal.paint(TerminalStyle::Bold, &line_of(&self.total)));
        document(vec![lines.join("\n"), self.remark.clone()])
    }

    pub fn markdown(&self) -> String {
        let line_of = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
        let alignments =
            (0..self.headings.len()).map(|column| if column < self.key_count { "---".into() } else { "--:".into() });
        let mut lines = vec![line_of(self.headings.clone()), line_of(alignments.collect())];
        for row in &self.rows {
            let (values, figures) = row.split_at(self.key_count);
            // A bar ends a cell even inside a code span.
            let values = values.iter().map(|value| code_span(&value.replace('|', "¦")));
            lines.push(line_of(values.chain(figures.iter().map(|figure| markdown_sentence(figure))).collect()));
        }
        lines.push(line_of(self.total.iter().map(|cell| markdown_sentence(cell)).collect()));
        document(vec![lines.join("\n"), self.remark.clone()])
    }
}

fn figure_cells(sessions: usize, totals: &Totals) -> [String; FIGURE_HEADINGS.len()] {
    let tokens = totals.tokens_by_kind();
    [
        group_digits(sessions as u64),
        duration::of(totals.time()),
        count(tokens.input),
        count(tokens.cache_read),
        count(tokens.cache_write),
        count(tokens.output),
        money::short_estimate(totals.cost()),
    ]
}
