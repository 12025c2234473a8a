//! What a span's GenAI or OpenInference attributes say of it.

use crate::json::{Kind, Skim, Text, Value};
use crate::snapshot::Usage;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Sort {
    #[default]
    Plain,
    Model,
    Tool,
    /// An agent or a chain: it wraps the work of others.
    Wrapper,
}

#[derive(Default)]
pub(super) struct Attributes {
    pub sort: Sort,
    /// The tool's name, or the model's.
    pub tool: Text,
    pub model: Text,
    pub call_id: Text,
    pub input: Text,
    pub output: Text,
    /// What the person last said, and what the model answered.
    pub prompt: Text,
    pub reply: Text,
    pub usage: Option<Usage>,
    pub failed: bool,
    pub failure: Text,
    /// All of them, as logged.
    pub all: Text,
}

impl Attributes {
    pub fn read(list: Value) -> Self {
        let mut found =
            Self { all: if list.items().next().is_some() { list.json() } else { Text::default() }, ..Self::default() };
        // Numbered messages, whose attributes come in any order: who wrote each, and its text.
        let (mut from_person, mut contents, mut is_request) = (Vec::new(), Vec::new(), false);
        for attribute in list.items() {
            // OTLP wraps a value in an object that names its type. Jaeger does not.
            let (key, wrapped) = (attribute.get("key").name(), attribute.get("value"));
            let value = wrapped.only(Kind::Object).fields().next().unwrap_or(wrapped);
            match &*key {
                "gen_ai.operation.name" | "openinference.span.kind" => found.sort = sort(value).unwrap_or(found.sort),
                "llm.request.type" => is_request = true,
                "gen_ai.tool.name" | "tool.name" => found.tool = value.payload(),
                "gen_ai.request.model" | "llm.model_name" => found.model = value.payload(),
                "gen_ai.tool.call.id" | "tool.id" => found.call_id = value.payload(),
                "gen_ai.tool.call.arguments" | "gcp.vertex.agent.tool_call_args" | "input.value" => {
                    found.input = value.payload()
                }
                "gen_ai.tool.call.result" | "gcp.vertex.agent.tool_response" | "output.value" => {
                    found.output = value.payload()
                }
                "gen_ai.completion.0.content" | "llm.output_messages.0.message.content" => {
                    found.reply = value.payload()
                }
                "gen_ai.input.messages" => found.prompt = last_text(value, "user"),
                "gen_ai.output.messages" => found.reply = last_text(value, "assistant"),
                "error" => found.failed |= value.raw() == b"true" || value.is("true"),
                "otel.status_code" => found.failed |= value.is("ERROR"),
                "otel.status_description" | "error.type" => found.failure = value.payload(),
                _ => match numbered_message(&key) {
                    Some((number, true)) if value.is("user") => from_person.push(number),
                    Some((number, false)) => contents.push((number, value)),
                    _ => found.count(&key, value),
                },
            }
        }
        let last = contents.into_iter().find(|(number, _)| Some(number) == from_person.iter().max());
        found.prompt = found.prompt.or(last.map(|(_, text)| text.payload()).unwrap_or_default());
        if let Some(usage) = &mut found.usage {
            usage.input = usage.input.saturating_sub(usage.cache_read).saturating_sub(usage.cache_write);
        }
        if found.sort == Sort::Plain && (is_request || found.usage.is_some()) {
            found.sort = Sort::Model;
        }
        found
    }

    fn count(&mut self, key: &str, value: Value) {
        let Some(name) = key.strip_prefix("gen_ai.usage.").or(key.strip_prefix("llm.token_count.")) else { return };
        let mut usage = self.usage.unwrap_or_default();
        let count = match name {
            "input_tokens" | "prompt_tokens" | "prompt" => &mut usage.input,
            "output_tokens" | "completion_tokens" | "completion" => &mut usage.output,
            "cache_read.input_tokens" | "cache_read_input_tokens" | "prompt_details.cache_read" => {
                &mut usage.cache_read
            }
            "cache_creation.input_tokens" | "cache_creation_input_tokens" | "prompt_details.cache_write" => {
                &mut usage.cache_write
            }
            "reasoning.output_tokens" | "reasoning_tokens" | "completion_details.reasoning" => &mut usage.reasoning,
            _ => return,
        };
        *count = value.whole_or_quoted().unwrap_or(0);
        self.usage = Some(usage);
    }
}

fn sort(value: Value) -> Option<Sort> {
    Some(match &*value.only(Kind::String).name() {
        "chat" | "text_completion" | "generate_content" | "embeddings" | "LLM" | "EMBEDDING" => Sort::Model,
        "execute_tool" | "retrieval" | "TOOL" | "RETRIEVER" => Sort::Tool,
        "invoke_agent" | "invoke_workflow" | "create_agent" | "AGENT" | "CHAIN" => Sort::Wrapper,
        _ => return None,
    })
}

/// The number of the input message that a key is about, and whether it gives the role rather than the content.
fn numbered_message(key: &str) -> Option<(i32, bool)> {
    let rest = key.strip_prefix("gen_ai.prompt.").or(key.strip_prefix("llm.input_messages."))?;
    let is_role = rest.ends_with(".role");
    Some((crate::read::fields::leading_number(rest.as_bytes())?, is_role))
        .filter(|_| is_role || rest.ends_with(".content"))
}

/// The last text that a role has in a list of messages, which is JSON inside a string.
fn last_text(messages: Value, role: &str) -> Text {
    let Some(skim) = Skim::of(&messages.payload()) else { return Text::default() };
    let parts = skim
        .root()
        .items()
        .filter(|message| message.get("role").is(role))
        .flat_map(|message| message.get("parts").items());
    parts.filter(|part| part.get("type").is("text")).last().map(|part| part.get("content").text()).unwrap_or_default()
}
