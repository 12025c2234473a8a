//! Turns and steps for formats that only stamp each line as it is written. A gap between two lines includes any waiting.

use super::ledger::Ledger;
use crate::json::Text;
use crate::snapshot::{Body, Bound, Call, Instant, Length, NodeId, Request, Snapshot, Span, Stamps};

#[derive(Default)]
pub struct Transcript {
    pub ledger: Ledger,
    /// The stamp of the last line that was part of the conversation.
    pub last: Option<Instant>,
}

pub fn describe(snapshot: &mut Snapshot, format: &str) {
    if snapshot.about.format.is_empty() {
        (snapshot.about.format, snapshot.about.stamps) = (format.into(), Stamps::WrittenLines);
    }
}

/// Adds a request or a call, whose span will be an upper bound.
pub(crate) fn add_bound(snapshot: &mut Snapshot, parent: NodeId, start: Option<Instant>, body: Body) -> NodeId {
    let id = snapshot.add(Some(parent), Span::started(start), body);
    snapshot.edit(id).bound = Bound::AtMost;
    id
}

pub fn request(model: Text) -> Body {
    Body::Request(Box::new(Request { model, ..Request::default() }))
}

/// A reply's first message shows its request's time and tokens.
pub(crate) fn add_reply(snapshot: &mut Snapshot, request: NodeId, parts: Vec<Text>, time: Option<Instant>) {
    let later = std::iter::successors(snapshot[request].links.next, |id| snapshot[*id].links.next);
    let is_first = !later.take(100).any(|id| matches!(snapshot[id].body, Body::Message(_)));
    snapshot.add(snapshot[request].links.parent, Span::ended(time), Body::reply(parts, is_first.then_some(request)));
}

pub fn tool(snapshot: &mut Snapshot, name: &str, id: Text, arguments: Text) -> Call {
    Call { name: snapshot.name(name), id, arguments, ..Call::default() }
}

impl Transcript {
    /// Ends the turn at its last line: the time after that is the person's.
    pub fn end_turn(&mut self, snapshot: &mut Snapshot) {
        if let Some(turn) = self.ledger.open_turn() {
            let is_at_work = |step: NodeId| snapshot.children(Some(step)).any(|id| snapshot[id].span.is_running());
            // With a reply or a result still to come, the work went on after the last line.
            if self.ledger.open_step().is_some_and(is_at_work) {
                for id in self.ledger.open_step().into_iter().chain([turn]) {
                    snapshot.edit(id).bound = Bound::AtLeast;
                }
            }
        }
        self.ledger.end_step(snapshot, |span| span.settled(self.last));
        self.ledger.end_turn(snapshot, |span| span.settled(self.last));
    }

    pub fn begin_turn(&mut self, snapshot: &mut Snapshot, time: Option<Instant>) {
        self.end_turn(snapshot);
        self.ledger.start_turn(snapshot, None, Span::started(time));
        self.last = time;
    }

    /// Begins a step, and returns its request. The model was asked no earlier than the last line.
    pub fn begin_reply(&mut self, snapshot: &mut Snapshot, model: Text) -> NodeId {
        if self.ledger.open_turn().is_none() {
            self.begin_turn(snapshot, self.last);
        }
        let step = self.begin_step(snapshot, self.last);
        add_bound(snapshot, step, self.last, request(model))
    }

    /// The step before it ends at its last line.
    pub fn begin_step(&mut self, snapshot: &mut Snapshot, time: Option<Instant>) -> NodeId {
        self.ledger.end_step(snapshot, |span| span.settled(self.last));
        let step = self.ledger.start_step(snapshot, None, None, Span::started(time));
        self.ledger.step_is_fresh = false;
        step
    }

    /// Ends the turn where records are missing, if a prompt may be among them. The wait for it is no working time.
    pub fn end_turn_at_gap(&mut self, is_finished: bool, snapshot: &mut Snapshot) {
        if is_finished {
            self.end_turn(snapshot);
        }
        if self.ledger.open_turn().is_none() {
            self.last = None;
        }
    }

    /// Whether more than this passed between the last line and `next`.
    pub fn is_silent_for(&self, length: Length, next: Option<Instant>) -> bool {
        next.zip(self.last).and_then(|(next, last)| next.since(last)) > Some(length)
    }

    /// Whether the last word is a reply that asks for no tool.
    pub fn looks_finished(&self, snapshot: &Snapshot) -> bool {
        let mut said = self.ledger.open_step().into_iter().flat_map(|step| snapshot.children(Some(step)));
        said.try_fold(false, |has_text, id| match &snapshot[id].body {
            // A call that the provider ran is answered before the reply goes on.
            Body::Call(_) => snapshot[id].span.end().map(|_| false),
            body => Some(has_text || matches!(body, Body::Message(_))),
        }) == Some(true)
    }

    /// These formats may never say that the last turn ended.
    pub fn flush(&self, snapshot: &mut Snapshot) {
        self.flush_as(self.looks_finished(snapshot), snapshot);
    }

    /// For a format that knows whether the last word is final.
    pub fn flush_as(&self, is_finished: bool, snapshot: &mut Snapshot) {
        let (Some(turn), Some(step)) = (self.ledger.open_turn(), self.ledger.open_step()) else { return };
        if is_finished {
            snapshot.settle(step, self.last);
            snapshot.settle(turn, self.last);
            return;
        }
        // The reply has gone on since it looked finished.
        for id in [step, turn] {
            if snapshot[id].span.end().is_some() {
                snapshot.set_span(id, Span::started(snapshot[id].span.start()));
            }
        }
    }
}
