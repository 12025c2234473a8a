// A session's window of events, as dsh 0.1.2 and later publish it.

export interface Entry {
  type: string
  event: { type: string; seq: number; time: number; data: object }
}

type Change =
  | { kind: 'replace' | 'prepend' | 'append'; entries: Entry[] }
  | { kind: 'settle-assistant'; attemptId: string; entry?: Entry }

export class Listeners {
  readonly all = new Set<() => void>()

  readonly subscribe = (listener: () => void) => {
    this.all.add(listener)
    return () => void this.all.delete(listener)
  }

  notify(): void {
    for (const listener of [...this.all]) listener()
  }
}

export class EventSource extends Listeners {
  /** How often `entries` was read. */
  copies = 0
  /** Listeners hear nothing meanwhile, so they miss revisions. */
  isSilent = false
  entries: Entry[] = []
  #state = { hasMore: false, revision: 0, change: { kind: 'replace', entries: [] } as Change }

  getSnapshot(): object {
    return Object.defineProperty({ ...this.#state }, 'entries', { get: () => (this.copies++, [...this.entries]) })
  }

  publish(change: Change, hasMore = this.#state.hasMore): void {
    if (change.kind === 'settle-assistant') {
      const kept = this.entries.filter(({ type }) => type !== 'transient')
      this.entries = kept.concat(change.entry ?? []).sort((a, b) => a.event.seq - b.event.seq)
    } else {
      const { entries } = change
      this.entries = {
        replace: entries,
        prepend: [...entries, ...this.entries],
        append: [...this.entries, ...entries],
      }[change.kind]
    }
    this.#state = { hasMore, revision: this.#state.revision + 1, change }
    if (!this.isSilent) this.notify()
  }
}
