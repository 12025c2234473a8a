// OpenAI's Responses API.

import { namedEvents } from '../../harness/model.js'
import type { Answer, Protocol } from '../../harness/scenario.js'

interface Body {
  input: { type: string; role?: string }[]
  text?: { format?: object }
}

/** A tool in a namespace is written `namespace.name`. */
function callItem({ id, tool, input }: Answer['calls'][number]): object {
  if (typeof input === 'string') return { type: 'custom_tool_call', call_id: id, name: tool, input }
  const [name, namespace] = tool.split('.').reverse()
  return { type: 'function_call', call_id: id, namespace, name, arguments: JSON.stringify(input) }
}

export const protocol: Protocol<Body> = {
  tokens: ['input', 'cacheRead', 'output', 'reasoning'],

  prompts({ input, text }) {
    // Only the request for a title gives the answer a format.
    if (text?.format) return null
    return JSON.stringify(input.filter(({ type, role }) => role === 'user' || type === 'agent_message'))
  },

  events({ id, text, calls, tokens }) {
    const message = { type: 'message', id: `msg_${id}`, role: 'assistant' }
    const usage = {
      input_tokens: tokens.input + tokens.cacheRead,
      input_tokens_details: { cached_tokens: tokens.cacheRead },
      output_tokens: tokens.output,
      output_tokens_details: { reasoning_tokens: tokens.reasoning },
      total_tokens: tokens.input + tokens.cacheRead + tokens.output,
    }
    const opening = namedEvents(
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.added', item: { ...message, content: [] } },
      { type: 'response.output_text.delta', delta: text },
    )
    const items = [{ ...message, content: [{ type: 'output_text', text }] }, ...calls.map(callItem)]
    const closing = namedEvents(...items.map(item => ({ type: 'response.output_item.done', item })), {
      type: 'response.completed',
      response: { id, usage },
    })
    return [opening, closing]
  },
}
