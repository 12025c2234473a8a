//! What a row is called in a sentence or a list.

use crate::derive::{Run, Shape};
use crate::phrase::Language;
use crate::present::label::Label;
use crate::present::payload::{ARGUMENT_CHARACTERS, escape_controls, one_line};
use crate::present::row::{RowKind, cell_number, name_and_text, request_location};
use crate::snapshot::{Body, NodeId};

/// A short name for a row: `#4 bash`, `Turn 2`.
pub fn short_name(run: Run, id: NodeId, language: Language) -> String {
    let name = name_and_text(run, id, language).name;
    let name =
        if name.is_empty() { RowKind::of(run, id).tag(language).into() } else { escape_controls(&shortened(&name)) };
    if run.outline()[id].shape.has(Shape::NUMBERED) { format!("#{} {name}", cell_number(run, id)) } else { name }
}

/// A row's short name with its label or, for a request, where in the run it is.
pub(crate) fn long_name(run: Run, id: NodeId, language: Language) -> String {
    let name = short_name(run, id, language);
    let long_name = match &run.node(id).body {
        Body::Request(_) => format!("{name} · {}", request_location(run, id, language).trim_end()),
        Body::Call(_) => Label::of(run, id).line_after(&name),
        _ => {
            let text = name_and_text(run, id, language).text;
            format!("{name} {}", shortened(&text))
        }
    };
    escape_controls(&long_name)
}

fn shortened(text: &str) -> String {
    one_line(&text.into(), ARGUMENT_CHARACTERS)
}
