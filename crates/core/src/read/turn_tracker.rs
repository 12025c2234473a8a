//! Tracks the current turn and step of a log, for every format that is read in order.

use crate::json::Text;
use crate::snapshot::{Body, Instant, NoLengthReason, NodeId, NoteKind, Snapshot, Span};

const START_NOT_LOGGED: Span = Span::unknown(NoLengthReason::StartNotLogged);

/// The latest turn, or the latest step.
#[derive(Clone, Copy)]
struct TrackedNode {
    id: NodeId,
    number: u32,
    has_ended: bool,
}

impl TrackedNode {
    fn open(id: NodeId, number: u32) -> Self {
        Self { id, number, has_ended: false }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum TurnPhase {
    #[default]
    Started,
    /// The turn only holds what was written ahead of its start, and its number is provisional.
    AwaitingStart,
}

#[derive(Clone, Default)]
pub struct TurnTracker {
    turn: Option<TrackedNode>,
    turn_phase: TurnPhase,
    step: Option<TrackedNode>,
    /// Nothing of the step's reply has been seen. What a person writes now goes before the step.
    pub step_is_fresh: bool,
}

impl TurnTracker {
    /// A tracker in a turn that was added some other way.
    pub fn at_turn(id: NodeId, number: u32) -> Self {
        Self { turn: Some(TrackedNode::open(id, number)), ..Self::default() }
    }

    pub fn turn_number(&self) -> u32 {
        self.turn.map_or(0, |turn| turn.number)
    }

    pub fn step_number(&self) -> u32 {
        self.step.map_or(0, |step| step.number)
    }

    pub fn open_turn(&self) -> Option<NodeId> {
        let turn = self.turn?;
        let is_open = !turn.has_ended && self.turn_phase == TurnPhase::Started;
        is_open.then_some(turn.id)
    }

    pub fn last_step(&self) -> Option<NodeId> {
        self.step.map(|step| step.id)
    }

    pub fn open_step(&self) -> Option<NodeId> {
        self.step.filter(|step| !step.has_ended).map(|step| step.id)
    }

    pub fn start_turn(&mut self, snapshot: &mut Snapshot, number: Option<u32>, span: Span) -> NodeId {
        if self.turn_phase == TurnPhase::AwaitingStart
            && let Some(turn) = &mut self.turn
        {
            self.turn_phase = TurnPhase::Started;
            if let Some(number) = number
                && number != turn.number
            {
                turn.number = number;
                snapshot.start_new_generation();
            }
            snapshot.edit(turn.id).body = Body::Turn { number: turn.number, counted: true };
            snapshot.set_span(turn.id, span);
            return turn.id;
        }
        self.add_turn(snapshot, number, span, TurnPhase::Started)
    }

    fn add_turn(&mut self, snapshot: &mut Snapshot, number: Option<u32>, span: Span, phase: TurnPhase) -> NodeId {
        if let Some(unended) = self.open_turn() {
            snapshot.abandon(unended);
        }
        let number = number.unwrap_or(self.turn_number().saturating_add(1));
        let id = snapshot.add(None, span, Body::Turn { number, counted: phase == TurnPhase::Started });
        *self = Self { turn_phase: phase, ..Self::at_turn(id, number) };
        id
    }

    /// The turn that an event names, begun here if its start is not in the log.
    pub fn find_or_start_turn(&mut self, snapshot: &mut Snapshot, number: Option<u32>) -> NodeId {
        if self.turn_phase == TurnPhase::Started
            && let Some(turn) = self.turn
            && number.is_none_or(|number| number == turn.number)
        {
            return turn.id;
        }
        self.start_turn(snapshot, number, START_NOT_LOGGED)
    }

    /// The turn that will answer what is written now.
    fn answering_turn(&mut self, snapshot: &mut Snapshot) -> NodeId {
        match self.turn {
            Some(turn) if !turn.has_ended => turn.id,
            _ => self.add_turn(snapshot, None, START_NOT_LOGGED, TurnPhase::AwaitingStart),
        }
    }

    pub fn end_turn(&mut self, snapshot: &mut Snapshot, end: impl FnOnce(Span) -> Span) {
        let Some(id) = self.open_turn() else { return };
        close(snapshot, id, end);
        if let Some(turn) = &mut self.turn {
            turn.has_ended = true;
        }
        if let Some(step) = &mut self.step {
            step.has_ended = true;
        }
    }

    /// Takes back the end of the last turn, which has turned out to go on.
    pub fn reopen_turn(&mut self, snapshot: &mut Snapshot) {
        if let Some(turn) = &mut self.turn
            && turn.has_ended
        {
            turn.has_ended = false;
            let start = snapshot[turn.id].span.start();
            snapshot.set_span(turn.id, Span::started(start));
        }
    }

    pub fn start_step(
        &mut self,
        snapshot: &mut Snapshot,
        turn: Option<u32>,
        number: Option<u32>,
        span: Span,
    ) -> NodeId {
        let turn = self.find_or_start_turn(snapshot, turn);
        if let Some(unended) = self.open_step() {
            snapshot.abandon(unended);
        }
        let number = number.unwrap_or(self.step_number().saturating_add(1));
        let id = snapshot.add(Some(turn), span, Body::Step { number });
        self.step = Some(TrackedNode::open(id, number));
        self.step_is_fresh = true;
        id
    }

    /// The step that an event names, begun here if its start is not in the log.
    pub fn find_or_start_step(&mut self, snapshot: &mut Snapshot, turn: Option<u32>, number: Option<u32>) -> NodeId {
        self.find_or_start_turn(snapshot, turn);
        let id = match self.step {
            Some(step) if number.is_none_or(|number| number == step.number) => step.id,
            _ => self.start_step(snapshot, turn, number, START_NOT_LOGGED),
        };
        self.step_is_fresh = false;
        id
    }

    /// Adds a step whose bounds are not known, and leaves the one before it as it is.
    pub fn add_unseen_step(&mut self, snapshot: &mut Snapshot, turn: NodeId, number: Option<u32>) -> NodeId {
        let number = number.unwrap_or(self.step_number().saturating_add(1));
        let id = snapshot.add(Some(turn), START_NOT_LOGGED, Body::Step { number });
        self.step = Some(TrackedNode { id, number, has_ended: true });
        id
    }

    pub fn end_step(&mut self, snapshot: &mut Snapshot, end: impl FnOnce(Span) -> Span) {
        if let Some(step) = &mut self.step
            && !step.has_ended
        {
            step.has_ended = true;
            self.step_is_fresh = false;
            close(snapshot, step.id, end);
        }
    }

    /// Adds what a person wrote, or what was put in the prompt for them, to a Message group.
    pub fn add_prompt(&mut self, snapshot: &mut Snapshot, time: Option<Instant>, body: Body) -> NodeId {
        let turn = self.answering_turn(snapshot);
        let before = if self.step_is_fresh { self.open_step() } else { None };
        let previous = match before {
            Some(step) => snapshot[step].links.previous,
            None => snapshot[turn].links.last_child,
        };
        let existing_group = previous.filter(|node| matches!(snapshot[*node].body, Body::Prompt));
        let group = match existing_group {
            Some(group) => group,
            None if matches!(body, Body::Message(_)) => {
                snapshot.insert(Some(turn), before, START_NOT_LOGGED, Body::Prompt)
            }
            // Only a message begins a group.
            None => return snapshot.insert(Some(turn), before, Span::ended(time), body),
        };
        snapshot.add(Some(group), Span::ended(time), body)
    }

    /// Where something that names no turn belongs: in the open step, or else at the end of the last turn.
    pub fn current_parent(&mut self, snapshot: &mut Snapshot) -> NodeId {
        let last_turn = self.turn.map(|turn| turn.id);
        self.open_step().or(last_turn).unwrap_or_else(|| self.answering_turn(snapshot))
    }

    /// A stand-in for a parent that is not in the log.
    pub fn add_missing_parent(&mut self, snapshot: &mut Snapshot, id: Text) -> NodeId {
        let parent = self.current_parent(snapshot);
        self.step_is_fresh = false;
        snapshot.add(Some(parent), START_NOT_LOGGED, Body::note(NoteKind::MissingParent, id, Vec::new()))
    }
}

fn close(snapshot: &mut Snapshot, id: NodeId, end: impl FnOnce(Span) -> Span) {
    snapshot.abandon_beneath(id);
    let span = end(snapshot[id].span);
    snapshot.set_span(id, span);
}
