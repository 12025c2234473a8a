//! Each finding as one plain sentence, with its figure and what to change.

mod requests;
mod sentences;

pub use sentences::sentence;

use super::payload::escape_controls;
use crate::derive::findings::{FindingKind, ScopeAnalysis, ScopeFinding};
use crate::derive::{Key, Run};
use crate::pace::Pace;
use crate::phrase::Language;

/// A finding's sentence, and the rows that it is about.
#[derive(Clone, Debug, PartialEq)]
pub struct FindingLine {
    pub kind: FindingKind,
    pub text: String,
    pub rows: Vec<Key>,
}

impl FindingLine {
    pub async fn all_of(run: Run<'_>, study: &ScopeAnalysis, language: Language, pace: &Pace<'_>) -> Vec<Self> {
        let findings = study.findings(run, pace).await;
        findings.iter().map(|finding| Self::of(run, finding, language)).collect()
    }

    fn of(run: Run, finding: &ScopeFinding, language: Language) -> Self {
        let rows = finding.nodes.iter().map(|id| run.outline()[*id].key).collect();
        Self { kind: finding.kind, text: escape_controls(&sentence(run, finding, language)), rows }
    }
}

pub fn nothing_found(language: Language) -> &'static str {
    language.pick(
        "Nothing stands out: no long wait, loop, recurring error or cache miss.",
        "没有异常：未发现长时间等待、循环、重复错误或缓存未命中。",
    )
}
