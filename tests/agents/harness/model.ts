// A model on loopback that follows a scenario, and notes the true times and tokens of each request.

import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { setTimeout } from 'node:timers/promises'
import { NO_TOKENS, type RecordedCall, type Request, ROOT, type Tokens } from '../truth.js'
import { type McpMessage, serveMcp } from './mcp.js'
import type { Answer, Protocol, Reply, Scenario, Script } from './scenario.js'

const FIRST_TOKEN_WAIT_MS = 200
const STREAM_MS = 150
const SUMMARY_WAIT_MS = 1500
const STREAM_HEADERS = { 'content-type': 'text/event-stream' }
const JSON_HEADERS = { 'content-type': 'application/json' }
/** For a request that is no part of a session, such as one for a title. */
const UNSCRIPTED_ANSWER: Answer = { id: 'aside', text: 'A scripted run', calls: [], tokens: NO_TOKENS }

/** A script, with only the replies that are still to be given. */
interface PendingScript extends Script {
  session: string
}

/** A request that waits for its reply. */
interface OpenRequest {
  start: number
  path: string
  /** Only the protocol knows the type. */
  body: never
  response: ServerResponse
}

function pendingScripts(scenario: Scenario): PendingScript[] {
  const scripts: PendingScript[] = []
  const add = (session: string, { prompt, replies }: Script) => scripts.push({ session, prompt, replies: [...replies] })
  add(ROOT, scenario)
  if (scenario.resume) add(ROOT, scenario.resume)
  for (const turn of scenario.laterTurns ?? []) {
    add(ROOT, turn)
  }
  for (const [session, script] of Object.entries(scenario.subagents ?? {})) {
    add(session, script)
  }
  return scripts
}

/** The counts depend on the reply's number, so that no two requests have the same. */
function tokensOfReply(number: number, protocol: Protocol): Tokens {
  const counts: Tokens = {
    input: 100 + number,
    cacheRead: 2000 + 30 * number,
    cacheWrite: 300 + 7 * number,
    output: 40 + 3 * number,
    reasoning: 10 + number,
  }
  const tokens = { ...NO_TOKENS }
  for (const kind of protocol.tokens) {
    tokens[kind] = counts[kind]
  }
  return tokens
}

/** The end of `within` is 0 until the session's next request. */
function recordedCall(call: Answer['calls'][number], session: string, start: number): RecordedCall {
  const { id, tool, does, runs, launches, timeoutMs, approval, interrupted } = call
  const within = { start, end: 0 }
  return { session, tool, callId: id, within, does, runs, launches, timeoutMs, approval, interrupted }
}

export class Model {
  readonly requests: Request[] = []
  readonly summaries: Request[] = []
  readonly calls: RecordedCall[] = []
  url = ''
  /** The person has asked for a compaction, so each request is for its summary. */
  compacting = false
  #scripts: PendingScript[]
  #summaryReply: Reply
  #replyCount = 0
  /** How many scripted replies are being given now. */
  #openReplies = 0
  #server = createServer((request, response) => this.#serve(request, response))

  constructor(
    private readonly protocol: Protocol,
    private readonly scenario: Scenario,
    private readonly home: string,
  ) {
    const tag = protocol.summaryTag ?? 'summary'
    this.#summaryReply = { text: `<${tag}>The build passed.</${tag}>`, waitMs: SUMMARY_WAIT_MS }
    this.#scripts = pendingScripts(scenario)
  }

  async start(): Promise<void> {
    this.#server.listen(0, '127.0.0.1')
    await once(this.#server, 'listening')
    const { port } = this.#server.address() as AddressInfo
    this.url = `http://127.0.0.1:${port}`
  }

  close(): void {
    this.#server.close()
    this.#server.closeAllConnections()
  }

  /** Every scripted reply has been given in full. */
  get finished(): boolean {
    return this.#haveEnded(this.#scripts)
  }

  /** Every scripted reply to this prompt has been given in full. */
  answered(prompt: string): boolean {
    return this.#haveEnded(this.#scripts.filter(script => script.prompt === prompt))
  }

  #haveEnded(scripts: PendingScript[]): boolean {
    return this.#openReplies === 0 && scripts.every(script => script.replies.length === 0)
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const start = Date.now()
    if (request.method !== 'POST') {
      response.writeHead(405).end()
      return
    }
    const path = request.url ?? ''
    const body = (await json(request)) as never
    if (path === '/mcp') {
      await serveMcp(this.home, body as McpMessage, response)
    } else if (path.includes('count_tokens')) {
      response.writeHead(200, JSON_HEADERS).end('{"input_tokens":100000}')
    } else {
      await this.#serveCompletion({ start, path, body, response })
    }
  }

  async #serveCompletion(request: OpenRequest): Promise<void> {
    const prompts = this.protocol.prompts(request.body)
    const wantsSummary = this.compacting || (this.scenario.compactsItself && prompts === null)
    if (wantsSummary) {
      await this.#reply(request, ROOT, this.#summaryReply)
      return
    }
    const script = this.#scriptOfLatestPrompt(prompts)
    if (!script) {
      const events = this.protocol.events(UNSCRIPTED_ANSWER, request.body, request.path)
      request.response.writeHead(200, STREAM_HEADERS).end(events.join(''))
      return
    }
    for (const call of this.calls) {
      if (call.session === script.session) call.within.end ||= request.start
    }
    const reply = script.replies.shift() ?? { text: 'Noted.' }
    this.#openReplies++
    await this.#reply(request, script.session, reply)
    this.#openReplies--
  }

  /** A subagent can be shown its parent's prompts, so the latest prompt tells whose request this is. */
  #scriptOfLatestPrompt(prompts: string | null): PendingScript | undefined {
    if (prompts === null) return undefined
    let latest: PendingScript | undefined
    let latestOffset = -1
    for (const script of this.#scripts) {
      const offset = prompts.lastIndexOf(script.prompt)
      if (offset > latestOffset) {
        latest = script
        latestOffset = offset
      }
    }
    return latest
  }

  async #reply({ start, path, body, response }: OpenRequest, session: string, reply: Reply): Promise<void> {
    this.#replyCount++
    const number = this.#replyCount
    await setTimeout(reply.waitMs ?? FIRST_TOKEN_WAIT_MS)
    if (reply.status) {
      this.requests.push({ session, start, firstToken: null, end: Date.now(), status: reply.status, tokens: null })
      sendError(response, reply.status)
      return
    }
    const tokens = tokensOfReply(number, this.protocol)
    const calls = (reply.calls ?? []).map((call, index) => ({ ...call, id: `call_${number}_${index + 1}` }))
    const answer = { id: `reply_${number}`, text: reply.text ?? 'On it.', calls, tokens }
    const [opening, closing] = this.protocol.events(answer, body, path)

    const firstToken = Date.now()
    response.writeHead(200, STREAM_HEADERS).write(opening)
    await setTimeout(STREAM_MS)
    const end = Date.now()
    response.end(closing)

    const list = reply === this.#summaryReply ? this.summaries : this.requests
    list.push({ session, start, firstToken, end, status: 200, tokens })
    this.calls.push(...calls.map(call => recordedCall(call, session, end)))
  }
}

/** Server-sent events, each named by its type. */
export function namedEvents(...events: ({ type: string } & Record<string, unknown>)[]): string {
  return events.map(event => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('')
}

function sendError(response: ServerResponse, status: number): void {
  const error = { type: status >= 500 ? 'api_error' : 'invalid_request_error', message: 'The scripted model failed.' }
  response.writeHead(status, JSON_HEADERS).end(JSON.stringify({ type: 'error', error }))
}
