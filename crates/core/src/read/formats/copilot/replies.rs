//! The model's requests and replies.

use super::state::{Copilot, CopilotEvent};
use crate::json::{Text, Value};
use crate::read::fields::parts;
use crate::read::transcript::add_reply;
use crate::snapshot::{Block, Body, Bound, NodeId, NoteKind, Request, Snapshot, Span};

impl Copilot {
    /// Adds a request that ends now, and began no earlier than the agent's last event.
    pub(super) fn add_bounded_request(&mut self, event: CopilotEvent, snapshot: &mut Snapshot) -> NodeId {
        let span = Span::between(self.agents[event.agent].last_active, event.time);
        let request = self.add_request(span, event, snapshot);
        snapshot.edit(request).bound = Bound::AtMost;
        request
    }

    pub(super) fn add_request(&mut self, span: Span, event: CopilotEvent, snapshot: &mut Snapshot) -> NodeId {
        let agent = &mut self.agents[event.agent];
        let model = agent.model.clone();
        let reasoning = std::mem::take(&mut agent.early_reasoning);
        let effort = agent.effort.clone();
        let body = Body::Request(Box::new(Request { model, reasoning, effort, ..Request::default() }));
        let request = self.add_work(span, body, event, snapshot);
        let agent = &mut self.agents[event.agent];
        agent.request = Some(request);
        agent.awaits_reply = false;
        self.awaiting_total.push(request);
        self.mark_active(event);
        request
    }

    /// Adds a request or a call. A step is begun for it if the step's start is not in the log.
    pub(super) fn add_work(&mut self, span: Span, body: Body, event: CopilotEvent, snapshot: &mut Snapshot) -> NodeId {
        if event.is_from_main_agent() {
            if self.transcript.tracker.open_step().is_none() {
                self.begin_turn_if_idle(event, snapshot);
                self.transcript.begin_step(snapshot, self.transcript.last_stamp);
            }
            self.is_finished = false;
        }
        self.add_node(span, body, event, snapshot)
    }

    pub(super) fn read_reply(&mut self, event: CopilotEvent, snapshot: &mut Snapshot) {
        let data = event.data;
        let texts: Vec<Text> = parts(data.get("content")).collect();
        let is_from_model = !texts.is_empty() || has_model_fields(data);
        let agent = &mut self.agents[event.agent];
        let follows_notice = agent.was_notified;
        agent.was_notified = false;
        if follows_notice && !is_from_model {
            return;
        }
        agent.model = data.get("model").text().or(agent.model.clone());
        let request = match agent.request {
            Some(request) => request,
            None => self.add_bounded_request(event, snapshot),
        };
        // One reply may be logged in several messages.
        if snapshot[request].bound == Bound::AtMost {
            snapshot.settle(request, event.time);
        }
        let reasoning = data.get("reasoningText").text();
        snapshot.edit_request(request, |request| {
            if !reasoning.is_empty() {
                request.reasoning = reasoning;
            }
            if data.get("reasoningOpaque").exists() {
                request.blocks.push(Block::UNTIMED_REASONING);
            }
        });
        self.count_output(request, data.get("outputTokens"), snapshot);
        self.mark_active(event);
        if event.is_from_main_agent() {
            self.is_finished = data.get("toolRequests").items().next().is_none();
        }
        if !texts.is_empty() {
            self.add_reply_texts(request, texts, event, snapshot);
        }
    }

    /// What a subagent says is a note beneath its call.
    fn add_reply_texts(&self, request: NodeId, texts: Vec<Text>, event: CopilotEvent, snapshot: &mut Snapshot) {
        if let Some(launch) = self.agents[event.agent].parent {
            let note = Body::note(NoteKind::Subagent, Text::default(), texts);
            snapshot.add(Some(launch), Span::ended(event.time), note);
        } else {
            add_reply(snapshot, request, texts, event.time);
        }
    }

    pub(super) fn read_reasoning(&mut self, event: CopilotEvent, snapshot: &mut Snapshot) {
        let agent = &mut self.agents[event.agent];
        let text = event.data.get("content").text();
        let Some(request) = agent.request else {
            agent.early_reasoning.extend(&text);
            return;
        };
        snapshot.edit_request(request, |request| {
            if request.reasoning.is_empty() {
                request.reasoning = text;
            }
        });
    }
}

/// Whether a reply has a field that only a model's reply has.
fn has_model_fields(reply: Value) -> bool {
    ["model", "apiCallId", "outputTokens"].iter().any(|key| reply.get(key).exists())
}
