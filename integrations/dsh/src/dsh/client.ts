// The services of dsh that the client half uses, and the choice between its versions.

import type { Host, ListedChild, Subscribe } from '../client/host.js'
import type { Answers, Ask } from '../protocol.js'
import { CHANNEL, type Context, lacking, NAME, type Reply, service, valueOf } from './context.js'
import { pollChild, registerView, type SubagentsApi, type ViewedSession, viewedSession } from './conversation-views.js'
import { retainChild, type Retainer, type SourceBinding, SourcedSession } from './event-source.js'

/** A service that is named here and missing would keep the plugin waiting in silence, so the ones that change are not. */
export const CLIENT_SERVICES = ['slots', 'sessions', 'locale', 'connection']
export const DARK_ATTRIBUTE = 'data-ds-dark-theme'

export interface Locale {
  language(): string
  subscribe: Subscribe
}

interface Sessions extends Partial<Retainer> {
  binding(id: string): SourceBinding | { eventSource?: undefined; session: ViewedSession } | undefined
  list?: {
    getSnapshot(): { byId: Record<string, { parentId?: string; origin?: string; running: boolean; updatedAt: number }> }
    subscribe: Subscribe
  }
}

interface Connection {
  api?: { subagents?: SubagentsApi }
  rpc: { call<Value>(channel: string, endpoint: string, request: object): Promise<Reply<Value>> }
}

/** A dsh that tells its language in another way still gets a tab, in the page's. */
export function localeOf(context: Context): Locale {
  const locale = context.get('locale') as { getLocale?(): { active: string }; subscribe?: Subscribe }
  return {
    language: () => locale.getLocale?.().active ?? document.documentElement.lang,
    subscribe: listener => locale.subscribe?.(listener) ?? (() => undefined),
  }
}

export function addTab(context: Context, component: (properties: { sessionId: string }) => unknown): void {
  const slots = service<{
    inject(name: string, add: () => unknown): unknown
    register(entry: object, component: unknown): unknown
  }>(context, 'slots', 'register')
  const entry = {
    name: 'conversation.view',
    id: NAME,
    order: 20,
    label: () => 'Sublane',
    inject: (sessionId: string) => ({ sessionId }),
  }
  slots.inject(entry.name, () => slots.register(entry, component))
}

/** The Node half has routes if its dsh has them, and otherwise a channel. */
function askNodeHalf(context: Context, mayHaveRoutes: boolean): Ask {
  return async <Name extends keyof Answers>(name: Name, request: object) => {
    if (mayHaveRoutes) {
      const path = `/api${CHANNEL}/${name}`
      const response = await fetch(path, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify(request),
      })
      if (response.ok) return valueOf<Answers[Name]>(await response.json())
      if (response.status !== 404) throw new Error(`dsh answered ${path} with status ${response.status}.`)
    }
    const value = valueOf(
      await service<Connection>(context, 'connection', 'rpc').rpc.call<Answers[Name]>(CHANNEL, name, request),
    )
    mayHaveRoutes = false
    return value
  }
}

export function connectHost(context: Context): Host {
  const sessions = service<Sessions>(context, 'sessions', 'binding')
  const hasViews = context.get('conversationEvents') !== undefined
  if (hasViews) registerView(context)
  return {
    session(id) {
      const binding = sessions.binding(id)
      if (!binding) throw new Error(`dsh has no open session ${id}.`)
      if (binding.eventSource) return new SourcedSession(binding)
      if (!hasViews) throw lacking('binding.eventSource or conversationEvents')
      return viewedSession(binding.session)
    },
    ask: askNodeHalf(context, !hasViews),
    listedChildren() {
      const children = new Map<string, ListedChild>()
      for (const [id, { parentId, origin, running, updatedAt }] of Object.entries(
        sessions.list?.getSnapshot().byId ?? {},
      )) {
        if (origin === 'subagent' && parentId !== undefined)
          children.set(id, { parentId, isRunning: running, updatedAt })
      }
      return children
    },
    subscribeToList: listener => sessions.list?.subscribe(listener) ?? (() => undefined),
    async openChild(parentId, childId) {
      if (sessions.retain) return retainChild(sessions as Retainer, childId)
      const subagents = (context.get('connection') as Connection).api?.subagents
      if (!subagents) throw new Error('This dsh does not offer the events of a subagent. dsh 0.1.7 does.')
      return pollChild(subagents, parentId, childId)
    },
  }
}
