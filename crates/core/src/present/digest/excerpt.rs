//! One row or one finding as Markdown, and a row as text for a terminal.

use super::row::{RowDigest, RowLimits, RowLine, run_title};
use super::writing::document;
use crate::derive::cost::Prices;
use crate::derive::findings::Diagnosis;
use crate::derive::{Key, Run};
use crate::pace::Pace;
use crate::phrase::{Language, Words, count_with_noun, say};
use crate::present::findings::FindingLine;
use crate::present::quoting::{code_block, code_span, escape_for_terminal, markdown_sentence, plain_line};
use crate::present::terminal::{Terminal, TerminalStyle};
use crate::snapshot::NodeId;

const FINDING_ROWS_LISTED: usize = 20;
const ROWS_BENEATH: Words = Words("Beneath it", "其下各行");

/// What Copy as Markdown gives of a row.
pub fn of_row(run: Run, id: NodeId, language: Language) -> String {
    RowDigest::of(run, id, RowLimits::COPIED, language).markdown(run)
}

/// A finding's sentence quotes the log, so it is made anew from this run, which may have been masked since.
pub async fn of_finding_again(
    run: Run<'_>,
    scope: Option<Key>,
    shown: &FindingLine,
    prices: &Prices,
    language: Language,
    pace: &Pace<'_>,
) -> Option<String> {
    let scope = scope.and_then(|key| run.outline().find(key));
    let diagnosis = Diagnosis::of(run, scope, prices, pace).await;
    let findings = FindingLine::all_of(run, &diagnosis, language);
    let finding =
        findings.iter().find(|finding| finding.kind == shown.kind && finding.rows.first() == shown.rows.first())?;
    Some(of_finding(run, &finding.text, &finding.rows, language))
}

pub(crate) fn of_finding(run: Run, sentence: &str, rows: &[Key], language: Language) -> String {
    let title = markdown_sentence(&run_title(run, language));
    let ids: Vec<NodeId> = rows.iter().filter_map(|key| run.outline().find(*key)).take(FINDING_ROWS_LISTED).collect();
    document(vec![
        markdown_sentence(sentence),
        say!(language, "Run: {title}", "运行：{title}"),
        markdown_rows(run, &ids, language),
        unlisted_remark(rows.len() - ids.len(), language),
    ])
}

impl RowDigest {
    pub fn markdown(&self, run: Run) -> String {
        let language = self.language;
        let mut facts = Vec::new();
        for fact in &self.facts {
            let value = if fact.is_verbatim { code_span(&fact.value) } else { markdown_sentence(&fact.value) };
            facts.push(format!("- **{}** {value}", fact.name.say(language)));
        }
        let mut blocks = vec![format!("### {}", code_span(&self.name)), facts.join("\n")];
        for payload in &self.payloads {
            blocks.push(format!("**{}**", payload.kind.label().say(language)));
            blocks.push(code_block(&payload.text));
        }
        if !self.rows_beneath.is_empty() {
            blocks.push(format!("**{}**", ROWS_BENEATH.say(language)));
            blocks.push(markdown_rows(run, &self.rows_beneath, language));
        }
        blocks.push(unlisted_remark(self.unlisted_rows, language));
        document(blocks)
    }

    pub fn text(&self, run: Run, terminal: Terminal) -> String {
        let language = self.language;
        let heading = |text: &str| terminal.paint(TerminalStyle::Bold, &plain_line(text));
        let mut head = vec![heading(&self.name)];
        for fact in &self.facts {
            let name = fact.name.say(language);
            let value = plain_line(&fact.value);
            head.push(say!(language, "{name}: {value}", "{name}：{value}"));
        }
        let mut blocks = vec![head.join("\n")];
        for payload in &self.payloads {
            let text = escape_for_terminal(&payload.text);
            blocks.push(format!("{}\n{}", heading(payload.kind.label().say(language)), text.trim_end_matches('\n')));
        }
        if !self.rows_beneath.is_empty() {
            let mut lines = vec![heading(ROWS_BENEATH.say(language))];
            for id in &self.rows_beneath {
                let RowLine { name, time, error } = RowLine::of(run, *id, language);
                lines.push(joined([name, time, error].map(|fact| plain_line(&fact))));
            }
            blocks.push(lines.join("\n"));
        }
        blocks.push(unlisted_remark(self.unlisted_rows, language));
        document(blocks)
    }
}

fn markdown_rows(run: Run, ids: &[NodeId], language: Language) -> String {
    let mut items = Vec::new();
    for id in ids {
        let RowLine { name, time, error } = RowLine::of(run, *id, language);
        items.push(format!("- {}", joined([code_span(&name), markdown_sentence(&time), code_span(&error)])));
    }
    items.join("\n")
}

/// The facts that are not empty.
fn joined(facts: [String; 3]) -> String {
    let facts: Vec<String> = facts.into_iter().filter(|fact| !fact.is_empty()).collect();
    facts.join(" · ")
}

/// Empty if every row is listed.
fn unlisted_remark(count: usize, language: Language) -> String {
    if count == 0 {
        return String::new();
    }
    let more = count_with_noun(language, count, "more row", "行");
    say!(language, "Left out: {more}.", "另有 {more}未列出。")
}
