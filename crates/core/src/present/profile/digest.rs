//! The top of a profile with its findings, for a terminal or as Markdown.

use super::recurring::{nothing_recurs, recurring_sentences};
use super::words::{amount_text, branch_label, measure_label, nothing_measured, percent, rate_lines, total_text};
use crate::derive::Run;
use crate::derive::cost::Prices;
use crate::derive::findings::Diagnosis;
use crate::derive::profile::set::SetProfile;
use crate::derive::profile::{Branch, BranchLimits, FrameId, FrameKind, ProfileMeasure, Tree};
use crate::derive::totals::Totals;
use crate::phrase::{Language, Words, count_with_noun, group_digits};
use crate::present::digest::row::run_title;
use crate::present::digest::writing::{FINDINGS_HEADING, bullet_list, document};
use crate::present::findings::{FindingLine, nothing_found};
use crate::present::money;
use crate::present::payload::fitted_name;
use crate::present::quoting::{code_span, markdown_sentence, plain_line};
use crate::present::terminal::{Terminal, TerminalStyle};
use crate::present::totals::why_not_whole;
use crate::secrets::Masker;

const DEPTH: usize = 5;
const CHILDREN_LISTED: usize = 8;
const SMALLEST_SHARE_LISTED: f64 = 0.015;
/// What is left over beside the listed lines gets one too, unless it is smaller than this.
const NEGLIGIBLE_SHARE: f64 = 0.005;
const NAME_CHARACTERS: usize = 70;
const ONE_NARROWED_RUN: Words = Words(
    "For the findings of one session, name its log, with no dates and no project.",
    "若要查看单个会话的发现，请指定其日志，且不带日期和项目。",
);

pub struct ProfileDigest {
    language: Language,
    title: String,
    /// The measure and its total, or why there is none.
    total: String,
    lines: Vec<TreeLine>,
    findings: Vec<String>,
    no_findings: &'static str,
    remarks: Vec<String>,
}

struct TreeLine {
    depth: usize,
    amount: String,
    share: String,
    name: String,
    is_log_text: bool,
    /// How many calls, if the line is of several.
    calls: Option<u32>,
}

/// What the tree of a run and that of a set are both written from.
struct TreeSource<'a> {
    tree: &'a Tree,
    totals: &'a Totals,
    prices: &'a Prices,
    measure: ProfileMeasure,
}

impl ProfileDigest {
    pub fn of_run(
        run: Run,
        diagnosis: &Diagnosis,
        measure: ProfileMeasure,
        prices: &Prices,
        language: Language,
    ) -> Self {
        let source = TreeSource { tree: &diagnosis.profile.tree, totals: &diagnosis.profile.totals, prices, measure };
        Self {
            title: run_title(run, language),
            findings: FindingLine::all_of(run, diagnosis, language).into_iter().map(|finding| finding.text).collect(),
            no_findings: nothing_found(language),
            ..Self::of_tree(source, language)
        }
    }

    pub fn of_set(set: &SetProfile, measure: ProfileMeasure, prices: &Prices, language: Language) -> Self {
        let source = TreeSource { tree: &set.tree, totals: &set.totals, prices, measure };
        Self {
            title: count_with_noun(language, set.session_count(), "session", "个会话"),
            findings: recurring_sentences(set, language),
            no_findings: if set.session_count() == 1 {
                ONE_NARROWED_RUN.say(language)
            } else {
                nothing_recurs(language)
            },
            ..Self::of_tree(source, language)
        }
    }

    fn of_tree(TreeSource { tree, totals, prices, measure }: TreeSource, language: Language) -> Self {
        let whole = tree.total(FrameId::ROOT, measure).value;
        let limits = BranchLimits { depth: DEPTH, children: CHILDREN_LISTED, smallest: whole * SMALLEST_SHARE_LISTED };
        let mut lines = Vec::new();
        add_lines(&tree.branch(FrameId::ROOT, measure, limits), 0, whole, measure, language, &mut lines);
        let total = if whole > 0.0 {
            format!("{} {}", measure_label(measure).say(language), total_text(totals, measure))
        } else {
            nothing_measured(measure).say(language).into()
        };
        let mut remarks = vec![rate_lines(totals, measure, language).join(" · ")];
        remarks.extend((measure == ProfileMeasure::Cost).then(|| money::basis(totals, prices, language)));
        remarks.extend(why_not_whole(totals, language));
        remarks.retain(|remark| !remark.is_empty());
        Self { language, title: String::new(), total, lines, findings: Vec::new(), no_findings: "", remarks }
    }

    pub fn mask(&mut self, masker: &mut Masker) {
        let names = self.lines.iter_mut().map(|line| &mut line.name);
        for text in names.chain(&mut self.findings) {
            masker.mask_string(text);
        }
    }

    pub fn text(&self, terminal: Terminal) -> String {
        let bold = |text: &str| terminal.paint(TerminalStyle::Bold, &plain_line(text));
        let amount_width = self.lines.iter().map(|line| line.amount.chars().count()).max().unwrap_or(0);
        let mut tree = vec![bold(&self.total)];
        for line in &self.lines {
            let TreeLine { amount, share, .. } = line;
            let indent = "  ".repeat(line.depth);
            let name = plain_line(&line.short_name());
            tree.push(format!("{amount:>amount_width$} {share:>4}  {indent}{name}{}", line.calls_remark()));
        }
        let mut findings = vec![bold(FINDINGS_HEADING.say(self.language))];
        findings.extend(self.findings.iter().map(|finding| format!("- {}", plain_line(finding))));
        findings.extend(self.findings.is_empty().then(|| self.no_findings.into()));
        let remarks: Vec<String> =
            self.remarks.iter().map(|remark| terminal.paint(TerminalStyle::Dim, remark)).collect();
        document(vec![bold(&self.title), tree.join("\n"), remarks.join("\n"), findings.join("\n")])
    }

    pub fn markdown(&self) -> String {
        let mut tree = Vec::new();
        for line in &self.lines {
            let name = if line.is_log_text { code_span(&line.short_name()) } else { line.name.clone() };
            let indent = "  ".repeat(line.depth);
            tree.push(format!(
                "{indent}- {name}{}: {} ({})",
                line.calls_remark(),
                markdown_sentence(&line.amount),
                markdown_sentence(&line.share)
            ));
        }
        let findings = bullet_list(self.findings.iter().map(|finding| markdown_sentence(finding)));
        let mut blocks = vec![
            format!("## {}", markdown_sentence(&self.title)),
            format!("### {}", markdown_sentence(&self.total)),
            tree.join("\n"),
        ];
        blocks.extend(self.remarks.iter().map(|remark| markdown_sentence(remark)));
        blocks.push(format!("### {}", FINDINGS_HEADING.say(self.language)));
        blocks.push(if findings.is_empty() { self.no_findings.into() } else { findings });
        document(blocks)
    }
}

impl TreeLine {
    /// Names are cut last, so that masking has seen them whole.
    fn short_name(&self) -> String {
        fitted_name(&self.name, NAME_CHARACTERS)
    }

    fn calls_remark(&self) -> String {
        self.calls.map(|calls| format!(" ×{}", group_digits(calls.into()))).unwrap_or_default()
    }
}

fn add_lines(
    parent: &Branch,
    depth: usize,
    whole: f64,
    measure: ProfileMeasure,
    language: Language,
    lines: &mut Vec<TreeLine>,
) {
    // A lone "12 more" says nothing that its parent does not.
    if parent.children.iter().all(|child| child.kind == FrameKind::More) {
        return;
    }
    for branch in parent.children.iter().filter(|branch| branch.amount.value >= whole * NEGLIGIBLE_SHARE) {
        let is_log_text = branch.kind == FrameKind::Target;
        lines.push(TreeLine {
            depth,
            amount: amount_text(branch.amount, measure),
            share: percent(branch.amount.value / whole),
            name: branch_label(branch, language),
            is_log_text,
            calls: Some(branch.count).filter(|count| is_log_text && *count > 1),
        });
        if branch.amount.value >= whole * SMALLEST_SHARE_LISTED {
            add_lines(branch, depth + 1, whole, measure, language, lines);
        }
    }
}
