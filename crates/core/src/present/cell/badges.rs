//! The badges at the end of a row.

use crate::derive::Run;
use crate::derive::search::Search;
use crate::phrase::{Language, count_with_noun, say};
use crate::present::explain;
use crate::present::row::{RowDescription, RowKind};
use crate::snapshot::NodeId;
use serde::Serialize;

/// Deeper rows are indented to this level, and a badge says how deep they are.
pub(super) const DEEPEST_INDENT: u32 = 12;

/// Decides a badge's colour.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum BadgeTone {
    Plain,
    Hits,
    Odd,
    Exit,
    Failures,
    Failed,
}

/// What went wrong or is odd, in words, so that colour is never the only sign.
#[derive(Clone, Debug, PartialEq)]
pub struct Badge {
    pub tone: BadgeTone,
    pub text: String,
}

impl Badge {
    fn new(tone: BadgeTone, text: String) -> Self {
        Self { tone, text }
    }
}

/// Counts what a fold hides after its row. `folded` is that row, or the step that the row's marker stands for.
pub(super) fn of_fold(run: Run, row: NodeId, folded: NodeId, hits: &Search, language: Language) -> Vec<Badge> {
    let mut badges = Vec::new();
    let matches = hidden_hits(run, row, folded, hits);
    if matches > 0 {
        badges.push(Badge::new(BadgeTone::Hits, say!(language, "{matches} found inside", "内有 {matches} 个匹配")));
    }
    if let Some(calls) = hidden_calls_text(run, row, folded, language) {
        badges.push(Badge::new(BadgeTone::Plain, calls));
    }
    let failures = hidden_failures(run, row, folded);
    if failures > 0 {
        badges
            .push(Badge::new(BadgeTone::Failures, say!(language, "{failures} more failed", "另有 {failures} 个失败")));
    }
    badges
}

fn hidden_hits(run: Run, row: NodeId, folded: NodeId, hits: &Search) -> usize {
    let outline = run.outline();
    let positions = hits.positions(run);
    let hits_before = |position: u32| positions.partition_point(|hit| *hit < position);
    hits_before(outline[folded].end) - hits_before(outline[row].position + 1)
}

fn hidden_calls_text(run: Run, row: NodeId, folded: NodeId, language: Language) -> Option<String> {
    let is_one_call_shown = folded != row && run.node(row).call().is_some();
    let calls = run.outline().calls_beneath(folded).saturating_sub(usize::from(is_one_call_shown));
    if calls == 0 {
        return None;
    }
    match RowKind::of(run, folded) {
        RowKind::Turn => None,
        RowKind::Tool | RowKind::SubCall => Some(count_with_noun(language, calls, "sub-call", "个子调用")),
        _ if folded != row => Some(say!(language, "+{calls} more", "另有 {calls} 个")),
        _ => Some(count_with_noun(language, calls, "call", "个调用")),
    }
}

/// Leaves out the failures that the row's own badges count.
fn hidden_failures(run: Run, row: NodeId, folded: NodeId) -> usize {
    if folded == row {
        return 0;
    }
    let outline = run.outline();
    outline.failures_beneath(folded) - usize::from(run.node(row).failed()) - outline.failures_beneath(row)
}

pub(super) fn of_row(row: &RowDescription, is_folded: bool, language: Language) -> Vec<Badge> {
    let mut badges = Vec::new();
    if row.inherited && row.kind == RowKind::Turn {
        badges.push(Badge::new(BadgeTone::Plain, language.pick("inherited", "继承").into()));
    }
    let depth = row.nesting;
    if depth > DEEPEST_INDENT {
        badges.push(Badge::new(BadgeTone::Plain, say!(language, "level {depth}", "第 {depth} 层")));
    }
    if row.is_background {
        badges.push(Badge::new(BadgeTone::Plain, language.pick("in the background", "后台运行").into()));
    }
    match row.missing_logs {
        0 => {}
        1 => badges.push(Badge::new(BadgeTone::Odd, language.pick("log missing", "缺少日志").into())),
        count => badges.push(Badge::new(BadgeTone::Odd, say!(language, "{count} logs missing", "缺少 {count} 份日志"))),
    }
    if let Some(stop) = row.stopped {
        badges.push(Badge::new(BadgeTone::Exit, explain::stop(stop).say(language).into()));
    }
    if let Some(remark) = row.remark {
        badges.push(Badge::new(BadgeTone::Odd, remark.into()));
    }
    if let Some(code) = row.exit_code {
        badges.push(Badge::new(BadgeTone::Exit, say!(language, "exit {code}", "退出码 {code}")));
    }
    let failures = row.failures_beneath;
    if failures > 0 && (is_folded || row.number.is_some()) {
        badges.push(Badge::new(BadgeTone::Failures, say!(language, "{failures} failed", "{failures} 个失败")));
    }
    if row.failed {
        badges.push(Badge::new(BadgeTone::Failed, language.pick("✕ failed", "✕ 失败").into()));
    }
    badges
}
