//! A host's turns, steps, messages and the model's own calls: all but the sub-calls.

use super::calls::{self, Nested};
use crate::json::{Kind, Text, Value};
use crate::read::fields::{milliseconds, parts};
use crate::read::formats::dsh;
use crate::read::ledger::Ledger;
use crate::snapshot::{Body, NodeId, NoteKind, Reason, Request, Snapshot, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

#[derive(Clone, Default)]
pub(super) struct Trunk {
    pub snapshot: Snapshot,
    pub ledger: Ledger,
    /// How many of the host's `nodes` it holds.
    pub nodes_read: usize,
    turns: FxHashSet<u32>,
    /// Calls that a reply asked for and nothing has answered, by id.
    open: FxHashMap<u64, VecDeque<NodeId>>,
}

impl Trunk {
    pub fn of(snapshot: Snapshot) -> Self {
        Self { snapshot, ..Self::default() }
    }

    /// Adds the rest of a run. A node takes its turn from those after it, so the trunk is settled only up to the last that
    /// names its own. It is returned as it was then.
    pub fn grow<'a>(
        &mut self,
        nodes: &[Value<'a>],
        partial: Option<Value>,
        running: &[Value<'a>],
        nested: &mut Nested<'a>,
    ) -> Self {
        let own_turn = |node: &Value| node.get("turn").only(Kind::Number).small();
        let mut turns_ahead = vec![None; nodes.len()];
        let mut ahead =
            partial.and_then(|partial| partial.get("turn").small()).or_else(|| running.first()?.get("turn").small());
        for (node, turn) in nodes.iter().zip(&mut turns_ahead).rev() {
            ahead = own_turn(node).or(ahead);
            *turn = ahead;
        }
        let mut nodes_ahead = nodes.iter().zip(turns_ahead);
        for (node, ahead) in nodes_ahead
            .by_ref()
            .take(nodes.iter().rposition(|node| own_turn(node).is_some()).map_or(0, |last| last + 1))
        {
            self.add_node(*node, ahead, nested);
            self.nodes_read += 1;
        }
        let settled = self.clone();
        nodes_ahead.for_each(|(node, ahead)| self.add_node(*node, ahead, nested));
        if let Some(partial) = partial {
            self.add_reply(partial, true);
        }
        for call in running {
            self.add_own_call(*call, nested, |trunk| trunk.step(call.get("turn").small(), call.get("step").small()));
        }
        settled
    }

    fn turn(&mut self, number: Option<u32>) -> NodeId {
        let before = self.snapshot.len();
        // A host's running entry stays running: only a log shows that a call never settled.
        if number.is_some_and(|number| number != self.ledger.turn_number()) {
            self.ledger = Ledger::default();
        }
        let turn = self.ledger.turn(&mut self.snapshot, number);
        let number = self.ledger.turn_number();
        if self.snapshot.len() > before && !self.turns.insert(number) {
            self.snapshot.edit(turn).body = Body::Turn { number, counted: false };
        }
        turn
    }

    fn step(&mut self, turn: Option<u32>, number: Option<u32>) -> NodeId {
        let turn_node = self.turn(turn);
        let is_last = |step: &NodeId| self.snapshot[turn_node].links.last_child == Some(*step);
        match self
            .ledger
            .last_step()
            .filter(is_last)
            .filter(|_| number.is_none_or(|number| number == self.ledger.step_number()))
        {
            Some(step) => step,
            None => self.ledger.add_unseen_step(&mut self.snapshot, turn_node, number),
        }
    }

    fn add_node<'a>(&mut self, node: Value<'a>, turn_ahead: Option<u32>, nested: &mut Nested<'a>) {
        let kind = node.get("kind").name();
        match &*kind {
            "assistant" => self.add_reply(node, false),
            "tool-result" => self.add_own_call(node, nested, |trunk| {
                let turn = trunk.turn(if trunk.turns.is_empty() { turn_ahead } else { None });
                trunk
                    .ledger
                    .last_step()
                    .filter(|step| trunk.snapshot[turn].links.last_child == Some(*step))
                    .unwrap_or(turn)
            }),
            "user" | "steering" | "context" => {
                let is_answered = self.ledger.last_step().is_some() && kind == "user";
                let next = self.ledger.turn_number().saturating_add(is_answered.into()).max(1);
                self.turn(turn_ahead.or(Some(next)));
                let content = parts(node.get("content")).collect();
                let sequence = node.get("seq").number().map(|sequence| (sequence * 1000.0) as u64);
                let body = if kind == "context" {
                    Body::note(NoteKind::Context, Text::default(), content)
                } else {
                    Body::user(content, sequence)
                };
                self.ledger.add_prompt(&mut self.snapshot, milliseconds(node.get("time")), body);
            }
            "turn-error" | "turn-max-tokens" => self.add_note(NoteKind::Ending, &kind["turn-".len()..], node),
            "model-retry" => self.add_note(NoteKind::Retry, "", node),
            "compaction" => self.add_note(NoteKind::Compaction, "", node),
            "command" => self.add_note(NoteKind::Context, "command", node),
            _ => {}
        }
    }

    fn add_note(&mut self, kind: NoteKind, label: &str, node: Value) {
        let turn = self.turn(node.get("turn").only(Kind::Number).small());
        let failure = node.get("failure").only(Kind::Object).or(node);
        let texts =
            [node.get("name"), node.get("args"), failure.get("message"), failure.get("code"), node.get("summary")];
        let body = Body::note(kind, label.into(), texts.into_iter().flat_map(parts).collect());
        let note = self.snapshot.add(Some(turn), Span::ended(milliseconds(node.get("time").only(Kind::Number))), body);
        self.snapshot.edit_note(note, |note| note.failed = label == "error");
    }

    fn add_reply(&mut self, reply: Value, is_partial: bool) {
        let step = Some(self.step(reply.get("turn").small(), reply.get("step").small()));
        let span = Span::ended(milliseconds(reply.get("time")));
        let blocks = reply.get("blocks").items();
        let mut request = Request { usage: dsh::usage(reply.get("usage")), ..Request::default() };
        for block in blocks.clone().filter(|block| block.get("kind").is("reasoning")) {
            request.reasoning.extend(&block.get("text").text());
        }
        let stamp = |name: &str| milliseconds(reply.get("timing").only(Kind::Object).get(name));
        (request.first_token, request.interrupted) =
            (stamp("firstTokenTime"), reply.get("interrupted").only(Kind::Boolean).flag());
        request.model = reply.get("provenance").only(Kind::Object).get("model").only(Kind::String).text();
        let request_span = match stamp("completedTime").or(span.end()) {
            Some(end) => Span::between(stamp("stepStartTime"), Some(end)),
            None => Span::unknown(Reason::StartNotLogged),
        };
        let mut request = Some(self.snapshot.add(step, request_span, Body::Request(Box::new(request))));
        let before = self.snapshot.len();
        let mut ids = FxHashSet::default();
        for block in blocks {
            if block.get("kind").is("tool-call") {
                let call = calls::asked(block, block, &mut self.snapshot);
                let id = call.id.hash();
                let namesakes = self.open.entry(id).or_default();
                if ids.insert(id) {
                    namesakes.clear();
                }
                let node = self.snapshot.add(step, Span::unknown(Reason::NotStarted), Body::Call(call));
                namesakes.push_back(node);
            } else if block.get("kind").is("text") && !(is_partial && block.get("text").text().is_empty()) {
                self.snapshot.add(step, span, Body::reply(vec![block.get("text").text()], request.take()));
            }
        }
        if self.snapshot.len() == before && !is_partial {
            self.snapshot.add(step, span, Body::reply(Vec::new(), request));
        }
    }

    /// Adds a result or a running call, to the block that asked for it if there is one.
    fn add_own_call<'a>(&mut self, entry: Value<'a>, nested: &mut Nested<'a>, place: impl FnOnce(&mut Self) -> NodeId) {
        let id = entry.get("callId").hash();
        let Some(node) = self.open.get_mut(&id).and_then(VecDeque::pop_front) else {
            let place = place(self);
            calls::add(place, entry, &mut self.snapshot, nested);
            return;
        };
        if self.open[&id].is_empty() {
            self.open.remove(&id);
        }
        calls::fill(node, entry, &mut self.snapshot, nested);
    }
}
