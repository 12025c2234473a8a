//! The model's own calls. Ids repeat and can be empty, so a result is paired by its source event, or else in order.

use super::event::Event;
use super::fields::{new_call, settled_span, write_result};
use super::tools::{Tools, forget_abandoned};
use crate::json::Kind;
use crate::read::fields::parts;
use crate::read::ledger::Ledger;
use crate::snapshot::{Body, Call, NodeId, Reason, Snapshot, Span};

impl Tools {
    pub(super) fn start_call(&mut self, event: Event, ledger: &mut Ledger, snapshot: &mut Snapshot) {
        let data = event.data;
        let step = ledger.step(snapshot, event.turn(), event.step());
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
        self.launches.call_started(node, snapshot);
        self.calls.by_event.extend(event.sequence.map(|sequence| (sequence, node)));
    }

    pub(super) fn settle_call(&mut self, event: Event, ledger: &mut Ledger, snapshot: &mut Snapshot) {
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
                    ledger.here(snapshot)
                } else {
                    ledger.step(snapshot, event.turn(), event.step())
                };
                snapshot.add(Some(place), Span::ended(None), Body::Call(Call { id: id.text(), ..Call::default() }))
            });
        namesakes.settled = Some(node);
        self.calls.by_event.extend(event.sequence.map(|sequence| (sequence, node)));
        // A pruned copy whose original is not in the log was written long after the call ended.
        let end = event.time.filter(|_| !event.replaces());
        let span = settled_span(snapshot[node].span.start(), end, error);
        self.repairing |= span.reason() == Some(Reason::Repaired);
        let diffs = event.data.get("meta").only(Kind::Object).get("diffs").only(Kind::List);
        snapshot.edit_call(node, |call| {
            write_result(call, result.get("content"), result.get("isError").or(event.data.get("isError")), error);
            if diffs.items().next().is_some() {
                call.details_mut().changes = diffs.json();
            }
        });
        self.close_call(node, span, snapshot);
    }
}
