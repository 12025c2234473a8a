//! What one row says. Only rows on screen are ever described.

mod kind;
mod numbering;
mod remarks;
mod requests;
mod text;

pub use kind::{CellKind, RowKind};
pub use numbering::cell_number;
pub(crate) use numbering::request_location;
pub(crate) use remarks::remark_on_logging;
pub use requests::{format_speed, format_usage, request_or_self, time_and_tokens};
pub(crate) use requests::{model_time, requests_of};
pub use text::name_and_text;

use super::duration;
use super::label::{Label, error_line};
use super::payload::{ARGUMENT_CHARACTERS, NameAndText, escape_controls, one_line};
use crate::derive::changes::LineCounts;
use crate::derive::{Run, Shape};
use crate::phrase::Language;
use crate::snapshot::{Bound, NodeId, Span, Stop, Timing};

/// The words and marks of one row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RowDescription {
    pub kind: RowKind,
    /// `5`, or `5.2` in the child session of that call.
    pub number: Option<String>,
    /// How many calls the row lies beneath.
    pub nesting: u32,
    /// A tool's name, or a header's or note's caption.
    pub name: String,
    pub text: String,
    /// A call's file, which follows its text, and the lines that it changed.
    pub path: String,
    pub changed: Option<LineCounts>,
    /// Why a call failed.
    pub error: String,
    /// Secondary figures: tokens, a step's tools, a parent's window.
    pub aside: String,
    pub duration: String,
    /// `None` for what takes no time.
    pub timing: Option<Timing>,
    pub bound: Bound,
    /// The time shown is that of the background work that the call launched.
    pub is_background: bool,
    pub stopped: Option<Stop>,
    pub missing_logs: usize,
    pub failed: bool,
    pub exit_code: Option<i32>,
    pub failures_beneath: usize,
    /// A remark on how the row was logged, such as that it outlives its parent.
    pub remark: Option<&'static str>,
    pub inherited: bool,
}

impl RowDescription {
    /// `list` says which view the row is in: `Shape::TRAJECTORY`, `Shape::DISPATCH` or `Shape::CLOCK`.
    pub fn describe(run: Run, id: NodeId, list: Shape, language: Language) -> Self {
        let node = run.node(id);
        let outline = run.outline();
        let kind = RowKind::of(run, id);
        let NameAndText { name, text } = name_and_text(run, id, language);
        let text = text::what_request_wrote(run, id, language).unwrap_or(text);
        let named_call = node.call().filter(|call| call.name.is_some());
        let label = if named_call.is_some() { Label::of(run, id) } else { Label { text, ..Label::default() } };
        let error = match named_call {
            Some(call) if call.is_error => escape_controls(&error_line(run, call)),
            _ => String::new(),
        };
        let time = RowTime::of(run, id, kind, list);
        Self {
            kind,
            number: outline[id].shape.has(Shape::NUMBERED).then(|| cell_number(run, id)),
            nesting: outline[id].nesting,
            name: escape_controls(&one_line(&name.as_str().into(), ARGUMENT_CHARACTERS)),
            text: escape_controls(&label.text),
            path: escape_controls(&label.path),
            changed: label.changed,
            error,
            aside: secondary_figures(run, id, kind, language).unwrap_or_default(),
            duration: time.to_text(kind, list),
            timing: time.span.map(Span::timing),
            bound: time.bound,
            is_background: time.is_background,
            stopped: node.details().and_then(|details| details.stopped),
            missing_logs: run.missing_logs(id),
            failed: node.failed(),
            exit_code: node.call().and_then(|call| call.exit_code()),
            failures_beneath: outline.failures_beneath(id),
            remark: remarks::remark_on_row(run, id, language),
            inherited: node.inherited,
        }
    }
}

/// The time that a row shows.
struct RowTime {
    /// `None` for what takes no time.
    span: Option<Span>,
    bound: Bound,
    is_background: bool,
}

impl RowTime {
    fn of(run: Run, id: NodeId, kind: RowKind, list: Shape) -> Self {
        let node = run.node(id);
        // A dispatch window holds a sub-call's own two stamps.
        let is_in_dispatch_window = list == Shape::DISPATCH && kind == RowKind::SubCall;
        let is_background = node.background().is_some() && !is_in_dispatch_window;
        let Some(timed_id) = node_with_duration(run, id) else {
            return Self { span: None, bound: Bound::Exact, is_background };
        };
        if is_background {
            Self { span: Some(node.work_span()), bound: run.work_bound(id), is_background }
        } else {
            Self { span: Some(run.node(timed_id).span), bound: run.bound(timed_id), is_background }
        }
    }

    fn to_text(&self, kind: RowKind, list: Shape) -> String {
        let is_header = matches!(kind, RowKind::Turn | RowKind::Group | RowKind::Child);
        match self.span {
            Some(Span::Measured(interval)) if is_header || list != Shape::TRAJECTORY => {
                duration::bounded(interval.length(), self.bound)
            }
            Some(span) => duration::cell(span, self.bound),
            None if kind == RowKind::Message => duration::DASH.into(),
            None => String::new(),
        }
    }
}

/// The node whose time and tokens a row shows, if that node takes time. A reply shows those of the request that wrote it.
fn node_with_duration(run: Run, id: NodeId) -> Option<NodeId> {
    let timed_id = request_or_self(run, id);
    run.node(timed_id).takes_time().then_some(timed_id)
}

fn secondary_figures(run: Run, id: NodeId, kind: RowKind, language: Language) -> Option<String> {
    let node_with_usage = match kind {
        RowKind::Group => return time_and_tokens(run, requests_of(run, id), language),
        RowKind::Message | RowKind::Request => node_with_duration(run, id)?,
        RowKind::Note => id,
        _ => return None,
    };
    let usage = run.node(node_with_usage).usage()?;
    Some(format_usage(usage, language))
}
