//! Remarks on a row that was logged oddly.

use crate::derive::Run;
use crate::phrase::Language;
use crate::snapshot::{Instant, NoLengthReason, NodeId};

/// How many of a call's children are looked at for an inferred parent.
const MAX_CHILDREN_CHECKED: usize = 8;

/// The remark that a row shows. Inferred nesting is remarked on once, on the parent.
pub(super) fn remark_on_row(run: Run, id: NodeId, language: Language) -> Option<&'static str> {
    if let Some(remark) = remark_on_logging(run, id, language) {
        return Some(remark);
    }
    has_inferred_children(run, id).then(|| language.pick("nesting inferred", "嵌套关系为推断"))
}

fn has_inferred_children(run: Run, id: NodeId) -> bool {
    let mut children = run.snapshot.children(Some(id)).take(MAX_CHILDREN_CHECKED);
    children.any(|child| run.node(child).details().is_some_and(|details| details.parent_inferred))
}

/// A remark on a call that was logged oddly. The call is drawn as logged all the same.
pub(crate) fn remark_on_logging(run: Run, id: NodeId, language: Language) -> Option<&'static str> {
    let node = run.node(id);
    if node.span.reason() == Some(NoLengthReason::ClockSteppedBack) {
        return Some(language.pick("clock stepped back", "时钟回拨"));
    }
    if node.child().is_some_and(|child| child.is_inferred) {
        return Some(language.pick("link inferred", "关联为推断"));
    }
    let parent = run.node(node.links.parent?);
    if node.call().is_none() || parent.call().is_none() {
        return None;
    }
    let span = node.logged_span();
    let parent_span = parent.background().map_or(parent.logged_span(), |work| work.span);
    let starts_early = is_before(span.start(), parent_span.start());
    let ends_late = is_before(parent_span.end(), span.end());
    match (starts_early, ends_late) {
        (true, true) => Some(language.pick("starts before and outlives its parent", "早于父调用开始且晚于其结束")),
        (true, false) => Some(language.pick("starts before its parent", "早于父调用开始")),
        (false, true) => Some(language.pick("outlives its parent", "晚于父调用结束")),
        (false, false) => None,
    }
}

/// False if either is unknown.
fn is_before(first: Option<Instant>, second: Option<Instant>) -> bool {
    first.zip(second).is_some_and(|(first, second)| first < second)
}
