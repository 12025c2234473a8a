//! Changes to a node that is already in the tree. Each is noted in the journal.

use super::body::Note;
use super::{Body, Bound, Call, Instant, Interval, Node, NodeId, Request, Retiming, Snapshot, Span, WorkId};

impl Snapshot {
    pub fn edit(&mut self, id: NodeId) -> &mut Node {
        self.journal.push(id);
        &mut self.nodes[id.index()]
    }

    pub fn set_span(&mut self, id: NodeId, span: Span) {
        let old = std::mem::replace(&mut self.edit(id).span, span);
        // Windows and extents only grow, so taking a stamp back means starting over.
        let dropped =
            |stamp: Option<Instant>| stamp.is_some_and(|stamp| !span.stamps().is_some_and(|all| all.contains(stamp)));
        if dropped(old.start()) || dropped(old.end()) {
            self.reshape();
        }
    }

    /// Gives a settled call a truer span, inside the one that its own lines are stamped with.
    pub fn retime(&mut self, id: NodeId, span: Interval, bound: Bound, how: Retiming) {
        let logged = self[id].logged_span();
        self.edit_call(id, |call| {
            let details = call.details_mut();
            details.logged = Some(logged);
            details.retiming = how;
        });
        // The logged span still counts among its stamps, so none is taken back.
        let node = self.edit(id);
        node.span = Span::Measured(span);
        node.bound = bound;
    }

    pub fn settle(&mut self, id: NodeId, end: Option<Instant>) {
        self.set_span(id, self[id].span.settled(end));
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
