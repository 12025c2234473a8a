//! What the views and the figures need to know of each format's agent.

use super::format::Registration;
use super::formats::FORMATS;
use super::vocabulary::{Action, Vocabulary};

#[derive(Clone, Copy)]
struct Agent {
    name: &'static str,
    other_name: Option<&'static str>,
    vocabulary: Vocabulary,
    has_child_sessions: bool,
    has_side_agents: bool,
}

impl Agent {
    const fn of(format: &Registration) -> Self {
        Self {
            name: format.name,
            other_name: format.other_name,
            vocabulary: format.vocabulary,
            has_child_sessions: format.has_child_sessions,
            has_side_agents: format.has_side_agents,
        }
    }
}

/// Copied from the registry while compiling. A program that looked in the registry itself would link every reader.
static AGENTS: [Agent; FORMATS.len()] = {
    let mut agents = [Agent::of(&FORMATS[0]); FORMATS.len()];
    let mut index = 1;
    while index < FORMATS.len() {
        agents[index] = Agent::of(&FORMATS[index]);
        index += 1;
    }
    agents
};

fn named(format: &str) -> Option<&'static Agent> {
    AGENTS.iter().find(|agent| agent.name == format || agent.other_name == Some(format))
}

/// The vocabulary for a tool in a run of the named format. A trace or a host's snapshot may be of any agent, so there
/// it is that of the first agent that knows the tool.
pub(crate) fn vocabulary(format: &str, tool: &str) -> &'static Vocabulary {
    if let Some(own) = own_vocabulary(format) {
        return own;
    }
    let mut vocabularies = AGENTS.iter().map(|agent| &agent.vocabulary);
    vocabularies.find(|vocabulary| vocabulary.action(tool) != Action::Other).unwrap_or(&Vocabulary::NONE)
}

/// The named format's vocabulary, if the format lists any tools.
pub(crate) fn own_vocabulary(format: &str) -> Option<&'static Vocabulary> {
    let vocabulary = &named(format)?.vocabulary;
    if vocabulary.actions.is_empty() { None } else { Some(vocabulary) }
}

/// Whether the subagents of a run of the named format are sessions of their own.
pub(crate) fn has_child_sessions(format: &str) -> bool {
    named(format).is_some_and(|agent| agent.has_child_sessions)
}

/// Whether the agent starts subagents of its own, with no tool call.
pub(crate) fn has_side_agents(format: &str) -> bool {
    named(format).is_some_and(|agent| agent.has_side_agents)
}
