// The services of dsh that the client half uses, and the choice between its versions.

import type { ChildLog, Host, HostSession, ListedChild, Subscribe } from '../client/host.js'
import type { Answers, Ask } from '../protocol.js'
import { CHANNEL, type Context, NAME, type Reply, requireService, unsupportedVersionError, valueOf } from './context.js'
import { pollChild, registerView, type SubagentsApi, type ViewedSession, viewedSession } from './conversation-views.js'
import { EventSourceSession, retainChild, type Retainer, type SourceBinding } from './event-source.js'

/** dsh waits in silence for a service that is named here and missing, so those that differ by version are left out. */
export const CLIENT_SERVICES = ['slots', 'sessions', 'locale', 'connection']
export const DARK_ATTRIBUTE = 'data-ds-dark-theme'

const TAB_ORDER = 20

export interface Locale {
  language(): string
  subscribe: Subscribe
}

interface LocaleService {
  getLocale?(): { active: string }
  subscribe?: Subscribe
}

interface SlotsService {
  inject(name: string, add: () => unknown): unknown
  register(entry: object, component: unknown): unknown
}

interface SessionRow {
  parentId?: string
  origin?: string
  running: boolean
  updatedAt: number
}

interface SessionsService extends Partial<Retainer> {
  binding(id: string): SourceBinding | { eventSource?: undefined; session: ViewedSession } | undefined
  list?: {
    getSnapshot(): { byId: Record<string, SessionRow> }
    subscribe: Subscribe
  }
}

interface ConnectionService {
  api?: { subagents?: SubagentsApi }
  rpc: { call<Value>(channel: string, endpoint: string, request: object): Promise<Reply<Value>> }
}

const doNothing = () => undefined

/** A dsh that tells its language in another way still gets a tab, in the page's. */
export function localeOf(context: Context): Locale {
  const locale = context.get('locale') as LocaleService
  return {
    language: () => locale.getLocale?.().active ?? document.documentElement.lang,
    subscribe: listener => locale.subscribe?.(listener) ?? doNothing,
  }
}

export function addTab(context: Context, component: (properties: { sessionId: string }) => unknown): void {
  const slots = requireService<SlotsService>(context, 'slots', 'register')
  const entry = {
    name: 'conversation.view',
    id: NAME,
    order: TAB_ORDER,
    label: () => 'Sublane',
    inject: (sessionId: string) => ({ sessionId }),
  }
  slots.inject(entry.name, () => slots.register(entry, component))
}

export function connectHost(context: Context): Host {
  const sessions = requireService<SessionsService>(context, 'sessions', 'binding')
  const hasViews = context.get('conversationEvents') !== undefined
  if (hasViews) registerView(context)
  return {
    session: id => openSession(sessions, id, { hasViews }),
    ask: connectNodeHalf(context, { mayHaveRoutes: !hasViews }),
    listedChildren: () => listedChildren(sessions),
    subscribeToList: listener => sessions.list?.subscribe(listener) ?? doNothing,
    openChild: (parentId, childId) => openChild(context, sessions, parentId, childId),
  }
}

function openSession(sessions: SessionsService, id: string, { hasViews }: { hasViews: boolean }): HostSession {
  const binding = sessions.binding(id)
  if (!binding) throw new Error(`dsh has no open session ${id}.`)
  if (binding.eventSource) return new EventSourceSession(binding)
  if (!hasViews) throw unsupportedVersionError('binding.eventSource or conversationEvents')
  return viewedSession(binding.session)
}

/** The Node half has routes if its dsh has them, and otherwise a channel. */
function connectNodeHalf(context: Context, { mayHaveRoutes }: { mayHaveRoutes: boolean }): Ask {
  let triesRoutes = mayHaveRoutes
  return async <Name extends keyof Answers>(name: Name, request: object) => {
    if (triesRoutes) {
      const path = `/api${CHANNEL}/${name}`
      const response = await fetch(path, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify(request),
      })
      if (response.ok) return valueOf<Answers[Name]>(await response.json())
      if (response.status !== 404) throw new Error(`dsh answered ${path} with status ${response.status}.`)
    }
    const connection = requireService<ConnectionService>(context, 'connection', 'rpc')
    const reply = await connection.rpc.call<Answers[Name]>(CHANNEL, name, request)
    const value = valueOf(reply)
    // The channel has answered, so there are no routes to try again.
    triesRoutes = false
    return value
  }
}

function listedChildren(sessions: SessionsService): Map<string, ListedChild> {
  const rows = sessions.list?.getSnapshot().byId ?? {}
  const children = new Map<string, ListedChild>()
  for (const [id, { parentId, origin, running, updatedAt }] of Object.entries(rows)) {
    if (origin !== 'subagent' || parentId === undefined) continue
    children.set(id, { parentId, isRunning: running, updatedAt })
  }
  return children
}

async function openChild(
  context: Context,
  sessions: SessionsService,
  parentId: string,
  childId: string,
): Promise<ChildLog> {
  if (sessions.retain) return retainChild(sessions as Retainer, childId)
  const connection = context.get('connection') as ConnectionService
  const subagents = connection.api?.subagents
  if (!subagents) throw new Error('This dsh does not offer the events of a subagent. dsh 0.1.7 does.')
  return pollChild(subagents, parentId, childId)
}
