// Events in dsh 0.1.0-rc.8: through a conversation view for the session on show, and by asking again for a child.

import { EventWindow, type LogEvent } from '../client/event-window.js'
import type { ChildLog, HostSession } from '../client/host.js'
import { type Context, NAME, type Reply, requireService, valueOf } from './context.js'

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

interface Registry {
  register(definition: object): unknown
}

interface ViewNode {
  data: LogEvent
}

/** How dsh's API names a child. */
interface ChildAddress {
  parentSessionId: string
  childSessionId: string
  mode: string
}

/** Asks dsh for every raw event. */
export function registerView(context: Context): void {
  const eventRegistry = requireService<Registry>(context, 'conversationEvents', 'register')
  eventRegistry.register({
    kind: NAME,
    target: NAME,
    match: (event: LogEvent) => ({ id: String(event.seq), role: 'start' }),
    start: (_node: unknown, match: { event: LogEvent }) => match.event,
    update: (node: { state: LogEvent }) => node.state,
    publication: () => 'animation-frame',
    buildViewNode: ({ key, id, state }: { key: string; id: string; state?: LogEvent }) =>
      state ? { key, id, kind: NAME, target: NAME, data: state } : null,
  })
  const viewRegistry = requireService<Registry>(context, 'conversationViews', 'register')
  viewRegistry.register({ target: NAME, create: createViewBuilder })
}

/** What dsh calls with a session's nodes. Each result is the `views.get(NAME)` of that session's snapshot. */
function createViewBuilder(): object {
  let events = new EventWindow()
  function add(nodes: ViewNode[]): { events: EventWindow } {
    events.add(nodes.map(node => node.data))
    return { events }
  }
  return {
    empty: { events },
    apply: ({ upserts }: { upserts: ViewNode[] }) => add(upserts),
    replace({ nodes }: { nodes: ViewNode[] }) {
      events = new EventWindow()
      return add(nodes)
    },
  }
}

export function viewedSession(session: ViewedSession): HostSession {
  return {
    state() {
      const { views, hasMore } = session.getSnapshot()
      return { events: views?.get(NAME)?.events, hasMore }
    },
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
  const { result } = await subagents.list({ parentSessionId })
  const entry = valueOf(result).entries.find(({ id }) => id === childSessionId)
  if (!entry?.mode) throw new Error(`dsh lists it as ${entry?.reason ?? 'absent'}.`)
  const address = { parentSessionId, childSessionId, mode: entry.mode }
  return {
    eventsAfter: seq => fetchEventsAfter(subagents, address, seq),
    subscribe(listener) {
      const timer = setInterval(listener, POLL_MILLISECONDS)
      return () => clearInterval(timer)
    },
    release: () => undefined,
  }
}

/** Pages back from the end of a child's log as far as `seq`. */
async function fetchEventsAfter(subagents: SubagentsApi, address: ChildAddress, seq: number): Promise<LogEvent[]> {
  const events = new EventWindow()
  const isFirstRead = seq < 0
  let range: object = { maxMessages: isFirstRead ? PAGE_MESSAGES : TAIL_MESSAGES }
  for (;;) {
    const firstBefore = events.first
    const { result } = await subagents.history({ ...address, ...range })
    const page = valueOf(result)
    events.add(page.events.map(({ event }) => event))
    if (!page.hasMore || events.first <= seq + 1) return events.between(seq + 1, events.last)
    if (events.first === firstBefore) throw new Error('dsh did not give its older history.')
    range = { beforeSeq: events.first, maxMessages: PAGE_MESSAGES }
  }
}
