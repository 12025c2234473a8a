// OpenAI's chat completions, as DeepSeek serves them.

import type { Protocol } from '../../harness/scenario.js'

interface Body {
  tools?: unknown[]
  messages: { role: string }[]
}

const chunk = (delta: object, finish_reason?: string, usage?: object) =>
  `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }], usage })}\n\n`

export const protocol: Protocol<Body> = {
  tokens: ['input', 'cacheRead', 'output', 'reasoning'],

  prompts: ({ tools, messages }) =>
    tools?.length ? JSON.stringify(messages.filter(({ role }) => role === 'user')) : null,

  events({ text, calls, tokens }) {
    const usage = {
      prompt_tokens: tokens.input + tokens.cacheRead,
      prompt_cache_hit_tokens: tokens.cacheRead,
      completion_tokens: tokens.output,
      completion_tokens_details: { reasoning_tokens: tokens.reasoning },
    }
    const made = calls.map(({ id, tool, input }, index) =>
      chunk({
        tool_calls: [{ index, id, type: 'function', function: { name: tool, arguments: JSON.stringify(input) } }],
      }),
    )
    return [
      chunk({ role: 'assistant', content: text }),
      `${made.join('')}${chunk({}, calls.length > 0 ? 'tool_calls' : 'stop', usage)}data: [DONE]\n\n`,
    ]
  },
}
