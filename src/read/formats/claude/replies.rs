//! The model's replies, and their tokens.

use super::state::{Claude, Line};
use crate::json::{Kind, Text, Value};
use crate::read::fields::parts;
use crate::read::transcript::{self, add_bound, add_reply};
use crate::snapshot::{Body, NodeId, NoteKind, Snapshot, Span, Usage};

impl Claude {
    pub(super) fn read_reply(&mut self, line: Line, snapshot: &mut Snapshot) {
        let (record, message) = (line.record, line.record.get("message"));
        let (content, is_made_up) = (message.get("content"), message.get("model").is("<synthetic>"));
        let first_text = || parts(content).next().unwrap_or_default();
        if is_made_up && first_text().raw() == b"No response requested." {
            return self.note_restart(line, snapshot);
        }
        let id = message.get("id").or(record.get("uuid")).hash();
        let request = self.requests.get(&id).copied().unwrap_or_else(|| {
            self.begin_request(line, if is_made_up { Text::default() } else { message.get("model").text() }, snapshot)
        });
        self.requests.insert(id, request);
        snapshot.settle(request, line.time);
        *self.last(line) = line.time;
        if record.get("isApiErrorMessage").flag() || (is_made_up && record.get("error").exists()) {
            snapshot.edit_request(request, |request| (request.failed, request.failure) = (true, first_text()));
        }
        // A stream's lines have only the count at the reply's start. Its `result` has the true ones.
        if !is_made_up && !is_of_stream(record) {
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
                "tool_use" | "server_tool_use" | "mcp_tool_use" => self.start_call(block, parent, line, snapshot),
                kind if kind.ends_with("tool_result") => self.settle_call(block, line, snapshot),
                _ => {}
            }
        }
    }

    pub(super) fn begin_request(&mut self, line: Line, model: Text, snapshot: &mut Snapshot) -> NodeId {
        if let Some(agent) = line.agent.map(|agent| &self.agents[agent]) {
            return add_bound(snapshot, agent.parent, agent.last, transcript::request(model));
        }
        self.take_command_as_prompt(snapshot);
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
        });
        // Other passes, such as an advisor's, are outside the reply's own counts.
        let is_apart = |pass: &Value| {
            pass.get("type").exists()
                && !pass.get("type").name().starts_with("message")
                && !pass.get("type").is("fallback_message")
        };
        for (place, pass) in passes().enumerate().filter(|(_, pass)| is_apart(pass)) {
            let (parent, own_model) =
                (snapshot[request].links.parent, snapshot[request].request().map(|request| request.model.clone()));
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

/// Whether a line is of `stream-json`. A transcript written at a terminal has `session_id` too, beside `sessionId`.
fn is_of_stream(record: Value) -> bool {
    record.get("session_id").exists() && !record.get("sessionId").exists()
}

pub(super) fn usage(usage: Value) -> Option<Usage> {
    let count = |name: &str| usage.get(name).whole().unwrap_or(0);
    usage.exists().then(|| Usage {
        input: count("input_tokens"),
        cache_read: count("cache_read_input_tokens"),
        cache_write: count("cache_creation_input_tokens"),
        cache_write_hour: usage.get("cache_creation").get("ephemeral_1h_input_tokens").whole().unwrap_or(0),
        output: count("output_tokens"),
        reasoning: 0,
    })
}
