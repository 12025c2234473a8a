//! The model's requests and replies.

use super::state::{Copilot, Event, MAIN};
use crate::json::{Text, Value};
use crate::read::fields::parts;
use crate::read::transcript::add_reply;
use crate::snapshot::{Body, Bound, NodeId, NoteKind, Request, Snapshot, Span};

impl Copilot {
    /// A request that ends now, and began no earlier than the agent's last event.
    pub(super) fn add_request(&mut self, event: Event, snapshot: &mut Snapshot) -> NodeId {
        let request = self.add_timed_request(Span::between(self.agents[event.agent].last, event.time), event, snapshot);
        snapshot.edit(request).bound = Bound::AtMost;
        request
    }

    pub(super) fn add_timed_request(&mut self, span: Span, event: Event, snapshot: &mut Snapshot) -> NodeId {
        let place = self.working_place(event, snapshot);
        let agent = &mut self.agents[event.agent];
        let model = agent.model.clone();
        let reasoning = std::mem::take(&mut agent.reasoning);
        let request = Request { model, reasoning, ..Request::default() };
        let request = snapshot.add(Some(place), span, Body::Request(Box::new(request)));
        (agent.request, agent.is_asking) = (Some(request), false);
        self.untotalled.push(request);
        self.advance(event);
        request
    }

    /// Where an agent's requests and calls go. A step is begun if its start is not in the log.
    pub(super) fn working_place(&mut self, event: Event, snapshot: &mut Snapshot) -> NodeId {
        if event.agent == MAIN {
            if self.transcript.ledger.open_step().is_none() {
                self.wake(event, snapshot);
                self.transcript.begin_step(snapshot, self.transcript.last);
            }
            self.is_finished = false;
        }
        self.place(event, snapshot)
    }

    pub(super) fn read_reply(&mut self, event: Event, snapshot: &mut Snapshot) {
        let data = event.data;
        let agent = &mut self.agents[event.agent];
        let texts: Vec<Text> = parts(data.get("content")).collect();
        let is_from_model = !texts.is_empty()
            || ["model", "apiCallId", "outputTokens"].map(|key| data.get(key)).into_iter().any(Value::exists);
        if std::mem::take(&mut agent.was_notified) && !is_from_model {
            return;
        }
        agent.model = data.get("model").text().or(agent.model.clone());
        let request = agent.request.unwrap_or_else(|| self.add_request(event, snapshot));
        // One reply may be logged in several messages.
        if snapshot[request].bound == Bound::AtMost {
            snapshot.settle(request, event.time);
        }
        snapshot.edit_request(request, |request| {
            request.reasoning = data.get("reasoningText").text().or(request.reasoning.clone());
        });
        self.count_output(request, data.get("outputTokens"), snapshot);
        self.advance(event);
        if event.agent == MAIN {
            self.is_finished = data.get("toolRequests").items().next().is_none();
        }
        match self.agents[event.agent].parent {
            _ if texts.is_empty() => {}
            None => add_reply(snapshot, request, texts, event.time),
            parent => {
                snapshot.add(parent, Span::ended(event.time), Body::note(NoteKind::Subagent, Text::default(), texts));
            }
        }
    }

    pub(super) fn read_reasoning(&mut self, event: Event, snapshot: &mut Snapshot) {
        let agent = &mut self.agents[event.agent];
        let text = event.data.get("content").text();
        match agent.request {
            Some(request) => {
                snapshot.edit_request(request, |request| request.reasoning = request.reasoning.clone().or(text))
            }
            None => agent.reasoning.extend(&text),
        }
    }
}
