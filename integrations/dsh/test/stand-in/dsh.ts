// A stand-in for dsh, with both halves of the plugin in it. Versions from 0.1.2 on are modelled on dsh's source, and
// have not been checked against a running dsh.

import { join } from 'node:path'
import type { Context } from '../../src/dsh/context.js'
import { apply } from '../../src/node/index.js'
import { Listeners } from './event-source.js'
import { type Header, Session } from './session.js'

/** Here 0.1.2 has event sources, but talks to plugins over the older RPC channel in place of HTTP routes. */
export type Version = '0.1.0-rc.8' | '0.1.2' | '0.1.5' | '0.1.7'

interface Route {
  path: string
  methods: string[]
  requestBody: string
  fetch(request: Request): Promise<Response>
}

export class StandIn {
  readonly sessions = new Map<string, Session>()
  readonly list = new Listeners()
  readonly routes = new Map<string, Route>()
  /** Questions to the Node half that it has yet to answer. */
  readonly pending = new Set<Promise<unknown>>()
  readonly nodeServices: Record<string, unknown>
  #hooks = new Map<string, (...details: unknown[]) => unknown>()
  #channel: ((name: string, request: unknown) => Promise<unknown>) | undefined
  stop: () => unknown = () => undefined

  constructor(
    readonly version: Version,
    home: string,
  ) {
    const hasRoutes = version === '0.1.5' || version === '0.1.7'
    const handle = (_channel: string, answer: () => Promise<unknown>) => {
      if (hasRoutes) throw new Error('rpc.handle is closed to plugins.')
      this.#channel = answer
    }
    const headers = () => [...this.sessions.values()].map(({ header }) => header)
    this.nodeServices = {
      dshHomePath: (...segments: string[]) => join(home, ...segments),
      connection: {
        rpc: { handle },
        fetch: hasRoutes ? { register: (route: Route) => this.routes.set(route.path, route) } : undefined,
      },
      webServer: hasRoutes ? undefined : {},
      sessions: { list: () => [] },
      sessionPersistence: { list: async () => (hasRoutes ? headers().map(header => ({ header })) : headers()) },
    }
    apply(this.#context(this.nodeServices))
  }

  create(id: string, header: Partial<Header> = {}): Session {
    const session = new Session({ id, createdAt: Date.now(), ...header })
    this.sessions.set(id, session)
    this.announce(session)
    return session
  }

  announce(session: object): void {
    this.#hooks.get('session/created')?.(session)
    this.list.notify()
  }

  /** Runs `body` as a tool call of `session`. */
  async call<Result>(session: Session, callId: string, body: () => Result): Promise<Result> {
    session.log('tool/call')
    const result = await this.#hooks.get('tools/execute')?.({ callId, agent: { id: session.header.id } }, async () =>
      body(),
    )
    session.log('tool/result')
    return result as Result
  }

  /** A background subagent, which goes on running. */
  spawn(parent: Session, id: string): Promise<Session> {
    return this.call(parent, `call for ${id}`, () => {
      const child = this.create(id, { parentSession: parent.header.id, origin: 'subagent' })
      child.log('turn/start')
      this.setRunning(child, true)
      return child
    })
  }

  setRunning(session: Session, running: boolean): void {
    session.running = running
    this.list.notify()
  }

  /** The browser's `fetch`, on dsh's origin. */
  readonly fetch = (path: string, options: RequestInit): Promise<Response> => {
    const route = this.routes.get(path)
    if (!route?.methods.includes(options.method ?? 'GET') || route.requestBody !== 'buffered')
      return Promise.resolve(new Response('', { status: 404 }))
    return this.#track(route.fetch(new Request(`http://dsh.invalid${path}`, options)))
  }

  clientContext(): Context {
    const row = ({ header, running }: Session) => [
      header.id,
      { parentId: header.parentSession, origin: header.origin, running, updatedAt: header.createdAt },
    ]
    const list = {
      subscribe: this.list.subscribe,
      getSnapshot: () => ({ byId: Object.fromEntries([...this.sessions.values()].map(row)) }),
    }
    const sessions = { list, binding: (id: string) => this.sessions.get(id)?.binding() }
    const retaining = {
      subagentAddress: (id: string) => ({
        parentSessionId: this.sessions.get(id)?.header.parentSession,
        childSessionId: id,
      }),
      retain: (address: { childSessionId: string }, options: { source: string }) =>
        options.source && this.sessions.get(address.childSessionId)?.retain(),
    }
    const rpc = {
      call: (_channel: string, name: string, request: object) =>
        this.#track(this.#channel?.(name, request) ?? Promise.reject(new Error('No channel.'))),
    }
    if (this.version === '0.1.0-rc.8')
      return this.#context({ sessions, connection: { rpc, api: { subagents: this.#subagents() } } })
    return this.#context({
      sessions: { ...sessions, ...(this.version === '0.1.7' && retaining) },
      connection: { rpc },
      locale: {},
    })
  }

  #subagents(): object {
    const reply = (value: object) => ({ result: { ok: true, value } })
    return {
      list: async ({ parentSessionId }: { parentSessionId: string }) =>
        reply({
          entries: [...this.sessions]
            .filter(([, { header }]) => header.parentSession === parentSessionId)
            .map(([id]) => ({ id, mode: 'one-shot' })),
        }),
      history: async ({ childSessionId, beforeSeq }: { childSessionId: string; beforeSeq?: number }) => {
        const page = this.sessions.get(childSessionId)?.page(beforeSeq)
        return reply({ events: page?.entries, hasMore: page?.hasMore })
      },
    }
  }

  #track<Answer>(answer: Promise<Answer>): Promise<Answer> {
    this.pending.add(answer)
    return answer.finally(() => this.pending.delete(answer))
  }

  /** As in dsh, a plugin that injects a missing service waits for it for ever. */
  #context(services: Record<string, unknown>): Context {
    const context: Context = {
      get: name => services[name],
      inject: (names, use) => names.every(name => services[name]) && use(context),
      on: (event, listener) => this.#hooks.set(event, listener as (...details: unknown[]) => unknown),
      effect: start => (this.stop = start()),
    }
    return context
  }
}
