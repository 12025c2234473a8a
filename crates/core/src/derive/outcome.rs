//! How a run ended.

use super::Run;
use super::gaps::is_own_turn;
use crate::snapshot::{Bound, NoteKind, Reason, Span};
use serde::{Deserialize, Serialize};

/// How a session's last turn ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Outcome {
    /// The agent gave its answer.
    Completed,
    /// The log does not show an end. The run may still be going.
    Unfinished,
    /// A person or a limit stopped it.
    Stopped,
    /// The agent died, and a later run repaired the log.
    Crashed,
    /// An error ended it.
    Failed,
}

impl Outcome {
    /// `None` if no turn of its own has begun, or the log has no times to tell by.
    pub fn of(run: Run) -> Option<Self> {
        if run.snapshot.about.awaits_reply {
            return Some(Self::Unfinished);
        }
        let last = run.snapshot.children(None).filter(|turn| is_own_turn(run.node(*turn))).last()?;
        let own = run.members(Some(last)).map(|id| run.node(id));
        let last_request = run.snapshot.children(Some(last)).flat_map(|step| run.snapshot.children(Some(step)));
        let last_request = last_request.filter_map(|id| run.node(id).request()).last();
        match (own.filter(|node| node.is_note(NoteKind::Ending)).last(), run.node(last).span) {
            // Where a request's failure ended the turn, the ending is not counted as another.
            (Some(ending), _) if ending.failed() || ending.note().is_some_and(|note| note.label.raw() == b"error") => {
                Some(Self::Failed)
            }
            (_, Span::Unknown { reason: Reason::Repaired | Reason::NeverSettled, .. }) => Some(Self::Crashed),
            (Some(_), _) => Some(Self::Stopped),
            (_, Span::Running(_)) => Some(Self::Unfinished),
            (_, Span::Measured(_)) if run.bound(last) == Bound::AtLeast => Some(Self::Unfinished),
            _ if last_request.is_some_and(|request| request.failed) => Some(Self::Failed),
            (_, span) => span.end().map(|_| Self::Completed),
        }
    }
}
