//! The model's replies, and the request that each answers.

use super::state::{Claude, ClaudeReply, ClaudeReplyKey, ConversationLine};
use super::stream::is_stream_record;
use super::tokens::parse_usage;
use crate::hash::mix;
use crate::json::{JsonKind, Text, Value};
use crate::read::fields::parts;
use crate::read::transcript::{self, add_reply, add_upper_bounded};
use crate::snapshot::{Block, BlockKind, Body, Bound, NodeId, NoteKind, Snapshot, Span, Usage};

impl Claude {
    pub(super) fn read_reply(&mut self, line: ConversationLine, snapshot: &mut Snapshot) {
        let message = line.record.get("message");
        let is_synthetic = is_synthetic(message);
        if is_synthetic && first_text(message).raw() == b"No response requested." {
            self.note_resume(line, snapshot);
            return;
        }

        let request = self.find_or_begin_request(line, snapshot);
        match line.subagent {
            Some(index) => self.subagents[index].has_ended = is_final_answer(message),
            None => self.expects_call = message.get("stop_reason").is("tool_use"),
        }
        add_blocks(line, request, snapshot);
        snapshot.settle(request, line.time);
        self.set_last_time(line, line.time);
        if line.record.get("isApiErrorMessage").flag() || (is_synthetic && line.record.get("error").exists()) {
            snapshot.fail_request(request, first_text(message));
        }
        if message.get("stop_reason").is("max_tokens") {
            snapshot.edit_request(request, |request| request.reached_limit = true);
        }

        if is_synthetic {
            snapshot.mark_tokens_elsewhere(request);
        } else if is_stream_record(line.record) {
            self.defer_tokens_to_result(request, message.get("usage"));
        } else {
            self.count_tokens(request, message.get("usage"), snapshot);
        }
        self.read_content(message.get("content"), request, line, snapshot);
    }

    /// Content is a list of blocks, or one string.
    fn read_content(&mut self, content: Value, request: NodeId, line: ConversationLine, snapshot: &mut Snapshot) {
        let Some(parent) = snapshot[request].links.parent else { return };
        if content.kind() == JsonKind::String {
            add_text(content, request, parent, line, snapshot);
            return;
        }
        for block in content.only(JsonKind::List).items() {
            if block.kind() == JsonKind::String {
                add_text(block, request, parent, line, snapshot);
                continue;
            }
            match &*block.get("type").string() {
                "text" => add_text(block.get("text").or(block), request, parent, line, snapshot),
                "thinking" => {
                    let thinking = block.get("thinking").text();
                    snapshot.edit_request(request, |request| request.reasoning.extend(&thinking));
                }
                "tool_use" | "server_tool_use" | "mcp_tool_use" => {
                    if line.subagent.is_none() {
                        self.expects_call = false;
                    }
                    self.start_call(block, parent, line, snapshot);
                }
                kind if kind.ends_with("tool_result") => self.read_call_result(block, line, snapshot),
                _ => {}
            }
        }
    }

    /// The request that a line of a reply answers, begun here if this is the reply's first line.
    fn find_or_begin_request(&mut self, line: ConversationLine, snapshot: &mut Snapshot) -> NodeId {
        let message = line.record.get("message");
        let message_id = message.get("id").or(line.record.get("uuid")).hash();
        let key = ClaudeReplyKey { message_id, subagent: line.subagent };
        let request_id = line.record.get("requestId").hash();
        let input_tokens = parse_usage(message.get("usage")).map_or(0, Usage::total_input);
        let input_hash = mix(request_id, input_tokens);
        let user_lines_before = self.user_line_counts.get(&line.subagent).copied().unwrap_or(0);

        // A result can come between the lines of one reply. A gateway may give every reply one id, and then the
        // input has changed too.
        let request = if let Some(reply) = self.replies.get(&key)
            && (reply.user_lines_before == user_lines_before || reply.input_hash == input_hash)
        {
            reply.request
        } else {
            let model = if is_synthetic(message) { Text::default() } else { message.get("model").text() };
            let model_hash = model.hash();
            let request = self.begin_request(line, model, snapshot);
            self.awaiting_cost.entry(model_hash).or_default().push(request);
            self.start_at_send_time(request, line, snapshot);
            let response_id = line.record.get("message").get("id").hash();
            snapshot.edit_request(request, |request| request.response_id = Some(response_id));
            request
        };
        self.replies.insert(key, ClaudeReply { request, input_hash, user_lines_before });
        request
    }

    /// For a request that has only just been added.
    fn start_at_send_time(&mut self, request: NodeId, line: ConversationLine, snapshot: &mut Snapshot) {
        let reference = line.record.get("requestRef");
        let Some(send_time) = self.send_times.remove(&reference.hash()) else { return };
        if reference.exists() && Some(send_time) <= line.time {
            let node = snapshot.edit(request);
            node.span = Span::Running(send_time);
            node.bound = Bound::Exact;
        }
    }

    pub(super) fn begin_request(&mut self, line: ConversationLine, model: Text, snapshot: &mut Snapshot) -> NodeId {
        if let Some(index) = line.subagent {
            let subagent = &self.subagents[index];
            return add_upper_bounded(snapshot, subagent.parent, subagent.last_time, transcript::request_body(model));
        }
        self.take_command_as_prompt(snapshot);
        snapshot.about.awaits_reply = false;
        self.is_interrupted = false;
        if self.is_retrying
            && let Some(step) = self.main.tracker.open_step()
        {
            self.is_retrying = false;
            return add_upper_bounded(snapshot, step, self.main.last_stamp, transcript::request_body(model));
        }
        self.main.begin_reply(snapshot, model)
    }
}

/// A line is written as its block ends, so that block began when the reply's last line was written.
fn add_blocks(line: ConversationLine, request: NodeId, snapshot: &mut Snapshot) {
    let content = line.record.get("message").get("content").only(JsonKind::List);
    let span = snapshot[request].span;
    let mut start = span.end().or(span.start());
    snapshot.edit_request(request, |request| {
        request.effort = line.record.get("effort").only(JsonKind::String).text();
        for kind in content.items().filter_map(block_kind) {
            // Of several blocks on one line, only the first has a known start.
            request.blocks.push(Block { kind, start: start.take() });
        }
    });
}

fn block_kind(block: Value) -> Option<BlockKind> {
    match &*block.only(JsonKind::Object).get("type").string() {
        "text" => Some(BlockKind::Reply),
        "thinking" | "redacted_thinking" => Some(BlockKind::Reasoning),
        "tool_use" | "server_tool_use" | "mcp_tool_use" => Some(BlockKind::Call),
        _ => None,
    }
}

fn add_text(text: Value, request: NodeId, parent: NodeId, line: ConversationLine, snapshot: &mut Snapshot) {
    let parts = vec![text.payload()];
    if line.subagent.is_some() {
        let note = Body::note(NoteKind::Subagent, Text::default(), parts);
        snapshot.add(Some(parent), Span::ended(line.time), note);
    } else {
        add_reply(snapshot, request, parts, line.time);
    }
}

/// Whether Claude Code wrote a reply itself, with no model.
fn is_synthetic(message: Value) -> bool {
    message.get("model").is("<synthetic>")
}

fn first_text(message: Value) -> Text {
    parts(message.get("content")).next().unwrap_or_default()
}

/// Whether a line of a reply ends a subagent's work. A subagent that must answer in a given shape does so with a call.
fn is_final_answer(message: Value) -> bool {
    let mut blocks = message.get("content").only(JsonKind::List).items();
    let first_call = blocks.find(|block| block.only(JsonKind::Object).get("type").is("tool_use"));
    match first_call {
        Some(call) => call.get("name").is("StructuredOutput"),
        None => !message.get("stop_reason").is("tool_use"),
    }
}
