//! The model's own calls. Ids repeat and can be empty, so a result is paired by its source event, or else in order.

use super::{Dsh, Event};
use crate::json::{Kind, Value, as_str};
use crate::read::fields::{dsh_exit_code, dsh_purpose, parts, sole_text};
use crate::snapshot::{Body, Call, Instant, NodeId, Reason, Snapshot, Span};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// The calls that share one id.
#[derive(Default)]
struct Namesakes {
    /// Which reply they are from. Calls left open by an earlier one must not take this one's results.
    reply: u32,
    announced: VecDeque<NodeId>,
    started: VecDeque<NodeId>,
    settled: Option<NodeId>,
}

#[derive(Default)]
pub(super) struct Calls {
    by_id: FxHashMap<u64, Namesakes>,
    /// By the `seq` of its `tool/call` or its `tool/result`.
    by_event: FxHashMap<u64, NodeId>,
    reply: u32,
}

impl Calls {
    pub fn begin_reply(&mut self) {
        self.reply += 1;
    }

    fn namesakes_in_reply(&mut self, id: u64) -> &mut Namesakes {
        let namesakes = self.by_id.entry(id).or_default();
        if namesakes.reply != self.reply {
            *namesakes = Namesakes { reply: self.reply, settled: namesakes.settled, ..Namesakes::default() };
        }
        namesakes
    }

    /// Adds a call that a reply asks for.
    pub fn announce(&mut self, block: Value, step: NodeId, snapshot: &mut Snapshot) {
        let call = new_call(block.get("id"), block.get("name"), block.get("arguments").payload(), snapshot);
        let node = snapshot.add(Some(step), Span::unknown(Reason::NotStarted), Body::Call(call));
        self.namesakes_in_reply(block.get("id").hash()).announced.push_back(node);
    }

    /// The call with this id that is running now.
    pub fn running(&self, id: u64) -> Option<NodeId> {
        self.by_id.get(&id)?.started.front().copied()
    }

    /// The call with this id, when none is known to be running.
    pub fn nearest(&self, id: u64) -> Option<NodeId> {
        let namesakes = self.by_id.get(&id)?;
        namesakes.announced.front().copied().or(namesakes.settled)
    }
}

pub(super) fn new_call(id: Value, name: Value, arguments: crate::json::Text, snapshot: &mut Snapshot) -> Call {
    let name = name.word();
    Call { name: snapshot.name(&name), purpose: dsh_purpose(&name), id: id.text(), arguments, ..Call::default() }
}

impl Dsh {
    pub(super) fn start_call(&mut self, event: Event, snapshot: &mut Snapshot) {
        let (data, step) = (event.data, self.ledger.step(snapshot, event.turn(), event.step()));
        let call = new_call(data.get("callId"), data.get("name"), data.get("arguments").payload(), snapshot);
        let namesakes = self.calls.namesakes_in_reply(call.id.hash());
        forget_abandoned(&mut namesakes.started, snapshot);
        // With a line lost, the oldest announced call of this id may not be this one.
        let is_same = |node: &NodeId| {
            snapshot[*node]
                .call()
                .is_some_and(|other| other.name == call.name && other.arguments.raw() == call.arguments.raw())
        };
        let place = namesakes.announced.iter().take(64).position(is_same).unwrap_or(0);
        let announced = namesakes.announced.remove(place).filter(|node| snapshot[*node].links.parent == Some(step));
        let node = announced
            .unwrap_or_else(|| snapshot.add(Some(step), Span::unknown(Reason::NotStarted), Body::Call(call.clone())));
        snapshot.edit_call(node, |known| {
            (known.name, known.purpose) =
                if call.name.is_some() { (call.name, call.purpose) } else { (known.name.take(), known.purpose) };
            known.arguments = call.arguments.or(std::mem::take(&mut known.arguments));
        });
        snapshot.set_span(node, Span::started(event.time));
        if snapshot.is_over(step) {
            snapshot.abandon(node);
        }
        namesakes.started.push_back(node);
        self.calls.by_event.extend(event.sequence.map(|sequence| (sequence, node)));
    }

    pub(super) fn settle_call(&mut self, event: Event, snapshot: &mut Snapshot) {
        let message = event.data.get("message").or(event.data);
        let wrapped = message.get("content").only(Kind::List).first().only(Kind::Object);
        let result = if wrapped.get("type").is("tool-result") { wrapped } else { message };
        let id = message
            .get("source")
            .get("callId")
            .or(result.get("toolCallId"))
            .or(message.get("callId"))
            .or(event.data.get("callId"));
        let source = event.record.get("sourceEventSeqs").first();
        let source = source.only(Kind::List).first().or(source).only(Kind::Number).whole();
        let has_id =
            |node: &NodeId| !id.exists() || snapshot[*node].call().is_some_and(|call| call.id.hash() == id.hash());
        let named = source.and_then(|source| self.calls.by_event.get(&source).copied()).filter(has_id);
        let id_hash = named.and_then(|node| snapshot[node].call()).map_or(id.hash(), |call| call.id.hash());
        let namesakes = self.calls.by_id.entry(id_hash).or_default();
        if event.replaces()
            && let Some(node) = named.or(namesakes.settled)
        {
            self.calls.by_event.extend(event.sequence.map(|sequence| (sequence, node)));
            return snapshot
                .edit_call(node, |call| call.details_mut().replacement = parts(result.get("content")).collect());
        }
        let error = event.data.get("error").or(message.get("error"));
        // A result that names a start we never saw, or that never started, must not end a namesake that did start.
        let never_started = error.only(Kind::Object).get("code").is("TOOL_NOT_STARTED");
        let start_is_lost = source.is_some() && event.sequence.is_some();
        let started = namesakes.started.iter().position(|open| Some(*open) == named);
        let was_given_up = named.is_some_and(|node| snapshot[node].span.reason() == Some(Reason::NeverSettled));
        let known = match started {
            Some(place) => namesakes.started.remove(place),
            None if was_given_up => named,
            None if never_started => namesakes.announced.pop_front(),
            None if event.replaces() => None,
            None if start_is_lost => namesakes.announced.pop_front().or_else(|| namesakes.started.pop_front()),
            None => namesakes.started.pop_front().or_else(|| namesakes.announced.pop_front()),
        };
        let node =
            known.or_else(|| self.sub_calls.claim_missing_parent(id_hash, id.text(), snapshot)).unwrap_or_else(|| {
                // A pruned copy names the step of its original, which must not interrupt the one now open.
                let place = if event.replaces() {
                    self.ledger.here(snapshot)
                } else {
                    self.ledger.step(snapshot, event.turn(), event.step())
                };
                snapshot.add(Some(place), Span::ended(None), Body::Call(Call { id: id.text(), ..Call::default() }))
            });
        namesakes.settled = Some(node);
        self.calls.by_event.extend(event.sequence.map(|sequence| (sequence, node)));
        // A pruned copy whose original is not in the log was written long after the call ended.
        let end = event.time.filter(|_| !event.replaces());
        let span = settled_span(snapshot[node].span.start(), end, error);
        self.repairing |= span.reason() == Some(Reason::Repaired);
        self.close_call(node, span, snapshot);
        snapshot.edit_call(node, |call| {
            write_result(call, result.get("content"), result.get("isError").or(event.data.get("isError")), error)
        });
    }

    pub(super) fn close_call(&mut self, node: NodeId, span: Span, snapshot: &mut Snapshot) {
        // Nothing runs beneath a call that was given up on, and looking again would cost a deep chain its depth each time.
        let was_abandoned = snapshot[node].span.reason() == Some(Reason::NeverSettled);
        if snapshot[node].links.first_child.is_some() && self.sub_calls.any_open() && !was_abandoned {
            snapshot.abandon_beneath(node);
        }
        snapshot.set_span(node, span);
        self.true_times.apply_to(node, snapshot);
    }
}

/// Forgets the calls that were given up on, so that they cannot take the result of a namesake that starts now.
pub(super) fn forget_abandoned(open: &mut VecDeque<NodeId>, snapshot: &Snapshot) {
    let stale = open.iter().take_while(|node| snapshot[**node].span.reason() == Some(Reason::NeverSettled)).count();
    open.drain(..stale);
}

/// The span of a call whose result has this `error`.
pub(in crate::read) fn settled_span(start: Option<Instant>, end: Option<Instant>, error: Value) -> Span {
    match as_str(&error.only(Kind::Object).get("code").only(Kind::String).word()) {
        "ABORTED_BEFORE_DISPATCH" => {
            Span::Unknown { reason: Reason::NeverRan, start: None, end: Span::ended(end).end() }
        }
        "TOOL_NOT_STARTED" => Span::unknown(Reason::NeverRan),
        "TOOL_OUTCOME_UNKNOWN" => Span::started(start).cut_short(Reason::Repaired),
        _ => Span::between(start, end),
    }
}

pub(in crate::read) fn write_result(call: &mut Call, content: Value, is_error: Value, error: Value) {
    match sole_text(content) {
        Some(text) => call.result = text,
        None => call.set_results(parts(content)),
    }
    call.is_error = is_error.flag() || (error.exists() && !is_error.exists());
    call.set_exit_code(dsh_exit_code(
        call.details.as_ref().and_then(|details| details.more_results.last()).unwrap_or(&call.result),
    ));
    if error.exists() {
        let (details, fields) = (call.details_mut(), error.only(Kind::Object));
        details.error_name = fields.get("name").or(error.only(Kind::String)).payload();
        details.error_code = fields.get("code").payload();
    }
}
