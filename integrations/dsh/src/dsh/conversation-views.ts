// Events in dsh 0.1.0-rc.8: through a conversation view for the session on show, and by asking again for a child.

import { EventWindow, type LogEvent } from '../client/event-window.js'
import type { ChildLog, HostSession } from '../client/host.js'
import { type Context, NAME, type Reply, service, valueOf } from './context.js'

export const POLL_MILLISECONDS = 1000
/** dsh counts a page in messages. What is new since the last look is nearly always in the last few. */
const TAIL_MESSAGES = 4
const PAGE_MESSAGES = 50

export interface ViewedSession extends Pick<HostSession, 'subscribe' | 'loadOlder'> {
  getSnapshot(): { views?: { get(target: string): { events: EventWindow } | undefined }; hasMore: boolean }
}

export interface SubagentsApi {
  list(request: object): Promise<{ result: Reply<{ entries: { id: string; mode?: string; reason?: string }[] }> }>
  history(request: object): Promise<{ result: Reply<{ events: { event: LogEvent }[]; hasMore: boolean }> }>
}

/** Asks dsh for every raw event. */
export function registerView(context: Context): void {
  type Registry = { register(definition: object): unknown }
  type Nodes = { data: LogEvent }[]
  service<Registry>(context, 'conversationEvents', 'register').register({
    kind: NAME,
    target: NAME,
    match: (event: LogEvent) => ({ id: String(event.seq), role: 'start' }),
    start: (_node: unknown, match: { event: LogEvent }) => match.event,
    update: (node: { state: LogEvent }) => node.state,
    publication: () => 'animation-frame',
    buildViewNode: ({ key, id, state }: { key: string; id: string; state?: LogEvent }) =>
      state ? { key, id, kind: NAME, target: NAME, data: state } : null,
  })
  service<Registry>(context, 'conversationViews', 'register').register({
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
}

export function viewedSession(session: ViewedSession): HostSession {
  return {
    state: () => ({ events: session.getSnapshot().views?.get(NAME)?.events, hasMore: session.getSnapshot().hasMore }),
    subscribe: listener => session.subscribe(listener),
    loadOlder: () => session.loadOlder(),
  }
}

/** This dsh sends live events only for a session that a person has opened. */
export async function pollChild(
  subagents: SubagentsApi,
  parentSessionId: string,
  childSessionId: string,
): Promise<ChildLog> {
  const entry = valueOf((await subagents.list({ parentSessionId })).result).entries.find(
    ({ id }) => id === childSessionId,
  )
  if (!entry?.mode) throw new Error(`dsh lists it as ${entry?.reason ?? 'absent'}.`)
  const address = { parentSessionId, childSessionId, mode: entry.mode }
  return {
    async after(seq) {
      const events = new EventWindow()
      let range: object = { maxMessages: seq < 0 ? PAGE_MESSAGES : TAIL_MESSAGES }
      for (;;) {
        const before = events.first
        const page = valueOf((await subagents.history({ ...address, ...range })).result)
        events.add(page.events.map(({ event }) => event))
        if (!page.hasMore || events.first <= seq + 1) return events.between(seq + 1, events.last)
        if (events.first === before) throw new Error('dsh did not give its older history.')
        range = { beforeSeq: events.first, maxMessages: PAGE_MESSAGES }
      }
    },
    subscribe(listener) {
      const timer = setInterval(listener, POLL_MILLISECONDS)
      return () => clearInterval(timer)
    },
    release: () => undefined,
  }
}
