//! What a row is called in a sentence or a list.

use crate::derive::{Run, Shape};
use crate::phrase::Language;
use crate::present::label::Label;
use crate::present::payload::{ARGUMENT_CHARACTERS, inert, one_line};
use crate::present::row::{RowKind, number, request_place, words};
use crate::snapshot::{Body, NodeId};

/// A short name for a row: `#4 bash`, `Turn 2`.
pub fn short_name(run: Run, id: NodeId, language: Language) -> String {
    let (name, _) = words(run, id, language);
    let name = if name.is_empty() { RowKind::of(run, id).tag(language).into() } else { inert(&shortened(&name)) };
    if run.outline()[id].shape.has(Shape::NUMBERED) { format!("#{} {name}", number(run, id)) } else { name }
}

/// A row's short name with its label or, for a request, where in the run it is.
pub(crate) fn long_name(run: Run, id: NodeId, language: Language) -> String {
    let name = short_name(run, id, language);
    let long_name = match &run.node(id).body {
        Body::Request(_) => format!("{name} · {}", request_place(run, id, language).trim_end()),
        Body::Call(_) => Label::of(run, id).after(&name),
        _ => {
            let (_, text) = words(run, id, language);
            format!("{name} {}", shortened(&text))
        }
    };
    inert(&long_name)
}

fn shortened(text: &str) -> String {
    one_line(&text.into(), ARGUMENT_CHARACTERS)
}
