//! What an agent's tools mean. Each format lists its own, and nothing else tests for a tool's name.

use super::edits::{self, Edit};
use crate::snapshot::Call;

/// What a tool does, which says how its call is best shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Action {
    Read,
    Search,
    Edit,
    Command,
    Fetch,
    Program,
    Subagent,
    #[default]
    Other,
}

#[derive(Clone, Copy)]
pub(crate) struct Vocabulary {
    /// Each action's tools, with spaces between their names.
    pub actions: &'static [(Action, &'static str)],
    /// The tools that the agent is known to run side by side when it is asked for several.
    pub parallel: &'static str,
    /// What a call whose action is [`Action::Edit`] changes.
    pub edits: fn(&Call) -> Vec<Edit>,
    /// How the lines begin that the agent puts before a tool's own output.
    pub preamble: &'static [&'static str],
}

impl Vocabulary {
    pub const NONE: Self = Self { actions: &[], parallel: "", edits: edits::in_arguments, preamble: &[] };

    pub fn action(&self, tool: &str) -> Action {
        self.actions.iter().find(|(_, names)| is_among(tool, names)).map_or(Action::Other, |(action, _)| *action)
    }

    pub fn runs_in_parallel(&self, tool: &str) -> bool {
        is_among(tool, self.parallel)
    }
}

fn is_among(tool: &str, names: &str) -> bool {
    names.split(' ').any(|name| name == tool) && !tool.is_empty()
}
