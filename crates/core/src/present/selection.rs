//! A row as a host names it.

use crate::derive::{Key, Run, Shape};
use crate::snapshot::NodeId;
use serde::{Deserialize, Serialize};

/// What a host selects. It converts from a call's id, a row's number, and `None`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Selection {
    /// No row.
    Nothing,
    /// The call or sub-call with this id. Of several, the last.
    Call(String),
    /// The row with this number, counted from 1.
    Row(u32),
}

impl From<&str> for Selection {
    fn from(call_id: &str) -> Self {
        Self::Call(call_id.into())
    }
}

impl From<String> for Selection {
    fn from(call_id: String) -> Self {
        Self::Call(call_id)
    }
}

impl From<Option<&str>> for Selection {
    fn from(call_id: Option<&str>) -> Self {
        call_id.map_or(Self::Nothing, Self::from)
    }
}

impl From<u32> for Selection {
    fn from(number: u32) -> Self {
        Self::Row(number)
    }
}

/// The key of the row that a selection names, if the run has it.
pub fn key_of_selection(run: Run, selection: &Selection) -> Option<Key> {
    let id = match selection {
        Selection::Nothing => None,
        Selection::Call(call_id) => last_call_with_id(run, call_id),
        Selection::Row(number) => row_with_number(run, *number),
    };
    id.map(|id| run.outline()[id].key)
}

/// A child session may use an id again, so the run's own calls come first.
fn last_call_with_id(run: Run, call_id: &str) -> Option<NodeId> {
    let has_id = |id: &NodeId| run.node(*id).call().is_some_and(|call| *call.id.bytes() == *call_id.as_bytes());
    let calls = run.outline().order().iter().copied().filter(has_id);
    calls.max_by_key(|id| run.outline()[*id].session.is_none())
}

fn row_with_number(run: Run, number: u32) -> Option<NodeId> {
    let outline = run.outline();
    outline.order().iter().copied().find(|id| {
        let entry = &outline[*id];
        entry.number == number && entry.session.is_none() && entry.shape.has(Shape::NUMBERED)
    })
}
