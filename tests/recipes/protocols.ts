// The scripted model's protocols, with fields that the SDKs read and the coding agents do not.

import { protocol as plainMessages } from '../agents/agents/claude-code/protocol.js'
import { protocol as plainResponses } from '../agents/agents/codex/protocol.js'
import { namedEvents } from '../agents/harness/model.js'
import type { Protocol } from '../agents/harness/scenario.js'

interface StreamEvent extends Record<string, unknown> {
  type: string
  item?: object
  response?: object
  message?: { usage: object }
  usage?: object
}

function parseEvents(stream: string): StreamEvent[] {
  const lines = stream.split('\n').filter(line => line.startsWith('data: '))
  return lines.map(line => JSON.parse(line.slice('data: '.length)))
}

/** The OpenAI Agents SDK takes the model and the output from the completed response. */
export const responses: Protocol = {
  ...plainResponses,
  events(answer, body, path) {
    const [opening, closing] = plainResponses.events(answer, body, path)
    const { model } = body as { model: string }
    const events = parseEvents(closing)
    const output = events.flatMap(event => event.item ?? [])
    for (const event of events) {
      if (event.type === 'response.completed') event.response = { ...event.response, model, output }
    }
    return [opening, namedEvents(...events)]
  },
}

/** LangChain takes all token counts from `message_delta`. */
export const messages: Protocol = {
  ...plainMessages,
  events(answer, body, path) {
    const [opening, closing] = plainMessages.events(answer, body, path)
    const [start] = parseEvents(opening)
    const events = parseEvents(closing)
    for (const event of events) {
      if (event.type === 'message_delta') event.usage = { ...start?.message?.usage, ...event.usage }
    }
    return [opening, namedEvents(...events)]
  },
}
