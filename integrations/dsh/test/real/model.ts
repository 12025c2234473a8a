// A model on loopback that speaks OpenAI's streaming protocol, and answers PROGRAM_PROMPT with a program.
// FAMILY_PROMPT starts a subagent, whose own subagent runs that program and then waits for `release`.

import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'

export const PROGRAM_PROMPT = 'Take four naps at once.'
export const NAPS = [900, 50, 100, 150]
export const FAMILY_PROMPT = 'Have a grandchild take naps.'

const CHILD_PROMPT = 'Have a child take naps.'
const HOLD = 'Then wait.'
const DELEGATIONS = { [FAMILY_PROMPT]: CHILD_PROMPT, [CHILD_PROMPT]: `${PROGRAM_PROMPT} ${HOLD}` }

const PROGRAM = `return await Promise.all([\n${NAPS.map(ms => `  tools.nap({ ms: ${ms} }),\n`).join('')}])`

interface Request {
  tools?: unknown[]
  messages: { role: string; content: unknown }[]
}

function answer({ tools, messages }: Request, callId: string): object {
  if (!tools?.length) return { content: 'Four naps' }
  const news = messages.slice(messages.findLastIndex(message => message.role === 'assistant') + 1)
  if (news.some(message => message.role === 'tool')) return { content: 'All four naps are over.' }
  const call = (name: string, input: object) => ({
    tool_calls: [{ index: 0, id: callId, type: 'function', function: { name, arguments: JSON.stringify(input) } }],
  })
  const [, prompt] = Object.entries(DELEGATIONS).find(([heard]) => JSON.stringify(news).includes(heard)) ?? []
  if (prompt) return call('subagent', { description: 'Delegate the naps', prompt, run_in_background: false })
  if (!JSON.stringify(news).includes(PROGRAM_PROMPT)) return { content: 'Noted.' }
  return call('run_code', { code: PROGRAM, description: 'Take four naps in parallel' })
}

function isHeld({ messages }: Request): boolean {
  return (
    messages.some(({ role }) => role === 'tool') &&
    messages.some(({ role, content }) => role === 'user' && JSON.stringify(content).includes(HOLD))
  )
}

export async function startModel(): Promise<{ url: string; release(): void; close(): void }> {
  let requests = 0
  let release!: () => void
  const released = new Promise<void>(resolve => (release = resolve))
  const server = createServer(async (request, response) => {
    const asked = (await json(request)) as Request
    if (isHeld(asked)) await released
    const delta = answer(asked, `call_${++requests}`)
    const chunks = [
      { choices: [{ index: 0, delta: { role: 'assistant', ...delta } }] },
      {
        choices: [{ index: 0, delta: {}, finish_reason: 'tool_calls' in delta ? 'tool_calls' : 'stop' }],
        usage: { prompt_tokens: 120, completion_tokens: 30 },
      },
    ]
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    response.end(`${chunks.map(chunk => `data: ${JSON.stringify(chunk)}\n\n`).join('')}data: [DONE]\n\n`)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    release,
    close: () => server.close().closeAllConnections(),
  }
}
