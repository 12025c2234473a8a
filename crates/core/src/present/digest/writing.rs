//! A digest as lines for a terminal, and as Markdown.

use super::summary::{Digest, Failure};
use crate::phrase::{Language, counted, grouped, say};
use crate::present::findings::nothing_found;
use crate::present::quoting::{code, plain, prose};
use crate::present::terminal::{Style, Terminal};
use crate::present::totals::counted_figure;

pub(crate) const MOST_LINES: usize = 40;

struct Line {
    style: Option<Style>,
    text: String,
}

fn line(style: impl Into<Option<Style>>, lead: &str, text: &str) -> Line {
    Line { style: style.into(), text: format!("{lead}{}", plain(text)) }
}

impl Failure {
    fn times(&self, language: Language) -> String {
        let count = grouped(self.count as u64);
        match self.count {
            1 => String::new(),
            _ => say!(language, " (the last of {count} with this error)", "（同一错误共 {count} 次，此为最后一次）"),
        }
    }
}

impl Digest {
    pub fn text(&self, terminal: Terminal) -> String {
        let painted = |line: Line| match line.style {
            Some(style) => terminal.paint(style, &line.text),
            None => line.text,
        };
        self.lines().into_iter().map(|line| painted(line) + "\n").collect()
    }

    /// At most [`MOST_LINES`]. Earlier failures give way to the rest, whose size has a bound.
    fn lines(&self) -> Vec<Line> {
        let mut failures = &self.failures[..];
        loop {
            let lines = self.lines_with(failures);
            match failures {
                [_, later @ ..] if lines.len() > MOST_LINES => failures = later,
                _ => return lines,
            }
        }
    }

    fn lines_with(&self, failures: &[Failure]) -> Vec<Line> {
        let language = self.language;
        let blank = || line(None, "", "");
        let mut lines = vec![line(Style::Bold, "", &self.title)];
        lines.extend((!self.about.is_empty()).then(|| line(Style::Dim, "", &self.about.join(" · "))));
        lines.push(blank());
        // Each Chinese name is two characters.
        let width = language.pick(10, 4);
        lines.extend(self.figures.iter().map(|(name, value)| line(None, &format!("{name:width$}"), value)));
        lines.extend([blank(), line(Style::Bold, "", language.pick("Findings", "发现"))]);
        lines.extend(self.findings.is_empty().then(|| line(None, "", nothing_found(language))));
        lines.extend(self.findings.iter().map(|finding| line(None, "- ", finding)));
        lines.extend([blank(), line(Style::Bold, "", &self.failures_heading())]);
        lines.extend(self.unlisted(failures).map(|remark| line(Style::Dim, "", &remark)));
        for failure in failures {
            lines.push(line(None, "- ", &format!("{}{}", failure.name, failure.times(language))));
            lines.extend((!failure.reason.is_empty()).then(|| line(Style::Red, "  ", &failure.reason)));
        }
        lines.extend((!self.gaps.is_empty()).then(blank));
        lines.extend(self.gaps.iter().map(|gap| line(Style::Yellow, "", gap)));
        lines
    }

    pub fn markdown(&self) -> String {
        let language = self.language;
        let figure = |(name, value): &(&str, String)| format!("- **{name}** {}", prose(value));
        let failure = |failure: &Failure| {
            let colon = if failure.reason.is_empty() { "" } else { language.pick(": ", "：") };
            format!("- {}{}{colon}{}", code(&failure.name), failure.times(language), code(&failure.reason))
        };
        let findings = self.findings.iter().map(|finding| format!("- {}", prose(finding)));
        let blocks = [
            format!("## {}", prose(&self.title)),
            prose(&self.about.join(" · ")),
            self.figures.iter().map(figure).collect::<Vec<_>>().join("\n"),
            format!("### {}", language.pick("Findings", "发现")),
            if self.findings.is_empty() {
                nothing_found(language).into()
            } else {
                findings.collect::<Vec<_>>().join("\n")
            },
            format!("### {}", self.failures_heading()),
            self.unlisted(&self.failures).unwrap_or_default(),
            self.failures.iter().map(failure).collect::<Vec<_>>().join("\n"),
        ];
        document(blocks.into_iter().chain(self.gaps.iter().map(|gap| prose(gap))))
    }

    fn failures_heading(&self) -> String {
        match self.failure_count.value {
            0 => self.language.pick("No failure is logged", "日志中没有失败").into(),
            _ => counted_figure(self.failure_count, "failure", "次失败", self.language),
        }
    }

    fn unlisted(&self, listed: &[Failure]) -> Option<String> {
        let more = self.failure_count.value as usize - listed.iter().map(|failure| failure.count).sum::<usize>();
        let failures = counted(self.language, more, "earlier failure", "次较早的失败");
        (more > 0).then(|| say!(self.language, "Left out: {failures}.", "已略去 {failures}。"))
    }
}

/// Blocks of Markdown, but for the empty ones.
pub fn document(blocks: impl IntoIterator<Item = String>) -> String {
    blocks.into_iter().filter(|block| !block.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n"
}
