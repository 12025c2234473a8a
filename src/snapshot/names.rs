//! The names that a stored snapshot gives to things. Users keep those files, so a name may be added but never changed.

use super::{NoteKind, Purpose, Reason, Stamps};

pub(crate) const FORMAT: &str = "sublane-snapshot";
pub(crate) const VERSION: u64 = 1;

pub(crate) trait Named: Copy + PartialEq + 'static {
    const NAMES: &[(Self, &str)];

    fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(value, _)| *value == self).map_or("", |(_, name)| name)
    }

    fn named(name: &[u8]) -> Option<Self> {
        Self::NAMES.iter().find(|(_, known)| known.as_bytes() == name).map(|(value, _)| *value)
    }
}

impl Named for Reason {
    const NAMES: &[(Self, &str)] = &[
        (Self::StartNotLogged, "start-not-logged"),
        (Self::NotStarted, "not-started"),
        (Self::NeverSettled, "never-settled"),
        (Self::Repaired, "repaired"),
        (Self::NeverRan, "never-ran"),
        (Self::ClockSteppedBack, "clock-stepped-back"),
        (Self::EndNotLogged, "end-not-logged"),
        (Self::NoTimes, "no-times"),
        (Self::Copied, "copied"),
    ];
}

impl Named for NoteKind {
    const NAMES: &[(Self, &str)] = &[
        (Self::Context, "context"),
        (Self::Retry, "retry"),
        (Self::Compaction, "compaction"),
        (Self::Approval, "approval"),
        (Self::Ending, "ending"),
        (Self::MissingParent, "missing-parent"),
        (Self::Discarded, "discarded"),
        (Self::Subagent, "subagent"),
        (Self::Operation, "operation"),
    ];
}

impl Named for Purpose {
    const NAMES: &[(Self, &str)] = &[(Self::Tool, "tool"), (Self::Program, "program"), (Self::Question, "question")];
}

impl Named for Stamps {
    const NAMES: &[(Self, &str)] =
        &[(Self::InOrder, "in-order"), (Self::WrittenLines, "written-lines"), (Self::TrueSpans, "true-spans")];
}
