// Anthropic's Messages API.

import { namedEvents } from '../../harness/model.js'
import type { Protocol } from '../../harness/scenario.js'

interface Body {
  model: string
  tools?: unknown[]
  messages: { role: string; content: string | { text?: string }[] }[]
}

export const protocol: Protocol<Body> = {
  tokens: ['input', 'cacheRead', 'cacheWrite', 'output'],

  prompts({ tools, messages }) {
    if (!tools?.length) return null
    const contents = messages.filter(({ role }) => role === 'user').map(({ content }) => content)
    return contents
      .flatMap(content => (typeof content === 'string' ? content : content.map(block => block.text)))
      .join('\n')
  },

  events({ id, text, calls, tokens }, { model }) {
    const usage = {
      input_tokens: tokens.input,
      cache_read_input_tokens: tokens.cacheRead,
      cache_creation_input_tokens: tokens.cacheWrite,
      output_tokens: 1,
    }
    const opening = namedEvents(
      {
        type: 'message_start',
        message: { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [], stop_reason: null, usage },
      },
      { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
      { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } },
    )
    const closing = namedEvents(
      { type: 'content_block_stop', index: 0 },
      ...calls.flatMap((call, place) => [
        {
          type: 'content_block_start',
          index: place + 1,
          content_block: { type: 'tool_use', id: call.id, name: call.tool, input: {} },
        },
        {
          type: 'content_block_delta',
          index: place + 1,
          delta: { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
        },
        { type: 'content_block_stop', index: place + 1 },
      ]),
      {
        type: 'message_delta',
        delta: { stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn' },
        usage: { output_tokens: tokens.output },
      },
      { type: 'message_stop' },
    )
    return [opening, closing]
  },
}
