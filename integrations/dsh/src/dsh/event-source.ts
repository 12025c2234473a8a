// Events from dsh 0.1.2 on: each session's binding has a source of them.

import { EventWindow, type LogEvent } from '../client/event-window.js'
import type { ChildLog, HostSession, Subscribe } from '../client/host.js'
import { NAME } from './context.js'
import { unpackDeltas } from './packed-deltas.js'

interface SourceEntry {
  type: string
  event: LogEvent
}

interface SourceSnapshot {
  /** Reading this copies the whole window. */
  entries: SourceEntry[]
  hasMore: boolean
  revision: number
  change:
    | { kind: 'replace' | 'prepend' | 'append'; entries: SourceEntry[] }
    | { kind: 'settle-assistant'; entry?: SourceEntry }
}

export interface SourceBinding {
  eventSource: { getSnapshot(): SourceSnapshot; subscribe: Subscribe }
  session: { loadOlder(): Promise<void>; getSnapshot?(): { openError?: { message: string } | null } }
}

/** The part of dsh's sessions that opens a child's binding, and holds it until it is released. */
export interface Retainer {
  subagentAddress(id: string): object | undefined
  retain(target: object, options: { source: string }): { ready: Promise<SourceBinding>; release(): void }
}

export class EventSourceSession implements HostSession {
  #events = new EventWindow()
  #revision = NaN
  #isStreaming = false
  /** dsh keeps a logged reply back until its stream ends. Events that overtake it wait here. */
  #heldBack: LogEvent[] = []

  constructor(private readonly binding: SourceBinding) {}

  state(): { events: EventWindow; hasMore: boolean } {
    const snapshot = this.binding.eventSource.getSnapshot()
    if (snapshot.revision !== this.#revision) this.#applySnapshot(snapshot)
    this.#revision = snapshot.revision
    return { events: this.#events, hasMore: snapshot.hasMore }
  }

  subscribe(listener: () => void): () => void {
    return this.binding.eventSource.subscribe(() => {
      // Each change is taken as it comes, since one that is missed costs a copy of the window.
      this.state()
      listener()
    })
  }

  loadOlder(): Promise<void> {
    return this.binding.session.loadOlder()
  }

  #applySnapshot(snapshot: SourceSnapshot): void {
    const isNextRevision = snapshot.revision === this.#revision + 1
    const change = isNextRevision ? snapshot.change : undefined
    switch (change?.kind) {
      case 'append':
      case 'prepend':
        this.#add(change.entries)
        break
      case 'settle-assistant':
        this.#isStreaming = false
        this.#events.add(this.#heldBack.splice(0))
        if (change.entry) this.#add([change.entry])
        break
      case 'replace':
        this.#replace(change.entries)
        break
      default:
        this.#replace(snapshot.entries)
    }
  }

  #replace(entries: SourceEntry[]): void {
    this.#events = new EventWindow()
    this.#isStreaming = false
    this.#heldBack = []
    this.#add(entries)
  }

  #add(entries: SourceEntry[]): void {
    for (const { type, event } of entries) {
      // A transient chunk is no part of the log. The reply that settles it holds the whole stream.
      if (type === 'transient') this.#isStreaming = true
      else if (this.#isStreaming && event.seq > this.#events.last + 1) this.#heldBack.push(event)
      else this.#events.add(unpackDeltas(event))
    }
  }
}

/** Opens a child's log, as dsh allows from 0.1.7 on. */
export async function retainChild(sessions: Retainer, childId: string): Promise<ChildLog> {
  const address = sessions.subagentAddress(childId)
  if (!address) throw new Error('dsh has no address for it.')
  const reference = sessions.retain(address, { source: NAME })
  const opened = reference.ready.then(binding => ({ binding, session: new EventSourceSession(binding) }))
  // A release before the binding is ready rejects `opened`.
  const openedOrFailed = opened.catch(() => undefined)
  return {
    async eventsAfter(seq) {
      const { binding, session } = await opened
      const failure = binding.session.getSnapshot?.().openError
      if (failure) throw new Error(failure.message)
      for (;;) {
        const { events, hasMore } = session.state()
        const firstBefore = events.first
        if (!hasMore || firstBefore <= seq + 1) return events.between(seq + 1, events.last)
        await session.loadOlder()
        if (session.state().events.first === firstBefore) throw new Error('dsh did not give its older history.')
      }
    },
    subscribe(listener) {
      const subscribed = openedOrFailed.then(child => child?.session.subscribe(listener))
      return () => {
        void subscribed.then(unsubscribe => unsubscribe?.())
      }
    },
    release: () => reference.release(),
  }
}
