//! Remarks on a row that was logged oddly.

use crate::derive::Run;
use crate::phrase::Language;
use crate::snapshot::{NodeId, Reason};

/// It is said once, on the parent.
pub(super) fn has_inferred_calls(run: Run, id: NodeId) -> bool {
    run.snapshot
        .children(Some(id))
        .take(8)
        .any(|child| run.node(child).details().is_some_and(|details| details.parent_inferred))
}

/// A remark on a call that was logged oddly. It is drawn as logged all the same.
pub(crate) fn oddity(run: Run, id: NodeId, language: Language) -> Option<&'static str> {
    let node = run.node(id);
    if node.span.reason() == Some(Reason::ClockSteppedBack) {
        return Some(language.pick("clock stepped back", "时钟回拨"));
    }
    if node.child().is_some_and(|child| child.is_inferred) {
        return Some(language.pick("link inferred", "关联为推断"));
    }
    let parent = run.node(node.links.parent?);
    let _ = node.call()?;
    let span = node.logged_span();
    let around = parent.background().map_or(parent.logged_span(), |work| work.span);
    parent.call()?;
    let is_before =
        |first: Option<_>, second: Option<_>| first.zip(second).is_some_and(|(first, second)| first < second);
    match (is_before(span.start(), around.start()), is_before(around.end(), span.end())) {
        (true, true) => Some(language.pick("starts before and outlives its parent", "早于父调用开始且晚于其结束")),
        (true, false) => Some(language.pick("starts before its parent", "早于父调用开始")),
        (false, true) => Some(language.pick("outlives its parent", "晚于父调用结束")),
        (false, false) => None,
    }
}
