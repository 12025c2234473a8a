//! What an agent's tools mean. Each format lists its own, and nothing else tests for a tool's name.

use super::edits::{self, Edit};
use crate::json::Value;
use crate::snapshot::Call;
use std::borrow::Cow;

/// What a tool does, which says how its call is best shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Action {
    Read,
    Search,
    WebSearch,
    Edit,
    Command,
    Fetch,
    Program,
    Subagent,
    #[default]
    Other,
}

/// What one agent's tools mean.
#[derive(Clone, Copy)]
pub struct Vocabulary {
    /// Each action's tools, with spaces between their names.
    pub actions: &'static [(Action, &'static str)],
    /// The tools that the agent is known to run side by side when it is asked for several.
    pub parallel: &'static str,
    /// What a call whose action is [`Action::Edit`] changes.
    pub edits: fn(&Call) -> Vec<Edit>,
    /// How the lines begin that the agent puts before a tool's own output.
    pub preamble: &'static [&'static str],
    /// What a program must have given a tool for a sub-call to be logged as it is, or `None` if that tool cannot have
    /// made it. The parameters are the tool's name in the program if that is known, the sub-call, and the logged
    /// arguments if they are JSON.
    pub logged_argument: for<'a> fn(Option<&str>, &Call, Option<Value<'a>>) -> Option<LoggedArgument<'a>>,
}

/// What the log shows of the argument that a program gave a tool.
pub enum LoggedArgument<'a> {
    Unknown,
    Whole(Value<'a>),
    /// One field's name and string.
    Field(&'static str, Cow<'a, str>),
    /// One field's name, and a test of how its string begins, which is also told whether that is all of it.
    FieldMatching(&'static str, fn(&str, bool) -> bool),
    /// The argument is a string with this in it.
    Mention(String),
}

/// For an agent that logs a sub-call as the program made it.
pub fn as_logged<'a>(tool: Option<&str>, call: &Call, arguments: Option<Value<'a>>) -> Option<LoggedArgument<'a>> {
    if let Some(name_in_program) = tool
        && let Some(logged_name) = call.name.as_deref()
        && name_in_program != logged_name
    {
        return None;
    }
    match arguments {
        Some(arguments) if arguments.exists() => Some(LoggedArgument::Whole(arguments)),
        _ => Some(LoggedArgument::Unknown),
    }
}

impl Vocabulary {
    pub const NONE: Self =
        Self { actions: &[], parallel: "", edits: edits::in_arguments, preamble: &[], logged_argument: as_logged };

    pub fn action(&self, tool: &str) -> Action {
        for (action, names) in self.actions {
            if is_among(tool, names) {
                return *action;
            }
        }
        Action::Other
    }

    pub fn runs_in_parallel(&self, tool: &str) -> bool {
        is_among(tool, self.parallel)
    }
}

fn is_among(tool: &str, names: &str) -> bool {
    !tool.is_empty() && names.split(' ').any(|name| name == tool)
}
