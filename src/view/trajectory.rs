//! The Trajectory: a numbered ledger in log order.

use super::Session;
use super::cell::{Cell, Marks, span};
use super::controls::{dynamic, group, several};
use super::dom::element;
use super::list::list;
use super::place::Tab;
use super::reactive::{Derived, State};
use super::toolbar::counts;
use crate::derive::row::RowKind;
use leptos::prelude::*;
use std::sync::Arc;

pub(super) fn trajectory(session: Session, marks: Marks) -> AnyView {
    let contents = Arc::new(|_, cell: Derived<Cell>| dynamic(move || Some(cell.with(contents))));
    let rows = list(session, Tab::Trajectory, marks, State::new(0.0), contents);
    group("sl-view sl-trajectory", vec![group("sl-view-header", vec![counts(session)]), rows])
}

fn contents(cell: &Cell) -> AnyView {
    let kind = cell.row.kind;
    let number = (!matches!(kind, RowKind::Turn | RowKind::Group)).then(|| cell.number());
    let tag =
        kind.cell_name().map(|name| element("span", "sl-tag").set("data-tag", name).child(kind.tag(cell.language)));
    let aside = (!cell.row.aside.is_empty()).then(|| span("sl-aside", cell.row.aside.clone()));
    let before = [number, Some(cell.twisty(1.0)), tag.map(IntoAny::into_any), Some(cell.label())];
    several(before.into_iter().flatten().chain(cell.badges()).chain(aside).chain([cell.duration()]).collect())
}
