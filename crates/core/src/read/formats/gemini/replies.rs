//! The model's replies, and their tokens.

use super::calls::was_written_after_calls;
use super::content::texts_of;
use super::state::{Gemini, GeminiMessage};
use crate::json::{Encoding, Text, Value};
use crate::read::fields::work_id;
use crate::read::transcript::add_reply;
use crate::snapshot::{Body, Instant, NodeId, Snapshot, Usage};

impl Gemini {
    /// Reads each copy of a reply. The last copy has the whole.
    pub(super) fn read_reply(
        &mut self,
        message: Value,
        message_id: u64,
        time: Option<Instant>,
        entry: &mut GeminiMessage,
        snapshot: &mut Snapshot,
    ) {
        let texts = texts_of(message);
        let usage = parse_usage(message.get("tokens"));
        let reasoning = reasoning_of(message);
        let has_only_calls = texts.is_empty() && usage.is_none() && reasoning.is_empty();
        let request = if let Some(request) = entry.node {
            request
        } else if !was_written_after_calls(message, time) {
            self.add_request(time, time, snapshot)
        } else if has_only_calls && let Some(request) = self.last_request_without_calls(snapshot) {
            // If a notice came between a reply and the end of its calls, the calls get a message of their own.
            request
        } else {
            // The reply was stamped after its calls had run, so nothing shows when it ended.
            self.add_request(None, time, snapshot)
        };
        entry.node = Some(request);

        if snapshot[request].work_id().is_none() {
            snapshot.set_work_id(request, work_id(message.get("id"), time));
        }
        snapshot.edit_request(request, |request| {
            request.model = message.get("model").text().or(request.model.clone());
            request.provider = "google".into();
            request.usage = usage.or(request.usage);
            request.reasoning = reasoning.or(request.reasoning.clone());
        });
        if !texts.is_empty() {
            if let Some(text_node) = entry.text_node {
                snapshot.edit(text_node).body = Body::reply(texts, Some(request));
            } else {
                entry.text_node = Some(NodeId::from_index(snapshot.len()));
                add_reply(snapshot, request, texts, time);
            }
        }
        self.read_calls(message.get("toolCalls"), message_id, request, snapshot);
    }

    /// The last request, if it is the last step's and that step does not end in calls.
    fn last_request_without_calls(&self, snapshot: &Snapshot) -> Option<NodeId> {
        let request = self.last_request?;
        let step = snapshot[request].links.parent?;
        let last_child = snapshot[step].links.last_child?;
        let is_last_step = Some(step) == self.transcript.tracker.last_step();
        (is_last_step && snapshot[last_child].call().is_none()).then_some(request)
    }

    /// Adds a request that has ended, in a step of its own.
    pub(super) fn add_request(
        &mut self,
        end: Option<Instant>,
        written_at: Option<Instant>,
        snapshot: &mut Snapshot,
    ) -> NodeId {
        self.take_command_as_prompt(snapshot);
        let request = self.transcript.begin_reply(snapshot, Text::default());
        snapshot.settle(request, end);
        self.extend_turn_to(written_at);
        self.last_request = Some(request);
        self.compaction = None;
        request
    }
}

fn reasoning_of(message: Value) -> Text {
    let mut lines = Vec::new();
    for thought in message.get("thoughts").items() {
        lines.push(thought.get("subject").text());
        lines.push(thought.get("description").text());
    }
    // The lines are joined undecoded, so the break between them is an escape too.
    let raw_lines: Vec<&[u8]> = lines.iter().filter(|line| !line.is_empty()).map(Text::raw).collect();
    Text::owned(raw_lines.join(b"\\n".as_slice()), Encoding::Escaped)
}

/// `input` has the cached tokens in it. The thoughts, and what the provider's own tools read, are counted apart.
fn parse_usage(tokens: Value) -> Option<Usage> {
    if !tokens.exists() {
        return None;
    }
    let count = |name: &str| tokens.get(name).whole().unwrap_or(0);
    Some(Usage {
        input: count("input").saturating_sub(count("cached")).saturating_add(count("tool")),
        cache_read: count("cached"),
        output: count("output").saturating_add(count("thoughts")),
        reasoning: count("thoughts"),
        ..Usage::default()
    })
}
