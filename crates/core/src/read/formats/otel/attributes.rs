//! What a span's attributes say of it, in the conventions of GenAI, OpenInference, OpenLLMetry, Vercel and Claude Code.

use super::counts::Counts;
use super::messages::{Numbered, last_said, unwrapped};
use crate::json::{Kind, Text, Value};
use crate::snapshot::{Length, Usage};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Sort {
    #[default]
    Plain,
    Model,
    Tool,
    /// An agent or a chain: it wraps the work of others.
    Wrapper,
    /// The part of a tool's span in which it waited for a person's leave.
    Approval,
    /// The part of a tool's span in which it ran.
    Execution,
}

#[derive(Default)]
pub(super) struct Attributes {
    pub sort: Sort,
    pub tool: Text,
    pub model: Text,
    /// The model that answered, where `model` may be an alias or a deployment.
    pub answered_by: Text,
    pub provider: Text,
    pub first_token_wait: Option<Length>,
    /// The call's id, or the response's.
    pub id: Text,
    pub input: Text,
    pub output: Text,
    /// What the person last said, and what the model answered.
    pub prompt: Vec<Text>,
    pub reply: Vec<Text>,
    pub usage: Option<Usage>,
    pub failed: bool,
    pub failure: Text,
    /// All of them, as logged.
    pub all: Text,
}

fn said(value: Value) -> Vec<Text> {
    Some(value.payload()).into_iter().filter(|text| !text.is_empty()).collect()
}

/// A whole number may be quoted.
fn seconds(value: Value) -> Option<Length> {
    let seconds: f64 = value.payload().start(40).parse().ok()?;
    Length::from_fractional_milliseconds(seconds * 1e3)
}

impl Attributes {
    pub fn read(span_name: Value, list: Value) -> Self {
        let all = if list.items().next().is_some() { list.json() } else { Text::default() };
        let mut found = Self { all, sort: claude_code_sort(span_name).unwrap_or_default(), ..Self::default() };
        let is_claude_code = found.sort != Sort::Plain;
        let mut inputs = Numbered::default();
        let mut outputs = Numbered::default();
        let mut counts = Counts::default();
        let mut is_request = false;
        let mut names_tool = false;
        let mut entity = Text::default();
        let mut response = Text::default();
        for attribute in list.items() {
            let key = attribute.get("key").name();
            let value = unwrapped(attribute.get("value"));
            names_tool |= matches!(&*key, "gen_ai.tool.name" | "ai.toolCall.name");
            match &*key {
                "gen_ai.operation.name" | "openinference.span.kind" | "traceloop.span.kind" | "ai.operationId" => {
                    // A wrapper's mark does not undo a more exact one.
                    let is_exacter = |sort: &Sort| *sort != Sort::Wrapper || found.sort == Sort::Plain;
                    found.sort = sort(value).filter(|sort| !is_claude_code && is_exacter(sort)).unwrap_or(found.sort);
                }
                "llm.request.type" => is_request = true,
                "gen_ai.tool.name" | "tool.name" | "ai.toolCall.name" => found.tool = value.payload(),
                "traceloop.entity.name" | "tool_name" => entity = value.payload(),
                "gen_ai.request.model" | "llm.model_name" | "ai.model.id" => found.model = value.payload(),
                "model" => found.model = found.model.or(value.payload()),
                "gen_ai.response.model" | "ai.response.model" => found.answered_by = value.payload(),
                "gen_ai.response.time_to_first_chunk" => found.first_token_wait = seconds(value),
                "gen_ai.provider.name" | "gen_ai.system" | "llm.provider" => found.provider = value.payload(),
                "gen_ai.response.id" | "ai.response.id" => response = value.payload(),
                "gen_ai.tool.call.id" | "tool.id" | "ai.toolCall.id" | "tool_use_id" => found.id = value.payload(),
                "gen_ai.tool.call.arguments"
                | "gcp.vertex.agent.tool_call_args"
                | "input.value"
                | "ai.toolCall.args"
                | "ai.toolCall.input"
                | "traceloop.entity.input"
                | "tool_arguments" => found.input = value.payload(),
                "full_command" | "file_path" if is_claude_code => found.input = found.input.or(value.payload()),
                "gen_ai.tool.call.result"
                | "gcp.vertex.agent.tool_response"
                | "output.value"
                | "ai.toolCall.result"
                | "ai.toolCall.output"
                | "traceloop.entity.output"
                | "tool_response" => found.output = value.payload(),
                "gen_ai.input.messages" | "ai.prompt.messages" => found.prompt = last_said(value, "user"),
                "user_prompt" if is_claude_code && !value.is("<REDACTED>") => found.prompt = said(value),
                "gen_ai.output.messages" => found.reply = last_said(value, "assistant"),
                "ai.response.text" | "ai.response.object" => found.reply = said(value),
                "error" if value.raw() == b"true" || value.is("true") => found.failed = true,
                "error" if is_claude_code => found.failure = value.payload(),
                "success" if is_claude_code => found.failed |= value.raw() == b"false" || value.is("false"),
                "otel.status_code" => found.failed |= value.is("ERROR"),
                "otel.status_description" | "error.type" => found.failure = value.payload(),
                key => {
                    let after = |prefixes: [&str; 2]| prefixes.into_iter().find_map(|prefix| key.strip_prefix(prefix));
                    if let Some(rest) = after(["gen_ai.prompt.", "llm.input_messages."]) {
                        inputs.read(rest, value);
                    } else if let Some(rest) = after(["gen_ai.completion.", "llm.output_messages."]) {
                        outputs.read(rest, value);
                    } else {
                        counts.read(key, value);
                    }
                }
            }
        }
        if found.prompt.is_empty() {
            found.prompt = inputs.last_from_person();
        }
        if found.reply.is_empty() {
            found.reply = outputs.first();
        }
        found.model = found.answered_by.clone().or(found.model);
        found.usage = counts.usage(is_request || found.sort == Sort::Model || !found.model.is_empty());
        found.sort = match found.sort {
            Sort::Plain if is_request || found.usage.is_some() => Sort::Model,
            Sort::Plain if names_tool => Sort::Tool,
            sort => sort,
        };
        match found.sort {
            Sort::Tool => found.tool = found.tool.or(entity),
            Sort::Model => found.id = response,
            _ => {}
        }
        found
    }
}

fn sort(value: Value) -> Option<Sort> {
    Some(match &*value.only(Kind::String).name() {
        "chat" | "text_completion" | "generate_content" | "embeddings" | "LLM" | "EMBEDDING" => Sort::Model,
        "execute_tool" | "retrieval" | "TOOL" | "RETRIEVER" | "tool" | "ai.toolCall" => Sort::Tool,
        "invoke_agent" | "invoke_workflow" | "create_agent" | "AGENT" | "CHAIN" | "agent" | "workflow" => Sort::Wrapper,
        // Vercel's `ai.generateText` wraps each `ai.generateText.doGenerate`.
        name if name.strip_prefix("ai.")?.contains(".do") => Sort::Model,
        _ => Sort::Wrapper,
    })
}

fn claude_code_sort(span_name: Value) -> Option<Sort> {
    Some(match span_name.only(Kind::String).name().strip_prefix("claude_code.")? {
        "interaction" => Sort::Wrapper,
        "llm_request" => Sort::Model,
        "tool" => Sort::Tool,
        "tool.blocked_on_user" => Sort::Approval,
        "tool.execution" => Sort::Execution,
        _ => return None,
    })
}
