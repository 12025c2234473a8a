//! What the inspector says of one node.

mod facts;
mod names;

pub use facts::NodeFact;
pub(crate) use names::long_name;
pub use names::short_name;

use super::label::{Label, error_line};
use super::payload::escape_controls;
use super::row::request_or_self;
use super::{duration, explain};
use crate::derive::calendar::Zone;
use crate::derive::cost::Prices;
use crate::derive::{Key, Run};
use crate::phrase::Language;
use crate::read::vocabulary::Action;
use crate::snapshot::{Call, NodeId, Purpose, Span};

#[derive(Clone, Debug, PartialEq)]
pub struct Details {
    pub title: String,
    pub duration: String,
    /// A call's readable line.
    pub label: String,
    /// What went wrong, which comes before all else.
    pub error: Option<String>,
    pub sentences: Vec<String>,
    pub facts: Vec<NodeFact>,
    /// The call that held this one.
    pub holder: Option<Key>,
}

/// Whether a node can have a time account of its own.
pub fn has_account(run: Run, id: NodeId) -> bool {
    let node = run.node(id);
    node.links.parent.is_none()
        || node.child().is_some()
        || node.call().is_some_and(|call| node.links.first_child.is_some() || call.purpose == Purpose::Program)
}

impl Details {
    pub fn of(run: Run, id: NodeId, is_live: bool, zone: Zone, prices: &Prices, language: Language) -> Self {
        let timed_id = request_or_self(run, id);
        let node = run.node(timed_id);
        let mut sentences = Vec::new();
        if timed_id != id {
            let sentence =
                language.pick("This is the time of the request that wrote it.", "这是生成该消息的请求所用的时间。");
            sentences.push(sentence.into());
        }
        if node.takes_time() {
            sentences.extend(explain::timing(run, timed_id, is_live, language));
        }
        let has_label = node.call().is_some_and(|call| needs_label(run, call));
        Self {
            title: short_name(run, id, language),
            duration: duration_text(run, timed_id, language),
            label: if has_label { escape_controls(&Label::of(run, id).line_after("")) } else { String::new() },
            error: node.call().and_then(|call| error_of(run, call)),
            sentences,
            facts: facts::of(run, timed_id, zone, prices, language),
            holder: run.holder(id).map(|holder| run.outline()[holder].key),
        }
    }
}

/// Empty for a node that takes no time.
fn duration_text(run: Run, id: NodeId, language: Language) -> String {
    let node = run.node(id);
    if !node.takes_time() {
        return String::new();
    }
    match node.work_span() {
        Span::Measured(interval) => duration::precise(interval.length(), run.work_bound(id)),
        Span::Running(_) => explain::RUNNING.say(language).into(),
        Span::Unknown { .. } => explain::DURATION_UNKNOWN.say(language).into(),
    }
}

/// A command needs no label, since it is shown whole just below.
fn needs_label(run: Run, call: &Call) -> bool {
    let action = run.action(call);
    !matches!(action, Action::Command | Action::Other)
}

fn error_of(run: Run, call: &Call) -> Option<String> {
    if !call.is_error {
        return None;
    }
    let line = escape_controls(&error_line(run, call));
    if line.is_empty() { None } else { Some(line) }
}
