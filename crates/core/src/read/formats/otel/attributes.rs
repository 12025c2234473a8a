//! What a span's attributes say of it, in the conventions of GenAI, OpenInference, OpenLLMetry, Vercel and Claude Code.

use super::counts::TokenAttributes;
use super::messages::{NumberedMessages, last_message_of, unwrapped};
use super::roles::SpanRole;
use crate::json::{Text, Value};
use crate::snapshot::{Length, Usage};

/// How many bytes of a value are read as a number.
const NUMBER_BYTES: usize = 40;

const INPUT_KEYS: [&str; 7] = [
    "gen_ai.tool.call.arguments",
    "gcp.vertex.agent.tool_call_args",
    "input.value",
    "ai.toolCall.args",
    "ai.toolCall.input",
    "traceloop.entity.input",
    "tool_arguments",
];
const OUTPUT_KEYS: [&str; 7] = [
    "gen_ai.tool.call.result",
    "gcp.vertex.agent.tool_response",
    "output.value",
    "ai.toolCall.result",
    "ai.toolCall.output",
    "traceloop.entity.output",
    "tool_response",
];
const INPUT_MESSAGE_PREFIXES: [&str; 2] = ["gen_ai.prompt.", "llm.input_messages."];
const OUTPUT_MESSAGE_PREFIXES: [&str; 2] = ["gen_ai.completion.", "llm.output_messages."];

#[derive(Default)]
pub(super) struct SpanAttributes {
    pub role: SpanRole,
    pub tool: Text,
    pub model: Text,
    /// The model that answered, where `model` may be an alias or a deployment.
    pub response_model: Text,
    pub provider: Text,
    pub first_token_wait: Option<Length>,
    /// The call's id, or the response's.
    pub id: Text,
    pub input: Text,
    pub output: Text,
    /// What the person last said.
    pub prompt: Vec<Text>,
    /// What the model answered.
    pub reply: Vec<Text>,
    pub usage: Option<Usage>,
    pub failed: bool,
    pub failure: Text,
    /// All the attributes, as logged.
    pub json: Text,
}

impl SpanAttributes {
    pub fn read(span_name: Value, list: Value) -> Self {
        let mut reader = AttributeReader::default();
        if list.items().next().is_some() {
            reader.attributes.json = list.json();
        }
        if let Some(role) = SpanRole::of_claude_code_span(span_name) {
            reader.attributes.role = role;
            reader.is_claude_code = true;
        }
        for attribute in list.items() {
            let key = attribute.get("key").string();
            reader.read(&key, unwrapped(attribute.get("value")));
        }
        reader.finish()
    }
}

/// Attributes come in any order, so this also holds those whose meaning depends on others.
#[derive(Default)]
struct AttributeReader {
    attributes: SpanAttributes,
    is_claude_code: bool,
    input_messages: NumberedMessages,
    output_messages: NumberedMessages,
    tokens: TokenAttributes,
    has_request_type: bool,
    /// The span has an attribute that only a tool's span has.
    has_tool_name: bool,
    /// The tool's name, if the span turns out to be a tool's.
    entity_name: Text,
    response_id: Text,
}

impl AttributeReader {
    fn read(&mut self, key: &str, value: Value) {
        let attributes = &mut self.attributes;
        match key {
            "gen_ai.operation.name" | "openinference.span.kind" | "traceloop.span.kind" | "ai.operationId" => {
                self.read_operation(value);
            }
            "llm.request.type" => self.has_request_type = true,
            "gen_ai.tool.name" | "ai.toolCall.name" => {
                attributes.tool = value.payload();
                self.has_tool_name = true;
            }
            "tool.name" => attributes.tool = value.payload(),
            "traceloop.entity.name" | "tool_name" => self.entity_name = value.payload(),
            "gen_ai.request.model" | "llm.model_name" | "ai.model.id" => attributes.model = value.payload(),
            "model" if attributes.model.is_empty() => attributes.model = value.payload(),
            "gen_ai.response.model" | "ai.response.model" => attributes.response_model = value.payload(),
            "gen_ai.response.time_to_first_chunk" | "gen_ai.client.operation.time_to_first_chunk" => {
                attributes.first_token_wait = seconds(value);
            }
            "gen_ai.provider.name" | "gen_ai.system" | "llm.provider" => attributes.provider = value.payload(),
            "gen_ai.response.id" | "ai.response.id" => self.response_id = value.payload(),
            "gen_ai.tool.call.id" | "tool.id" | "ai.toolCall.id" | "tool_use_id" => attributes.id = value.payload(),
            "gen_ai.input.messages" | "ai.prompt.messages" => attributes.prompt = last_message_of(value, "user"),
            "gen_ai.output.messages" => attributes.reply = last_message_of(value, "assistant"),
            "ai.response.text" | "ai.response.object" => attributes.reply = as_parts(value),
            "error" if is_literal(value, "true") => attributes.failed = true,
            "otel.status_code" => attributes.failed |= value.is("ERROR"),
            "otel.status_description" | "error.type" => attributes.failure = value.payload(),
            "full_command" | "file_path" | "user_prompt" | "error" | "success" if self.is_claude_code => {
                self.read_claude_code(key, value);
            }
            _ if INPUT_KEYS.contains(&key) => attributes.input = value.payload(),
            _ if OUTPUT_KEYS.contains(&key) => attributes.output = value.payload(),
            _ => self.read_by_prefix(key, value),
        }
    }

    fn read_operation(&mut self, operation: Value) {
        if self.is_claude_code {
            return;
        }
        let Some(role) = SpanRole::of_operation(operation) else { return };
        // A wrapper's mark does not undo a more exact one.
        if role != SpanRole::Wrapper || self.attributes.role == SpanRole::Other {
            self.attributes.role = role;
        }
    }

    /// Reads the keys that could mean anything on another emitter's span.
    fn read_claude_code(&mut self, key: &str, value: Value) {
        let attributes = &mut self.attributes;
        match key {
            "full_command" | "file_path" if attributes.input.is_empty() => attributes.input = value.payload(),
            "user_prompt" if !value.is("<REDACTED>") => attributes.prompt = as_parts(value),
            "error" => attributes.failure = value.payload(),
            "success" => attributes.failed |= is_literal(value, "false"),
            _ => {}
        }
    }

    fn read_by_prefix(&mut self, key: &str, value: Value) {
        let strip_any = |prefixes: [&str; 2]| prefixes.into_iter().find_map(|prefix| key.strip_prefix(prefix));
        if let Some(rest) = strip_any(INPUT_MESSAGE_PREFIXES) {
            self.input_messages.read(rest, value);
        } else if let Some(rest) = strip_any(OUTPUT_MESSAGE_PREFIXES) {
            self.output_messages.read(rest, value);
        } else {
            self.tokens.read(key, value);
        }
    }

    fn finish(self) -> SpanAttributes {
        let mut attributes = self.attributes;
        if attributes.prompt.is_empty() {
            attributes.prompt = self.input_messages.last_from_person();
        }
        if attributes.reply.is_empty() {
            attributes.reply = self.output_messages.first();
        }
        attributes.model = attributes.response_model.clone().or(attributes.model);
        let is_request = self.has_request_type || attributes.role == SpanRole::Model || !attributes.model.is_empty();
        attributes.usage = self.tokens.usage(is_request);
        if attributes.role == SpanRole::Other {
            if self.has_request_type || attributes.usage.is_some() {
                attributes.role = SpanRole::Model;
            } else if self.has_tool_name {
                attributes.role = SpanRole::Tool;
            }
        }
        match attributes.role {
            SpanRole::Tool => attributes.tool = attributes.tool.or(self.entity_name),
            SpanRole::Model => attributes.id = self.response_id,
            _ => {}
        }
        attributes
    }
}

/// A value as a message's only part, unless it is empty.
fn as_parts(value: Value) -> Vec<Text> {
    let text = value.payload();
    if text.is_empty() { Vec::new() } else { vec![text] }
}

/// Whether a value is this JSON literal, bare or quoted.
fn is_literal(value: Value, literal: &str) -> bool {
    value.raw() == literal.as_bytes() || value.is(literal)
}

/// A whole number may be quoted.
fn seconds(value: Value) -> Option<Length> {
    let seconds: f64 = value.payload().start(NUMBER_BYTES).parse().ok()?;
    Length::from_fractional_milliseconds(seconds * 1e3)
}
