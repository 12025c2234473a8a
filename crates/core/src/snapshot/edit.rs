//! Changes to a node that is already in the tree. Each is noted in the journal.

use super::body::Note;
use super::{Body, Bound, Call, Instant, Interval, Node, NodeId, Request, Retiming, Snapshot, Span, WorkId};
use crate::json::Text;

impl Snapshot {
    pub fn edit(&mut self, id: NodeId) -> &mut Node {
        self.journal.push(id);
        &mut self.nodes[id.index()]
    }

    pub fn set_span(&mut self, id: NodeId, span: Span) {
        let node = self.edit(id);
        let old = node.span;
        node.span = span;
        // Windows and extents only grow, so taking a stamp back means starting over.
        if is_taken_back(old.start(), span) || is_taken_back(old.end(), span) {
            self.start_new_generation();
        }
    }

    /// Gives a settled call a more exact span, inside the one that its own lines are stamped with.
    pub fn retime(&mut self, id: NodeId, span: Interval, bound: Bound, retiming: Retiming) {
        let logged = self[id].logged_span();
        self.edit_call(id, |call| {
            let details = call.details_mut();
            details.logged = Some(logged);
            details.retiming = retiming;
        });
        // The logged span still counts among the call's stamps, so none is taken back.
        let node = self.edit(id);
        node.span = Span::Measured(span);
        node.bound = bound;
    }

    /// Gives a node its end.
    pub fn settle(&mut self, id: NodeId, end: Option<Instant>) {
        let settled = self[id].span.settled(end);
        self.set_span(id, settled);
    }

    pub fn edit_call(&mut self, id: NodeId, change: impl FnOnce(&mut Call)) {
        if let Body::Call(call) = &mut self.edit(id).body {
            change(call);
        }
    }

    pub fn edit_request(&mut self, id: NodeId, change: impl FnOnce(&mut Request)) {
        if let Body::Request(request) = &mut self.edit(id).body {
            change(request);
        }
    }

    pub fn fail_request(&mut self, id: NodeId, failure: Text) {
        self.edit_request(id, |request| {
            request.failed = true;
            request.failure = failure;
        });
    }

    pub fn edit_note(&mut self, id: NodeId, change: impl FnOnce(&mut Note)) {
        if let Body::Note(note) = &mut self.edit(id).body {
            change(note);
        }
    }

    /// Says of a request or a note that the tokens which it lacks are logged on another node.
    pub fn mark_tokens_elsewhere(&mut self, id: NodeId) {
        match &mut self.edit(id).body {
            Body::Request(request) => request.tokens_are_elsewhere = true,
            Body::Note(note) => note.tokens_are_elsewhere = true,
            _ => {}
        }
    }

    /// Gives a request or a note its identity.
    pub fn set_work_id(&mut self, id: NodeId, work_id: Option<WorkId>) {
        match &mut self.edit(id).body {
            Body::Request(request) => request.work_id = work_id,
            Body::Note(note) => note.work_id = work_id,
            _ => {}
        }
    }
}

/// Whether a stamp that a node had lies outside its new span.
fn is_taken_back(old_stamp: Option<Instant>, new_span: Span) -> bool {
    let Some(old_stamp) = old_stamp else { return false };
    new_span.stamps().is_none_or(|stamps| !stamps.contains(old_stamp))
}
