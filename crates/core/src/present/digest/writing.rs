//! A run's summary as lines for a terminal, and as Markdown.

use super::summary::{FailureGroup, RunSummary};
use crate::phrase::{Language, Words, count_with_noun, group_digits, say};
use crate::present::findings::nothing_found;
use crate::present::quoting::{code_span, markdown_sentence, plain_line};
use crate::present::terminal::{Terminal, TerminalStyle};
use crate::present::totals::counted_figure;

pub(crate) const MOST_LINES: usize = 40;
pub(crate) const FINDINGS_HEADING: Words = Words("Findings", "发现");

/// A line for a terminal.
struct StyledLine {
    style: Option<TerminalStyle>,
    text: String,
}

impl StyledLine {
    fn blank() -> Self {
        Self::new("")
    }

    /// Makes `text` harmless, which also drops its outer spaces.
    fn new(text: &str) -> Self {
        Self { style: None, text: plain_line(text) }
    }

    fn styled(style: TerminalStyle, text: &str) -> Self {
        Self { style: Some(style), text: plain_line(text) }
    }

    /// The prefix keeps its spaces.
    fn with_prefix(mut self, prefix: &str) -> Self {
        self.text.insert_str(0, prefix);
        self
    }

    fn painted(self, terminal: Terminal) -> String {
        match self.style {
            Some(style) => terminal.paint(style, &self.text),
            None => self.text,
        }
    }
}

impl FailureGroup {
    /// Empty for a single failure.
    fn count_remark(&self, language: Language) -> String {
        if self.count == 1 {
            return String::new();
        }
        let count = group_digits(self.count as u64);
        say!(language, " (the last of {count} with this error)", "（同一错误共 {count} 次，此为最后一次）")
    }

    fn markdown(&self, language: Language) -> String {
        let colon = if self.reason.is_empty() { "" } else { language.pick(": ", "：") };
        format!("{}{}{colon}{}", code_span(&self.name), self.count_remark(language), code_span(&self.reason))
    }
}

impl RunSummary {
    pub fn text(&self, terminal: Terminal) -> String {
        self.lines().into_iter().map(|line| line.painted(terminal) + "\n").collect()
    }

    /// At most [`MOST_LINES`]. The earliest failures are dropped until the lines fit, since all else has a bounded size.
    fn lines(&self) -> Vec<StyledLine> {
        let mut failures = &self.failures[..];
        loop {
            let lines = self.lines_with(failures);
            if lines.len() <= MOST_LINES || failures.is_empty() {
                return lines;
            }
            failures = &failures[1..];
        }
    }

    fn lines_with(&self, failures: &[FailureGroup]) -> Vec<StyledLine> {
        let mut lines = vec![StyledLine::styled(TerminalStyle::Bold, &self.title)];
        if !self.about.is_empty() {
            lines.push(StyledLine::styled(TerminalStyle::Dim, &self.about.join(" · ")));
        }
        for block in [self.figure_lines(), self.finding_lines(), self.failure_lines(failures)] {
            lines.push(StyledLine::blank());
            lines.extend(block);
        }
        if !self.gaps.is_empty() {
            lines.push(StyledLine::blank());
            lines.extend(self.gaps.iter().map(|gap| StyledLine::styled(TerminalStyle::Yellow, gap)));
        }
        lines
    }

    fn figure_lines(&self) -> Vec<StyledLine> {
        // Each Chinese name is two characters.
        let name_width = self.language.pick(10, 4);
        let mut lines = Vec::new();
        for (name, value) in &self.figures {
            lines.push(StyledLine::new(value).with_prefix(&format!("{name:name_width$}")));
        }
        lines
    }

    fn finding_lines(&self) -> Vec<StyledLine> {
        let mut lines = vec![StyledLine::styled(TerminalStyle::Bold, FINDINGS_HEADING.say(self.language))];
        if self.findings.is_empty() {
            lines.push(StyledLine::new(nothing_found(self.language)));
        }
        lines.extend(self.findings.iter().map(|finding| StyledLine::new(finding).with_prefix("- ")));
        lines
    }

    fn failure_lines(&self, failures: &[FailureGroup]) -> Vec<StyledLine> {
        let mut lines = vec![StyledLine::styled(TerminalStyle::Bold, &self.failures_heading())];
        if let Some(remark) = self.unlisted_remark(failures) {
            lines.push(StyledLine::styled(TerminalStyle::Dim, &remark));
        }
        for failure in failures {
            let name = format!("{}{}", failure.name, failure.count_remark(self.language));
            lines.push(StyledLine::new(&name).with_prefix("- "));
            if !failure.reason.is_empty() {
                lines.push(StyledLine::styled(TerminalStyle::Red, &failure.reason).with_prefix("  "));
            }
        }
        lines
    }

    pub fn markdown(&self) -> String {
        let language = self.language;
        let figures = self.figures.iter().map(|(name, value)| format!("**{name}** {}", markdown_sentence(value)));
        let findings = if self.findings.is_empty() {
            nothing_found(language).into()
        } else {
            bullet_list(self.findings.iter().map(|finding| markdown_sentence(finding)))
        };
        let failures = self.failures.iter().map(|failure| failure.markdown(language));
        let mut blocks = vec![
            format!("## {}", markdown_sentence(&self.title)),
            markdown_sentence(&self.about.join(" · ")),
            bullet_list(figures),
            format!("### {}", FINDINGS_HEADING.say(language)),
            findings,
            format!("### {}", self.failures_heading()),
            self.unlisted_remark(&self.failures).unwrap_or_default(),
            bullet_list(failures),
        ];
        blocks.extend(self.gaps.iter().map(|gap| markdown_sentence(gap)));
        document(blocks)
    }

    fn failures_heading(&self) -> String {
        match self.failure_count.value {
            0 => self.language.pick("No failure is logged", "日志中没有失败").into(),
            _ => counted_figure(self.failure_count, "failure", "次失败", self.language),
        }
    }

    fn unlisted_remark(&self, listed: &[FailureGroup]) -> Option<String> {
        let listed_count: usize = listed.iter().map(|failure| failure.count).sum();
        let more = self.failure_count.value as usize - listed_count;
        if more == 0 {
            return None;
        }
        let failures = count_with_noun(self.language, more, "earlier failure", "次较早的失败");
        Some(say!(self.language, "Left out: {failures}.", "已略去 {failures}。"))
    }
}

pub(crate) fn bullet_list(items: impl Iterator<Item = String>) -> String {
    let lines: Vec<String> = items.map(|item| format!("- {item}")).collect();
    lines.join("\n")
}

/// Joins blocks of Markdown, leaving out the empty ones.
pub fn document(mut blocks: Vec<String>) -> String {
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}
