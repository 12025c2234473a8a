//! How a run ended.

use super::Run;
use super::gaps::is_own_turn;
use crate::snapshot::{Bound, NoLengthReason, Node, NodeId, NoteKind, Request, Span};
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
    /// `None` if the session has begun no turn of its own, or the log has no times to tell by.
    pub fn of(run: Run) -> Option<Self> {
        if run.snapshot.about.awaits_reply {
            return Some(Self::Unfinished);
        }
        let last_turn = run.snapshot.children(None).filter(|turn| is_own_turn(run.node(*turn))).last()?;
        Self::of_turn(run, last_turn)
    }

    fn of_turn(run: Run, turn: NodeId) -> Option<Self> {
        let span = run.node(turn).span;
        let nodes = run.members(Some(turn)).map(|id| run.node(id));
        let ending = nodes.filter(|node| node.is_note(NoteKind::Ending)).last();
        if ending.is_some_and(is_error_ending) {
            return Some(Self::Failed);
        }
        if matches!(span, Span::Unknown { reason: NoLengthReason::Repaired | NoLengthReason::NeverSettled, .. }) {
            return Some(Self::Crashed);
        }
        if ending.is_some() {
            return Some(Self::Stopped);
        }
        if span.is_running() || run.bound(turn) == Bound::AtLeast {
            return Some(Self::Unfinished);
        }
        if last_request(run, turn).is_some_and(|request| request.failed) {
            return Some(Self::Failed);
        }
        span.end().is_some().then_some(Self::Completed)
    }
}

/// Where a request's failure ended the turn, the ending is not counted as another failure, and only its label tells.
fn is_error_ending(ending: &Node) -> bool {
    ending.failed() || ending.note().is_some_and(|note| note.label.raw() == b"error")
}

fn last_request(run: Run<'_>, turn: NodeId) -> Option<&Request> {
    let steps = run.snapshot.children(Some(turn));
    let in_steps = steps.flat_map(|step| run.snapshot.children(Some(step)));
    in_steps.filter_map(|id| run.node(id).request()).last()
}
