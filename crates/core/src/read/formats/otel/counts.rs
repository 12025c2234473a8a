//! Token counts, in every emitter's spelling.

use crate::json::Value;
use crate::snapshot::Usage;

const PREFIXES: [&str; 4] = ["gen_ai.usage.", "llm.token_count.", "llm.usage.", "ai.usage."];

const INPUT_NAMES: &[&str] = &["input_tokens", "prompt_tokens", "prompt", "inputTokens", "promptTokens", "tokens"];
const OUTPUT_NAMES: &[&str] = &["output_tokens", "completion_tokens", "completion", "outputTokens", "completionTokens"];
const CACHE_READ_NAMES: &[&str] = &[
    "cache_read.input_tokens",
    "cache_read_input_tokens",
    "cache_read_tokens",
    "cached_tokens",
    "cached_input_tokens",
    "cached_content_tokens",
    "input_tokens.cached",
    "prompt_details.cache_read",
    "cachedInputTokens",
    "inputTokenDetails.cacheReadTokens",
];
const CACHE_WRITE_NAMES: &[&str] = &[
    "cache_creation.input_tokens",
    "cache_creation_input_tokens",
    "cache_creation_tokens",
    "cache_write.input_tokens",
    "cache_write_input_tokens",
    "cache_write_tokens",
    "input_tokens.cache_write",
    "prompt_details.cache_write",
    "inputTokenDetails.cacheWriteTokens",
];
const REASONING_NAMES: &[&str] = &[
    "reasoning.output_tokens",
    "reasoning_tokens",
    "thoughts_tokens",
    "output_tokens.reasoning",
    "completion_details.reasoning",
    "reasoningTokens",
    "outputTokenDetails.reasoningTokens",
];

/// The counts that a span gives. `None` for one that it does not.
#[derive(Clone, Copy, Default, PartialEq)]
struct SpanTokenCounts {
    input: Option<u64>,
    cache_read: Option<u64>,
    cache_write: Option<u64>,
    output: Option<u64>,
    reasoning: Option<u64>,
}

impl SpanTokenCounts {
    /// Of two spellings of one count, the larger is kept.
    fn read(&mut self, name: &str, value: Value) {
        // All but input and output can be under `details.`.
        let detail_name = name.strip_prefix("details.").unwrap_or(name);
        let count = if INPUT_NAMES.contains(&name) {
            &mut self.input
        } else if OUTPUT_NAMES.contains(&name) {
            &mut self.output
        } else if CACHE_READ_NAMES.contains(&detail_name) {
            &mut self.cache_read
        } else if CACHE_WRITE_NAMES.contains(&detail_name) {
            &mut self.cache_write
        } else if REASONING_NAMES.contains(&detail_name) {
            &mut self.reasoning
        } else {
            return;
        };
        *count = value.whole_or_quoted().max(*count);
    }

    fn or(self, other: Self) -> Self {
        Self {
            input: self.input.or(other.input),
            cache_read: self.cache_read.or(other.cache_read),
            cache_write: self.cache_write.or(other.cache_write),
            output: self.output.or(other.output),
            reasoning: self.reasoning.or(other.reasoning),
        }
    }
}

/// A span's attributes that count tokens.
#[derive(Default)]
pub(super) struct TokenAttributes {
    prefixed: SpanTokenCounts,
    /// Claude Code's counts, whose names have no prefix and whose input leaves out the cache.
    bare: SpanTokenCounts,
}

impl TokenAttributes {
    pub fn read(&mut self, key: &str, value: Value) {
        if let Some(name) = PREFIXES.iter().find_map(|prefix| key.strip_prefix(prefix)) {
            self.prefixed.read(name, value);
        } else if key.ends_with("_tokens") && value.payload().raw().iter().all(u8::is_ascii_digit) {
            self.bare.read(key, value);
        }
    }

    /// Bare names could mean anything, so they count only on a span that is known to be a model request.
    pub fn usage(&self, is_request: bool) -> Option<Usage> {
        let counts = if is_request { self.prefixed.or(self.bare) } else { self.prefixed };
        if counts == SpanTokenCounts::default() {
            return None;
        }
        let cache_read = counts.cache_read.unwrap_or(0);
        let cache_write = counts.cache_write.unwrap_or(0);
        let cached = cache_read.saturating_add(cache_write);
        // An input that is less than the cached tokens cannot include them.
        let uncached = self.prefixed.input.and_then(|input| input.checked_sub(cached));
        Some(Usage {
            input: uncached.or(counts.input).unwrap_or(0),
            cache_read,
            cache_write,
            output: counts.output.unwrap_or(0),
            reasoning: counts.reasoning.unwrap_or(0),
            ..Usage::default()
        })
    }
}
