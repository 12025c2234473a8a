//! What one row says. Only rows on screen are ever described.

mod kind;
mod numbering;
mod remarks;
mod requests;
mod text;

pub use kind::{CellKind, RowKind};
pub use numbering::number;
pub(crate) use numbering::request_place;
pub(crate) use remarks::oddity;
pub use requests::{figures, speed, timed, tokens};
pub(crate) use requests::{model_time, requests_of};
pub use text::words;

use super::duration;
use super::label::{Label, error_line};
use super::payload::{ARGUMENT_CHARACTERS, inert, one_line};
use crate::derive::changes::LineCounts;
use crate::derive::{Run, Shape};
use crate::phrase::Language;
use crate::snapshot::{Bound, NodeId, Span, Stop, Timing};
use remarks::has_inferred_calls;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    pub kind: RowKind,
    /// `5`, or `5.2` in the child session of that call.
    pub number: Option<String>,
    /// How many calls it lies beneath.
    pub nesting: u32,
    /// A tool's name, or a header's or note's caption.
    pub name: String,
    pub text: String,
    /// A call's file, which follows its text, and the lines that it changed.
    pub path: String,
    pub changed: Option<LineCounts>,
    /// Why a call failed.
    pub error: String,
    /// Quiet figures: tokens, a step's tools, a parent's window.
    pub aside: String,
    pub duration: String,
    /// `None` for what takes no time.
    pub timing: Option<Timing>,
    pub bound: Bound,
    /// Its time is that of the background work that it launched.
    pub is_background: bool,
    pub stopped: Option<Stop>,
    pub missing_logs: usize,
    pub failed: bool,
    pub exit_code: Option<i32>,

    pub failures_beneath: usize,
    /// A remark on how it was logged, such as that it outlives its parent.
    pub oddity: Option<&'static str>,
    pub inherited: bool,
}

impl Row {
    /// `list` is the one that the row is shown in.
    pub fn describe(run: Run, id: NodeId, list: Shape, language: Language) -> Self {
        let node = run.node(id);
        let outline = run.outline();
        let kind = RowKind::of(run, id);
        let (name, text) = words(run, id, language);
        let call = node.call().filter(|call| call.name.is_some());
        let label = call.map_or_else(|| Label { text, ..Label::default() }, |_| Label::of(run, id));
        // A reply shows the time and tokens of the request that wrote it.
        let timed = Some(timed(run, id)).filter(|id| run.node(*id).lasts());
        // A dispatch window holds a sub-call's own two stamps.
        let is_background = node.background().is_some() && !(list == Shape::DISPATCH && kind == RowKind::Sub);
        let (span, bound) = match timed {
            Some(_) if is_background => (Some(node.work()), run.work_bound(id)),
            _ => (timed.map(|id| run.node(id).span), timed.map_or(Bound::Exact, |id| run.bound(id))),
        };
        let is_header = matches!(kind, RowKind::Turn | RowKind::Group | RowKind::Child);
        let duration = match span {
            Some(Span::Measured(interval)) if is_header || list != Shape::TRAJECTORY => {
                duration::bounded(interval.length(), bound)
            }
            Some(span) => duration::cell(span, bound),
            None if kind == RowKind::Message => duration::DASH.into(),
            None => String::new(),
        };
        let aside = match kind {
            RowKind::Message | RowKind::Request => {
                timed.and_then(|id| run.node(id).usage()).map(|usage| tokens(usage, language))
            }
            RowKind::Group => figures(run, requests_of(run, id), language),
            RowKind::Note => node.usage().map(|usage| tokens(usage, language)),
            _ => None,
        };
        Self {
            kind,
            number: outline[id].shape.has(Shape::NUMBERED).then(|| number(run, id)),
            nesting: outline[id].nesting,
            name: inert(&one_line(&name.as_str().into(), ARGUMENT_CHARACTERS)),
            text: inert(&label.text),
            path: inert(&label.path),
            changed: label.changed,
            error: call.filter(|call| call.is_error).map(|call| inert(&error_line(run, call))).unwrap_or_default(),
            aside: aside.unwrap_or_default(),
            duration,
            timing: span.map(Span::timing),
            bound,
            is_background,
            stopped: node.details().and_then(|details| details.stopped),
            missing_logs: run.missing_logs(id),
            failed: node.failed(),
            exit_code: node.call().and_then(|call| call.exit_code()),

            failures_beneath: outline.failures_beneath(id),
            oddity: oddity(run, id, language)
                .or_else(|| has_inferred_calls(run, id).then(|| language.pick("nesting inferred", "嵌套关系为推断"))),
            inherited: node.inherited,
        }
    }
}
