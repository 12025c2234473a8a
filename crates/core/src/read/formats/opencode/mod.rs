//! OpenCode's two outputs, which are made of the same parts: `opencode export`, and `opencode run --format json`.

mod calls;
mod database;
mod export;
mod fields;
mod open_step;
mod steps;
mod stream;
mod subagents;
mod vocabulary;

use crate::json::{JsonKind, Value};
use crate::read::format::{Format, Home, Registration};

pub(super) const FORMAT: Registration = Registration {
    vocabulary: vocabulary::VOCABULARY,
    has_child_sessions: true,
    homes: &[
        Home { is_for_databases: true, ..Home::new("XDG_DATA_HOME", ".local/share", "opencode") },
        Home::named_by("OPENCODE_DB"),
    ],
    database: Some(database::DATABASE),
    ..Registration::new(steps::FORMAT_NAME, recognise)
};

fn recognise(record: Value) -> Option<Box<dyn Format>> {
    if export::is_export(record) {
        return Some(Box::<export::OpenCodeExport>::default());
    }
    let has_body = record.get("part").or(record.get("error")).kind() == JsonKind::Object;
    let is_event = has_body && record.get("type").exists() && record.get("sessionID").exists();
    if is_event { Some(Box::<stream::OpenCodeStream>::default()) } else { None }
}
