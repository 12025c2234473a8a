//! What part a span plays in an agent's run, by the names that emitters give to operations.

use crate::json::{JsonKind, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum SpanRole {
    #[default]
    Other,
    Model,
    Tool,
    /// An agent or a chain, which wraps the work of others.
    Wrapper,
    /// The part of a tool's span in which it waited for a person's approval.
    Approval,
    /// The part of a tool's span in which it ran.
    Execution,
}

impl SpanRole {
    /// By the value of an attribute that names the operation.
    pub fn of_operation(operation: Value) -> Option<Self> {
        match &*operation.only(JsonKind::String).string() {
            "chat" | "text_completion" | "generate_content" | "embeddings" | "LLM" | "EMBEDDING" => Some(Self::Model),
            "execute_tool" | "retrieval" | "TOOL" | "RETRIEVER" | "tool" | "ai.toolCall" => Some(Self::Tool),
            "invoke_agent" | "invoke_workflow" | "create_agent" | "AGENT" | "CHAIN" | "agent" | "workflow" => {
                Some(Self::Wrapper)
            }
            name => Self::of_vercel_operation(name),
        }
    }

    /// Vercel's `ai.generateText` wraps each `ai.generateText.doGenerate`.
    fn of_vercel_operation(name: &str) -> Option<Self> {
        let function = name.strip_prefix("ai.")?;
        if function.contains(".do") { Some(Self::Model) } else { Some(Self::Wrapper) }
    }

    pub fn of_claude_code_span(span_name: Value) -> Option<Self> {
        let name = span_name.only(JsonKind::String).string();
        match name.strip_prefix("claude_code.")? {
            "interaction" => Some(Self::Wrapper),
            "llm_request" => Some(Self::Model),
            "tool" => Some(Self::Tool),
            "tool.blocked_on_user" => Some(Self::Approval),
            "tool.execution" => Some(Self::Execution),
            _ => None,
        }
    }
}
