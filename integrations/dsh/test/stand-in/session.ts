// A session of the stand-in: its log, and the binding through which a client sees the end of it.

import { type Entry, EventSource } from './event-source.js'

export const PAGE_EVENTS = 5

export interface Header {
  id: string
  createdAt: number
  parentSession?: string
  origin?: string
  seedLength?: number
}

export class Session {
  readonly entries: Entry[] = []
  running = false
  references = 0
  /** Its history cannot be read. */
  failure: string | undefined
  /** None while nobody holds the session. */
  source: EventSource | undefined

  constructor(readonly header: Header) {}

  /** Logs an event, and tells no client. */
  write(type: string, data: object = {}): Entry {
    const entry = { type: 'event', event: { type, seq: this.entries.length, time: Date.now(), data } }
    this.entries.push(entry)
    return entry
  }

  log(...types: string[]): void {
    for (const entry of types.map(type => this.write(type))) this.source?.publish({ kind: 'append', entries: [entry] })
  }

  stream(text: string): void {
    const event = {
      type: 'assistant/live-chunk',
      seq: this.entries.length - 0.5,
      time: Date.now(),
      data: { attemptId: 'try', chunk: { type: 'text-delta', text } },
    }
    this.source?.publish({ kind: 'append', entries: [{ type: 'transient', event }] })
  }

  settle(entry?: Entry): void {
    this.source?.publish({ kind: 'settle-assistant', attemptId: 'try', entry })
  }

  page(end = this.entries.length): { entries: Entry[]; hasMore: boolean } {
    return { entries: this.entries.slice(Math.max(0, end - PAGE_EVENTS), end), hasMore: end > PAGE_EVENTS }
  }

  reconnect(): void {
    const { entries, hasMore } = this.page()
    this.source?.publish({ kind: 'replace', entries }, hasMore)
  }

  binding(): object | undefined {
    const eventSource = this.source
    const loadOlder = async () => {
      const { entries, hasMore } = this.page(eventSource?.entries[0]?.event.seq)
      eventSource?.publish({ kind: 'prepend', entries }, hasMore)
    }
    return (
      eventSource && {
        eventSource,
        session: { loadOlder, getSnapshot: () => ({ openError: this.failure ? { message: this.failure } : null }) },
      }
    )
  }

  retain(): { ready: Promise<object | undefined>; release(): void } {
    if (this.references++ === 0) {
      this.source = new EventSource()
      this.reconnect()
    }
    const release = () => {
      if (--this.references === 0) this.source = undefined
    }
    return { ready: Promise.resolve(this.binding()), release }
  }
}
