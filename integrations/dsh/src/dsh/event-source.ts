// Events from dsh 0.1.2 on: each session's binding has a source of them.

import { EventWindow, type LogEvent } from '../client/event-window.js'
import type { ChildLog, HostSession, Subscribe } from '../client/host.js'
import { NAME } from './context.js'
import { unpack } from './packed-deltas.js'

interface Entry {
  type: string
  event: LogEvent
}

interface SourceSnapshot {
  /** Reading this copies the whole window. */
  entries: Entry[]
  hasMore: boolean
  revision: number
  change: { kind: 'replace' | 'prepend' | 'append'; entries: Entry[] } | { kind: 'settle-assistant'; entry?: Entry }
}

export interface SourceBinding {
  eventSource: { getSnapshot(): SourceSnapshot; subscribe: Subscribe }
  session: { loadOlder(): Promise<void>; getSnapshot?(): { openError?: { message: string } | null } }
}

export interface Retainer {
  subagentAddress(id: string): object | undefined
  retain(target: object, options: { source: string }): { ready: Promise<SourceBinding>; release(): void }
}

export class SourcedSession implements HostSession {
  #events = new EventWindow()
  #revision = NaN
  #isStreaming = false
  /** dsh keeps a logged reply back until its stream ends. Events that overtake it wait here. */
  #early: LogEvent[] = []

  constructor(private readonly binding: SourceBinding) {}

  state(): { events: EventWindow; hasMore: boolean } {
    const snapshot = this.binding.eventSource.getSnapshot()
    if (snapshot.revision !== this.#revision) this.#follow(snapshot)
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

  #follow(snapshot: SourceSnapshot): void {
    const change = snapshot.revision === this.#revision + 1 ? snapshot.change : undefined
    switch (change?.kind) {
      case 'append':
      case 'prepend':
        return this.#add(change.entries)
      case 'settle-assistant':
        this.#isStreaming = false
        this.#events.add(this.#early.splice(0))
        return this.#add(change.entry ? [change.entry] : [])
      default:
        this.#events = new EventWindow()
        this.#isStreaming = false
        this.#early = []
        return this.#add(change?.kind === 'replace' ? change.entries : snapshot.entries)
    }
  }

  #add(entries: Entry[]): void {
    for (const { type, event } of entries) {
      // A transient chunk is no part of the log. The reply that settles it holds the whole stream.
      if (type === 'transient') this.#isStreaming = true
      else if (this.#isStreaming && event.seq > this.#events.last + 1) this.#early.push(event)
      else this.#events.add(unpack(event))
    }
  }
}

/** From dsh 0.1.7. */
export async function retainChild(sessions: Retainer, childId: string): Promise<ChildLog> {
  const address = sessions.subagentAddress(childId)
  if (!address) throw new Error('dsh has no address for it.')
  const reference = sessions.retain(address, { source: NAME })
  const opened = reference.ready.then(binding => ({ binding, session: new SourcedSession(binding) }))
  // A release before then rejects it.
  const whenOpened = opened.catch(() => undefined)
  return {
    async after(seq) {
      const { binding, session } = await opened
      const failure = binding.session.getSnapshot?.().openError
      if (failure) throw new Error(failure.message)
      for (;;) {
        const { events, hasMore } = session.state()
        const before = events.first
        if (!hasMore || before <= seq + 1) return events.between(seq + 1, events.last)
        await session.loadOlder()
        if (session.state().events.first === before) throw new Error('dsh did not give its older history.')
      }
    },
    subscribe(listener) {
      const subscribed = whenOpened.then(open => open?.session.subscribe(listener))
      return () => void subscribed.then(unsubscribe => unsubscribe?.())
    },
    release: () => reference.release(),
  }
}
