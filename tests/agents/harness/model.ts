// A model on loopback that follows a scenario, and notes the true times and tokens of each request.

import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { setTimeout } from 'node:timers/promises'
import { type Call, type Request, ROOT, type Tokens } from '../truth.js'
import { type Message, serveMcp } from './mcp.js'
import type { Protocol, Reply, Scenario, Script } from './scenario.js'

const WAIT_MS = 200
const STREAM_MS = 150
const SUMMARY_WAIT_MS = 1500
const NO_TOKENS: Tokens = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, reasoning: 0 }
const STREAM = { 'content-type': 'text/event-stream' }

export class Model {
  readonly requests: Request[] = []
  readonly summaries: Request[] = []
  readonly calls: Call[] = []
  url = ''
  /** The person has asked for a compaction, so each request is for its summary. */
  compacting = false
  #scripts: (Script & { session: string })[]
  #summary: Reply
  #count = 0
  #open = 0
  #server = createServer((request, response) => void this.#serve(request, response))

  constructor(
    private readonly protocol: Protocol,
    private readonly scenario: Scenario,
    private readonly home: string,
  ) {
    const tag = protocol.summaryTag ?? 'summary'
    this.#summary = { text: `<${tag}>The build passed.</${tag}>`, waitMs: SUMMARY_WAIT_MS }
    const turns = [scenario, scenario.resume, ...(scenario.laterTurns ?? [])]
    const scripts = [...turns.map(turn => [ROOT, turn] as const), ...Object.entries(scenario.subagents ?? {})]
    this.#scripts = scripts.flatMap(([session, script]) =>
      script ? [{ session, prompt: script.prompt, replies: [...script.replies] }] : [],
    )
  }

  async start(): Promise<void> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening')
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`
  }

  close(): void {
    this.#server.close().closeAllConnections()
  }

  /** Every scripted reply has been given in full. */
  get finished(): boolean {
    return this.#open === 0 && this.#scripts.every(script => script.replies.length === 0)
  }

  /** Every scripted reply to this prompt has been given in full. */
  answered(prompt: string): boolean {
    return this.#open === 0 && this.#scripts.every(script => script.prompt !== prompt || script.replies.length === 0)
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const start = Date.now()
    if (request.method !== 'POST') return void response.writeHead(405).end()
    const body = (await json(request)) as never
    if (request.url === '/mcp') return serveMcp(this.home, body as Message, response)
    if (request.url?.includes('count_tokens'))
      return void response.writeHead(200, { 'content-type': 'application/json' }).end('{"input_tokens":100000}')
    const prompts = this.protocol.prompts(body)
    const wantsSummary = this.compacting || (this.scenario.compactsItself && prompts === null)
    if (wantsSummary) return this.#reply(ROOT, this.#summary, start, body, response)
    // A subagent can be shown its parent's prompts, so the latest prompt tells whose request this is.
    const place = (script: Script) => prompts?.lastIndexOf(script.prompt) ?? -1
    const script = this.#scripts.filter(script => place(script) >= 0).sort((a, b) => place(b) - place(a))[0]
    if (!script) {
      const events = this.protocol.events(
        { id: 'aside', text: 'A scripted run', calls: [], tokens: NO_TOKENS },
        body,
        request.url ?? '',
      )
      return void response.writeHead(200, STREAM).end(events.join(''))
    }
    for (const call of this.calls) if (call.session === script.session) call.within.end ||= start
    this.#open++
    await this.#reply(script.session, script.replies.shift() ?? { text: 'Noted.' }, start, body, response)
    this.#open--
  }

  async #reply(session: string, reply: Reply, start: number, body: never, response: ServerResponse): Promise<void> {
    const number = ++this.#count
    await setTimeout(reply.waitMs ?? WAIT_MS)
    if (reply.status) {
      this.requests.push({ session, start, firstToken: null, end: Date.now(), status: reply.status, tokens: null })
      return refuse(response, reply.status)
    }
    const counts: Tokens = {
      input: 100 + number,
      cacheRead: 2000 + 30 * number,
      cacheWrite: 300 + 7 * number,
      output: 40 + 3 * number,
      reasoning: 10 + number,
    }
    const tokens = { ...NO_TOKENS, ...Object.fromEntries(this.protocol.tokens.map(kind => [kind, counts[kind]])) }
    const calls = (reply.calls ?? []).map((call, place) => ({ ...call, id: `call_${number}_${place + 1}` }))
    const [opening, closing] = this.protocol.events(
      { id: `reply_${number}`, text: reply.text ?? 'On it.', calls, tokens },
      body,
      response.req.url ?? '',
    )
    const firstToken = Date.now()
    response.writeHead(200, STREAM).write(opening)
    await setTimeout(STREAM_MS)
    const end = Date.now()
    response.end(closing)
    const list = reply === this.#summary ? this.summaries : this.requests
    list.push({ session, start, firstToken, end, status: 200, tokens })
    for (const { id, tool, does, runs, launches, timeoutMs, approval, interrupted } of calls) {
      this.calls.push({
        session,
        tool,
        callId: id,
        within: { start: end, end: 0 },
        does,
        runs,
        launches,
        timeoutMs,
        approval,
        interrupted,
      })
    }
  }
}

/** Server-sent events, each named by its type. */
export function namedEvents(...events: ({ type: string } & Record<string, unknown>)[]): string {
  return events.map(event => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('')
}

function refuse(response: ServerResponse, status: number): void {
  const error = { type: status >= 500 ? 'api_error' : 'invalid_request_error', message: 'The scripted model failed.' }
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ type: 'error', error }))
}
