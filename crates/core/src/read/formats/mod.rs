//! The registry of formats. Each is one file or folder, which holds all that is particular to it.

mod claude;
mod codex;
mod copilot;
mod dsh;
mod gemini;
pub mod host;
mod opencode;
mod otel;
mod pi;
mod stored;

use super::format::{Format, LookAlike, Registration};
use super::vocabulary::{Action, Vocabulary};
use crate::json::Value;
use crate::phrase::Phrase;

/// In the order in which they are tried.
pub const FORMATS: &[Registration] = &[
    stored::FORMAT,
    host::FORMAT,
    dsh::FORMAT,
    otel::FORMAT,
    codex::FORMAT,
    gemini::FORMAT,
    claude::FORMAT,
    opencode::FORMAT,
    pi::FORMAT,
    copilot::FORMAT,
];

/// The format that a record belongs to, told by its content.
pub(super) fn recognise(record: Value) -> Option<Box<dyn Format>> {
    FORMATS.iter().find_map(|format| (format.recognise)(record))
}

/// The refusal for a record that only looks like a format's.
pub(crate) fn look_alike(record: Value) -> Option<Phrase> {
    look_alikes().find_map(|known| if let LookAlike::Record(tell) = known { tell(record) } else { None })
}

/// The same for a file that is not JSON, by its first bytes.
pub(super) fn binary_look_alike(start: &[u8]) -> Option<Phrase> {
    look_alikes().find_map(|known| if let LookAlike::Bytes(tell) = known { tell(start) } else { None })
}

fn look_alikes() -> impl Iterator<Item = &'static LookAlike> {
    FORMATS.iter().flat_map(|format| format.look_alikes)
}

/// What a tool means in a run of the named format. A trace or a host's snapshot may be of any agent, so there it means
/// what it does to the first that has it.
pub(crate) fn vocabulary(format: &str, tool: &str) -> &'static Vocabulary {
    let borrowed = || FORMATS.iter().map(|known| &known.vocabulary).find(|known| known.action(tool) != Action::Other);
    own_vocabulary(format).or_else(borrowed).unwrap_or(&Vocabulary::NONE)
}

/// The format of a run that goes by this name.
pub fn named(name: &str) -> Option<&'static Registration> {
    FORMATS.iter().find(|known| known.name == name || known.other_name == Some(name))
}

pub(crate) fn own_vocabulary(format: &str) -> Option<&'static Vocabulary> {
    named(format).map(|known| &known.vocabulary).filter(|known| !known.actions.is_empty())
}

/// Whether the subagents of a run of the named format are sessions of their own.
pub(crate) fn has_child_sessions(format: &str) -> bool {
    named(format).is_some_and(|known| known.has_child_sessions)
}

pub(crate) fn has_side_agents(format: &str) -> bool {
    named(format).is_some_and(|known| known.has_side_agents)
}
