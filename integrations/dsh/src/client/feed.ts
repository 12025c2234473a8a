// Keeps one view in step with one session: its events and its older pages.

import type { EventWindow, LogEvent } from './event-window.js'
import type { HostSession } from './host.js'

export interface View {
  hasMore: boolean
  appendEvents(events: object[]): unknown
  prependEvents(events: object[]): unknown
}

export class Feed {
  /** When the history in the view begins: never while there is none, and before all time once it is whole. */
  since = Infinity
  #first = Infinity
  #newest: LogEvent | undefined
  #isLoadingOlder = false

  constructor(private readonly view: View) {}

  /** False if the host's events no longer join those shown, as after a long disconnection or a crash. */
  canFollow(events: EventWindow | undefined): boolean {
    if (!this.#newest || !events || events.first > events.last) return true
    return events.first === this.#newest.seq + 1 || events.at(this.#newest.seq)?.time === this.#newest.time
  }

  /** Returns the events that are newer than all so far. */
  update(session: HostSession): LogEvent[] {
    const { events, hasMore } = session.state()
    if (!events || events.first > events.last) return []
    const older = this.#newest ? events.between(events.first, this.#first - 1) : []
    const newer = events.between(this.#newest ? this.#newest.seq + 1 : events.first, events.last)
    if (older.length) this.view.prependEvents(older)
    if (newer.length) this.view.appendEvents(newer)
    this.#first = Math.min(this.#first, events.first)
    this.#newest = newer.at(-1) ?? this.#newest
    const hasOlder = hasMore && this.#first > 0
    if (this.view.hasMore !== hasOlder) this.view.hasMore = hasOlder
    this.since = hasOlder ? Math.min(this.since, events.at(events.first)?.time ?? Infinity) : -Infinity
    return newer
  }

  /** After a reconnection the host holds less than the view, and has to page through what is already shown. */
  async loadOlder(session: HostSession): Promise<void> {
    if (this.#isLoadingOlder) return
    this.#isLoadingOlder = true
    try {
      const shown = this.#first
      const hostFirst = () => session.state().events?.first ?? Infinity
      let before
      do {
        before = hostFirst()
        await session.loadOlder()
      } while (hostFirst() >= shown && hostFirst() < before)
    } finally {
      this.#isLoadingOlder = false
    }
  }
}
