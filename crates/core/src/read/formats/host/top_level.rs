//! A host's turns, steps, messages and the model's own calls: all but the sub-calls.

use super::calls::{self, NestedList};
use super::replies::{request_of, request_span};
use crate::json::{JsonKind, Text, Value};
use crate::read::fields::{milliseconds, parts};
use crate::read::turn_tracker::TurnTracker;
use crate::snapshot::{Body, NoLengthReason, NodeId, NoteKind, Snapshot, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

#[derive(Clone, Default)]
pub(super) struct TopLevelBuilder {
    pub snapshot: Snapshot,
    pub tracker: TurnTracker,
    /// How many of the host's `nodes` lie before the checkpoint.
    pub nodes_read: usize,
    turn_numbers: FxHashSet<u32>,
    /// Calls that a reply asked for and nothing has answered, by the hash of their id.
    open_calls: FxHashMap<u64, VecDeque<NodeId>>,
}

#[derive(Clone, Copy, PartialEq)]
enum ReplyKind {
    Finished,
    Partial,
}

impl TopLevelBuilder {
    pub fn new(snapshot: Snapshot) -> Self {
        Self { snapshot, ..Self::default() }
    }

    /// Adds the rest of a run, and returns a checkpoint: the builder as it was after the last node that names its own
    /// turn. Other nodes take their turn from what comes after them, so what follows the checkpoint may yet change.
    pub fn add_entries<'a>(
        &mut self,
        nodes: &[Value<'a>],
        partial: Option<Value>,
        running_calls: &[Value<'a>],
        nested: &mut Vec<NestedList<'a>>,
    ) -> Self {
        let turns_ahead = turns_ahead(nodes, live_turn(partial, running_calls));
        let last_with_turn = nodes.iter().rposition(|node| own_turn(*node).is_some());
        let final_count = last_with_turn.map_or(0, |index| index + 1);
        for index in 0..final_count {
            self.add_node(nodes[index], turns_ahead[index], nested);
        }
        self.nodes_read += final_count;
        let checkpoint = self.clone();
        for index in final_count..nodes.len() {
            self.add_node(nodes[index], turns_ahead[index], nested);
        }
        if let Some(partial) = partial {
            self.add_reply(partial, ReplyKind::Partial);
        }
        for &call in running_calls {
            self.add_running_call(call, nested);
        }
        checkpoint
    }

    /// The turn with this number, or the current one. The turn is added if need be.
    fn turn(&mut self, number: Option<u32>) -> NodeId {
        let old_length = self.snapshot.len();
        // A host's running entry stays running: only a log shows that a call never settled.
        if number.is_some_and(|number| number != self.tracker.turn_number()) {
            self.tracker = TurnTracker::default();
        }
        let turn = self.tracker.find_or_start_turn(&mut self.snapshot, number);
        let was_added = self.snapshot.len() > old_length;
        if was_added {
            let number = self.tracker.turn_number();
            let is_first_with_number = self.turn_numbers.insert(number);
            if !is_first_with_number {
                self.snapshot.edit(turn).body = Body::Turn { number, counted: false };
            }
        }
        turn
    }

    /// The step that an entry names. The step is added unless its turn ends with it.
    fn step_of(&mut self, entry: Value) -> NodeId {
        let turn_number = entry.get("turn").whole_u32();
        let step_number = entry.get("step").whole_u32();
        let turn = self.turn(turn_number);
        if let Some(step) = self.step_at_end_of(turn)
            && step_number.is_none_or(|number| number == self.tracker.step_number())
        {
            return step;
        }
        self.tracker.add_unseen_step(&mut self.snapshot, turn, step_number)
    }

    fn step_at_end_of(&self, turn: NodeId) -> Option<NodeId> {
        self.tracker.last_step().filter(|step| self.snapshot[turn].links.last_child == Some(*step))
    }

    fn add_node<'a>(&mut self, node: Value<'a>, turn_ahead: Option<u32>, nested: &mut Vec<NestedList<'a>>) {
        let kind = node.get("kind").string();
        match &*kind {
            "assistant" => self.add_reply(node, ReplyKind::Finished),
            "tool-result" => self.add_result(node, turn_ahead, nested),
            "user" | "steering" | "context" => self.add_prompt(&kind, node, turn_ahead),
            "turn-error" => self.add_note(NoteKind::Ending, "error", node),
            "turn-max-tokens" => self.add_note(NoteKind::Ending, "max-tokens", node),
            "model-retry" => self.add_note(NoteKind::Retry, "", node),
            "compaction" => self.add_note(NoteKind::Compaction, "", node),
            "command" => self.add_note(NoteKind::Context, "command", node),
            _ => {}
        }
    }

    fn add_prompt(&mut self, kind: &str, node: Value, turn_ahead: Option<u32>) {
        let begins_turn = kind == "user" && self.tracker.last_step().is_some();
        let current_turn = self.tracker.turn_number();
        let likely_turn = if begins_turn { current_turn.saturating_add(1) } else { current_turn.max(1) };
        self.turn(Some(turn_ahead.unwrap_or(likely_turn)));
        let content = parts(node.get("content")).collect();
        let sequence_in_thousandths = node.get("seq").number().map(|sequence| (sequence * 1000.0) as u64);
        let body = if kind == "context" {
            Body::note(NoteKind::Context, Text::default(), content)
        } else {
            Body::user(content, sequence_in_thousandths)
        };
        self.tracker.add_prompt(&mut self.snapshot, milliseconds(node.get("time")), body);
    }

    fn add_note(&mut self, kind: NoteKind, label: &str, node: Value) {
        let turn = self.turn(own_turn(node));
        let failure = node.get("failure").only(JsonKind::Object).or(node);
        let fields =
            [node.get("name"), node.get("args"), failure.get("message"), failure.get("code"), node.get("summary")];
        let texts = fields.into_iter().flat_map(parts).collect();
        let time = milliseconds(node.get("time").only(JsonKind::Number));
        let note = self.snapshot.add(Some(turn), Span::ended(time), Body::note(kind, label.into(), texts));
        self.snapshot.edit_note(note, |note| note.failed = label == "error");
    }

    fn add_reply(&mut self, reply: Value, kind: ReplyKind) {
        let step = self.step_of(reply);
        let message_span = Span::ended(milliseconds(reply.get("time")));
        let blocks = reply.get("blocks").items();
        let request = Body::Request(Box::new(request_of(reply, blocks.clone())));
        let request = self.snapshot.add(Some(step), request_span(reply, message_span.end()), request);

        let mut unshown_request = Some(request);
        let length_without_blocks = self.snapshot.len();
        let mut ids_in_reply = FxHashSet::default();
        for block in blocks {
            if block.get("kind").is("tool-call") {
                self.announce_call(block, step, &mut ids_in_reply);
            } else if block.get("kind").is("text") {
                let text = block.get("text").text();
                if kind == ReplyKind::Finished || !text.is_empty() {
                    self.snapshot.add(Some(step), message_span, Body::reply(vec![text], unshown_request.take()));
                }
            }
        }
        if kind == ReplyKind::Finished && self.snapshot.len() == length_without_blocks {
            self.snapshot.add(Some(step), message_span, Body::reply(Vec::new(), unshown_request));
        }
    }

    /// Adds a call that a reply asks for. Calls that an earlier reply left open must not take its result.
    fn announce_call(&mut self, block: Value, step: NodeId, ids_in_reply: &mut FxHashSet<u64>) {
        let call = calls::of_block(block, &mut self.snapshot);
        let id = call.id.hash();
        let same_id = self.open_calls.entry(id).or_default();
        let is_first_in_reply = ids_in_reply.insert(id);
        if is_first_in_reply {
            same_id.clear();
        }
        let node = self.snapshot.add(Some(step), Span::unknown(NoLengthReason::NotStarted), Body::Call(call));
        same_id.push_back(node);
    }

    fn add_result<'a>(&mut self, entry: Value<'a>, turn_ahead: Option<u32>, nested: &mut Vec<NestedList<'a>>) {
        if let Some(call) = self.take_open_call(entry) {
            calls::fill(call, entry, &mut self.snapshot, nested);
            return;
        }
        let turn_number = if self.turn_numbers.is_empty() { turn_ahead } else { None };
        let turn = self.turn(turn_number);
        let parent = self.step_at_end_of(turn).unwrap_or(turn);
        calls::add(parent, entry, &mut self.snapshot, nested);
    }

    fn add_running_call<'a>(&mut self, entry: Value<'a>, nested: &mut Vec<NestedList<'a>>) {
        if let Some(call) = self.take_open_call(entry) {
            calls::fill(call, entry, &mut self.snapshot, nested);
            return;
        }
        let step = self.step_of(entry);
        calls::add(step, entry, &mut self.snapshot, nested);
    }

    /// The oldest unanswered call that a reply asked for with this entry's id.
    fn take_open_call(&mut self, entry: Value) -> Option<NodeId> {
        let id = entry.get("callId").hash();
        let same_id = self.open_calls.get_mut(&id)?;
        let call = same_id.pop_front()?;
        if same_id.is_empty() {
            self.open_calls.remove(&id);
        }
        Some(call)
    }
}

fn own_turn(node: Value) -> Option<u32> {
    node.get("turn").only(JsonKind::Number).whole_u32()
}

/// The turn of what is streaming or running now.
fn live_turn(partial: Option<Value>, running_calls: &[Value]) -> Option<u32> {
    if let Some(partial) = partial
        && let Some(turn) = partial.get("turn").whole_u32()
    {
        return Some(turn);
    }
    running_calls.first()?.get("turn").whole_u32()
}

/// For each node, the first turn that is named by it or after it.
fn turns_ahead(nodes: &[Value], live_turn: Option<u32>) -> Vec<Option<u32>> {
    let mut turns = vec![None; nodes.len()];
    let mut turn_ahead = live_turn;
    for (node, turn) in nodes.iter().zip(&mut turns).rev() {
        turn_ahead = own_turn(*node).or(turn_ahead);
        *turn = turn_ahead;
    }
    turns
}
