//! All that is known of one row: its times, its payloads, and the rows beneath it.

use super::summary::{failure_reason, shortened, title_or_id};
use crate::derive::{Run, Shape};
use crate::phrase::{Language, Words, group_digits, say};
use crate::present::details::long_name;
use crate::present::overview::title_or_prompt;
use crate::present::row::{cell_number, request_or_self};
use crate::present::section::{Section, SectionKind};
use crate::present::{duration, explain};
use crate::snapshot::{Instant, NodeId, Span, is_picture};

const NAME_CHARACTERS: usize = 160;

/// How much of a row is given.
#[derive(Clone, Copy)]
pub struct RowLimits {
    payload_characters: usize,
    rows_beneath: usize,
}

impl RowLimits {
    /// For an issue or a chat.
    pub const COPIED: Self = Self { payload_characters: 4000, rows_beneath: 20 };
    pub const PRINTED: Self = Self { payload_characters: 20_000, rows_beneath: 100 };
    pub const NONE: Self = Self { payload_characters: usize::MAX, rows_beneath: usize::MAX };
}

/// The texts hold words of the log unquoted, so the code that writes them out must quote them.
pub struct RowDigest {
    pub language: Language,
    pub name: String,
    pub facts: Vec<RowFact>,
    pub payloads: Vec<RowPayload>,
    pub rows_beneath: Vec<NodeId>,
    pub unlisted_rows: usize,
}

pub struct RowFact {
    pub name: Words,
    pub value: String,
    /// The value is to be shown as it was logged, and not as a sentence.
    pub is_verbatim: bool,
}

pub struct RowPayload {
    pub kind: SectionKind,
    pub text: String,
    /// How many characters were taken out of its middle.
    pub left_out: usize,
}

/// A row in one line.
pub(super) struct RowLine {
    pub name: String,
    /// Empty for a row that takes no time.
    pub time: String,
    pub error: String,
}

impl RowDigest {
    pub fn of(run: Run, id: NodeId, limits: RowLimits, language: Language) -> Self {
        let mut sections = Section::all_of(run, id);
        // The changes are drawn from the arguments, which hold the old text too.
        sections.retain(|section| section.kind != SectionKind::Diff);
        let outline = run.outline();
        let within = outline.within(Some(id)).iter().copied();
        let beneath = within.filter(|row| *row != id && outline[*row].shape.has(Shape::NUMBERED));
        let rows_beneath: Vec<NodeId> = beneath.clone().take(limits.rows_beneath).collect();
        Self {
            language,
            name: row_name(run, id, language),
            facts: facts(run, id, language),
            payloads: sections.iter().map(|section| RowPayload::of(section, limits, language)).collect(),
            unlisted_rows: beneath.count() - rows_beneath.len(),
            rows_beneath,
        }
    }

    pub fn is_cut(&self) -> bool {
        self.unlisted_rows > 0 || self.payloads.iter().any(|payload| payload.left_out > 0)
    }
}

impl RowPayload {
    /// A payload that is too long keeps its end too, since that is where a command says why it failed.
    fn of(section: &Section, limits: RowLimits, language: Language) -> Self {
        let parts = section.parts.iter().map(|part| if is_picture(part) { "[image]".into() } else { part.to_string() });
        let mut text = parts.collect::<Vec<String>>().join("\n");
        let left_out = text.chars().count().saturating_sub(limits.payload_characters);
        if left_out > 0 {
            let mut offsets = text.char_indices().map(|(offset, _)| offset);
            let cut_start = offsets.nth(limits.payload_characters / 4 * 3).unwrap_or(text.len());
            let cut_end = offsets.nth(left_out - 1).unwrap_or(text.len());
            let count = group_digits(left_out as u64);
            let remark = say!(language, "\n[… {count} characters left out …]\n", "\n[… 略去 {count} 个字符 …]\n");
            text.replace_range(cut_start..cut_end, &remark);
        }
        Self { kind: section.kind, text, left_out }
    }
}

impl RowLine {
    pub fn of(run: Run, id: NodeId, language: Language) -> Self {
        Self {
            name: row_name(run, id, language),
            time: row_time(run, id, language).unwrap_or_default(),
            error: failure_reason(run, id),
        }
    }
}

/// The row that is numbered `4`, or `4.2` in a subagent's session.
pub fn row_numbered(run: Run, number: &str) -> Option<NodeId> {
    let own_number: u32 = number.rsplit('.').next()?.parse().ok()?;
    let outline = run.outline();
    outline.order().iter().copied().find(|id| {
        let entry = &outline[*id];
        entry.number == own_number && entry.shape.has(Shape::NUMBERED) && cell_number(run, *id) == number
    })
}

pub(crate) fn run_title(run: Run, language: Language) -> String {
    title_or_id(&title_or_prompt(run.snapshot), "", language)
}

fn facts(run: Run, id: NodeId, language: Language) -> Vec<RowFact> {
    let sentence = |name, value| RowFact { name, value, is_verbatim: false };
    let verbatim = |name, value| RowFact { name, value, is_verbatim: true };
    let date = |instant: Option<Instant>| instant.filter(|instant| instant.is_date()).map(Instant::to_rfc_3339);
    let node = run.node(id);
    let timed_id = request_or_self(run, id);
    let span = run.node(timed_id).work_span();
    let mut facts = vec![sentence(Words("Run", "运行"), run_title(run, language))];
    if let Some(mut time) = row_time(run, id, language) {
        if timed_id != id {
            time = say!(language, "{time}, for the request that wrote it", "{time}，为生成该消息的请求所用");
        }
        facts.push(sentence(Words("Time", "时间"), time));
    }
    facts.extend(date(span.start()).map(|start| verbatim(Words("Start", "开始"), start)));
    facts.extend(date(span.end()).map(|end| verbatim(Words("End", "结束"), end)));
    if node.failed() {
        facts.push(sentence(Words("Status", "状态"), language.pick("failed", "失败").into()));
    }
    let error = failure_reason(run, id);
    if !error.is_empty() {
        facts.push(verbatim(Words("Error", "错误"), error));
    }
    if let Some(exit_code) = node.call().and_then(|call| call.exit_code()) {
        facts.push(sentence(Words("Exit code", "退出码"), exit_code.to_string()));
    }
    facts
}

fn row_name(run: Run, id: NodeId, language: Language) -> String {
    shortened(&long_name(run, id, language), NAME_CHARACTERS)
}

/// `None` for a row that takes no time.
fn row_time(run: Run, id: NodeId, language: Language) -> Option<String> {
    let id = request_or_self(run, id);
    let node = run.node(id);
    if !node.takes_time() {
        return None;
    }
    let time = match node.work_span() {
        Span::Measured(interval) => {
            let bound = run.work_bound(id);
            let length = duration::without_sign(interval.length(), bound);
            match explain::bound(bound) {
                Some(words) => format!("{} {length}", words.say(language)),
                None => length,
            }
        }
        Span::Running(_) => explain::RUNNING.say(language).into(),
        Span::Unknown { reason, .. } => {
            let reason = explain::reason(reason, language);
            say!(language, "unknown. {reason}", "未知。{reason}")
        }
    };
    Some(time)
}
