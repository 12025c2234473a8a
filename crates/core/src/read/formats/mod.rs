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

use super::format::{Format, Registration};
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

/// The format that a record belongs to, recognised by its content.
pub(super) fn recognise(record: Value) -> Option<Box<dyn Format>> {
    FORMATS.iter().find_map(|format| (format.recognise)(record))
}

/// The refusal for a record that only looks like a format's.
pub(crate) fn look_alike(record: Value) -> Option<Phrase> {
    FORMATS.iter().flat_map(|format| format.look_alikes).find_map(|refusal_for| refusal_for(record))
}

/// The format of a run that goes by this name.
pub fn named(name: &str) -> Option<&'static Registration> {
    FORMATS.iter().find(|registration| registration.name == name || registration.other_name == Some(name))
}
