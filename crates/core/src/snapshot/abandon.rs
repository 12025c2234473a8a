//! Gives up on work whose end the log does not hold.

use super::{NoLengthReason, Node, NodeId, Snapshot, Span};

impl Snapshot {
    /// Whether the node, or one above it, has ended or been given up on. What starts beneath it now is not running.
    pub fn is_over(&self, id: NodeId) -> bool {
        for id in std::iter::once(id).chain(self.ancestors(id)) {
            let span = self[id].work_span();
            if span.is_running() {
                return false;
            }
            let is_given_up = matches!(
                span.reason(),
                Some(NoLengthReason::NeverSettled | NoLengthReason::Repaired | NoLengthReason::NeverRan)
            );
            if is_given_up || span.end().is_some() {
                return true;
            }
        }
        false
    }

    /// Gives up on a node if it is running, and on all that runs beneath it.
    pub fn abandon(&mut self, id: NodeId) {
        self.abandon_beneath(id);
        let span = self[id].span;
        if span.is_running() {
            self.set_span(id, span.cut_short(NoLengthReason::NeverSettled));
        }
    }

    /// Gives up on everything still running beneath a node that has ended. A late settle can still measure it.
    pub fn abandon_beneath(&mut self, ended: NodeId) {
        let mut parents = vec![ended];
        while let Some(parent) = parents.pop() {
            let runs_in_background = self[parent].background().is_some_and(|background| background.span.is_running());
            if runs_in_background {
                continue;
            }
            let mut next = self[parent].links.first_child;
            while let Some(child) = next {
                let Node { span, links, .. } = self[child];
                if span.is_running() {
                    self.set_span(child, span.cut_short(NoLengthReason::NeverSettled));
                } else if span.reason() == Some(NoLengthReason::NotStarted) {
                    self.set_span(child, Span::unknown(NoLengthReason::NeverSettled));
                }
                let was_unended = span.end().is_none() && span.reason() != Some(NoLengthReason::NoTimes);
                if was_unended && links.first_child.is_some() {
                    parents.push(child);
                }
                next = links.next;
            }
        }
    }
}
