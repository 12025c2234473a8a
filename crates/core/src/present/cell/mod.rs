//! A row as one list shows it.

mod badges;
mod context;
mod marked;
mod step_marker;

pub use badges::{Badge, BadgeTone};
pub use context::{CellContext, RowFlags};
pub(crate) use marked::excerpt_line;
pub use marked::{MarkedPath, MarkedPiece, MarkedText};
pub use step_marker::StepMarker;

use super::payload::escape_controls;
use super::row::{RowDescription, RowKind};
use super::row_lookup::RowLookup;
use super::{explain, row, turn};
use crate::derive::search::Search;
use crate::derive::{Run, Shape};
use crate::phrase::Language;
use crate::snapshot::{Length, NodeId, Timing};
use badges::DEEPEST_INDENT;
use step_marker::requests_before;

const SLOW_ROW: Length = Length::from_milliseconds(10_000);
const INDENT_PIXELS: f64 = 28.0;
/// A hit that starts further into a row's text than this may be cut off, so the row gets an excerpt.
const VISIBLE_TEXT_BYTES: usize = 60;
/// How many characters stand before the hit in an excerpt.
const EXCERPT_MARGIN: usize = 10;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
    pub row: RowDescription,
    pub flags: RowFlags,
    /// The row's depth in the list's tree, where a turn is 1.
    pub level: u32,
    pub turn: u32,
    pub length: Option<Length>,
    /// The row's own time stands out. That of a header or a held call is not its own.
    pub is_slow: bool,
    /// `None` if there is nothing beneath the row.
    pub expanded: Option<bool>,
    pub is_hit: bool,
    pub name: MarkedText,
    pub text: MarkedText,
    pub path: MarkedPath,
    pub error: MarkedText,
    /// The words around the search's text, if the row does not show that text.
    pub excerpt: MarkedText,
    pub step_marker: Option<StepMarker>,
    pub badges: Vec<Badge>,
    /// What the duration's sign means.
    pub duration_title: Option<&'static str>,
}

impl Cell {
    pub fn of(list: RowLookup, id: NodeId, context: CellContext, language: Language) -> Self {
        let run = list.run;
        let shape = list.rows.shape();
        let flags = RowFlags::of(list, id, context);
        let expanded = list.has_children(id).then_some(!flags.is_folded);
        let can_have_marker = shape == Shape::TRAJECTORY && run.outline()[id].shape.has(shape);
        let marker = if can_have_marker { StepMarker::of(run, id, context, language) } else { None };

        let mut row = RowDescription::describe(run, id, shape, language);
        let is_turn = row.kind == RowKind::Turn;
        if is_turn && (flags.is_folded || context.is_sticky || shape != Shape::TRAJECTORY) {
            row.text = escape_controls(&turn::prompt(run, id));
        }
        if is_turn && flags.is_folded {
            row.aside = turn::work_summary(run, id, language);
        } else if row.aside.is_empty() && marker.is_some() && row.kind != RowKind::Group {
            row.aside = row::model_time(run, requests_before(run, id), language).unwrap_or_default();
        }

        let hit = first_hit(run, id, marker.as_ref(), context.hits);
        let needle = if hit.is_some() { context.hits.needle() } else { None };
        let span = if row.is_background { run.node(id).work_span() } else { run.node(id).span };
        let is_header = matches!(row.kind, RowKind::Turn | RowKind::Group);
        let is_slow = !is_header
            && run.holder(id).is_none()
            && run.node(row::request_or_self(run, id)).work_span().length() >= Some(SLOW_ROW);
        let mut cell = Self {
            flags,
            level: level(run, id, shape),
            turn: run.turn_number(id),
            length: span.length(),
            is_slow,
            expanded,
            is_hit: needle.is_some(),
            name: MarkedText::new(&row.name, needle),
            text: MarkedText::new(&row.text, needle),
            path: MarkedPath::new(&row.path, needle),
            error: MarkedText::new(&row.error, needle),
            excerpt: MarkedText::default(),
            step_marker: marker,
            badges: Vec::new(),
            duration_title: duration_title(&row, language),
            row,
        };
        if let Some(hit) = hit
            && !cell.shows_hit()
        {
            cell.excerpt = excerpt(run, hit, context.hits, language);
        }
        cell.add_badges(run, id, context.hits, language);
        cell
    }

    /// In pixels.
    pub fn indent(&self) -> f64 {
        f64::from(self.row.nesting.min(DEEPEST_INDENT)) * INDENT_PIXELS
    }

    fn shows_hit(&self) -> bool {
        self.name.has_hit()
            || self.path.has_hit()
            || self.error.has_hit()
            || self.text.first_hit_offset().is_some_and(|offset| offset < VISIBLE_TEXT_BYTES)
    }

    fn add_badges(&mut self, run: Run, id: NodeId, hits: &Search, language: Language) {
        let folded_step = self.step_marker.as_ref().and_then(|marker| marker.folded_step(run));
        let folded_row = (self.expanded == Some(false)).then_some(id);
        let folded = folded_step.or(folded_row);
        if let Some(folded) = folded {
            self.badges = badges::of_fold(run, id, folded, hits, language);
        }
        self.badges.extend(badges::of_row(&self.row, folded.is_some(), language));
    }
}

/// The row if it is a hit, or else the first hit among the nodes that its marker stands for.
fn first_hit(run: Run, row: NodeId, marker: Option<&StepMarker>, hits: &Search) -> Option<NodeId> {
    if hits.is_hit(run, row) {
        Some(row)
    } else if marker.is_some() {
        run.nodes_shown_by(row).find(|id| hits.is_hit(run, *id))
    } else {
        None
    }
}

fn level(run: Run, id: NodeId, shape: Shape) -> u32 {
    let entry = &run.outline()[id];
    if entry.turn == id {
        return 1;
    }
    let is_grouped = shape == Shape::TRAJECTORY && (entry.nesting > 0 || run.node(id).links.parent != Some(entry.turn));
    2 + u32::from(is_grouped) + entry.nesting
}

fn duration_title(row: &RowDescription, language: Language) -> Option<&'static str> {
    let words = match row.timing {
        Some(Timing::Running) => explain::RUNNING,
        Some(Timing::Unknown) => explain::DURATION_UNKNOWN,
        _ => explain::bound(row.bound)?,
    };
    Some(words.say(language))
}

fn excerpt(run: Run, id: NodeId, hits: &Search, language: Language) -> MarkedText {
    match hits.excerpts(run, id, 1, EXCERPT_MARGIN).pop() {
        Some(words) => MarkedText::new(&excerpt_line(&words), hits.needle()),
        None => MarkedText::whole_hit(language.pick("match inside", "内有匹配")),
    }
}
