//! Each finding as one plain sentence: its cause, its share of the time and the cost, and any advice that the log supports.

mod calls;
mod figures;
mod model;
mod spending;
mod waits;
mod writer;

pub(super) use figures::{quoted, spending_in_words, time_in_words, with_share};

use super::payload::escape_controls;
use crate::derive::findings::{Diagnosis, FindingDetail, FindingKind, ScopeFinding, ScopeSize};
use crate::derive::{Key, Run};
use crate::phrase::Language;
use writer::SentenceWriter;

/// A finding's sentence, and the rows that it is about.
#[derive(Clone, Debug, PartialEq)]
pub struct FindingLine {
    pub kind: FindingKind,
    pub text: String,
    pub rows: Vec<Key>,
}

impl FindingLine {
    pub fn all_of(run: Run, diagnosis: &Diagnosis, language: Language) -> Vec<Self> {
        let line = |finding: &ScopeFinding| Self {
            kind: finding.kind,
            text: escape_controls(&sentence(run, finding, diagnosis.scope_size, language)),
            rows: finding.nodes.iter().map(|id| run.outline()[*id].key).collect(),
        };
        diagnosis.findings.iter().map(line).collect()
    }
}

pub fn sentence(run: Run, finding: &ScopeFinding, scope_size: ScopeSize, language: Language) -> String {
    let writer = SentenceWriter { run, finding, scope_size, language };
    match (finding.kind, &finding.detail) {
        (FindingKind::Person, FindingDetail::Group { kind, targets, largest }) => {
            writer.waits_on_person(*kind, *targets, largest.as_ref())
        }
        (FindingKind::Subagent, FindingDetail::Outlasted { others, overrun }) => {
            writer.slowest_subagent(*others, *overrun)
        }
        (FindingKind::Subagent, _) => writer.subagents(),
        (FindingKind::Repeat, _) => writer.repeated_call(),
        (FindingKind::Retry, _) => writer.retries(),
        (FindingKind::Compaction, _) => writer.compactions(),
        (FindingKind::Request, FindingDetail::Content(kind)) => writer.writing(*kind),
        (_, FindingDetail::Content(kind)) => writer.costly_content(*kind),
        (_, FindingDetail::Target { kind, name }) => writer.calls_of_target(*kind, name),
        (_, FindingDetail::Group { kind, targets, largest }) => writer.calls_of_kind(*kind, *targets, largest.as_ref()),
        (_, FindingDetail::SerialTimes { total, longest }) => writer.serial_calls(*total, *longest),
        (_, FindingDetail::OneRequest { kind, part }) => writer.slow_request(*kind, *part),
        (_, FindingDetail::Reasoning { effort }) => writer.reasoning(effort),
        (_, FindingDetail::RoundTrips { all_requests }) => writer.round_trips(*all_requests),
        (_, FindingDetail::CutOff { wrote_nothing, was_asked_again }) => {
            writer.cut_offs(*wrote_nothing, *was_asked_again)
        }
        (_, FindingDetail::Setup { tokens, largest_part }) => writer.setup(*tokens, *largest_part),
        (_, FindingDetail::Carried { saving }) => writer.carried_turns(*saving),
        (_, FindingDetail::CacheMisses { tokens, causes }) => writer.cache_misses(*tokens, *causes),
        _ => writer.recurring_failure(),
    }
}

pub fn nothing_found(language: Language) -> &'static str {
    language.pick(
        "Nothing stands out: no cause has a notable share of the time or the cost.",
        "没有异常：没有哪项原因在时间或费用中占比显著。",
    )
}
