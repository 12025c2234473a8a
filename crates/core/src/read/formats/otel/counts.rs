//! Token counts, in every emitter's spelling.

use crate::json::Value;
use crate::snapshot::Usage;

const PREFIXES: [&str; 4] = ["gen_ai.usage.", "llm.token_count.", "llm.usage.", "ai.usage."];

/// The names of input, cache reads, cache writes, output and reasoning. All but input and output can be under `details.`.
const SPELLINGS: [&[&str]; 5] = [
    &["input_tokens", "prompt_tokens", "prompt", "inputTokens", "promptTokens", "tokens"],
    &[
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
    ],
    &[
        "cache_creation.input_tokens",
        "cache_creation_input_tokens",
        "cache_creation_tokens",
        "cache_write.input_tokens",
        "cache_write_input_tokens",
        "cache_write_tokens",
        "input_tokens.cache_write",
        "prompt_details.cache_write",
        "inputTokenDetails.cacheWriteTokens",
    ],
    &["output_tokens", "completion_tokens", "completion", "outputTokens", "completionTokens"],
    &[
        "reasoning.output_tokens",
        "reasoning_tokens",
        "thoughts_tokens",
        "output_tokens.reasoning",
        "completion_details.reasoning",
        "reasoningTokens",
        "outputTokenDetails.reasoningTokens",
    ],
];
const INPUT: usize = 0;
const OUTPUT: usize = 3;

#[derive(Default)]
pub(super) struct Counts {
    prefixed: [Option<u64>; 5],
    /// Claude Code's, whose input leaves out the cache.
    bare: [Option<u64>; 5],
}

impl Counts {
    pub fn read(&mut self, key: &str, value: Value) {
        let (counts, name) = match PREFIXES.iter().find_map(|prefix| key.strip_prefix(prefix)) {
            Some(name) => (&mut self.prefixed, name),
            None if key.ends_with("_tokens") && value.payload().raw().iter().all(u8::is_ascii_digit) => {
                (&mut self.bare, key)
            }
            None => return,
        };
        let detail = name.strip_prefix("details.");
        let place = SPELLINGS.iter().position(|names| names.contains(&detail.unwrap_or(name)));
        if let Some(place) = place.filter(|place| detail.is_none() || ![INPUT, OUTPUT].contains(place)) {
            counts[place] = counts[place].max(value.whole_or_quoted());
        }
    }

    /// Bare names could mean anything, so they count only on a span that is known to be a model request.
    pub fn usage(&self, is_request: bool) -> Option<Usage> {
        let bare = if is_request { self.bare } else { [None; 5] };
        let counts: [Option<u64>; 5] = std::array::from_fn(|place| self.prefixed[place].or(bare[place]));
        let [input, cache_read, cache_write, output, reasoning] = counts.map(Option::unwrap_or_default);
        // An input that is less than the cached tokens cannot include them.
        let uncached = self.prefixed[INPUT].and_then(|all| all.checked_sub(cache_read.saturating_add(cache_write)));
        let input = uncached.unwrap_or(input);
        let usage = Usage { input, cache_read, cache_write, output, reasoning, ..Usage::default() };
        counts.iter().any(Option::is_some).then_some(usage)
    }
}
