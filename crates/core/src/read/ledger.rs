//! Keeps the place in a log's turns and steps, for every format that is read in order.

use crate::json::Text;
use crate::snapshot::{Body, Instant, NodeId, NoteKind, Reason, Snapshot, Span};

#[derive(Clone, Copy)]
struct Open {
    id: NodeId,
    number: u32,
    ended: bool,
}

#[derive(Clone, Default)]
pub struct Ledger {
    turn: Option<Open>,
    /// The turn only holds what was written ahead of it, and waits to learn its number.
    turn_is_awaited: bool,
    step: Option<Open>,
    /// Nothing of the step's reply has been seen. What a person writes now goes before the step.
    pub step_is_fresh: bool,
}

const UNSEEN: Span = Span::unknown(Reason::StartNotLogged);

impl Ledger {
    /// A ledger in a turn that was added some other way.
    pub fn at_turn(id: NodeId, number: u32) -> Self {
        Self { turn: Some(Open { id, number, ended: false }), ..Self::default() }
    }

    pub fn turn_number(&self) -> u32 {
        self.turn.map_or(0, |turn| turn.number)
    }

    pub fn step_number(&self) -> u32 {
        self.step.map_or(0, |step| step.number)
    }

    pub fn open_turn(&self) -> Option<NodeId> {
        self.turn.filter(|turn| !turn.ended && !self.turn_is_awaited).map(|turn| turn.id)
    }

    pub fn last_step(&self) -> Option<NodeId> {
        self.step.map(|step| step.id)
    }

    pub fn open_step(&self) -> Option<NodeId> {
        self.step.filter(|step| !step.ended).map(|step| step.id)
    }

    pub fn start_turn(&mut self, snapshot: &mut Snapshot, number: Option<u32>, span: Span) -> NodeId {
        if let Some(turn) = self.turn.as_mut().filter(|_| self.turn_is_awaited) {
            self.turn_is_awaited = false;
            if let Some(number) = number.filter(|number| *number != turn.number) {
                turn.number = number;
                snapshot.reshape();
            }
            snapshot.edit(turn.id).body = Body::Turn { number: turn.number, counted: true };
            snapshot.set_span(turn.id, span);
            return turn.id;
        }
        self.add_turn(snapshot, number, span, true)
    }

    fn add_turn(&mut self, snapshot: &mut Snapshot, number: Option<u32>, span: Span, counted: bool) -> NodeId {
        if let Some(unended) = self.open_turn() {
            snapshot.abandon(unended);
        }
        let number = number.unwrap_or(self.turn_number().saturating_add(1));
        let id = snapshot.add(None, span, Body::Turn { number, counted });
        *self = Self { turn: Some(Open { id, number, ended: false }), turn_is_awaited: !counted, ..Self::default() };
        id
    }

    /// The turn that an event names, begun here if its start is not in the log.
    pub fn turn(&mut self, snapshot: &mut Snapshot, number: Option<u32>) -> NodeId {
        match self.turn {
            Some(turn) if !self.turn_is_awaited && number.is_none_or(|number| number == turn.number) => turn.id,
            _ => self.start_turn(snapshot, number, UNSEEN),
        }
    }

    /// The turn that will answer what is written now.
    pub fn answering_turn(&mut self, snapshot: &mut Snapshot) -> NodeId {
        match self.turn {
            Some(turn) if !turn.ended => turn.id,
            _ => self.add_turn(snapshot, None, UNSEEN, false),
        }
    }

    pub fn end_turn(&mut self, snapshot: &mut Snapshot, end: impl FnOnce(Span) -> Span) {
        if let Some(id) = self.open_turn() {
            close(snapshot, id, end);
            for open in [&mut self.turn, &mut self.step].into_iter().flatten() {
                open.ended = true;
            }
        }
    }

    /// Takes back the end of the last turn, which has turned out to go on.
    pub fn reopen_turn(&mut self, snapshot: &mut Snapshot) {
        if let Some(turn) = self.turn.as_mut().filter(|turn| turn.ended) {
            turn.ended = false;
            snapshot.set_span(turn.id, Span::started(snapshot[turn.id].span.start()));
        }
    }

    pub fn start_step(
        &mut self,
        snapshot: &mut Snapshot,
        turn: Option<u32>,
        number: Option<u32>,
        span: Span,
    ) -> NodeId {
        let turn = self.turn(snapshot, turn);
        if let Some(unended) = self.open_step() {
            snapshot.abandon(unended);
        }
        let number = number.unwrap_or(self.step_number().saturating_add(1));
        let id = snapshot.add(Some(turn), span, Body::Step { number });
        (self.step, self.step_is_fresh) = (Some(Open { id, number, ended: false }), true);
        id
    }

    /// The step that an event names, begun here if its start is not in the log.
    pub fn step(&mut self, snapshot: &mut Snapshot, turn: Option<u32>, number: Option<u32>) -> NodeId {
        self.turn(snapshot, turn);
        let id = match self.step {
            Some(step) if number.is_none_or(|number| number == step.number) => step.id,
            _ => self.start_step(snapshot, turn, number, UNSEEN),
        };
        self.step_is_fresh = false;
        id
    }

    /// Adds a step whose bounds are not known, and leaves the one before it as it is.
    pub fn add_unseen_step(&mut self, snapshot: &mut Snapshot, turn: NodeId, number: Option<u32>) -> NodeId {
        let number = number.unwrap_or(self.step_number().saturating_add(1));
        let id = snapshot.add(Some(turn), UNSEEN, Body::Step { number });
        self.step = Some(Open { id, number, ended: true });
        id
    }

    pub fn end_step(&mut self, snapshot: &mut Snapshot, end: impl FnOnce(Span) -> Span) {
        if let Some(step) = self.step.as_mut().filter(|step| !step.ended) {
            (step.ended, self.step_is_fresh) = (true, false);
            close(snapshot, step.id, end);
        }
    }

    /// Adds what a person wrote, or what was put in the prompt for them, to a Message group.
    pub fn add_prompt(&mut self, snapshot: &mut Snapshot, time: Option<Instant>, body: Body) -> NodeId {
        let turn = self.answering_turn(snapshot);
        let before = self.open_step().filter(|_| self.step_is_fresh);
        let neighbour = before.map_or(snapshot[turn].links.last_child, |step| snapshot[step].links.previous);
        let group = match neighbour.filter(|node| matches!(snapshot[*node].body, Body::Prompt)) {
            Some(group) => group,
            None if matches!(body, Body::Message(_)) => snapshot.insert(Some(turn), before, UNSEEN, Body::Prompt),
            None => return snapshot.insert(Some(turn), before, Span::ended(time), body),
        };
        snapshot.add(Some(group), Span::ended(time), body)
    }

    /// Where something that names no turn belongs: in the open step, or else at the end of the last turn.
    pub fn here(&mut self, snapshot: &mut Snapshot) -> NodeId {
        self.open_step().or(self.turn.map(|turn| turn.id)).unwrap_or_else(|| self.answering_turn(snapshot))
    }

    /// A stand-in for a parent that is not in the log.
    pub fn add_missing_parent(&mut self, snapshot: &mut Snapshot, id: Text) -> NodeId {
        let place = self.here(snapshot);
        self.step_is_fresh = false;
        snapshot.add(Some(place), UNSEEN, Body::note(NoteKind::MissingParent, id, Vec::new()))
    }
}

fn close(snapshot: &mut Snapshot, id: NodeId, end: impl FnOnce(Span) -> Span) {
    snapshot.abandon_beneath(id);
    snapshot.set_span(id, end(snapshot[id].span));
}
