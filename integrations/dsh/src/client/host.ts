// What the tab needs of dsh, whatever its version.

import type { Ask } from '../protocol.js'
import type { EventWindow, LogEvent } from './event-window.js'

export type Subscribe = (listener: () => void) => () => void

/** The session that dsh has on show. */
export interface HostSession {
  state(): { events: EventWindow | undefined; hasMore: boolean }
  subscribe: Subscribe
  loadOlder(): Promise<void>
}

/** A subagent in dsh's list of sessions. */
export interface ListedChild {
  parentId: string
  isRunning: boolean
  updatedAt: number
}

/** A child's log, held until it is released. */
export interface ChildLog {
  /** Every event after this one, in order, however far back that is. */
  eventsAfter(seq: number): Promise<LogEvent[]>
  /** The listener is called when there may be more. */
  subscribe: Subscribe
  release(): void
}

export interface Host {
  /** The result is valid only while the tab is mounted. */
  session(id: string): HostSession
  ask: Ask
  listedChildren(): Map<string, ListedChild>
  subscribeToList: Subscribe
  openChild(parentId: string, childId: string): Promise<ChildLog>
}
