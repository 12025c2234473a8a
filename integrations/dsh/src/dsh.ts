// All that depends on the version of dsh. The types describe only the parts that the plugin uses.

import { EventWindow, type LogEvent } from './client/event-window.js'
import { messageOf, type TimingPage } from './timing.js'

const DSH_VERSION = '0.1.0-rc.8'
const NAME = 'sublane'
const CHANNEL = '/sublane'

export interface Context {
  get(service: string): unknown
  inject(services: string[], use: (context: Context) => void): unknown
  on(event: string, listener: (execution: Execution, next: () => unknown) => unknown): unknown
  effect(start: () => () => unknown): unknown
}

type Reply = { ok: true; value: TimingPage } | { ok: false; error: { code: string; message: string; details: object } }

/** A service of dsh, once it is seen to have the member that the plugin calls. */
function service<Service>(context: Context, name: string, member: keyof Service & string): Service {
  const found = context.get(name) as Service | undefined
  if (found?.[member] === undefined) throw new Error(`sublane-dsh is made for dsh ${DSH_VERSION}. This dsh has no ${name}.${member}.`)
  return found
}

// The Node half.

export interface Execution {
  callId: string
  agent?: { id: string }
}

export function homePath(context: Context, ...segments: string[]): string {
  return service<{ (...segments: string[]): string; call: unknown }>(context, 'dshHomePath', 'call')(...segments)
}

export function aroundEachCall(context: Context, wrap: (next: () => unknown, identify: () => [string | undefined, string]) => unknown): void {
  context.on('tools/execute', (execution, next) => wrap(next, () => [execution.agent?.id, execution.callId]))
}

/** The channel is behind the same check of host and origin as dsh's own API. */
export function serveTimings(context: Context, read: (request: unknown) => Promise<TimingPage>, warn: (message: string) => void): void {
  type Connection = { rpc: { handle(channel: string, answer: (endpoint: string, request: unknown) => Promise<Reply>, options: object): unknown } }
  const answer = (_endpoint: string, request: unknown) =>
    read(request).then<Reply, Reply>(
      value => ({ ok: true, value }),
      error => ({ ok: false, error: { code: 'internal', message: messageOf(error), details: {} } }),
    )
  context.inject(['connection', 'webServer'], web => {
    try {
      service<Connection>(web, 'connection', 'rpc').rpc.handle(CHANNEL, answer, { authority: 'trusted-host' })
    } catch (error) {
      warn(messageOf(error))
    }
  })
}

// The client half.

/** A service that is named here and missing would keep the plugin waiting in silence, so the ones that change are not. */
export const CLIENT_SERVICES = ['slots', 'sessions', 'locale', 'connection']
export const DARK_ATTRIBUTE = 'data-ds-dark-theme'

export interface Locale {
  getLocale(): { active: string }
  subscribe(listener: () => void): () => void
}

export interface HostSession {
  state(): { events: EventWindow | undefined; hasMore: boolean }
  subscribe(listener: () => void): () => void
  loadOlder(): Promise<void>
  readTimings(cursor: number): Promise<TimingPage>
}

export const localeOf = (context: Context) => service<Locale>(context, 'locale', 'getLocale')

export function addTab(context: Context, component: (properties: { sessionId: string }) => unknown): void {
  const slots = service<{ inject(name: string, add: () => unknown): unknown; register(entry: object, component: unknown): unknown }>(context, 'slots', 'register')
  const entry = { name: 'conversation.view', id: NAME, order: 20, label: () => 'Sublane', inject: (sessionId: string) => ({ sessionId }) }
  slots.inject(entry.name, () => slots.register(entry, component))
}

/** Asks dsh for every raw event, and returns the way to each session's. */
export function connectSessions(context: Context): (sessionId: string) => HostSession {
  type Registry = { register(definition: object): unknown }
  type Nodes = { data: LogEvent }[]
  type Session = Pick<HostSession, 'subscribe' | 'loadOlder'> & { getSnapshot(): { views: { get(target: string): { events: EventWindow } | undefined }; hasMore: boolean } }
  const definitions = service<Registry>(context, 'conversationEvents', 'register')
  const views = service<Registry>(context, 'conversationViews', 'register')
  const sessions = service<{ binding(id: string): { session: Session } | undefined }>(context, 'sessions', 'binding')
  const { rpc } = service<{ rpc: { call(channel: string, endpoint: string, request: object): Promise<Reply> } }>(context, 'connection', 'rpc')

  definitions.register({
    kind: NAME,
    target: NAME,
    match: (event: LogEvent) => ({ id: String(event.seq), role: 'start' }),
    start: (_node: unknown, match: { event: LogEvent }) => match.event,
    update: (node: { state: LogEvent }) => node.state,
    publication: () => 'animation-frame',
    buildViewNode: ({ key, id, state }: { key: string; id: string; state?: LogEvent }) => (state ? { key, id, kind: NAME, target: NAME, data: state } : null),
  })
  views.register({
    target: NAME,
    create() {
      let events = new EventWindow()
      const add = (nodes: Nodes) => ({ events: events.add(nodes.map(node => node.data)) })
      return {
        empty: { events },
        apply: ({ upserts }: { upserts: Nodes }) => add(upserts),
        replace({ nodes }: { nodes: Nodes }) {
          events = new EventWindow()
          return add(nodes)
        },
      }
    },
  })

  return sessionId => {
    const session = sessions.binding(sessionId)?.session
    if (!session) throw new Error(`dsh has no open session ${sessionId}.`)
    return {
      state: () => ({ events: session.getSnapshot().views.get(NAME)?.events, hasMore: session.getSnapshot().hasMore }),
      subscribe: listener => session.subscribe(listener),
      loadOlder: () => session.loadOlder(),
      async readTimings(cursor) {
        const reply = await rpc.call(CHANNEL, 'timings', { sessionId, cursor })
        if (!reply.ok) throw new Error(reply.error.message)
        return reply.value
      },
    }
  }
}
