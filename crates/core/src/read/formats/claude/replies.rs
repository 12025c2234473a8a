//! The model's replies, and their tokens.

use super::cost::billing;
use super::state::{Claude, Line, Reply, is_of_stream};
use crate::hash::mix;
use crate::json::{Kind, Text, Value};
use crate::read::fields::parts;
use crate::read::transcript::{self, add_bound, add_reply};
use crate::snapshot::{Body, Bound, NodeId, NoteKind, ServiceTier, Snapshot, Span, Usage};

impl Claude {
    pub(super) fn read_reply(&mut self, line: Line, snapshot: &mut Snapshot) {
        let record = line.record;
        let message = line.record.get("message");
        let content = message.get("content");
        let is_made_up = message.get("model").is("<synthetic>");
        let first_text = || parts(content).next().unwrap_or_default();
        if is_made_up && first_text().raw() == b"No response requested." {
            return self.note_restart(line, snapshot);
        }
        let request = self.request_of(line, is_made_up, snapshot);
        match line.agent {
            Some(agent) => self.agents[agent].has_ended = is_answer(message),
            None => self.promises_call = message.get("stop_reason").is("tool_use"),
        }
        snapshot.settle(request, line.time);
        *self.last(line) = line.time;
        if record.get("isApiErrorMessage").flag() || (is_made_up && record.get("error").exists()) {
            snapshot.edit_request(request, |request| (request.failed, request.failure) = (true, first_text()));
        }
        if message.get("stop_reason").is("max_tokens") {
            snapshot.edit_request(request, |request| request.reached_limit = true);
        }
        // A stream's lines have only the count at the reply's start. Its `result` has the true ones.
        if is_made_up {
            snapshot.mark_tokens_elsewhere(request);
        } else if is_of_stream(record) {
            self.untotalled.push(request);
            let billing = billing(message.get("usage"));
            if billing.tier != ServiceTier::Standard || billing.is_regional {
                self.untotalled_billing = billing;
            }
        } else {
            self.count_tokens(request, message.get("usage"), snapshot);
        }
        let Some(parent) = snapshot[request].links.parent else { return };
        for block in
            content.only(Kind::List).items().chain(Some(content.only(Kind::String)).filter(|text| text.exists()))
        {
            let kind = if block.kind() == Kind::String { "text".into() } else { block.get("type").name() };
            match &*kind {
                "text" => {
                    let text = vec![block.only(Kind::Object).get("text").or(block).payload()];
                    if line.agent.is_some() {
                        snapshot.add(
                            Some(parent),
                            Span::ended(line.time),
                            Body::note(NoteKind::Subagent, Text::default(), text),
                        );
                    } else {
                        add_reply(snapshot, request, text, line.time);
                    }
                }
                "thinking" => {
                    snapshot.edit_request(request, |request| request.reasoning.extend(&block.get("thinking").text()))
                }
                "tool_use" | "server_tool_use" | "mcp_tool_use" => {
                    self.promises_call &= line.agent.is_some();
                    self.start_call(block, parent, line, snapshot);
                }
                kind if kind.ends_with("tool_result") => self.settle_call(block, line, snapshot),
                _ => {}
            }
        }
    }

    /// The request that a line of a reply is of, begun here if this is its first.
    fn request_of(&mut self, line: Line, is_made_up: bool, snapshot: &mut Snapshot) -> NodeId {
        let message = line.record.get("message");
        let key = (message.get("id").or(line.record.get("uuid")).hash(), line.agent);
        let input_counts =
            mix(line.record.get("requestId").hash(), usage(message.get("usage")).map_or(0, Usage::context));
        let inputs_before = self.inputs.get(&line.agent).copied().unwrap_or(0);
        // A result can come between the lines of one reply. A gateway may give every reply one id, and then the
        // input has changed too.
        let goes_on = |reply: &&Reply| reply.inputs_before == inputs_before || reply.input_counts == input_counts;
        let request = match self.replies.get(&key).filter(goes_on) {
            Some(reply) => reply.request,
            None => {
                let model = if is_made_up { Text::default() } else { message.get("model").text() };
                let model_hash = model.hash();
                let request = self.begin_request(line, model, snapshot);
                self.uncosted.entry(model_hash).or_default().push(request);
                self.start_when_sent(request, line, snapshot);
                request
            }
        };
        self.replies.insert(key, Reply { request, input_counts, inputs_before });
        request
    }

    /// For a request that has only just been added.
    fn start_when_sent(&mut self, request: NodeId, line: Line, snapshot: &mut Snapshot) {
        let reference = line.record.get("requestRef");
        let sent = self.sent.remove(&reference.hash()).filter(|_| reference.exists());
        if let Some(sent) = sent.filter(|sent| Some(*sent) <= line.time) {
            let node = snapshot.edit(request);
            node.span = Span::Running(sent);
            node.bound = Bound::Exact;
        }
    }

    pub(super) fn begin_request(&mut self, line: Line, model: Text, snapshot: &mut Snapshot) -> NodeId {
        if let Some(agent) = line.agent.map(|agent| &self.agents[agent]) {
            return add_bound(snapshot, agent.parent, agent.last, transcript::request(model));
        }
        self.take_command_as_prompt(snapshot);
        snapshot.about.awaits_reply = false;
        self.is_interrupted = false;
        match self.main.ledger.open_step().filter(|_| std::mem::take(&mut self.is_retrying)) {
            Some(step) => add_bound(snapshot, step, self.main.last, transcript::request(model)),
            None => self.main.begin_reply(snapshot, model),
        }
    }

    /// Each line of a reply repeats its usage, and the last has the whole.
    fn count_tokens(&mut self, request: NodeId, counts: Value, snapshot: &mut Snapshot) {
        let passes = || counts.get("iterations").only(Kind::List).items();
        let own = passes().filter(|pass| pass.get("type").is("message"));
        let largest_input = own.filter_map(usage).map(Usage::context).max();
        snapshot.edit_request(request, |request| {
            (request.usage, request.largest_input) = (usage(counts).or(request.usage), largest_input);
            if counts.exists() {
                request.billing = billing(counts);
            }
        });
        // Other passes, such as an advisor's, are outside the reply's own counts.
        let is_apart = |pass: &Value| {
            pass.get("type").exists()
                && !pass.get("type").name().starts_with("message")
                && !pass.get("type").is("fallback_message")
        };
        for (place, pass) in passes().enumerate().filter(|(_, pass)| is_apart(pass)) {
            let parent = snapshot[request].links.parent;
            let own_model = snapshot[request].request().map(|request| request.model.clone());
            let add = || {
                snapshot.add(
                    parent,
                    Span::ended(None),
                    Body::note(NoteKind::Usage, pass.get("type").text(), Vec::new()),
                )
            };
            let note = *self.side_usage.entry((request, place)).or_insert_with(add);
            snapshot.edit_note(note, |note| {
                (note.usage, note.model) = (usage(pass), pass.get("model").text().or(own_model.unwrap_or_default()))
            });
        }
    }
}

/// Whether a line of a reply ends a subagent's work. One that must answer in a given shape does so with a call.
fn is_answer(message: Value) -> bool {
    let mut blocks = message.get("content").only(Kind::List).items().map(|block| block.only(Kind::Object));
    match blocks.find(|block| block.get("type").is("tool_use")) {
        Some(call) => call.get("name").is("StructuredOutput"),
        None => !message.get("stop_reason").is("tool_use"),
    }
}

pub(super) fn usage(usage: Value) -> Option<Usage> {
    let count = |name: &str| usage.get(name).whole().unwrap_or(0);
    usage.exists().then(|| Usage {
        input: count("input_tokens"),
        cache_read: count("cache_read_input_tokens"),
        cache_write: count("cache_creation_input_tokens"),
        cache_write_hour: usage.get("cache_creation").get("ephemeral_1h_input_tokens").whole().unwrap_or(0),
        output: count("output_tokens"),
        reasoning: usage.get("output_tokens_details").get("thinking_tokens").whole().unwrap_or(0),
    })
}
