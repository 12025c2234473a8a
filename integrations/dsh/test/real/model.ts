// A model on loopback that speaks OpenAI's streaming protocol, and answers PROGRAM_PROMPT with a program.

import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'

export const PROGRAM_PROMPT = 'Take four naps at once.'
export const NAPS = [900, 50, 100, 150]

const PROGRAM = `return await Promise.all([\n${NAPS.map(ms => `  tools.nap({ ms: ${ms} }),\n`).join('')}])`

interface Request {
  tools?: unknown[]
  messages: { role: string; content: unknown }[]
}

function answer({ tools, messages }: Request, callId: string): object {
  if (!tools?.length) return { content: 'Four naps' }
  const news = messages.slice(messages.findLastIndex(message => message.role === 'assistant') + 1)
  if (news.some(message => message.role === 'tool')) return { content: 'All four naps are over.' }
  if (!JSON.stringify(news).includes(PROGRAM_PROMPT)) return { content: 'Noted.' }
  const input = JSON.stringify({ code: PROGRAM, description: 'Take four naps in parallel' })
  return { tool_calls: [{ index: 0, id: callId, type: 'function', function: { name: 'run_code', arguments: input } }] }
}

export async function startModel(): Promise<{ url: string; close(): void }> {
  let requests = 0
  const server = createServer(async (request, response) => {
    const delta = answer((await json(request)) as Request, `call_${++requests}`)
    const chunks = [
      { choices: [{ index: 0, delta: { role: 'assistant', ...delta } }] },
      { choices: [{ index: 0, delta: {}, finish_reason: 'tool_calls' in delta ? 'tool_calls' : 'stop' }], usage: { prompt_tokens: 120, completion_tokens: 30 } },
    ]
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    response.end(`${chunks.map(chunk => `data: ${JSON.stringify(chunk)}\n\n`).join('')}data: [DONE]\n\n`)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close: () => server.close().closeAllConnections() }
}
