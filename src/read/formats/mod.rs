//! The registry of formats. Each is one file or folder, which holds all that is particular to it.

mod claude;
mod codex;
mod dsh;
pub(crate) mod host;
mod otel;
mod stored;

use super::format::{Format, Registration};
use crate::json::Value;

/// In the order in which they are tried.
pub(crate) const FORMATS: &[Registration] =
    &[stored::FORMAT, host::FORMAT, dsh::FORMAT, otel::FORMAT, codex::FORMAT, claude::FORMAT];

/// The format that a record belongs to, told by its content.
pub(super) fn recognise(record: Value) -> Option<Box<dyn Format>> {
    FORMATS.iter().find_map(|format| (format.recognise)(record))
}
