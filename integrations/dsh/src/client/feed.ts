// Keeps one view in step with one session: its events and its older pages.

import type { EventWindow, LogEvent } from './event-window.js'
import type { HostSession } from './host.js'

/** The part of `<sublane-view>` that a feed uses. */
export interface FeedTarget {
  hasMore: boolean
  appendEvents(events: object[]): unknown
  prependEvents(events: object[]): unknown
}

export class Feed {
  /** The time at which the history in the view begins: Infinity while there is none, and -Infinity once it is whole. */
  shownSince = Infinity
  #firstShownSeq = Infinity
  #newestShown: LogEvent | undefined
  #isLoadingOlder = false

  constructor(private readonly view: FeedTarget) {}

  /** False if the host's events no longer join those shown, as after a long disconnection or a crash. */
  canFollow(events: EventWindow | undefined): boolean {
    const newest = this.#newestShown
    if (!newest || !events || events.isEmpty) return true
    const beginsJustAfter = events.first === newest.seq + 1
    const holdsNewest = events.at(newest.seq)?.time === newest.time
    return beginsJustAfter || holdsNewest
  }

  /** Gives the view the events that it lacks, and returns those that are newer than all so far. */
  update(session: HostSession): LogEvent[] {
    const { events, hasMore } = session.state()
    if (!events || events.isEmpty) return []
    const newest = this.#newestShown
    const older = newest ? events.between(events.first, this.#firstShownSeq - 1) : []
    const firstNewSeq = newest ? newest.seq + 1 : events.first
    const newer = events.between(firstNewSeq, events.last)
    if (older.length > 0) this.view.prependEvents(older)
    if (newer.length > 0) this.view.appendEvents(newer)
    this.#firstShownSeq = Math.min(this.#firstShownSeq, events.first)
    this.#newestShown = newer.at(-1) ?? newest

    const hasOlder = hasMore && this.#firstShownSeq > 0
    if (this.view.hasMore !== hasOlder) this.view.hasMore = hasOlder
    const firstTime = events.at(events.first)?.time ?? Infinity
    this.shownSince = hasOlder ? Math.min(this.shownSince, firstTime) : -Infinity
    return newer
  }

  /** After a reconnection the host holds less than the view, and has to page through what is already shown. */
  async loadOlder(session: HostSession): Promise<void> {
    if (this.#isLoadingOlder) return
    this.#isLoadingOlder = true
    try {
      const firstShownSeq = this.#firstShownSeq
      for (;;) {
        const seqBefore = firstSeqOf(session)
        await session.loadOlder()
        const seqAfter = firstSeqOf(session)
        const hasUnshownEvents = seqAfter < firstShownSeq
        const hasProgressed = seqAfter < seqBefore
        if (hasUnshownEvents || !hasProgressed) return
      }
    } finally {
      this.#isLoadingOlder = false
    }
  }
}

function firstSeqOf(session: HostSession): number {
  return session.state().events?.first ?? Infinity
}
