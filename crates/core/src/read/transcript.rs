//! Turns and steps for formats that only stamp each line as it is written. A gap between two lines includes any waiting.

use super::turn_tracker::TurnTracker;
use crate::json::Text;
use crate::snapshot::{Body, Bound, Call, Instant, Length, NodeId, Request, Snapshot, Span, Stamps};

/// How many of the nodes after a request are searched for an earlier message of its reply.
const REPLY_SEARCH_NODES: usize = 100;

/// Whether the last reply of the open turn is its final one.
#[derive(Clone, Copy, PartialEq)]
pub enum TurnProgress {
    Finished,
    Unfinished,
}

impl TurnProgress {
    pub fn finished_if(is_finished: bool) -> Self {
        if is_finished { Self::Finished } else { Self::Unfinished }
    }
}

#[derive(Default)]
pub struct Transcript {
    pub tracker: TurnTracker,
    /// The stamp of the last line that was part of the conversation.
    pub last_stamp: Option<Instant>,
}

/// Names the run's format, unless it has a name already.
pub fn set_format(snapshot: &mut Snapshot, format: &str) {
    if snapshot.about.format.is_empty() {
        snapshot.about.format = format.into();
        snapshot.about.stamps = Stamps::WrittenLines;
    }
}

/// Adds a request or a call, whose span will be an upper bound.
pub(crate) fn add_upper_bounded(snapshot: &mut Snapshot, parent: NodeId, start: Option<Instant>, body: Body) -> NodeId {
    let id = snapshot.add(Some(parent), Span::started(start), body);
    snapshot.edit(id).bound = Bound::AtMost;
    id
}

pub fn request_body(model: Text) -> Body {
    Body::Request(Box::new(Request { model, ..Request::default() }))
}

/// A reply's first message shows its request's time and tokens.
pub(crate) fn add_reply(snapshot: &mut Snapshot, request: NodeId, parts: Vec<Text>, time: Option<Instant>) {
    let links = snapshot[request].links;
    let later_nodes = std::iter::successors(links.next, |id| snapshot[*id].links.next);
    let has_message = later_nodes.take(REPLY_SEARCH_NODES).any(|id| matches!(snapshot[id].body, Body::Message(_)));
    let shown_request = if has_message { None } else { Some(request) };
    snapshot.add(links.parent, Span::ended(time), Body::reply(parts, shown_request));
}

pub fn tool_call(snapshot: &mut Snapshot, name: &str, id: Text, arguments: Text) -> Call {
    Call { name: snapshot.intern_tool_name(name), id, arguments, ..Call::default() }
}

impl Transcript {
    /// Ends the turn at its last line: the time after that is the person's.
    pub fn end_turn(&mut self, snapshot: &mut Snapshot) {
        // With a reply or a result still to come, the work went on after the last line.
        if let Some(turn) = self.tracker.open_turn()
            && let Some(step) = self.tracker.open_step()
            && snapshot.children(Some(step)).any(|id| snapshot[id].span.is_running())
        {
            snapshot.edit(step).bound = Bound::AtLeast;
            snapshot.edit(turn).bound = Bound::AtLeast;
        }
        self.tracker.end_step(snapshot, |span| span.settled(self.last_stamp));
        self.tracker.end_turn(snapshot, |span| span.settled(self.last_stamp));
    }

    pub fn begin_turn(&mut self, snapshot: &mut Snapshot, time: Option<Instant>) {
        self.end_turn(snapshot);
        self.tracker.start_turn(snapshot, None, Span::started(time));
        self.last_stamp = time;
    }

    /// Begins a step, and returns its request. The model was asked no earlier than the last line.
    pub fn begin_reply(&mut self, snapshot: &mut Snapshot, model: Text) -> NodeId {
        if self.tracker.open_turn().is_none() {
            self.begin_turn(snapshot, self.last_stamp);
        }
        let step = self.begin_step(snapshot, self.last_stamp);
        add_upper_bounded(snapshot, step, self.last_stamp, request_body(model))
    }

    /// Begins a step. The step before ends at the last line.
    pub fn begin_step(&mut self, snapshot: &mut Snapshot, time: Option<Instant>) -> NodeId {
        self.tracker.end_step(snapshot, |span| span.settled(self.last_stamp));
        let step = self.tracker.start_step(snapshot, None, None, Span::started(time));
        self.tracker.step_is_fresh = false;
        step
    }

    /// Ends the turn where records are missing, if a prompt may be among them. The wait for a prompt is no working time.
    pub fn end_turn_at_gap(&mut self, progress: TurnProgress, snapshot: &mut Snapshot) {
        if progress == TurnProgress::Finished {
            self.end_turn(snapshot);
        }
        if self.tracker.open_turn().is_none() {
            self.last_stamp = None;
        }
    }

    /// Whether more than `length` passed between the last line and `next`.
    pub fn is_silent_for(&self, length: Length, next: Option<Instant>) -> bool {
        let Some(next) = next else { return false };
        let Some(last) = self.last_stamp else { return false };
        next.since(last).is_some_and(|silence| silence > length)
    }

    /// Whether the open step ends in a reply that asks for no tool.
    pub fn looks_finished(&self, snapshot: &Snapshot) -> bool {
        let Some(step) = self.tracker.open_step() else { return false };
        let mut has_final_message = false;
        for id in snapshot.children(Some(step)) {
            let node = &snapshot[id];
            match node.body {
                Body::Call(_) if node.span.end().is_none() => return false,
                // A call that the provider ran is answered before the reply goes on.
                Body::Call(_) => has_final_message = false,
                Body::Message(_) => has_final_message = true,
                _ => {}
            }
        }
        has_final_message
    }

    /// Settles the last turn if it looks finished, since these formats may never say that it ended.
    pub fn flush(&self, snapshot: &mut Snapshot) {
        self.flush_as(TurnProgress::finished_if(self.looks_finished(snapshot)), snapshot);
    }

    /// [`Transcript::flush`], for a format that knows whether the last reply is final.
    pub fn flush_as(&self, progress: TurnProgress, snapshot: &mut Snapshot) {
        let Some(turn) = self.tracker.open_turn() else { return };
        let Some(step) = self.tracker.open_step() else { return };
        if progress == TurnProgress::Finished {
            snapshot.settle(step, self.last_stamp);
            snapshot.settle(turn, self.last_stamp);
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
