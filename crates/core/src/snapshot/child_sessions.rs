//! What a session's log shows of the sessions that it started.

use super::NodeId;
use crate::json::Text;

/// A call that may have started child sessions.
#[derive(Clone, Debug)]
pub struct Launch {
    pub call: NodeId,
    pub label: Text,
    /// What the child is told first.
    pub prompt: Text,
    /// The call can start more than one, as a workflow does.
    pub starts_many: bool,
}

/// A child that the log names, with its call.
#[derive(Clone, Debug, Default)]
pub struct NamedChild {
    pub child: Text,
    pub call: Option<NodeId>,
    pub label: Text,
    /// The call was the likeliest of several that were open.
    pub is_inferred: bool,
}

#[derive(Clone, Debug, Default)]
pub struct ChildSessions {
    pub launches: Vec<Launch>,
    pub named_children: Vec<NamedChild>,
    /// Calls whose background work has not been seen to end.
    pub(super) background_calls: Vec<NodeId>,
}

/// The hash of a child session's id, or of the id of the call that holds a subagent's work. Links hold it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SubagentId(pub u64);
