// Keeps one view in step with one session: its events, its older pages and its true times.

import type { HostSession } from '../dsh.js'
import { messageOf } from '../timing.js'
import type { EventWindow, LogEvent } from './event-window.js'

export interface View {
  hasMore: boolean
  append(events: object[]): unknown
  prepend(events: object[]): unknown
}

export class Feed {
  #first = Infinity
  #newest: LogEvent | undefined
  #cursor = 0
  #isReading = false
  #wantsTimings = false
  #isLoadingOlder = false
  #lostTimes: string | undefined

  /** `report` is told why true times are missing, or `undefined` when none are known to be. */
  constructor(
    private readonly view: View,
    private readonly report: (problem: string | undefined) => void,
  ) {}

  /** False if the host's events no longer join those shown, as after a long disconnection or a crash. */
  canFollow(events: EventWindow | undefined): boolean {
    if (!this.#newest || !events || events.first > events.last) return true
    return events.first === this.#newest.seq + 1 || events.at(this.#newest.seq)?.time === this.#newest.time
  }

  update(session: HostSession): void {
    const { events, hasMore } = session.state()
    if (!events || events.first > events.last) return
    const older = this.#newest ? events.between(events.first, this.#first - 1) : []
    const newer = events.between(this.#newest ? this.#newest.seq + 1 : events.first, events.last)
    if (older.length) this.view.prepend(older)
    if (newer.length) this.view.append(newer)
    this.#first = Math.min(this.#first, events.first)
    this.#newest = newer.at(-1) ?? this.#newest
    const hasOlder = hasMore && this.#first > 0
    if (this.view.hasMore !== hasOlder) this.view.hasMore = hasOlder
    // A time is kept before its call's result is logged, so it is there by now.
    if (newer.some(event => event.type.startsWith('tool/'))) void this.readTimings(session)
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

  async readTimings(session: HostSession): Promise<void> {
    this.#wantsTimings = true
    if (this.#isReading) return
    this.#isReading = true
    while (this.#wantsTimings) {
      this.#wantsTimings = false
      try {
        const page = await session.readTimings(this.#cursor)
        this.#cursor = page.cursor
        this.#wantsTimings ||= page.hasMore
        if (page.timings.length) this.view.append(page.timings.map(data => ({ type: 'sublane/timing', data })))
        this.report((this.#lostTimes = page.problem ?? this.#lostTimes))
      } catch (error) {
        this.report(messageOf(error))
      }
    }
    this.#isReading = false
  }
}
